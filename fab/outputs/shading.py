"""Shading: which triangles are parts of one curve, and how an open mark looks."""

import numpy as np

from fab.arrays import Floats, Ints
from fab.model import Mesh
from fab.solids.surface import dots
from fab.tolerances import SAME_DIRECTION

CREASE = 0.85
"""Facets whose normals agree this well are parts of one curved surface."""
_BLACK = 70


def smooth_normals(mesh: Mesh, inked: Ints, flats: Floats) -> Floats:
    """(3, 3, T) x, y and z at each corner. Triangles that face as one of the `flats` stay flat."""
    a, b, c = (mesh.vertices.T.take(corner, axis=1) for corner in mesh.triangles.T)
    facets = _unit(np.cross(b - a, c - a, axis=0))
    is_flat = (flats @ facets).max(axis=0) > 1 - SAME_DIRECTION
    # A rounded edge runs into its flats, but a pocket's wall meets its rim and floor at a crease.
    weights = np.where(is_flat, np.where(inked, 0.001, 1000), 1)
    shared = 2 * np.ascontiguousarray(mesh.triangles.T) + (inked > 0)
    sums = np.array([np.bincount(shared.ravel(), np.tile(each, 3)) for each in facets * weights])
    rounded = _unit(sums + 1e-12).take(shared, axis=1)
    curved = ((rounded * facets[:, None]).sum(axis=0) > CREASE) & ~is_flat
    return np.where(curved, rounded, facets[:, None])


def _unit(vectors: Floats) -> Floats:
    return np.ascontiguousarray(vectors / np.sqrt(dots(vectors, vectors)))


def shaded(color: str) -> str:
    """A colour as it looks at the bottom of an open mark: darker, or on black a dusty grey."""
    channels = bytes.fromhex(color[1:])
    is_black = max(channels) < _BLACK
    return "#" + bytes(each + _BLACK if is_black else each * 3 // 5 for each in channels).hex()
