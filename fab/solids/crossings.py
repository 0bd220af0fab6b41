"""Whether pockets run into each other, or out through another face.

Such a mesh is still closed, so slicers accept it. The points nearest to one face form a convex
region, and pockets that stay in their own regions cannot meet: only the triangles that stray need
testing.
"""

import numpy as np

from fab.arrays import Floats, cross
from fab.solids.relief import Relief
from fab.solids.surface import Surface

_PAIRS_AT_ONCE = 200_000


def crossing_pockets(surface: Surface, relief: Relief) -> list[int]:
    """The pockets that cut through some other part of the surface."""
    if not len(relief.strays):
        return []
    triangles = surface.points.T[surface.corners.T]
    lows, highs = triangles.min(axis=1).T.copy(), triangles.max(axis=1).T.copy()

    def crosses(pocket: int) -> bool:
        own = relief.strays[relief.pocket_of[relief.strays] == pocket]
        low, high = lows[:, own].min(axis=1)[:, None], highs[:, own].max(axis=1)[:, None]
        near = ((lows <= high) & (highs >= low)).all(axis=0) & (relief.pocket_of != pocket)
        others = np.flatnonzero(near)
        for batch in np.array_split(own, 1 + len(own) * len(others) // _PAIRS_AT_ONCE):
            below = lows[:, batch, None] <= highs[:, None, others]
            above = highs[:, batch, None] >= lows[:, None, others]
            rows, columns = np.nonzero((below & above).all(axis=0))
            a, b = batch[rows], others[columns]
            apart = (surface.corners[:, None, a] != surface.corners[:, b]).all(axis=(0, 1))
            first, second = triangles[a[apart]], triangles[b[apart]]
            if _pierces(first, second) or _pierces(second, first):
                return True
        return False

    return [each for each in sorted(set(relief.pocket_of[relief.strays].tolist())) if crosses(each)]


def _pierces(first: Floats, second: Floats) -> bool:
    """Whether a side of any of the (n, 3, 3) first triangles passes through its partner."""
    normals = cross(second[:, 1] - second[:, 0], second[:, 2] - second[:, 0])
    heights = np.einsum("nki,ni->nk", first - second[:, :1], normals)
    margin = 1e-6 * np.linalg.norm(normals, axis=1, keepdims=True)
    levels = np.sign(heights) * (np.abs(heights) > margin)
    pairs, tails = np.nonzero(levels * levels[:, [1, 2, 0]] < 0)
    start, end = first[pairs, tails], first[pairs, (tails + 1) % 3]
    spokes = second[pairs] - start[:, None]
    turns = np.einsum("nki,ni->nk", cross(spokes, spokes[:, [1, 2, 0]]), end - start)
    return bool(((turns >= 0).all(axis=1) | (turns <= 0).all(axis=1)).any())
