"""Named pictures within a face's text: `2{sword}`. Finding them, and counting them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from fab.errors import BadInput, suggest

_BRACES = re.compile(r"(\{\{|\}\}|\{[^{}\n]*\}|[{}])")
_COUNT_BEFORE = re.compile(r"(?<![\w.,/+\u2212-])([+\u2212-]?\d+)\s*[x\u00d7]?\s*$")
_COUNT_AFTER = re.compile(r"\s*[x\u00d7]\s*(\d+)(?!\w)")


class Picture(Struct, frozen=True):
    source: Path | str
    """A file, or the name of an icon that comes with fab: `lucide:sword`."""
    invert: bool = False


class Symbol(Struct, frozen=True):
    name: str
    picture: Picture
    ink: str | None = None
    """None takes the ink of the element that it is in."""


PhrasePart = str | Symbol
SymbolTable = Mapping[str, Symbol] | None
"""None in a config with no `[symbols]`, where braces are text."""


def pieces_of(text: str, symbols: SymbolTable) -> tuple[PhrasePart, ...]:
    """Its symbols and the text between them."""
    if symbols is None:
        return (text,) if text else ()
    pieces: list[PhrasePart] = []
    for token in filter(None, _BRACES.split(text)):
        piece = _braced(token, symbols) if token[0] in "{}" else token
        if pieces and isinstance(piece, str) and isinstance(pieces[-1], str):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return tuple(pieces)


def _braced(token: str, symbols: Mapping[str, Symbol]) -> PhrasePart:
    if token in ("{{", "}}"):
        return token[0]
    if token in ("{", "}"):
        raise BadInput(
            f'a "{token}" has no partner',
            f"Write a symbol as {{name}}, and a brace itself as {token * 2}",
        )
    if (name := token[1:-1].strip()) not in symbols:
        remedy = suggest(name, symbols, "Add it under [symbols], or write {{ for a brace")
        raise BadInput(f'there is no symbol "{name}"', remedy)
    return symbols[name]


def spelled(pieces: Iterable[PhrasePart]) -> str:
    """In words, for a caption: "sword \u00d72 shield"."""
    words = []
    for piece, run in groupby(pieces):
        times = len([*run])
        words.append(piece if isinstance(piece, str) else piece.name)
        words += [f"\u00d7{times}"] * (times > 1)
    return " ".join(" ".join(words).split())


def count_symbols(pieces: Iterable[PhrasePart]) -> Counter[str]:
    """`{sword}{sword}`, `2{sword}` and `{sword}x2` are each two swords."""
    counts: Counter[str] = Counter()
    before, last = "", None
    for piece in pieces:
        if isinstance(piece, Symbol):
            number = _COUNT_BEFORE.search(before)
            counts[piece.name] += int(number[1].replace("\u2212", "-")) if number else 1
            before, last = "", None if number else piece
        elif last and (number := _COUNT_AFTER.match(piece)):
            counts[last.name] += int(number[1]) - 1
            before = piece[number.end() :]
        else:
            before = piece
    return counts
