"""Recorded throws, as people type them or a spreadsheet saves them: a list, or a tally.

Headings decide which it is. With none, two columns or two rows are a tally if the first names each
result once and in order, and a numbered list if it counts on past the highest result.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from csv import field_size_limit, reader
from functools import cache, lru_cache
from itertools import zip_longest
from typing import NamedTuple

from fab.errors import BadInput

_COUNTS = r"counts?|tally|freq\w*|times|occurrences?|observed|quantity|qty|how many|n"
_COUNT_HEADING = re.compile(rf"\b({_COUNTS})\b|^(number|no|#) of\b")
_RESULT_HEADINGS = (
    re.compile(r"\b(results?|outcomes?|values?|faces?|sides?|scores?|rolled|pips)\b"),
    re.compile(r"\b(d\d+|die|dice|sum|total)\b"),
    re.compile(r"\b(rolls?|throws?|numbers?)\b"),
)
_INDEX_HEADING = re.compile(r"^(#|no\.?|id|index|trial|attempt|(throw|roll) ?(#|no\.?|number)?)?$")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|mean)\b")
_WHOLE = re.compile(r"[+-]?\d{1,9}([.,]0{1,2}|\.0{4,}|([.,]\d{1,15})?e\+?0?\d)?")
_COMMENT = re.compile(r'\s*(#(?![,;\t]| of|n/a|[a-z/0]+[!?]|#)|//|"?sep=)')
"""But not a heading such as "# of throws", nor a spreadsheet's error such as #REF!."""
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' ]\d{3})+")
_STROKES = re.compile(r"[|/][|/ ]*")
_LAYOUT = 'List the throws, or head two columns "face" and "count"'


class Row(NamedTuple):
    line: int
    cells: list[str]


class RecordedThrows(NamedTuple):
    counts: Counter[int]
    is_tally: bool


def read_throws(text: str, results: Collection[int]) -> RecordedThrows:
    """`results` are those that the dice can give."""
    rows = _rows(text)
    start = next((at for at, row in enumerate(rows) if _is_data(row)), None)
    if start is None:
        raise BadInput("there are no throws here", _LAYOUT)
    body = [row for row in rows[start:] if not (start and row.cells == rows[start - 1].cells)]
    while len(body) > 1 and _is_footer(body[-1]):
        body.pop()
    headings = rows[start - 1].cells if start else []
    if len(body) == 2 and _runs_across(body, results):
        columns = zip_longest(body[0].cells, body[1].cells, fillvalue="")
        body = [Row(body[1].line, list(pair)) for pair in columns if _WHOLE.fullmatch(pair[0])]
        headings = ["face", "count"]
    results_at, counts_at = _columns(headings, body, results)
    counts: Counter[int] = Counter()
    if counts_at is None:
        counts.update(
            _number(cell, row)
            for row in body
            for at, cell in enumerate(row.cells)
            if cell and (at in results_at or not results_at)
        )
    else:
        for row in body:
            cells = dict(enumerate(row.cells))
            result = _number(cells.get(results_at[0], ""), row)
            counts[result] += _count(cells.get(counts_at, ""), row)
    if not counts.total():
        raise BadInput("there are no throws here", _LAYOUT)
    return RecordedThrows(+counts, counts_at is not None)


def _rows(text: str) -> list[Row]:
    """In lower case, without blank lines, comments or an empty margin."""
    lines = unicodedata.normalize("NFKC", text).lower().replace("−", "-").splitlines()
    # A long list has few different lines, so each is split only once.
    distinct = [line for line in set(lines) if not _COMMENT.match(line)]
    numeric = "".join(re.sub('"[^"]*"', "", line) for line in distinct if re.search(r"\d", line))
    mark = next((each for each in "\t;," if each in numeric), ",")
    split = {line: cells for line in distinct if (cells := _cells(line, mark))}
    margin = min((next(at for at, c in enumerate(each) if c) for each in split.values()), default=0)
    split = {line: cells[margin:] for line, cells in split.items()}
    return [Row(number, split[line]) for number, line in enumerate(lines, 1) if line in split]


def _cells(line: str, mark: str) -> list[str]:
    if re.fullmatch(r"\s*\|.*\|\s*", line):
        cells = line.strip(" |").split("|")
    elif '"' in line and len(line) < field_size_limit():
        cells = next(reader([line], delimiter=mark, skipinitialspace=True))
    else:
        cells = line.split(mark)
    parts = [part for cell in cells for part in _parts(cell.strip(" '\t[]()"), len(cells) == 1)]
    parts = [
        str(len(each.replace(" ", ""))) if _STROKES.fullmatch(each) else each for each in parts
    ]
    return parts if any(re.search(r"\w", part) for part in parts) else []


def _parts(cell: str, is_alone: bool) -> list[str]:
    """A cell may hold several numbers, or a result and its count."""
    if cell.isdecimal():
        return [cell]
    if pair := re.fullmatch(r"(-?\d+) *(?:[:=x×]|->| - ) *(\d[\d,]*|[|/ ]+)(?: times?)?", cell):
        return [pair[1], pair[2]]
    if re.fullmatch(r"[\d +-]+" if is_alone else r"-?\d+( +-?\d{1,2})+", cell):
        return cell.split()
    if is_alone and (pair := re.fullmatch(r"(-?\d+)(?:[.)] +(-?\d+)| +([|/ ]+))", cell)):
        return [pair[2]] if pair[2] else [pair[1], pair[3]]
    if is_alone and re.fullmatch(r"[a-z]+ +[a-z]+|[a-z]+:?( +-?\d+){3,}", cell):
        return cell.split()
    return [cell]


def _is_data(row: Row) -> bool:
    return any(map(_WHOLE.fullmatch, row.cells))


def _is_footer(row: Row) -> bool:
    first = next(filter(None, row.cells))
    return bool(_SUMMARY.match(first) or (re.match("[a-z]{3}", first) and not _is_data(row)))


def _numbers(cells: Sequence[str]) -> list[int]:
    return [number for number in map(_whole, cells) if number is not None]


@lru_cache(maxsize=4096)
def _whole(cell: str) -> int | None:
    number = float(cell.replace(",", ".")) if _WHOLE.fullmatch(cell) else None
    return int(number) if number is not None and number.is_integer() else None


def _is_roll_call(numbers: Sequence[int], results: Collection[int]) -> bool:
    """Whether they name results once each, in order or else all of them."""
    distinct = set(numbers)
    in_order = list(numbers) in (sorted(distinct), sorted(distinct, reverse=True))
    covers = len(distinct) == len(numbers) >= len(results) - (len(results) > 4)
    known = len(distinct.intersection(results)) >= len(distinct) - 1
    return known and (covers or (in_order and len(numbers) > min(2, len(results) - 1)))


def _runs_across(body: Sequence[Row], results: Collection[int]) -> bool:
    names, counts = (_numbers(row.cells) for row in body)
    if _COUNT_HEADING.search(body[1].cells[0]):
        return len(names) > 1
    names_all = len(counts) == len(names) >= max(3, len(results) - 1)
    return names_all and len(body[0].cells) == len(body[1].cells) and _is_roll_call(names, results)


def _columns(
    headings: Sequence[str], body: Sequence[Row], results: Collection[int]
) -> tuple[list[int], int | None]:
    """Those that hold results, or none for all of them, and any that holds counts."""
    width = max(len(row.cells) for row in body)

    @cache
    def column(at: int) -> list[int]:
        return _numbers([row.cells[at] for row in body if at < len(row.cells)])

    def is_index(at: int) -> bool:
        numbers = column(at)
        return len(numbers) > 2 and numbers[0] < 2 and numbers == sorted(set(numbers))

    names = {at: name.replace("_", " ") for at, name in enumerate(headings[:width])}
    filled = [at for at in range(min(width, len(names) + 3)) if column(at)]
    counts = [at for at, name in names.items() if _COUNT_HEADING.search(name)]
    if counts and (faces := [at for at in filled if at not in counts]) and not is_index(counts[0]):
        named = [at for at in faces if _RESULT_HEADINGS[0].search(names.get(at, ""))]
        return (named or faces)[:1], counts[0]
    if counts and filled == counts and len(names) > 1:
        raise BadInput("there are counts, but no results beside them", _LAYOUT)
    if len(filled) > 1 and sum(map(bool, names.values())) > 1:
        if re.fullmatch("rolls|throws", names.get(filled[1], "")) and len(filled) == 2:
            return filled[:1], filled[1]
        for heading in _RESULT_HEADINGS:
            found = [at for at in filled if heading.search(names.get(at, ""))]
            found = [at for at in found if not (_INDEX_HEADING.match(names[at]) and is_index(at))]
            if len(found) > 1:
                listed = " and ".join(f'"{names[at][:20]}"' for at in found[:3])
                raise BadInput(f"the columns {listed} could each be the throws", "Keep one")
            if found and not (found == filled[:1] and _is_roll_call(column(found[0]), results)):
                return found, None
    if len(filled) == 2 and width <= len(names) + 3:
        first = column(filled[0])
        if _is_roll_call(first, results) and not (
            len(first) > len(results) and is_index(filled[0])
        ):
            return filled[:1], filled[1]
        if is_index(filled[0]):
            return filled[1:], None
    is_numbered = filled and len(body) > 5 and is_index(filled[0])
    if is_numbered and (len(filled) > 1 or len(names) > 1 or len(body) > len(results)):
        raise BadInput("it is not clear which column holds the throws", _LAYOUT)
    return (filled if len(filled) == 1 < len(names) else []), None


def _number(cell: str, row: Row) -> int:
    if (number := _whole(cell)) is None:
        remedy = "Correct it, or start the line with #"
        raise BadInput(f'"{cell[:30]}" is not a whole number', remedy, line=row.line)
    return number


def _count(cell: str, row: Row) -> int:
    if cell in ("", "-"):
        return 0
    count = _number(re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell, row)
    if count < 0:
        raise BadInput(f"a count of {count} is below 0", "Correct it", line=row.line)
    return count
