"""The dice in a mesh file from anywhere, which may be broken or hollow."""

import numpy as np
from msgspec import Struct

from fab.arrays import Floats
from fab.errors import BadInput, Unmet
from fab.solids.bodies import separate_dice
from fab.solids.hull import Hull, find_hull
from fab.solids.relief import nearest_planes, sums
from fab.solids.surface import Surface, weld_triangles
from fab.words import counted

_FURTHEST = 1e9


class Specimen(Struct, frozen=True, eq=False):
    whole: Surface
    """All that belongs to this die, in the file's coordinates."""
    skin: Surface
    """The outside of the largest body, facing outward, measured from the hull's centre."""
    hull: Hull
    mass: Surface | None
    """`skin` with its voids. None where it leaks, and so has no inside."""
    faults: tuple[str, ...]
    notes: tuple[str, ...]
    """Both are sentences."""


def find_specimens(triangles: Floats) -> list[Specimen]:
    """One for each die among (T, 3, 3) corners, in their order."""
    if max(triangles.max(), -triangles.min()) > _FURTHEST:
        raise BadInput("the mesh reaches too far to be a die", "Export it in millimetres")
    whole, notes = weld_triangles(triangles), []
    if whole.crowded_edges and not (merged := _without_inner_walls(whole)).leaks:
        whole = merged
        notes.append("Parts that touch, such as a body and its ink, are measured as one.")
    return [_specimen(die, notes) for die in separate_dice(whole)]


def _specimen(whole: Surface, notes: list[str]) -> Specimen:
    faults = []
    if whole.leaks:
        faults.append(f"It is not closed: it has {' and '.join(whole.leaks)}.")
        hull = _hull_of(whole)
        return Specimen(whole, whole.moved(-hull.centre), hull, None, (*faults,), (*notes,))

    volumes = sums(whole.body_of, whole.cones, whole.bodies)
    main = int(np.abs(volumes).argmax())
    facing = np.sign(volumes) * np.sign(volumes[main])
    if volumes[main] < 0:
        faults.append("It is inside out: its triangles face inward.")
    turned = (volumes < 0)[whole.body_of]
    skin = whole.part(whole.body_of == main, turned) if turned.any() or len(volumes) > 1 else whole
    hull = _hull_of(skin)
    mass = skin
    if len(volumes) > 1:
        _, heights = nearest_planes(whole.moved(-hull.centre).points, hull.normals, hull.offsets)
        tops = np.full(len(volumes), -np.inf)
        np.maximum.at(tops, whole.body_of, heights.take(whole.corners).max(axis=0))
        is_main = np.arange(len(volumes)) == main
        voids = ~is_main & ((facing < 0) | (tops < -hull.slack)) & (tops < hull.slack)
        if voids.any():
            hollow = np.abs(volumes[voids]).sum()
            faults.append(f"It has {counted(int(voids.sum()), 'hidden void')} of {hollow:.3g} mm³.")
            mass = whole.part((is_main | voids)[whole.body_of], turned ^ voids[whole.body_of])
        if (loose := len(volumes) - int(voids.sum())) > 1:
            faults.append(f"It is {loose:,} separate bodies, all but one loose in or near it.")
    is_solid, skin = mass is skin, skin.moved(-hull.centre)
    mass = skin if is_solid else mass.moved(-hull.centre)
    return Specimen(whole, skin, hull, mass if mass.volume > 0 else None, (*faults,), (*notes,))


def _without_inner_walls(surface: Surface) -> Surface:
    """Where two parts touch, their triangles come in pairs, back to back."""
    _, same = np.unique(np.sort(surface.corners, axis=0), axis=1, return_inverse=True)
    a, b, c = surface.corners
    windings = np.sign(a - b) * np.sign(b - c) * np.sign(c - a)
    return surface.part(np.bincount(same, windings)[same] != 0)


def _hull_of(surface: Surface) -> Hull:
    if not (hull := find_hull(surface)):
        raise Unmet("the mesh is flat, and encloses no volume", "Export the die as a solid")
    return hull
