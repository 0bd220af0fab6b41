"""A die's soft shadow: its outline cast on the table from many parts of the sky."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter

from fab.arrays import Floats, basis
from fab.outputs.render.staging import Pose
from fab.outputs.render.studio import KEY_LIGHT, backdrop

_REACH = 2.1
"""Of the die's radius, each way from its centre."""
_PIXELS = 100
"""Across the reach of the smallest die."""
_UP = np.array([0, 0, 1.0])
_TINT = (18, 20, 30)


def _sky(towards: Floats, spread: float, count: int) -> Floats:
    """Directions spread evenly round one, as a sunflower's seeds are."""
    steps = np.arange(count) + 0.5
    radii, turns = spread * np.sqrt(steps / count), steps * np.pi * (3 - 5**0.5)
    rays = np.stack([radii * np.cos(turns), radii * np.sin(turns), np.ones(count)], axis=1)
    return rays @ basis(towards)


# Each lamp's rays, the opacity of each ray's shadow out of 255, and its blur in the die's radii.
_LAMPS = (
    (_sky(_UP, 0.6, 6), 15, 0.145),
    (_sky(KEY_LIGHT, 0.25, 10), 10, 0.064),
    (_sky(_UP, 0.35, 7), 11, 0.04),
)


def shadowed_table(
    poses: Sequence[Pose], centres: Floats, scale: float, size: tuple[int, int]
) -> Image.Image:
    """The backdrop and the shadows are soft, so they are drawn small, and enlarged together."""
    zoom = min(1 / 2, _PIXELS / (2 * _REACH * scale * min(pose.radius for pose in poses)))
    width, height = np.multiply(size, zoom).tolist()
    table = backdrop(ceil(width), ceil(height))
    for pose, centre in zip(poses, centres):
        _cast(table, pose, centre * zoom, scale * zoom)
    return table.resize(size, Image.Resampling.BILINEAR, (0, 0, width, height))


def _cast(table: Image.Image, pose: Pose, centre: Floats, scale: float) -> None:
    side = ceil(2 * _REACH * pose.radius * scale)
    corner = np.round(centre - side / 2).astype(int)
    heights = pose.hull[:, 2:] - pose.hull[:, 2].min()
    for rays, opacity, blur in _LAMPS:
        cast = pose.project(pose.hull - heights * (rays / rays[:, 2:])[:, None])[..., :2]
        shade = Image.new("RGB", (side, side))
        draw = ImageDraw.Draw(shade, "RGBA")
        for outline in shapely.convex_hull(shapely.linestrings(cast * scale + centre - corner)):
            draw.polygon(shapely.get_coordinates(outline).ravel().tolist(), (255, 0, 0, opacity))
        soft = shade.getchannel("R").filter(ImageFilter.GaussianBlur(blur * pose.radius * scale))
        table.paste(_TINT, tuple(corner.tolist()), soft)
