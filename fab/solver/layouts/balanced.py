"""Layouts in which the faces round every corner total their share (Bosch, Fathauer, Segerman)."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, gcd

import numpy as np
from msgspec import Struct

from fab.arrays import Ints
from fab.model import Value
from fab.solids import Reading, Solid
from fab.solver.layouts.sites import Sites, site_faces
from fab.solver.layouts.standard import standard_ranks
from fab.solver.layouts.swaps import Swaps
from fab.solver.layouts.tiling import tiled_ranks
from fab.words import joined_with_and

_STEPS_A_PAIR = 6
_MOST_STEPS = 15_000
_STEPS_WITH_NEIGHBORS = 1000
# Keeps every sum of squares well inside 64 bits.
_WIDEST_SPAN = 1000


class _Levels(Struct, frozen=True, eq=False):
    """The rising values as `lowest + unit * levels`."""

    lowest: int
    unit: int
    levels: Ints
    by_rank: bool

    @property
    def weights(self) -> Ints:
        """Centred on 0. One level is `len(levels)` wide."""
        return len(self.levels) * self.levels - self.levels.sum()


def balanced_ranks(
    solid: Solid, reading: Reading, sites: Sites, rising: Sequence[Value]
) -> tuple[Ints, tuple[str, ...]]:
    """For each site the rank of its value, and a note on how well they balance."""
    scale = _scale(rising, paired=sites.opposite is not None)
    consecutive = (scale.levels == np.arange(len(sites))).all()
    if solid.isohedral and consecutive and (tiled := tiled_ranks(solid.polyhedron)) is not None:
        ranks = tiled[list(site_faces(reading))]
    else:
        ranks = _searched(sites, scale.weights[standard_ranks(solid, reading, sites, rising)])
    return ranks, (_note(sites, scale, ranks),) if len(sites.corners) else ()


def _scale(rising: Sequence[Value], *, paired: bool) -> _Levels:
    """The values themselves where they can be added and paired evenly, and else their ranks."""
    numbers = np.array([value for value in rising if isinstance(value, int)])
    if len(numbers) == len(rising):
        unit = gcd(*np.diff(numbers).tolist()) or 1
        levels = (numbers - numbers[0]) // unit
        if levels[-1] <= _WIDEST_SPAN and not (paired and np.ptp(levels + levels[::-1])):
            return _Levels(int(numbers[0]), unit, levels, by_rank=False)
    return _Levels(1, 1, np.arange(len(rising)), by_rank=True)


def _searched(sites: Sites, start: Ints) -> Ints:
    """The corners come first. Each face's neighbours balance too where that costs them nothing."""

    def cost(weights: Ints) -> tuple[int, int]:
        return int(((sites.corners @ weights) ** 2).sum()), int(
            ((sites.adjacent @ weights) ** 2).sum()
        )

    count = len(sites)
    steps = min(_STEPS_A_PAIR * count**2, _MOST_STEPS)
    both = np.concatenate([sites.corners, sites.adjacent])
    best, least = start, cost(start)
    for groups, allowance in ((both, min(steps, _STEPS_WITH_NEIGHBORS)), (sites.corners, steps)):
        swaps = Swaps(groups, sites.opposite, start)
        for _ in swaps.wander(allowance):
            at_corners = swaps.totals[: len(sites.corners)]
            if at_corners @ at_corners <= least[0] and (now := cost(swaps.weights)) < least:
                best, least = swaps.weights.copy(), now
                if _perfect(swaps.totals, count):
                    break
        if _perfect(sites.corners @ best, count):
            break
    return np.argsort(np.argsort(best, kind="stable"))


def _perfect(totals: Ints, level: int) -> bool:
    return bool((np.abs(totals) < level).all())


def _note(sites: Sites, scale: _Levels, ranks: Ints) -> str:
    count, weights = len(sites), scale.weights[ranks]
    values = scale.lowest + scale.unit * scale.levels[ranks]
    ranked = f", counting the values by rank from 1 to {count}," if scale.by_rank else ""
    totals = _totals(sites.corners, values)
    if _perfect(sites.corners @ weights, count):
        note = f"The layout{ranked} is perfectly balanced: corners total {totals}"
        if _perfect(sites.adjacent @ weights, count):
            note += f", and each face's neighbours {_totals(sites.adjacent, values)}"
        return f"{note}."
    mean = Fraction(int(scale.levels.sum()), count)
    off = [
        max(floor(size * mean) - total, total - ceil(size * mean))
        for size, total in zip(sites.corners.sum(axis=1), sites.corners @ scale.levels[ranks])
    ]
    return (
        f"No perfect balance was found. In the best layout{ranked} corners total {totals}; "
        f"{np.count_nonzero(off)} of {len(off)} miss their share, by at most "
        f"{max(off) * scale.unit}."
    )


def _totals(groups: Ints, values: Ints) -> str:
    """Such as "46 or 47 (3 faces) and 77 or 78 (5 faces)"."""
    sizes, totals = groups.sum(axis=1), groups @ values
    parts = []
    for size in sorted(set(sizes.tolist())):
        found = sorted(set(totals[sizes == size].tolist()))
        span = " or ".join(map(str, found)) if len(found) < 3 else f"{found[0]} to {found[-1]}"
        parts.append(f"{span} ({size} faces)" if np.ptp(sizes) else span)
    return joined_with_and(parts)
