"""Values that a diagram shows as the die does, since they are symbols or pictures."""

from collections.abc import Mapping

import numpy as np
import shapely
from msgspec.structs import replace

from fab import outline
from fab.model import Design, Engraving, Phrase, Picture, Value
from fab.model.design import lightness
from fab.paper.drawing import Area

Pictured = Mapping[Value, list[Area]]
"""An area with no colour takes that of the diagram's text."""
NONE_PICTURED: Pictured = {}

_SIXTH = np.pi / 3
_PALEST = 190
"""The lightness, out of 255, above which an ink would not show on paper."""


def pictured_values(design: Design) -> Pictured:
    """Upright, and to one scale that fits each in a circle of radius 1 about 0.

    A number that is labelled with a picture stays a number.
    """
    die, found = design.die, {}
    for site, value in enumerate(die.values):
        kinds = (Phrase, Picture) if isinstance(value, str) else (Phrase,)
        drawn = any(isinstance(each.content, kinds) for each in design.art.elements(die, value))
        if drawn and not die.reading.adds:
            found[value] = _upright(design, site)
    every = [shapely.get_coordinates(mark.outline) for marks in found.values() for mark in marks]
    radius = max((np.hypot(*points.T).max() for points in every), default=1)
    return {
        value: [
            Area(
                [ring @ (1, 1j) / radius for ring in mark.rings],
                mark.ink if mark.ink != design.art.plain.ink and _shows(mark.ink) else "",
                "symbol",
            )
            for mark in marks
        ]
        for value, marks in found.items()
    }


def placed(areas: list[Area], at: complex, radius: float, color: str) -> list[Area]:
    return [
        Area([at + radius * ring for ring in area.rings], area.color or color, area.role)
        for area in areas
    ]


def _upright(design: Design, site: int) -> list[Engraving]:
    """Its marks on one face, centred. On a face that several sites share, each faces outward."""
    whole = [face for face, own in design.art.whole_faces(design.die).items() if own == site]
    artworks = [design.artworks[face] for face in whole] or design.artworks
    artwork = next(each for each in artworks if any(mark.site == site for mark in each.marks))
    marks = [mark for mark in artwork.engravings if mark.site == site]
    middle = shapely.minimum_bounding_circle(outline.merged([m.outline for m in marks])).centroid
    x, y = middle.x, middle.y
    angle = 0.0
    if not whole and design.die.reading.shares_faces:
        angle = np.arctan2(x, y) + np.pi * (design.die.reading.name == "bottom edge")
        if len(design.artworks) == 4:
            angle = _SIXTH * round(angle / _SIXTH)
    centred = (replace(mark, outline=outline.moved(mark.outline, (-x, -y))) for mark in marks)
    return [mark.turned(outline.turning(angle)) for mark in centred]


def _shows(colour: str) -> bool:
    return lightness(colour) < _PALEST
