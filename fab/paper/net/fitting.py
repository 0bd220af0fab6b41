"""Turning pieces to suit the page, and sharing pages among them."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Points
from fab.paper.net.flat import PageArea, xy

_QUARTER = 180
TURNS = np.exp(-0.5j * np.pi * np.arange(2 * _QUARTER) / _QUARTER)
_GAP_MM = 4.0


def spans(points: Points) -> tuple[Floats, Floats]:
    """The width and height of the points after each of `TURNS`."""
    widths = np.ptp(xy(points) @ xy(TURNS.conj()).T, axis=0)
    return widths, np.roll(widths, -_QUARTER)


def scales(sizes: tuple[Floats, Floats], room: PageArea) -> Floats:
    """For each of `TURNS`, the scale at which the spans fill the room."""
    return np.minimum(room[0] / sizes[0], room[1] / sizes[1])


def first_best(scores: Floats) -> int:
    """Symmetry makes ties, which rounding errors must not break."""
    return int(np.argmax(scores > scores.max() - 1e-7 * abs(scores.max())))


class PagePlace(Struct, frozen=True):
    page: int
    turn: complex
    centre: complex
    """Where the middle of the piece's bounding box goes, from the room's lower left corner."""


def pack(sizes: Sequence[tuple[Floats, Floats]], scale: float, room: PageArea) -> list[PagePlace]:
    """A place for each piece, given its spans. Each must fit the room by itself.

    The largest go first, each turned to its smallest box that fits a free rectangle.
    """
    free: list[tuple[int, complex, float, float]] = []
    places: dict[int, PagePlace] = {}
    pages = 0
    boxes = [round(float((width * height).min()), 6) for width, height in sizes]
    for piece in sorted(range(len(sizes)), key=lambda each: -boxes[each]):
        widths, heights = (span * scale * (1 - 1e-9) for span in sizes[piece])
        for space in [*free, (pages, room[1] * 1j, *room)]:
            page, top_left, width, height = space
            if (fits := (widths <= width) & (heights <= height)).any():
                break
        turn = first_best(fits / (widths * heights**1.1))
        across, down = widths[turn] + _GAP_MM, heights[turn] + _GAP_MM
        centre = top_left + complex(widths[turn], -heights[turn]) / 2
        places[piece] = PagePlace(page, TURNS[turn], centre)
        pages = max(pages, page + 1)
        split_across = width - across < height - down
        beside = (
            page,
            top_left + across,
            width - across,
            heights[turn] if split_across else height,
        )
        below = (page, top_left - down * 1j, width if split_across else widths[turn], height - down)
        free = [each for each in (*free, beside, below) if each is not space and min(each[2:]) > 0]
        free.sort(key=lambda each: (each[0], round(each[2] * each[3], 3)))
    return [places[piece] for piece in range(len(sizes))]


def largest_on_one_page(sizes: Sequence[tuple[Floats, Floats]], room: PageArea) -> float:
    """The largest scale found at which the pieces share a page."""
    scale = min(float(scales(size, room).max()) for size in sizes)
    while any(place.page for place in pack(sizes, scale, room)):
        scale *= 0.96
    return scale
