"""Sunken panels, in which marks stand raised while the die still rests on the rims round them."""

from collections.abc import Sequence
from functools import lru_cache
from math import radians, tan

import numpy as np
import shapely
from msgspec.structs import replace

from fab import outline
from fab.art.regions import Region
from fab.art.slots import Room, Slot
from fab.model import Artwork, Engraving, FaceArt
from fab.model.design import NO_SITE
from fab.solids.blank import Blank

_UNDER_RIM_MM = 0.05
"""Tops stop this far short of the table, which is still within a print's first layer."""
_LEAST_RIM_MM = 0.5
_RIM = 0.08
"""The rim that looks right, as a share of the face's inner radius."""
_WALL_MM = 0.8
"""Between the floors of two panels."""
_GAP_MM, _FINGER_GAP_MM = 0.3, 0.7
"""Between a rim and the room for marks, and the same where a finger must reach Braille."""
_FAR_MM = 1e5


def in_panels(slots: Sequence[Slot], art: FaceArt, usual_mm: float) -> Sequence[Slot]:
    """With only the room that their panels leave, if the marks are raised."""
    if art.relief != "raised":
        return slots
    own = (each.depth_mm for label in art.labels.values() for each in label)
    depth = max([usual_mm, *(each for each in own if each != "usual")]) + _UNDER_RIM_MM
    return [replace(slot, room=_inside(slot.room, depth, _gap(art, depth))) for slot in slots]


def _gap(art: FaceArt, depth: float) -> float:
    lean = depth * tan(radians(art.draft_degrees))
    return lean + (_FINGER_GAP_MM if art.marks == "braille" else _GAP_MM)


def _rim(room: Room) -> float:
    return max(_LEAST_RIM_MM, _RIM * room.inner_radius)


@lru_cache(maxsize=256)
def _inside(room: Room, depth: float, gap: float) -> Room:
    panel = room.walls(depth, _WALL_MM) & room.flat.shrunk(_rim(room))
    return replace(room, flat=panel.shrunk(gap))


def with_panels(
    artworks: tuple[Artwork, ...], blank: Blank, slots: Sequence[Slot], art: FaceArt
) -> tuple[Artwork, ...]:
    """A blank face has a panel too, to weigh as the others do."""
    heights = [mark.depth for artwork in artworks for mark in artwork.marks]
    if art.relief != "raised" or not heights:
        return artworks
    depth = max(heights) + _UNDER_RIM_MM
    found, gap, shapes = list(artworks), _gap(art, depth), {}
    for face, slot in {slot.face: slot for slot in slots}.items():
        room = slot.room
        if room not in shapes:
            flat = shapely.Polygon(slot.frame.to_plane(blank.flat(face)))
            walls = _polygon(room.walls(depth, _WALL_MM).shrunk(gap))
            inside = flat.buffer(-_rim(room) - gap) & walls
            shapes[room] = outline.clean(inside.buffer(gap, quad_segs=8))
        if not shapes[room].is_empty:
            turn = slot.frame.turn_into(artworks[face].frame)
            shape = outline.moved(shapes[room], (0, 0), turn)
            panel = Engraving(shape, depth, art.plain.ink, NO_SITE)
            found[face] = replace(artworks[face], panel=panel)
    return tuple(found)


def _polygon(region: Region) -> shapely.Geometry:
    """What some large squares, one inside each side, have in common."""
    feet, inward = region.normals * region.offsets[:, None], -_FAR_MM * region.normals
    along = inward[:, ::-1] * (1, -1)
    corners = [feet - along, feet + along, feet + along + inward, feet - along + inward]
    return shapely.intersection_all(shapely.polygons(np.stack(corners, axis=1)))
