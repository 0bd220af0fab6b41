"""The surface of a blank whose corners a sphere has trimmed.

It is convex, so it is the hull of points on it. Each corner, arc and cap spaces its own points,
which keeps the solid's symmetry.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil

import numpy as np

from fab.arrays import Floats, unit
from fab.geometry.shell import Shell, corner_directions
from fab.solids.arcs import between, steps_along
from fab.solids.blank import Blank
from fab.solids.manifolds import hull_of
from fab.solids.trimming import Trimmed
from fab.tolerances import CURVE_MM

_CLEAR_MM = 1e-4
"""A point any nearer to a flat's plane could take the place of its corner in the hull."""


@lru_cache(maxsize=8)
def trimmed_shell(blank: Blank) -> Shell:
    core, radius = blank.trimmed_core, blank.rounding_mm
    outlines = [blank.flat(face) for face in range(core.flats)]
    curved = [_cap(core, cap) * (1 + radius / core.radius) for cap in core.caps]
    if radius:
        curved += [*_rounded_corners(core, radius), *_rounded_arcs(core, radius)]
    below = _below_flats(core, np.concatenate(curved), _CLEAR_MM - radius)
    vertices, triangles = hull_of(np.concatenate([*outlines, below]))
    numbers = {point: number for number, point in enumerate(map(tuple, vertices.tolist()))}
    flats = tuple(
        [numbers[point] for point in map(tuple, outline.tolist()) if point in numbers]
        for outline in outlines
    )
    on_flat = np.zeros((len(vertices), len(flats)), dtype=bool)
    for face, flat in enumerate(flats):
        on_flat[flat, face] = True
    return Shell(vertices, triangles[~np.any(np.all(on_flat[triangles], axis=1), axis=1)], flats)


def _turning(start: Floats, end: Floats, radius: float) -> Floats:
    """(n, ..., 3) directions across a rounded edge, ends left out."""
    angle = float(np.arccos((start * end).sum(axis=-1).min()))
    return between(start, end, angle, steps_along(angle, radius))


def _rounded_corners(core: Trimmed, radius: float) -> Iterator[Floats]:
    """Without the points that the flats give."""
    for corner, patches in enumerate(core.patches.corner_faces):
        normals = np.array([core.normal(patch, corner) for patch in patches])
        pairs = zip(normals, np.roll(normals, -1, axis=0)) if len(patches) > 2 else [normals]
        rim = np.concatenate([normals, *(_turning(start, end, radius) for start, end in pairs)])
        if len(patches) > 2:
            middle = unit(normals.sum(axis=0))
            rings = steps_along(np.arccos((normals @ middle).min()), radius)
            rim = corner_directions(rim, middle, rings)
        on_flats = [place for place, patch in enumerate(patches) if patch < core.flats]
        yield core.patches.vertices[corner] + radius * np.delete(rim, on_flats, axis=0)


def _rounded_arcs(core: Trimmed, radius: float) -> Iterator[Floats]:
    for flat in range(core.flats):
        points = np.concatenate([core.arc(flat, *side) for side in core.patches.sides(flat)])
        if len(points):
            outward = points / core.radius
            across = _turning(outward, core.patches.normals[flat], radius)
            yield (points + radius * np.concatenate([outward[None], across])).reshape(-1, 3)


def _cap(core: Trimmed, cap: int) -> Floats:
    """Points inside its rim, on rings that shrink towards its middle."""
    patches = core.patches
    middle = patches.normals[cap] * core.radius
    rim = patches.polygon(cap)
    rings = steps_along(np.arccos((rim @ middle).min() / core.radius**2), core.radius)
    found = [middle[None]]
    for share in np.arange(1, rings) / rings:

        def steps(angle: float, radius: float, share: float = share) -> int:
            return ceil(share * steps_along(angle, radius) - 1e-6)

        arcs = [core.arc(patches.face_with_side[b, a], b, a, steps) for a, b in patches.sides(cap)]
        ends = np.concatenate([rim, *arcs])
        angles = np.arccos(ends @ middle / core.radius**2)[:, None]
        ring = np.sin((1 - share) * angles) * middle + np.sin(share * angles) * ends
        found.append(unit(ring) * core.radius)
    # A cap's rim curves inward, so some of the way to it may lie over a flat.
    return _below_flats(core, np.concatenate(found), CURVE_MM)


def _below_flats(core: Trimmed, points: Floats, depth: float) -> Floats:
    heights = points @ core.patches.normals[: core.flats].T - core.patches.offsets[: core.flats]
    return points[heights.max(axis=1) < -depth]
