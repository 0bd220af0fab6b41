"""Triangles for a flat region with holes.

Ear clipping is several times faster than a constrained Delaunay triangulation, but leaves slivers
along a numeral's baseline, which float32 would tip over. So those alone are flipped away.
"""

import manifold3d
import numpy as np

from fab.arrays import Floats, Ints

_SLIVER = 2e-4
"""A triangle's height, relative to the region's reach."""
_FLAT = 2e-5
"""The same, where float32 no longer gives its normal."""
_SPREAD = 10
"""Flips spread to triangles this many times as high, which can stand in a sliver's way."""


def triangulate(rings: list[Floats], sliver: float = _SLIVER) -> Ints:
    """Anticlockwise triangles, as indices into the joined rings, of the area on the rings' left.

    With `sliver` infinite, they are Delaunay's.
    """
    points = np.concatenate(rings).view(np.complex128)[:, 0]
    triangles = manifold3d.triangulate([np.array(ring) for ring in rings], allow_convex=False)
    triangles, least = triangles.astype(np.int64), sliver * np.abs(points).max()
    thin, left = _lower_than(least, points, triangles), len(triangles) + 1
    # Where many corners are in line, a sliver can be flipped only after the one beside it.
    while 0 < len(thin) < left:
        triangles = _flipped(points.tolist(), triangles, thin, _SPREAD * least)
        thin, left = _lower_than(_FLAT * np.abs(points).max(), points, triangles), len(thin)
    return triangles


def _lower_than(height: float, points: np.ndarray, triangles: Ints) -> list[list[int]]:
    corners = points.take(triangles.T[[0, 1, 2, 0]])
    sides = corners[1:] - corners[:-1]
    is_thin = (sides[0].conj() * sides[1]).imag < height * np.abs(sides).max(axis=0)
    return triangles[is_thin].tolist()


def _flipped(points: list[complex], triangles: Ints, thin: list[list[int]], least: float) -> Ints:
    """Lawson's flips, on the sides of triangles for as long as they are under `least` high."""
    count = len(points)
    sides = triangles * count + triangles[:, [1, 2, 0]]
    facing = dict(zip(sides.ravel().tolist(), triangles[:, [2, 0, 1]].ravel().tolist()))
    waiting = [side for a, b, c in thin for side in ((a, b), (b, c), (c, a))]
    while waiting:
        a, b = waiting.pop()
        c, d = facing.get(a * count + b), facing.get(b * count + a)
        if c is None or d is None or c * count + d in facing:
            continue
        p, q, r = points[a] - points[d], points[b] - points[d], points[c] - points[d]
        pp, qq, rr = p.conjugate() * p, q.conjugate() * q, r.conjugate() * r
        qr, rp = q.conjugate() * r, r.conjugate() * p
        in_circle = (pp * qr + qq * rp + rr * p.conjugate() * q).imag
        # Corners on one circle, as a pip's are, would otherwise flip for ever.
        if in_circle > 1e-12 * (pp + qq + rr).real ** 2:
            del facing[a * count + b], facing[b * count + a]
            facing[a * count + d], facing[d * count + c], facing[c * count + a] = c, a, d
            facing[d * count + b], facing[b * count + c], facing[c * count + d] = c, d, b
            if rp.imag < least * (abs(p) + abs(r)):
                waiting += [(a, d), (c, a)]
            if qr.imag < least * (abs(q) + abs(r)):
                waiting += [(d, b), (b, c)]
    tails, heads = np.divmod(np.fromiter(facing, np.int64), count)
    corners = np.column_stack([tails, heads, np.fromiter(facing.values(), np.int64)])
    return corners[corners.argmin(axis=1) == 0]
