"""The exact odds of a throw, of ordinary dice or of a config's own."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from fab.chances.distribution import Distribution
from fab.chances.notation import parse_target
from fab.config.files import ConfigSource
from fab.errors import BadInput
from fab.progress import Progress, silent


class Rolls(Struct, frozen=True):
    """An outcome's chance is exactly its weight over the total."""

    notation: str
    distribution: Distribution
    notes: tuple[str, ...] = ()
    """On any die thrown whose odds may not be those that are expected of it."""

    @property
    def outcomes(self) -> tuple[int, ...]:
        return self.distribution.outcomes

    @property
    def weights(self) -> tuple[int, ...]:
        return self.distribution.weights

    @property
    def total(self) -> int:
        return self.distribution.total

    @property
    def mean(self) -> Fraction:
        return self.distribution.mean

    def chance(self, roll: int) -> Fraction:
        return Fraction(dict(self.distribution.items()).get(roll, 0), self.total)

    def at_least(self, roll: int) -> Fraction:
        return Fraction(sum(w for each, w in self.distribution.items() if each >= roll), self.total)

    def as_json(self) -> dict[str, object]:
        figures = {"outcomes": self.outcomes, "weights": self.weights, "total": self.total}
        return figures | {"mean": float(self.mean)} | ({"notes": self.notes} if self.notes else {})


def rolls(
    notation: str | Mapping[int, int],
    *,
    dice: ConfigSource | None = None,
    count: str | None = None,
    progress: Progress = silent,
) -> Rolls:
    """`dice` is a config whose dice may be thrown by name. `count` names a symbol or a word."""
    if dice is None and count is not None:
        raise BadInput("this needs a config's dice", "Add --dice game.toml", key="--count")
    if dice is None:
        target = parse_target(notation)
        return Rolls(target.text, target.distribution)
    from fab.pipeline.own_dice import own_dice

    own = own_dice(dice, count, progress)
    target = parse_target(notation, own)
    return Rolls(target.text, target.distribution, tuple(own.notes))
