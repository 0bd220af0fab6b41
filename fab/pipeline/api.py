"""Built dice as a program or a notebook wants them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from fab.chances.distribution import Distribution
from fab.config.files import ConfigSource
from fab.config.loading import spec_of, with_formats
from fab.model import BuiltDie, BuiltSet, Mesh, Value
from fab.pipeline.building import make_set
from fab.pipeline.folder import Placed, usual_folder
from fab.pipeline.writing import write
from fab.progress import Progress, silent

if TYPE_CHECKING:
    from trimesh import Trimesh

    from fab.pipeline.second_core import SecondCore


class FinishedDie(Struct, frozen=True):
    built: BuiltDie
    """Its design, checks, figures and notes."""

    @property
    def values(self) -> tuple[Value, ...]:
        return self.built.design.die.values

    @property
    def distribution(self) -> Distribution | None:
        """None where a face is a word or symmetry does not give the odds."""
        return self.built.design.die.distribution

    @property
    def mesh(self) -> "Trimesh":
        """As in the STL."""
        return _trimesh(self.built.master)

    @property
    def parts(self) -> tuple["Trimesh", dict[str, "Trimesh"]]:
        """The body, and the ink of each colour, round the die's centre."""
        built = self.built
        inks = {ink: _trimesh(part.mesh) for ink, part in built.coloured.items()}
        return _trimesh(built.body), inks

    @property
    def solid(self) -> Any:
        """As in the STEP file, as a CadQuery solid. Needs the extra `step`."""
        from fab.outputs.step import cadquery_solid

        return cadquery_solid(self.built)

    def __repr__(self) -> str:
        return f"<{self.built.design.name}: {' '.join(map(str, self.values))}>"

    def _repr_png_(self) -> bytes:
        return _picture([self.built], 400)


@dataclass(frozen=True, repr=False)
class DiceSet(Mapping[str, FinishedDie]):
    """The dice by name."""

    built: BuiltSet

    @property
    def total(self) -> Distribution | None:
        """The sum after rerolls, where `[together]` asks for one."""
        return self.built.total

    def __getitem__(self, name: str) -> FinishedDie:
        return FinishedDie({die.design.name: die for die in self.built.dice}[name])

    def __iter__(self) -> Iterator[str]:
        return (die.design.name for die in self.built.dice)

    def __len__(self) -> int:
        return len(self.built.dice)

    def __repr__(self) -> str:
        return repr(list(self.values()))

    def _repr_png_(self) -> bytes:
        return _picture(self.built.dice, 720)


@dataclass(frozen=True, repr=False)
class WrittenSet(DiceSet):
    placed: Placed
    """`placed.written` lists the files."""


def make(config: ConfigSource, progress: Progress = silent) -> DiceSet:
    """Solve, model and check dice, writing nothing. `config` is a file, or its tables as a dict."""
    return DiceSet(make_set(spec_of(config), progress))


def build(
    config: ConfigSource,
    out: str | Path | None = None,
    formats: str | Sequence[str] | None = None,
    progress: Progress = silent,
    spare: "SecondCore | None" = None,
) -> WrittenSet:
    """Make the dice and write them to `out`, by default `out/<config name>/`.

    `spare` takes a share of the work.
    """
    spec = spec_of(config) if formats is None else with_formats(spec_of(config), formats)
    folder = usual_folder(spec) if out is None else Path(out).expanduser()
    built = make_set(spec, progress, spare=spare)
    return WrittenSet(built, write(built, folder, progress, spare))


def _trimesh(mesh: Mesh) -> "Trimesh":
    from trimesh import Trimesh

    return Trimesh(mesh.vertices.copy(), mesh.triangles.copy(), process=False)


def _picture(dice: Sequence[BuiltDie], width: int) -> bytes:
    from fab.outputs.render import picture

    return picture(dice, width, 400)
