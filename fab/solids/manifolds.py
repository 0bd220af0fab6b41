"""Between arrays and manifold3d's solids."""

import numpy as np
from manifold3d import Manifold, Mesh64

from fab.arrays import Floats, Ints


def manifold_of(vertices: Floats, triangles: Ints) -> Manifold:
    return Manifold(Mesh64(vertices, triangles.astype(np.uint64)))


def arrays_of(solid: Manifold) -> tuple[Floats, Ints]:
    """Its (V, 3) vertices and (T, 3) triangles."""
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties), np.array(mesh.tri_verts, dtype=np.int64)


def hull_of(points: Floats) -> tuple[Floats, Ints]:
    """The vertices are some of the (n, 3) points, bit for bit."""
    return arrays_of(Manifold.hull_points(np.ascontiguousarray(points)))
