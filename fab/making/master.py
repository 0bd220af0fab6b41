"""The mesh that an STL holds: the die as it stands on the printer, with any fins and bumpers."""

from collections.abc import Iterable

import numpy as np
from manifold3d import Manifold, OpType

from fab.geometry.pose import point_down_turn, resting_turn, stand
from fab.making.bumpers import bumper_points
from fab.making.clearance import SUNK_MM
from fab.making.fins import fins
from fab.model import Design, Mesh
from fab.solids.manifolds import arrays_of, hull_of, manifold_of

_SLIVER = 3e-5
"""Relative to the size. A thinner triangle has no dependable normal in an STL's float32."""


def master_mesh(design: Design, body: Mesh) -> Mesh:
    """One closed body on z = 0: on a face, or point down on fins."""
    finned = design.making.supports == "fins"
    if not design.making.has_fins_or_bumpers:
        return stand([body], resting_turn(design))[0]

    turn = point_down_turn(design.blank.body) if finned else resting_turn(design)
    hull = hull_of(body.vertices)[0]
    bumpers = bumper_points(design) if design.making.bumpers else []
    parts = [manifold_of(body.vertices @ turn.T, body.triangles)]
    if bumpers:
        pads = [Manifold.hull_points(points @ turn.T) for points in bumpers]
        # A cap's hull cuts through the die, where it would fill the floors of marks.
        shrink = 1 - 2 * SUNK_MM / np.linalg.norm(hull, axis=1).max()
        core = Manifold.hull_points(shrink * hull @ turn.T)
        parts.append(Manifold.batch_boolean(pads, OpType.Add) - core)
    if finned:
        parts.append(fins(design, hull, bumpers, turn))
    return stand([_fused(parts)], np.eye(3))[0]


def _fused(parts: list[Manifold]) -> Mesh:
    union = Manifold.batch_boolean(parts, OpType.Add)
    # Parts that meet at a slant can shut in a speck of air: keep only the air that is outside.
    room = Manifold.cube([4 * np.abs(union.bounding_box()).max()] * 3, center=True)
    outside = max((room - union).decompose(), key=Manifold.volume)
    solid = (room.scale([0.75] * 3) - outside).as_original()
    return Mesh(*arrays_of(solid.with_precision(_SLIVER).remove_degenerates()))


def master_notes(designs: Iterable[Design]) -> tuple[str, ...]:
    if not any(each.art.relief == "raised" and each.making.supports == "none" for each in designs):
        return ()
    return (
        "Raised marks print in one piece with the die. On the bed they hang from their panel, so "
        'that face needs a slicer\'s supports; with supports = "fins" no face lies on the bed.',
    )
