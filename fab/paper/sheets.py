"""Paper nets as finished pages, laid out once for the PDF and the SVG to draw."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from fab.errors import Unmet
from fab.model import Design, DieSpec, Output
from fab.paper.drawing import Area, Drawing, Item, Lines, Page, Text, moved
from fab.paper.net import Cutout, FaceTooLarge, Net, PageArea, unfold
from fab.paper.net_print import BLACK, TAB_COLOR, name_on_a_face, printed
from fab.paper.page_frame import CORNER, PAPER_MM, SMALL_SIZE, footer, header, key_place, room_of
from fab.paper.sharing import PageLayout, PlacedCutout, layouts

_NAMES_LISTED = 3


@lru_cache(maxsize=16)
def sheets(title: str, designs: tuple[Design, ...], output: Output, copies: int) -> list[Page]:
    """In millimetres, with the layers `print`, `score` and `cut`.

    Dice of a given size share pages, and `title` heads a page with several.
    """
    room = room_of(output)
    if size := output.paper_size_mm:
        found = layouts(designs, lambda design, area: _net(design, output, area), copies, room)
        pieces = {design: len(_net(design, output, room).cutouts) for design in designs}
        return [
            _page(
                title, layout, output, size, pieces, f", page {n} of {len(found)}" * bool(found[1:])
            )
            for n, layout in enumerate(found, 1)
        ]
    pages = []
    for design in designs:
        net = _net(design, output, room)
        layout = PageLayout(tuple(PlacedCutout(design, cutout) for cutout in net.cutouts), copies)
        pages.append(_page(title, layout, output, net.scale, {design: len(net.cutouts)}, ""))
    return pages


def search_ahead(die: DieSpec, output: Output) -> None:
    """Finds and remembers a net that needs only the solid, before the die is made."""
    if not die.reading.on_cuts:
        with suppress(FaceTooLarge):
            unfold(die.solid.polyhedron, room_of(output), output.paper_size_mm)


def _net(design: Design, output: Output, room: PageArea) -> Net:
    unit_body = design.blank.body.scaled(1 / design.blank.body.height(design.die.solid.rests[0]))
    try:
        return unfold(unit_body, room, output.paper_size_mm)
    except FaceTooLarge as error:
        raise Unmet(
            f"a face of {design.name}, with its tabs, would not fit on {output.paper} paper",
            f"Use {error.limit:g} or less" + ", or A3 paper" * (output.paper != "A3"),
            key="output.paper_size_mm",
        ) from None


def _page(
    title: str,
    layout: PageLayout,
    output: Output,
    size: float,
    pieces: dict[Design, int],
    place: str,
) -> Page:
    """`pieces` says how many each die has in all."""
    designs = [*dict.fromkeys(each.design for each in layout.pieces)]
    shapes = {design.die.solid.name for design in designs}
    title = title if designs[1:] else designs[0].name
    aside = (f"{len(shapes)} shapes" if len(shapes) > 1 else shapes.pop()) + place
    cutouts = [each.cutout.moved(CORNER) for each in layout.pieces]
    layers: dict[str, list[Item]] = {
        "print": [
            *header(
                output, title, f"Folds to {round(size, 1):g} mm high", aside, _reading(designs)
            ),
            *_footer(output, 1 if designs[1:] else pieces[designs[0]]),
        ],
        "score": [_fold_lines([fold for cutout in cutouts for fold in _folds(cutout)])],
        "cut": [_cut_lines([cutout.outline for cutout in cutouts], closed=True)],
    }
    for each, cutout in zip(layout.pieces, cutouts):
        layers["print"] += printed(each.design, cutout, output.paper_colors)
        if each.caption:
            layers["print"].append(moved(each.caption, CORNER))
        elif output.paper_size_mm:
            layers["print"].append(name_on_a_face(each.design, cutout, output.paper_colors))
    drawing = Drawing(title, *PAPER_MM[output.paper], layers)
    return Page(drawing, tuple(design.name for design in designs), layout.repeats)


def _reading(designs: Sequence[Design]) -> str:
    """How to read each die. The commonest way comes last, for all the others."""
    ways: dict[str, list[str]] = {}
    for design in designs:
        ways.setdefault(design.instructions, []).append(design.name)
    *rarer, commonest = sorted(ways, key=lambda way: len(ways[way]))
    sentences = [f"{', '.join(ways[way])}: {way}" for way in rarer]
    others = "The others" if ways[commonest][_NAMES_LISTED:] else ", ".join(ways[commonest])
    return " ".join([*sentences, f"{others}: {commonest}" if rarer else commonest])


def _folds(cutout: Cutout) -> list[np.ndarray]:
    return [*cutout.hinges, *(seam.tab[::3] for seam in cutout.seams if seam.tab is not None)]


def _cut_lines(paths: list[np.ndarray], *, closed: bool = False) -> Lines:
    return Lines(paths, BLACK, 0.3, closed=closed)


def _fold_lines(paths: list[np.ndarray]) -> Lines:
    return Lines(paths, "#808080", 0.2, dash=1.4)


def _footer(output: Output, pieces: int) -> Iterator[Item]:
    which = f"all {pieces} pieces " if pieces > 1 else ""
    steps = (
        "Print at actual size on thin card, and check the ruler.",
        f"Score the dashed lines, then cut {which}along the solid ones.",
        "Fold every dashed line back, so that the print is outside.",
        "Glue each tab behind the edge with its number, from 1 up.",
    )
    yield from footer(output, steps)
    key = key_place(output)
    stroke = key + np.array([0, 10])
    yield _cut_lines([stroke])
    yield _fold_lines([stroke - 5j])
    yield Area([key - 11.5j + np.array([0, 10, 8.3 + 3j, 1.7 + 3j])], TAB_COLOR)
    for row, word in enumerate(("cut", "fold", "glue")):
        yield Text(word, key + 12 - (5 * row + 0.9) * 1j, SMALL_SIZE)
