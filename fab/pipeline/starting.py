"""What a newcomer starts from: the example configs and the list of shapes."""

import shutil
from pathlib import Path

from msgspec import Struct

from fab import limits
from fab.config.files import examples
from fab.config.loading import load
from fab.errors import BadInput, Unmet, suggest
from fab.solids import find_reading, find_solid
from fab.solids.catalogue import member_name, members


class Shape(Struct, frozen=True):
    name: str
    faces: int
    """Those that it lands on."""
    isohedral: bool
    fair: bool
    read: str
    chiral: bool
    proportions: dict[str, float]
    """Each that can be changed, with its default."""
    other_names: tuple[str, ...]
    face_counts: tuple[int, ...]
    """Those of the whole family."""


def shapes(faces: int | None = None) -> list[Shape]:
    """One member of each family: the usual one, or the one with that many faces."""
    limits.require_at_most(faces or 0, limits.FACES, "faces", "Ask for fewer", key="--faces")
    found = []
    for family, count in members(faces):
        solid = find_solid(member_name(family, count))
        found.append(
            Shape(
                solid.name,
                count,
                solid.isohedral,
                solid.fair,
                find_reading(solid).name,
                family.chiral,
                dict(family.proportions(count)),
                family.other_names,
                tuple(family.counts),
            )
        )
    return found


def describe_examples() -> dict[str, str]:
    """Each example's opening comment."""
    return {
        name: path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for name, path in examples().items()
    }


def new(example: str, folder: str | Path = ".") -> list[Path]:
    """Copy an example, with the files that it uses, into a folder. Nothing is overwritten."""
    known = examples()
    source = known.get(example.strip().casefold().removesuffix(".toml"))
    if not source:
        raise BadInput(
            f'there is no example "{example}"', suggest(example, known, "`fab new` lists them")
        )
    own = [path for path in load(source).sources if path.is_relative_to(source.parent)]
    copies = {Path(folder) / path.relative_to(source.parent): path for path in own}
    for copy, original in copies.items():
        if copy.exists() and (copy.is_dir() or copy.read_bytes() != original.read_bytes()):
            raise Unmet(f"{copy} is already here, and differs", "Move it, or use another folder")
    for copy, original in copies.items():
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
    return list(copies)
