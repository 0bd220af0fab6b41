"""From a die's values to a Die, with each value on its site and its conditions checked."""

from collections.abc import Sequence

from msgspec.structs import replace

from fab.errors import BadInput, Unmet
from fab.model import Die, DieSpec, Goal, Value
from fab.solver.layouts import lay_out


def on_every_site(die: DieSpec, values: Sequence[Value]) -> tuple[Value, ...]:
    """On a d7, each of the seven values goes on two faces."""
    return tuple([value for value in values for _ in range(len(die.reading.sites) // len(values))])


def is_inexact(goal: Goal, die: DieSpec) -> bool:
    """Whether the die must settle for the nearest odds."""
    return goal.nearest and die.solid.outcomes % goal.target.distribution.total != 0


def placed(spec: DieSpec, faces: Sequence[Value]) -> Die:
    """With no faces it takes the usual ones."""
    values, notes = faces or on_every_site(spec, spec.solid.usual_values), tuple[str, ...]()
    if not spec.reading.adds:
        values, notes = lay_out(spec.solid, spec.reading, values, spec.numbering.layout)
    die = Die(spec.name, spec.solid, spec.reading, tuple(values), None, notes)
    if goal := spec.numbering.goal:
        inexact = is_inexact(goal, spec)
        die = replace(die, near=goal.target) if inexact else replace(die, target=goal.target)
    _require_equally_many(die, spec.numbering.equally_many_faces_with)
    if spec.numbering.opposite_rolls_total is not None:
        _require_opposites(die, spec.numbering.opposite_rolls_total)
    return die


def _require_equally_many(die: Die, counted: Sequence[int]) -> None:
    if len({die.values.count(value) for value in counted}) > 1:
        counts = ", ".join(f"{die.values.count(value)} with {value}" for value in counted)
        raise Unmet(
            f"the {die.reading.kind}s are not equally many: {counts}",
            "Change the values or this list",
            key="equally_many_faces_with",
        )


def _require_opposites(die: Die, total: int) -> None:
    key = "opposite_rolls_total"
    if not die.reading.opposite_rows:
        raise BadInput(f"the {die.solid.name} has no opposite faces", "Leave this out", key=key)
    for roll, row in zip(die.rolls, die.reading.opposite_rows):
        opposite = die.rolls[row]
        if roll == opposite and isinstance(roll, str):
            continue
        if isinstance(roll, str) or opposite != total - roll:
            raise Unmet(
                f"{roll} lies opposite {opposite}, and they do not total {total}",
                "Change the total, the values or the layout",
                key=key,
            )
