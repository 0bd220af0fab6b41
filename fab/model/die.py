"""A die as mathematics: a solid, a reading and values, with no millimetres."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from fab.chances.distribution import Distribution
from fab.chances.notation import Target
from fab.solids import Reading, Solid

Value = int | str

REROLL = "reroll"
"""The value of a face on which the die is thrown again."""


class Die(Struct, frozen=True, eq=False, dict=True):
    name: str
    solid: Solid
    reading: Reading
    values: tuple[Value, ...]
    """One for each of the reading's sites."""
    target: Target | None = None
    notes: tuple[str, ...] = ()
    """Sentences for the user, such as how far a layout is from perfect balance."""
    near: Target | None = None
    """In place of `target`, where the die comes only as near as it can."""

    @property
    def zero_is_highest(self) -> bool:
        """Whether it is a usual d10 or d00, whose 0 most games read as ten."""
        numbers = tuple(sorted({value for value in self.values if isinstance(value, int)}))
        return numbers == self.solid.usual_values and numbers[0] == 0 and not self.target

    def written(self, value: Value) -> str:
        """As the die shows it: 00 on a d00."""
        return str(value).zfill(self.solid.digits) if isinstance(value, int) else value

    @cached_property
    def rolls(self) -> tuple[Value, ...]:
        """The result of each rest, in the order of the reading's rows."""
        return rolls_of(self.reading, self.values)

    @property
    def rolls_on_top(self) -> dict[int, Value]:
        """The roll with each face on top. Empty unless it is a sum."""
        tops = self.reading.tops
        return dict(zip(tops, self.rolls)) if self.reading.adds and tops else {}

    @property
    def has_usual_values(self) -> bool:
        return set(self.values) == set(self.solid.usual_values)

    @cached_property
    def distribution(self) -> Distribution | None:
        """After any rerolls. None where a face is a word or symmetry does not give the odds."""
        return distribution_of(self.rolls) if self.solid.fair else None


def value_order(value: Value) -> float:
    """For sorting: numbers from the lowest, and then words as they come."""
    return value if isinstance(value, int) else np.inf


def rolls_of(reading: Reading, values: Sequence[Value]) -> tuple[Value, ...]:
    return tuple((reading.matrix @ np.array(values)).tolist() if reading.adds else values)


def distribution_of(rolls: Sequence[Value]) -> Distribution | None:
    numbers = [roll for roll in rolls if isinstance(roll, int)]
    all_count = numbers and len(numbers) + rolls.count(REROLL) == len(rolls)
    return Distribution.of(numbers) if all_count else None


class Choice(Struct, frozen=True):
    """A search in which the solver picked one solution."""

    table: str
    """The config table whose `solution` key picks another: `together` or `dice.NAME`."""
    dice: tuple[str, ...]
    index: int
    """Which was built, from 1."""
    count: int
    """How many are known."""
    complete: bool
    """Whether there are no more than `count`."""
    command: str
    """The `fab solve` command that lists them."""


class Solved(Struct, frozen=True, eq=False):
    dice: tuple[Die, ...]
    choices: tuple[Choice, ...] = ()
    notes: tuple[str, ...] = ()
    """On the set as a whole, such as whether its cycle is proved best."""
