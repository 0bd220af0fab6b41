"""Words and pictures as outlines, before they have a size or a place."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from string import digits
from typing import TYPE_CHECKING, Literal

import numpy as np
import shapely
from msgspec import Struct
from shapely import MultiPolygon

from fab import limits, outline
from fab.arrays import Floats
from fab.art import signs
from fab.art.text.fonts import Font, load_font
from fab.art.text.shaping import text_outline
from fab.errors import BadInput, under_key
from fab.model import Content, FaceArt, Picture, RoundArrow, Symbol, TheValue, Typeface, Words
from fab.model.face_art import MINUS

if TYPE_CHECKING:
    from fab.art.pictures import Tracing

USUAL_TOLERANCE = 1 / 4096
"""Relative to an em or a logo's width; fine enough for marks up to 12 mm."""

_TOWARDS_WEIGHT = 0.25
_LEAST_LINE = 0.5
"""In ems. A dash is treated as this tall."""
_PLATE_MARGIN = 0.19
_WIDEST_IN_A_DISC = 1.3


class Component(Struct, frozen=True):
    """A motif within another, which is engraved by itself."""

    motif: "Motif"
    scale: float = 1.0
    centre: tuple[float, float] = (0.0, 0.0)
    ink: str | None = None
    """None takes the element's."""


class Motif(Struct, frozen=True, eq=False, dict=True):
    kind: Literal["numeral", "word", "image", "symbols"]
    """Numerals share one size across a die, as do words and each symbol; an image has its own."""
    draw: Callable[[float], MultiPolygon]
    """Its outline to a tolerance, with the point that belongs on the face's centre at 0."""
    lines: int = 1
    components: tuple[Component, ...] = ()
    """Empty where it is engraved as one."""
    symbols: frozenset[str] = frozenset()
    tolerance: float = USUAL_TOLERANCE
    """That of `outline`."""
    is_inverted: bool = False
    """Whether it is read by what it leaves standing."""

    @cached_property
    def outline(self) -> MultiPolygon:
        return self.draw(self.tolerance)

    @cached_property
    def hull(self) -> Floats:
        return shapely.get_coordinates(shapely.convex_hull(self.outline))

    @cached_property
    def line_height(self) -> float:
        return max(float(np.ptp(self.hull[:, 1])) / self.lines, _LEAST_LINE)


class Motifs:
    """Makes the motifs of one build, reading each font and picture once."""

    def __init__(self) -> None:
        self._fonts: dict[tuple[str | None, int | None], Font] = {}
        self._images: dict[Picture, Motif] = {}

    def of(self, content: Content, name: str, sign: signs.Sign = "none") -> Motif | None:
        """None for pips, phrases and text with no ink. `name` is its key in `labels`."""
        match content:
            case Picture():
                return self._image(content, f"labels.{name}.image")
            case Words(text, typeface, is_numeral):
                with under_key(typeface.table):
                    font, kind = self._font(typeface), "numeral" if is_numeral else "word"
                    motif = _text(kind, _drawable(text, font), font, typeface.letter_spacing, sign)
                    return None if motif.outline.is_empty else motif
            case TheValue(typeface) if typeface.font or typeface.weight:
                with under_key(typeface.table):
                    self._font(typeface)
            case RoundArrow():
                return _ROUND_ARROW
        return None

    def symbol(self, symbol: Symbol) -> Motif:
        return self._image(symbol.picture, f"symbols.{symbol.name}")

    def on_baseline(self, text: str, typeface: Typeface) -> Motif | None:
        """One line, as the font sets it."""
        with under_key(typeface.table):
            font = self._font(typeface)
            motif = _uncentred(_drawable(text, font), font, typeface.letter_spacing)
            return None if motif.outline.is_empty else motif

    def digit_height(self, art: FaceArt) -> float:
        """In ems. The mean, since round digits are a little taller than flat ones."""
        assert isinstance(art.plain.content, TheValue)
        font, heights = self._font(art.plain.content.typeface), []
        for digit in digits:
            with suppress(BadInput):
                heights.append(np.ptp(_uncentred(digit, font, 0).hull[:, 1]))
        return float(np.mean(heights or 1))

    def _font(self, typeface: Typeface) -> Font:
        if (key := (typeface.font, typeface.weight)) not in self._fonts:
            self._fonts[key] = load_font(*key)
        return self._fonts[key]

    def _image(self, picture: Picture, key: str) -> Motif:
        if picture not in self._images:
            from fab.art.pictures import load_picture

            with under_key(key):
                tracing = load_picture(picture.source, invert=picture.invert)
                self._images[picture] = _traced(tracing, picture.invert)
        return self._images[picture]


def _drawable(text: str, font: Font) -> str:
    return text if font.shaper.get_nominal_glyph(ord(MINUS)) else text.replace(MINUS, "-")


@lru_cache(maxsize=256)
def _uncentred(text: str, font: Font, spacing: float) -> Motif:
    return Motif("word", partial(text_outline, text, font, spacing))


@lru_cache(maxsize=1024)
def _text(
    kind: Literal["numeral", "word"], text: str, font: Font, spacing: float, sign: signs.Sign
) -> Motif:
    lines = text.count("\n") + 1

    def draw(tolerance: float) -> MultiPolygon:
        shape = text_outline(text, font, spacing, tolerance)
        if shape.is_empty:
            return shape
        left, bottom, right, top = shape.bounds
        if sign != "none":
            mark = signs.sign_beside(shape, sign, max((top - bottom) / lines, _LEAST_LINE))
            shape = MultiPolygon([*shape.geoms, mark])
            bottom = mark.bounds[3] if sign == "bar" else bottom
        # A 1, 4 or 7 looks off centre unless it is moved a little towards its weight.
        middle = (left + right) / 2
        middle += _TOWARDS_WEIGHT * (shape.centroid.x - middle)
        return outline.moved(shape, (-middle, -(top + bottom) / 2))

    return Motif(kind, draw, lines)


@lru_cache(maxsize=limits.FACES)
def _traced(tracing: "Tracing", is_inverted: bool) -> Motif:
    from fab.art.pictures import FIRST_TOLERANCE

    motif = Motif("image", tracing.outline, tolerance=FIRST_TOLERANCE, is_inverted=is_inverted)
    points = int(shapely.get_num_coordinates(motif.outline))
    limits.require_at_most(points, limits.MARK_POINTS, "points in one mark", "Simplify the drawing")
    return motif


def composed(components: list[Component], symbols: frozenset[str]) -> Motif:
    def draw(tolerance: float) -> MultiPolygon:
        shapes = [
            outline.moved(
                each.motif.outline if tolerance >= USUAL_TOLERANCE else each.motif.draw(tolerance),
                each.centre,
                each.scale,
            )
            for each in components
        ]
        return shapely.multipolygons(shapely.get_parts(shapes))

    return Motif("symbols", draw, components=tuple(components), symbols=symbols)


def with_sign(motif: Motif, sign: signs.Sign, turn: Floats) -> Motif:
    """For a picture or symbols, which have no way up but their face's once they are turned."""
    if sign == "none":
        return motif
    turned = outline.moved(motif.outline, (0, 0), turn)
    mark = outline.polygons(signs.sign_beside(turned, sign, signs.BESIDE_A_PICTURE))
    mark = outline.moved(mark, (0, 0), turn.T)
    if motif.components:
        beside = Component(Motif("image", lambda _: mark))
        return composed([*motif.components, beside], motif.symbols)

    def draw(tolerance: float) -> MultiPolygon:
        return outline.merged([motif.draw(tolerance), mark])

    return Motif(motif.kind, draw, tolerance=motif.tolerance, is_inverted=motif.is_inverted)


@lru_cache(maxsize=64)
def inverted(motif: Motif) -> Motif:
    """Left standing in a sunken disc or, if it is wide, a rounded plate."""
    margin = _PLATE_MARGIN * motif.line_height
    circle, box = shapely.minimum_bounding_circle(motif.outline), motif.outline.envelope
    width, height = np.ptp(motif.hull, axis=0)
    plate = circle if width < _WIDEST_IN_A_DISC * height and motif.lines == 1 else box
    centre, radius = plate.centroid, shapely.minimum_bounding_radius(plate) + margin

    def draw(tolerance: float) -> MultiPolygon:
        sunken = (
            outline.disc(centre.x, centre.y, radius, tolerance)
            if plate is circle
            else box.buffer(margin, quad_segs=12)
        )
        shape = outline.polygons(sunken - motif.draw(tolerance))
        return outline.moved(outline.moved(shape, (-centre.x, -centre.y)), (0, 0), 0.5 / radius)

    return Motif("image", draw, tolerance=motif.tolerance, is_inverted=True)


def _round_arrow(tolerance: float) -> MultiPolygon:
    radius, width, head = 0.36, 0.17, np.radians(70)
    angles = np.linspace(head - 0.1, 2 * np.pi, round(1 / np.sqrt(tolerance)) * 2)
    arc = shapely.LineString(radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    tip = np.array([(radius - 0.22, 0), (radius + 0.22, 0), (radius - 0.02, -0.3)])
    point = shapely.Polygon(tip @ outline.turning(head + 0.25))
    return outline.merged(
        [arc.buffer(width / 2, cap_style="flat") - shapely.box(0, 0, 1, 0.3), point]
    )


_ROUND_ARROW = Motif("image", _round_arrow)
DISC = Motif("image", partial(outline.disc, 0, 0, 0.5))
