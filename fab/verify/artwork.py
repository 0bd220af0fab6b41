"""Comparing the pockets found in a mesh with the artwork that each face should carry."""

from math import radians, tan

import numpy as np
import shapely

from fab.arrays import Floats, Ints, cross, unit
from fab.model import Design, Engraving, Pip
from fab.solids.relief import Relief, sums
from fab.tolerances import CLEAN_MM, CURVE_MM
from fab.words import counted

_SLACK_MM = 2 * CURVE_MM
# Unrelated waves over an edge's two ends and its depth. Sums of them fingerprint a set of edges.
_WAVES = np.array(
    [(1.31, 0.77, -0.53, 1.93, 2.3), (-0.91, 1.57, 2.11, 0.37, 1.7), (0.43, -1.79, 1.09, 0.61, 2.9)]
)
_SAME_FINGERPRINT = 1e-3


def views(design: Design) -> tuple[Floats, Floats]:
    """Each face's (F, 3) origin and (F, 2, 3) axes as seen from outside, whatever its Frame says.

    Artwork cut in a left-handed Frame is a mirror image in these.
    """
    normals = design.blank.body.normals
    ups = np.array([artwork.frame.axes[1] for artwork in design.artworks])
    rights = unit(cross(ups, normals))
    origins = np.array([artwork.frame.origin for artwork in design.artworks])
    return origins, np.stack([rights, cross(normals, rights)], axis=1)


def compare_artwork(design: Design, relief: Relief) -> tuple[dict[int, str], set[Pip]]:
    """What is wrong with each face that differs, and the pips that are there as dimples."""
    if (relief.faces >= len(design.artworks)).any():
        return {int(relief.faces.max()): "is a bevel, yet has a pocket"}, set()
    origins, axes = views(design)
    centres = np.einsum("pij,pj->pi", axes[relief.faces], relief.centres - origins[relief.faces])
    faults: dict[int, str] = {}
    found: set[Pip] = set()
    is_pip = np.zeros(len(relief.faces), dtype=bool)
    for face, artwork in enumerate(design.artworks):
        if pips := artwork.pips:
            pockets = np.flatnonzero(relief.faces == face)
            matches = _dimples(pips, pockets, centres, relief)
            is_pip[pockets[matches.any(axis=0)]] = True
            found.update(pip for pip, row in zip(pips, matches.tolist()) if any(row))
            if (count := int(is_pip[pockets].sum())) != len(pips):
                faults[face] = f"has {count} of its {counted(len(pips), 'pip')}"

    engraved = np.flatnonzero(~is_pip[relief.rim_pockets])
    owners = relief.rim_pockets[engraved]
    faces = relief.faces[owners]
    ends = relief.rims.take(engraved, axis=2) - origins.T.take(faces, axis=1)
    edges = np.einsum("ijr,ejr->eir", axes.transpose(1, 2, 0).take(faces, axis=2), ends)
    edges = edges.reshape(4, -1)
    plans = [artwork.engravings for artwork in design.artworks]
    measured = _fingerprints(edges, relief.depths[owners], faces, len(plans))
    same_edges = np.abs(measured - _planned_fingerprints(plans)).max(axis=0) < _SAME_FINGERPRINT
    not_upright = np.abs(relief.volumes - relief.openings * relief.depths) > 1e-3 * relief.volumes
    exact = same_edges & (relief.per_face(not_upright & ~is_pip)[: len(plans)] == 0)
    slope = tan(radians(design.art.draft_degrees))
    for face in np.flatnonzero(~exact).tolist():
        here = faces == face
        if fault := _engraving_fault(plans[face], edges[:, here], owners[here], relief, slope):
            faults.setdefault(face, fault)
    return faults, found


def _dimples(pips: list[Pip], pockets: Ints, centres: Floats, relief: Relief) -> np.ndarray:
    """(pips, pockets) where a pocket is round, and has the pip's place, size and bowl."""
    x, y, radius, depth = np.array([(p.x, p.y, p.radius, p.depth) for p in pips]).T[..., None]
    radii, depths = np.sqrt(relief.openings[pockets].clip(0) / np.pi), relief.depths[pockets]
    bowls = np.pi * depths * (3 * radii**2 + depths**2) / 6
    bowl_areas = np.pi * (radii**2 + depths**2)
    return (
        (np.hypot(centres[pockets, 0] - x, centres[pockets, 1] - y) < _SLACK_MM)
        & (np.abs(radii - radius) < _SLACK_MM)
        & (np.abs(depths - depth) < _SLACK_MM)
        & (np.abs(relief.volumes[pockets] - bowls) < _SLACK_MM * bowl_areas)
        & (relief.perimeters[pockets] < 2 * np.pi * (radius + _SLACK_MM))
    )


def _fingerprints(edges: Floats, depths: Floats, faces: Ints, count: int) -> Floats:
    """(3, count) from (4, R) edges. Faces with the same edges, in any order, match."""
    phases = (_WAVES[:, :4] @ edges + _WAVES[:, 4:] * depths + 1).astype(np.float32)
    return np.array([sums(faces, wave, count) for wave in np.sin(phases)])


def _planned_fingerprints(plans: list[list[Engraving]]) -> Floats:
    marks = [mark for plan in plans for mark in plan]
    if not marks:
        return np.zeros((len(_WAVES), len(plans)))
    outlines = shapely.orient_polygons([mark.outline for mark in marks])
    parts, part_marks = shapely.get_parts(outlines, return_index=True)
    rings, ring_parts = shapely.get_rings(parts, return_index=True)
    points, point_rings = shapely.get_coordinates(rings, return_index=True)
    starts = np.flatnonzero(point_rings[1:] == point_rings[:-1])
    owners = part_marks[ring_parts][point_rings[starts]]
    edges = np.vstack([points.T.take(starts, axis=1), points.T.take(starts + 1, axis=1)])
    depths = np.array([mark.depth for mark in marks])
    faces = np.repeat(np.arange(len(plans)), [len(plan) for plan in plans])
    return _fingerprints(edges, depths[owners], faces[owners], len(plans))


def _engraving_fault(
    plan: list[Engraving], edges: Floats, owners: Ints, relief: Relief, slope: float
) -> str | None:
    """The slower comparison, by area, for a face whose edges are not exactly the outlines'.

    Each opening must lie within an outline, and cover all that sloping walls leave of its floor.
    """
    if not len(owners):
        return "is blank" if plan else None
    if not plan:
        return "has a pocket that it should not"
    pockets = np.flatnonzero(np.bincount(owners))
    segments = edges.T.reshape(-1, 2, 2)
    openings = shapely.build_area(
        [shapely.multilinestrings(segments[owners == p]) for p in pockets]
    )
    unclaimed = np.ones(len(pockets), dtype=bool)
    for mark in plan:
        inset = mark.depth * slope
        slack = _SLACK_MM + CLEAN_MM + inset / 10
        inside = shapely.covers(shapely.buffer(mark.outline, slack, quad_segs=2), openings)
        floor = shapely.buffer(mark.outline, -slack - inset, quad_segs=2)
        cut = shapely.union_all(openings[inside])
        if not inside.any() or not (floor.is_empty or cut.covers(floor)):
            return "is not engraved with its outline"
        own = pockets[inside]
        depths = relief.depths[own]
        if np.abs(depths - mark.depth).max() > CURVE_MM:
            worst = depths[np.abs(depths - mark.depth).argmax()]
            return f"is engraved {worst:.2f} mm deep, not {mark.depth:.2f}"
        floors = relief.openings[own] - relief.perimeters[own] * (inset + CURVE_MM)
        if (relief.volumes[own] < floors * depths).any():
            return "has a pocket that is partly filled"
        unclaimed &= ~inside
    return "has a pocket that it should not" if unclaimed.any() else None
