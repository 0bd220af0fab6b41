"""A config's dice, for notation to throw by name."""

from collections.abc import Iterator, Mapping

from fab.chances.distribution import Distribution
from fab.chances.nearness import error_sentence
from fab.config.files import ConfigSource
from fab.config.loading import spec_of
from fab.errors import BadInput, suggest
from fab.model import REROLL, Die, FaceArt, distribution_of
from fab.pipeline.numbering import solve_set
from fab.progress import Progress


class OwnDice(Mapping[str, Distribution]):
    """A die's odds are worked out when it is thrown, so one that has none hinders no other."""

    def __init__(self, dice: Mapping[str, tuple[Die, FaceArt]], counted: str | None) -> None:
        self._dice, self._counted = dice, counted and _countable(dice, counted)
        self.notes: dict[str, None] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._dice)

    def __len__(self) -> int:
        return len(self._dice)

    def __getitem__(self, name: str) -> Distribution:
        die, art = self._dice[name]
        if not die.solid.fair:
            raise BadInput(f"the faces of {name} are not all alike", "See `fab odds` for its odds")
        if die.near and die.distribution:
            self.notes[f"{name}: {error_sentence(die.distribution, die.near)}"] = None
        if die.zero_is_highest and die.solid.digits == 1 and not self._counted:
            self.notes[f"{name}: its 0 counts as 0 here, not as 10."] = None
        if self._counted and self._counted in art.symbols:
            odds = art.symbol_odds(die, self._counted)
        elif self._counted:
            hits = [roll if roll == REROLL else int(roll == self._counted) for roll in die.rolls]
            odds = distribution_of(hits)
        else:
            odds = die.distribution
        if not odds:
            some = ", ".join(_names(self._dice))[:200]
            raise BadInput(
                f"{name} has faces that are not numbers", f"Add --count with one of {some}"
            )
        return odds


def own_dice(config: ConfigSource, counted: str | None, progress: Progress) -> OwnDice:
    spec = spec_of(config)
    with spec.origins.blamed():
        solved = solve_set(spec, progress).dice
    return OwnDice({d.name: (d, wanted.art) for d, wanted in zip(solved, spec.dice)}, counted)


def _names(dice: Mapping[str, tuple[Die, FaceArt]]) -> list[str]:
    """The symbols, then the faces that are plain words."""
    symbols = [name for _, art in dice.values() for name in art.symbols]
    faces = [face for die, _ in dice.values() for face in die.values if isinstance(face, str)]
    words = [face for face in faces if face and face != REROLL and not (symbols and "{" in face)]
    return list(dict.fromkeys([*symbols, *words]))


def _countable(dice: Mapping[str, tuple[Die, FaceArt]], counted: str) -> str:
    names, wanted = _names(dice), counted.strip("{} ")
    for name in [wanted] * (wanted in names) + names:
        if name.casefold() == wanted.casefold():
            return name
    known = f"Use one of {', '.join(names)[:200]}" if names else "Name symbols in [symbols]"
    cause = f'these dice have no symbol or word "{wanted[:40]}"'
    raise BadInput(cause, suggest(wanted, names, known), key="--count")
