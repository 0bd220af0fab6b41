"""Nets of one size on as few pages as can be found, square to the page where they fit."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from msgspec import Struct

from fab.arrays import Points
from fab.model import Design
from fab.paper.drawing import Text, ems
from fab.paper.nesting import Pattern, Profile, Turns, patterns, profile_of
from fab.paper.net import Cutout, Net, PageArea, xy
from fab.paper.net_print import GREY, NAME_MM, name_on_a_face

_SLENDERNESS = (1.6, 2.2, 3.0)
"""Long nets nest better than those that suit a page. Each is tried, as length over width."""
_MOST_SLENDER_FACES = 30
_AMPLE_MM = 1000.0
_LEGIBLE_MM = 1.7
_CAPTIONED_MM = 100.0
"""A piece up to this long, whose faces are too small for its name, has the name under it."""


class PlacedCutout(Struct, frozen=True, eq=False):
    design: Design
    cutout: Cutout
    """From the room's lower left corner."""
    caption: Text | None = None


class PageLayout(Struct, frozen=True, eq=False):
    pieces: tuple[PlacedCutout, ...]
    repeats: int


class _Captioned(Struct, frozen=True, eq=False):
    design: Design
    cutout: Cutout
    caption_mm: float
    """How wide a space is kept under it for its name, if any."""


def layouts(
    designs: Sequence[Design],
    net_in: Callable[[Design, PageArea], Net],
    copies: int,
    room: PageArea,
) -> list[PageLayout]:
    """`net_in` unfolds a die for a room."""

    @cache
    def turns(cutout: Cutout) -> list[complex]:
        return _square_turns(cutout, room)

    @cache
    def profiles(cutout: Cutout, caption_mm: float) -> Turns:
        return tuple(_profile(cutout.outline * turn, caption_mm) for turn in turns(cutout))

    def cutouts(design: Design, slenderness: float | None) -> tuple[Cutout, ...]:
        usual = net_in(design, room).cutouts
        if not slenderness or usual[1:] or len(usual[0].faces) > _MOST_SLENDER_FACES:
            return usual
        slender = net_in(design, (_AMPLE_MM, _AMPLE_MM * slenderness)).cutouts
        return (
            usual
            if slender[1:] or not _fitting(slender[0], _along_edges(slender[0]), room)
            else slender
        )

    tried: list[tuple[list[_Captioned], list[Pattern]]] = []
    for slenderness in (None, *_SLENDERNESS):
        pieces = [_piece(each, cutout) for each in designs for cutout in cutouts(each, slenderness)]
        found = patterns([profiles(each.cutout, each.caption_mm) for each in pieces], copies, room)
        tried.append((pieces, found))
        if _pages(found) == 1:
            break
    pieces, found = min(tried, key=lambda each: (_pages(each[1]), len(each[1])))

    def layout(pattern: Pattern) -> PageLayout:
        moves = [
            (pieces[each.piece], turns(pieces[each.piece].cutout)[each.turn], each.shift)
            for each in sorted(pattern.landings, key=lambda each: each.piece)
        ]
        points = xy(
            np.concatenate(
                [
                    outline + shift
                    for piece, turn, shift in moves
                    for outline in _outlines(piece.cutout.outline * turn, piece.caption_mm)
                ]
            )
        )
        centring = complex(*(room - points.min(axis=0) - points.max(axis=0))) / 2
        placed = (_placed(piece, turn, shift + centring) for piece, turn, shift in moves)
        return PageLayout(tuple(placed), pattern.repeats)

    return [*map(layout, found)]


def _pages(found: Sequence[Pattern]) -> int:
    return sum(pattern.repeats for pattern in found)


def _piece(design: Design, cutout: Cutout) -> _Captioned:
    small = np.ptp(xy(cutout.outline), axis=0).max() < _CAPTIONED_MM
    captioned = small and name_on_a_face(design, cutout, False).size < _LEGIBLE_MM
    return _Captioned(design, cutout, min(NAME_MM * ems(design.name), _CAPTIONED_MM) * captioned)


def _placed(piece: _Captioned, turn: complex, shift: complex) -> PlacedCutout:
    cutout, name = piece.cutout.moved(shift, turn), piece.design.name
    if not piece.caption_mm:
        return PlacedCutout(piece.design, cutout)
    start = _outlines(cutout.outline, piece.caption_mm)[1][0] + 0.25j * NAME_MM
    return PlacedCutout(
        piece.design, cutout, Text(name, start, piece.caption_mm / ems(name), GREY, role="die")
    )


def _outlines(outline: Points, caption_mm: float) -> list[Points]:
    """The piece's, and that of any caption under it."""
    left = (outline.real.min() + outline.real.max() - caption_mm) / 2
    top, height = complex(left, outline.imag.min()), 1.3j * NAME_MM
    caption = top + np.array([-height, caption_mm - height, caption_mm, 0])
    return [outline, caption] if caption_mm else [outline]


def _profile(outline: Points, caption_mm: float) -> Profile:
    return profile_of(_outlines(outline, caption_mm))


def _along_edges(cutout: Cutout) -> Points:
    """The turns that lay some edge level or upright."""
    level = np.array([seam.end - seam.start for seam in cutout.seams]).conj()
    return np.concatenate([level, level * 1j]) / np.tile(np.abs(level), 2)


def _fitting(cutout: Cutout, turns: Points, room: PageArea) -> list[complex]:
    """Those of the turns at which it fits the room, from the smallest box up."""
    boxes = np.ptp(xy(turns[:, None] * cutout.outline), axis=1)
    order = np.argsort(boxes.prod(axis=1).round(3), kind="stable")
    return turns[order[(boxes[order] <= np.add(room, 1e-6)).all(axis=1)]].tolist()


def _square_turns(cutout: Cutout, room: PageArea) -> list[complex]:
    """Its four quarter turns, as many as fit. One that fits only askew stays as it came."""
    best = next(iter(_fitting(cutout, _along_edges(cutout), room)), 1 + 0j)
    return _fitting(cutout, best * 1j ** np.arange(4), room)
