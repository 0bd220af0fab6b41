"""One mark as a hollow in a face, in the face's own frame, with z running down into the die."""

from functools import lru_cache
from itertools import accumulate, pairwise
from math import asin, atan, degrees, radians, tan, tau

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace
from shapely import MultiPolygon

from fab import outline
from fab.arrays import Floats, Ints
from fab.errors import Unmet
from fab.geometry.triangulation import triangulate
from fab.model import Engraving, Pip
from fab.solids.arcs import steps_along
from fab.tolerances import CLEAN_MM, CURVE_MM

_LEAST_PIP_SIDES = 16


class Pocket(Struct, frozen=True, eq=False):
    rims: list[Floats]
    """The opening's rings, the opening on their left. They are the first of the `points`."""
    feet: list[Floats]
    """The rings of a flat floor, which follow them. A dimple has none."""
    points: Floats
    """(n, 3) x, y and depth."""
    triangles: Ints
    """Walls and floor, facing into the hollow."""
    lid: Ints
    """The opening, facing out of the die."""

    @property
    def walls(self) -> Ints:
        return self.triangles[np.ptp(self.points[self.triangles, 2], axis=1) > 0]

    def standing_in(self, panel: Engraving | None) -> "Pocket":
        """Mirrored to rise from the panel's floor, if there is one. Its sides then face out."""
        if panel is None:
            return self
        return replace(self, points=self.points * (1, 1, -1) + (0, 0, panel.depth))


class PocketPen(Struct, frozen=True):
    draft_degrees: float

    def engraving(self, mark: Engraving) -> Pocket:
        return _drafted(mark, self.draft_degrees) if self.draft_degrees else _upright(mark)

    def pip(self, mark: Pip) -> Pocket:
        dimple = _dimple(mark.radius, mark.depth, mark.sphere_radius)
        points = dimple.points + np.array([mark.x, mark.y, 0])
        return replace(dimple, rims=[points[: len(dimple.rims[0]), :2]], points=points)


@lru_cache(maxsize=256)
def _dimple(radius: float, depth: float, sphere: float) -> Pocket:
    """At the origin: rings of ever fewer points, each a multiple of four to keep it centred."""
    quarter = max(_LEAST_PIP_SIDES // 4, steps_along(tau / 4, radius))
    spread = asin(min(1, radius / sphere))
    slopes = np.linspace(spread, 0, max(2, steps_along(spread, sphere)) + 1)
    radii = sphere * np.sin(slopes)
    counts = 4 * np.ceil(quarter * radii / radii[0] - 1e-6).astype(np.int64)
    starts, sizes = np.cumsum(counts) - counts, np.maximum(counts, 1)
    turns = np.concatenate([np.arange(size) * tau / size for size in sizes])
    across = np.repeat(radii, sizes)
    depths = np.repeat([0, *(depth - sphere * (1 - np.cos(slopes[1:])))], sizes)
    points = np.column_stack([across * np.cos(turns), across * np.sin(turns), depths])
    bands = [_band(*pair) + start for pair, start in zip(pairwise(counts.tolist()), starts)]
    rim = np.arange(counts[0])
    lid = np.column_stack([0 * rim[2:], rim[1:-1], rim[2:]])
    return Pocket([points[rim, :2]], [], points, np.concatenate(bands), lid)


def _band(outer: int, inner: int) -> Ints:
    """Triangles between two rings that are numbered in turn: one on each side, in order round."""
    middles = np.append((2 * np.arange(outer) + 1) * inner, (2 * np.arange(inner) + 1) * outer)
    is_outer = np.argsort(middles, kind="stable") < outer
    a, b = np.cumsum(is_outer), np.cumsum(~is_outer)
    before = np.where(is_outer, a - 1, outer + b - 1)
    return np.column_stack([before, a % outer, outer + b % max(inner, 1)])


def _levels(top: list[Floats], bottom: list[Floats], depth: float) -> Floats:
    plan = np.concatenate(top + bottom)
    points = np.zeros((len(plan), 3))
    points[:, :2], points[sum(map(len, top)) :, 2] = plan, depth
    return points


def _upright(mark: Engraving) -> Pocket:
    rims = mark.rings
    lid = triangulate(rims)
    ends = list(accumulate(map(len, rims)))
    count = ends[-1]
    here = np.arange(count)
    ahead = here + 1
    ahead[[end - 1 for end in ends]] = [0, *ends[:-1]]
    walls = np.array([here, ahead, ahead + count, here, ahead + count, here + count]).T
    triangles = np.concatenate([walls.reshape(-1, 3), lid + count])
    return Pocket(rims, rims, _levels(rims, rims, mark.depth), triangles, lid)


def _drafted(mark: Engraving, draft_degrees: float) -> Pocket:
    floor, opening = _drafted_outlines(mark, draft_degrees)
    rims, feet = outline.rings(opening), outline.rings(floor)
    while True:
        count = sum(map(len, rims))
        # The band between the two outlines is triangulated flat, then its inner edge is sunk.
        band = triangulate(rims + [foot[::-1] for foot in feet], sliver=np.inf)
        # A corner of the rim with no wall under it would give the ink a flap of no thickness.
        walled = np.isin(np.arange(count), band[band.max(axis=1) >= count])
        if walled.all():
            break
        kept = np.split(walled, np.cumsum([len(rim) for rim in rims]))
        rims = [rim[keep] for rim, keep in zip(rims, kept) if keep.any()]
    starts = np.cumsum([count, *map(len, feet)])
    unreversed = np.concatenate(
        [np.arange(count), *(np.arange(a, b)[::-1] for a, b in pairwise(starts))]
    )
    triangles = np.concatenate([unreversed[band], triangulate(feet) + count])
    return Pocket(rims, feet, _levels(rims, feet, mark.depth), triangles, triangulate(rims))


def _drafted_outlines(mark: Engraving, draft_degrees: float) -> tuple[MultiPolygon, MultiPolygon]:
    """The floor and the opening of a pocket whose walls lean in."""
    lean = max(CLEAN_MM / 2, mark.depth * tan(radians(draft_degrees)))
    floor = _floor(mark.outline, lean)
    if floor is None:
        while lean > CLEAN_MM / 2 and _floor(mark.outline, lean) is None:
            lean *= 0.9
        most = degrees(atan(lean / mark.depth)) // 0.5 / 2 if lean > CLEAN_MM / 2 else 0
        raise Unmet(
            f"at {draft_degrees:g}° the walls of a thin stroke meet above its floor",
            f"Use at most {most:g}, or add thicken_mm",
            key="draft_degrees",
            most=most,
        )
    opening = shapely.simplify(shapely.buffer(floor, lean, quad_segs=3), CURVE_MM / 10)
    return floor, outline.polygons(opening)


def _floor(opening: MultiPolygon, lean: float) -> MultiPolygon | None:
    """None if a stroke would be cut through, or much of one lost."""
    inset = shapely.buffer(opening, -lean, quad_segs=3)
    # Cleaning can draw a blunt tip out to a point, which would take the walls past the outline.
    trimmed = outline.clean(inset) & shapely.buffer(inset, CURVE_MM, quad_segs=2)
    floor = outline.polygons(shapely.simplify(trimmed, CURVE_MM / 10))
    whole = len(outline.rings(floor)) == len(outline.rings(opening))
    return floor if whole and outline.grown(floor, lean).area > 0.95 * opening.area else None
