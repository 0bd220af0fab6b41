"""The names of the files that other files speak of."""

from fab.model import BuiltSet


def picture_file(built: BuiltSet) -> str:
    return f"{built.spec.name}.png"


def plate_files(built: BuiltSet, number: int) -> tuple[str, str]:
    """For most slicers, and for PrusaSlicer."""
    stem = built.spec.name + f".plate-{number}" * (number > 1)
    return f"{stem}.3mf", f"{stem}.prusa.3mf"


def mould_file(built: BuiltSet, number: int, part: str) -> str:
    return f"{built.spec.name}.mould{f'-{number}' * (number > 1)}-{part}.stl"
