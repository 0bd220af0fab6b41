"""Whether the marks that a face holds for a site are the elements that a value calls for."""

from cmath import rect
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import radians, tan
from unicodedata import bidirectional

import numpy as np
import shapely
from msgspec import Struct

from fab.arrays import Points
from fab.model import Element, FaceArt, Phrase, Picture, Pips, RoundArrow, Symbol, Words
from fab.model.face_art import Braille
from fab.verify.boundaries import Boundary, boundary_of
from fab.verify.finding import Cut, Showing
from fab.verify.matching import Match, Tooling, coincide, match
from fab.verify.redrawing import DISC, Originals, draw

_MOST_TUCKED = 0.2
"""A dot may be tucked under an overhang to this share of the width from the left."""
_NOTHING_LOST = 0.01
_OUT_OF_ROUND = 0.25
_LARGEST_NUB = 0.5
"""What shows of a dot that thickening has joined to its numeral, relative to that."""

_Shown = Words | Picture | RoundArrow | None
"""What one engraving shows. None is a flat pip."""
_ShownByLine = list[tuple[int, _Shown]]
"""Each with the number of its line."""


class Seen(Struct, frozen=True, eq=False):
    """Marks that were recognised."""

    boundaries: list[Boundary]
    sign: str
    """"dot", "bar" or "none"."""


class Reader(Struct, frozen=True):
    art: FaceArt
    originals: Originals

    def sees(self, showing: Showing, elements: Sequence[Element]) -> Seen | None:
        if any(map(_is_read_elsewhere, elements)):
            return Seen([], "none") if len(showing.cuts) == len(elements) else None
        pips = [each.content for each in elements if isinstance(each.content, Pips)]
        if showing.dimples != sum(each.count for each in pips if each.shape == "round"):
            return None
        cuts, boundaries, sign = list(showing.cuts), [], "none"
        for element in elements:
            count = len(items := self._items(element))
            # A phrase's sign is an engraving of its own.
            count += isinstance(element.content, Phrase) and len(cuts) == count + 1
            if count:
                if not (seen := self._element(cuts[:count], items, element)):
                    return None
                boundaries += seen.boundaries
                cuts, sign = cuts[count:], sign if seen.sign == "none" else seen.sign
        return None if cuts else Seen(boundaries, sign)

    def _items(self, element: Element) -> _ShownByLine:
        items: _ShownByLine = []
        match element.content:
            case Pips(count, Symbol(picture=picture)):
                items = [(line, picture) for line in range(count)]
            case Pips(count, "flat"):
                items = [(line, None) for line in range(count)]
            case Phrase() as phrase:
                items = list(_pieces(phrase))
            case Words() | Picture() | RoundArrow() as content:
                items = [(0, content)]
        return [(line, item) for line, item in items if not self._is_blank(item)]

    def _is_blank(self, item: _Shown) -> bool:
        return isinstance(item, Words) and draw(item, self.originals, False).is_blank

    def _element(self, cuts: list[Cut], items: _ShownByLine, element: Element) -> Seen | None:
        if len(cuts) < len(items):
            return None
        back = rect(1, -radians(element.placement.turn_degrees))
        turned = [Cut(cut.boundary.moved(back), cut.pockets, cut.depth) for cut in cuts]
        matches = []
        for cut, (_, item) in zip(turned, items):
            if not (found := self._item(cut, item, element)):
                return None
            matches.append(found)
        if len(items) > 1 and not _in_order(items, matches):
            return None
        spare = [piece for each in matches for piece in each.spare]
        spare += [cut.boundary.tails for cut in turned[len(items) :]]
        sign = None if spare else "none"
        if len(spare) == 1:
            drawn = np.concatenate([each.drawn for each in matches])
            # A numeral's sign turns with it. That of a picture or a lone letter may stay behind.
            sign = self._sign(spare[0], drawn)
            if not (isinstance(element.content, Words) and element.content.is_numeral):
                sign = sign or self._sign(spare[0] / back, drawn / back)
        return Seen([cut.boundary for cut in cuts], sign) if sign else None

    def _item(self, cut: Cut, item: _Shown, element: Element) -> Match | None:
        growth = self.art.thicken_mm / 2
        if element.invert:
            cut, growth = _left_standing(cut), -growth
        if not len(cut.pockets):
            return None
        if item is None:
            return coincide(cut.boundary, DISC, 0)
        if isinstance(item, RoundArrow):
            return Match(cut.boundary.tails) if _is_open_ring(cut.boundary) else None
        drawings = partial(draw, item, self.originals)
        tooling = Tooling(growth, cut.depth * tan(radians(self.art.draft_degrees)))
        splits = partial(_without_sign, cut, element.placement.turn_degrees)
        for mark, aside in splits():
            fit = coincide(mark, drawings(False), growth)
            if fit and all(self._sign(piece, fit.drawn) for piece in aside):
                return Match(fit.drawn, aside)
        # The best is taken, since a tiny 1 and its bar also pass for a taller 1.
        fits = []
        for mark, aside in splits():
            if (fit := match(mark, drawings, tooling)) and len(fit.spare + aside) < 2:
                fits.append(Match(fit.drawn, fit.spare + aside, fit.lost))
                if fit.lost < _NOTHING_LOST:
                    break
        return min(fits, key=lambda fit: fit.lost, default=None)

    def _sign(self, spare: Points, drawn: Points) -> str | None:
        """None where what is spare is neither a bar underneath nor a dot at the bottom right."""
        wide, high = np.ptp(spare.real), np.ptp(spare.imag)
        x = (spare.real.min() + wide / 2 - drawn.real.min()) / np.ptp(drawn.real)
        rise = spare.imag.min() - drawn.imag.min()
        if rise + high / 2 < 0 and 0 < x < 1 and wide > high:
            return "bar"
        radii = np.abs(spare - complex(spare.real.min() + wide / 2, spare.imag.min() + high / 2))
        is_round = np.ptp(radii) < _OUT_OF_ROUND * radii.max()
        is_nub = self.art.thicken_mm > 0 and max(wide, high) < _LARGEST_NUB * np.ptp(drawn.imag)
        low = -high < rise < np.ptp(drawn.imag) / 2
        return "dot" if (is_round or is_nub) and low and x > _MOST_TUCKED else None


def _without_sign(cut: Cut, turn_degrees: float) -> Iterator[tuple[Boundary, tuple[Points, ...]]]:
    """The whole, and then without its lowest or its last piece, by its way up or its face's."""
    found, pockets = cut.boundary, cut.pockets
    yield found, ()
    if pockets.min() < pockets.max():
        tried = set()
        for turn in (0, -90, turn_degrees, turn_degrees - 90):
            tops = np.full(pockets.max() + 1, -np.inf)
            np.maximum.at(tops, pockets, (found.tails * rect(1, radians(turn))).imag)
            if (lowest := pockets[tops[pockets].argmin()]) not in tried:
                tried.add(lowest)
                yield found.only(pockets != lowest), (found.tails[pockets == lowest],)


def _is_read_elsewhere(element: Element) -> bool:
    """Braille has its own reader. Several pieces in one plate are held only to the plan."""
    content = element.content
    several = isinstance(content, Phrase) and len(content.pieces) > 1
    return isinstance(content, Braille) or (several and element.invert)


def _pieces(phrase: Phrase) -> Iterator[tuple[int, _Shown]]:
    """Symbols with no text among them are arranged as pips are, so each has a line to itself."""
    line = 0
    worded = any(isinstance(piece, str) and piece.strip(" ") for piece in phrase.pieces)
    for piece in phrase.pieces:
        if isinstance(piece, Symbol):
            line += not worded
            yield line, piece.picture
            continue
        for number, text in enumerate(piece.split("\n")):
            line += number > 0
            yield line, Words(text.strip(), phrase.typeface)


def _in_order(items: _ShownByLine, matches: list[Match]) -> bool:
    """Along each line, one way or the other, since some scripts read from the right."""
    leftward = any(isinstance(item, Words) and _reads_leftward(item.text) for _, item in items)
    middles = [(line, each.drawn.real.mean()) for (line, _), each in zip(items, matches)]
    return leftward or all(a[0] != b[0] or a[1] < b[1] for a, b in pairwise(middles))


def _reads_leftward(text: str) -> bool:
    return any(bidirectional(character) in ("R", "AL") for character in text)


def _is_open_ring(found: Boundary) -> bool:
    """The round arrow is fab's own, so there is no original to compare it with."""
    area, centre = found.area, found.moments[1]
    plain = isinstance(area, shapely.Polygon) and not area.interiors
    return plain and not shapely.contains_xy(area, centre.real, centre.imag)


def _left_standing(plate: Cut) -> Cut:
    """What stands within a sunken plate, as if that were cut instead."""
    sunken = plate.boundary.area
    outermost = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(sunken)))
    standing = outermost[shapely.area(outermost).argmax()] - sunken
    pieces = shapely.get_parts(standing)
    sides = shapely.get_num_coordinates(pieces) - shapely.get_num_interior_rings(pieces) - 1
    return Cut(boundary_of(standing), np.repeat(np.arange(len(pieces)), sides.clip(0)), plate.depth)
