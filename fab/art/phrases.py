"""Symbols on a face: alone they are arranged as pips are, and with text they sit on its line.

Lengths are in symbols: each is 1 along its longer side.
"""

import unicodedata
from collections.abc import Mapping
from math import inf, tau

import numpy as np
import shapely

from fab.arrays import Floats
from fab.art import patterns
from fab.art.motifs import Component, Motif, Motifs, composed
from fab.art.slots import Inscription, Room
from fab.model import Phrase, Symbol

_GAP = 0.14
_SPACE = 0.16
"""What a typed space adds."""
_CLOSEST = 0.8
"""From centre to centre, however thin the symbols are."""
_DIRECTIONS = np.exp(1j * tau * np.arange(24) / 24).view(np.float64).reshape(-1, 2)
_MIDDLE_OF_CAPITALS = 0.35
"""In ems above the baseline."""
_EMS = {True: (0.55, 1.15), False: (0.36, 0.85)}
"""The least and the greatest size of text: beside a symbol, and on a line of its own."""
_WIDEST_TEXT = 1.7

_Token = tuple[Motif, Symbol | None, float]
"""A symbol or a stretch of text, with the space before it."""


def phrase_motifs(
    phrases: Mapping[Inscription, Phrase], motifs: Motifs
) -> dict[Inscription, Motif]:
    """All of one die's, so that their text has one size beside symbols and one on other lines."""
    lines = {phrase: _lines(phrase, motifs) for phrase in dict.fromkeys(phrases.values())}
    every_line = [line for each in lines.values() for line in each]
    ems = {}
    for beside, (least, most) in _EMS.items():
        texts = (_text_width(line) for line in every_line if _has_symbol(line) == beside)
        ems[beside] = float(np.clip(_WIDEST_TEXT / max([1e-9, *texts]), least, most))
    made: dict[tuple[Phrase, Room, float], Motif] = {}
    for each, phrase in phrases.items():
        if (key := (phrase, each.slot.room, each.depth)) not in made:
            first, *others = lines[phrase]
            alone = not others and not _text_width(first)
            components = (
                _as_pips(first, *key[1:])
                if alone
                else _as_lines(lines[phrase], ems, _is_leftward(phrase))
            )
            names = (piece.name for piece in phrase.pieces if isinstance(piece, Symbol))
            made[key] = composed(components, frozenset(names))
    return {each: made[phrase, each.slot.room, each.depth] for each, phrase in phrases.items()}


def _lines(phrase: Phrase, motifs: Motifs) -> list[list[_Token]]:
    """Empty lines are left out."""
    lines: list[list[_Token]] = [[]]
    space = 0.0
    for piece in phrase.pieces:
        if isinstance(piece, Symbol):
            lines[-1].append((motifs.symbol(piece), piece, space))
            space = 0
            continue
        for row, text in enumerate(piece.split("\n")):
            lines += [[]] if row else []
            if text.strip() and (motif := motifs.on_baseline(text.strip(), phrase.typeface)):
                lines[-1].append((motif, None, _SPACE * text[0].isspace()))
            space = _SPACE * text[-1:].isspace()
    return [line for line in lines if line]


def _is_leftward(phrase: Phrase) -> bool:
    """Whether its first letter is of a script that is read from the right."""
    text = "".join(piece for piece in phrase.pieces if isinstance(piece, str))
    kinds = map(unicodedata.bidirectional, text)
    return next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L"


def _has_symbol(line: list[_Token]) -> bool:
    return any(symbol for _, symbol, _ in line)


def _text_width(line: list[_Token]) -> float:
    return sum(np.ptp(motif.hull[:, 0]) for motif, symbol, _ in line if not symbol)


def _as_lines(
    lines: list[list[_Token]], ems: Mapping[bool, float], leftward: bool
) -> list[Component]:
    """Each line is centred, and so is the whole."""
    placed: list[tuple[_Token, float, float, float]] = []
    floor = 0.0
    for line in lines:
        em = ems[_has_symbol(line)]
        scales = np.array([1.0 if symbol else em for _, symbol, _ in line])
        rises = np.array([0.0 if symbol else -em * _MIDDLE_OF_CAPITALS for _, symbol, _ in line])
        left, bottom, right, top = scales * np.array([motif.outline.bounds for motif, *_ in line]).T
        gaps = [0, *(_GAP + space for *_, space in line[1:])]
        ends = np.cumsum(right - left + gaps)
        middles = (ends - (right - left) / 2 - ends[-1] / 2) * (-1 if leftward else 1)
        level = floor - (top + rises).max()
        placed += zip(line, scales, middles - (left + right) / 2, level + rises)
        floor = level + (bottom + rises).min() - _GAP
    return [_component(item, scale, x, y - (floor + _GAP) / 2) for item, scale, x, y in placed]


def _as_pips(items: list[_Token], room: Room, depth: float) -> list[Component]:
    """In the pattern that lets them be largest, in reading order."""
    region = room.comfortable(depth)
    hulls = [
        shapely.get_coordinates(motif.outline.convex_hull.simplify(0.005)) for motif, *_ in items
    ]
    reaches = np.array([(hull @ _DIRECTIONS.T).max(axis=0) for hull in hulls])
    clear = reaches[:, None] + np.roll(reaches, len(_DIRECTIONS) // 2, axis=1) + _GAP
    to_sides = np.array([region.reach(hull) for hull in hulls])

    def spaced(points: Floats) -> Floats:
        """Near enough that some line just passes between each two."""
        points = points[np.lexsort((points[:, 0].round(6), -points[:, 1].round(6)))]
        if room.pinned and len(room.outline.offsets) % 2 == 0:
            points = points - (points.min(axis=0) + points.max(axis=0)) / 2
        steps = (points - points[:, None]) @ _DIRECTIONS.T
        needed = np.maximum(
            (clear / np.maximum(steps, 1e-9)).min(axis=2),
            _CLOSEST / np.maximum(steps.max(axis=2), 1e-9),
        )
        return points * np.triu(needed, 1).max()

    def merit(option: tuple[Floats, float]) -> float:
        reach = (spaced(option[0]) @ region.normals.T + to_sides).max(axis=0)
        return round(option[1] * region.fit(reach, inf, pinned=room.pinned)[0], 6)

    best, _ = max(patterns.for_symbols(room, len(items)), key=merit)
    return [_component(item, 1.0, x, y) for item, (x, y) in zip(items, spaced(best))]


def _component(item: _Token, scale: float, x: float, y: float) -> Component:
    motif, symbol, _ = item
    return Component(motif, float(scale), (float(x), float(y)), symbol.ink if symbol else None)
