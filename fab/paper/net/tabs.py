"""The shapes that each side's glue tab may take, and a piece of paper that finds room for them."""

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from fab.arrays import Floats, Points
from fab.paper.net.flat import Flattened, xy

_DEPTH_MM = (6.0, 10.0)
_LEAST_DEPTH_MM, _LEAST_AREA_MM2 = 3.6, 28.0
_TRIM = 0.94
"""A tab is drawn this share of the space that it claims, which leaves a gap for the scissors."""
_HAIR = 1e-4
"""Shapes are shrunk by this share before testing, so that neighbours may touch."""

_SLOPES = np.tan(np.radians([42, 31, 24, 18, 14, 10, 7, 5, 3.5]))
_VARIANTS = np.array(
    [
        (*slopes, depth)
        for depth in (1, 0.75, 0.56)
        for slopes in [
            (np.inf, np.inf),
            *(pair for s in _SLOPES for pair in ((s, np.inf), (np.inf, s), (s, s))),
        ]
    ]
)
"""Caps on the slope of each shoulder, and a share of the full depth. The first is the full tab."""


class TabShapes(Struct, frozen=True, eq=False):
    corners: Points
    """(sides, variants, 4) trapezia from tail to head, for a side that runs from 0 to 1."""
    areas: Floats
    """(sides, variants), and 0 for those too small to glue."""
    clearances: Floats
    """For each side, the least depth of a tab at its middle, as a share of its length."""


def tab_shapes(flat: Flattened, scale: float, strictness: float = 1) -> TabShapes:
    """For a net with `scale` millimetres to the solid's unit.

    Every tab lies within the face that it is glued behind, so that it spoils no other fold.
    `strictness` scales the least size that is thought fit to glue.
    """
    millimetres = flat.lengths * scale
    depth = np.minimum(np.clip(0.15 * millimetres, *_DEPTH_MM) / millimetres, 1.2)
    tail, head, preceding = flat.tails, flat.tails[flat.following], np.argsort(flat.following)
    mates = np.arange(len(tail)) ^ 1
    bends = np.angle((tail[preceding] - tail) / (head - tail)) % (2 * np.pi)
    corner_angles = np.array([bends[flat.following[mates]], bends[mates]])
    slopes = np.tan(np.minimum(0.9 * corner_angles, np.arctan(np.maximum(4 * depth, 1.4))))

    # The mate's face as it would lie against the side, and how deep each shoulder stays within it.
    corner = flat.following[mates]
    for _ in range(max(map(len, flat.rings)) - 1):
        a, b = ((end[corner] - head[mates]) / (tail - head)[mates] for end in (tail, head))
        for foot, shoulder in ((0, 1 / slopes[0] - 1j), (1, -1 / slopes[1] - 1j)):
            room, closing = ((foot - a) / (b - a)).imag, -(shoulder / (b - a)).imag
            exits = (closing > 1e-9) & (room > 1e-9)
            depth = np.minimum(depth, np.where(exits, room, np.inf) / np.where(exits, closing, 1))
        corner = flat.following[corner]

    run_in, run_out = 1 / np.minimum(slopes[..., None], _VARIANTS.T[:2, None])
    depth = np.minimum(depth, 0.9 / (run_in + run_out)[:, 0])
    depths = np.minimum(depth[:, None] * _VARIANTS[:, 2], 0.9 / (run_in + run_out))
    corners = np.stack(
        [0 * depths, depths * (run_in - 1j), 1 - depths * (run_out + 1j), 0 * depths + 1], axis=-1
    )
    areas = depths * (1 - depths * (run_in + run_out) / 2) * millimetres[:, None] ** 2
    deep = depths >= strictness * np.minimum(_LEAST_DEPTH_MM / millimetres, 0.55 * depth)[:, None]
    broad = areas >= strictness * np.minimum(_LEAST_AREA_MM2, 0.38 * areas[:, :1])
    midway = np.minimum(depths, 0.5 / np.maximum(run_in, run_out))
    clearances = midway.min(axis=1, where=deep & broad, initial=np.inf)
    return TabShapes(corners, areas * (deep & broad), clearances)


def shrunk(corners: Points) -> NDArray[np.object_]:
    """(..., n) corners as polygons that do not quite reach them."""
    middle = corners.sum(axis=-1, keepdims=True) / corners.shape[-1]
    return shapely.polygons(xy(corners + _HAIR * (middle - corners)))


class Piece(Struct, frozen=True, eq=False):
    """Faces hinged together in the plane, with tabs. Nothing in it overlaps."""

    tails: dict[int, complex]
    """Where each side of each of its faces starts."""
    hinges: frozenset[int]
    tabs: dict[int, Points]
    """For each side that has one, four corners from the side's tail to its head."""
    taken: tuple[shapely.Polygon, ...]

    @property
    def points(self) -> Points:
        return np.concatenate([list(self.tails.values()), *self.tabs.values()])

    def is_clear(self, polygon: shapely.Polygon) -> bool:
        return not shapely.intersects(polygon, self.taken).any()

    def with_tab(self, side: int, claim: Points) -> "Piece":
        tab = claim.copy()
        tab[1:3] = _TRIM * claim[1:3] + (1 - _TRIM) * (claim[0] + claim[3]) / 2
        return replace(self, tabs={**self.tabs, side: tab}, taken=(*self.taken, shrunk(claim)))

    def largest_tab(
        self, flat: Flattened, shapes: TabShapes, side: int
    ) -> tuple[float, Points] | None:
        """The area and corners of the largest tab that there is room for on a side."""
        tail, head = self.tails[side], self.tails[flat.following[side]]
        claims, areas = tail + shapes.corners[side] * (head - tail), shapes.areas[side]
        full = shrunk(claims[0])
        in_the_way = np.array(self.taken)[shapely.intersects(full, self.taken)]
        if not len(in_the_way):
            return areas[0], claims[0]
        order = np.argsort(-areas.round(6), kind="stable")[: np.count_nonzero(areas)]
        shapely.prepare(in_the_way)
        clear = order[~shapely.intersects(in_the_way[:, None], shrunk(claims[order])).any(axis=0)]
        return (areas[clear[0]], claims[clear[0]]) if len(clear) else None
