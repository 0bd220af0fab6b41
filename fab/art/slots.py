"""Where each site is drawn, which way is up there, and how much room there is."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import ceil, inf, radians

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fab.arrays import Floats, cross, unit, without
from fab.art.regions import EVERYWHERE, Region
from fab.model import Element, Frame, Placement
from fab.outline import turning
from fab.solids import Polyhedron, Reading
from fab.solids.blank import Blank
from fab.tolerances import SAME_DIRECTION, WALL_MM

_ALIKE = 1e-3
_BORDER = 0.13
"""The clear border that looks right, as a share of the face's inner radius."""
_LEAST_BORDER_MM = 0.2
_LEAST_GAP_MM = 0.05
_CHORD = radians(23)
"""A round corner is fitted to as a few chords, since fitting slows as the cube of their number."""


class Room(Struct, frozen=True, eq=False, dict=True):
    """The space for one mark, with the face's centroid as origin. Alike slots share one."""

    outline: Region
    """The sharp face."""
    flat: Region
    """What rounding and chamfers leave of it."""
    share: Region
    """The part nearer to this slot's site than to any other's on the face."""
    corners: Floats
    others: Region
    """Where other faces' planes cross this one's: at its sides, then any beyond them."""
    slopes: Floats
    """For each of those, how far a floor must keep in from it for each millimetre of depth."""
    pinned: bool
    """Whether the face has a plain centre, off which a mark would look wrong."""
    may_turn: bool
    """Whether a mark may lie sideways to be larger."""

    @cached_property
    def inner_radius(self) -> float:
        """Of the largest circle on the face."""
        return self.outline.fit(np.ones(len(self.outline.offsets)), inf, pinned=self.pinned)[0]

    @property
    def is_square(self) -> bool:
        return self.pinned and not self.may_turn and len(self.outline.offsets) == 4

    def scaled(self, factor: float) -> "Room":
        outline, flat, share, others = (
            Region(region.normals, region.offsets * factor)
            for region in (self.outline, self.flat, self.share, self.others)
        )
        corners = self.corners * factor
        return replace(
            self, outline=outline, flat=flat, share=share, corners=corners, others=others
        )

    def walls(self, depth: float, wall: float = WALL_MM) -> Region:
        """Inside this, a floor stays nearer its own face than the next, with a wall between."""
        margins = depth * self.slopes + wall / 2 * np.hypot(1, self.slopes)
        offsets = self.others.offsets - margins
        near = self.others.reach(self.corners) > offsets
        return Region(self.others.normals[near], offsets[near])

    def possible(self, depth: float) -> Region:
        return (self.walls(depth) & self.flat & self.share.shrunk(WALL_MM)).shrunk(_LEAST_GAP_MM)

    def comfortable(self, depth: float) -> Region:
        border = _BORDER * self.inner_radius
        walls = self.walls(depth).shrunk(_LEAST_GAP_MM)
        sides, beyond = np.split(walls.offsets, [len(self.outline.offsets)])
        offsets = np.append(np.minimum(sides, self.outline.offsets - border), beyond)
        between = self.share.shrunk(max(WALL_MM + _LEAST_GAP_MM, border))
        return Region(walls.normals, offsets) & self.flat.shrunk(_LEAST_BORDER_MM) & between


class Slot(Struct, frozen=True, eq=False):
    face: int
    site: int
    frame: Frame
    room: Room


class Inscription(Struct, frozen=True, eq=False):
    """An element in the slot where it is to be drawn."""

    slot: Slot
    element: Element
    depth: float
    name: str
    """Its key in `labels`."""

    @property
    def quoted(self) -> str:
        return quoted(self.name)

    @property
    def placement(self) -> Placement:
        return self.element.placement

    @property
    def turn(self) -> Floats:
        return turning(radians(self.placement.turn_degrees))


def quoted(name: str) -> str:
    """A value's name within a message."""
    return '"' + name.replace("\n", " ") + '"'


def whole(slot: Slot) -> Slot:
    """With all of its face to itself."""
    return replace(slot, room=replace(slot.room, share=EVERYWHERE, pinned=True))


def upright_frame(body: Polyhedron, face: int) -> Frame:
    """Up is towards the furthest corner on a mirror line, or else away from the longest side."""
    corners = body.polygon(face) - body.centroids[face]
    sides = corners[[*range(1, len(corners)), 0]] - corners
    radii, lengths = np.sqrt((corners * corners).sum(axis=1)), np.sqrt((sides * sides).sum(axis=1))
    size = radii.max()
    top = _mirror_corner(*(tuple(np.round(each / size, 3).tolist()) for each in (radii, lengths)))
    if top is not None:
        return _frame(body, face, corners[top])
    longest = int((lengths > lengths.max() - _ALIKE * size).argmax())
    return _frame(body, face, cross(body.normals[face], sides[longest]))


@lru_cache(maxsize=256)
def _mirror_corner(radii: tuple[float, ...], lengths: tuple[float, ...]) -> int | None:
    count = len(radii)
    if count == 4 and np.ptp(radii) < 3 * _ALIKE:
        return None
    steps = np.arange(count)
    radius, length = np.array(radii), np.array(lengths)
    mirrored = [
        corner
        for corner in range(count)
        if np.abs(radius[(corner + steps) % count] - radius[corner - steps]).max() < 3 * _ALIKE
        and np.abs(length[(corner + steps) % count] - length[corner - steps - 1]).max() < 3 * _ALIKE
    ]
    return max(mirrored, key=lambda corner: round(radii[corner], 2), default=None)


def _frame(body: Polyhedron, face: int, up: Floats) -> Frame:
    normal = body.normals[face]
    right = unit(cross(up, normal))
    # Where corners that nearly coincided were merged, the centroid lies a hair off the plane.
    origin = body.centroids[face] + (body.offsets[face] - body.centroids[face] @ normal) * normal
    return Frame(origin, np.array([right, cross(normal, right), normal]))


def _places(body: Polyhedron, reading: Reading) -> dict[int, list[tuple[int, int | None]]]:
    """For each face its sites, each with the corner or side (by its place) that it is drawn at."""
    places = defaultdict(list)
    for site, element in enumerate(reading.sites):
        spots: list[tuple[int, int | None]]
        if reading.on_cuts:
            spots = [(reading.own_face(site), None)]
        elif reading.kind == "corner":
            spots = [(face, body.faces[face].index(element)) for face in body.corner_faces[element]]
        elif reading.kind == "edge":
            a, b = body.edge_faces[element]
            spots = [(a, body.neighbors[a].index(b)), (b, body.neighbors[b].index(a))]
        elif reading.name == "bottom edge":
            spots = [
                (face, body.neighbors[face].index(element)) for face in body.neighbors[element]
            ]
        else:
            spots = [(element, None)]
        for face, place in spots:
            places[face].append((site, place))
    return places


def _cut_by(
    solid: Polyhedron, faces: Sequence[int], frame: Frame, sink: float = 0
) -> tuple[Region, Floats]:
    """What those faces leave of the plane that lies `sink` below the frame, and their slopes."""
    beside = list(faces)
    tilts = solid.normals[beside] @ frame.axes.T
    levels = solid.offsets[beside] - solid.normals[beside] @ frame.origin + sink * tilts[:, 2]
    return Region.below(tilts[:, :2], levels), (1 - tilts[:, 2]) / np.hypot(*tilts[:, :2].T)


def _rivals(body: Polyhedron, face: int) -> Sequence[int]:
    """The faces whose marks could meet this one's: its neighbours, and on a wedge others too."""
    beside = body.neighbors[face]
    if np.ptp(body.offsets) < _ALIKE * body.offsets.max():
        return beside
    askew = np.abs(body.normals @ body.normals[face]) < 1 - SAME_DIRECTION
    return [*beside, *without(np.flatnonzero(askew), beside).tolist()]


def _flat(blank: Blank, face: int, frame: Frame) -> Region:
    if not blank.trimmed_core.caps:
        sink = blank.body.offsets[face] - blank.core.offsets[face]
        return _cut_by(blank.core, blank.core.neighbors[face], frame, sink)[0]
    corners = frame.to_plane(blank.flat(face, lambda angle, _: ceil(angle / _CHORD)))
    outward = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1)
    return Region.below(outward, (outward * corners).sum(axis=1))


@lru_cache(maxsize=32)
def slots(blank: Blank, reading: Reading) -> list[Slot]:
    body = blank.body
    rooms: dict[bytes, Room] = {}
    found = []
    for face, places in sorted(_places(body, reading).items()):
        for site, place in places:
            frame = (
                upright_frame(body, face) if place is None else _facing(body, face, place, reading)
            )
            planes, slopes = _cut_by(body, _rivals(body, face), frame)
            corners = frame.to_plane(body.polygon(face))
            outline = Region(planes.normals[: len(corners)], planes.offsets[: len(corners)])
            flat = _flat(blank, face, frame)
            share = EVERYWHERE
            if others := [other for _, other in places if other is not None and other != place]:
                if reading.kind == "corner":
                    slope, level = corners, (corners * corners).sum(axis=1) / 2
                else:
                    slope, level = outline.normals, outline.offsets
                share = Region.below(slope[others] - slope[place], level[others] - level[place])
            every = outline & flat & share
            rows = np.round(np.column_stack([every.normals, every.offsets]) + 1e-7, 5) + 0.0
            key = (
                b"".join(sorted(row.tobytes() for row in rows)) + np.sort(slopes).round(5).tobytes()
            )
            if key not in rooms:
                pinned = not others and bool(np.abs(outline.normals.sum(axis=0)).max() < _ALIKE)
                radii = np.hypot(*corners.T)
                regular = np.ptp(radii) + np.ptp(outline.offsets) < _ALIKE * radii.max()
                may_turn = place is None and not regular
                rooms[key] = Room(outline, flat, share, corners, planes, slopes, pinned, may_turn)
            found.append(Slot(face, site, frame, rooms[key]))
    return found


def _facing(body: Polyhedron, face: int, place: int, reading: Reading) -> Frame:
    """Upright when that corner or side is at the top, or for a bottom edge on the table."""
    corners = body.polygon(face)
    if reading.kind == "corner":
        return _frame(body, face, corners[place] - body.centroids[face])
    inward = cross(body.normals[face], corners[(place + 1) % len(corners)] - corners[place])
    return _frame(body, face, inward if reading.name == "bottom edge" else -inward)
