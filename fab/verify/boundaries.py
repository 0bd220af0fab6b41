"""A flat shape as the edges round it, which is how a mesh gives it. Points are complex numbers."""

from functools import cached_property

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from fab.arrays import Floats, Ints, Points

_PAIRS_AT_ONCE = 250_000


class Boundary(Struct, frozen=True, eq=False, dict=True):
    """In any order. The shape lies to the left of each edge."""

    tails: Points
    heads: Points

    def moved(self, factor: complex, shift: complex = 0) -> "Boundary":
        if factor == 1 and not shift:
            return self
        return Boundary(self.tails * factor + shift, self.heads * factor + shift)

    def only(self, kept: np.ndarray) -> "Boundary":
        return Boundary(self.tails[kept], self.heads[kept])

    def mirrored(self) -> "Boundary":
        return Boundary(-self.heads.conj(), -self.tails.conj())

    @cached_property
    def lengths(self) -> Floats:
        return np.abs(self.heads - self.tails)

    @cached_property
    def length(self) -> float:
        return float(self.lengths.sum())

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top."""
        x, y = self.tails.real, self.tails.imag
        return float(x.min()), float(y.min()), float(x.max()), float(y.max())

    @cached_property
    def moments(self) -> tuple[float, complex, float]:
        """Its area, its centroid, and the root mean square distance of its points from that."""
        tails, heads = self.tails, self.heads
        products, sums = tails.conj() * heads, tails + heads
        fans = products.imag
        area = float(fans.sum()) / 2
        centre = complex(fans @ sums) / (6 * area)
        squares = float(fans @ (np.abs(sums) ** 2 - products.real)) / (12 * area)
        return area, centre, abs(squares - abs(centre) ** 2) ** 0.5

    @cached_property
    def area(self) -> shapely.Geometry:
        ends = np.stack([self.tails, self.heads], axis=1)
        built = shapely.build_area(shapely.multilinestrings(ends[..., None].view(np.float64)))
        return built if built.is_valid else shapely.make_valid(built, method="structure")

    @cached_property
    def _frames(self) -> NDArray[np.float32]:
        """(2, 3, edges) rows that take x, y, 1 to the distance along and across from the middle."""
        to_own = (self.heads - self.tails).conj() / np.maximum(self.lengths, 1e-12)
        rows = np.array([to_own, 1j * to_own, (self.tails + self.heads) * to_own / -2])
        return np.array([rows.real, rows.imag], dtype=np.float32)

    def _squared_distances(self, points: Points) -> NDArray[np.float32]:
        """(points, edges)"""
        lifted = np.ones((len(points), 3), dtype=np.float32)
        lifted[:, 0], lifted[:, 1] = points.real, points.imag
        both = lifted @ self._frames
        past = np.abs(both[0], out=both[0])
        past -= (self.lengths / 2).astype(np.float32)
        np.maximum(past, 0, out=past)
        both *= both
        return both[0] + both[1]

    def near(self, points: Points, reach: float) -> bool:
        """Whether every point is within reach of an edge."""
        step = 1 + _PAIRS_AT_ONCE // len(self.tails)
        return all(
            self._squared_distances(points[start : start + step]).min(axis=1).max() <= reach**2
            for start in range(0, len(points), step)
        )

    def nearest_edges(self, points: Points, directions: Points) -> Ints:
        """For each point, the nearest of the edges that run roughly in its direction."""
        against = (directions.conj()[:, None] * (self.heads - self.tails)).real <= 0
        return np.where(against, np.inf, self._squared_distances(points)).argmin(axis=1)


def boundary_of(area: shapely.Geometry) -> Boundary:
    rings = shapely.get_parts(shapely.boundary(shapely.orient_polygons(area)))
    coordinates, owners = shapely.get_coordinates(rings, return_index=True)
    points, joined = coordinates.view(np.complex128)[:, 0], owners[1:] == owners[:-1]
    return Boundary(points[:-1][joined], points[1:][joined])


def placed(area: shapely.Geometry, scale: float, shift: complex) -> shapely.Geometry:
    return shapely.transform(area, lambda points: points * scale + (shift.real, shift.imag))
