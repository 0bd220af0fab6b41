"""Which values a player could take for others, when the dice land turned.

Two marks look alike if one, turned and stretched to the other's box, has its outline close to the
other's everywhere (the Hausdorff distance). Boxes and areas rule out most pairs, and then the
distances from a grid of points to each outline, which can differ by no more than that. Digits,
Latin letters and brackets also follow the custom of 6 and 9, or M and W, however a font draws them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress
from math import inf, radians, tau
from typing import NamedTuple

import numpy as np
import shapely

from fab import outline
from fab.arrays import Floats, unit
from fab.art.motifs import Motif, Motifs
from fab.errors import under_key
from fab.model import Die, Element, FaceArt, Phrase, Picture, Symbol, Value, Words

_SELF = "018HINOSXZlosxz +\u2212"
_UPSIDE_DOWN = dict(zip(f"69MWnudpbq<>(){_SELF}", f"96WMunpdqb><)({_SELF}"))
_SIGNED_NUMBER = re.compile(r"[+\u2212]?\s*(\d+)\s*[+\u2212-]?")
_SAME_BOX = 0.2
_LONGEST = 8
_SAME_INK = 0.25
_ALIKE_AS_TEXT, _ALIKE_AS_PICTURES = 0.11, 0.06
"""How far two outlines may stray, in heights of a line. Readers forgive a letter its serifs."""
_STEP = 0.015
_PAIRS_AT_ONCE = 50_000
_SAME_UPRIGHT = 0.015
_RIGHT_ANGLE = 0.1
_GRID = np.stack(np.meshgrid(np.linspace(0, 1, 11), np.linspace(0, 1, 7)), axis=-1).reshape(-1, 2)
_GRID_SLACK = 1.3
"""For boxes that are not quite the same."""


class _Look(NamedTuple):
    """The part of a mark by which a player tells it from others."""

    content: Words | Picture
    turn_degrees: float


def signed_values(dice: Sequence[tuple[Die, FaceArt]], motifs: Motifs) -> list[tuple[Value, ...]]:
    """For each die, the values that need a sign."""
    looks = [
        {
            value: [look for element in art.elements(die, value) for look in _looks(element)]
            for value in die.values
        }
        for die, art in dice
    ]
    has_own = [not die.has_usual_values for die, _ in dice]

    @cache
    def misread(solid: str, own_numbers: bool, turns: tuple[float, ...]) -> set[_Look]:
        """A player knows what an ordinary die holds, unless another has its shape."""
        pool: dict[_Look, tuple[Die, FaceArt, Value]] = {}
        for (die, art), theirs, own in zip(dice, looks, has_own):
            if die.solid.name == solid or (own and own_numbers):
                pool |= {look: (die, art, v) for v, found in theirs.items() for look in found}
        shapes = {}
        for look in _worth_drawing([*pool]):
            die, art, value = pool[look]
            with under_key(f"dice.{die.name}"):
                shapes[look] = motifs.of(look.content, art.label_name(die, value))
        return _by_custom([*pool]) | _by_outline(shapes, turns)

    signed = []
    for (die, art), theirs, own in zip(dice, looks, has_own):
        risky = misread(die.solid.name, own, _turns(die))
        signed.append(tuple(v for v in theirs if _needs_sign(die, art, v, theirs[v], risky)))
    return signed


def _turns(die: Die) -> tuple[float, ...]:
    """Those that bring a face onto itself, and eighths: only square corners tell + from x."""
    corners = die.solid.polyhedron.polygon(die.solid.rests[0])
    sides = unit(corners - np.roll(corners, 1, axis=0))
    is_square = np.abs((sides * np.roll(sides, 1, axis=0)).sum(axis=1)).max() < _RIGHT_ANGLE
    counts = 4 if is_square else 8, len(sides) if len(sides) < 9 else 1
    return tuple(sorted({tau * (k / n) for n in counts for k in range(n)}))


def _worth_drawing(looks: Sequence[_Look]) -> list[_Look]:
    """fab's own numerals can pass only for other text, and custom covers them among themselves."""
    others = [look for look in looks if not _is_plain_number(look)]
    found = [*looks] if any(map(_text, others)) else others
    return found if len(found) > 1 else []


def _needs_sign(
    die: Die, art: FaceArt, value: Value, looks: list[_Look], misread: set[_Look]
) -> bool:
    for element in art.elements(die, value):
        if element.sign is not None:
            return element.sign and bool(looks)
    as_itself = isinstance(value, int) and any(_text(look) == die.written(value) for look in looks)
    found = not misread.isdisjoint(looks) or (as_itself and _other_is_expected(value, die))
    return found and art.underline != "none"


def _looks(element: Element) -> Iterator[_Look]:
    content, turn = element.content, element.placement.turn_degrees
    parts: list[Words | Picture] = []
    if isinstance(content, Words | Picture):
        parts = [content]
    elif isinstance(content, Phrase):
        texts = [
            text for each in content.pieces if isinstance(each, str) and (text := each.strip())
        ]
        parts = [Words(text, content.typeface) for text in texts]
        parts = parts or [each.picture for each in content.pieces if isinstance(each, Symbol)]
    for part in parts:
        if isinstance(part, Words):
            # A plus does not show which way is up: +6 turns into 9+.
            number = _SIGNED_NUMBER.fullmatch(part.text)
            yield _Look(
                Words(number[1], part.typeface, True) if number else part, 0 if number else turn
            )
        else:
            yield _Look(part, turn)


def _text(look: _Look) -> str:
    return look.content.text if isinstance(look.content, Words) else ""


def _is_plain_number(look: _Look) -> bool:
    words = look.content
    return isinstance(words, Words) and words.is_numeral and not words.typeface.font


def _upside_down(text: str) -> str | None:
    """The other text that it reads as."""
    if not set(text) <= _UPSIDE_DOWN.keys():
        return None
    other = "".join(_UPSIDE_DOWN[character] for character in reversed(text))
    return other if other != text else None


def _by_custom(looks: Sequence[_Look]) -> set[_Look]:
    texts = set(map(_text, looks))
    return {look for look in looks if _upside_down(_text(look)) in texts}


def _other_is_expected(value: Value, die: Die) -> bool:
    """Whether a player might expect its other reading of this die, be it there or not."""
    other = _upside_down(die.written(value))
    if not other or other.startswith("0"):
        return False
    numbers, usual = {v for v in die.values if isinstance(v, int)}, set(die.solid.usual_values)
    return int(other) <= max(numbers | usual | (set() if numbers <= usual else {9}))


def _by_outline(shapes: dict[_Look, Motif | None], turns: Sequence[float]) -> set[_Look]:
    """`turns` rise from 0."""
    drawn = [(look, motif) for look, motif in shapes.items() if motif]
    if len(drawn) < 2:
        return set()
    is_text = np.array([isinstance(look.content, Words) for look, _ in drawn])
    areas = np.array([motif.outline.area for _, motif in drawn])
    boxes = np.array([[_box(motif, look, turn) for look, motif in drawn] for turn in turns])
    # Logarithms of the proportions, the share of the box that is inked, and the size.
    width, height = np.log(boxes).transpose(2, 0, 1)
    shape, ink = width - height, np.log(areas) - width - height

    def near(figures: np.ndarray, slack: float) -> np.ndarray:
        return np.abs(figures[1:, :, None] - figures[0]) < slack

    sized_alike = near(np.maximum(width, height), _SAME_BOX) | ~(is_text[:, None] & is_text)
    likely = near(shape, _SAME_BOX) & near(ink, _SAME_INK) & sized_alike

    found: set[_Look] = set()
    for a, b in np.argwhere(np.triu(likely.any(axis=0), 1)).tolist():
        pair = drawn[a], drawn[b]
        if all(_is_plain_number(look) for look, _ in pair) or found >= {look for look, _ in pair}:
            continue
        has_letter = any(map(str.isalnum, _text(pair[0][0]) + _text(pair[1][0])))
        alike = _ALIKE_AS_TEXT if is_text[a] and is_text[b] and has_letter else _ALIKE_AS_PICTURES
        close = (
            turn
            for turn in compress(turns[1:], likely[:, a, b])
            if np.abs(_field(*pair[0], turn) - _field(*pair[1], 0)).max() < _GRID_SLACK * alike
        )
        turned = min((_apart(*pair, turn) for turn in close), default=inf)
        # No sign can part marks that are as alike upright, such as one label on two values.
        if turned < alike and _apart(*pair, 0) > 1.5 * turned + _SAME_UPRIGHT:
            found |= {look for look, _ in pair}
    return found


@lru_cache(maxsize=4096)
def _field(look: _Look, motif: Motif, turn: float) -> Floats:
    """How far its outline is from each point of a grid over its box."""
    box = _in_lines(look, motif, turn)
    return shapely.distance(shapely.points(_GRID * box), _fitted(look, motif, turn, box))


def _box(motif: Motif, look: _Look, turn: float) -> Floats:
    return np.ptp(motif.hull @ outline.turning(turn + radians(look.turn_degrees)), axis=0)


def _in_lines(look: _Look, motif: Motif, turn: float) -> Floats:
    """Its box, measured in heights of a line. A dash is not measured by its own thickness."""
    box = _box(motif, look, turn)
    return box / max(box.min() / motif.lines, box.max() / _LONGEST)


def _fitted(look: _Look, motif: Motif, turn: float, box: Floats) -> shapely.Geometry:
    """Its outline, turned and then stretched to fill the box."""
    axes = outline.turning(turn + radians(look.turn_degrees))
    hull = motif.hull @ axes
    stretch = box / np.ptp(hull, axis=0)
    return outline.moved(_sparse(motif), -hull.min(axis=0) * stretch, axes * stretch)


@lru_cache(maxsize=256)
def _sparse(motif: Motif) -> shapely.Geometry:
    tolerance = _STEP / 2 * motif.line_height
    rings = shapely.get_parts(motif.outline.boundary)
    rings = shapely.simplify(rings, tolerance, preserve_topology=False)
    return shapely.multilinestrings(rings[shapely.length(rings) > 0])


@lru_cache(maxsize=1024)
def _apart(first: tuple[_Look, Motif], second: tuple[_Look, Motif], turn: float) -> float:
    """How far the first's outline strays from the second's, once it is turned."""
    box = _in_lines(*second, 0)
    outlines = _fitted(*first, turn, box), _fitted(*second, 0, box)
    a, b = (shapely.get_coordinates(each.segmentize(_STEP)) for each in outlines)
    # Squared distances as products, which is several times faster than GEOS's Hausdorff distance.
    rows = np.column_stack([a, (a * a).sum(axis=1), np.ones(len(a))])
    columns = np.vstack([-2 * b.T, np.ones(len(b)), (b * b).sum(axis=1)])
    from_a, from_b = 0.0, np.full(len(b), inf)
    for some in np.array_split(rows, 1 + len(a) * len(b) // _PAIRS_AT_ONCE):
        squares = some @ columns
        from_a = max(from_a, squares.min(axis=1).max(initial=0))
        from_b = np.minimum(from_b, squares.min(axis=0, initial=inf))
    return float(np.sqrt(max(from_a, from_b.max())))
