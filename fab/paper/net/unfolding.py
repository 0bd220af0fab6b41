"""Choosing a net: one piece where there is one that fits, and otherwise as few as can be found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import floor, inf, sqrt
from random import Random

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Points
from fab.paper.net.annealing import Tree, search
from fab.paper.net.fitting import PagePlace, largest_on_one_page, pack, scales, spans
from fab.paper.net.flat import Flattened, PageArea, flatten, xy
from fab.paper.net.pieces import grown, largest_face_scale, whole
from fab.paper.net.tabs import Piece, tab_shapes
from fab.solids import Polyhedron

_USUAL_COVER, _MOST_COVER = 0.42, 0.9
"""Shares of the room that a one-piece net's faces cover."""
_ATTEMPTS = ((1, 1.0), (3, 0.6))
"""How hard to search for one piece, and how strict to be about small tabs."""
_FINALISTS = 3
_SPLIT_COVER, _PIECE_POWER = 0.3, 0.15
_RANDOM_SPLIT_EDGES = 700
"""Over all random attempts at several pieces, so that small solids get more attempts."""


@dataclass
class FaceTooLarge(ValueError):
    """At the scale asked for, one face with its tabs is larger than the room."""

    limit: float


class Seam(Struct, frozen=True, eq=False):
    """One side of a cut edge. Its face lies to the left, going from `start` to `end`."""

    number: int
    """Shared with the side that it is glued to. From 1, in a good order for gluing."""
    face: int
    start: complex
    end: complex
    tab: Points | None
    """Four corners from `start` to `end`. Exactly one of the two sides has a tab."""


class Cutout(Struct, frozen=True, eq=False):
    """One piece, in millimetres from the lower left corner of its page's room."""

    page: int
    faces: dict[int, Points]
    """Each face's corners, in the solid's order."""
    hinges: list[Points]
    seams: list[Seam]
    """In order round the piece, anticlockwise."""

    @property
    def outline(self) -> Points:
        return np.concatenate([[s.start] if s.tab is None else s.tab[:3] for s in self.seams])

    def moved(self, by: complex, turn: complex = 1) -> "Cutout":
        """Turned about the origin, and then shifted."""

        def seam(old: Seam) -> Seam:
            tab = None if old.tab is None else old.tab * turn + by
            return Seam(old.number, old.face, old.start * turn + by, old.end * turn + by, tab)

        faces = {face: corners * turn + by for face, corners in self.faces.items()}
        hinges = [hinge * turn + by for hinge in self.hinges]
        return Cutout(self.page, faces, hinges, [*map(seam, self.seams)])


class Net(Struct, frozen=True, eq=False):
    scale: float
    """Millimetres of paper to one unit of the solid."""
    cutouts: tuple[Cutout, ...]

    @property
    def pages(self) -> int:
        return max(cutout.page for cutout in self.cutouts) + 1


@dataclass(frozen=True)
class _SolidKey:
    """Equal for equal solids, so that dice of one shape share a search."""

    faces: tuple[tuple[int, ...], ...]
    corners: bytes
    solid: Polyhedron = field(compare=False)


def unfold(solid: Polyhedron, room: PageArea, scale: float | None = None) -> Net:
    """A net of a solid about 1 across. With no `scale`, as large as fits one page."""
    corners = np.rint(solid.vertices * 1e7 + 0.123).astype(np.int64).tobytes()
    return _unfold(_SolidKey(solid.faces, corners, solid), room, scale)


@lru_cache(maxsize=64)
def _unfold(shape: _SolidKey, room: PageArea, scale: float | None) -> Net:
    flat = flatten(shape.solid)
    pieces, scale = (_at_scale(flat, room, scale), scale) if scale else _largest(flat, room)
    places = pack([spans(piece.points) for piece in pieces], scale, room)
    numbers = _gluing_order(shape.solid, {edge for piece in pieces for edge in piece.hinges})
    if len(pieces) == 1:
        places = [PagePlace(0, places[0].turn, complex(*room) / 2)]
    return Net(scale, tuple(_cutout(flat, *each, scale, numbers) for each in zip(pieces, places)))


def _likely_scale(flat: Flattened, room: PageArea, cover: float = _USUAL_COVER) -> float:
    return sqrt(cover * room[0] * room[1] / flat.area)


def _fill(points: Points, room: PageArea) -> float:
    return round(float(scales(spans(points), room).max()) - 5e-7, 6)


def _one_piece(flat: Flattened, room: PageArea, scale: float | None) -> tuple[Piece | None, Tree]:
    """The piece that can be made largest, with tabs to suit `scale`, and the best tree."""
    for effort, strictness in _ATTEMPTS:
        shapes = tab_shapes(flat, min(scale or inf, _likely_scale(flat, room)), strictness)
        trees = search(flat, room, shapes.clearances, effort)
        shapes = tab_shapes(flat, min(scale or inf, _fill(trees[0].tails, room)), strictness)
        best, largest = None, 0.0
        for rank, tree in enumerate(trees):
            # Tabs can only make a net smaller.
            is_hopeful = not best or (rank < _FINALISTS and _fill(tree.tails, room) > largest)
            piece = whole(flat, shapes, tree, room) if is_hopeful else None
            if piece and (fill := _fill(piece.points, room)) > largest:
                best, largest = piece, fill
        if best:
            return best, trees[0]
    return None, trees[0]


def _splits(
    flat: Flattened, trees: Sequence[Tree], room: PageArea, scale: float
) -> list[list[Piece]]:
    """Grown along the longest edges, the shortest, the best trees, and some edges at random."""
    lengths = (flat.lengths[::2] / flat.lengths.max()).round(4)
    random = Random(0)
    guides: list[Floats] = [
        -lengths,
        lengths,
        *(np.where(np.isin(range(len(lengths)), tree.hinges), 0.0, 1.0) for tree in trees),
        *(
            np.array([random.random() for _ in lengths]) - attempt % 2 * lengths
            for attempt in range(min(len(lengths), _RANDOM_SPLIT_EDGES // len(lengths)))
        ),
    ]
    shapes = tab_shapes(flat, scale)
    return [grown(flat, shapes, costs, scale, room) for costs in guides]


def _largest(flat: Flattened, room: PageArea) -> tuple[list[Piece], float]:
    piece, tree = _one_piece(flat, room, None)
    if piece:
        return [piece], _fill(piece.points, room)
    scale = _largest_allowed(flat, room, _likely_scale(flat, room, _SPLIT_COVER))
    options = [
        (pieces, largest_on_one_page([spans(piece.points) for piece in pieces], room))
        for pieces in _splits(flat, [tree], room, scale)
    ]
    return max(options, key=lambda option: round(option[1] / len(option[0]) ** _PIECE_POWER, 6))


def _largest_allowed(flat: Flattened, room: PageArea, scale: float) -> float:
    """`scale`, or less if a face would not fit. Smaller dice have larger tabs for their size."""
    while (limit := largest_face_scale(flat, tab_shapes(flat, scale), room)) < scale:
        scale = floor(limit) or limit * 0.9
    return scale


def _at_scale(flat: Flattened, room: PageArea, scale: float) -> list[Piece]:
    trees = []
    if scale < _likely_scale(flat, room, _MOST_COVER):
        piece, tree = _one_piece(flat, room, scale)
        if piece and _fill(piece.points, room) >= scale:
            return [piece]
        trees.append(tree)
    if (limit := _largest_allowed(flat, room, scale)) < scale:
        raise FaceTooLarge(limit)

    def burden(pieces: list[Piece]) -> int:
        places = pack([spans(piece.points) for piece in pieces], scale, room)
        return 2 * max(place.page for place in places) + len(pieces)

    return min(_splits(flat, trees, room, scale), key=burden)


def _gluing_order(solid: Polyhedron, hinges: set[int]) -> dict[int, int]:
    """A number for each cut edge, such that each slit is closed from its end, like a zip."""
    leaving: list[list[tuple[int, int]]] = [[] for _ in solid.vertices]
    for edge, (a, b) in enumerate(solid.edges):
        if edge not in hinges:
            leaving[a].append((edge, b))
            leaving[b].append((edge, a))
    numbers: dict[int, int] = {}
    walked, path = set(), [(-1, 0)]
    while path:
        arrival, corner = path[-1]
        if not leaving[corner]:
            numbers[arrival] = len(numbers) + 1
            path.pop()
        elif (step := leaving[corner].pop())[0] not in walked:
            walked.add(step[0])
            path.append(step)
    return numbers


def _cutout(
    flat: Flattened, piece: Piece, place: PagePlace, scale: float, numbers: dict[int, int]
) -> Cutout:
    turn = place.turn * scale
    turned = xy(piece.points * turn)
    shift = place.centre - complex(*(turned.min(axis=0) + turned.max(axis=0))) / 2
    tails = {side: tail * turn + shift for side, tail in piece.tails.items()}
    following = flat.following.tolist()
    seams: list[Seam] = []
    side = next(side for side in tails if side // 2 not in piece.hinges)
    while len(seams) < len(tails) - 2 * len(piece.hinges):
        tab = piece.tabs[side] * turn + shift if side in piece.tabs else None
        end = tails[following[side]]
        seams.append(Seam(numbers[side // 2], int(flat.face[side]), tails[side], end, tab))
        side = following[side]
        while side // 2 in piece.hinges:
            side = following[side ^ 1]
    faces = {
        face: np.array([tails[side] for side in ring])
        for face, ring in enumerate(flat.rings)
        if ring[0] in tails
    }
    hinges = [np.array([tails[2 * edge], tails[2 * edge + 1]]) for edge in sorted(piece.hinges)]
    return Cutout(place.page, faces, hinges, seams)
