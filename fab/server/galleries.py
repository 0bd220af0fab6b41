"""What there is to choose from, with pictures: configs, shapes and fonts."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from fab import outline
from fab.art.slots import upright_frame
from fab.art.text.fonts import load_font
from fab.art.text.installed import families
from fab.art.text.shaping import text_outline
from fab.config.loading import load, with_formats
from fab.config.shape_names import packaged_meshes, resolve_shape
from fab.errors import FabError
from fab.outputs.render import picture
from fab.outputs.report.markup import Markup, tag
from fab.pipeline.building import make_set
from fab.pipeline.starting import describe_examples, shapes
from fab.server.own_files import own_configs
from fab.solids import Polyhedron

_FIRST_EXAMPLES = ("rpg", "resin-masters", "board-game", "words", "logo", "cookies-and-cream")
_USUAL_DICE = ("d4", "d6", "d8", "d10", "d00", "d12", "d20")
_PICTURE_SIZE = (520, 340)
_TILT = np.array([[0.94, 0, -0.34], [-0.1, 0.955, -0.28], [0.325, 0.296, 0.898]])
"""Turns a face that is square to the eye a little down and to the left."""
_LIGHT = np.array([-0.46, 0.62, 0.636])


def configs() -> object:
    about = describe_examples()
    order = [*(name for name in _FIRST_EXAMPLES if name in about), *about]
    return {
        "examples": [{"name": name, "about": about[name]} for name in dict.fromkeys(order)],
        "own": [
            {"name": str(path), "about": str(path.relative_to(Path.cwd()))}
            for path in own_configs()
        ],
        "folder": str(Path.cwd()),
    }


@cache
def example_picture(config: Path) -> bytes:
    """The picture shows no fins or moulds, so none are made."""
    spec = with_formats(load(config), "png")
    bare = (replace(d, making=replace(d.making, supports="none", bumpers=False)) for d in spec.dice)
    return picture(make_set(replace(spec, dice=tuple(bare))).dice, *_PICTURE_SIZE)


@lru_cache(maxsize=16)
def shape_shelves(face_count: int | None) -> object:
    """With no count, the usual dice and one of each family."""
    usual = [f"d{face_count}"] if face_count else _USUAL_DICE
    shelves = {
        "Usual dice": usual,
        "Every fair solid": [each.name for each in shapes(face_count) if each.fair],
        "Not fair by symmetry": [
            *(each.name for each in shapes(face_count) if not each.fair),
            *(() if face_count else packaged_meshes()),
        ],
    }
    found = []
    for title, names in shelves.items():
        listed = []
        for name in names:
            with suppress(FabError):
                solid = resolve_shape(name, Path())
                drawn = _drawing(solid.polyhedron, solid.rests[0])
                listed.append({"name": name, "faces": len(solid.rests), "picture": drawn})
        found.append({"title": title, "shapes": listed})
    return found


def _drawing(shape: Polyhedron, front: int) -> Markup:
    turn = _TILT @ upright_frame(shape, front).axes
    points, normals = shape.vertices @ turn[:2].T * (1, -1), shape.normals @ turn.T
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.ptp(points, axis=0).max()
    sides = (
        tag(
            "polygon",
            points=" ".join(f"{100 * part:.1f}" for part in points[list(face)].ravel()),
            style=f"--light:{max(normal @ _LIGHT, 0):.2f}",
        )
        for face, normal in zip(shape.faces, normals)
        if normal[2] > 0
    )
    return tag("svg", sides, viewBox="-52 -52 104 104", aria_hidden="true")


font_names = cache(families)


def digits(font: str | None) -> str:
    """An SVG of the ten digits, outlined as they would be engraved."""
    drawn = text_outline("1234567890", load_font(font), 0, 0.004)
    rings = (np.rint(ring * (100, -100)).astype(int).ravel() for ring in outline.rings(drawn))
    path = tag("path", d="".join(f"M{' '.join(map(str, ring))}z" for ring in rings))
    left, _, right, _ = drawn.bounds
    box = f"{100 * left:.0f} -85 {100 * (right - left) + 2:.0f} 105"
    return tag("svg", path, xmlns="http://www.w3.org/2000/svg", viewBox=box)
