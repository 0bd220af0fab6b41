"""What the page knows of one die: its mesh, its faces and marks to point at, and its defaults."""

from collections import Counter
from functools import cache

import numpy as np
import shapely

from fab.arrays import Floats
from fab.art.slots import Slot, slots
from fab.model import BuiltDie, Design, DieSpec, Value, value_order
from fab.outputs.figures import DieFigures
from fab.outputs.report import faces
from fab.outputs.report.markup import join
from fab.outputs.report.odds_panels import die_odds
from fab.outputs.report.packing import packed_die
from fab.pipeline.starting import shapes
from fab.solids.family import PROPORTION_RANGES


def die_state(built: BuiltDie, figures: DieFigures, wanted: DieSpec) -> dict[str, object]:
    design, body = built.design, built.design.blank.body
    places = slots(design.blank, design.die.reading)
    crowds = Counter(slot.face for slot in places)
    proportions = _proportions(figures.shape, len(design.die.solid.rests))
    return {
        "name": design.name,
        "mesh": packed_die(built),
        "shape": figures.shape,
        "instructions": figures.instructions,
        "notes": figures.notes,
        "odds": join(die_odds(design, figures)),
        "outlines": [_listed(body.polygon(face)) for face in range(len(body.faces))],
        "slots": [_slot(design, slot, alone=crowds[slot.face] == 1) for slot in places],
        "sites": _sites(design, places),
        "ranges": PROPORTION_RANGES,
        # What fab chose for the keys that have no fixed default.
        "chosen": {
            "shape": wanted.shape,
            "size_mm": figures.size_mm,
            "rounding_mm": figures.rounding_mm,
            "depth_mm": figures.depth_mm and figures.depth_mm[-1],
            "ink": design.art.plain.ink,
            "color": design.color,
            "marks": design.art.marks,
            "relief": "raised" if any(each.panel for each in design.artworks) else "sunk",
            "read": figures.read,
            "faces": _faces(design),
            "proportions": proportions,
        },
    }


@cache
def _proportions(name: str, face_count: int) -> dict[str, float]:
    return next((each.proportions for each in shapes(face_count) if each.name == name), {})


def _faces(design: Design) -> list[Value]:
    """As the `faces` key would list them."""
    die = design.die
    return list(die.values if die.reading.adds else sorted(die.values, key=value_order))


def _listed(points: Floats) -> object:
    return points.round(3).tolist()


def _slot(design: Design, slot: Slot, *, alone: bool) -> dict[str, object]:
    """`box` is round its marks, in the axes in which `shift_mm` moves them."""
    artwork = design.artworks[slot.face]
    frame = artwork.frame if alone else slot.frame
    box = None
    if marks := [mark for mark in artwork.marks if mark.site == slot.site]:
        drawn = shapely.get_coordinates([mark.core for mark in marks])
        points, reach = frame.to_plane(artwork.frame.to_space(drawn)), marks[0].radius
        box = _listed(np.array([points.min(axis=0) - reach, points.max(axis=0) + reach]))
    return {
        "face": slot.face,
        "site": slot.site,
        "origin": _listed(frame.origin),
        "pose": faces.pose(frame),
        "box": box,
    }


def _sites(design: Design, places: list[Slot]) -> list[dict[str, object]]:
    """Lowest first, each with the slot in which to show it."""
    die, first = design.die, {slot.site: at for at, slot in reversed([*enumerate(places)])}
    order = sorted(first, key=lambda site: (value_order(die.values[site]), site))
    pictures = faces.flat_pictures(design, {places[first[site]].face for site in order})
    return [
        {
            "site": site,
            "slot": first[site],
            "value": die.values[site],
            "written": design.art.caption(die, die.values[site]),
            "label": design.art.label_name(die, die.values[site]),
            "picture": pictures[places[first[site]].face],
        }
        for site in order
    ]
