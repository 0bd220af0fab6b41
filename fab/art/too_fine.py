"""Notes on marks that are too fine for the printer: which they are, and what would do."""

from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from fab.art import design_die
from fab.art.fineness import fineness
from fab.art.slots import quoted
from fab.errors import Unmet
from fab.model import Design, DieSpec, Output, value_order
from fab.words import joined_with_and

_FINEST_IN_RESIN_MM = 0.15
_MOST_NAMED = 4
_THICKEN_STEP_MM = 0.05
_TRIES = 4


def too_fine(design: Design, spec: DieSpec, output: Output) -> Iterator[str]:
    """`design` has had its fineness measured."""
    finest, printer = output.nozzle_mm, f"a {output.nozzle_mm:g} mm nozzle"
    if output.printer == "resin":
        finest, printer = _FINEST_IN_RESIN_MM, "resin"
    thinnest = (design.thinnest_stroke_mm, design.thinnest_wall_mm)
    widths: dict[str, tuple[float, float]] = {}
    for index, (what, width) in enumerate(zip(("stroke", "wall"), thinnest)):
        if width is None or not _under(width, finest):
            continue
        widths = widths or _by_name(design)
        names = [name for name, own in widths.items() if _under(own[index], finest)]
        remedy = "Try a larger die."
        if _has_strokes(design):
            remedy = _wider_walls(design) if index else _thickening(design, spec, width, finest)
        yield (
            f"The thinnest {what} is {width:.2f} mm, too fine for {printer}, in {_listed(names)}. "
            f"{remedy}"
        )


def _under(width: float, finest: float) -> bool:
    return round(width, 2) < finest


def _has_strokes(design: Design) -> bool:
    return any(artwork.engravings for artwork in design.artworks)


def _by_name(design: Design) -> dict[str, tuple[float, float]]:
    """The thinnest stroke and wall of each value's marks."""
    die, found = design.die, {}
    for value in sorted(dict.fromkeys(die.values), key=value_order):
        own = [
            replace(artwork, marks=marks)
            for artwork in design.artworks
            if (marks := tuple(mark for mark in artwork.marks if die.values[mark.site] == value))
        ]
        found[die.written(value)] = fineness(own)
    return found


def _listed(names: list[str]) -> str:
    shown = [*map(quoted, names[:_MOST_NAMED])] or ["its marks"]
    if len(names) > _MOST_NAMED:
        shown[-1] = f"{len(names) - _MOST_NAMED + 1} more"
    return joined_with_and(shown)


def _wider_walls(design: Design) -> str:
    if design.art.thicken_mm > 0:
        return "Try a larger die, or less thicken_mm."
    return "Try a larger die, a more open font or drawing, or letter_spacing."


def _thickening(design: Design, spec: DieSpec, stroke: float, finest: float) -> str:
    """Each amount is tried, since thickened marks are drawn a little smaller."""
    thicken = design.art.thicken_mm
    for _ in range(_TRIES):
        steps = ceil((thicken + finest - stroke) / _THICKEN_STEP_MM - 1e-9)
        thicken = round(steps * _THICKEN_STEP_MM, 2)
        try:
            trial = design_die(design.die, replace(spec, art=replace(spec.art, thicken_mm=thicken)))
        except Unmet:
            break
        stroke, wall = fineness(trial.artworks)
        if not _under(stroke, finest):
            cost = f", but leaves a wall of {wall:.2f} mm" * _under(wall, finest)
            return f"thicken_mm = {thicken:g} would do{cost}."
    return "Thickening cannot mend it: try a larger die, or a bolder font or drawing."
