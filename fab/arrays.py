"""Array types and the few vector operations that numpy lacks."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Points = NDArray[np.complex128]
"""In a plane: x is real, and y imaginary."""


def unit(vectors: ArrayLike) -> Floats:
    """(..., n) vectors scaled to length 1."""
    vectors = np.asarray(vectors, dtype=np.float64)
    return vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))


def cross(a: Floats, b: Floats) -> Floats:
    """np.cross for (..., 3) arrays, at a fifth of its cost on small ones."""
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def basis(normals: Floats) -> Floats:
    """(..., 3, 3) rotations whose rows are two axes across each unit normal, then the normal."""
    aside = np.where(np.abs(normals[..., 1:2]) < 0.9, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    right = unit(cross(aside, normals))
    return np.stack([right, cross(normals, right), normals], axis=-2)


def spread(normals: Floats) -> Floats:
    """(3,) rising: how much (n, 3) unit normals face along each of their main directions."""
    return np.linalg.eigvalsh(normals.T @ normals).astype(np.float64)


def in_any(*indices: ArrayLike) -> Ints:
    """Their union, rising. numpy's own set functions would first import its masked arrays."""
    return np.flatnonzero(np.bincount(np.concatenate(indices).astype(np.int64)))


def without(indices: ArrayLike, others: ArrayLike) -> Ints:
    """Rising, and each once."""
    found = in_any(indices)
    return found[~np.isin(found, in_any(others), kind="table")]
