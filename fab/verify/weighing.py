"""The volume and the centre of mass of a die, as its files hold it."""

from collections.abc import Sequence

import numpy as np

from fab.arrays import Floats
from fab.model import Design, Figures
from fab.solids.relief import Relief
from fab.solids.surface import Surface


def weigh(
    design: Design, body: Surface, relief: Relief, inks: Sequence[Surface], *, all_filled: bool
) -> Figures:
    has_centre = design.has_centre
    centre = np.zeros(3) if has_centre else _unmarked_centre(design, body, relief)

    def off_centre_um(held: Sequence[Surface], *, is_unmarked: bool) -> float | None:
        if is_unmarked and not has_centre:
            return None  # It would be measured from itself.
        moment = np.sum([surface.moment for surface in held], axis=0)
        volume = sum(surface.volume for surface in held)
        return 1000 * float(np.linalg.norm(moment / (volume or 1) - centre))

    return Figures(
        body.volume,
        off_centre_um([body], is_unmarked=not len(relief.faces)),
        off_centre_um([body, *inks], is_unmarked=all_filled),
    )


def _unmarked_centre(design: Design, body: Surface, relief: Relief) -> Floats:
    """From cones to the origin, with each pocket's opening in place of its triangles."""
    outer = body.cones * (relief.pocket_of < 0)
    lids = relief.openings * design.blank.finished.offsets[relief.faces] / 3
    return 0.75 * (body.centroids @ outer + lids @ relief.centres) / (outer.sum() + lids.sum())
