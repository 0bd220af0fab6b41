"""Reading a die's values from its mesh, and working out the rolls from what was read."""

from collections.abc import Sequence
from functools import reduce
from operator import add

from msgspec.structs import replace

from fab.chances.distribution import Distribution
from fab.chances.notation import Target
from fab.model import Check, Design, Die, Element, Goal, Pips, Value, distribution_of
from fab.verify.finding import Showing, Showings, faces_for, mixed_up
from fab.verify.recognition import Reader
from fab.verify.redrawing import Originals
from fab.verify.turned import Sighting, sign_faults
from fab.verify.verdicts import FAULTS_TOLD, verdict
from fab.words import counted

_UNREADABLE = "?"
_NOTHING = Showing([], 0)


def read_back(
    design: Design, showings: Showings, originals: Originals, goal: Goal | None
) -> tuple[Die, list[Check]]:
    """The die with the values that its marks show, and the checks of those against its goal."""
    die, faults = _read(design, dict(showings), originals)
    bare = design.art.marks == "none"
    detail = "it has no marks" if bare else "every value is recognised on the mesh, in its place"
    checks = [verdict("reading", faults, detail)]
    if goal and not (goal.nearest and die.near == goal.target):
        rolls = None if _UNREADABLE in die.values else distribution_of(die.rolls)
        checks.append(_compare("rolls", rolls, goal.target))
    return die, checks


def _read(design: Design, showings: Showings, originals: Originals) -> tuple[Die, list[str]]:
    """Each site is first compared with the value that it should have, which it nearly always is."""
    die, reader = design.die, Reader(design.art, originals)
    values, faults = list(die.values), list(mixed_up(design))
    seen: list[Sighting] = []
    for site, value in enumerate(die.values):
        for face in sorted(faces_for(design, site)):
            showing = showings.pop((site, face), _NOTHING)
            elements = design.art.elements_on(die, site, face)
            if found := reader.sees(showing, elements):
                seen.append((value, elements, found))
            elif len(faults) < FAULTS_TOLD:
                values[site], fault = _instead(reader, die, showing, elements)
                faults.append(f"the {value} {fault}")
            else:
                values[site] = _UNREADABLE
                faults.append(f"the {value} is wrong")
    faults += [
        f"the {die.values[site]} is on a face where it would not be read" for site, _ in showings
    ]
    faults += sign_faults(design, seen)
    return replace(die, values=tuple(values)), list(dict.fromkeys(faults))


def _instead(
    reader: Reader, die: Die, showing: Showing, elements: Sequence[Element]
) -> tuple[Value, str]:
    """What a site shows, where that is not what it should."""
    if any(isinstance(each.content, Pips) and each.content.shape == "round" for each in elements):
        return showing.dimples, f"shows {counted(showing.dimples, 'pip')}"
    if not showing.cuts:
        return _UNREADABLE, "is not shown"
    for other in dict.fromkeys([*die.values, *range(10)]):
        if reader.sees(showing, reader.art.elements(die, other)):
            return other, f"reads as {other}"
    for mirrored, turn in [(True, 1), (False, -1), (False, 1j), (False, -1j)]:
        seen_so = (cut.boundary.mirrored() if mirrored else cut.boundary for cut in showing.cuts)
        cuts = [replace(cut, boundary=b.moved(turn)) for cut, b in zip(showing.cuts, seen_so)]
        if reader.sees(replace(showing, cuts=cuts), elements):
            return _UNREADABLE, "is mirrored" if mirrored else "is turned the wrong way"
    return _UNREADABLE, "differs from its font or picture"


def check_total(
    dice: Sequence[Die], target: Target, reroll_totals: Sequence[int]
) -> tuple[Check, Distribution]:
    """The sum of one roll of every die, with `reroll_totals` thrown again, against the target."""
    rolls = [distribution_of(die.rolls) for die in dice]
    total = reduce(add, filter(None, rolls), Distribution.of([0])).without(reroll_totals)
    return _compare("total", total if all(rolls) else None, target), total


def _compare(name: str, rolls: Distribution | None, target: Target) -> Check:
    if rolls == target.distribution:
        return Check(name, True, f"exactly like {target.text}")
    if rolls is None:
        return Check(name, False, f"not all numbers, so unlike {target.text}")
    roll, got, wanted = rolls.first_difference(target.distribution)
    chances = f"chance {got}, where {target.text} has {wanted}"
    return Check(name, False, f"{roll} comes up with {chances}")
