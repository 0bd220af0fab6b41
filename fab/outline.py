"""2D shapes: from curves and contours to clean polygons that can be engraved."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, comb, cos, pi, sin, sqrt

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Geometry, MultiPolygon

from fab.arrays import Floats
from fab.tolerances import CLEAN_MM, CURVE_MM

_ROUNDING = 1e-11
_CORNERS_CUT_MM = 0.2
"""An outline that thinning shortens by more than this may have lost a hairline."""


def bezier(controls: Sequence[Sequence[float]], tolerance: float) -> Floats:
    """(n, 2) points along a Bézier curve, without its start; chords stay within `tolerance`."""
    points = [complex(*control) for control in controls]
    degree = len(points) - 1
    bend = max(abs(a - 2 * b + c) for a, b, c in zip(points, points[1:], points[2:]))
    steps = max(1, ceil(sqrt(degree * (degree - 1) * bend / 8 / tolerance)))
    return _bernstein(degree, steps) @ np.array(controls)


@lru_cache(maxsize=256)
def _bernstein(degree: int, steps: int) -> Floats:
    t, k = np.arange(1, steps + 1)[:, None] / steps, np.arange(degree + 1)
    return [comb(degree, each) for each in range(degree + 1)] * t**k * (1 - t) ** k[::-1]


def fill(contours: Sequence[Floats]) -> MultiPolygon:
    """The area inside closed (n, 2) contours, which may cross, by the nonzero rule."""
    loops = [loop for each in contours if len(each) > 2 and len(loop := _closed(each)) > 3]
    if not loops:
        return MultiPolygon()
    noded = shapely.union_all([shapely.linestrings(loop) for loop in loops])
    cells = shapely.get_parts(shapely.polygonize([noded]))
    ax, ay = np.concatenate([loop[:-1] for loop in loops]).T
    bx, by = np.concatenate([loop[1:] for loop in loops]).T
    # Nudged, since a cell's chosen point can lie on a slit where a contour doubles back.
    spots = shapely.point_on_surface(cells)
    nudges = shapely.distance(spots, shapely.boundary(cells))[:, None] * (0.37, 0.23)
    inside = []
    for cell, (x, y) in zip(cells, shapely.get_coordinates(spots) + nudges):
        left = (bx - ax) * (y - ay) > (by - ay) * (x - ax)
        winding = ((ay <= y) & (y < by) & left).sum() - ((by <= y) & (y < ay) & ~left).sum()
        if winding:
            inside.append(cell)
    return polygons(shapely.union_all(inside))


def _closed(contour: Floats) -> Floats:
    """Without points a rounding error apart, whose sliver can make an overlay drop a whole part."""
    steps = np.abs(np.diff(contour, axis=0, append=contour[:1])).max(axis=1)
    kept = contour[steps > _ROUNDING * np.abs(contour).max()]
    return np.concatenate([kept, kept[:1]])


def disc(x: float, y: float, radius: float, tolerance: float) -> MultiPolygon:
    """Its sides stay within `tolerance` of the circle."""
    quarter = ceil(pi / 4 / sqrt(2 * tolerance / radius))
    return polygons(shapely.Point(x, y).buffer(radius, quad_segs=max(quarter, 4)))


def polygons(shape: Geometry) -> MultiPolygon:
    """The parts of any geometry that have an area."""
    if isinstance(shape, MultiPolygon):
        return shape
    parts = shapely.get_parts(shape)
    solid = parts[shapely.area(parts) > 0]
    return shapely.multipolygons(solid) if len(solid) else MultiPolygon()


def merged(shapes: Sequence[Geometry]) -> MultiPolygon:
    return polygons(shapes[0] if len(shapes) == 1 else shapely.union_all(shapes))


def moved(shape: MultiPolygon, shift: ArrayLike, linear: ArrayLike = 1.0) -> MultiPolygon:
    """Scaled by a number, or mapped by a (2, 2) matrix of axes as rows, and then shifted."""
    return shapely.transform(shape, lambda points: np.dot(points, linear) + shift)


def turning(angle: float) -> Floats:
    """The axes, as rows, of a frame turned anticlockwise by `angle` radians."""
    return np.array([(cos(angle), sin(angle)), (-sin(angle), cos(angle))])


def grown(shape: Geometry, distance: float) -> Geometry:
    """Offset outward, or inward if negative, keeping all but the sharpest corners sharp."""
    return shapely.buffer(shape, distance, join_style="mitre", mitre_limit=3)


def clean(shape: Geometry) -> MultiPolygon:
    """A shape in millimetres, rid of hairline gaps and slivers.

    Contours that touch at a point, as a pixel font's do, would turn non-manifold when a slicer
    welds the mesh. Ending a hair larger makes them overlap instead.
    """
    sparse = _thinned(shape, 0.55 * CURVE_MM)
    opened = grown(grown(grown(sparse, CLEAN_MM), -2 * CLEAN_MM), CLEAN_MM + 0.2 * CURVE_MM)
    if not opened.is_valid:  # Mitres at a cusp can leave a speck inside the shape.
        opened = shapely.make_valid(opened, method="structure", keep_collapsed=False)
    return polygons(_thinned(opened, CURVE_MM / 10))


def _thinned(shape: Geometry, tolerance: float) -> Geometry:
    """Keeping rings from crossing takes five times as long, so it is done only where they did."""
    quick = shapely.simplify(shape.boundary, tolerance, preserve_topology=False)
    is_sound = quick.is_simple and shape.length - quick.length < _CORNERS_CUT_MM
    return shapely.simplify(shape, tolerance, preserve_topology=not is_sound)


def rings(shape: Geometry) -> list[Floats]:
    """Each boundary as (n, 2) points, not closed, with the inside on its left."""
    boundaries = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))
    return [shapely.get_coordinates(boundary)[:-1] for boundary in boundaries]
