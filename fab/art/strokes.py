"""A motif at its size: thickened, cleaned, and refused if it would no longer be the same motif."""

from functools import lru_cache
from math import floor

import shapely
from shapely import MultiPolygon

from fab import outline
from fab.art.motifs import Motif
from fab.art.slots import Inscription
from fab.errors import Unmet
from fab.model import FaceArt
from fab.tolerances import CLEAN_MM, CURVE_MM

_MOST_LOST = 0.08
_LESS_THICK = 0.85
_SPECK = 0.02
"""A hole with less than this share of a motif's area would not be missed."""
_HAIRLINE_MM = 0.5
"""A stroke or gap this long is part of the drawing, however fine."""


class _Spoilt(Exception):
    """What would become of a motif's strokes."""


def strokes(each: Inscription, motif: Motif, scale: float, art: FaceArt) -> MultiPolygon:
    """In millimetres, about the motif's own origin."""
    try:
        return _sized(motif, scale, art.thicken_mm)
    except _Spoilt as spoilt:
        cause = f"at this size the strokes of {each.quoted} {spoilt}"
        if art.thicken_mm:
            raise too_thickened(cause, art.thicken_mm) from None
        key = f"labels.{each.name}" if each.name in art.labels else "font" * (motif.kind != "image")
        remedy = "Use a bolder font or drawing, a larger die, or thicken_mm = 0.2"
        raise Unmet(cause, remedy, key=key or "faces") from None


def too_thickened(cause: str, thicken: float) -> Unmet:
    """Its `most` is a first guess, which the pipeline lowers until it works."""
    most = floor(100 * _LESS_THICK * thicken) / 100
    if most <= 0:
        return Unmet(cause, "Bring it nearer to 0, or make the die larger", key="thicken_mm")
    return Unmet(cause, f"Use {most:g}, or make the die larger", key="thicken_mm", most=most)


@lru_cache(maxsize=256)
def _sized(motif: Motif, scale: float, thicken: float) -> MultiPolygon:
    tolerance = 0.3 * CURVE_MM / scale
    drawn = motif.outline if tolerance >= motif.tolerance else motif.draw(tolerance)
    shape = outline.moved(drawn, (0, 0), scale)
    if thicken:
        plain, shape = shape, outline.polygons(shapely.buffer(shape, thicken / 2, quad_segs=8))
        broken = thicken < 0 and len(shape.geoms) != len(plain.geoms)
        if broken or _counters(shape, (4 * CLEAN_MM) ** 2) < _counters(plain, _SPECK * plain.area):
            raise _Spoilt("would run together" if thicken > 0 else "would break up")
    cleaned = outline.clean(shape)
    if motif.is_inverted and thicken > 0:
        standing = _standing(plain)
        if (standing - _standing(cleaned).buffer(thicken)).area > _MOST_LOST * standing.area:
            raise _Spoilt("would be cut away")
    if cleaned.area <= (1 - _MOST_LOST) * shape.area:
        raise _Spoilt("are too fine to engrave")
    return (
        _with_hairlines(shape, cleaned) if shape.length - cleaned.length > _HAIRLINE_MM else cleaned
    )


def _counters(shape: MultiPolygon, least_area: float) -> int:
    """Its holes, leaving out specks."""
    holes = (shapely.Polygon(ring) for part in shape.geoms for ring in part.interiors)
    return sum(hole.area > least_area for hole in holes)


def _standing(shape: MultiPolygon) -> shapely.Geometry:
    return outline.merged([shapely.Polygon(part.exterior) for part in shape.geoms]) - shape


def _with_hairlines(shape: MultiPolygon, cleaned: MultiPolygon) -> MultiPolygon:
    """Strokes that cleaning dropped come back, just wide enough to be engraved."""
    lost = shapely.get_parts(shape - shapely.buffer(cleaned, CLEAN_MM, quad_segs=2))
    lost = lost[shapely.minimum_bounding_radius(lost) > _HAIRLINE_MM / 2]
    if not len(lost):
        return cleaned
    return outline.clean(
        outline.merged([shape, *shapely.buffer(lost, 1.5 * CLEAN_MM, quad_segs=2)])
    )
