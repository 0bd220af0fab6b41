"""Text as an outline, in ems, shaped by HarfBuzz."""

import unicodedata
from functools import lru_cache
from itertools import pairwise
from math import floor, log2

import numpy as np
import uharfbuzz as hb
from shapely import MultiPolygon

from fab import outline
from fab.art.text.fonts import Font
from fab.art.text.runs import runs
from fab.errors import BadInput

Point = tuple[float, float]

_LINE_PITCH = 1.0
_LEAST_LINE_GAP = 0.12
_LEAST_DIGIT_GAP = 0.1
"""Set as for paper, a 74 or a 77 has too thin a wall between its digits."""


class _Contours:
    """Collects a glyph's contours as lists of points."""

    def __init__(self, tolerance: float) -> None:
        self.tolerance = tolerance
        self.contours: list[list[Point]] = []

    def moveTo(self, point: Point) -> None:
        self.contours.append([point])

    def lineTo(self, point: Point) -> None:
        self.contours[-1].append(point)

    def curveTo(self, *controls: Point) -> None:
        contour = self.contours[-1]
        contour += outline.bezier([contour[-1], *controls], self.tolerance).tolist()

    qCurveTo = curveTo

    def closePath(self) -> None:
        """Contours are closed when they are filled."""


@lru_cache(maxsize=1024)
def _glyph(font: Font, glyph: int, tolerance: float) -> MultiPolygon:
    em = font.shaper.face.upem
    pen = _Contours(tolerance * em)
    font.shaper.draw_glyph_with_pen(glyph, pen)
    return outline.fill([np.array(contour, dtype=np.float64) / em for contour in pen.contours])


def text_outline(text: str, font: Font, spacing: float, tolerance: float) -> MultiPolygon:
    """Lines are centred on each other. Letters that touch are merged."""
    tolerance = 2.0 ** floor(log2(tolerance))  # So that near sizes share their glyphs.
    rows = [(row, words) for row, words in enumerate(text.split("\n")) if words]
    lines = [(row, _line(words, font, spacing, tolerance)) for row, words in rows]
    drawn = [(row, line) for row, line in lines if not line.is_empty]
    if len(drawn) == 1:
        return drawn[0][1]
    reaches = [below.bounds[3] - above.bounds[1] for (_, above), (_, below) in pairwise(drawn)]
    pitch = max(_LINE_PITCH, max(reaches, default=0) + _LEAST_LINE_GAP)
    return outline.merged(
        [
            outline.moved(line, (-(line.bounds[0] + line.bounds[2]) / 2, -row * pitch))
            for row, line in drawn
        ]
    )


def _line(text: str, font: Font, spacing: float, tolerance: float) -> MultiPolygon:
    em = font.shaper.face.upem
    pen = 0.0
    glyphs: list[MultiPolygon] = []
    for run, leftward in runs(text):
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(character) for character in run])
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        buffer.direction = "rtl" if leftward else "ltr"
        buffer.language = "und"  # Not the machine's locale, which would change the glyphs.
        buffer.guess_segment_properties()
        hb.shape(font.shaper, buffer, {"lnum": True, "liga": not spacing})
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions):
            character = run[info.cluster]
            shape = _glyph(font, info.codepoint, tolerance)
            blank = shape.is_empty and unicodedata.category(character)[0] in "LNPS"
            if not info.codepoint or (blank and len(buffer) == len(run)):
                raise _missing(character, font)
            shape = outline.moved(shape, np.array([pen + place.x_offset, place.y_offset]) / em)
            if glyphs and text.isdecimal() and spacing >= 0:
                lacking = max(0, _LEAST_DIGIT_GAP - shape.distance(glyphs[-1]))
                shape, pen = outline.moved(shape, (lacking, 0)), pen + lacking * em
            glyphs.append(shape)
            pen += place.x_advance + spacing * em * bool(place.x_advance)
    return outline.merged(glyphs)


def _missing(character: str, font: Font) -> BadInput:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return BadInput(
        f'the font {font.name} has no outline for "{character}" ({name})',
        "Choose a font that has it, or use a picture",
        key="font",
    )
