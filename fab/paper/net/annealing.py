"""Annealing over spanning trees, for one-piece nets that fill a page and leave room for tabs.

A net is a tree of hinges. A move cuts one hinge and rejoins the loose part along another edge,
which moves that part rigidly, so a whole batch of moves is a few array operations. Several chains
run side by side. Each round, a chain ranks its moves by a cheap score, has the winner tested for
collisions, and takes or leaves it. The number of rounds depends on the solid alone.
"""

from heapq import heappop, heappush
from random import Random

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fab.arrays import Floats, Ints, Points
from fab.paper.net.flat import Flattened, PageArea
from fab.paper.net.scoring import Outlines, cramping, gap_shares, log_scale, shortfall

_MOVES, _MOST_CHAINS, _CULLS = 8, 16, 16
_START_NOISE = 0.1
_WORK = 4_000_000
"""The most cut edges to place in one search, summed over its moves."""
_HEAT = (0.03, 0.002)
# Costs, against the logarithm of the scale.
_PER_CRAMPED_EDGE, _PER_NARROW_TAB, _PER_CUT_LENGTH = 0.08, 0.01, 0.1
_DECIMALS = 4
"""Scores are rounded, so that every machine takes the same moves."""


class Tree(Struct, frozen=True, eq=False):
    hinges: list[int]
    tails: Points
    """Where each side starts."""


class _Chains(Struct, frozen=True, eq=False):
    """A net for each chain, changed in place."""

    hinges: Ints
    cuts: Ints
    beyond: NDArray[np.bool_]
    """(chains, faces, hinges) which faces lie beyond each hinge."""
    tails: Points
    scores: Floats


class _Moves(Struct, frozen=True, eq=False):
    """(chains, moves) ways to join a cut edge, and cut a hinge on the path between its faces."""

    joined: Ints
    hinge: Ints
    on_path: NDArray[np.bool_]
    loose: NDArray[np.bool_]
    """(chains, moves, faces) those that move."""
    outlines: Outlines


def search(flat: Flattened, room: PageArea, clearances: Floats, effort: int) -> list[Tree]:
    """The best tree of each chain, best first. Each side wants its clearance free beside it."""
    faces, cut_count = len(flat.rings), len(flat.face) // 2 - len(flat.rings) + 1
    count = min(faces, _MOST_CHAINS)
    rounds = min(effort * (faces + faces**2 // 30), _WORK // (count * _MOVES * cut_count))
    random, penalty = Random(0), effort * _PER_CRAMPED_EDGE

    def uniform(*shape: int) -> Floats:
        words = np.frombuffer(random.randbytes(4 * int(np.prod(shape))), dtype="<u4")
        return (words.reshape(shape) + 0.5) / 2**32

    lengths, wants = flat.lengths[::2].copy(), clearances.reshape(-1, 2).min(axis=1)
    starts = [
        _grow(flat, (chain % 3 - 1) * lengths / lengths.max() + _START_NOISE * noise)
        for chain, noise in enumerate(uniform(count, len(lengths)))
    ]
    hinges, cuts, beyond, tails = (np.array(column) for column in zip(*starts))
    chains = _Chains(hinges, cuts, beyond, tails, np.full(count, -np.inf))
    best = [(-np.inf, Tree([], tails[0]))] * count
    draws = uniform(rounds, 3 * count * _MOVES + count)
    slots, picks, noises = draws[:, :-count].reshape(rounds, 3, count, _MOVES).swapaxes(0, 1)
    slots, noises = (slots * cut_count).astype(np.int64), np.log(-np.log(noises))
    slacks = np.log(draws[:, -count:])

    for step, heat in enumerate(np.geomspace(*_HEAT, rounds)):
        moves = _proposed(flat, chains, slots[step], picks[step])
        edges = moves.outlines.edges
        gaps = gap_shares(moves.outlines, lengths) / wants.take(edges)
        merits = (
            log_scale(moves.outlines, room)
            - _PER_NARROW_TAB * (cut_count - np.minimum(gaps, 2).sum(axis=2) / 2)
            - _PER_CUT_LENGTH * np.log(2 * lengths.take(edges).sum(axis=2))
        )
        promise = merits - penalty * shortfall(gaps)
        # Gumbel noise picks each move with its Boltzmann weight; Metropolis's rule then decides.
        chosen = (promise - heat * noises[step]).argmax(axis=1)
        needed = chains.scores + heat * slacks[step]
        # The test for collisions is slow, and can only lower a move's merit.
        (hopeful,) = np.nonzero(merits[np.arange(count), chosen] > needed - 10**-_DECIMALS)
        tested = hopeful, chosen[hopeful]
        cramped = cramping(moves.outlines, tested, clearances)
        scores = (merits[tested] - penalty * cramped).round(_DECIMALS)
        for index in np.flatnonzero(scores > needed[hopeful]).tolist():
            chain = hopeful[index]
            _make(flat, chains, moves, (chain, chosen[chain]))
            chains.scores[chain] = scores[index]
            if (merit := scores[index] - (cramped[index] > 0)) > best[chain][0]:
                best[chain] = merit, Tree(hinges[chain].tolist(), tails[chain].copy())
        if step % max(4, rounds // _CULLS) == 3:
            worst, *_, leader = np.argsort(chains.scores, kind="stable")
            for state in (hinges, cuts, beyond, tails, chains.scores):
                state[worst] = state[leader]
    return [tree for _, tree in sorted(dict(best).items(), reverse=True) if tree.hinges]


def _proposed(flat: Flattened, chains: _Chains, slots: Ints, picks: Floats) -> _Moves:
    """`slots` choose among the cuts, and `picks`, from 0 to 1, among the hinges on their paths."""
    tails, beyond, row = chains.tails, chains.beyond, np.arange(len(slots))[:, None]
    joined = chains.cuts[row, slots]
    first, second = flat.face[2 * joined], flat.face[2 * joined + 1]
    on_path = beyond[row, first] ^ beyond[row, second]
    move_of, passed = np.divmod(np.flatnonzero(on_path), on_path.shape[2])
    counts = np.bincount(move_of)
    hinge = passed[counts.cumsum() - counts + (picks.ravel() * counts).astype(np.int64)]
    hinge = hinge.reshape(slots.shape)
    loose, side = beyond[row, :, hinge], 2 * joined + beyond[row, second, hinge]
    heads = tails.take(flat.following, axis=1)
    tail, mate_head = tails[row, side], heads[row, side ^ 1]
    turn = (tails[row, side ^ 1] - mate_head) / (heads[row, side] - tail)
    turn /= np.abs(turn)

    edges = chains.cuts[:, None].repeat(_MOVES, axis=1)
    edges[row, np.arange(_MOVES), slots] = chains.hinges[row, hinge]
    sides = np.concatenate([2 * edges, 2 * edges + 1], axis=2)
    first_faces = np.arange(0, loose.size, loose.shape[2]).reshape(*slots.shape, 1)
    moving = loose.take(first_faces + flat.face.take(sides))
    sides += row[..., None] * len(flat.face)
    outlines = Outlines(tails, heads, edges, sides, moving, turn, mate_head - tail * turn)
    return _Moves(joined, hinge, on_path, loose, outlines)


def _make(flat: Flattened, chains: _Chains, moves: _Moves, move: tuple[int, int]) -> None:
    chain, outlines, hinge = move[0], moves.outlines, moves.hinge[move]
    tails, moved = chains.tails[chain], moves.loose[move][flat.face]
    tails[moved] = tails[moved] * outlines.turn[move] + outlines.shift[move]
    moves.on_path[move][hinge] = False
    chains.beyond[chain] ^= moves.loose[move][:, None] & moves.on_path[move]
    chains.cuts[chain], chains.hinges[chain, hinge] = outlines.edges[move], moves.joined[move]


def _grow(flat: Flattened, costs: Floats) -> tuple[Ints, Ints, NDArray[np.bool_], Points]:
    """The cheapest tree: its hinges, cuts, (faces, hinges) which lie beyond each, and tails."""
    tails = flat.tails.copy()
    beyond = np.zeros((len(flat.rings), len(flat.rings) - 1), dtype=bool)
    hinges: list[int] = []
    placed, waiting = {0}, sorted((costs[side // 2], side) for side in flat.rings[0])
    while waiting:
        _, side = heappop(waiting)
        if (face := flat.face[side ^ 1]) in placed:
            continue
        tails[flat.rings[face]] = flat.joined(side ^ 1, tails[flat.following[side]], tails[side])
        beyond[face] = beyond[flat.face[side]]
        beyond[face, len(hinges)] = True
        hinges.append(side // 2)
        placed.add(face)
        for onward in flat.rings[face]:
            heappush(waiting, (costs[onward // 2], onward))
    return np.array(hinges), np.delete(np.arange(len(costs)), hinges), beyond, tails
