"""Drawn pages as a vector PDF."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from threading import Lock

import numpy as np
import uharfbuzz as hb
from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from fab.arrays import Points
from fab.art.text.fonts import load_font
from fab.outline import rings
from fab.paper.drawing import Area, Disc, Item, Lines, Page, Text, coordinates, one_line
from fab.paper.net import xy

rl_config.useA85 = 0  # It would make the file a quarter larger, slowly.

_EMBEDDED = frozenset(map(chr, range(32, 127)))
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
_BULGE = 4 * (2**0.5 - 1) / 3
_CIRCLE = np.append(1, np.outer(1j ** np.arange(4), [1 + _BULGE * 1j, _BULGE + 1j, 1j]))
_CIRCLE_PATH = "%.3f %.3f m\n" + ("%.3f " * 6 + "c\n") * 4
"""Four Bézier curves."""
_writing = Lock()
"""reportlab's fonts are shared by every document, and keep their place in one file."""


def pdf_of(pages: Sequence[Page], title: str, subject: str) -> bytes:
    """A page that is repeated is stored once. Repeats are spread evenly, so sets come in order."""
    order = sorted(
        (n / page.repeats, i) for i, page in enumerate(pages) for n in range(page.repeats)
    )
    with _writing:
        size = pages[0].drawing.width * mm, pages[0].drawing.height * mm
        canvas = Canvas(
            BytesIO(), size, invariant=True, initialFontName=_font(bold=False), lang="en-GB"
        )
        canvas.setTitle(title)
        canvas.setAuthor("")
        canvas.setSubject(subject)
        canvas.setCreator("fab")
        canvas.setViewerPreference("PrintScaling", "None")
        for index, page in enumerate(pages):
            if page.repeats > 1:
                canvas.beginForm(f"page{index}")
                _draw_page(canvas, page)
                canvas.endForm()
        listed: set[str] = set()
        for _, index in order:
            for name in pages[index].dice:
                if name not in listed:
                    listed.add(name)
                    canvas.bookmarkPage(str(len(listed)))
                    canvas.addOutlineEntry(name, str(len(listed)))
            if pages[index].repeats > 1:
                canvas.doForm(f"page{index}")
            else:
                _draw_page(canvas, pages[index])
            canvas.showPage()
        return canvas.getpdfdata()


def _draw_page(canvas: Canvas, page: Page) -> None:
    canvas.scale(mm, mm)
    canvas.setLineJoin(1)
    for layer in page.drawing.layers.values():
        for item in layer:
            _draw(canvas, item)


@cache
def _font(*, bold: bool) -> str:
    """One weight of Overpass, cut down first: reportlab reads a whole font slowly."""
    face, wanted = load_font(None).shaper.face, hb.SubsetInput()
    wanted.unicode_set.update(set(map(ord, _EMBEDDED)))
    wanted.layout_feature_tag_set.clear()
    wanted.pin_axis_location(face, "wght", 700 if bold else 400)
    name = "Overpass-Bold" if bold else "Overpass-Regular"
    font = TTFont(name, BytesIO(hb.subset(face, wanted).blob.data))
    font.face.name = name.encode()  # Both weights come from one file, under one name.
    registerFont(font)
    return name


def _rgb(color: str) -> str:
    """Operators are written out here, since reportlab's own take several times as long."""
    return " ".join(f"{part / 255:.4f}" for part in bytes.fromhex(color[1:]))


def _path(runs: Sequence[Points], end: str) -> str:
    return "".join(coordinates(run, "%.3f %.3f m\n", "%.3f %.3f l\n") + end for run in runs)


def _draw(canvas: Canvas, item: Item) -> None:
    match item:
        case Area() if item.rings:
            canvas.addLiteral(f"{_rgb(item.color)} rg\n" + _path(item.rings, "h\n") + "f")
        case Lines() if item.paths:
            style = f"{_rgb(item.color)} RG {item.width:g} w [{item.dash or ''}] 0 d\n"
            canvas.addLiteral(style + _path(item.paths, "h\n" * item.closed) + "S")
        case Disc():
            numbers = xy(item.centre + item.radius * _CIRCLE).ravel().tolist()
            canvas.addLiteral(f"{_rgb(item.color)} rg\n{_CIRCLE_PATH % tuple(numbers)}f")
        case Text():
            _write(canvas, item)


def _write(canvas: Canvas, text: Text) -> None:
    words, font = one_line(text.words), _font(bold=text.bold)
    if not _EMBEDDED.issuperset(words):
        _write_shaped(canvas, text, words)
        return
    along = np.exp(1j * np.radians(text.degrees))
    start = text.at - along * _ANCHORS[text.anchor] * canvas.stringWidth(words, font, text.size)
    line = canvas.beginText()
    line.setFont(font, text.size)
    line.setTextTransform(along.real, along.imag, -along.imag, along.real, start.real, start.imag)
    line.textOut(words)
    canvas.addLiteral(f"{_rgb(text.color)} rg")
    canvas.drawText(line)


def _write_shaped(canvas: Canvas, text: Text, words: str) -> None:
    """Text in any script: shaped outlines to see, and the words to search for and copy."""
    from fab.art.text.any_script import name_outline

    outline, along = name_outline(words), text.size * np.exp(1j * np.radians(text.degrees))
    start = text.at - (outline.bounds[2] * along * _ANCHORS[text.anchor] if outline else 0)
    _draw(canvas, Area([ring @ (1, 1j) * along + start for ring in rings(outline)], text.color))
    # Readers take the stated words in place of whatever text the span holds; this is invisible.
    canvas.addLiteral(f"q /Span <</ActualText <FEFF{words.encode('utf-16-be').hex()}>>> BDC 3 Tr")
    _write(canvas, Text("x" * len(words), start, text.size, degrees=text.degrees))
    canvas.addLiteral("EMC Q")
