"""A config as text: parsing it, explaining what will not parse, and finding a key's line."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from fab import limits
from fab.errors import BadInput
from fab.model import Origins, plain_path

# What people type by mistake, as a pattern in the line, its cause and its remedy.
_SLIPS = (
    (r"[“”‘’„«»]", "curly quotes are not TOML", 'Type straight quotes: "'),
    (r"[\u00a0\u2000-\u200b\u202f\u3000\ufeff]", "there is an invisible or no-break space here",
     "Type the line again with plain spaces"),
    (r'=.*"[^"]*\\', "a backslash in double quotes is an escape",
     "Write a Windows path with / or put it in single quotes"),
    (r"=\s*-?\d+,\d", "a number has a decimal comma", "Write a point, as in 0.8"),
    (r"=\s*[\d.]+\s*(mm|cm|in|°|%)", "a number has a unit after it", "Write the number alone"),
    (r"=\s*-?\.\d", "a number starts with its point", "Write a 0 first, as in 0.8"),
    (r"=\s*(True|False|TRUE|FALSE|[Yy]es|[Nn]o)\b", "TOML has only true and false",
     "Write one of those, in lower case"),
    (r"[=,\[]\s*[−–]\d", "a dash stands for a minus sign", "Type a hyphen: -"),
    (r"=.*[,\[]\s*0\d", "a number starts with 0", 'Drop the 0, or quote it as a word: "00"'),
    (r"=\s*(#|[^\W\d]|\d+[dD]\d)", "text needs quotes", 'Write it like this: key = "text"'),
    (r"^\s*\[[^\]\"']*[^\w.\s\]\"'-]|^\s*\[[^\]\"']*(\w\s+\w|[^\x00-\x7f])",
     "a name with spaces, accents or signs needs quotes", 'Write it like this: [dice."my die"]'),
    (r"^\s*\w+\s*:", "a key is followed by a colon", "Write key = value"),
)  # fmt: skip
_NEW_STATEMENT = r"\s*(\[[^,]*$|[^\"',]*=)"


def read_text(path: Path) -> str:
    limits.require_at_most(path.stat().st_size, limits.CONFIG_BYTES, "bytes", "Is it a config?")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("the file is not UTF-8 text", "Save it again as UTF-8") from None


def parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _explained(str(error), text) from None
    except (RecursionError, ValueError):
        raise BadInput("a value is nested too deeply or is too long", "Simplify it") from None


def _explained(message: str, text: str) -> BadInput:
    lines = text.split("\n")
    place = re.search(r"\(at line (\d+)", message)
    number = int(place[1]) if place else len(text.rstrip().split("\n"))
    # An open bracket is noticed only at the next key or table, or at the end.
    unfinished = [each for each in statements("\n".join(lines[:number])) if not each.paths]
    start = unfinished[0].lines.start + 1 if unfinished else number
    if not place or re.match(_NEW_STATEMENT, lines[number - 1]):
        number = start
    line = lines[number - 1].strip(" \t")[:2000]
    cause, remedy = f"this is not TOML: {message.split(' (at ')[0].lower()}", "Mend that line"
    if re.search("twice|overwrite", message):
        cause, remedy = "this is set twice", "Remove one, or give each die its own name"
    else:
        slips = (tuple(slip) for pattern, *slip in _SLIPS if re.search(pattern, line))
        typed = next(slips, (cause, remedy))
        unpaired = _unpaired(line, opens_statement=number == start)
        cause, remedy = unpaired if unpaired and typed[0] != _SLIPS[0][1] else typed
    return BadInput(cause, remedy, key=line.split("=")[0].strip()[:60], line=number)


def _unpaired(line: str, *, opens_statement: bool) -> tuple[str, str] | None:
    bare = re.sub(r"""\"[^"]*"|'[^']*'|(?<![=\s])\s*#.*|\s#[^"']*$""", "", line)
    if quote := re.search("[\"']", bare):
        return "a quote is missing", f"Put {quote[0]} at both ends of the text"
    for opening, closing in ("[]", "{}") if opens_statement else ():
        if extra := bare.count(opening) - bare.count(closing):
            return "a bracket is missing", f"Add the {closing if extra > 0 else opening}"
    return None


class Statement(NamedTuple):
    """A heading, or a key with its value."""

    lines: range
    """Counted from 0."""
    table: tuple[str, ...]
    """The one that it stands under or, for a heading, opens."""
    paths: list[tuple[str, ...]]
    """In full, every key and table that it names. Empty if the text ends before it does."""
    is_heading: bool


def statements(text: str) -> Iterator[Statement]:
    """Each is the fewest lines that parse by themselves. The parser gives their keys."""
    table: tuple[str, ...] = ()
    statement = ""
    for number, line in enumerate(text.split("\n")):
        if not statement:
            start = number
        statement += f"{line}\n"
        if number == start or re.search(r"]|'{3}|\"{3}", line):
            with suppress(tomllib.TOMLDecodeError):
                paths = list(key_paths(tomllib.loads(statement)))
                heading, statement = statement.lstrip().startswith("["), ""
                table = paths[-1] if heading else table
                if paths:
                    paths = paths if heading else [(*table, *path) for path in paths]
                    yield Statement(range(start, number + 1), table, paths, heading)
    if statement:
        yield Statement(range(start, number + 1), table, [], False)


def origins_of(tables: Mapping[str, Any], text: str = "", file: Path | None = None) -> Origins:
    lines: dict[tuple[str, ...], int | None] = {}
    for statement in statements(text):
        for path in statement.paths:
            lines.setdefault(plain_path(path), statement.lines.start + 1)
    return Origins(file, lines or dict.fromkeys(map(plain_path, key_paths(tables))))


def key_paths(tables: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
    for key, value in tables.items():
        yield (str(key),)
        if isinstance(value, Mapping):
            yield from ((str(key), *path) for path in key_paths(value))
