"""Nets with their tabs: a searched tree as one piece, or pieces grown until the page is full."""

from heapq import heappop, heappush

import numpy as np
import shapely
from msgspec.structs import replace

from fab.arrays import Floats, Points
from fab.paper.net.annealing import Tree
from fab.paper.net.fitting import TURNS, first_best, scales, spans
from fab.paper.net.flat import Flattened, PageArea, xy
from fab.paper.net.tabs import Piece, TabShapes, shrunk


def whole(flat: Flattened, shapes: TabShapes, tree: Tree, room: PageArea) -> Piece | None:
    """The tree with a tab on every cut edge, or None if faces overlap or a tab has no room."""
    tails = tree.tails * TURNS[first_best(scales(spans(tree.tails), room))]
    polygons = tuple(shrunk(tails[ring]) for ring in flat.rings)
    if shapely.STRtree(polygons).query(polygons, "intersects").shape[1] > len(polygons):
        return None
    piece = Piece(dict(enumerate(tails.tolist())), frozenset(tree.hinges), {}, polygons)
    low, high = xy(tails).min(axis=0), xy(tails).max(axis=0)
    reach = np.array(room) / (room / (high - low)).min() / 2

    def worth(tab: tuple[int, float, Points]) -> float:
        """A tab that sticks out of the page would shrink the whole die."""
        _, area, corners = tab
        excess = (np.abs(xy(corners) - (low + high) / 2) / reach).max() - 1
        return round(np.log(area) - 40 * max(0, excess), 6)

    middles = tails + tails[flat.following]
    tightest_first = np.argsort(np.abs(middles[::2] - middles[1::2]).round(6), kind="stable")
    for edge in tightest_first.tolist():
        if edge not in piece.hinges:
            if not (tabs := _tabs_for(piece, flat, shapes, edge)):
                return None
            side, _, corners = max(tabs, key=worth)
            piece = piece.with_tab(side, corners)
    return piece


def _tabs_for(
    piece: Piece, flat: Flattened, shapes: TabShapes, edge: int
) -> list[tuple[int, float, Points]]:
    """The side, area and corners of the largest tab on each of the edge's sides in the piece."""
    sides = [side for side in (2 * edge, 2 * edge + 1) if side in piece.tails]
    return [(side, *tab) for side in sides if (tab := piece.largest_tab(flat, shapes, side))]


def largest_face_scale(flat: Flattened, shapes: TabShapes, room: PageArea) -> float:
    """The scale up to which every face fits the room, with a full tab on each side."""
    along = flat.tails[flat.following] - flat.tails
    tabs = flat.tails[:, None] + shapes.corners[:, 0] * along[:, None]
    return min(float(scales(spans(tabs[ring].ravel()), room).max()) for ring in flat.rings)


def grown(
    flat: Flattened, shapes: TabShapes, costs: Floats, scale: float, room: PageArea
) -> list[Piece]:
    """Pieces that each take faces across their cheapest edges, for as long as all goes well.

    Once both faces of a cut edge are placed, it must have its tab, or the second face is turned
    away. A face by itself has room for a tab on every side, so each face finds a piece.
    """
    pieces: list[Piece] = []
    untabbed: set[int] = set()
    left = set(range(len(flat.rings)))

    def fits(piece: Piece) -> bool:
        hull = shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(xy(piece.points))))
        return bool(scales(spans(hull @ (1, 1j)), room).max() >= scale)

    def tabbed(piece: Piece, edge: int) -> Piece | None:
        tabs = sorted(_tabs_for(piece, flat, shapes, edge), key=lambda tab: -round(tab[1], 6))
        return next(filter(fits, (piece.with_tab(side, tab) for side, _, tab in tabs)), None)

    def extended(piece: Piece, face: int, corners: Points, hinges: frozenset[int]) -> Piece | None:
        if not piece.is_clear(polygon := shrunk(corners)):
            return None
        tails = piece.tails | dict(zip(flat.rings[face], corners.tolist()))
        larger: Piece | None = replace(
            piece, tails=tails, hinges=hinges, taken=(*piece.taken, polygon)
        )
        for side in flat.rings[face]:
            if larger and side // 2 not in hinges and (side ^ 1 in tails or side ^ 1 in untabbed):
                larger = tabbed(larger, side // 2)
        return larger if larger and fits(larger) else None

    while left:
        # Starting where fewest neighbours are left strands fewest faces.
        seed = min(left, key=lambda f: (sum(flat.face[s ^ 1] in left for s in flat.rings[f]), f))
        empty = Piece({}, frozenset(), {}, ())
        piece = extended(empty, seed, flat.tails[flat.rings[seed]], empty.hinges)
        assert piece
        left.remove(seed)
        waiting = sorted((costs[side // 2], 0, side) for side in flat.rings[seed])
        while waiting:
            _, _, side = heappop(waiting)
            if (face := int(flat.face[side ^ 1])) not in left:
                continue
            corners = flat.joined(side ^ 1, piece.tails[flat.following[side]], piece.tails[side])
            if larger := extended(piece, face, corners, piece.hinges | {side // 2}):
                piece = larger
                left.remove(face)
                for onward in flat.rings[face]:
                    heappush(waiting, (costs[onward // 2], len(piece.hinges), onward))
        # Tabs given now leave the later pieces freer to grow.
        for side in [side for side in piece.tails if flat.face[side ^ 1] in left]:
            piece = tabbed(piece, side // 2) or piece
            if side not in piece.tabs:
                untabbed.add(side)
        pieces.append(piece)
    return pieces
