"""Which pixels of a picture are to be engraved."""

from math import ceil
from typing import Protocol

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from fab import limits
from fab.art.pictures.background import Background, find_background
from fab.art.pictures.details import has_colours, with_details
from fab.art.pictures.pixels import (
    FULL,
    HALF,
    WHOLE_PAGE,
    Box,
    Levels,
    Mask,
    extent,
    highest,
    parts_where,
    softened,
    widened,
)
from fab.errors import BadInput

USUAL_PIXELS = 640

_LEAST_SPAN = 0.8
"""A picture that spans less of the pixels than this is drawn again, closer."""
_MOST_ZOOMS = 3
_ROUGHNESS, _LINE_ROUGHNESS, _ROUGHEST = 0.3, 0.5, 2.0
_GRAIN_ROUGHNESS = 0.1
"""In a small bitmap's own pixels."""
_JPEG_BLOCK, _RINGING = 8, 2
_BLUR = 0.7
"""How far an edge spreads each way, in the picture's own pixels."""
_MARGIN_PIXELS = 4
# Shares of the picture's longer side.
_PLATE_MARGIN, _PEN_LINE, _HAIRLINE = 0.1, 0.035, 0.004
_LINES_APART = 0.88
"""With less of their outline left than this, widened lines have begun to run together."""
_SPECK = 0.009
"""In a bitmap, a spot narrower than this share of the view is dust."""


class Drawable(Protocol):
    def draw(self, box: Box, pixels: int) -> tuple[Image.Image, float]:
        """In RGBA, with so many pixels along the longer side; and how many make one of its own."""


class Ink(Struct, frozen=True, eq=False):
    coverage: Levels
    """How much of each pixel is ink."""
    roughness: float
    """How far its edges may wander from what was meant, in pixels."""
    is_exact: bool
    """Whether more pixels would give the same shapes, more finely."""


def find_ink(page: Drawable, pixels: int = USUAL_PIXELS, *, invert: bool) -> Ink:
    box = WHOLE_PAGE
    image, grain = page.draw(box, USUAL_PIXELS)
    background = find_background(image)
    whole_page = invert and background.fills_page
    ink = _ink(image, grain, background, box)
    for _ in range(0 if whole_page else _MOST_ZOOMS):
        rows, columns = _inked_extent(ink)
        large = max(ink.coverage[rows, columns].shape) >= _LEAST_SPAN * USUAL_PIXELS
        if large and pixels == USUAL_PIXELS:
            break
        box = _closer(box, ink.coverage.shape[::-1], rows, columns)
        if large:
            break
        ink = _ink(*page.draw(box, USUAL_PIXELS), background, box)
    if pixels > USUAL_PIXELS:
        ink = _ink(*page.draw(box, pixels), background, box, plain=True)
    if whole_page:
        return replace(ink, coverage=~ink.coverage)
    rows, columns = _inked_extent(ink)
    coverage = np.pad(ink.coverage, 1)[rows.start : rows.stop + 2, columns.start : columns.stop + 2]
    if background.shading or (pixels == USUAL_PIXELS and _stroke(coverage > HALF) < _HAIRLINE):
        coverage, ink = _bold(coverage), replace(ink, is_exact=False)
    if invert:
        coverage = ~np.pad(coverage, round(_PLATE_MARGIN * max(coverage.shape)))
    return replace(ink, coverage=coverage)


def _inked_extent(ink: Ink) -> tuple[slice, slice]:
    if not (inked := ink.coverage > HALF).any():
        raise BadInput(
            "it has no ink: nothing in it stands out from the page",
            "Draw what is to be engraved in black, on the page, with room round it",
        )
    return extent(inked)


def _closer(box: Box, size: tuple[int, ...], rows: slice, columns: slice) -> Box:
    corners = np.array([(columns.start, rows.start), (columns.stop, rows.stop)])
    shares = (corners + np.array([[-_MARGIN_PIXELS], [_MARGIN_PIXELS]])) / size
    left, top, right, bottom = (box[:2] + shares.clip(0, 1) * np.subtract(box[2:], box[:2])).flat
    return left, top, right, bottom


def _ink(
    image: Image.Image, grain: float, background: Background, box: Box, *, plain: bool = False
) -> Ink:
    """`plain` holds a finer drawing to what the first one found: that it has one colour."""
    colours, blur = background.behind(image, box), ceil(_BLUR * grain)
    distance = background.distance(colours)
    # Measured against the strongest ink nearby, an edge is at the half-tone in any colour.
    strongest = np.maximum(highest(distance, round(2 * grain)), 2 * background.noise)
    if grain > 1:  # A JPEG has faint ripples beside each strong edge.
        strongest = np.maximum(strongest, highest(distance, round(_JPEG_BLOCK * grain)) // _RINGING)
    seen = distance * (distance > background.noise // 2)
    coverage = (seen * np.uint16(FULL) // strongest).astype(np.uint8)
    if background.shading or grain > 1:
        coverage = _dusted(coverage)
    _require_simple(coverage > HALF)
    roughness = min(max(_ROUGHNESS, _GRAIN_ROUGHNESS * grain), _ROUGHEST)
    if not plain and (coverage > HALF).any() and has_colours(colours, distance, background, blur):
        opacity = np.asarray(image.getchannel("A"))
        if (detailed := with_details(coverage, colours, opacity, background, blur)) is not None:
            return Ink(detailed, max(roughness, _LINE_ROUGHNESS), is_exact=False)
    return Ink(coverage, roughness, is_exact=grain == 1 and not background.shading)


def _require_simple(inked: Mask) -> None:
    edges = _outline_length(inked)
    what, remedy = "times its width in outlines", "Use a simpler, bolder picture"
    limits.require_at_most(edges // max(inked.shape), limits.PICTURE_OUTLINES, what, remedy)


def _dusted(coverage: Levels) -> Levels:
    least = (_SPECK * max(coverage.shape)) ** 2
    kept = parts_where(coverage > HALF, lambda part: part.area > least)
    return np.where(widened(kept, 2), coverage, 0)


def _bold(coverage: Levels) -> Levels:
    """A pen's line, shrunk to the size of a die, would be finer than any printer can show."""
    inked = coverage > HALF
    length = _outline_length(inked)
    lacking = round((_PEN_LINE - _stroke(inked)) * max(inked.shape) / 2)
    for radius in range(lacking, 0, -1):
        wider = widened(np.pad(inked, 2 * radius), radius)
        if _outline_length(wider) > _LINES_APART * length:
            return softened(wider, radius / 2)
    return coverage


def _stroke(inked: Mask) -> float:
    """The mean width of its lines, as a share of its longer side."""
    return 2 * np.count_nonzero(inked) / max(1, _outline_length(inked)) / max(inked.shape)


def _outline_length(inked: Mask) -> int:
    """In pixels. Counting steps both ways makes a slanting line longer by 4 / pi on average."""
    steps = sum(np.count_nonzero(np.diff(inked, axis=axis)) for axis in (0, 1))
    return round(steps * np.pi / 4)
