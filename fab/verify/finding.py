"""Sorting the pockets of a mesh into the marks of each site, each the right way up.

The plan says only which pockets belong together. What they show is left to be recognised.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import shapely
from msgspec import Struct

from fab.arrays import Floats, Ints
from fab.model import Design, Engraving, Mark, Pip
from fab.solids.relief import Relief
from fab.verify.artwork import views
from fab.verify.boundaries import Boundary


class Cut(Struct, frozen=True, eq=False):
    """The opening of one engraving, seen from outside with the site's own way up."""

    boundary: Boundary
    pockets: Ints
    """For each edge."""
    depth: float


class Showing(Struct, frozen=True, eq=False):
    """What one face holds for one site."""

    cuts: list[Cut]
    dimples: int


Showings = dict[tuple[int, int], Showing]
"""By site and face."""


def faces_for(design: Design, site: int) -> set[int]:
    """The faces of the body from which a site is read."""
    reading, shape = design.die.reading, design.die.solid.polyhedron
    return {*reading.faces_round(site, shape)} if reading.shares_faces else {reading.own_face(site)}


def find_showings(design: Design, relief: Relief, dimples: set[Pip]) -> Showings:
    origins, axes = views(design)
    faces = relief.faces[relief.rim_pockets]
    planar = axes[:, 0] + 1j * axes[:, 1]
    found: Showings = {}
    for face, artwork in enumerate(design.artworks):
        cuts: dict[int, list[Cut]] = defaultdict(list)
        if artwork.engravings:
            here = np.flatnonzero(faces == face)
            tails, heads = planar[face] @ relief.rims[..., here] - planar[face] @ origins[face]
            pockets = relief.rim_pockets[here]
            owners = _owners(artwork.marks, tails, pockets)
            for index, mark in enumerate(artwork.marks):
                if isinstance(mark, Engraving) and (own := owners == index).any():
                    up = _up(design, mark.site, face)
                    turn = 1 if up is None else 1j * abs(planar[face] @ up) / (planar[face] @ up)
                    boundary = Boundary(tails[own] * turn, heads[own] * turn)
                    depth = float(relief.depths[pockets[own][0]])
                    cuts[mark.site].append(Cut(boundary, pockets[own], depth))
        pips = [pip.site for pip in artwork.pips if pip in dimples]
        found |= {(site, face): Showing(cuts[site], pips.count(site)) for site in {*cuts, *pips}}
    return found


def _owners(marks: tuple[Mark, ...], tails: np.ndarray, pockets: Ints) -> Ints:
    """For each edge, the mark that is nearest to its pocket."""
    if len(marks) == 1:
        return np.zeros(len(pockets), dtype=np.int64)
    _, firsts, which = np.unique(pockets, return_index=True, return_inverse=True)
    points = shapely.points(tails[firsts].real, tails[firsts].imag)
    gaps = shapely.distance(points[:, None], [mark.core for mark in marks])
    return (gaps - [mark.radius for mark in marks]).argmin(axis=1)[which]


def _up(design: Design, site: int, face: int) -> Floats | None:
    """The way that is up when the site is read. None where it has the face to itself."""
    reading, body = design.die.reading, design.blank.body
    place = reading.sites[site]
    if not reading.shares_faces:
        return None
    if reading.kind == "corner":
        return body.vertices[place] - body.centroids[face]
    if reading.kind == "face":
        return -body.normals[place]
    return body.normals[sum(body.edge_faces[place]) - face]


def mixed_up(design: Design) -> Iterator[str]:
    """On a face that shows several sites, the marks must lie the same way round as the sites."""
    reading, shape, values = design.die.reading, design.die.solid.polyhedron, design.die.values
    if not reading.shares_faces:
        return
    places = [reading.middle(site, shape) for site in range(len(values))]
    for artwork, axes in zip(design.artworks, views(design)[1]):
        middles = defaultdict(list)
        for mark in artwork.marks:
            middles[mark.site].append(np.reshape(mark.core.bounds, (2, 2)).mean(axis=0))
        centres = {site: np.mean(each, axis=0) for site, each in middles.items()}
        for a, b in combinations(centres, 2):
            if (centres[a] - centres[b]) @ axes @ (places[a] - places[b]) < 0:
                yield f"the {values[a]} and the {values[b]} are in each other's places"
