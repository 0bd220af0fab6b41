"""The checks that every die must pass before a file is written."""

from collections.abc import Sequence
from math import inf

import numpy as np
import shapely

from fab.arrays import Floats, basis
from fab.model import Check, Design, Figures, Mesh, Part
from fab.solids import Polyhedron
from fab.solids.blank import Blank
from fab.solids.crossings import crossing_pockets
from fab.solids.relief import Relief, find_relief
from fab.solids.surface import Surface, weld
from fab.tolerances import CURVE_MM
from fab.verify.artwork import compare_artwork
from fab.verify.finding import Showings, find_showings
from fab.verify.verdicts import verdict
from fab.verify.weighing import weigh
from fab.words import counted

_FLOAT32_SLACK = 5e-7
"""Relative to the largest coordinate: a few times what float32 rounds away."""
_CIRCLE_QUARTER_SIDES = 128


def check_die(design: Design, parts: Sequence[Part]) -> tuple[tuple[Check, ...], Figures, Showings]:
    """Measures the body and its inks against the Design, and gives the marks to be read back."""
    body = weld(parts[0].mesh.vertices, parts[0].mesh.triangles)
    planes, core = design.blank.finished, design.blank.core
    slack = _FLOAT32_SLACK * np.abs(planes.vertices).max() + _warp(core)
    relief = find_relief(body, planes.normals, planes.offsets, slack)
    marks, wrong_panels = relief, {}
    if any(artwork.panel for artwork in design.artworks):
        from fab.verify.raised import as_if_sunk, panel_faults

        wrong_panels, sunk = panel_faults(design, relief), as_if_sunk(design, body, relief, slack)
        marks = find_relief(sunk, planes.normals, planes.offsets, 2 * slack)
    wrong_faces, dimples = compare_artwork(design, marks)
    wrong_faces |= wrong_panels
    mark_faults = [f"{_face_name(design, face)} {fault}" for face, fault in wrong_faces.items()]
    crossed = sorted({int(relief.faces[pocket]) for pocket in crossing_pockets(body, relief)})
    crossings = [f"a mark on {_face_name(design, face)} breaks through" for face in crossed]
    shell_faults = _shell_faults(body)
    if not shell_faults and body.euler_characteristic != 2:
        shell_faults.append("it has a tunnel, or touches itself at a point")
    checks = [
        verdict("closed", shell_faults, _closed_detail(body)),
        verdict(
            "faces",
            _flat_faults(design, relief, slack) + _sphere_faults(design.blank, body, slack),
            f"{counted(len(planes.faces), 'flat')}, each in its place",
        ),
        verdict("pockets", crossings, f"{counted(len(relief.faces), 'pocket')}, and none meet"),
        verdict("marks", mark_faults, _marks_detail(design, marks)),
    ]
    if design.art.marks == "braille":
        from fab.verify.fingertip import braille_faults

        faults = list(braille_faults(design, marks))
        checks.append(verdict("Braille", faults, "every cell reads as it should, at standard size"))
    inks = [weld(part.mesh.vertices, part.mesh.triangles) for part in parts if part.role == "ink"]
    paints = [part.mesh for part in parts if part.role == "paint"]
    if inks or (len(relief.faces) and not paints):
        checks.append(_check_inks(inks, paints, float(relief.volumes.sum())))
    figures = weigh(design, body, relief, inks, all_filled=not paints)
    return tuple(checks), figures, find_showings(design, marks, dimples)


def _check_inks(inks: list[Surface], paints: list[Mesh], hollow: float) -> Check:
    faults = [f"an ink has {flaw}" for ink in inks for flaw in _flaws(ink)]
    filled = sum(ink.volume for ink in inks)
    to_fill = hollow - sum(weld(paint.vertices, paint.triangles).volume for paint in paints)
    if abs(filled - to_fill) > 1e-3 * hollow:
        faults.append(f"{filled:.2f} mm³ of ink is in {to_fill:.2f} mm³ of pockets")
    return verdict(
        "ink", faults, f"closed, and fills {filled:.1f} of the {hollow:.1f} mm³ of marks"
    )


def check_master(mesh: Mesh) -> Check:
    """For the mesh that an STL holds, where fins may leave tunnels."""
    surface = weld(mesh.vertices, mesh.triangles)
    faults = _shell_faults(surface)
    if not faults and surface.euler_characteristic % 2:
        faults.append("it touches itself at a point")
    return verdict("STL", faults, _closed_detail(surface))


def _flaws(surface: Surface) -> list[str]:
    flaws = list(surface.leaks)
    if degenerate := surface.degenerate:
        flaws.append(f"{counted(degenerate, 'triangle')} with no area")
    return flaws


def _shell_faults(surface: Surface) -> list[str]:
    faults = [f"it has {flaw}" for flaw in _flaws(surface)]
    if surface.bodies > 1:
        faults.append(f"it is in {surface.bodies:,} pieces")
    if not faults and surface.volume <= 0:
        faults.append("it is inside out")
    return faults


def _closed_detail(surface: Surface) -> str:
    return f"one closed body of {counted(surface.size, 'triangle')}"


def _warp(solid: Polyhedron) -> float:
    """How far corners lie off their faces, where some that nearly coincided were merged."""
    corners = [tail for tail, _ in solid.face_with_side]
    faces = list(solid.face_with_side.values())
    levels = (solid.vertices[corners] * solid.normals[faces]).sum(axis=1)
    return float(np.abs(levels - solid.offsets[faces]).max())


def _flat_areas(blank: Blank) -> Floats:
    """(F,) what the rounding and the sphere should leave of each face."""
    core = blank.core
    if blank.sphere_mm == inf:
        return core.areas
    radii = np.sqrt((blank.sphere_mm - blank.rounding_mm) ** 2 - core.offsets**2)
    circles = shapely.buffer(shapely.Point(0, 0), radii, quad_segs=_CIRCLE_QUARTER_SIDES)
    faces = [
        shapely.polygons(core.polygon(face) @ axes[:2].T)
        for face, axes in enumerate(basis(core.normals))
    ]
    return shapely.area(shapely.intersection(faces, circles))


def _sphere_faults(blank: Blank, body: Surface, slack: float) -> list[str]:
    if blank.sphere_mm == inf:
        return []
    reach = np.linalg.norm(body.points, axis=0).max()
    if abs(reach - blank.sphere_mm) <= slack:
        return []
    return [f"its corners are {reach:.2f} mm from its centre, not {blank.sphere_mm:.2f}"]


def _flat_faults(design: Design, relief: Relief, slack: float) -> list[str]:
    """Each flat, with its openings, must be what rounding leaves of its face."""
    expected = _flat_areas(design.blank)
    measured = relief.flat_areas + relief.per_face(relief.openings)
    # On a huge die, a strip of the rounding lies within `slack` of each flat's plane.
    fringe = max(CURVE_MM, np.sqrt(2 * design.blank.rounding_mm * slack))
    wrong = np.abs(measured - expected) > fringe * design.blank.core.perimeters + CURVE_MM**2
    faults = [
        f"{_face_name(design, face)} has {measured[face]:.2f} of its {expected[face]:.2f} mm²"
        for face in np.flatnonzero(wrong).tolist()
    ]
    if relief.overshoot > slack:
        faults.insert(0, f"it reaches {relief.overshoot:.3g} mm past its faces")
    return faults


def _face_name(design: Design, face: int) -> str:
    marks = design.artworks[face].marks if face < len(design.artworks) else ()
    values = [str(design.die.values[site]) for site in dict.fromkeys(m.site for m in marks)]
    return f"the face for {', '.join(values)}" if values else f"unmarked face {face + 1}"


def _marks_detail(design: Design, relief: Relief) -> str:
    marks = [mark for artwork in design.artworks for mark in artwork.marks]
    pips = sum(len(artwork.pips) for artwork in design.artworks)
    names = ("dome", "raised mark") if design.art.relief == "raised" else ("pip", "engraving")
    kinds = [counted(count, name) for count, name in zip((pips, len(marks) - pips), names) if count]
    if not kinds:
        return "every face is blank, as designed"
    faces = counted(len(set(relief.faces.tolist())), "face")
    return f"{' and '.join(kinds)} on {faces}, as designed"
