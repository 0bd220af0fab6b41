"""What to do with the files, in words that the summary and the report share."""

from collections.abc import Collection
from math import ceil

from msgspec import Struct

from fab.making.file_names import plate_files
from fab.model import BuiltSet
from fab.model.mould import FREEBOARD_MM

_SPARE = 1.15
"""Some of a mix always stays in the cup."""


class Advice(Struct, frozen=True):
    title: str
    facts: tuple[str, ...]
    """A sentence each."""
    steps: tuple[str, ...] = ()
    """To be numbered."""


def advice(built: BuiltSet, formats: Collection[str]) -> list[Advice]:
    """For a user who has the files of these formats."""
    return [
        *([_printing(built)] if "3mf" in formats else []),
        *([_casting(built)] if built.moulds else []),
    ]


def _printing(built: BuiltSet) -> Advice:
    usual, prusa = plate_files(built, 1)
    if built.spec.output.printer == "resin":
        return Advice(
            "Printing",
            (
                f"Open the STLs, or {usual} for them all ({prusa} in PrusaSlicer).",
                "For a fair die, print it solid: do not hollow it.",
            ),
        )
    raised = any(die.design.art.relief == "raised" for die in built.dice)
    supports = "supports only under raised marks" if raised else "no supports or brim"
    return Advice(
        "Printing",
        (
            f"Open {usual} in Bambu Studio, OrcaSlicer or Cura, and {prusa} in PrusaSlicer.",
            "For a fair die, print it solid, with a random seam, one material for body and ink, "
            f"and {supports}. The 3MFs ask for 100% infill; with an STL, set it yourself.",
            f"Bambu Studio and OrcaSlicer will use {built.spec.output.layer_height:g} mm layers, "
            "whatever your profile says. To change that, set `layer_mm` under [output].",
        ),
    )


def _casting(built: BuiltSet) -> Advice:
    facts = [
        f"{f'Mould {number}' if built.moulds[1:] else 'The mould'} holds "
        f"{', '.join(cavity.die for cavity in mould.cavities)}. It takes "
        f"{mould.silicone_ml:.0f} ml of silicone: mix {ceil(_SPARE * mould.body_ml)} ml for the "
        f"body and {ceil(_SPARE * mould.lid_ml)} ml for the lid, to have some to spare. Each "
        f"casting takes {mould.resin_ml:.1f} ml of resin: mix {ceil(_SPARE * mould.resin_ml)} ml."
        for number, mould in enumerate(built.moulds, 1)
    ]
    steps = (
        "Print and polish the masters. Print the base and the wall with no supports.",
        "Stick each master on the pedestal of its shape, lowest number down.",
        "Stand the wall in the base's groove, and tape round the joint.",
        f"Pour the body to {FREEBOARD_MM:g} mm below the rim, and let it cure.",
        "Turn it over and pull off the base. Leave the masters in, and trim any thin skirt.",
        "Coat the silicone with mould release, and pour the lid in the same way.",
        "Once it has cured, push it out of the wall's wide end, and take out the masters.",
        "To cast, overfill each cavity a little with resin, and lower the lid onto its keys.",
    )
    return Advice("Making the mould", tuple(facts), steps)
