"""Raised marks, checked as sunk ones are.

Mirror all that is in a panel in the plane halfway down it. Its floor then lies in the face, its
walls have no height, and each raised mark is a pocket of the same outline, as deep as it was high.
"""

import numpy as np
from msgspec.structs import replace

from fab.model import Design
from fab.solids.relief import Relief
from fab.solids.surface import Surface, dots
from fab.tolerances import CLEAN_MM, CURVE_MM

_SLACK_MM = 2 * CURVE_MM + CLEAN_MM


def panel_faults(design: Design, relief: Relief) -> dict[int, str]:
    """Each face whose one pocket is not its panel."""
    faults = {}
    for face, artwork in enumerate(design.artworks):
        pockets, panel = np.flatnonzero(relief.faces == face), artwork.panel
        if panel is None:
            continue
        if len(pockets) != 1:
            faults[face] = "has no panel" if not len(pockets) else "has a pocket beside its panel"
        elif abs((depth := relief.depths[pockets[0]]) - panel.depth) > CURVE_MM:
            faults[face] = f"has a panel {depth:.2f} mm deep, not {panel.depth:.2f}"
        elif abs(relief.openings[pockets[0]] - panel.area) > _SLACK_MM * panel.outline.length:
            faults[face] = "has a panel of the wrong size"
    return faults


def as_if_sunk(design: Design, body: Surface, relief: Relief, slack: float) -> Surface:
    planes = design.blank.finished
    panels = np.zeros(len(planes.faces))
    panels[: len(design.artworks)] = [a.panel.depth if a.panel else 0 for a in design.artworks]
    inside = np.flatnonzero(relief.pocket_of >= 0)
    face_of = np.full(body.points.shape[1], -1)
    face_of[body.corners[:, inside]] = relief.faces[relief.pocket_of[inside]]
    moved = np.flatnonzero(face_of >= 0)
    faces = face_of[moved]
    normals = planes.normals[faces].T
    depths = planes.offsets[faces] - dots(body.points[:, moved], normals)
    rises = np.where((depths > slack) & (panels[faces] > 0), 2 * depths - panels[faces], 0)
    points = body.points.copy()
    points[:, moved] += rises * normals
    return replace(body, points=points)
