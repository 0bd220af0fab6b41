"""Housings for cap moulds: a base that holds the masters, and a wall round it.

The base is a platform that reaches up inside the wall by more than the lid's thickness. So when the
cured body is turned over and the base is pulled out, the wall already stands round the lid's place.
The wall is widest at its foot, which sits in a groove, and all the silicone leaves by that end.
"""

from collections.abc import Sequence
from math import radians, tan

import numpy as np
from manifold3d import Manifold, OpType

from fab import outline
from fab.arrays import Floats
from fab.errors import Unmet
from fab.making.moulds.huddling import Huddle, NoRoom, Spot, corners_of, huddles
from fab.making.moulds.standing import PEDESTAL_MM, Standing, standing
from fab.model import BuiltDie, Mesh, Output
from fab.model.mould import FREEBOARD_MM, Cavity, Mould
from fab.solids.manifolds import arrays_of, hull_of, manifold_of

_KEY_RADII_MM = (3.5, 2.5, 3.0)
_KEY_SEGMENTS = 32
_DRAFT = tan(radians(1.5))
_FLANGE_MM, _LIP_HEIGHT_MM, _LIP_WIDTH_MM = 2.0, 3.0, 1.6
_BED_MARGIN_MM = 2.0
_SPARE_MM = 0.02
"""Added to every thickness of silicone, so that rounding in a file never takes it under."""
_SUNK_MM = 0.5
"""How far a pedestal goes on into the platform, so that the two fuse."""


def make_moulds(dice: Sequence[BuiltDie], output: Output) -> tuple[Mould, ...]:
    """One cavity for each die, in as few moulds as fit the bed."""
    masters = [standing(die) for die in dice]
    gap = output.mould_silicone_mm + _SPARE_MM
    # From the outermost master or key to the edge of the base, in the deepest mould there can be.
    rim = gap + _DRAFT * _levels(masters, output)[1] + _groove_and_lip(output)
    room = np.array(output.bed_mm) - 2 * (rim + _BED_MARGIN_MM)
    try:
        groups = huddles([master.reach for master in masters], _KEY_RADII_MM, gap, room)
    except NoRoom as error:
        width, depth = output.bed_mm
        raise Unmet(
            f"a mould for {dice[error.item].design.name} would not fit a bed of "
            f"{width:g} by {depth:g} mm",
            "Give your printer's bed, or lower size_mm or mould_silicone_mm",
            key="output.bed_mm",
        ) from None
    return tuple(_mould(group, masters, output) for group in groups)


def _levels(masters: Sequence[Standing], output: Output) -> tuple[float, float]:
    """The heights of the platform and of the poured body."""
    floor = _FLANGE_MM + FREEBOARD_MM + output.mould_lid_mm
    tallest = max(master.height for master in masters)
    return floor, floor + PEDESTAL_MM + tallest + output.mould_silicone_mm + _SPARE_MM


def _groove_and_lip(output: Output) -> float:
    return output.mould_wall_mm + output.mould_clearance_mm + _LIP_WIDTH_MM


def _mould(group: Huddle, every_master: Sequence[Standing], output: Output) -> Mould:
    spots = sorted(group.dice, key=lambda spot: spot.item)
    masters = [every_master[spot.item] for spot in spots]
    floor, fill = _levels(masters, output)
    inside = group.reach + output.mould_silicone_mm + _SPARE_MM

    def ring(beyond: float, z: float) -> Floats:
        """`beyond` the wall's inner face, at a height."""
        return corners_of(inside + beyond + _DRAFT * (fill - z))

    def block(beyond: float, low: float, high: float) -> Manifold:
        return _frustum((ring(beyond, low), low), (ring(beyond, high), high))

    def upright(beyond: float, low: float, high: float) -> Manifold:
        """A groove that leant with the wall would hold it down."""
        return _frustum((ring(beyond, _FLANGE_MM), low), (ring(beyond, _FLANGE_MM), high))

    thickness, clearance = output.mould_wall_mm, output.mould_clearance_mm
    top, lip = fill + FREEBOARD_MM, _FLANGE_MM + _LIP_HEIGHT_MM
    wall = block(thickness, _FLANGE_MM, top) - block(0, 0, top + 1)
    tray = upright(_groove_and_lip(output), 0, lip) - upright(
        thickness + clearance, _FLANGE_MM, top
    )
    bumps = [_pedestal(master, spot, floor) for master, spot in zip(masters, spots)] + [
        Manifold.sphere(_KEY_RADII_MM[key.item], _KEY_SEGMENTS).translate([*key.at, floor])
        for key in group.keys
    ]
    # A key is a whole ball, of which a thin platform would not hide the lower half.
    raised = Manifold.batch_boolean(bumps, OpType.Add).trim_by_plane((0, 0, 1), floor - _SUNK_MM)
    base = tray + block(-clearance, _FLANGE_MM / 2, floor) + raised

    plugs = raised.trim_by_plane((0, 0, 1), floor).volume()
    resin = sum(master.built.figures.volume_mm3 for master in masters)
    return Mould(
        _mesh(base),
        _mesh(wall.translate((0, 0, -_FLANGE_MM))),
        _FLANGE_MM,
        floor,
        fill,
        tuple(_cavity(master, spot, floor) for master, spot in zip(masters, spots)),
        (block(0, floor, fill).volume() - plugs - resin) / 1000,
        (block(0, floor - output.mould_lid_mm, floor).volume() + plugs) / 1000,
        resin / 1000,
    )


def _pedestal(master: Standing, spot: Spot, floor: float) -> Manifold:
    face, foot = (
        ring @ outline.turning(spot.angle) + spot.at for ring in (master.face, master.foot)
    )
    return _frustum((foot, floor - 2 * _SUNK_MM), (foot, floor), (face, floor + PEDESTAL_MM))


def _cavity(master: Standing, spot: Spot, floor: float) -> Cavity:
    move = np.eye(4)
    move[:2, :2], move[:3, 3] = outline.turning(spot.angle).T, (*spot.at, floor + PEDESTAL_MM)
    name = master.built.design.name
    return Cavity(name, move @ master.from_body, move @ master.from_stl, master.stretch)


def _frustum(*levels: tuple[Floats, float]) -> Manifold:
    """The hull of (n, 2) rings, each at its height."""
    rings = [np.column_stack([ring, np.full(len(ring), z)]) for ring, z in levels]
    return Manifold.hull_points(np.concatenate(rings))


def _mesh(solid: Manifold) -> Mesh:
    return Mesh(*arrays_of(solid.as_original().simplify(_SPARE_MM / 20)))
