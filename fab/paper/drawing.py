"""A flat picture that PDF and SVG can both draw. Points are complex: x right, y up."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Literal
from unicodedata import east_asian_width

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fab.arrays import Points

CAP_HEIGHT = 0.7
"""The height of a digit, in ems."""


class Area(Struct, frozen=True, eq=False):
    """What closed rings enclose. Holes run the other way round."""

    rings: Sequence[Points]
    color: str
    role: str = ""


class Lines(Struct, frozen=True, eq=False):
    paths: Sequence[Points]
    color: str
    width: float
    closed: bool = False
    dash: float = 0
    role: str = ""


class Disc(Struct, frozen=True):
    centre: complex
    radius: float
    color: str
    role: str = ""


class Text(Struct, frozen=True):
    words: str
    at: complex
    """On the baseline."""
    size: float
    color: str = "#000000"
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    degrees: float = 0
    role: str = ""


Item = Area | Lines | Disc | Text


class Drawing(Struct, frozen=True, eq=False):
    title: str
    width: float
    height: float
    layers: Mapping[str, Sequence[Item]]
    """The lowest first."""


class Page(Struct, frozen=True, eq=False):
    drawing: Drawing
    dice: tuple[str, ...]
    """The names of those on it."""
    repeats: int


def moved(item: Item, by: complex) -> Item:
    match item:
        case Area():
            return replace(item, rings=[ring + by for ring in item.rings])
        case Lines():
            return replace(item, paths=[path + by for path in item.paths])
        case Disc():
            return replace(item, centre=item.centre + by)
        case Text():
            return replace(item, at=item.at + by)


def ems(words: str) -> float:
    """A generous guess at a text's width, since an SVG's viewer chooses the font."""
    return sum(
        1 if east_asian_width(each) in "WF" or each in "MWmw@" else 0.72 if each.isupper() else 0.6
        for each in words
    )


def one_line(words: str) -> str:
    """Without line breaks, or the other control characters that XML forbids."""
    return "".join(" " if each < " " or each in "\ufffe\uffff" else each for each in words)


def coordinates(points: Points, first: str, others: str) -> str:
    """Fills in a template of two numbers for each point."""
    numbers = np.ascontiguousarray(points).view(np.float64).tolist()
    return (first + others * (len(points) - 1)) % tuple(numbers)


def svg_element(drawing: Drawing, attributes: str, layer_attributes: str) -> str:
    """`layer_attributes` is a template for each layer's group, with `{name}` in it."""
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}'
        f' viewBox="0 0 {drawing.width:g} {drawing.height:g}" stroke-linejoin="round"'
        ' font-family="Overpass, Helvetica, Arial, sans-serif">',
        f"<title>{escape(one_line(drawing.title))}</title>",
    ]
    for name, items in drawing.layers.items():
        lines.append(f"<g {layer_attributes.format(name=name)}>")
        lines += [_markup(item, drawing.height) for item in items]
        lines.append("</g>")
    return "\n".join([*lines, "</svg>"])


def _markup(item: Item, height: float) -> str:
    def path(runs: Sequence[Points], end: str) -> str:
        flipped = (run.conj() + height * 1j for run in runs)
        return "".join(coordinates(run, "M%.3f %.3f", "L%.3f %.3f") + end for run in flipped)

    role = f' class="{item.role}"' if item.role else ""
    match item:
        case Area():
            return f'<path{role} fill="{item.color}" d="{path(item.rings, "Z")}"/>'
        case Lines():
            dash = f' stroke-dasharray="{item.dash:g}"' if item.dash else ""
            return (
                f'<path{role} fill="none" stroke="{item.color}" stroke-width="{item.width:.3g}"'
                f'{dash} d="{path(item.paths, "Z" * item.closed)}"/>'
            )
        case Disc():
            return (
                f'<circle{role} cx="{item.centre.real:.3f}" cy="{height - item.centre.imag:.3f}"'
                f' r="{item.radius:.3f}" fill="{item.color}"/>'
            )
        case Text():
            x, y = f"{item.at.real:.3f}", f"{height - item.at.imag:.3f}"
            turn = f' transform="rotate({-item.degrees:.1f} {x} {y})"' if item.degrees else ""
            weight = ' font-weight="bold"' if item.bold else ""
            return (
                f'<text{role} x="{x}" y="{y}" font-size="{item.size:.2f}" fill="{item.color}"'
                f' text-anchor="{item.anchor}"{weight}{turn}>{escape(one_line(item.words))}</text>'
            )
