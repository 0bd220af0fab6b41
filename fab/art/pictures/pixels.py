"""Filters on arrays of pixels, whose last two axes are rows and columns."""

from collections.abc import Callable
from math import isqrt

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from shapely import Polygon

from fab.contours import areas_above

Levels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the page's width and height."""

FULL = 255
HALF = FULL / 2
WHOLE_PAGE: Box = (0, 0, 1, 1)


def channels(image: Image.Image) -> Levels:
    return np.array([np.asarray(band) for band in image.split()])


def difference(colours: Levels, others: Levels) -> Levels:
    """In the channel where they differ most."""
    return (np.maximum(colours, others) - np.minimum(colours, others)).max(axis=0)


def highest(levels: Levels, reach: int) -> Levels:
    """The most within a square that reaches so many pixels each way."""
    for axis in (-1, -2):
        levels, done = levels.swapaxes(axis, -1), 0
        while step := min(done + 1, reach - done):
            wider = levels.copy(order="K")
            np.maximum(wider[..., step:], levels[..., :-step], out=wider[..., step:])
            np.maximum(wider[..., :-step], levels[..., step:], out=wider[..., :-step])
            levels, done = wider, done + step
        levels = levels.swapaxes(axis, -1)
    return levels


def lowest(levels: Levels, reach: int) -> Levels:
    return ~highest(~levels, reach)


def spread(colours: Levels, reach: int) -> Levels:
    """How much the colour varies round each pixel."""
    return (highest(colours, reach) - lowest(colours, reach)).max(axis=0)


def widened(mask: Mask, radius: int) -> Mask:
    """By a disc, a row of it at a time."""
    found, row, half_width = mask.copy(), mask.copy(), 0
    for rise in range(radius, -1, -1):
        while half_width < isqrt(radius * (radius + 1) - rise * rise):
            half_width += 1
            row[:, half_width:] |= mask[:, :-half_width]
            row[:, :-half_width] |= mask[:, half_width:]
        found[rise:] |= row[: -rise or None]
        found[: -rise or None] |= row[rise:]
    return found


def thick(mask: Mask, radius: int) -> Mask:
    """What a disc can reach without leaving the mask."""
    return widened(~widened(~mask, radius), radius)


def softened(mask: Mask, radius: float) -> Levels:
    """As levels whose half-tone follows the mask's edge without its stairs."""
    image = Image.fromarray(mask.view(np.uint8) * np.uint8(FULL))
    return np.asarray(image.filter(ImageFilter.GaussianBlur(radius)))


def extent(mask: Mask) -> tuple[slice, slice]:
    """The rows and columns that hold all of a mask, which must not be empty."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def regions(levels: Levels | Mask, above: float = 0.5) -> list[Polygon]:
    """Marching squares. Each pixel's middle is at its column and row."""
    rows, columns = (np.arange(-1.0, side + 1) for side in levels.shape)
    return areas_above(above, np.pad(levels, 1).astype(np.float64), columns, rows)


def parts_where(mask: Mask, wanted: Callable[[Polygon], bool]) -> Mask:
    """The connected parts whose rough outlines pass a test. Found at half size, for speed."""
    from PIL import ImageDraw

    height, width = mask.shape
    coarse = highest(mask.view(np.uint8), 1)[::2, ::2]
    kept = [part for part in regions(coarse) if wanted(shapely.transform(part, lambda xy: 2 * xy))]
    image = Image.new("L", coarse.shape[::-1])
    pen = ImageDraw.Draw(image)
    # A part inside another's hole is painted after it.
    for part in sorted(kept, key=lambda part: -part.envelope.area):
        for hole, ring in enumerate(shapely.get_rings(part)):
            points = np.rint(shapely.get_coordinates(ring)).ravel().tolist()
            pen.polygon(points, fill=int(not hole), outline=1)
    return (np.asarray(image) > 0).repeat(2, 0).repeat(2, 1)[:height, :width] & mask
