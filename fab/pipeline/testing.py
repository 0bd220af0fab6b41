"""Whether recorded throws fit the odds that their dice should have."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from os import PathLike
from pathlib import Path

from msgspec import Struct

from fab import limits
from fab.chances.distribution import Distribution
from fab.chances.goodness import ALARM, chance_of_straying, least_caught, p_value
from fab.chances.records import read_throws
from fab.config.files import ConfigSource
from fab.errors import BadInput, FabError, reading_files, under_key
from fab.pipeline.rolling import rolls

_RAREST = Fraction(1, 200)
"""Rarer results are counted with their neighbours, or one lucky throw would swamp the rest."""


class Tallied(Struct, frozen=True):
    """One result, or a run of rare ones."""

    first: int
    last: int
    count: int
    expected: float
    stands_out: bool
    """Whether it strays further than any result would in 99 fair records of 100."""

    @property
    def name(self) -> str:
        return str(self.first) + f" to {self.last}" * (self.last > self.first)


class Bias(Struct, frozen=True):
    """The least excess of one result that so many throws catch four times in five."""

    result: str
    fair_chance: float
    biased_chance: float


class FitOfThrows(Struct, frozen=True):
    throws: int
    p_value: float
    """How often dice with the target's odds would stray at least as far."""
    fits: bool
    like: str
    results: tuple[Tallied, ...]
    """Those that the target cannot give come last."""
    least_bias_caught: Bias | None
    """None where the throws are too few to catch any."""
    read_as: str
    notes: tuple[str, ...]


def test(
    throws: str | PathLike[str] | Iterable[int] | Mapping[int, int],
    like: str | Mapping[int, int],
    *,
    dice: ConfigSource | None = None,
    count: str | None = None,
) -> FitOfThrows:
    """`throws` is a file, a list of results, or a tally. The rest are as for `rolls`."""
    with under_key("--like" * (dice is None and count is None)):
        wanted = rolls(like, dice=dice, count=count)
    odds, notes = wanted.distribution, wanted.notes
    if isinstance(throws, str | PathLike):
        seen, is_tally = _read(Path(throws), odds)
    else:
        seen, is_tally = Counter(throws), isinstance(throws, Mapping)
    if min(seen.values(), default=0) < 0 or not (total := seen.total()):
        raise BadInput("there are no throws, or a count is below 0", "Check the record")
    limits.require_at_most(total, limits.THROWS, "throws", "Test fewer")
    for top in (10, 100):
        if odds == Distribution.of(range(1, top + 1)) and seen[0] and not seen[top]:
            seen[top] = seen.pop(0)
            notes += (f"0 was read as {top}.",)
    (bands, chances), possible = banded(odds), set(odds.outcomes)
    counts = [sum(seen[each] for each in band) for band in bands]
    results = [
        Tallied(band[0], band[-1], n, total * chance, _stands_out(n, total, chance, len(bands)))
        for band, n, chance in zip(bands, counts, chances)
    ]
    impossible = [
        Tallied(o, o, n, 0, True) for o, n in sorted((+seen).items()) if o not in possible
    ]
    p = 0.0 if impossible else p_value(counts, chances)
    likeliest = chances.index(max(chances))
    caught = least_caught(total, chances, likeliest)
    bias = Bias(results[likeliest].name, chances[likeliest], caught) if caught else None
    form = "tally" if is_tally else "list"
    return FitOfThrows(
        total, p, p >= ALARM, wanted.notation, (*results, *impossible), bias, form, notes
    )


# Or pytest would take it for a test, wherever it is imported by name.
test.__test__ = False  # type: ignore[attr-defined]


def _read(path: Path, odds: Distribution) -> tuple[Counter[int], bool]:
    # Only the numbers matter, so a heading in another encoding does no harm.
    with reading_files(), path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(limits.RECORD_BYTES + 1)
    try:
        size = max(len(text), path.stat().st_size)
        limits.require_at_most(size, limits.RECORD_BYTES, "bytes", "Tally the throws")
        if "\0" in text:
            raise BadInput("the file is not UTF-8 text", "Save it as CSV UTF-8, or as UTF-8 text")
        return read_throws(text, odds.outcomes)
    except FabError as error:
        error.file = path
        raise


def banded(odds: Distribution) -> tuple[list[list[int]], tuple[float, ...]]:
    """Runs of results, and the chance of each."""
    bands: list[list[int]] = [[]]
    gathered, enough = 0, _RAREST * odds.total
    for outcome, weight in odds.items():
        if gathered >= enough:
            bands.append([])
            gathered = 0
        bands[-1].append(outcome)
        gathered += weight
    if gathered < enough:
        bands[-2:] = [bands[-2] + bands[-1]]
    weights = dict(odds.items())
    return bands, tuple(sum(weights[each] for each in band) / odds.total for band in bands)


def _stands_out(count: int, throws: int, chance: float, among: int) -> bool:
    """The square is a quick way to pass over what plainly does not."""
    is_far = (count - throws * chance) ** 2 > 4 * throws * chance * (1 - chance)
    return bool(is_far and chance_of_straying(count, throws, chance) * among < ALARM)
