"""Laying the dice out on as many printer beds as they need."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from fab.arrays import Floats
from fab.geometry.pose import resting_turn, stand
from fab.model import BuiltDie, Mesh, Output, Part

_GAP_MM = 5
_MARGIN_MM = 5
_TOWER_MM = 50
"""The strip left free for a prime tower. Some slicers move a plate's dice to the middle of the bed,
so they lie there already, with such a strip both behind and in front."""


class PrintedDie(Struct, frozen=True, eq=False):
    """A die as it is printed: on z = 0, with the origin under its middle."""

    name: str
    parts: tuple[Part, ...]
    """The body, then its inks."""
    extent: Floats
    """Width and depth."""
    copies: int

    @property
    def height(self) -> float:
        return float(self.parts[0].mesh.vertices[:, 2].max())


class BedPlace(Struct, frozen=True):
    printed: PrintedDie
    name: str
    """The die's name, with a number if it has copies."""
    x: float
    y: float


Plate = tuple[BedPlace, ...]


def as_printed(dice: Sequence[BuiltDie]) -> list[PrintedDie]:
    return [_as_printed(die) for die in dice]


def filaments(printed_dice: Sequence[PrintedDie]) -> list[str]:
    """Each colour once, in the order of first use. Every plate numbers them alike."""
    return list(dict.fromkeys(part.color for printed in printed_dice for part in printed.parts))


def lay_out(printed_dice: Sequence[PrintedDie], bed: tuple[float, float]) -> list[Plate]:
    """Rows of dice, the deepest first. A die that fits no row has a plate to itself."""
    room = _room(printed_dice, bed)
    plates: list[list[list[BedPlace]]] = []
    alone: list[Plate] = []
    row_width = plate_depth = np.inf
    for printed in sorted(printed_dice, key=lambda each: -round(each.extent[1], 3)):
        width, depth = printed.extent.tolist()
        for copy in range(1, printed.copies + 1):
            name = f"{printed.name} ({copy})" if printed.copies > 1 else printed.name
            if (printed.extent > room).any():
                alone.append((BedPlace(printed, name, bed[0] / 2, bed[1] / 2),))
                continue
            if row_width + width > room[0]:
                if plate_depth + depth > room[1]:
                    plates.append([])
                    plate_depth = 0
                plates[-1].append([])
                row_width, middle = 0, plate_depth + depth / 2
                plate_depth += depth + _GAP_MM
            plates[-1][-1].append(BedPlace(printed, name, row_width + width / 2, middle))
            row_width += width + _GAP_MM
    return [_centred(rows, bed) for rows in plates] + alone


def plate_notes(dice: Sequence[BuiltDie], output: Output) -> tuple[str, ...]:
    """What the user should know about the 3MF's plates."""
    printed_dice, bed = as_printed(dice), output.bed_mm
    notes = []
    if (count := len(lay_out(printed_dice, bed))) > 1:
        notes.append(f"The set takes {count} plates of {_size(bed)}, with a pair of 3MFs for each.")
    room = _room(printed_dice, bed)
    for printed in printed_dice:
        if (printed.extent > bed).any():
            notes.append(
                f"{printed.name} covers {_size(printed.extent)}, more than the {_size(bed)} bed. "
                "Set output.bed_mm to your printer's, or lower size_mm."
            )
        elif (printed.extent > room).any() and len(printed.parts) > 1:
            notes.append(f"{printed.name} leaves little room on the bed for a prime tower.")
    return tuple(notes)


def _as_printed(die: BuiltDie) -> PrintedDie:
    design, making = die.design, die.design.making
    if making.has_fins_or_bumpers:
        meshes = {design.color: die.master}
    else:
        standing = stand([die.body, *die.inks.values()], resting_turn(design))
        meshes = dict(zip([design.color, *die.inks], standing))
    plan = meshes[design.color].vertices.T[:2].copy()
    low, high = plan.min(axis=1), plan.max(axis=1)
    middle = np.append((low + high) / 2, 0)
    parts = (
        Part(
            "body" if color == design.color else "ink",
            color,
            Mesh(m.vertices - middle, m.triangles),
        )
        for color, m in meshes.items()
    )
    return PrintedDie(design.name, tuple(parts), high - low, making.copies)


def _room(printed_dice: Sequence[PrintedDie], bed: tuple[float, float]) -> Floats:
    """The width and depth that dice may cover."""
    tower = min(_TOWER_MM, bed[1] / 3) if len(filaments(printed_dice)) > 1 else 0
    return np.array(bed) - 2 * np.maximum(_MARGIN_MM, (0, tower))


def _centred(rows: list[list[BedPlace]], bed: tuple[float, float]) -> Plate:
    deepest = rows[-1][0]
    back = (bed[1] - deepest.y - deepest.printed.extent[1] / 2) / 2
    places = []
    for row in rows:
        right = (bed[0] - row[-1].x - row[-1].printed.extent[0] / 2) / 2
        places += [BedPlace(each.printed, each.name, each.x + right, each.y + back) for each in row]
    return tuple(places)


def _size(extent: Floats | tuple[float, float]) -> str:
    return f"{extent[0]:.0f} by {extent[1]:.0f} mm"
