"""How large, and how cramped, each of a batch of changed nets would be."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fab.arrays import Floats, Ints, Points
from fab.paper.net.flat import PageArea, xy

_ANGLES = 32
_DIRECTIONS = xy(np.exp(1j * np.pi * np.arange(_ANGLES) / _ANGLES)).astype(np.float32).T.copy()
_ACROSS = np.roll(np.arange(_ANGLES), _ANGLES // 2)
_LEAST_SHORTFALL = 0.4
_POINTS_AT_ONCE = 24
"""So that their reaches stay in the processor's cache."""


class Outlines(Struct, frozen=True, eq=False):
    """The cut sides of each chain's net after each of its moves."""

    tails: Points
    heads: Points
    """(chains, sides) before any move."""
    edges: Ints
    """(chains, moves, cuts)"""
    sides: Ints
    """(chains, moves, 2 * cuts) flat indices into `tails`: each edge's first side, then seconds."""
    moving: NDArray[np.bool_]
    """Which of `sides` are turned and then shifted."""
    turn: Points
    shift: Points
    """(chains, moves)"""


def log_scale(outlines: Outlines, room: PageArea) -> Floats:
    """(chains, moves) how far each can be enlarged at its best angle."""
    shape, count = outlines.turn.shape, outlines.turn.size
    sides, moving = (each.reshape(count, -1).T.copy() for each in (outlines.sides, outlines.moving))
    points = outlines.tails.astype(np.complex64).take(sides)
    turn, shift = (each.astype(np.complex64).ravel() for each in (outlines.turn, outlines.shift))
    points += moving * (points * (turn - 1) + shift)
    highs, lows = [], []
    for start in range(0, len(points), _POINTS_AT_ONCE):
        some = points[start : start + _POINTS_AT_ONCE]
        reach = (some.view(np.float32).reshape(-1, 2) @ _DIRECTIONS).reshape(len(some), -1)
        highs.append(reach.max(axis=0))
        lows.append(reach.min(axis=0))
    widths = (np.max(highs, axis=0) - np.min(lows, axis=0)).reshape(count, _ANGLES).T.copy()
    fills = np.maximum(widths / room[0], widths[_ACROSS] / room[1])
    return -np.log(fills.min(axis=0), dtype=np.float64).reshape(shape)


def gap_shares(outlines: Outlines, lengths: Floats) -> Floats:
    """(chains, moves, cuts) the room between each cut edge's own two sides, over its length."""
    tails, heads, edges = outlines.tails, outlines.heads, outlines.edges
    middles = ((tails + heads) / 2).reshape(-1, 2).T.copy()
    inverses = ((heads - tails)[:, ::2].conj() / lengths**2).ravel()
    cuts = edges.shape[2]
    firsts, first_moves = outlines.sides[..., :cuts] >> 1, outlines.moving[..., :cuts]
    shares = _room((middles[1] - middles[0]) * inverses).take(firsts)
    # A gap changes only where one side moves and the other stays.
    parted = np.flatnonzero(first_moves ^ outlines.moving[..., cuts:])
    move, edge, backward = parted // cuts, firsts.take(parted), first_moves.take(parted)
    turn, shift = outlines.turn.take(move), outlines.shift.take(move)
    second = middles[1].take(edge)
    second = np.where(backward, (second - shift) * turn.conj(), second * turn + shift)
    shares.put(parted, _room((second - middles[0].take(edge)) * inverses.take(edge)))
    return shares


def _room(gaps: Points) -> Floats:
    return np.where(np.abs(gaps.real) < 0.5, np.abs(gaps.imag), np.inf)


def cramping(outlines: Outlines, moves: tuple[Ints, Ints], clearances: Floats) -> Floats:
    """For some of the moves: crossings, plus edges with no room beside either side."""
    sides, moving = outlines.sides[moves], outlines.moving[moves]
    nets, count = sides.shape
    turn = np.where(moving, outlines.turn[moves][:, None], 1)
    shift = moving * outlines.shift[moves][:, None]
    begins, ends = (each.take(sides) * turn + shift for each in (outlines.tails, outlines.heads))
    along, middles = ends - begins, (begins + ends) / 2
    x, y, reach = middles.real, middles.imag, np.abs(along) / 2
    # Circles round two sides meet where this product is positive.
    right = np.ones((nets, 5, count), np.float32)
    right[:, 0], right[:, 1], right[:, 2], right[:, 4] = x, y, reach, reach**2 - x**2 - y**2
    left = right[:, [0, 1, 2, 4, 3]] * np.array([[2], [2], [2], [1], [1]], np.float32)
    this, other = np.divmod(np.flatnonzero(left.swapaxes(1, 2) @ right > 0), count)
    other += this // count * count
    origin, unit = begins.take(this), (along.conj() / (4 * reach**2)).take(this)
    a, b = (begins.take(other) - origin) * unit, (ends.take(other) - origin) * unit
    skew = (a.conj() * b).imag
    crossing = (a.imag * b.imag < -1e-9) & (skew * (skew - (b - a).imag) < -1e-9)

    astride = np.flatnonzero(((a.real - 0.5) * (b.real - 0.5) < 0) & (this != other))
    a, b = a[astride], b[astride]
    depth = -(a.imag + (b - a).imag * (0.5 - a.real) / (b - a).real)
    room = np.full(x.size, np.inf)
    np.minimum.at(room, this[astride], np.where(depth > -1e-9, depth, np.inf))
    shares = room.reshape(x.shape) / clearances.take(sides, mode="wrap")
    either = np.maximum(shares[:, : count // 2], shares[:, count // 2 :])
    return shortfall(either) + np.bincount(this[crossing] // count, minlength=nets) / 2


def shortfall(shares: Floats) -> Floats:
    """Summed over (..., n) shares of the room that is wanted: each 0 if enough, or rising to 1."""
    short = shares < 1
    lacking = (1 - _LEAST_SHORTFALL) * np.minimum(shares, 1) * short
    return (short - lacking).sum(axis=-1)
