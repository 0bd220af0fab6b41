"""What a table sees of a mesh: its convex hull, and the flats of that.

A flat is grown from the largest triangle not yet in one, and takes every triangle that lies in its
plane, to within what the file's rounding explains. Flats that are one face, slightly folded, are
then joined.
"""

from functools import cached_property
from math import radians

import numpy as np
import shapely
from msgspec import Struct

from fab import limits
from fab.arrays import Floats, Ints, basis, in_any, spread, unit
from fab.solids.groups import GOLDEN
from fab.solids.manifolds import hull_of
from fab.solids.surface import Surface, components, dots, weld
from fab.tolerances import SAME_SHAPE

_MOST_FLATS = 4 * limits.FACES + 2
"""As many as the largest solid has with every edge and corner cut."""
_MOST_SEEDS = 4000
_LEAST_SEED = 1 / 50_000
"""The area of a triangle that is worth growing, over that of the largest."""

_LEVEL = 1e-9
"""Round a point on a flat, the triangles' areas add as vectors to within this of their sum."""
_FEW_POINTS = 20_000
_SAMPLE = 2000
_CELLS_ACROSS = 80

_SHAKES = 2e-6 * np.sin(np.arange(10_007) ** 2)
"""Relative to the radius: well over what float32 rounds away, and well under the slack."""

_DECIMALS = (2, 3, 4)
_COARSEST_GRAIN = 0.005
"""Relative to the radius. Numbers rounder than this were chosen, and are exact."""
_SLACK_IN_GRAINS = 2.5

_NO_EDGE = radians(1)
_DEEPEST_FOLD = radians(15)
_BALANCED_FOLDS = 1e-3
"""How little the folded faces' normals favour any side or axis, if they lie all round."""
_FOLD_IN_TURNS = 0.45
_LEAST_PIECE = 0.05
"""Of a folded face, over the largest."""
_EVEN_FACES = 0.6
_MOST_FOLDED = 3
"""The pieces of a pentagon."""


class Hull(Struct, frozen=True, eq=False, dict=True):
    """Measured from `centre`, with its F largest flats, the largest first."""

    centre: Floats
    """The hull's own centre of mass, in the mesh's coordinates."""
    surface: Surface
    grain: float
    """The last decimal place to which the mesh was saved, or 0 if that is too fine to matter."""
    slack: float
    """How far a point may be from a plane and still lie in it."""
    warp: float
    """How much further the corners of a folded face are from its plane."""
    normals: Floats
    offsets: Floats
    outlines: np.ndarray
    """(F,) polygons, in the axes that `basis` gives each normal."""

    @cached_property
    def areas(self) -> Floats:
        return shapely.area(self.outlines)

    @cached_property
    def widths(self) -> Floats:
        return shapely.length(shapely.minimum_width(self.outlines))

    @cached_property
    def radius(self) -> float:
        return float(np.sqrt(dots(self.surface.points, self.surface.points).max()))

    def reaches(self, directions: Floats) -> Floats:
        """(n,) how far it extends along each of (n, 3) unit vectors."""
        return (directions @ self.surface.points).max(axis=1)

    def footings(self, centre_of_mass: Floats) -> tuple[Floats, Floats]:
        """On each flat, how high the centre of mass is, and how far inside the flat's edge."""
        x, y, _ = (basis(self.normals) @ centre_of_mass).T
        margins = shapely.distance(shapely.boundary(self.outlines), shapely.points(x, y))
        signs = np.where(shapely.contains_xy(self.outlines, x, y), 1, -1)
        return self.offsets - self.normals @ centre_of_mass, signs * margins


def find_hull(mesh: Surface) -> Hull | None:
    """None if the mesh is all in one plane."""
    if not mesh.size:
        return None
    low, high = mesh.points.min(axis=1), mesh.points.max(axis=1)
    middle, size = (low + high) / 2, float((high - low).max())
    surface = _convex(_thinned(mesh, low, size) - middle[:, None])
    if surface.volume <= SAME_SHAPE**2 * size**3:
        return None
    centre = surface.moment / surface.volume
    surface = surface.moved(-centre)
    float_error = float(np.finfo(np.float32).eps * np.abs([low, high]).max())
    grain = _grain(mesh.points[:, :_SAMPLE], float_error, _COARSEST_GRAIN * size / 2)
    slack = max(SAME_SHAPE * size / 2, _SLACK_IN_GRAINS * grain) + float_error
    pieces = _flat_pieces(surface, slack)
    if not pieces:
        return None
    flats = _unfolded(surface, pieces, _NO_EDGE)
    unfolded = _unfolded(surface, flats, _DEEPEST_FOLD)
    if _like_a_die(surface, unfolded, flats):
        flats = unfolded
    normals, offsets = _planes(surface, flats)
    corners = surface.points.T[surface.corners.T[np.concatenate(flats)].ravel()]
    owners = np.repeat(np.arange(len(flats)), [3 * len(flat) for flat in flats])
    seen = np.einsum("nij,nj->ni", basis(normals)[owners], corners)
    outlines = shapely.convex_hull(shapely.linestrings(seen[:, :2], indices=owners))
    warp = max(0, np.abs(seen[:, 2] - offsets[owners]).max() - slack) * (len(flats) < len(pieces))
    order = np.argsort(-shapely.area(outlines), kind="stable")
    planes = normals[order], offsets[order], outlines[order]
    return Hull(middle + centre, surface, grain, slack, float(warp), *planes)


def _convex(points: Floats) -> Surface:
    """Quickhull can fold on points that are almost in a plane, so it is given them shaken."""
    shaken = np.resize(_SHAKES * np.abs(points).max(), points.T.shape) + points.T
    vertices, triangles = hull_of(shaken)
    keys, wanted = (x + np.pi * y + np.e * z for x, y, z in (shaken.T, vertices.T))
    order = np.argsort(keys)
    originals = order[keys.searchsorted(wanted, sorter=order)]
    return weld(points.T[originals], triangles)


def _thinned(mesh: Surface, low: Floats, size: float) -> Floats:
    """(3, n) its points or, where dense curves would make the hull slow, enough of them.

    Those are the outermost in each cell of a grid, and the corners of the largest triangles, which
    keep the flats exact.
    """
    points, count = mesh.points, mesh.points.shape[1]
    if count <= _FEW_POINTS:
        return _bent(mesh)
    sample = points[:, (np.arange(_SAMPLE) * GOLDEN % 1 * count).astype(np.int64)]
    if _convex(sample).points.shape[1] < _SAMPLE / 4:
        return _bent(mesh)
    x, y, z = ((points - low[:, None]) * ((_CELLS_ACROSS - 1) / size)).astype(np.int64)
    cells = (x * _CELLS_ACROSS + y) * _CELLS_ACROSS + z
    spokes = points - sample.mean(axis=1, keepdims=True)
    distances, furthest = dots(spokes, spokes), np.zeros(_CELLS_ACROSS**3)
    np.maximum.at(furthest, cells, distances)
    kept = distances == furthest.take(cells)
    largest = np.argpartition(-dots(mesh.areas, mesh.areas), min(_SAMPLE, mesh.size - 1))
    kept[mesh.corners[:, largest[:_SAMPLE]]] = True
    return points.compress(kept, axis=1)


def _bent(mesh: Surface) -> Floats:
    """(3, n) its points, less those inside a finely divided flat, which slow the hull most."""
    if mesh.points.shape[1] <= _SAMPLE or mesh.leaks:
        return mesh.points
    *vector, area = (
        np.bincount(mesh.tails, np.tile(each, 3), mesh.points.shape[1])
        for each in (*mesh.areas, np.sqrt(dots(mesh.areas, mesh.areas)))
    )
    return mesh.points.compress(np.linalg.norm(vector, axis=0) < (1 - _LEVEL) * area, axis=1)


def _grain(points: Floats, float_error: float, coarsest: float) -> float:
    values = np.abs(points).ravel()
    # A file with so many significant figures has the fewest decimals in its largest numbers.
    largest = np.array([*{*values[values >= 10 ** np.floor(np.log10(values.max()))].tolist()}])
    values = largest if len(largest) >= 8 else values
    for decimals in _DECIMALS:
        grain = 10.0**-decimals
        if np.abs(values - values.round(decimals)).max() <= float_error < grain / 10:
            return grain if grain <= coarsest else 0
    return 0


def _flat_pieces(hull: Surface, slack: float) -> list[Ints]:
    """The triangles of each."""
    sizes = np.sqrt(dots(hull.areas, hull.areas))
    seeds = np.argsort(-sizes)[:_MOST_SEEDS]
    seeds = seeds[sizes[seeds] > max(slack**2, _LEAST_SEED * sizes.max())]
    normals = (hull.areas[:, seeds] / sizes[seeds]).T
    floors = dots(normals.T, hull.centroids[:, seeds]) - slack
    free = np.ones(hull.size, dtype=bool)
    pieces: list[Ints] = []
    for seed, normal, floor in zip(seeds.tolist(), normals, floors):
        if free[seed] and len(pieces) < _MOST_FLATS:
            touching = normal @ hull.points > floor
            near = np.flatnonzero(touching.take(hull.corners[0]))
            piece = near[touching.take(hull.corners.take(near, axis=1)).all(axis=0)]
            free[piece] = False
            pieces.append(piece)
    return pieces


def _listed(flats: list[Ints]) -> tuple[Ints, Ints]:
    """All their triangles, and where each flat's start."""
    return np.concatenate(flats), np.cumsum([0, *map(len, flats[:-1])])


def _planes(hull: Surface, flats: list[Ints]) -> tuple[Floats, Floats]:
    """The plane that best fits each set of triangles, where slivers of a bevel weigh little."""
    triangles, starts = _listed(flats)
    areas = hull.areas[:, triangles]
    weights = dots(areas, areas)
    normals = unit(np.add.reduceat(areas * np.sqrt(weights), starts, axis=1).T)
    moments = np.add.reduceat(hull.centroids[:, triangles] * weights, starts, axis=1)
    return normals, dots(normals.T, moments) / np.add.reduceat(weights, starts)


def _area_vectors(hull: Surface, flats: list[Ints]) -> Floats:
    triangles, starts = _listed(flats)
    return np.add.reduceat(hull.areas[:, triangles], starts, axis=1).T


def _like_a_die(hull: Surface, flats: list[Ints], pieces: list[Ints]) -> bool:
    """Whether `flats`, joined from `pieces`, are faces that a stray corner folded.

    The large ones must be much of a size, and few folded. Folds on every side are edges.
    """
    totals = _area_vectors(hull, flats)
    sizes = np.linalg.norm(totals, axis=1)
    sizes = sizes[sizes > sizes.max() / 4]
    whole = {(piece[0], len(piece)) for piece in pieces}
    folded = unit(totals[[(flat[0], len(flat)) not in whole for flat in flats]])
    leanings = np.linalg.norm(folded.sum(axis=0)), np.ptp(spread(folded))
    all_round = max(leanings) < _BALANCED_FOLDS * len(folded)
    few = 2 * (len(pieces) - len(flats)) <= len(sizes) and not all_round
    return bool(few and sizes.min() > _EVEN_FACES * sizes.max())


def _unfolded(hull: Surface, pieces: list[Ints], deepest: float) -> list[Ints]:
    """Joins large pieces that meet at a far gentler angle than the largest meets any other."""
    totals = _area_vectors(hull, pieces)
    sizes = np.linalg.norm(totals, axis=1)
    large = np.flatnonzero(sizes > sizes.max() * _LEAST_PIECE)
    normals = unit(totals[large])
    angles = np.arccos((normals @ normals.T).clip(-1, 1))
    least_turn = np.partition(np.append(angles[sizes[large].argmax()], np.pi), 1)[1]
    fold = np.clip(least_turn * _FOLD_IN_TURNS, _NO_EDGE, deepest)
    joined = components(len(large), np.array(np.nonzero(angles < fold)))
    face_of = np.arange(len(pieces))
    for face in np.flatnonzero(np.bincount(joined) > 1).tolist():
        own = joined == face
        is_flat = angles[np.ix_(own, own)].max() < 2 * _NO_EDGE
        if is_flat or own.sum() <= _MOST_FOLDED:
            face_of[large[own]] = large[own][0]
    flats: dict[int, Ints] = {}
    for face, piece in zip(face_of.tolist(), pieces):
        flats[face] = in_any(flats[face], piece) if face in flats else piece
    return list(flats.values())
