"""Whether a shape found on the mesh is a drawing, at whatever size and place.

The drawing is laid over the shape by their centroids and spreads, and usually the two outlines
then coincide. Where they do not, because hairlines are gone or draft has rounded the corners, the
fit is refined by iterated closest points (Chen and Medioni, 1992) and the areas are compared.
Nothing here can turn or mirror a drawing.
"""

from collections.abc import Callable, Iterator

import numpy as np
import shapely
from msgspec import Struct

from fab.arrays import Points
from fab.tolerances import CLEAN_MM, CURVE_MM
from fab.verify.boundaries import Boundary, boundary_of, placed
from fab.verify.redrawing import Redrawing

Overlay = tuple[float, complex]
"""The scale and the shift that take a drawing to the face."""

_SLACK_MM = 3 * CURVE_MM
_SLIVER_MM = CLEAN_MM + 1.5 * CURVE_MM
"""Half the width of the widest hairline that engraving may drop."""
_MOST_LOST = 0.15
_LEAST_SIGN_GAP = 0.06
"""In ems. A dot or bar stands further off, unless thickening has closed the gap."""
_NOTCH_PIXELS = 1.6
"""How far short of its tip a drawing's pixels end a sharp notch, such as that of a 6."""
_SAME_LENGTH = 0.04
_MOST_PAIRS = 4_000_000
_SAMPLES = 120
_STEPS = 12


class Tooling(Struct, frozen=True):
    """How engraving changes an outline, in millimetres."""

    growth: float
    """On each side of a stroke."""
    lean: float
    """How far drafted walls come in. They blunt anything sharper."""


class Match(Struct, frozen=True):
    drawn: Points
    """Round the drawing, as it lies on the face."""
    spare: tuple[Points, ...] = ()
    """Round each piece of the shape that is no part of the drawing."""
    lost: float = 0
    """The share of the drawing that the shape lacks."""


def match(found: Boundary, draw: Callable[[bool], Redrawing], tooling: Tooling) -> Match | None:
    """The whole drawing within the shape, with at most one piece to spare, which may be a sign."""
    fitted = None
    for fine in (False, True):
        drawing = draw(fine)
        for start in _starts(found, drawing, tooling.growth):
            overlay = _refined(found, drawing, start, tooling.growth)
            if overlay and (fit := _by_area(found, drawing, overlay, tooling)):
                fitted = fit
                break
        # What seems spare may be a hairline that is too fine for the rough drawing.
        if fitted and not fitted.spare:
            break
    return fitted


def coincide(found: Boundary, drawing: Redrawing, growth: float) -> Match | None:
    """The quick test: every corner of each outline lies on the other."""
    if drawing.is_blank or len(drawing.boundary.tails) * len(found.tails) > _MOST_PAIRS:
        return None
    (scale, shift), drawn = _by_moments(found, drawing, growth)
    reach, corners = _SLACK_MM + _NOTCH_PIXELS * drawing.pixel * scale, drawn.tails * scale + shift
    same = (
        abs(drawn.length * scale / found.length - 1) < _SAME_LENGTH
        and found.near(corners, reach)
        and drawn.near((found.tails - shift) / scale, reach / scale)
    )
    return Match(corners) if same else None


def _by_moments(found: Boundary, drawing: Redrawing, growth: float) -> tuple[Overlay, Boundary]:
    """With the drawing as thickened. That depends on its scale, so that is repeated."""
    _, centre, spread = found.moments
    grown = drawing.boundary
    for _ in range(2 if growth else 0):
        area = shapely.buffer(drawing.area, growth * grown.moments[2] / spread, quad_segs=4)
        grown = grown if area.is_empty else boundary_of(area)
    scale = spread / grown.moments[2]
    return (scale, centre - scale * grown.moments[1]), grown


def _starts(found: Boundary, drawing: Redrawing, growth: float) -> Iterator[Overlay]:
    """A sign leaves a mark's height or its width as it was, and two of its corners."""
    if drawing.is_blank:
        return
    yield _by_moments(found, drawing, growth)[0]
    left, bottom, right, top = np.add(found.bounds, (growth, growth, -growth, -growth))
    own_left, own_bottom, own_right, own_top = drawing.boundary.bounds
    for scale in (top - bottom) / (own_top - own_bottom), (right - left) / (own_right - own_left):
        if scale > 0:
            yield scale, complex(left, top) - scale * complex(own_left, own_top)
            yield scale, complex(right, bottom) - scale * complex(own_right, own_bottom)


def _refined(
    found: Boundary, drawing: Redrawing, overlay: Overlay, growth: float
) -> Overlay | None:
    """Least squares on the distance from points round the shape to the drawing's edges.

    None where most of them stay well off it.
    """
    run = np.cumsum(found.lengths)
    spots = (np.arange(_SAMPLES) + 0.5) * run[-1] / _SAMPLES
    edges = np.searchsorted(run, spots)
    ahead = (found.heads - found.tails)[edges] / found.lengths[edges]
    # Taken back to where they lay before thickening.
    points = found.heads[edges] - ahead * (run[edges] - spots) + 1j * ahead * growth
    (scale, shift), drawn = overlay, drawing.boundary
    for _ in range(_STEPS):
        own = (points - shift) / scale
        nearest = drawn.nearest_edges(own, ahead)
        tails, lengths = drawn.tails[nearest], drawn.lengths[nearest]
        along = (drawn.heads[nearest] - tails) / lengths
        feet = tails + along * np.clip(((own - tails) * along.conj()).real, 0, lengths)
        gaps = np.abs(own - feet)
        usual = np.sort(gaps)[_SAMPLES // 2]
        weights = 1 / (1 + (gaps / (2 * usual + drawing.pixel / 4)) ** 2)
        across = 1j * along.conj()
        rows = np.column_stack([(feet * across).real, across.real, -across.imag])
        misses = ((own - feet) * across).real * scale
        step = np.linalg.lstsq(rows * weights[:, None], misses * weights, rcond=1e-3)[0]
        scale, shift = scale + step[0], shift + complex(*step[1:])
        if scale <= 0:
            return None
        if np.abs(step).max() < CURVE_MM / 4:
            break
    return (float(scale), shift) if usual < drawing.pixel + 2 * _SLACK_MM / scale else None


def _by_area(
    found: Boundary, drawing: Redrawing, overlay: Overlay, tooling: Tooling
) -> Match | None:
    pixel = drawing.pixel * overlay[0]
    drawn = placed(drawing.area, *overlay)
    if tooling.growth:
        drawn = shapely.buffer(drawn, tooling.growth, quad_segs=4)
    if drawn.is_empty:
        return None
    slack = _SLACK_MM + pixel
    lost = drawn - shapely.buffer(found.area, slack, quad_segs=2)
    if lost.area > _MOST_LOST * drawn.area or _wider_than(lost, _SLIVER_MM + tooling.lean + pixel):
        return None
    added = found.area - shapely.buffer(drawn, slack, quad_segs=2)
    spare = _wider_than(added, _SLIVER_MM + pixel)
    if len(spare) > 1 or added.area - shapely.area(spare).sum() > _MOST_LOST * drawn.area:
        return None
    may_touch = 2 * tooling.growth + 2 * slack > _LEAST_SIGN_GAP * overlay[0]
    if spare and not may_touch and shapely.dwithin(spare[0], drawn, slack + CURVE_MM):
        return None
    pieces = tuple(boundary_of(piece).tails for piece in spare)
    return Match(boundary_of(drawn).tails, pieces, lost.area / drawn.area)


def _wider_than(area: shapely.Geometry, radius: float) -> list[shapely.Geometry]:
    """Its pieces that hold a circle of that radius."""
    pieces = shapely.get_parts(area)
    pieces = pieces[shapely.area(pieces) > np.pi * radius**2]
    return list(pieces[~shapely.is_empty(shapely.buffer(pieces, -radius, quad_segs=2))])
