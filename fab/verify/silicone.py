"""A mould's checks. The silicone is modelled from the base, the wall and the masters."""

from collections.abc import Iterator, Mapping
from itertools import combinations, permutations
from math import radians, sin

import numpy as np
from manifold3d import Manifold, OpType

from fab.model import Check, Mesh, Output
from fab.model.mould import Mould
from fab.solids.manifolds import manifold_of
from fab.solids.surface import weld
from fab.verify.checks import check_master
from fab.verify.verdicts import verdict
from fab.words import counted

_UP, _DOWN = (0, 0, 1), (0, 0, -1)
_HAIR_MM = 0.001
"""Sections are taken this far from a flat, and solids that touch may overlap by as much."""
_LEDGE_MM = 0.05
"""The mean width by which a pedestal and its face may differ. A section of a rounding is wider."""
_STEEPEST = sin(radians(45))
_KEY_PLAY_MM = 0.25
_LIFT_MM = 2.5


def check_mould(mould: Mould, bodies: Mapping[str, Mesh], output: Output) -> tuple[Check, ...]:
    """`bodies` has each die's body, by its name."""
    if faults := [*_printing_faults(mould, output)]:
        return (verdict("housing", faults, ""),)
    base, wall = (manifold_of(part.vertices, part.triangles) for part in (mould.base, mould.wall))
    wall = wall.translate((0, 0, mould.wall_z))
    # Marks only add silicone, so each master's hull stands for it.
    masters = {
        cavity.die: Manifold.hull_points(bodies[cavity.die].vertices).transform(
            cavity.body_to_base[:3]
        )
        for cavity in mould.cavities
    }
    above_floor = base.trim_by_plane(_UP, mould.floor_z + _HAIR_MM)
    sunk = [master.translate((0, 0, -_HAIR_MM)) for master in masters.values()]
    filled = Manifold.batch_boolean([above_floor, *sunk], OpType.Add)
    hollows = filled.decompose()
    pour = (wall.hull() - wall).trim_by_plane(_UP, mould.floor_z + 2 * _HAIR_MM)
    silicone = pour.trim_by_plane(_DOWN, -mould.fill_z) - filled
    pieces = [piece for piece in silicone.decompose() if piece.volume() > _HAIR_MM]

    # A key is a hollow that the base makes alone, with no master on it.
    keys = [each for each in hollows if (each - above_floor).volume() < _HAIR_MM]
    opening_faults = [*_opening_faults(base, masters)]
    if len(hollows) - len(keys) != len(masters):
        opening_faults.append("two masters meet, or a master and a key")
    if len(pieces) != 1 or pieces[0].genus():
        opening_faults.append("the silicone is not one piece with open cavities")
    thinnest = _thinnest(hollows, wall, mould, output.mould_silicone_mm)
    lid = mould.floor_z - mould.wall_z

    return (
        verdict(
            "housing",
            [*_fit_faults(base, wall, mould, output)],
            f"two closed parts that need no supports, with {lid:g} mm of wall for the lid",
        ),
        Check(
            "silicone",
            thinnest >= output.mould_silicone_mm,
            f"{thinnest:.1f} mm at its thinnest, where {output.mould_silicone_mm:g} mm is wanted",
        ),
        verdict("cavities", opening_faults, f"{len(masters)}, each open at one face"),
        verdict(
            "keys",
            ["the lid fits more than one way"] * (_ways(keys) != 1),
            f"{counted(len(keys), 'key')}, which seat the lid one way only",
        ),
    )


def _printing_faults(mould: Mould, output: Output) -> Iterator[str]:
    for name, mesh in (("base", mould.base), ("wall", mould.wall)):
        if not (closed := check_master(mesh)).passed:
            yield f"the {name} is not sound: {closed.detail}"
        if (np.ptp(mesh.vertices[:, :2], axis=0) > output.bed_mm).any():
            yield f"the {name} is larger than the bed"
        surface = weld(mesh.vertices, mesh.triangles)
        hanging = -surface.areas[2] > _STEEPEST * np.linalg.norm(surface.areas, axis=0)
        if (hanging & (np.abs(surface.centroids[2]) > _HAIR_MM)).any():
            yield f"the {name} has an overhang"


def _fit_faults(base: Manifold, wall: Manifold, mould: Mould, output: Output) -> Iterator[str]:
    foot = wall.slice(mould.wall_z + _HAIR_MM)
    lifted = wall + wall.translate((0, 0, _LIFT_MM))
    if (base ^ lifted).volume() > _HAIR_MM * foot.area():
        yield "the wall does not go on the base and come off"
    if foot.num_contour() != 2 or not (foot - base.slice(mould.wall_z - _HAIR_MM)).is_empty():
        yield "the wall does not seal on the base"
    if wall.bounding_box()[5] < mould.fill_z or mould.floor_z - mould.wall_z < output.mould_lid_mm:
        yield "the wall is too low for the body and the lid"


def _opening_faults(base: Manifold, masters: Mapping[str, Manifold]) -> Iterator[str]:
    for name, master in masters.items():
        bottom = master.bounding_box()[2]
        face = master.slice(bottom + _HAIR_MM)
        tops = [top for top in base.slice(bottom - _HAIR_MM).decompose() if (top ^ face).area()]
        girth = 4 * np.sqrt(face.area())
        if len(tops) != 1 or ((tops[0] - face) + (face - tops[0])).area() > _LEDGE_MM * girth:
            yield f"{name} does not stand on a pedestal of its face's shape"
        elif (base ^ master).volume() > _HAIR_MM * face.area():
            yield f"{name} runs into the base"


def _thinnest(hollows: list[Manifold], wall: Manifold, mould: Mould, wanted: float) -> float:
    """Between two hollows, or from one to the wall or the surface."""
    boxes = np.array([hollow.bounding_box() for hollow in hollows])
    least = min(mould.fill_z - boxes[:, 5].max(), wanted + 1)
    for hollow in hollows:
        least = hollow.min_gap(wall, least)
    for a, b in combinations(range(len(hollows)), 2):
        if np.maximum(boxes[a, :3] - boxes[b, 3:], boxes[b, :3] - boxes[a, 3:]).max() < least:
            least = hollows[a].min_gap(hollows[b], least)
    return least


def _ways(keys: list[Manifold]) -> int:
    """In how many ways the lid's keys go into the body's dimples. With under two it can spin."""
    if len(keys) < 2:
        return 0
    boxes = np.array([key.bounding_box() for key in keys])
    centres, widths = (boxes[:, :2] + boxes[:, 3:5]) / 2, boxes[:, 3] - boxes[:, 0]
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    return sum(
        bool(
            (widths < widths[order] + _KEY_PLAY_MM).all()
            and np.abs(apart - apart[order][:, order]).max() < _KEY_PLAY_MM
        )
        for order in map(list, permutations(range(len(keys))))
    )
