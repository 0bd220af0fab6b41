"""The moulds' part of the JSON."""

from msgspec import Struct

from fab.making.file_names import mould_file
from fab.model import BuiltSet


class HousingFigures(Struct, frozen=True):
    base: str
    wall: str
    """The names of its files."""
    dice: tuple[str, ...]
    body_ml: float
    lid_ml: float
    resin_ml: float
    wall_z_mm: float
    floor_z_mm: float
    fill_z_mm: float


class MouldFigures(Struct, frozen=True):
    silicone_ml: float
    resin_ml: float
    """Both for all the moulds together, with nothing to spare."""
    places: dict[str, list[list[float]]]
    """For each die, the matrix that carries its plain STL onto its base."""
    housings: tuple[HousingFigures, ...]


def mould_figures(built: BuiltSet) -> MouldFigures | None:
    moulds = built.moulds
    if not moulds:
        return None
    housings = (
        HousingFigures(
            mould_file(built, number, "base"),
            mould_file(built, number, "wall"),
            tuple(cavity.die for cavity in mould.cavities),
            *(round(ml, 1) for ml in (mould.body_ml, mould.lid_ml, mould.resin_ml)),
            *(round(z, 3) for z in (mould.wall_z, mould.floor_z, mould.fill_z)),
        )
        for number, mould in enumerate(moulds, 1)
    )
    cavities = [cavity for mould in moulds for cavity in mould.cavities]
    return MouldFigures(
        round(sum(mould.silicone_ml for mould in moulds), 1),
        round(sum(mould.resin_ml for mould in moulds), 2),
        {cavity.die: (cavity.stl_to_base.round(9) + 0).tolist() for cavity in cavities},
        tuple(housings),
    )
