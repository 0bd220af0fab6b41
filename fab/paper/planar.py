"""A polyhedron's edges drawn flat with no crossings: the layout of a Schlegel diagram.

One face is stretched round the rest, and every other corner sits at a weighted mean of its
neighbours. By Tutte's theorem (1963) any positive weights give convex faces that do not overlap.
Equal weights crowd the middle, so the edges of cramped faces are slackened, round after round.

Where many faces meet at a corner, as on a bipyramid, no such drawing is legible. That corner is
then stretched round the rest instead.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Ints, Points
from fab.solids import Polyhedron

_ROUNDS = 80
_LEGIBLE_ROOM = 0.04
# Powers in each round's change of tension: of itself, of the face's room and of the edge's length.
_MEMORY, _BY_ROOM, _BY_LENGTH = 0.97, 0.4, 0.15


class Planar(Struct, frozen=True, eq=False):
    """Inside the unit circle, as seen from outside the solid. Points are complex."""

    points: Points
    """The solid's corners, then one on the rim for each edge of the `back_corner`."""
    rings: Sequence[Sequence[int]]
    """The points round each face."""
    edges: Ints
    """(E, 2) the points at the ends of each edge."""
    centres: Points
    rooms: Floats
    """For each face, the radius that is clear round its centre. Infinite for the `back_face`."""
    back_face: int | None = None
    back_corner: int | None = None
    """One of the two is everything outside the drawing."""


@lru_cache(maxsize=32)
def planar(solid: Polyhedron) -> Planar:
    usual = _from_face(solid)
    if usual.rooms.min() > _LEGIBLE_ROOM:
        return usual
    return min(usual, _from_corner(solid), key=lambda layout: _crowding(layout.rooms))


def _from_face(solid: Polyhedron) -> Planar:
    back = max(range(len(solid.faces)), key=lambda face: len(solid.faces[face]))
    inner = [ring for face, ring in enumerate(solid.faces) if face != back]
    points, centres, rooms = _relaxed(inner, solid.faces[back][::-1], len(solid.vertices))
    centres, rooms = np.insert(centres, back, 0), np.insert(rooms, back, np.inf)
    return Planar(points, solid.faces, np.array(solid.edges), centres, rooms, back_face=back)


def _from_corner(solid: Polyhedron) -> Planar:
    count = len(solid.vertices)
    back = max(range(count), key=lambda corner: len(solid.corner_faces[corner]))
    spokes = [b for face in solid.corner_faces[back] for a, b in solid.sides(face) if a == back]
    rim = {corner: count + index for index, corner in enumerate(spokes)}

    def drawn(a: int, b: int) -> tuple[int, int]:
        return rim[b] if a == back else a, rim[a] if b == back else b

    rings = [
        list(dict.fromkeys(point for side in solid.sides(face) for point in drawn(*side)))
        for face in range(len(solid.faces))
    ]
    points, centres, rooms = _relaxed(rings, list(rim.values())[::-1], count + len(rim))
    edges = np.array([drawn(*edge) for edge in solid.edges])
    return Planar(points, rings, edges, centres, rooms, back_corner=back)


def _crowding(rooms: Floats) -> float:
    return round(float(np.log((rooms**-4).sum())), 6)


def _relaxed(
    rings: Sequence[Sequence[int]], rim: Sequence[int], count: int
) -> tuple[Points, Points, Floats]:
    """Points, centres and rooms, with the rim's points anticlockwise round the unit circle."""
    tails = np.concatenate(rings)
    heads = np.concatenate([np.roll(ring, -1) for ring in rings])
    sizes = np.array([len(ring) for ring in rings])
    owners, firsts = np.repeat(np.arange(len(rings)), sizes), np.cumsum(sizes) - sizes
    free = np.delete(np.arange(count), rim)
    free = free[np.isin(free, tails)]
    pinned = np.zeros(count, dtype=np.complex128)
    pinned[list(rim)] = -1j * np.exp(2j * np.pi * (np.arange(len(rim)) + 0.5) / len(rim))

    tension = np.ones(len(tails))
    layouts = []
    for _ in range(_ROUNDS):
        springs = np.zeros((count, count))
        springs[tails, heads] = tension
        pulls = (springs + springs.T)[free]
        pulls /= pulls.sum(axis=1, keepdims=True)
        anchors = pulls @ pinned.view(np.float64).reshape(-1, 2)
        points = pinned.copy()
        points[free] = np.linalg.solve(np.eye(len(free)) - pulls[:, free], anchors) @ (1, 1j)

        sides = points[heads] - points[tails]
        lengths = np.abs(sides) + 1e-12
        middles = np.add.reduceat(points[tails], firsts) / sizes
        wire = np.add.reduceat(lengths * (points[tails] + sides / 2), firsts)
        incentres = 3 * middles - 2 * wire / np.add.reduceat(lengths, firsts)
        centres = np.where(sizes == 3, incentres, middles)
        clear = ((centres[owners] - points[tails]) * sides.conj()).imag / lengths
        rooms = np.maximum(np.minimum.reduceat(clear, firsts), 1e-12)
        layouts.append((points, centres, rooms))
        ease = rooms / np.exp(np.log(rooms).mean())
        stretch = lengths / np.exp(np.log(lengths).mean())
        tension = tension**_MEMORY * np.clip(ease[owners] ** _BY_ROOM * stretch**_BY_LENGTH, 0.5, 2)
    return min(layouts, key=lambda layout: _crowding(layout[2]))
