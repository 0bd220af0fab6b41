"""A die as viewers and game engines want it: y up, with a mesh for each colour."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Ints
from fab.geometry.pose import resting_turn, stand
from fab.model import BuiltDie
from fab.outputs.shading import smooth_normals

_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


class ColouredMesh(Struct, frozen=True, eq=False):
    name: str
    colour: Floats
    """sRGB, from 0 to 1."""
    vertices: Floats
    normals: Floats
    triangles: Ints


def coloured_meshes(die: BuiltDie) -> Iterator[ColouredMesh]:
    turn, inked = resting_turn(die.design), die.paints
    (body,) = stand([die.body], turn)
    normals = smooth_normals(body, inked, die.design.blank.finished.normals @ turn.T).T
    corners = np.concatenate([body.vertices[body.triangles] @ _Y_UP.T, normals @ _Y_UP.T], axis=2)
    for number, colour in enumerate([die.design.color, *die.coloured]):
        name = f"{'ink' if number else 'body'}-{colour[1:]}"
        own = corners[inked == number].reshape(-1, 6).round(6) + 0.0
        distinct, triangles = np.unique(own, axis=0, return_inverse=True)
        shade = np.array([*bytes.fromhex(colour[1:])]) / 255
        yield ColouredMesh(name, shade, distinct[:, :3], distinct[:, 3:], triangles.reshape(-1, 3))
