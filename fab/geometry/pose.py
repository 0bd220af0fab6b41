"""Which way up a die is printed."""

from collections.abc import Sequence

import numpy as np

from fab.arrays import Floats, cross, unit
from fab.model import Artwork, Design, Mesh
from fab.solids import Polyhedron

_RISE_PER_LEAN = 4
"""Faces need lean over the fins only a little, for the fins to be well inside the outline."""


def resting_turn(design: Design) -> Floats:
    """(3, 3) the rotation that lays the least engraved face down, its longest side along x."""
    face = min(design.die.reading.rests, key=lambda rest: _engraved_area(design.artworks[rest]))
    shape = design.die.solid.polyhedron
    corners = shape.polygon(face)
    sides = np.roll(corners, -1, axis=0) - corners
    return _turn(shape.normals[face], sides[np.linalg.norm(sides, axis=1).round(6).argmax()])


def point_down_turn(shape: Polyhedron) -> Floats:
    """(3, 3) the rotation that stands it on the corner whose edges rise most steeply."""
    sides = shape.face_with_side
    tails, heads = np.array(list(sides)).T
    edges = unit(shape.vertices[heads] - shape.vertices[tails])
    along_edges = np.zeros_like(shape.vertices)
    np.subtract.at(along_edges, tails, edges)
    # At a lopsided corner the faces' mean direction can leave one face upright, and the edges' can
    # leave one edge level, so try blends. (vertices, blends, 3)
    blend = np.linspace(0, 1, 9)[:, None]
    downs = unit((1 - blend) * shape.corner_normals[:, None] + blend * unit(along_edges)[:, None])
    rise = -(downs[tails] * edges[:, None]).sum(axis=2)
    lean = (downs[tails] * shape.normals[list(sides.values()), None]).sum(axis=2)
    merit = np.ones(downs.shape[:2])
    np.minimum.at(merit, tails, np.minimum(rise, _RISE_PER_LEAN * lean))
    tip, best = np.unravel_index(merit.round(6).argmax(), merit.shape)
    return _turn(downs[tip, best], edges[(tails == tip).argmax()])


def stand(meshes: Sequence[Mesh], turn: Floats) -> list[Mesh]:
    """Turned together, then raised until the first stands on z = 0."""
    floor = (meshes[0].vertices @ turn[2]).min()
    standing = []
    for mesh in meshes:
        vertices = mesh.vertices @ turn.T
        vertices[:, 2] -= floor
        # Without the turn's rounding errors, the whole bottom face is exactly on the bed.
        vertices[vertices[:, 2] < 1e-9, 2] = 0
        standing.append(Mesh(vertices, mesh.triangles))
    return standing


def _turn(down: Floats, along: Floats) -> Floats:
    back = unit(cross(along, down))
    return np.array([cross(down, back), back, -down])


def _engraved_area(artwork: Artwork) -> float:
    """Rounded, so that equal faces tie on every machine."""
    return round(sum(mark.area for mark in artwork.marks), 4)
