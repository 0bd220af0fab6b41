"""Finding the marks in a mesh, given only the planes of its faces.

Take away the triangles that lie in those planes and the rest falls into pieces. A piece that is
surrounded by one flat, and lies below it, is a pocket; the others are rounded edges.
"""

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Ints
from fab.solids.surface import Surface, components, dots

_CACHEFUL = 60_000


class Relief(Struct, frozen=True, eq=False):
    """The flats of a mesh and its P pockets."""

    flat_areas: Floats
    """(F,) the area of the triangles in each plane, less any that face inward."""
    overshoot: float
    """How far the mesh reaches outside the planes."""
    pocket_of: Ints
    """(T,) each triangle's pocket, or -1."""
    strays: Ints
    """The pockets' triangles that have a corner nearer another face than their own."""
    faces: Ints
    """(P,) the plane that each pocket opens in."""
    depths: Floats
    openings: Floats
    """(P,) areas."""
    volumes: Floats
    perimeters: Floats
    centres: Floats
    """(P, 3) of the openings."""
    rims: Floats
    """(2, 3, R) the two ends of each edge of an opening, which lies to its left."""
    rim_pockets: Ints
    """(R,)"""

    @property
    def is_round(self) -> np.ndarray:
        """(P,) an octagon counts; a hexagon, a ring or a long oval does not."""
        return 4 * np.pi * self.openings > 0.93 * self.perimeters**2

    def per_face(self, amounts: np.ndarray) -> Floats:
        """(F,) the sum of (P,) amounts."""
        return sums(self.faces, amounts, len(self.flat_areas))


def find_relief(surface: Surface, normals: Floats, offsets: Floats, slack: float) -> Relief:
    """Points within `slack` of the plane `normal @ x = offset` are in it."""
    nearest, heights = nearest_planes(surface.points, normals, offsets)
    outer = np.flatnonzero((np.abs(heights) < slack).take(surface.corners).all(axis=0))
    planes, centre_heights = nearest_planes(surface.centroids.take(outer, axis=1), normals, offsets)
    flat, planes = outer[centre_heights > -slack], planes[centre_heights > -slack]
    flat_of = np.full(surface.size, -1)
    flat_of[flat] = planes
    facing = dots(surface.areas.take(flat, axis=1), normals.T.take(planes, axis=1))

    first, second = (flat_of < 0).take(surface.neighbours)
    piece_of = components(surface.size, surface.neighbours.compress(first & second, axis=1))
    borders = np.flatnonzero(first != second)
    sides = surface.joins[second[borders].astype(np.int64), borders]
    beside = flat_of.take(surface.neighbours.take(borders, axis=1)).max(axis=0)
    pieces, count = piece_of[sides % surface.size], int(piece_of.max(initial=-1)) + 1
    face_of = np.full(count, -1)
    face_of[pieces] = beside
    face_of[pieces[face_of[pieces] != beside]] = -1

    sunk = np.flatnonzero(face_of.take(piece_of) >= 0)
    owners = piece_of.take(sunk)
    own_faces = face_of.take(owners)
    corners = surface.corners.take(sunk, axis=1)
    # A point on a rim lies in its own plane, wherever a tie may have put it.
    astray = (nearest.take(corners) != own_faces) & (np.abs(heights) >= slack).take(corners)
    strays = np.flatnonzero(astray.any(axis=0))
    below = -heights.take(corners).min(axis=0, initial=0)
    stray_points = surface.points[:, corners[:, strays]]
    stray_levels = np.einsum("ikt,ti->kt", stray_points, normals[own_faces[strays]])
    below[strays] = offsets[own_faces[strays]] - stray_levels.min(axis=0)
    depths = np.zeros(count)
    np.maximum.at(depths, owners, below)

    kept = np.flatnonzero(depths > 2 * slack)
    renamed = np.full(count, -1)
    renamed[kept] = np.arange(len(kept))
    faces = face_of[kept]
    on_rim = renamed[pieces] >= 0
    sides, rim_pockets = sides[on_rim], renamed[pieces[on_rim]]
    rims = np.stack(
        [surface.points.take(ends[sides], axis=1) for ends in (surface.tails, surface.heads)]
    )

    # The fan from the foot of a face's normal to a rim covers the opening, counted with signs.
    up = normals.T.take(faces[rim_pockets], axis=1)
    tails, heads = rims
    fans = dots(up, tails[[1, 2, 0]] * heads[[2, 0, 1]] - tails[[2, 0, 1]] * heads[[1, 2, 0]]) / 2
    openings = sums(rim_pockets, fans, len(kept))
    middles = (up * offsets[faces[rim_pockets]] + tails + heads) * (fans / 3)
    moments = np.column_stack([sums(rim_pockets, row, len(kept)) for row in middles])
    cones = sums(owners, surface.cones.take(sunk), count)[kept]
    return Relief(
        flat_areas=sums(planes, facing, len(normals)),
        overshoot=float(heights.max(initial=0)),
        pocket_of=renamed.take(piece_of),
        strays=sunk[strays],
        faces=faces,
        depths=depths[kept],
        openings=openings,
        volumes=openings * offsets[faces] / 3 - cones,
        perimeters=sums(rim_pockets, np.sqrt(dots(heads - tails, heads - tails)), len(kept)),
        centres=moments / np.maximum(openings, slack**2)[:, None],
        rims=rims,
        rim_pockets=rim_pockets,
    )


def nearest_planes(points: Floats, normals: Floats, offsets: Floats) -> tuple[Ints, Floats]:
    """For (3, n) points, the plane that each is least far inside, and its height above that."""
    lifted = np.vstack([points, np.ones(points.shape[1])]).T
    planes = np.vstack([normals.T, -offsets])
    step = 1 + _CACHEFUL // len(normals)
    nearest = np.empty(len(lifted), dtype=np.int64)
    for start in range(0, len(lifted), step):
        (lifted[start : start + step] @ planes).argmax(axis=1, out=nearest[start : start + step])
    return nearest, dots(points, normals.T.take(nearest, axis=1)) - offsets.take(nearest)


def sums(groups: Ints, amounts: np.ndarray, count: int) -> Floats:
    """(count,) the total of the amounts in each group."""
    return np.bincount(groups, amounts, count).astype(np.float64, copy=False)
