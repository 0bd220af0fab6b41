"""What must be on these dice for their sum to roll like the target?"""

from collections.abc import Iterator
from functools import cached_property
from math import prod

from fab import limits
from fab.chances.distribution import Distribution
from fab.errors import Unmet
from fab.solver.placing import on_every_site, placed
from fab.solver.questions import Answer, Faces, OddsQuestion, is_ordinary
from fab.solver.steps import Meter, Tick
from fab.solver.sums.polynomials import quotient
from fab.solver.sums.renumbering import Unnumbered, faces_needed, obstacle, renumberings
from fab.solver.sums.shares import Range, shares


class SumQuestion(OddsQuestion, frozen=True):
    @cached_property
    def unnumbered(self) -> list[Unnumbered]:
        return [
            Unnumbered(
                die.solid.outcomes,
                die.numbering.low,
                min(die.numbering.high, self.ceiling),
                die.solid.name,
            )
            for die in self.unsolved
        ]

    def answers(self, tick: Tick) -> Iterator[Answer]:
        for faces in self._tens_first(Meter(tick)):
            if not self._objection(faces):
                yield Answer(self, faces)

    def _tens_first(self, meter: Meter) -> Iterator[Faces]:
        """A d00 keeps its tens if it can, and otherwise takes the higher values of like dice."""
        tens = [die for die in self.unsolved if die.solid.digits > 1][:1]
        if not tens or len(self.unsolved) == 1:
            yield from self._numberings(meter)
            return
        place, usual = self.dice.index(tens[0]), tens[0].solid.usual_values
        kinds = dict(zip(self.unsolved, self.unnumbered))
        twins = [at for at, die in enumerate(self.dice) if kinds.get(die) == kinds[tens[0]]]
        can_keep = tens[0].numbering.low <= usual[0] and usual[-1] <= tens[0].numbering.high
        if can_keep:
            given = (*self.given[:place], usual, *self.given[place + 1 :])
            yield from SumQuestion(self.goal, self.dice, given)._numberings(meter)
        for faces in self._numberings(meter):
            alike = [faces[at] for at in twins]
            if not (can_keep and usual in alike):
                moved = dict(zip(sorted(twins, key=place.__eq__), alike))
                yield tuple([moved.get(at, each) for at, each in enumerate(faces)])

    def why_none(self) -> str:
        meter, wanted = Meter(lambda: None), self.goal.target.distribution
        if self._wanted_but_rerolled:
            return f"{self._wanted_but_rerolled[0]} must be rolled, but it is thrown again"
        if not self.unsolved and (total := self._given_total(meter)) != wanted:
            roll, has, needs = total.first_difference(wanted)
            return f"the given faces roll {roll} with chance {has}, where it must be {needs}"
        if self.unsolved and not self.goal.reroll_totals:
            if not (needed := self._needed(wanted, meter)):
                return "whatever is added to the given faces, the sum has other odds"
            if reason := obstacle(needed, self.unnumbered):
                if len(self.dice) == 1 and self.unnumbered[0].size % needed.total:
                    return f"{reason}, so {faces_needed(needed)}"
                return f"leaving the given faces aside, {reason}" if self._given else reason
        if len(self.dice) == 1 and (answer := next(self._numberings(meter), None)):
            return self._objection(answer)
        other = "" if self.goal.allow_standard else " but the ordinary one"
        return f"a search of every numbering{other} found none within the bounds on the faces"

    def _objection(self, answer: Faces) -> str:
        if not self.goal.allow_standard and all(map(is_ordinary, self.dice, answer)):
            return "only the ordinary numbering fits, and it is not allowed"
        wanted = self.dice[0].numbering
        if len(self.dice) == 1 and (
            wanted.opposite_rolls_total is not None or wanted.equally_many_faces_with
        ):
            try:
                placed(self.dice[0], answer[0])
            except Unmet as error:
                return error.cause
        return ""

    def _numberings(self, meter: Meter) -> Iterator[Faces]:
        sides = None if self.goal.reroll_totals else self.goal.target.sides
        whole = not self._given and all(
            len(die.reading.sites) == die.solid.outcomes for die in self.dice
        )
        if not self.unsolved:
            if self._given_total(meter) == self.goal.target.distribution:
                yield self._completed(())
            return
        for total in self._totals(meter):
            if needed := self._needed(total, meter):
                found = renumberings(needed, self.unnumbered, meter, sides, ordinary_last=True)
                yield from found if whole else map(self._completed, found)

    def _completed(self, solved: Faces) -> Faces:
        found = iter(solved)
        return tuple(
            [own or on_every_site(die, next(found)) for die, own in zip(self.dice, self.given)]
        )

    def _given_total(self, meter: Meter) -> Distribution:
        total = Distribution.of([0])
        for part in self._given:
            total.require_addable(part)
            meter.spend(len(total.outcomes) * len(part.outcomes) // 4)
            total += part
        return total.without(self.goal.reroll_totals)

    def _totals(self, meter: Meter) -> Iterator[Distribution]:
        """Each distribution that the sum could have before rerolls, fewest rerolls first."""
        wanted, rerolled = self.goal.target.distribution, sorted(set(self.goal.reroll_totals))
        if not rerolled:
            yield wanted
        elif not self._wanted_but_rerolled:
            limits.require_at_most(
                len(rerolled), limits.FACES, "totals", "Give the faces", key="reroll_totals"
            )
            ways = prod([die.size for die in self.unnumbered] + [p.total for p in self._given])
            for times in range(ways // wanted.total, 0, -1):
                spare = ways - times * wanted.total
                kept = {outcome: weight * times for outcome, weight in wanted.items()}
                for weights in shares(spare, [Range(0, spare)] * len(rerolled)):
                    meter.spend(100 + len(kept) + 5 * len(rerolled))
                    yield Distribution.weighted(kept | dict(zip(rerolled, weights)))

    @cached_property
    def _wanted_but_rerolled(self) -> list[int]:
        return sorted(set(self.goal.reroll_totals) & set(self.goal.target.distribution.outcomes))

    def _needed(self, total: Distribution, meter: Meter) -> Distribution | None:
        """What the unsolved dice must sum to."""
        needed: Distribution | None = total
        for part in self._given:
            needed = needed and quotient(needed, part, meter)
        return needed
