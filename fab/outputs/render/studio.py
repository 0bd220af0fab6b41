"""The camera, the lights and the backdrop. The table is z = 0, and y runs away from the camera."""

from functools import cache, lru_cache
from math import cos, radians, sin

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageOps

from fab.arrays import Floats, unit

_ELEVATION = radians(60)

CAMERA = np.array(
    [[1, 0, 0], [0, sin(_ELEVATION), cos(_ELEVATION)], [0, -cos(_ELEVATION), sin(_ELEVATION)]]
)
"""Rows: right, up, and towards the camera."""

KEY_LIGHT = unit((-0.48, -0.05, 0.87))

SHADES = 256
"""A palette is this many entries square."""

# Direction, angular radius and brightness of what the gloss reflects.
_SOFTBOXES = (
    (KEY_LIGHT, 0.50, 0.38),
    (unit((0.80, -0.45, 0.35)), 0.55, 0.22),
    (unit((-0.50, 0.65, 0.55)), 0.90, 0.035),
    (unit((-0.35, -0.90, 0.25)), 0.55, 0.16),
)
_WARM_FILL = (1.04, 1.0, 0.96)
_GAMMA = 2.2


def palette_places(normals: Floats, drift: Floats) -> Floats:
    """(2, 3, T) the column and row for each normal: its stereographic projection, plus `drift`."""
    seen = np.tensordot(CAMERA, normals, 1)
    spot = seen[:2] / np.maximum(1 + seen[2], 0.5) + drift
    return (np.clip(spot, -0.98, 0.98) + 1) * (SHADES - 1) / 2


@cache
def _lighting() -> tuple[Floats, Floats]:
    """Diffuse and reflected light on a ball, as the camera sees it."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, SHADES, dtype=np.float32)] * 2)
    seen = (np.stack([2 * x, 2 * y, 1 - x * x - y * y]) / (1 + x * x + y * y)).reshape(3, -1)
    camera = CAMERA.astype(np.float32)
    normals = camera.T @ seen
    mirrored = 2 * seen[2] * normals - camera[2][:, None]

    def facing(direction: Floats, vectors: Floats) -> Floats:
        return direction.astype(np.float32) @ vectors

    key = np.clip(facing(KEY_LIGHT, normals) * 0.8 + 0.2, 0, 1) ** 1.5
    fill = 0.30 + 0.04 * normals[2] + 0.22 * seen[2]
    diffuse = np.array(_WARM_FILL, np.float32)[:, None] * fill + 0.52 * key
    gloss = 0.002 + 0.025 * (1 - seen[2]) ** 4
    for direction, radius, brightness in _SOFTBOXES:
        inside = np.clip((facing(direction, mirrored) - cos(radius)) / (1 - cos(radius)), 0, 1)
        gloss += brightness * inside**2
    return diffuse, gloss


@lru_cache(maxsize=16)
def palette(colour: str, shine: float) -> NDArray[np.uint32]:
    """RGBA pixels of that colour, at the `palette_places`."""
    diffuse, gloss = _lighting()
    shades = np.full((SHADES**2, 4), 255, dtype=np.uint8)
    for channel, level in enumerate(ImageColor.getrgb(colour)[:3]):
        # Nothing real is quite black, and a black die would have no form.
        matt = np.minimum((0.012 + 0.97 * (level / 255) ** _GAMMA) * diffuse[channel], 1)
        shades[:, channel] = 255 * (matt + (1 - matt) * gloss * shine) ** (1 / _GAMMA)
    return shades.view(np.uint32).ravel()


def backdrop(width: int, height: int) -> Image.Image:
    """A pool of light on grey paper, against which both ivory and black stand out."""
    x, y = np.meshgrid(np.linspace(-0.9, 1.1, 96), np.linspace(-0.9, 1.1, 64))
    glow = Image.fromarray((255 * np.exp(-0.5 * (x * x + y * y))).astype(np.uint8))
    paper = ImageOps.colorize(glow, "#b4b8bd", "#dfe1e4")
    return paper.resize((width, height), Image.Resampling.BILINEAR)
