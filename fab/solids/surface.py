"""A mesh as a slicer finds it: points welded in float32, and triangles joined along edges."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from fab.arrays import Floats, Ints
from fab.words import counted

_NO_AREA_MM2 = 1e-11


class Surface(Struct, frozen=True, eq=False, dict=True):
    """Arrays have their long axis last, which numpy runs through several times faster.

    Side `k * T + t` runs from corner k of triangle t to its next corner.
    """

    points: Floats
    """(3, V)"""
    corners: Ints
    """(3, T)"""
    collapsed: int
    """How many triangles were dropped because the weld joined two of their corners."""
    joins: Ints
    """(2, J) the pairs of sides that are alone on an edge."""
    open_sides: Ints
    """Sides with no other on their edge."""
    crowded_edges: int
    """How many edges have more than two sides on them."""

    @property
    def size(self) -> int:
        return self.corners.shape[1]

    def moved(self, shift: Floats) -> "Surface":
        """With what has been worked out so far, most of which a shift leaves true."""
        moved = replace(self, points=self.points + shift[:, None])
        vars(moved).update(vars(self))
        vars(moved).pop("cones", None)
        if "_centroids_and_areas" in vars(self):
            vars(moved)["_centroids_and_areas"] = self.centroids + shift[:, None], self.areas
        return moved

    @property
    def tails(self) -> Ints:
        return self.corners.ravel()

    @cached_property
    def heads(self) -> Ints:
        return self.corners[[1, 2, 0]].ravel()

    @cached_property
    def neighbours(self) -> Ints:
        """(2, J) the triangles of `joins`."""
        return np.tile(np.arange(self.size), 3).take(self.joins)

    @cached_property
    def _centroids_and_areas(self) -> tuple[Floats, Floats]:
        a, b, c = (self.points.take(corner, axis=1) for corner in self.corners)
        centroids = (a + b + c) / 3
        b -= a
        c -= a
        for axis in range(3):
            a[axis] = (b[axis - 2] * c[axis - 1] - b[axis - 1] * c[axis - 2]) / 2
        return centroids, a

    @property
    def centroids(self) -> Floats:
        """(3, T)"""
        return self._centroids_and_areas[0]

    @property
    def areas(self) -> Floats:
        """(3, T) each triangle's outward normal, as long as its area."""
        return self._centroids_and_areas[1]

    @cached_property
    def cones(self) -> Floats:
        """(T,) the signed volume between each triangle and the origin."""
        return dots(self.centroids, self.areas) / 3

    @property
    def volume(self) -> float:
        return float(self.cones.sum())

    @property
    def moment(self) -> Floats:
        """The centre of mass times the volume."""
        return self.centroids @ self.cones * 0.75

    @property
    def spread(self) -> Floats:
        """(3, 3) the mean of x times x transposed through the volume, from the centre of mass."""
        ends = [*(self.points.take(corner, axis=1) for corner in self.corners), 3 * self.centroids]
        about_origin = sum((end * self.cones) @ end.T for end in ends) / 20 / self.volume
        return about_origin - np.outer(self.moment, self.moment) / self.volume**2

    def part(self, kept: np.ndarray, turned: np.ndarray | bool = False) -> "Surface":
        """The (T,) kept triangles, with the turned ones facing the other way."""
        corners = np.where(turned, self.corners[::-1], self.corners).compress(kept, axis=1)
        used = np.zeros(self.points.shape[1], dtype=bool)
        used[corners] = True
        return weld(self.points.T[used], (np.cumsum(used) - 1).take(corners).T)

    @cached_property
    def body_of(self) -> Ints:
        """(T,) which connected shell each triangle is in, from 0."""
        return components(self.size, self.neighbours)

    @property
    def bodies(self) -> int:
        return int(self.body_of.max(initial=-1)) + 1

    @property
    def degenerate(self) -> int:
        """How many triangles have no area."""
        return self.collapsed + int((dots(self.areas, self.areas) < _NO_AREA_MM2**2).sum())

    @property
    def euler_characteristic(self) -> int:
        """Of a closed surface: 2 for each body, less 2 for each tunnel."""
        return int(np.count_nonzero(np.bincount(self.tails))) - self.size // 2

    @cached_property
    def leaks(self) -> tuple[str, ...]:
        """Each reason why it encloses no definite volume, as a phrase."""
        found = []
        if not self.size:
            found.append("no triangles")
        if len(self.open_sides):
            rims = np.stack([self.tails[self.open_sides], self.heads[self.open_sides]])
            holes = len(np.unique(components(self.points.shape[1], rims)[rims[0]]))
            found.append(f"{counted(holes, 'hole')} with {counted(rims.shape[1], 'open edge')}")
        if self.crowded_edges:
            found.append(f"{counted(self.crowded_edges, 'edge')} shared by more than two triangles")
        first, second = self.tails.take(self.joins)
        if clashes := int((first == second).sum()):
            found.append(f"flipped triangles along {counted(clashes, 'edge')}")
        return tuple(found)


def weld(vertices: Floats, triangles: Ints) -> Surface:
    """From (V, 3) finite vertices and (T, 3) indices."""
    points, corners = _rounded(vertices), triangles.T
    hashes = _hashes(points)
    in_order = np.sort(hashes)
    if (in_order[1:] == in_order[:-1]).any():
        points, renamed = _merged(points, hashes)
        corners = renamed.take(corners)
    return _joined(points, corners)


def weld_triangles(triangles: Floats) -> Surface:
    """From (T, 3, 3) finite corners."""
    points = _rounded(triangles.reshape(-1, 3))
    points, renamed = _merged(points, _hashes(points))
    return _joined(points, renamed.reshape(-1, 3).T)


def _rounded(points: Floats) -> NDArray[np.float32]:
    # Adding 0 makes -0.0 the same bits as 0.0.
    return np.add(points, 0, dtype=np.float32, order="C")


def _hashes(points: NDArray[np.float32]) -> NDArray[np.uint64]:
    """Two of a million distinct points share one in about one mesh of 40 million."""
    x, y, z = points.view(np.uint32).T
    hashes = x.astype(np.uint64)
    hashes <<= np.uint64(32)
    hashes |= y
    hashes += z * np.uint64(0x9E3779B97F4A7C15)
    return hashes


def _merged(
    points: NDArray[np.float32], hashes: NDArray[np.uint64]
) -> tuple[NDArray[np.float32], Ints]:
    """The distinct points, still in order to keep neighbours near, and each one's new place."""
    order = np.argsort(hashes)
    hashes = hashes.take(order)
    starts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1])[: len(order)])
    firsts, is_first = np.minimum.reduceat(order, starts), np.zeros(len(order), dtype=bool)
    is_first[firsts] = True
    places = np.cumsum(is_first)
    places[order] = np.repeat(places.take(firsts) - 1, np.diff(starts, append=len(order)))
    return points.compress(is_first, axis=0), places


def _joined(points: NDArray[np.float32], corners: Ints) -> Surface:
    corners = np.ascontiguousarray(corners, dtype=np.int64)
    following = corners[[1, 2, 0]]
    collapsed = (corners == following).any(axis=0)
    if collapsed.any():
        corners, following = (each.compress(~collapsed, axis=1) for each in (corners, following))
    edges = np.minimum(corners, following)
    edges *= len(points)
    edges += np.maximum(corners, following, out=following)
    exact = np.ascontiguousarray(points.T, dtype=np.float64)
    return Surface(exact, corners, int(collapsed.sum()), *_pair_sides(edges.ravel()))


def _sorted(keys: Ints) -> tuple[Ints, Ints]:
    """And their order. With their places packed into them, they sort several times faster."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return keys.take(order := np.argsort(keys)), order
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, np.bitwise_and(packed, 2**bits - 1, out=packed)


def _pair_sides(edges: Ints) -> tuple[Ints, Ints, int]:
    edges, order = _sorted(edges)
    repeats = edges[1:] == edges[:-1]
    if len(edges) % 2 == 0 and repeats[::2].all() and not repeats[1::2].any():
        return np.stack([order[::2], order[1::2]]), order[:0], 0
    starts = np.flatnonzero(np.append(True, ~repeats))
    counts = np.diff(starts, append=len(edges))
    pairs = starts[counts == 2]
    return order[np.stack([pairs, pairs + 1])], order[starts[counts == 1]], int((counts > 2).sum())


def components(count: int, links: Ints) -> Ints:
    """(count,) the connected piece that each node is in, from 0, given (2, L) links.

    Each round hangs every node on a lower neighbour and shrinks the trees that result to nodes.
    """
    first, second = links
    if not len(first):
        return np.arange(count)
    parents = np.arange(count)
    np.minimum.at(parents, np.maximum(first, second), np.minimum(first, second))
    is_root = parents == np.arange(count)
    while not np.array_equal(parents, parents := parents.take(parents)):
        pass
    trees = (np.cumsum(is_root) - 1).take(parents)
    links = trees.take(links)
    return components(int(is_root.sum()), links.compress(links[0] != links[1], axis=1)).take(trees)


def dots(a: Floats, b: Floats) -> Floats:
    """(n,) from two (3, n)."""
    return np.einsum("ij,ij->j", a, b)
