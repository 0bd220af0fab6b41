"""A square picture for each of a die's values, of the face that shows it."""

from collections.abc import Iterator

import numpy as np

from fab.model import Design
from fab.paper.drawing import Area, Drawing
from fab.paper.net import xy
from fab.paper.net_print import PagePen, drawn


def face_pictures(design: Design) -> Iterator[Drawing]:
    """In the order of the values, and to one scale, at which the largest just fills its square."""
    body, views = design.blank.body, [*_views(design)]
    outlines = [
        design.artworks[face].frame.to_plane(body.polygon(face)) @ (1, 1j) * turn
        for face, turn in views
    ]
    side = max(float(np.ptp(xy(corners), axis=0).max()) for corners in outlines)
    for (face, turn), corners in zip(views, outlines):
        shift = complex(*(side - xy(corners).min(axis=0) - xy(corners).max(axis=0))) / 2
        marks = drawn(design.artworks[face], PagePen(turn, shift, True))
        yield Drawing("", side, side, {"face": [Area([corners + shift], design.color), *marks]})


def _views(design: Design) -> Iterator[tuple[int, complex]]:
    """For each site, a face and its turn. A value at a corner or an edge is turned to be read."""
    reading, body, shape = design.die.reading, design.blank.body, design.die.solid.polyhedron
    used: set[int] = set()
    for site in range(len(reading.sites)):
        if not reading.shares_faces:
            yield reading.own_face(site), 1
            continue
        beside = reading.faces_round(site, shape)
        point = design.blank.size_mm * reading.middle(site, shape)
        marked = [f for f in beside if any(mark.site == site for mark in design.artworks[f].marks)]
        # Each value gets a face of its own where it can, so that the pictures make a whole die.
        after = reading.rests[site]
        face = min(marked or beside, key=lambda f: (f in used, (f - after) % len(body.faces)))
        used.add(face)
        here, middle = design.artworks[face].frame.to_plane(np.array([point, body.centroids[face]]))
        towards = complex(*(here - middle))
        if reading.kind != "corner":
            towards = _across(design, face, towards)
        yield face, (-1j if reading.name == "bottom edge" else 1j) * abs(towards) / towards


def _across(design: Design, face: int, towards: complex) -> complex:
    """The outward normal of the face's side whose middle lies most nearly that way."""
    corners = design.artworks[face].frame.to_plane(design.blank.body.polygon(face)) @ (1, 1j)
    middle = design.artworks[face].frame.to_plane(design.blank.body.centroids[face]) @ (1, 1j)
    following = np.roll(corners, -1)
    side = np.abs(np.angle(((corners + following) / 2 - middle) / towards)).argmin()
    return (following - corners)[side] * -1j
