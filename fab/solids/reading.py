"""How a die at rest is read.

A site is a face, edge or corner that holds a value. A reading is a 0/1 matrix of rests by sites,
and the rolls are that matrix times the values. Where a site is drawn is decided elsewhere.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import radians, sin
from typing import Literal, get_args

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Ints, unit
from fab.errors import BadInput
from fab.solids.polyhedron import Polyhedron
from fab.solids.solid import Solid

ReadingName = Literal[
    "top",
    "bottom",
    "top corner",
    "top edge",
    "bottom edge",
    "top and neighbors",
    "top corners",
    "top edges",
]
SiteKind = Literal["face", "edge", "corner"]

ADDING_READINGS = ("top and neighbors", "top corners", "top edges")

_INSTRUCTIONS: dict[ReadingName, str] = {
    "top": "Read the face on top.",
    "bottom": "No face is read on top: lift the die and read the face underneath.",
    "top corner": "Read the value at the highest corner.",
    "top edge": "Read the value beside the ridge on top.",
    "bottom edge": "Read the value along the edges that touch the table.",
    "top and neighbors": "Add up the top face and the faces that share an edge with it.",
    "top corners": "Add up the corners of the top face.",
    "top edges": "Add up the edges of the top face.",
}
# Slopes that the eye tells from level at a glance.
_CLEAR_PEAK = sin(radians(12))
_CLEAR_RIDGE = sin(radians(9))


class Reading(Struct, frozen=True, eq=False, dict=True):
    name: ReadingName
    kind: SiteKind
    sites: tuple[int, ...]
    """The faces, edges or vertices of the polyhedron that hold values."""
    rests: tuple[int, ...]
    """For each row, the face on the table."""
    tops: tuple[int, ...] | None
    """For each row, the face on top, where the solid has one."""
    matrix: Ints
    """(rests, sites). The identity unless `adds`."""

    @property
    def adds(self) -> bool:
        """Whether a roll is the sum of several sites."""
        return self.name in ADDING_READINGS

    @property
    def on_cuts(self) -> bool:
        """Whether its corners or edges are cut flat, to hold the values."""
        return self.adds and self.kind != "face"

    @property
    def shares_faces(self) -> bool:
        """Whether each site is drawn on the faces round it, and has none of its own."""
        return self.name in ("top corner", "top edge", "bottom edge")

    def faces_round(self, site: int, shape: Polyhedron) -> tuple[int, ...]:
        beside = {"face": shape.neighbors, "edge": shape.edge_faces, "corner": shape.corner_faces}
        return beside[self.kind][self.sites[site]]

    def middle(self, site: int, shape: Polyhedron) -> Floats:
        place = self.sites[site]
        if self.kind == "edge":
            return shape.vertices[[*shape.edges[place]]].mean(axis=0)
        return (shape.centroids if self.kind == "face" else shape.vertices)[place]

    def own_face(self, site: int) -> int:
        """The face that is this site, or is cut for it. Cuts follow the solid's own faces."""
        return len(self.rests) + site if self.on_cuts else self.sites[site]

    @property
    def instructions(self) -> str:
        return _INSTRUCTIONS[self.name]

    @cached_property
    def opposite_rows(self) -> tuple[int, ...] | None:
        """For each row, the row of the die turned upside down."""
        return self.tops and tuple(self.rests.index(top) for top in self.tops)


@lru_cache(maxsize=256)
def find_reading(solid: Solid, name: ReadingName | None = None) -> Reading:
    """By default the first of top, top corner, top edge and bottom that leaves no doubt."""
    usual: tuple[ReadingName, ...] = ("top", "top corner", "top edge", "bottom")
    for candidate in (name,) if name else usual:
        if reading := _reading(solid, candidate):
            return reading
    possible = [f'"{each}"' for each in get_args(ReadingName) if _reading(solid, each)]
    raise BadInput(
        f'the {solid.name} cannot be read by its "{name}" without doubt',
        f"Use {', '.join(possible)}",
        key="read",
    )


def _reading(solid: Solid, name: ReadingName) -> Reading | None:
    shape, rests, tops = solid.polyhedron, solid.rests, solid.tops
    if name == "bottom" or (name == "bottom edge" and len(shape.faces) == 4):
        return _one_site(name, "face", rests, rests, tops)
    if name in ("top corner", "top edge"):
        summits = [_summit(solid, face) for face in rests]
        kind: SiteKind = "corner" if name == "top corner" else "edge"
        sites = [site for found, site in filter(None, summits) if found == kind]
        return _one_site(name, kind, sites, rests, tops) if len(set(sites)) == len(rests) else None
    if not tops or name == "bottom edge":
        return None
    # Turned over, so that row i has the solid's i-th resting face on top.
    rests, tops = tops, rests
    if name == "top":
        return _one_site(name, "face", tops, rests, tops)
    if not solid.isohedral:
        return None
    counted: list[Sequence[int]]
    if name == "top and neighbors":
        kind, total = "face", len(shape.faces)
        counted = [(top, *shape.neighbors[top]) for top in tops]
    elif name == "top corners":
        kind, total = "corner", len(shape.vertices)
        counted = [shape.faces[top] for top in tops]
    else:
        kind, total = "edge", len(shape.edges)
        counted = [[e for e, pair in enumerate(shape.edge_faces) if top in pair] for top in tops]
    matrix = np.zeros((len(tops), total), dtype=np.int64)
    for row, columns in zip(matrix, counted):
        row[list(columns)] = 1
    return Reading(name, kind, tuple(range(total)), rests, tops, matrix)


def _one_site(
    name: ReadingName,
    kind: SiteKind,
    sites: Sequence[int],
    rests: tuple[int, ...],
    tops: tuple[int, ...] | None,
) -> Reading:
    return Reading(name, kind, tuple(sites), rests, tops, np.eye(len(sites), dtype=np.int64))


def _summit(solid: Solid, rest: int) -> tuple[SiteKind, int] | None:
    """The corner or edge that is plainly highest when the solid lies on `rest`."""
    shape = solid.polyhedron
    up = -shape.normals[rest]
    peak = int((shape.vertices @ up).argmax())
    ends = [b for a, b in shape.face_with_side if a == peak]
    slopes = unit(shape.vertices[peak] - shape.vertices[ends]) @ up
    gentlest, next_gentlest = np.sort(slopes)[:2]
    if gentlest > _CLEAR_PEAK:
        return "corner", peak
    end = ends[int(slopes.argmin())]
    flanks = [shape.face_with_side[peak, end], shape.face_with_side[end, peak]]
    flank_slope = np.sqrt(max(0, 1 - (shape.normals[flanks] @ up).max() ** 2))
    # A short ridge is hard to pick out, and leaves little room for a numeral beside it.
    length = np.linalg.norm(shape.vertices[peak] - shape.vertices[end])
    long = length**2 > 0.7 * shape.areas[flanks].min()
    if long and next_gentlest > 2 * gentlest and flank_slope > max(_CLEAR_RIDGE, 1.5 * gentlest):
        return "edge", shape.edges.index((min(peak, end), max(peak, end)))
    return None
