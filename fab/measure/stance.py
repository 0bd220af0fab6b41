"""Where a die rests, and which of those rests give a result. `check` and `odds` both start here.

The hull's flats are grouped by symmetry. Where the groups differ, the marks show which are read.
A flat that the mesh hardly touches spans raised parts, such as fins or bumpers.
"""

import numpy as np
import shapely
from msgspec import Struct

from fab.arrays import Ints, in_any, without
from fab.measure.measurement import Face
from fab.measure.specimen import Specimen
from fab.solids.counting import CountedFaces, find_faces
from fab.solids.hull import Hull
from fab.solids.relief import Relief, find_relief
from fab.solids.rests import unclear_top
from fab.words import counted

CURVED_SIDE = "It can also lie on its rim or curved side, which counts as a throw to make again."
_RAISED = (
    "It stands on raised parts, such as fins or bumpers, which are measured as its faces. "
    "Marks below them are not counted."
)
_ORIGIN = np.zeros(3)
_MARKABLE = 1 / 50
"""The area of a flat on which marks are looked for, over that of the largest."""
_BARE = 0.1
"""The share of a flat of the hull that the mesh fills, below which it spans raised parts."""
_MOSTLY = 0.75
_FINNED = 1.1
"""The volume of the hull over that of the mesh, past what a folded face explains."""
_LARGEST_PIP = 0.4
"""As a share of its face. A round pocket that is larger is a sunken panel."""
_LEAST_NOTCH = 0.01
_FRINGE = 0.004
"""How far a flat of the hull may spread over gentle rounding, relative to the radius."""
_PARALLEL = -0.9999


class Stance(Struct, frozen=True, eq=False):
    faces: CountedFaces
    relief: Relief
    described: dict[int, Face]
    """Each flat of the hull that is large enough to rest on or to mark."""
    groups: list[Ints]
    """The flats that give a result, in groups that are alike."""
    void_rests: Ints
    raised: bool
    on_supports: bool
    """Whether the raised parts hide its shape."""

    @property
    def rests(self) -> Ints:
        return np.array([flat for group in self.groups for flat in group], dtype=np.int64)

    @property
    def notes(self) -> list[str]:
        if self.raised:
            return [_RAISED]
        notes = [CURVED_SIDE] * self.faces.has_curved_side
        if len(self.void_rests):
            places = counted(len(self.void_rests), "other flat")
            notes.append(
                f"It can also rest on {places}, such as a chamfer, a cut corner or a rim. "
                "Throw it again if it does."
            )
        normals = self.faces.hull.normals[self.rests]
        cosines = normals @ normals.T
        has_tops = len(normals) > 1 and cosines.min(axis=1).max() < _PARALLEL
        if has_tops and len(self.groups) == 1 and (doubt := unclear_top(-cosines)):
            notes.append(doubt)
        return notes


def find_stance(specimen: Specimen) -> Stance:
    hull, faces = specimen.hull, find_faces(specimen.hull)
    rests, others = faces.rests(_ORIGIN)
    markable = np.flatnonzero(hull.areas > _MARKABLE * hull.areas[0])
    flats = in_any(markable if len(rests) else markable[:1], rests, others)
    planes = hull.normals[flats], hull.offsets[flats]
    relief = find_relief(specimen.skin, *planes, hull.slack + hull.warp)

    filled = (relief.flat_areas + relief.per_face(relief.openings)) / hull.areas[flats]
    bare = flats[filled < _BARE]
    finned = hull.surface.volume > _FINNED * specimen.skin.volume and specimen.mass is not None
    finned &= bool((hull.areas[bare] > _BARE * hull.areas[0]).any())
    padded = np.isin(faces.counted, bare).sum() > _MOSTLY * len(faces.counted)
    raised = finned or padded
    # A mark that runs over an edge is no pocket, but it still leaves a gap in the flat.
    fringes = _FRINGE * hull.radius * shapely.length(hull.outlines[flats]) / hull.areas[flats]
    notched = (filled < 1 - _LEAST_NOTCH - fringes) & (filled > _BARE) & (not raised)
    notched &= hull.areas[flats] > hull.areas[0] / 2
    described = dict(zip(flats.tolist(), _describe(hull, flats, relief, notched)))

    # However narrow, a flat that holds a mark is no facet of a curve.
    stable = hull.footings(_ORIGIN)[1] > 0
    engraved = [flat for flat, face in described.items() if face.depth_mm and stable[flat]]
    others = without(in_any(others, engraved), rests)
    groups = faces.alike(rests, _ORIGIN)
    if len(groups) > 1 or any(described[flat].depth_mm for flat in others):
        read = _read_groups([*groups, *faces.alike(others, _ORIGIN)], described, hull)
        if read and not raised:
            groups, others = read, without(np.append(rests, others), np.concatenate(read))
    on_supports = raised and not (padded and len(groups) == 1 and len(rests) > 1)
    void_rests = others[:0] if raised else others
    return Stance(faces, relief, described, groups, void_rests, bool(raised), bool(on_supports))


def _read_groups(groups: list[Ints], described: dict[int, Face], hull: Hull) -> list[Ints]:
    """The groups that a die is read by, or none if its marks do not show which."""
    marked = [group for group in groups if any(described[flat].depth_mm for flat in group)]
    faces = [described[flat] for group in marked for flat in group]
    widest = max(groups, key=lambda group: hull.widths[group[0]])
    # Pips on cut corners or edges are added up round the top face, which is bare.
    pips = {face.pips for face in faces}
    is_added = None not in pips and (0 in pips or 2 * len(pips) < len(faces))
    if is_added and not any(widest is group for group in marked):
        return [widest]
    # A face with none like it is no edging, even if its mark is missing.
    if 2 * sum(face.marked for face in faces) <= len(faces) or min(map(len, groups)) == 1:
        return []
    return marked


def _describe(hull: Hull, flats: Ints, relief: Relief, notched: np.ndarray) -> list[Face]:
    areas, normals = hull.areas[flats], hull.normals[flats]
    heights = hull.offsets[flats] + hull.reaches(-normals)
    pockets = relief.per_face(np.ones(len(relief.faces)))
    small = relief.openings < _LARGEST_PIP * areas[relief.faces]
    dimples = relief.per_face(relief.is_round & small)
    return [
        Face(
            normal=tuple(normals[flat].tolist()),
            height_mm=float(heights[flat]),
            area_mm2=float(areas[flat]),
            group=None,
            marked=bool(pockets[flat] or notched[flat]),
            depth_mm=float(relief.depths[relief.faces == flat].max()) if pockets[flat] else None,
            pips=None if notched[flat] or dimples[flat] < pockets[flat] else int(dimples[flat]),
        )
        for flat in range(len(flats))
    ]
