"""Exact distributions of rolls, in integers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from math import gcd
from typing import TYPE_CHECKING

from msgspec import Struct

from fab import limits

if TYPE_CHECKING:
    from flint import fmpz_poly

_PAIRS_BY_HAND = 50_000
"""Past this many, loading FLINT to multiply polynomials is quicker."""


class Distribution(Struct, frozen=True, dict=True):
    """Outcomes in rising order with weights in lowest terms, so equal odds compare equal."""

    outcomes: tuple[int, ...]
    weights: tuple[int, ...]

    @staticmethod
    def weighted(weights: Mapping[int, int]) -> "Distribution":
        outcomes = sorted(outcome for outcome, weight in weights.items() if weight)
        common = gcd(*weights.values())
        return Distribution(tuple(outcomes), tuple(weights[each] // common for each in outcomes))

    @staticmethod
    def of(rolls: Iterable[int]) -> "Distribution":
        """Each of `rolls` is equally likely."""
        return Distribution.weighted(Counter(rolls))

    @staticmethod
    def of_polynomial(polynomial: "fmpz_poly", lowest: int) -> "Distribution":
        return Distribution.weighted(dict(enumerate(map(int, polynomial.coeffs()), lowest)))

    def polynomial(self) -> "fmpz_poly":
        """The weights as coefficients, with the lowest outcome's as the constant."""
        from flint import fmpz_poly

        coefficients = [0] * self.span
        for outcome, weight in self.items():
            coefficients[outcome - self.outcomes[0]] = weight
        return fmpz_poly(coefficients)

    @cached_property
    def total(self) -> int:
        return sum(self.weights)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(outcome * weight for outcome, weight in self.items()), self.total)

    @property
    def span(self) -> int:
        """How many whole numbers lie from the lowest outcome to the highest."""
        return self.outcomes[-1] - self.outcomes[0] + 1

    def items(self) -> Iterable[tuple[int, int]]:
        return zip(self.outcomes, self.weights)

    def chances(self) -> dict[int, Fraction]:
        return {outcome: Fraction(weight, self.total) for outcome, weight in self.items()}

    def first_difference(self, other: "Distribution") -> tuple[int, Fraction, Fraction]:
        """The lowest roll whose chance differs, and its chance in each."""
        both = self.chances(), other.chances()
        roll = min(each for each in both[0] | both[1] if both[0].get(each) != both[1].get(each))
        return roll, both[0].get(roll, Fraction()), both[1].get(roll, Fraction())

    def __add__(self, other: "Distribution") -> "Distribution":
        """The sum of one roll of each."""
        pairs = len(self.outcomes) * len(other.outcomes)
        if pairs > max(_PAIRS_BY_HAND, self.span + other.span):
            lowest = self.outcomes[0] + other.outcomes[0]
            return Distribution.of_polynomial(self.polynomial() * other.polynomial(), lowest)
        sums: Counter[int] = Counter()
        for first, first_weight in self.items():
            for second, second_weight in other.items():
                sums[first + second] += first_weight * second_weight
        return Distribution.weighted(sums)

    def require_addable(self, other: "Distribution") -> None:
        most = min(len(self.outcomes) * len(other.outcomes), self.span + other.span - 1)
        limits.require_at_most(
            most, 2 * limits.TARGET_OUTCOMES, "possible totals", "Check the faces"
        )

    def without(self, rerolled: Iterable[int]) -> "Distribution":
        """What is left when these outcomes are thrown again."""
        dropped = set(rerolled)
        return Distribution.weighted({o: w for o, w in self.items() if o not in dropped})
