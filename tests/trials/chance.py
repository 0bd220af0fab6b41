"""Seeded choices of a config's keys."""

import random


class Chance(random.Random):
    def between(self, low, high):
        """Evenly on a log scale, so that small amounts are tried as often as large ones."""
        return round(low * (high / low) ** self.random(), 2)

    def some(self, options):
        """Each option is its odds and its value."""
        return {key: value for key, (odds, value) in options.items() if self.random() < odds}
