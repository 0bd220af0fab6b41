"""Convex polyhedra, each made from the planes of its faces."""

from functools import cached_property
from math import radians

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from fab.arrays import Floats, Ints, basis, cross, unit
from fab.solids.manifolds import hull_of
from fab.tolerances import SAME_DIRECTION, SAME_POINT


class LostFace(ValueError):
    """The planes enclose no solid round the origin, or one of them does not touch it."""

    effect = "take a whole face away"


class Polyhedron(Struct, frozen=True, eq=False, dict=True):
    """The points x with `normals @ x <= offsets`. The origin is inside."""

    normals: Floats
    """(F, 3) outward unit vectors."""
    offsets: Floats
    """(F,) each face's distance from the origin."""
    vertices: Floats
    """(V, 3)"""
    faces: tuple[tuple[int, ...], ...]
    """Each face's vertices, anticlockwise from outside."""

    def polygon(self, face: int) -> Floats:
        """(n, 3) the corners of a face."""
        return self.vertices[list(self.faces[face])]

    def sides(self, face: int) -> list[tuple[int, int]]:
        """The face's edges as (from, to) vertices, anticlockwise."""
        ring = self.faces[face]
        return list(zip(ring, ring[1:] + ring[:1]))

    @cached_property
    def face_with_side(self) -> dict[tuple[int, int], int]:
        """The face whose outline runs from the first vertex to the second."""
        return {side: face for face in range(len(self.faces)) for side in self.sides(face)}

    @cached_property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """Pairs of vertices, the lower first."""
        return tuple(sorted((a, b) for a, b in self.face_with_side if a < b))

    @cached_property
    def edge_faces(self) -> tuple[tuple[int, int], ...]:
        """For each edge (a, b), the face that runs from a to b and the face that runs back."""
        return tuple((self.face_with_side[a, b], self.face_with_side[b, a]) for a, b in self.edges)

    @cached_property
    def neighbors(self) -> tuple[tuple[int, ...], ...]:
        """For each face, the face across each of its sides, anticlockwise."""
        return tuple(
            tuple(self.face_with_side[b, a] for a, b in self.sides(face))
            for face in range(len(self.faces))
        )

    @cached_property
    def corner_faces(self) -> tuple[tuple[int, ...], ...]:
        """For each vertex, the faces round it, anticlockwise from outside."""
        following: list[dict[int, int]] = [{} for _ in self.vertices]
        for (a, b), face in self.face_with_side.items():
            following[b][face] = self.face_with_side[b, a]
        rings = []
        for step in following:
            ring = [min(step)]
            while len(ring) < len(step):
                ring.append(step[ring[-1]])
            rings.append(tuple(ring))
        return tuple(rings)

    @cached_property
    def corner_normals(self) -> Floats:
        """(V, 3) for each vertex the mean of its faces' normals, along which it is outermost."""
        return unit([self.normals[list(faces)].sum(axis=0) for faces in self.corner_faces])

    @cached_property
    def opposites(self) -> tuple[int | None, ...]:
        """For each face, the face parallel to it, if there is one."""
        alignment = self.normals @ self.normals.T
        return tuple(
            int(row.argmin()) if row.min() < SAME_DIRECTION - 1 else None for row in alignment
        )

    @cached_property
    def _fans(self) -> tuple[Ints, Floats, Floats]:
        """Every face as a fan of triangles: the face, area and centroid of each."""
        fans = np.array(
            [(face, self.faces[face][0], a, b) for (a, b), face in self.face_with_side.items()]
        )
        a, b, c = self.vertices[fans[:, 1:].T]
        areas = (cross(b - a, c - a) * self.normals[fans[:, 0]]).sum(axis=1) / 2
        return fans[:, 0], areas, (a + b + c) / 3

    @cached_property
    def areas(self) -> Floats:
        owners, areas, _ = self._fans
        return np.bincount(owners, areas).astype(np.float64)

    @cached_property
    def perimeters(self) -> Floats:
        tails, heads = self.vertices[np.array(list(self.face_with_side)).T]
        lengths = np.linalg.norm(heads - tails, axis=1)
        return np.bincount(list(self.face_with_side.values()), lengths).astype(np.float64)

    @cached_property
    def centroids(self) -> Floats:
        """(F, 3) the centre of area of each face."""
        owners, areas, centres = self._fans
        moments = np.zeros_like(self.normals)
        np.add.at(moments, owners, centres * areas[:, None])
        return moments / self.areas[:, None]

    @property
    def volume(self) -> float:
        return float(self.areas @ self.offsets / 3)

    @property
    def centre_of_mass(self) -> Floats:
        return (self.areas * self.offsets) @ self.centroids / 4 / self.volume

    def margins(self, point: Floats) -> Floats:
        """(F,) how far inside each face's edges the point stands. Below 0 where it overhangs."""
        tails, heads = np.array(list(self.face_with_side)).T
        owners = np.array(list(self.face_with_side.values()))
        inward = cross(self.normals[owners], self.vertices[heads] - self.vertices[tails])
        least = np.full(len(self.faces), np.inf)
        np.minimum.at(least, owners, (unit(inward) * (point - self.vertices[tails])).sum(axis=1))
        return least

    @cached_property
    def stable_faces(self) -> tuple[int, ...]:
        """The faces on which it can rest: those that the centre of mass stands over."""
        stable = self.margins(self.centre_of_mass) >= SAME_POINT * self.offsets.max()
        return tuple(np.flatnonzero(stable).tolist())

    def height(self, face: int) -> float:
        """How tall it stands on that face."""
        return float(np.ptp(self.vertices @ self.normals[face]))

    def scaled(self, factor: float) -> "Polyhedron":
        return Polyhedron(self.normals, self.offsets * factor, self.vertices * factor, self.faces)

    def centred(self) -> "Polyhedron":
        """Moved so that its centre of mass is the origin."""
        centre = self.centre_of_mass
        offsets = self.offsets - self.normals @ centre
        return Polyhedron(self.normals, offsets, self.vertices - centre, self.faces)

    def inset(self, distance: float) -> "Polyhedron":
        """With every face moved inward. Raises LostFace if one vanishes."""
        if not distance:
            return self
        if np.ptp(self.offsets) < SAME_POINT**2 and distance < self.offsets[0]:
            return self.scaled(1 - distance / self.offsets[0])
        return from_planes(self.normals, self.offsets - distance)


def least_tilt(*, rounded: bool) -> float:
    """A die that topples off a chamfer or rim at less than this angle does not stay there.

    Rounded edges let it roll on, and their own facets take up to about a degree.
    """
    return radians(1.5 if rounded else 0.3)


def fixed_order(points: Floats) -> Ints:
    """Indices that sort (n, 3) points from the top down, alike on every machine."""
    # The odd scale keeps round coordinates away from the points where rounding flips.
    x, y, z = np.round(points / np.abs(points).max() * 98_765.4321).T
    return np.lexsort((y, x, -z))


def from_planes(normals: ArrayLike, offsets: ArrayLike, same: float = SAME_POINT) -> Polyhedron:
    """The solid inside the planes, with its faces in their order.

    Each plane is a point of the dual solid, and each facet of their hull is a corner of ours.
    Corners within `same` of each other, relative to the solid's size, are merged.
    """
    normals = unit(normals)
    offsets = np.broadcast_to(np.asarray(offsets, dtype=np.float64), len(normals)).copy()
    if offsets.min() <= 0:
        raise LostFace
    poles = normals / offsets[:, None]
    outermost, facets = hull_of(poles)
    plane_at = {tuple(pole): plane for plane, pole in enumerate(poles.tolist())}
    planes = np.array([plane_at[tuple(pole)] for pole in outermost.tolist()])
    if len(planes) < len(poles):
        raise LostFace
    triples = planes[facets]
    if np.linalg.det(normals[triples]).min() <= 0:
        raise LostFace
    corners = np.linalg.solve(normals[triples], offsets[triples][..., None])[..., 0]

    squares = (corners * corners).sum(axis=1)
    near = squares[:, None] + squares - 2 * corners @ corners.T < same**2 * squares.max()
    _, merged = np.unique(near.argmax(axis=1), return_inverse=True)
    vertices = np.zeros((merged.max() + 1, 3))
    np.add.at(vertices, merged, corners)
    vertices /= np.bincount(merged)[:, None]
    touches = np.zeros((len(poles), len(vertices)), dtype=bool)
    touches[triples, merged[:, None]] = True
    order = fixed_order(vertices)
    vertices, touches = vertices[order], touches[:, order]

    faces = []
    for axes, touching in zip(basis(normals), touches):
        ring = np.flatnonzero(touching)
        if len(ring) < 3:
            raise LostFace
        x, y = axes[:2] @ (vertices[ring] - vertices[ring].mean(axis=0)).T
        turn = np.arctan2(y, x)
        faces.append(tuple(ring[np.argsort((turn - turn[0]) % (2 * np.pi))].tolist()))
    solid = Polyhedron(normals, offsets, vertices, tuple(faces))
    if any((b, a) not in solid.face_with_side for a, b in solid.face_with_side):
        raise LostFace
    return solid
