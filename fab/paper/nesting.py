"""Sharing pages among pieces of paper, which drop into place as in Tetris.

A page is a row of narrow columns, and the pieces on it are their skyline. A piece falls at each
column and each of its turns, and a beam search keeps the skylines that waste least. A page that is
full is then printed as often as its pieces are still wanted: the sequential heuristic for cutting
stock (Haessler, 1971).
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import numpy as np
import shapely
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view

from fab.arrays import Floats, Points
from fab.paper.net import PageArea, xy

GAP_MM = 3.0
"""Between two pieces, for the scissors."""

_COLUMN_MM = 1.0
_BEAM_WORK, _BEAMS = 2000, (4, 100)
"""The beam's width times the pieces that it must place, and the bounds on that width."""
_LOWNESS = 0.1
"""Without a cost on height, a piece would as soon sit on a tower as fill the bottom row."""
_WHOLE_SETS = 0.8
"""A page holds only whole sets, which are easy to hand out, if that fills this share of it."""


class Profile(Struct, frozen=True, eq=False):
    """A piece at one turn, with half the gap round it."""

    bottom: Floats
    top: Floats
    """How far it reaches in each column, from its own lowest point."""
    corner: complex
    """Where its first column and its lowest point are."""


Turns = tuple[Profile, ...]


class Landing(Struct, frozen=True):
    piece: int
    turn: int
    """Which of its profiles."""
    shift: complex
    """What to add to its outline, for its place from the room's lower left corner."""


class Pattern(Struct, frozen=True):
    landings: tuple[Landing, ...]
    repeats: int


def profile_of(outlines: Sequence[Points]) -> Profile:
    shape = shapely.union_all(
        [shapely.polygons(xy(each)).buffer(GAP_MM / 2, 4) for each in outlines]
    )
    left, low, right, high = shape.bounds
    edges = left + _COLUMN_MM * np.arange(ceil((right - left) / _COLUMN_MM - 1e-6) + 1)
    strips = [shapely.clip_by_rect(shape, a, low, b, high) for a, b in pairwise(edges)]
    _, bottom, _, top = (shapely.bounds(strips) - low).T
    return Profile(bottom, top, complex(left, low))


def patterns(pieces: Sequence[Turns], copies: int, room: PageArea) -> list[Pattern]:
    """Pages that hold every piece `copies` times. Each piece has a turn that fits the room."""
    sizes = [round(float((each[0].top - each[0].bottom).sum()), 3) for each in pieces]
    largest_first = sorted(range(len(pieces)), key=lambda piece: -sizes[piece])
    wanted = Counter(dict.fromkeys(largest_first, copies))
    to_a_page = min(copies * len(pieces), room[0] * room[1] / _COLUMN_MM / np.mean(sizes))
    beam = int(np.clip(_BEAM_WORK / (len(pieces) + to_a_page), *_BEAMS))
    found = []
    while wanted:
        landings = _page(pieces, wanted, room, beam)
        counts = Counter(landing.piece for landing in landings)
        sets = min(counts[piece] for piece in largest_first)
        if counts != wanted and sets * len(pieces) >= _WHOLE_SETS * len(landings):
            landings = landings[: sets * len(pieces)]
            counts = Counter(landing.piece for landing in landings)
        repeats = min(wanted[piece] // count for piece, count in counts.items())
        found.append(Pattern(landings, repeats))
        wanted -= Counter({piece: count * repeats for piece, count in counts.items()})
    return found


def _page(
    pieces: Sequence[Turns], wanted: Counter[int], room: PageArea, beam: int
) -> tuple[Landing, ...]:
    """One of each wanted piece in turn, round and round, until none fits."""
    # Half a gap may hang over each edge of the room.
    skylines = np.zeros((1, ceil((room[0] + GAP_MM) / _COLUMN_MM)))
    pages: list[tuple[Landing, ...]] = [()]
    waiting, too_large = list(wanted.items()), set()
    for piece, count in waiting:
        if pieces[piece] in too_large:
            continue
        if not (best := _dropped(skylines, pieces[piece], room[1] + GAP_MM + 1e-3, beam)):
            too_large.add(pieces[piece])
            continue
        skylines = np.array([skyline for skyline, *_ in best])
        pages = [(*pages[row], Landing(piece, turn, shift)) for _, row, turn, shift in best]
        if count > 1:
            waiting.append((piece, count - 1))
    return pages[0]


def _dropped(
    skylines: Floats, profiles: Turns, ceiling: float, beam: int
) -> list[tuple[Floats, int, int, complex]]:
    """The best new skylines, each with the one that it came from, and the turn and shift."""
    choices: list[tuple[float, int, int, int, float]] = []
    single, areas = skylines.astype(np.float32), np.pad(skylines.cumsum(axis=1), ((0, 0), (1, 0)))
    for turn, profile in enumerate(profiles):
        width = len(profile.top)
        if width > skylines.shape[1]:
            continue
        # (the piece's columns, skylines, places)
        under = sliding_window_view(single, width, axis=1).transpose(2, 0, 1)
        bottom = profile.bottom.astype(np.float32)[:, None, None]
        heights = np.subtract(under, bottom, order="C").max(axis=0).astype(np.float64)
        raised = width * heights + profile.top.sum() - (areas[:, width:] - areas[:, :-width])
        costs = (areas[:, -1:] + raised + _LOWNESS * width * heights).round(1)
        costs[heights + profile.top.max() > ceiling] = np.inf
        # Only dips in the cost, or the beam would fill with one place and its near neighbours.
        beside = np.pad(costs, ((0, 0), (1, 1)), constant_values=np.inf)
        left, right = beside[:, :-2], beside[:, 2:]
        dips = np.nonzero((costs <= np.minimum(left, right)) & (costs < np.maximum(left, right)))
        found = (each.tolist() for each in (costs[dips], *dips, heights[dips]))
        choices += ((cost, row, turn, column, y) for cost, row, column, y in zip(*found))
    best = []
    for _, earlier, turn, column, height in sorted(choices)[:beam]:
        profile, skyline = profiles[turn], skylines[earlier].copy()
        skyline[column : column + len(profile.top)] = height + profile.top
        place = complex(column * _COLUMN_MM, height) - GAP_MM / 2 * (1 + 1j)
        best.append((skyline, earlier, turn, place - profile.corner))
    return best
