"""What a mark should look like, drawn afresh from its font or its picture.

The art flattens a font's curves into polygons. Here HarfBuzz paints the glyphs as pixels instead,
so that a fault in either way of drawing shows as a difference between them.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import ceil
from typing import Protocol

import numpy as np
import shapely
import uharfbuzz as hb
from msgspec import Struct
from numpy.typing import NDArray

from fab.contours import areas_above
from fab.model import Picture, Typeface, Words
from fab.verify.boundaries import Boundary, boundary_of

_PIXELS_AN_EM = {False: 160, True: 800}
_ROUGH_PICTURE_PIXELS = 350
_STRAY_PIXELS = 0.25
"""How far an outline may stray from the edge of its pixels."""
# The manual's rules for setting text, in ems.
_DIGIT_GAP, _LINE_PITCH, _LINE_GAP = 0.1, 1.0, 0.12


class FontFile(Struct, frozen=True):
    data: bytes
    index: int
    variation: tuple[tuple[str, float], ...]


class Original(Protocol):
    @property
    def ink(self) -> NDArray[np.bool_]:
        """Top row first."""

    def __hash__(self) -> int: ...


class Originals(Protocol):
    """What the user gave, before the art touched it."""

    def font(self, typeface: Typeface) -> FontFile: ...
    def picture(self, picture: Picture) -> Original: ...
    def runs(self, line: str) -> Sequence[tuple[str, bool]]:
        """Its stretches of one script from the left, and whether each reads right to left."""


class Redrawing(Struct, frozen=True, eq=False, dict=True):
    """In ems, or a picture's longer side."""

    area: shapely.Geometry
    pixel: float

    @cached_property
    def boundary(self) -> Boundary:
        return boundary_of(self.area)

    @cached_property
    def is_blank(self) -> bool:
        return self.area.is_empty


DISC = Redrawing(shapely.Point(0, 0).buffer(0.5), 0.01)


def draw(content: Words | Picture, originals: Originals, fine: bool) -> Redrawing:
    """A rough drawing is much quicker, and settles most marks."""
    if isinstance(content, Picture):
        return _picture(originals.picture(content), fine)
    lines = tuple(tuple(originals.runs(line)) for line in content.text.split("\n"))
    font = _shaper(originals.font(content.typeface))
    return _text(lines, font, content.typeface.letter_spacing, _PIXELS_AN_EM[fine])


def _inked(coverage: np.ndarray, corner: tuple[float, float], pixel: float) -> shapely.Geometry:
    """Where a bitmap, bottom row first, is more than half covered. `corner` is in pixels."""
    padded = np.zeros(np.add(coverage.shape, 2))
    padded[1:-1, 1:-1] = coverage
    rows, columns = (np.arange(count) - 0.5 for count in padded.shape)
    polygons = areas_above(0.499, padded, (columns + corner[0]) * pixel, (rows + corner[1]) * pixel)
    sparse = shapely.simplify(
        np.array(polygons, dtype=object), _STRAY_PIXELS * pixel, preserve_topology=False
    )
    return _together(sparse[~shapely.is_empty(sparse)])


@lru_cache(maxsize=64)
def _picture(original: Original, fine: bool) -> Redrawing:
    ink = original.ink[::-1]
    step = 1 if fine else ceil(max(ink.shape) / _ROUGH_PICTURE_PIXELS)
    padded = np.pad(ink, [(0, -count % step) for count in ink.shape]).view(np.uint8)
    rows = sum(padded[start::step] for start in range(step))
    counts = sum(np.uint16(1) * np.asarray(rows)[:, start::step] for start in range(step))
    pixel = step / max(ink.shape)
    return Redrawing(_inked(np.asarray(counts) / step**2, (0, 0), pixel), pixel)


@lru_cache(maxsize=32)
def _shaper(file: FontFile) -> hb.Font:
    font = hb.Font(hb.Face(file.data, file.index))
    font.set_variations(dict(file.variation))
    return font


@lru_cache(maxsize=1024)
def _glyph(font: hb.Font, glyph: int, pixels: int) -> shapely.Geometry:
    painter, scale = hb.RasterDraw(), pixels / font.face.upem
    painter.transform = (scale, 0, 0, scale, 0, 0)
    painter.draw_glyph(font, glyph)
    image = painter.render()
    left, bottom, width, height, stride = image.extents
    if not width * height:
        return shapely.MultiPolygon()
    coverage = np.frombuffer(image.buffer, np.uint8).reshape(height, stride) / 255
    return _inked(coverage, (left, bottom), 1 / pixels)


def _shifted(area: shapely.Geometry, x: float, y: float) -> shapely.Geometry:
    return shapely.transform(area, lambda points: points + np.array([x, y])) if x or y else area


def _together(areas: Sequence[shapely.Geometry]) -> shapely.Geometry:
    """A union is slow, and most glyphs do not touch."""
    if len(areas) < 2:
        return areas[0] if len(areas) else shapely.MultiPolygon()
    side_by_side = shapely.multipolygons(shapely.get_parts(areas))
    return side_by_side if side_by_side.is_valid else shapely.union_all(areas)


@lru_cache(maxsize=1024)
def _text(
    lines: tuple[tuple[tuple[str, bool], ...], ...], font: hb.Font, spacing: float, pixels: int
) -> Redrawing:
    rows = {row: _line(runs, font, spacing, pixels) for row, runs in enumerate(lines)}
    rows = {row: line for row, line in rows.items() if not line.is_empty}
    if len(rows) < 2:
        return Redrawing(_together([*rows.values()]), 1 / pixels)
    left, bottom, right, top = shapely.bounds([*rows.values()]).T
    pitch = max(_LINE_PITCH, (top[1:] - bottom[:-1]).max() + _LINE_GAP)
    middles = (left + right) / 2
    placed = [_shifted(rows[row], -middle, -row * pitch) for row, middle in zip(rows, middles)]
    return Redrawing(_together(placed), 1 / pixels)


def _line(
    runs: Sequence[tuple[str, bool]], font: hb.Font, spacing: float, pixels: int
) -> shapely.Geometry:
    spread = spacing >= 0 and "".join(text for text, _ in runs).isdecimal()
    em, pen = font.face.upem, 0.0
    glyphs: list[shapely.Geometry] = []
    for text, leftward in filter(lambda run: run[0], runs):
        buffer = hb.Buffer()
        buffer.add_str(text if font.get_nominal_glyph(0x2212) else text.replace("\u2212", "-"))
        buffer.direction, buffer.language = "rtl" if leftward else "ltr", "und"
        buffer.guess_segment_properties()
        hb.shape(font, buffer, {"lnum": True, "liga": not spacing})
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions):
            plain = _glyph(font, info.codepoint, pixels)
            glyph = _shifted(plain, pen + place.x_offset / em, place.y_offset / em)
            if spread and glyphs and (lacking := _DIGIT_GAP - glyph.distance(glyphs[-1])) > 0:
                glyph, pen = _shifted(glyph, lacking, 0), pen + lacking
            glyphs.append(glyph)
            pen += place.x_advance and place.x_advance / em + spacing
    return _together(glyphs)
