"""Marching squares, by contourpy."""

from itertools import pairwise

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from shapely import Polygon

from fab.arrays import Floats


def areas_above(level: float, heights: Floats, xs: Floats, ys: Floats) -> list[Polygon]:
    """Of (rows, columns) heights, where `xs` places the columns and `ys` the rows."""
    x, y = np.meshgrid(xs, ys)
    # `contour_generator` would first import numpy's masked arrays, which takes longer than this.
    tracer = SerialContourGenerator(
        x,
        y,
        heights,
        None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    found = []
    for points, starts in zip(*tracer.filled(level, np.inf)):
        shell, *holes = (points[start:end] for start, end in pairwise(starts.tolist()))
        found.append(Polygon(shell, holes))
    return found
