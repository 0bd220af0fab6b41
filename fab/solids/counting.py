"""Which of a hull's flats a person would count as faces, and which of those are alike.

The others are edgings: bevels, clipped corners and the facets of rounding. Blanks, `fab check`
and `fab odds` all count this way, so they agree.
"""

from math import cos, radians

import numpy as np
import shapely
from msgspec import Struct

from fab import limits
from fab.arrays import Floats, Ints, basis, in_any, unit, without
from fab.solids.hull import Hull
from fab.solids.polyhedron import LostFace, Polyhedron, from_planes, least_tilt
from fab.solids.surface import components, dots
from fab.solids.symmetry import plane_symmetries

# An edging, measured against a typical face.
_SMALL, _NARROW = 0.1, 0.3
_STRIP_WIDTH, _STRIP_LENGTH = 0.75, 2
"""A bevel may be this wide, if its length is so many times its width."""
_BEVEL_END = 1.3
"""The longest that its end may be, over its width."""
_TYPICAL_SHARE = 0.15
"""The typical face is the one at which the widest flats add up to this share of the area."""
_OTHER_SIZE, _SHARP_DROP = 1.01, 1.3
_MOST_RIM = 0.4
"""The share of the surface past which a coin's rim is a prism's sides."""
_MOST_CUT_AWAY = 3
"""The volume of the sharp solid over that of the hull."""
_LEAST_FACED = 0.1
"""The share of the surface that faces must cover."""

_CORNER_SLACKS = np.array([4, 16, 64, 1, 0.01])
"""How near corners must be to be one, tried in turn. A cone has many at its tip."""

_FIRM_TILT = radians(8)
"""A flat that takes this much tilting to leave is a place to rest, whatever is beside it."""
_GENTLE_TURN = cos(radians(50))
_WIDEST_FACET = 1.6
"""Over the next facet of the same curve."""

# Relative to the radius. Other tools' rounding moves faces a little, and has coarse facets.
_SAME_FACE, _SAME_ROUNDED_FACE = 0.001, 0.005
_TILT_MARGIN = 1.5
_OUTLINE_IN_FACES = 3
_PROBES = 150


class CountedFaces(Struct, frozen=True, eq=False):
    """Some of a hull's flats."""

    hull: Hull
    counted: Ints
    """Its faces, whether or not it can rest on them. Empty on a ball."""
    rim: Ints
    """What else it takes to enclose it, as round a coin."""
    sharp: Polyhedron | None
    """The solid that those two enclose, if they do."""
    is_rounded: bool
    """Whether it has more edgings than cutting each edge and corner once would give."""

    @property
    def slack(self) -> float:
        """How far apart two faces may be, and still be images of each other."""
        share = _SAME_ROUNDED_FACE if self.is_rounded else _SAME_FACE
        # A file's rounding tilts a narrow face most.
        hull = self.hull
        tilt = hull.grain / hull.widths[self.counted].min(initial=np.inf)
        return max(max(share, _TILT_MARGIN * tilt) * hull.radius, hull.slack)

    def rests(self, centre_of_mass: Floats) -> tuple[Ints, Ints]:
        """The faces that it can rest on, and the other flats that it can stay on."""
        heights, margins = self.hull.footings(centre_of_mass)
        tilts = np.arctan2(margins, heights)
        others = np.flatnonzero(tilts > least_tilt(rounded=self.is_rounded))
        others = without(others, self.counted)
        if self.is_rounded and len(others):
            firm = (tilts[others] > _FIRM_TILT) | np.isin(others, self.rim)
            others = others[firm | ~self._are_facets(others)]
        return self.counted[margins[self.counted] > 0], others

    @property
    def has_curved_side(self) -> bool:
        """Whether it can lie on a curve between its faces, as a cylinder can."""
        return len(self.counted) > 0 and not self.sharp

    def alike(self, flats: Ints, fixed: Floats) -> list[Ints]:
        """`flats` in groups that symmetries carry onto each other, the largest flats first.

        Only symmetries that leave the point `fixed` where it is count.
        """
        if not len(flats):
            return []
        hull, slack, probes = self.hull, self.slack, self._probes()
        reaches, groups = hull.reaches(probes), np.arange(len(flats))
        known = in_any(flats, self.counted, self.rim)
        if len(known) < 4:
            known = np.arange(len(hull.normals))
        planes = hull.normals[known], hull.offsets[known], hull.areas[known]
        for matrix, images in plane_symmetries(*planes, known.searchsorted(flats), slack):
            if (
                (groups[images] != groups).any()
                and np.abs(matrix @ fixed - fixed).max() < slack
                and np.abs(hull.reaches(probes @ matrix.T) - reaches).max()
                < _OUTLINE_IN_FACES * slack
            ):
                groups = components(groups.max() + 1, np.stack([groups, groups[images]]))[groups]
        return [flats[groups == group] for group in range(groups.max() + 1)]

    def _probes(self) -> Floats:
        """Towards the corners and along odd directions, where a lopsided outline would show."""
        points = self.hull.surface.points
        furthest = points.T[dots(points, points).argmax()]
        corners = self.sharp.corner_normals if self.sharp else points.T
        corners = corners[:: 1 + len(corners) // _PROBES]
        return unit(np.vstack([furthest, corners, np.sin(np.arange(48) ** 2).reshape(-1, 3)]))

    def _are_facets(self, flats: Ints) -> np.ndarray:
        """Whether an edging nearly as wide, or wider, carries on the curve beside each flat."""
        hull, axes = self.hull, basis(self.hull.normals[flats])
        spans = shapely.get_coordinates(shapely.minimum_width(hull.outlines[flats]))
        across = spans[1::2] - spans[::2]
        middles = shapely.get_coordinates(shapely.centroid(hull.outlines[flats]))
        found = np.zeros(len(flats), dtype=bool)
        for step in (-0.7, 0.7):
            beside = np.column_stack([middles + step * across, hull.offsets[flats]])
            nearness = np.einsum("ni,nij->nj", beside, axes) @ hull.normals.T / hull.offsets
            nearness[np.arange(len(flats)), flats] = 0
            next_to = nearness.argmax(axis=1)
            found |= (
                ~np.isin(next_to, self.counted)
                & ((hull.normals[next_to] * hull.normals[flats]).sum(axis=1) > _GENTLE_TURN)
                & (hull.widths[flats] < _WIDEST_FACET * hull.widths[next_to])
            )
        return found


def find_faces(hull: Hull) -> CountedFaces:
    by_width = np.argsort(-hull.widths, kind="stable")
    covered = hull.areas[by_width].cumsum()
    counted = _peers(hull, by_width, by_width[covered.searchsorted(_TYPICAL_SHARE * covered[-1])])
    whole = np.linalg.norm(hull.surface.areas, axis=0).sum()
    # Past the limit, only a sharp drop in area tells faces and wide chamfers from a ball's facets.
    areas = hull.areas[counted[: limits.FACES + 1]]
    if len(counted) > limits.FACES and (drops := areas[:-1] / areas[1:]).max() > _SHARP_DROP:
        counted = counted[: drops.argmax() + 1]
    is_pebble = _is_pebble(hull, counted)
    if is_pebble and len(by_width) <= limits.FACES:
        counted = np.sort(by_width)
    if len(counted) > limits.FACES or hull.areas[counted].sum() < _LEAST_FACED * whole:
        return CountedFaces(hull, counted[:0], counted[:0], None, is_rounded=True)
    if is_pebble and len(by_width) > limits.FACES:
        return CountedFaces(hull, counted, counted[:0], None, is_rounded=True)
    # The ends of a long stick and the rim of a coin are small, but are no edgings.
    kept, sharp = counted, _enclosed(hull, counted)
    while not sharp and len(left := by_width[~np.isin(by_width, kept)]):
        kept = in_any(kept, _peers(hull, left, left[0]))
        if len(kept) > limits.FACES:
            return CountedFaces(hull, counted, counted[:0], None, is_rounded=True)
        sharp = _enclosed(hull, kept)
    rim = without(kept, counted)
    if len(counted) != 2 or hull.areas[rim].sum() > _MOST_RIM * whole:
        counted, rim = kept, rim[:0]
    cuts = len(sharp.edges) + len(sharp.vertices) if sharp else 0
    is_rounded = len(hull.normals) > len(kept) + cuts or covered[-1] < 0.99 * whole
    return CountedFaces(hull, counted, rim, sharp, bool(is_rounded))


def _is_pebble(hull: Hull, large: Ints) -> bool:
    """Whether its flats come in every size, so that the small ones are faces too."""
    measures = np.sort([hull.areas[large], hull.widths[large], hull.offsets[large]])
    sizes = 1 + (measures[:, 1:] > _OTHER_SIZE * measures[:, :-1]).sum(axis=1).max()
    if sizes <= max(min(2, len(large) / 2), len(large) / 3):
        return False
    small = np.delete(hull.widths, large)
    # Bevels and rounding run along every edge, and are far narrower than any face.
    edges = 1.5 * max(len(large), 4)
    return len(small) < edges or small.max() > hull.widths[large].min() / 3


def _peers(hull: Hull, flats: Ints, typical: int) -> Ints:
    """Those of `flats`, rising, that are not edgings beside the typical one."""
    widths, areas = hull.widths[flats], hull.areas[flats]
    longest_sides = _longest_sides(hull.outlines[flats], hull.slack)
    strips = (widths < _STRIP_WIDTH * hull.widths[typical]) & (
        longest_sides > _STRIP_LENGTH * widths
    )
    edgings = strips | (widths < _NARROW * hull.widths[typical])
    edgings |= areas < _SMALL * hull.areas[typical]
    # Where many bevels end, their ends surround a patch that may be wider than a face.
    if strips.sum() > (~edgings).sum():
        bevel = _BEVEL_END * widths[strips].max()
        edgings |= (longest_sides < bevel) & (areas < hull.areas[typical] / 2)
    if longest_sides[flats == typical][0] > _STRIP_LENGTH * hull.widths[typical]:
        edgings |= longest_sides < hull.widths[typical] / 2
    return np.sort(flats[~edgings])


def _longest_sides(outlines: np.ndarray, slack: float) -> Floats:
    corners, owners = shapely.get_coordinates(shapely.simplify(outlines, slack), return_index=True)
    lengths = np.linalg.norm(np.diff(corners, axis=0), axis=1) * (np.diff(owners) == 0)
    longest = np.zeros(len(outlines))
    np.maximum.at(longest, owners[1:], lengths)
    return longest


def _enclosed(hull: Hull, flats: Ints) -> Polyhedron | None:
    # Corners that the file's rounding has split are joined again, unless that loses an edge.
    for same in hull.slack / hull.radius * _CORNER_SLACKS:
        try:
            solid = from_planes(hull.normals[flats], hull.offsets[flats], same)
        except LostFace:
            continue
        return solid if 0 < solid.volume < _MOST_CUT_AWAY * hull.surface.volume else None
    return None
