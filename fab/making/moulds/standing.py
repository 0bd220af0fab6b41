"""A master as it stands in a mould: on its lowest-numbered face, on a pedestal of that shape."""

from math import inf

import numpy as np
import shapely
from msgspec import Struct

from fab import outline
from fab.arrays import Floats, basis
from fab.geometry.pose import resting_turn
from fab.making.moulds.huddling import reach_of
from fab.model import BuiltDie, Design

PEDESTAL_MM = 2.5
_FLARE_MM = 1.0
"""How much wider a pedestal is at its foot, so that the lid wedges into the body."""
_ON_THE_FACE_MM = 1e-4


class Standing(Struct, frozen=True, eq=False):
    """With its face on z = 0, and its centre over the origin."""

    built: BuiltDie
    from_body: Floats
    from_stl: Floats
    """(4, 4) matrices that bring it here."""
    face: Floats
    foot: Floats
    """(n, 2) the top and bottom of its pedestal."""
    reach: Floats
    """Of all that it and its pedestal cover."""
    height: float
    stretch: float


def standing(built: BuiltDie) -> Standing:
    design, vertices = built.design, built.body.vertices
    from_body = _stood(vertices, basis(-design.blank.body.normals[_lowest_face(design)]))
    from_stl = from_body @ np.linalg.inv(_stood(vertices, resting_turn(design)))
    points = vertices @ from_body[:3, :3].T + from_body[:3, 3]
    # From the mesh, since rounding, cuts and round corners all change the face's outline.
    face = _hull(points[points[:, 2] < _ON_THE_FACE_MM]).simplify(_ON_THE_FACE_MM)
    plan, foot = _hull(points), outline.grown(face, _FLARE_MM)
    return Standing(
        built,
        from_body,
        from_stl,
        outline.rings(face)[0],
        outline.rings(foot)[0],
        reach_of(shapely.get_coordinates([plan, foot])),
        float(points[:, 2].max()),
        plan.length / face.length,
    )


def _lowest_face(design: Design) -> int:
    """The lid leaves a seam round one face, so it gets the one that players prize least."""
    die = design.die
    nought = inf if die.zero_is_highest else 0

    def worth(face: int) -> tuple[float, float]:
        marks = design.artworks[face].marks
        values = [die.values[site] for site in {mark.site for mark in marks}]
        total = sum((value or nought) if isinstance(value, int) else inf for value in values)
        return total if values else -inf, round(sum(mark.area for mark in marks), 4)

    return min(die.reading.rests, key=worth)


def _stood(vertices: Floats, turn: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[2, 3] = turn, -(vertices @ turn[2]).min()
    return matrix


def _hull(points: Floats) -> shapely.Polygon:
    return shapely.convex_hull(shapely.linestrings(points[:, :2]))
