"""What is printed on a piece of a net: the die's marks, shaded tabs and matching numbers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from fab.arrays import Points
from fab.model import Artwork, Design, Engraving, Pip
from fab.paper.drawing import CAP_HEIGHT, Area, Disc, Item, Text, ems
from fab.paper.net import Cutout, xy

BLACK, GREY, TAB_COLOR = "#000000", "#666666", "#e8e8e8"

_ALONG = np.array([0.5, 0.38, 0.62, 0.26, 0.74, 0.16, 0.84])
_SHRINKING = np.array([1, 0.8, 0.64, 0.5, 0.4, 0.3, 0.2, 0.1, 0.03, 0.01, 0.003])
_SPOTS, _SIZES = (each.ravel() for each in np.meshgrid(_ALONG, _SHRINKING))
_TAB_NUMBER_MM, _FACE_NUMBER_MM, NAME_MM = 3.2, 2.3, 2.8
_FOLDS_TRIED = 12


def printed(design: Design, cutout: Cutout, in_color: bool) -> Iterator[Item]:
    yield Area([seam.tab for seam in cutout.seams if seam.tab is not None], TAB_COLOR, "tabs")
    if in_color:
        yield Area(list(cutout.faces.values()), design.color, "faces")
    placings = {}
    for face, corners in cutout.faces.items():
        placings[face] = _placing(design, face, corners)
        yield from drawn(design.artworks[face], PagePen(*placings[face], in_color))

    faint = _faint(design, in_color)
    for seam in cutout.seams:
        # A dot tells 6 from 9 whichever way up the paper is held.
        words = str(seam.number)
        words += "." * (set(words) <= set("0689") and not set(words) <= set("08"))
        if seam.tab is None:
            is_free = _free_of(design.artworks[seam.face], *placings[seam.face])
            face_corners = cutout.faces[seam.face]
            yield _beside_edge(
                words, seam.start, seam.end, face_corners, _FACE_NUMBER_MM, faint, is_free
            )
        else:
            yield _beside_edge(words, seam.end, seam.start, seam.tab, _TAB_NUMBER_MM, BLACK)


def name_on_a_face(design: Design, cutout: Cutout, in_color: bool) -> Text:
    """The die's name beside a fold, which no seam's number is, as large as there is room for."""
    seams = {(seam.face, seam.start) for seam in cutout.seams if seam.tab is None}
    sides = [
        (face, start, end)
        for face, corners in cutout.faces.items()
        for start, end in zip(corners.tolist(), np.roll(corners, -1).tolist())
        if (face, start) not in seams
    ] or [(seam.face, seam.start, seam.end) for seam in cutout.seams]
    sides.sort(key=lambda s: (-round(abs(s[2] - s[1]), 3), len(design.artworks[s[0]].marks)))
    names = []
    for face, start, end in sides[:_FOLDS_TRIED]:
        corners, color = cutout.faces[face], _faint(design, in_color)
        is_free = _free_of(design.artworks[face], *_placing(design, face, corners))
        names.append(_beside_edge(design.name, start, end, corners, NAME_MM, color, is_free))
        if names[-1].size == NAME_MM:
            break
    return replace(max(names, key=lambda name: name.size), role="die")


def _faint(design: Design, in_color: bool) -> str:
    return design.art.plain.ink if in_color else GREY


def _placing(design: Design, face: int, corners: Points) -> tuple[complex, complex]:
    """The turn and shift that carry a face's own frame onto the page."""
    plane = design.artworks[face].frame.to_plane(design.blank.body.polygon(face)) @ (1, 1j)
    far = np.abs(plane - plane[0]).argmax()
    turn = (corners[far] - corners[0]) / (plane[far] - plane[0])
    return turn, corners[0] - plane[0] * turn


def drawn(artwork: Artwork, pen: "PagePen") -> list[Item]:
    return [mark.draw(pen) for mark in artwork.marks]


class PagePen(NamedTuple):
    """Draws a face's marks on a page, turned and scaled by `turn`, and then shifted."""

    turn: complex
    shift: complex
    in_color: bool

    def engraving(self, mark: Engraving) -> Item:
        placed = [ring @ (1, 1j) * self.turn + self.shift for ring in mark.rings]
        return Area(placed, mark.ink if self.in_color else BLACK, "mark")

    def pip(self, mark: Pip) -> Item:
        centre, radius = (
            complex(mark.x, mark.y) * self.turn + self.shift,
            mark.radius * abs(self.turn),
        )
        return Disc(centre, radius, mark.ink if self.in_color else BLACK, "mark")


def _free_of(artwork: Artwork, turn: complex, shift: complex) -> Callable[[Points], bool]:
    """A test of whether a box on the page misses a face's marks."""
    shapes = [mark.core for mark in artwork.marks]
    reaches = [mark.radius for mark in artwork.marks]
    return lambda box: (
        not any(shapely.dwithin(shapely.polygons(xy((box - shift) / turn)), shapes, reaches))
    )


def _beside_edge(
    words: str,
    start: complex,
    end: complex,
    within: Points,
    size: float,
    color: str,
    is_free: Callable[[Points], bool] = lambda box: True,
) -> Text:
    """Standing on the edge from `start` to `end`, as large and as central as there is room for."""
    along = (end - start) / abs(end - start)
    half, lift = ems(words) / 2, 0.3
    top = (lift + CAP_HEIGHT + 0.1) * 1j
    box = np.array([-half + lift * 1j, half + lift * 1j, half + top, -half + top]) * along
    sizes, feet = size * _SIZES, start + _SPOTS * (end - start)
    boxes = feet + sizes * box[:, None]
    across = (np.append(within[1:], within[0]) - within).conj()[:, None, None]
    inside = (((boxes - within[:, None, None]) * across).imag > 0).all(axis=(0, 1))
    best = next((each for each in np.flatnonzero(inside) if is_free(boxes[:, each])), -len(_ALONG))
    at = feet[best] + sizes[best] * lift * 1j * along
    degrees = round(float(np.angle(along, deg=True)), 1)
    return Text(words, at, sizes[best], color, "middle", degrees=degrees, role="seam")
