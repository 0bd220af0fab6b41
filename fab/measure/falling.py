"""A solid's resting odds: by symmetry where that settles them, and otherwise by throwing it."""

import numpy as np

from fab.arrays import Floats, Ints, without
from fab.errors import Unmet
from fab.measure.resting_odds import AlikeFaces, RestingOdds, wilson_interval
from fab.measure.specimen import Specimen
from fab.measure.stance import CURVED_SIDE, find_stance
from fab.measure.throws import Body, Throwing, throw
from fab.progress import Progress
from fab.solids import Solid
from fab.solids.hull import Hull
from fab.solids.rests import top_doubt
from fab.solids.surface import Surface
from fab.tolerances import LOADED

_BY_SYMMETRY = "Symmetry makes its {} resting faces alike, so the odds are exact, with no throws."
_FAIR_AFTER_ALL = "Symmetry makes its {0} faces alike, so each result has exactly 1 chance in {0}."
_SIMULATED = (
    "These figures are simulated, and depend on the table and the throw. "
    "A real table may differ by more than the intervals."
)
_REMEDY = "Give it a die with flat faces"


def odds_of_solid(solid: Solid) -> RestingOdds:
    """Of one from the catalogue."""
    shape = solid.polyhedron
    notes = [CURVED_SIDE] * (len(shape.stable_faces) > len(solid.rests))
    notes += filter(None, [top_doubt(solid)])
    return _exact(solid.name, shape.normals[list(solid.rests)], notes)


def odds_of_specimen(
    name: str, specimen: Specimen, throwing: Throwing, progress: Progress
) -> RestingOdds:
    hull, mass, notes = specimen.hull, specimen.mass, list(specimen.faults)
    if not mass:
        mass = hull.surface
        notes.append("It is thrown as if it were its solid convex hull.")
    stance = find_stance(specimen)
    notes += stance.notes
    centre, fixed = mass.moment / mass.volume, np.zeros(3)
    offset = float(np.linalg.norm(centre))
    groups, void_rests = stance.groups, stance.void_rests
    if biased := offset > LOADED * np.cbrt(hull.surface.volume):
        fixed, stable = centre, np.concatenate(stance.faces.rests(centre))
        void_rests = void_rests[np.isin(void_rests, stable)]
        groups = stance.faces.alike(without(stable, void_rests), fixed)
    if not groups:
        raise Unmet(f"{name} has no distinct faces to rest on", _REMEDY)
    if offset > hull.slack:
        ignored = "" if biased else ", which is taken as no bias"
        notes.append(f"Its centre of mass is {1000 * offset:,.0f} µm off centre{ignored}.")
    if len(groups) == 1:
        if (uneven := np.ptp(hull.offsets[groups[0]])) > hull.slack:
            notes.append(f"Its faces are uneven by {1000 * uneven:,.0f} µm, which is ignored.")
        if not len(void_rests):
            return _exact(name, hull.normals[groups[0]], notes)
        notes.append(_FAIR_AFTER_ALL.format(len(groups[0])))

    everywhere = [*groups, *stance.faces.alike(void_rests, fixed)]
    flats = np.concatenate(everywhere)
    counts = throw(_body(hull, mass, flats), throwing, progress)
    if not (counted := int(counts.sum())):
        raise Unmet(f"no throw of {name} came to rest on a face", _REMEDY)
    if lost := throwing.throws - counted:
        notes.append(f"{lost:,} of the throws settled on no face, and are left out.")
    pooled = []
    for number, group in enumerate(everywhere):
        hits, again = int(counts[np.isin(flats, group)].sum()), number >= len(groups)
        normals = _listed(hull.normals[group])
        pooled.append(AlikeFaces(normals, hits / counted, wilson_interval(hits, counted), again))
    return RestingOdds(name, counted, tuple(pooled), (*notes, _SIMULATED), throwing.table.name)


def _body(hull: Hull, mass: Surface, flats: Ints) -> Body:
    size, centre = float(np.cbrt(hull.surface.volume)), mass.moment / mass.volume
    heights, margins = (each[flats] / size for each in hull.footings(centre))
    spread = mass.spread / size**2
    return Body(
        points=(hull.surface.points.T - centre) / size,
        inertia=np.trace(spread) * np.eye(3) - spread,
        normals=hull.normals[flats],
        heights=heights,
        barriers=np.hypot(heights, margins),
    )


def _exact(name: str, normals: Floats, notes: list[str]) -> RestingOdds:
    group = AlikeFaces(_listed(normals), 1.0, (1.0, 1.0))
    return RestingOdds(name, 0, (group,), (*notes, _BY_SYMMETRY.format(len(normals))))


def _listed(normals: Floats) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, (normals.round(9) + 0).tolist()))
