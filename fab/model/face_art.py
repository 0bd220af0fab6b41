"""What each value is to be drawn as, before it has a size or a place."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from math import inf
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fab.chances.distribution import Distribution
from fab.model.die import REROLL, Die, Value, distribution_of, rolls_of
from fab.model.symbols import PhrasePart, Picture, Symbol, count_symbols, pieces_of, spelled
from fab.words import font_file_and_face

DOT_HEIGHT_MM = 0.6
"""Of Braille, and so of every mark on a Braille die."""
MINUS = "\u2212"
_HYPHEN_FOR_MINUS = re.compile(r"(?<!\S)-(?=\d)|\A-\Z")

PipShape = Literal["round", "flat"] | Symbol


class Typeface(Struct, frozen=True):
    font: str | None
    """An absolute path or an installed name. None is the font that comes with fab."""
    weight: int | None
    """None is the nearest to bold."""
    letter_spacing: float
    table: str = ""
    """Where it is set within the die's table, for errors."""


class Words(Struct, frozen=True):
    text: str
    """A negative number has MINUS, which is drawn as a hyphen in a font that lacks it."""
    typeface: Typeface
    is_numeral: bool = False


class Phrase(Struct, frozen=True):
    """Symbols, alone or with text.

    Each symbol is one engraving, and so is each stretch of text within a line, in this order.
    Any sign is one more, after them.
    """

    pieces: tuple[PhrasePart, ...]
    typeface: Typeface


class Pips(Struct, frozen=True):
    count: int
    shape: PipShape = "round"
    """A round pip is a dimple. Any other is an engraving of its own."""


class Braille(Struct, frozen=True):
    """One engraving, the bar under the cells, and then a pip for each dot."""

    text: str
    is_numeral: bool


class RoundArrow(Struct, frozen=True):
    """The sign to throw again."""


class TheValue(Struct, frozen=True):
    """Stands for whichever of the others shows the value itself."""

    typeface: Typeface


Content = Words | Picture | Phrase | Pips | Braille | RoundArrow | TheValue


class Placement(Struct, frozen=True):
    """Relative to what fab would choose."""

    scale: float = 1.0
    shift_mm: tuple[float, float] = (0.0, 0.0)
    turn_degrees: float = 0.0


class Element(Struct, frozen=True):
    content: Content
    placement: Placement
    depth_mm: float | Literal["usual"]
    ink: str
    sign: bool | None = None
    """Whether it gets the dot or bar. None leaves that to `FaceArt.signed`."""
    invert: bool = False
    """Whether a convex plate is engraved, with the content left standing within it.

    Never so for a Picture, which has its own `invert`.
    """
    whole_face: bool = False
    """See `FaceArt.whole_faces`."""


class FaceArt(Struct, frozen=True):
    marks: Literal["numbers", "pips", "braille", "none"]
    plain: Element
    """For a value with no label."""
    labels: Mapping[str, tuple[Element, ...]]
    mark_scale: float
    thicken_mm: float
    underline: Literal["dot", "bar", "none"]
    draft_degrees: float
    symbols: Mapping[str, Symbol] = {}
    """All that the config names, whether or not this die shows them."""
    braces_are_text: bool = True
    relief: Literal["sunk", "raised"] = "sunk"
    pip_shape: PipShape = "round"
    numeral_height_mm: float | None = None
    """None is as large as looks right."""
    numeral_turn_degrees: float | None = None
    """None is upright, or sideways where that is clearly larger. It is in each element's turn."""
    tallest_numeral_mm: float = inf
    """Before `mark_scale`. It makes a d10 match its d00; `art.styled_as_set` fills it in."""
    signed: tuple[Value, ...] = ()
    """The values that get the dot or bar. `art.styled_as_set` fills it in."""

    def label_name(self, die: Die, value: Value) -> str:
        """The key that the value has, or would have, in `labels`."""
        if str(value) in self.labels:
            return str(value)
        if die.written(value) not in self.labels:
            for name in ("highest", "lowest"):
                if name in self.labels and name not in die.values and _end(die, name) == value:
                    return name
        return die.written(value)

    def elements(self, die: Die, value: Value) -> tuple[Element, ...]:
        """None of them holds TheValue. A blank face has none."""
        return self._shown(self.labels.get(self.label_name(die, value), (self.plain,)), die, value)

    def whole_faces(self, die: Die) -> dict[int, int]:
        """The faces of a d4 that show one site's label and nothing else, each with that site."""
        shape, found = die.solid.polyhedron, dict[int, int]()
        if die.reading.name == "top corner" and len(shape.faces) == 4:
            for site, (corner, value) in enumerate(zip(die.reading.sites, die.values)):
                free = [face for face in shape.corner_faces[corner] if face not in found]
                if free and any(each.whole_face for each in self.elements(die, value)):
                    found[min(free)] = site
        return found

    def elements_on(self, die: Die, site: int, face: int) -> tuple[Element, ...]:
        """What one of a site's faces shows for it: its `elements`, unless a label fills a face."""
        value, whole = die.values[site], self.whole_faces(die)
        if face in whole:
            return self.elements(die, value) if whole[face] == site else ()
        if site in whole.values():
            return self._shown((self.plain,), die, value)
        return self.elements(die, value)

    def caption(self, die: Die, value: Value) -> str:
        """The value in plain words, with no braces or file names."""
        if isinstance(value, str):
            for element in self.elements(die, value):
                match element.content:
                    case Phrase(pieces) if "{" in value:
                        return spelled(pieces)
                    case Picture(source) if _is_its_name(source, value):
                        return Path(source).stem.rpartition(":")[2]
        return die.written(value)

    def symbol_counts(self, die: Die, value: Value) -> Counter[str]:
        """How many of each symbol the value shows."""
        counts: Counter[str] = Counter()
        for element in self.elements(die, value):
            match element.content:
                case Phrase(pieces):
                    counts.update(count_symbols(pieces))
                case Pips(count, Symbol(name)):
                    counts[name] += count
        return counts

    def symbol_odds(self, die: Die, name: str) -> Distribution | None:
        """How many of a symbol one throw gives, after rerolls. None if the die is not fair."""
        counts = [v if v == REROLL else self.symbol_counts(die, v)[name] for v in die.values]
        return distribution_of(rolls_of(die.reading, counts)) if die.solid.fair else None

    def symbols_shown(self, die: Die) -> list[str]:
        """The names of those on the die, in the config's order."""
        shown = {name for value in set(die.values) for name in self.symbol_counts(die, value)}
        return [name for name in self.symbols if name in shown]

    def symbols_named(self, faces: Iterable[Value]) -> list[Symbol]:
        """Those that a die with these faces may come to draw, before its values are known."""
        texts = [face for face in faces if isinstance(face, str)]
        texts += [each.text for each in self._contents() if isinstance(each, Words)]
        names = {name.strip() for text in texts for name in re.findall("{([^{}]*)}", text)}
        return [s for s in self.symbols.values() if s.name in names or s == self.pip_shape]

    def _contents(self) -> list[Content]:
        return [each.content for label in [(self.plain,), *self.labels.values()] for each in label]

    @property
    def has_pictures(self) -> bool:
        return bool(self.symbols) or any(isinstance(each, Picture) for each in self._contents())

    def files(self) -> list[Path]:
        """The fonts and pictures that it names by path."""
        contents = self._contents()
        pictures = [each.picture for each in self.symbols.values()]
        pictures += [each for each in contents if isinstance(each, Picture)]
        fonts = [each.typeface.font for each in contents if isinstance(each, Words | TheValue)]
        font_files = (Path(font_file_and_face(font)[0]) for font in fonts if font)
        paths = [*font_files, *(each.source for each in pictures)]
        return [path for path in paths if isinstance(path, Path) and path.is_absolute()]

    def _shown(self, elements: tuple[Element, ...], die: Die, value: Value) -> tuple[Element, ...]:
        found = (replace(e, content=self._content(e.content, die, value)) for e in elements)
        drawn = (each for each in found if each.content)
        if self.marks == "braille":
            return tuple(map(_in_braille, drawn))
        return () if self.marks == "none" else tuple(map(self._turned, drawn))

    def _turned(self, element: Element) -> Element:
        content, placement = element.content, element.placement
        if not (self.numeral_turn_degrees and isinstance(content, Words) and content.is_numeral):
            return element
        turn = placement.turn_degrees + self.numeral_turn_degrees
        return replace(element, placement=replace(placement, turn_degrees=turn))

    def _content(self, content: Content, die: Die, value: Value) -> Content | None:
        if not isinstance(content, TheValue):
            return self.read(content)
        if value == REROLL:
            return RoundArrow()
        if isinstance(value, str):
            return self.read(Words(value, content.typeface))
        if self.marks == "pips":
            return Pips(value, self.pip_shape)
        return Words(die.written(value).replace("-", MINUS), content.typeface, is_numeral=True)

    def read(self, content: Content) -> Content | None:
        """With the symbols in its text found, and a true minus."""
        if not isinstance(content, Words):
            return content
        typeface = content.typeface
        symbols = None if self.braces_are_text else self.symbols
        match pieces_of(_HYPHEN_FOR_MINUS.sub(MINUS, content.text), symbols):
            case ():
                return None
            case (str(words),):
                return Words(words, typeface)
            case pieces:
                return Phrase(pieces, typeface)


def _in_braille(element: Element) -> Element:
    words = element.content
    if not isinstance(words, Words) or words.text.isspace():
        return element
    return replace(element, content=Braille(words.text, words.is_numeral))


def _is_its_name(source: Path | str, face: str) -> bool:
    return Path(source).name.casefold() == re.split(r"[/\\]", face)[-1].casefold()


def _end(die: Die, name: str) -> int | None:
    """The value of the "highest" or "lowest" roll, where one site holds a whole roll."""
    numbers = sorted({value for value in die.values if isinstance(value, int)})
    if not numbers or die.reading.adds:
        return None
    if die.zero_is_highest:
        numbers.append(numbers.pop(0))
    return numbers[-1 if name == "highest" else 0]
