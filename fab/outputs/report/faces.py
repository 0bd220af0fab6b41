"""Pictures of faces: each laid flat, and the ones that count in a roll."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fab.arrays import Floats
from fab.model import REROLL, Design, Engraving, Frame, Pip, Value, value_order
from fab.outputs.report.markup import Markup, join, tag
from fab.outputs.shading import shaded

_UNITS = 500
"""Drawing units in a die's size. Whole numbers of them are finer than a screen shows."""
_LEAST_CONTRAST = 24


def pose(frame: Frame) -> list[float]:
    """What the viewer needs to turn a face to the front."""
    return (frame.axes.round(3).ravel() + 0.0).tolist()


def visible_ink(design: Design, ink: str) -> str:
    """A mark in the body's own colour shows by its shadow."""
    channels = zip(bytes.fromhex(ink[1:]), bytes.fromhex(design.color[1:]))
    return shaded(ink) if max(abs(a - b) for a, b in channels) < _LEAST_CONTRAST else ink


def front_face(design: Design) -> int:
    """The face to show first: the one with the highest roll or value."""
    if rolls := design.die.rolls_on_top:
        return max(rolls, key=lambda face: value_order(rolls[face]))
    shown = shown_values(design)
    marked = [face for face in shown if design.artworks[face].marks and REROLL not in shown[face]]
    return [0, *shown, *marked][-1]


def shown_values(design: Design) -> dict[int, tuple[Value, ...]]:
    """The values on each face that is read, lowest first, and then words as they come."""
    reading, values = design.die.reading, design.die.values
    sites = {face: [mark.site for mark in art.marks] for face, art in enumerate(design.artworks)}
    if reading.kind == "face" or reading.on_cuts:
        for site in range(len(values)):
            face = reading.own_face(site)
            sites[face] = sites[face] or [site]
    rolls = design.die.rolls_on_top
    shown = {
        face: tuple(sorted((values[site] for site in dict.fromkeys(held)), key=value_order))
        for face, held in sites.items()
        if held or face in reading.rests
    }
    ranks = {face: [*map(value_order, (*held, rolls.get(face, 0)))] for face, held in shown.items()}
    return {face: shown[face] for face in sorted(shown, key=lambda f: (not shown[f], ranks[f]))}


def flat_pictures(design: Design, shown: Iterable[int]) -> dict[int, Markup]:
    """Each of these faces laid flat, all to one scale."""
    outlines = {face: _flat_outline(design, face) for face in shown}
    size = np.max([np.ptp(points, axis=0) for points in outlines.values()], axis=0)
    return {
        face: _svg(design, corners, size, _face(design, face, corners))
        for face, corners in outlines.items()
    }


def laid_flat(design: Design) -> Markup:
    """A button for each face, which turns the 3D die to it."""
    shown, rolls, buttons = shown_values(design), design.die.rolls_on_top, []
    captions = {
        face: " · ".join(design.art.caption(design.die, value) for value in values)
        for face, values in shown.items()
    }
    for face, picture in flat_pictures(design, shown).items():
        caption = [
            tag("span", captions[face]) if captions[face] else None,
            tag("small", f"rolls {rolls[face]}") if face in rolls else None,
        ]
        turn = str(pose(design.artworks[face].frame))
        buttons.append(tag("button", picture, caption, data_pose=turn))
    longest = max((len(word) for words in captions.values() for word in words.split()), default=0)
    return tag("div.faces", buttons, style=f"--longest-word:{longest}")


def what_counts(design: Design) -> Markup:
    """The die from above, with all that is not added up faded, over the sum that it shows."""
    die, body = design.die, design.blank.body
    reading = die.reading
    assert reading.tops
    # The roll that has most different values to add makes the clearest example.
    addends = [[die.values[site] for site in np.flatnonzero(row)] for row in reading.matrix]
    row = max(range(len(addends)), key=lambda each: len(set(addends[each]) - {0}))
    top = reading.tops[row]
    counted = {top, *map(reading.own_face, np.flatnonzero(reading.matrix[row]).tolist())}
    view = design.artworks[top].frame
    layers: dict[bool, list[Markup]] = {False: [], True: []}
    for face in np.flatnonzero(body.normals @ view.axes[2] > 0.01).tolist():
        layers[face in counted].append(_from_above(design, face, view))
    seen = view.to_plane(body.vertices)
    drawing = join(tag("g.faded", layers[False]), tag("g.counted", layers[True]))
    total = " + ".join(map(str, addends[row])) + " = "
    return tag(
        "figure.counting",
        _svg(design, seen, np.ptp(seen, axis=0), drawing),
        tag("p.sum", total, tag("strong", die.rolls[row])),
        tag(
            "figcaption.aside",
            "One throw, from above." + " What is faded does not count." * bool(layers[False]),
        ),
    )


def _from_above(design: Design, face: int, view: Frame) -> Markup:
    frame = design.artworks[face].frame
    (a, b), (c, d) = frame.turn_into(view)
    e, f = _units(design, view.to_plane(frame.origin))
    transform = f"matrix({a:.3f} {-b:.3f} {-c:.3f} {d:.3f} {e} {f})"
    return tag("g", _face(design, face, _flat_outline(design, face)), transform=transform)


def _flat_outline(design: Design, face: int) -> Floats:
    blank = design.blank
    corners = blank.flat(face) if blank.trimmed_core.caps else blank.finished.polygon(face)
    return design.artworks[face].frame.to_plane(corners)


def _svg(design: Design, around: Floats, size: Floats, drawing: Markup) -> Markup:
    """A picture of `size` millimetres and a margin, centred on the points `around`."""
    half = 0.52 * size * (1, -1)
    middle = (around.min(axis=0) + around.max(axis=0)) / 2
    box = [*_units(design, middle - half), *_units(design, 2 * half)]
    return tag("svg", drawing, viewBox=" ".join(map(str, box)), aria_hidden="true")


def _face(design: Design, face: int, corners: Floats) -> Markup:
    blank = tag("path.blank", d=_path(design, [corners]), fill=design.color)
    return join(blank, (mark.draw(_SvgPen(design)) for mark in design.artworks[face].marks))


class _SvgPen(NamedTuple):
    design: Design

    def engraving(self, mark: Engraving) -> Markup:
        rings = mark.rings
        return tag("path", d=_path(self.design, rings), fill=visible_ink(self.design, mark.ink))

    def pip(self, mark: Pip) -> Markup:
        (x, y), (radius, _) = _units(self.design, np.array([[mark.x, mark.y], [mark.radius, 0]]))
        return tag("circle", cx=x, cy=y, r=radius, fill=visible_ink(self.design, mark.ink))


def _path(design: Design, rings: Iterable[Floats]) -> str:
    parts = []
    for ring in rings:
        points = _units(design, ring)
        steps = (points[1:] - points[:-1]).ravel().tolist()
        parts.append(f"M{points[0, 0]} {points[0, 1]}l{' '.join(map(str, steps))}z")
    return "".join(parts).replace(" -", "-")


def _units(design: Design, millimetres: Floats) -> np.ndarray:
    """(..., 2) in whole drawing units, with y down. Faces shrink as they multiply."""
    scale = _UNITS * len(design.blank.body.faces) ** 0.5 / design.blank.size_mm
    return np.rint(millimetres * (scale, -scale)).astype(np.int64)
