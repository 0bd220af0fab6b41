"""A polyhedron's faces, each laid flat by itself. Points are complex, as seen from outside.

Each edge has two sides, one on each of its faces: edge e has sides 2e and 2e + 1, so the mate of
a side is `side ^ 1`. A side runs anticlockwise round its face, from its tail to its head.
"""

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Ints, Points, basis
from fab.solids import Polyhedron

PageArea = tuple[float, float]
"""The width and height, in millimetres, of the part of a page that a net may take."""


class Flattened(Struct, frozen=True, eq=False):
    rings: tuple[list[int], ...]
    """Each face's sides, in the order of its corners."""
    face: Ints
    """For each side, its face."""
    following: Ints
    """For each side, the next one round its face."""
    tails: Points
    """For each side, where it starts in its own face's plane."""
    lengths: Floats
    area: float

    def joined(self, side: int, start: complex, end: complex) -> Points:
        """The corners of a side's face, moved so that the side runs from `start` to `end`."""
        tail, head = self.tails[side], self.tails[self.following[side]]
        turn = (end - start) / (head - tail)
        return start + (self.tails[self.rings[self.face[side]]] - tail) * (turn / abs(turn))


def flatten(solid: Polyhedron) -> Flattened:
    ends = [pair for a, b in solid.edges for pair in ((a, b), (b, a))]
    index = {pair: side for side, pair in enumerate(ends)}
    rings = tuple([index[pair] for pair in solid.sides(face)] for face in range(len(solid.faces)))
    face = np.array(solid.edge_faces).ravel()
    following = np.zeros_like(face)
    for ring in rings:
        following[ring] = ring[1:] + ring[:1]
    axes = basis(solid.normals)[face]
    tails = ((axes[:, 0] + 1j * axes[:, 1]) * solid.vertices[np.array(ends)[:, 0]]).sum(axis=1)
    lengths = np.abs(tails[following] - tails)
    return Flattened(rings, face, following, tails, lengths, float(solid.areas.sum()))


def xy(points: Points) -> Floats:
    """(...) complex to (..., 2)."""
    return np.ascontiguousarray(points).view(np.float64).reshape(*points.shape, 2)
