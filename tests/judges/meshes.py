"""A die as trimesh reads its STL, and meshes passed between fab, trimesh and Manifold."""

from io import BytesIO

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh64

from fab.outputs.stl import stl_bytes


def written(die):
    return trimesh.load_mesh(BytesIO(stl_bytes(die.master)), "stl")


def as_trimesh(mesh):
    """Nothing is merged or mended on the way."""
    if isinstance(mesh, trimesh.Trimesh):
        return mesh
    if isinstance(mesh, Manifold):
        made = mesh.to_mesh64()
        return trimesh.Trimesh(np.array(made.vert_properties), made.tri_verts, process=False)
    return trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False)


def as_manifold(mesh):
    mesh = as_trimesh(mesh)
    return Manifold(Mesh64(np.array(mesh.vertices), np.array(mesh.faces, dtype=np.uint64)))
