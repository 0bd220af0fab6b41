"""Stickers for blank dice: each face's flat at true size, with bleed and a cut line.

Where a sticker goes can change what a die rolls. So each has a letter, and beside each of its edges
stands the letter of the sticker that goes across that edge.
"""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

import numpy as np
import shapely
from msgspec import Struct

from fab import outline
from fab.arrays import Points
from fab.errors import Unmet
from fab.model import Design, Output, value_order
from fab.paper.drawing import CAP_HEIGHT, Area, Drawing, Item, Lines, Page, Text, ems, moved
from fab.paper.net import PageArea, xy
from fab.paper.net_print import BLACK, GREY, PagePen, drawn
from fab.paper.page_frame import CORNER, PAPER_MM, footer, header, room_of

BLEED_MM = 1.5

_LETTER_MM, _NEIGHBOUR_MM, _CAPTION_MM = 3.0, 2.1, 3.6
_GAP_MM = 1.5
_RUN_PAGES = 5
"""About the longest run of pages that is worth repeating."""
_STEPS = (
    "Print at actual size on label paper, and check the ruler.",
    "Cut along the thin lines. The colour beyond them is spare.",
    "Stick A on any face that has its shape.",
    "Across each edge goes the sticker with the grey letter beside that edge.",
)


class _Cell(Struct, frozen=True, eq=False):
    """A sticker with its letters, from its own top left corner."""

    items: list[Item]
    cut: Lines
    size: complex


def sticker_pages(title: str, designs: Sequence[Design], output: Output) -> list[Page]:
    """A few sets follow each other down the pages, and those pages are repeated."""
    room, copies = room_of(output), output.paper_copies
    one_set = [(design, _cells(design, output)) for design in designs]
    lengths = [0, len(_flowed(one_set, room))]
    while len(lengths) <= copies and lengths[-1] < _RUN_PAGES:
        lengths.append(len(_flowed(one_set * len(lengths), room)))
    together = min(
        range(1, len(lengths)), key=lambda n: copies // n * lengths[n] + lengths[copies % n]
    )
    runs = [(together, copies // together), (copies % together, 1)]
    pages = []
    for sets, repeats in runs:
        for placed in _flowed(one_set * sets, room):
            layers: dict[str, list[Item]] = {
                "print": [
                    *header(
                        output, title, "Stickers", f"True size, with {BLEED_MM:g} mm of bleed", ""
                    ),
                    *footer(output, _STEPS),
                ],
                "cut": [],
            }
            for _, cell, at in placed:
                layers["print"] += (moved(item, CORNER + at) for item in cell.items)
                layers["cut"].append(moved(cell.cut, CORNER + at))
            names = tuple(dict.fromkeys(design.name for design, _, _ in placed))
            pages.append(Page(Drawing(title, *PAPER_MM[output.paper], layers), names, repeats))
    return pages


def _flowed(
    dice: Sequence[tuple[Design, list[_Cell]]], room: PageArea
) -> list[list[tuple[Design, _Cell, complex]]]:
    """Each page's cells, in rows. Every die starts a row, under its name."""
    pages: list[list[tuple[Design, _Cell, complex]]] = []
    x = top = bottom = 0.0
    for design, cells in dice:
        height, caption = max(cell.size.imag for cell in cells), _caption(design, room)
        for cell in cells:
            if cell is cells[0] or x + cell.size.real > room[0]:
                x, top = 0, bottom
                if turned := top - height - caption.size.imag * (cell is cells[0]) < 0:
                    pages.append([])
                    top = room[1]
                if turned or cell is cells[0]:
                    pages[-1].append((design, caption, top * 1j))
                    top -= caption.size.imag
                bottom = top - height - _GAP_MM
            pages[-1].append((design, cell, complex(x, top)))
            x += cell.size.real + _GAP_MM
    return pages


def _caption(design: Design, room: PageArea) -> _Cell:
    words = f"{design.name}: {design.die.solid.name}, {design.blank.size_mm:g} mm"
    text = Text(words, -1.2j * _CAPTION_MM, min(_CAPTION_MM, room[0] / ems(words)), bold=True)
    return _Cell([text], Lines([], BLACK, 0), complex(room[0], 1.8 * _CAPTION_MM))


def _cells(design: Design, output: Output) -> list[_Cell]:
    """For each face that has marks or can be rested on, in the order of its values."""
    values, artworks = design.die.values, design.artworks

    def rank(face: int) -> list[float]:
        held = (values[site] for site in {mark.site for mark in artworks[face].marks})
        return sorted(map(value_order, held))

    rests = design.die.reading.rests
    faces = [face for face, artwork in enumerate(artworks) if artwork.marks or face in rests]
    letters = dict(zip(sorted(faces, key=rank), _letters()))
    cells = [_cell(design, face, letters) for face in letters]
    width, height = room_of(output)
    if any(c.size.real > width or c.size.imag > height - 2 * _CAPTION_MM for c in cells):
        raise Unmet(
            f"a sticker for {design.name} would not fit on {output.paper} paper",
            "Make the die smaller" + ", or use A3 paper" * (output.paper != "A3"),
            key="output.paper",
        )
    return cells


def _letters() -> Iterator[str]:
    return (first + last for first in ("", *ascii_uppercase) for last in ascii_uppercase)


def _ring(shape: shapely.Polygon) -> Points:
    return np.asarray(outline.rings(shape)[0] @ (1, 1j), np.complex128)


def _cell(design: Design, face: int, letters: dict[int, str]) -> _Cell:
    artwork, body = design.artworks[face], design.blank.body
    flat = shapely.polygons(artwork.frame.to_plane(design.blank.flat(face)))
    cut, bleed = _ring(flat), _ring(flat.buffer(BLEED_MM, 4))
    items = [Area([bleed], design.color, "bleed"), *drawn(artwork, PagePen(1, 0, True))]
    reached = [*bleed]
    corners = artwork.frame.to_plane(body.polygon(face)) @ (1, 1j)
    for start, end, neighbour in zip(corners, np.roll(corners, -1), body.neighbors[face]):
        if words := letters.get(neighbour):
            outward, middle = (end - start) / abs(end - start) * -1j, (start + end) / 2
            half = complex(ems(words), CAP_HEIGHT) * _NEIGHBOUR_MM / 2 + 0.3 + 0.3j
            clear = abs(outward.real) * half.real + abs(outward.imag) * half.imag
            centre = middle + outward * (((bleed - middle) / outward).real.max() + clear)
            at = centre - 0.5j * CAP_HEIGHT * _NEIGHBOUR_MM
            items.append(Text(words, at, _NEIGHBOUR_MM, GREY, "middle", role="neighbour"))
            reached += [centre - half, centre + half]
    low, high = (complex(*end(xy(np.array(reached)), axis=0)) for end in (np.min, np.max))
    # Its own letter stands in a column to the left, clear of the rest.
    column = ems(letters[face]) * _LETTER_MM
    corner = complex(low.real - column, high.imag)
    at = corner - 1j * (CAP_HEIGHT * _LETTER_MM + 1)
    items.append(Text(letters[face], at, _LETTER_MM, bold=True, role="letter"))
    line = Lines([cut - corner], design.art.plain.ink, 0.1, closed=True, role="cut")
    return _Cell([moved(item, -corner) for item in items], line, high - low + column)
