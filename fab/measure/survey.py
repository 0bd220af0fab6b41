"""Measuring a die that comes with no Design, and judging whether it is sound."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from fab.arrays import Ints, spread
from fab.measure.measurement import Face, Measurement
from fab.measure.specimen import Specimen
from fab.measure.stance import find_stance
from fab.solids import LostFace, from_planes
from fab.solids.crossings import crossing_pockets
from fab.solids.hull import Hull
from fab.tolerances import LOADED
from fab.words import counted

_SMALLEST_MM = 2
_ISOTROPIC, _SURROUNDED = 0.002, 0.5
_SMALLER = 0.9
"""Flats nearer in area and width than this may be one kind of face, pushed out of true."""


def survey(specimen: Specimen) -> Measurement:
    hull, skin, mass = specimen.hull, specimen.skin, specimen.mass
    faults, notes = list(specimen.faults), list(specimen.notes)
    stance = find_stance(specimen)
    groups, described = stance.groups, dict(stance.described)
    on_supports = stance.on_supports
    if len(stance.rests) < 2 and not on_supports:
        faults.append("It has no distinct faces to rest on.")
        groups = []
    if mass and crossing_pockets(skin, stance.relief):
        faults.append("Its marks run into each other inside it.")
    if mass and skin.euler_characteristic < 2:
        notes.append(f"It has {counted(1 - skin.euler_characteristic // 2, 'tunnel')} through it.")
    if degenerate := specimen.whole.degenerate:
        notes.append(f"It has {counted(degenerate, 'triangle')} with no area.")
    notes += stance.notes

    for number, group in enumerate(groups, 1):
        for flat in group:
            described[flat] = replace(described[flat], group=number)
    faces = [described[flat] for group in groups for flat in group]
    main = _main_faces(hull, [] if on_supports else groups)
    if on_supports:
        notes.append("To judge its shape and balance, check the die without them.")
    elif len(main) and len(main) != len(groups[0]):
        faults.append(_unlike([described[flat] for flat in main]))
    elif len(groups) > 1:
        notes.append(
            f"Its {len(main)} largest faces are alike. It is fair only if thrown again "
            f"whenever it rests on one of the {len(faces) - len(main)} smaller ones."
        )
    mark_faults, mark_notes = _judge_marks(hull, main, [described[flat] for flat in main])
    faults += mark_faults

    offset = mass.moment / mass.volume if mass else None
    off_centre = None if offset is None else float(np.linalg.norm(offset))
    if off_centre and not on_supports and off_centre > LOADED * np.cbrt(hull.surface.volume):
        faults.append(f"It is loaded: its centre of mass is {off_centre:.2f} mm off centre.")
    extents = np.ptp(skin.points, axis=1)
    if extents.max() < _SMALLEST_MM:
        notes.append("It is so small that the file's unit is probably not the millimetre.")
    return Measurement(
        closed=not specimen.whole.leaks,
        bodies=specimen.whole.bodies,
        triangles=specimen.whole.size,
        extents_mm=tuple(extents.tolist()),
        volume_mm3=mass.volume if mass else None,
        centre_of_mass=None if offset is None else tuple((hull.centre + offset).tolist()),
        off_centre_um=None if off_centre is None else 1000 * off_centre,
        faces=tuple(faces),
        void_rests=len(stance.void_rests),
        other_marked_faces=tuple(f for f in described.values() if f.marked and f.group is None),
        on_supports=on_supports,
        faults=tuple(faults),
        notes=(*notes, *mark_notes),
        position_mm=tuple(hull.centre.tolist()),
    )


def _main_faces(hull: Hull, groups: list[Ints]) -> Ints:
    """The resting faces, less any that are only the cut corners or edges of the others' solid."""
    faces = np.array([flat for group in groups for flat in group], dtype=np.int64)
    # A solid cut from a Platonic one favours no direction, however deep the cuts.
    isotropic = all(
        np.ptp(spread(hull.normals[group])) < _ISOTROPIC * len(group) for group in groups
    )
    if isotropic and groups[1:]:
        pair = [groups[0][0], groups[1][0]]
        if any(min(each[pair]) < _SMALLER * max(each[pair]) for each in (hull.areas, hull.widths)):
            return groups[0]
    large = faces[hull.areas[faces] > hull.areas[faces].max(initial=0) / 2]
    return large if spread(hull.normals[large])[0] > _SURROUNDED else faces


def _unlike(faces: list[Face]) -> str:
    low, high = min(face.height_mm for face in faces), max(face.height_mm for face in faces)
    if high < 1.001 * low:
        return "Its faces are not all alike: no symmetry carries each onto every other."
    return (
        f"Its faces are not all alike: it stands {low:.4g} mm high on some and {high:.4g} mm on "
        f"others, so it is stretched or uneven by {high / low - 1:.1%}."
    )


def _judge_marks(hull: Hull, flats: Ints, faces: list[Face]) -> tuple[list[str], list[str]]:
    """Faults and notes. A few blanks among marked faces look like a slip; many look meant."""
    blanks = [face for face in faces if not face.marked]
    if len(blanks) in (0, len(faces)):
        return [], []
    pips = [face.pips for face in faces if face.pips is not None]
    if len(faces) == 10 and sorted(pips) == list(range(10)):
        return [], ["Its blank face stands for 0, as on a d10."]
    if len(pips) == len(faces) and (reading := _reading_by_sums(hull, flats, pips)):
        return [], [reading]
    ways = " and ".join(blank.facing for blank in blanks) if len(blanks) < 3 else ""
    which = f"{counted(len(blanks), 'blank face')}{ways and f', facing {ways}'}"
    if len(blanks) == 1 or (not any(pips) and 4 * len(blanks) < len(faces)):
        return [f"It has {which}, though the other {len(faces) - len(blanks)} are marked."], []
    return [], [f"It has {which}."]


def _reading_by_sums(hull: Hull, flats: Ints, pips: list[int]) -> str | None:
    """A sentence, if the pips make an ordinary die when neighbours are added in."""
    try:
        shape = from_planes(hull.normals[flats], hull.offsets[flats], same=0.01)
    except LostFace:
        return None
    sums = Counter(own + sum(pips[n] for n in near) for own, near in zip(pips, shape.neighbors))
    if len(set(sums.values())) > 1 or sorted(sums) != list(range(1, len(sums) + 1)):
        return None
    return f"Adding up the top face and its neighbours, it rolls exactly like a d{len(sums)}."
