"""One die, drawn from its meshes."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from fab.arrays import Floats, Ints
from fab.model import BuiltDie, Mesh
from fab.outputs.render.raster import (
    Samples,
    Singles,
    doubled_areas,
    planes_through,
    reduced,
    visible,
)
from fab.outputs.render.staging import Pose
from fab.outputs.render.studio import KEY_LIGHT, SHADES, palette, palette_places
from fab.outputs.shading import smooth_normals

_SMALL = 150
"""Edges are sampled twice each way in a pixel; on dice under this many pixels, three times."""
_DITHER = (0.1875, 0.3125)
_INK_SHINE = 0.12
_SHADOW_SHARPNESS = 4.5
_SHEEN = 0.08
"""Each flat is shaded as if it were this hollow, which sets it off from its neighbours."""


def draw_die(
    die: BuiltDie, pose: Pose, centre: Floats, scale: float
) -> tuple[Image.Image, tuple[int, int]]:
    """The die alone, and where its top left corner goes."""
    design, body = die.design, die.body
    vertices = body.vertices @ pose.turn.T
    seen = pose.project(vertices)
    spots = seen[:, :2] * scale + centre
    low = np.floor(spots.min(axis=0)) - 1
    size = np.ceil(spots.max(axis=0)) + 1 - low
    fine = 3 if size.max() < _SMALL else 2
    width, height = (size * fine).astype(int).tolist()
    zoom, shift = (scale * fine, scale * fine, 1), np.append((centre - low) * fine - 0.5, 0)

    facing = doubled_areas(seen.T.take(body.triangles.T, axis=1)) < -1e-9 * pose.radius**2
    front, paint = Mesh(vertices, body.triangles[facing]), die.paints[facing]

    def at_corners(values: Floats) -> Floats:
        return values.T.take(front.triangles.T, axis=1)

    corners = at_corners(seen * zoom + shift)
    normals = smooth_normals(front, paint, design.blank.finished.normals @ pose.turn.T)
    places = palette_places(normals, at_corners(seen[:, :2] * (-_SHEEN, _SHEEN) / pose.radius))
    # The palettes lie one below another.
    places[1] += SHADES * paint
    palettes = [palette(design.color, 1), *(palette(ink, _INK_SHINE) for ink in die.coloured)]
    depth = max((mark.depth for art in design.artworks for mark in art.marks), default=0)
    entries = (pose.project(_light_enters(vertices, pose, depth)) * zoom + shift)[:, :2] / fine
    to_palette, to_entry = (planes_through(corners, each) for each in (places, at_corners(entries)))

    # A panel's floor is bare too, but lies behind its rim.
    outer = (paint == 0) & (not any(artwork.panel for artwork in design.artworks))
    seen_at = visible(corners, outer, width, height)
    is_inked, colours = np.append(paint > 0, False), np.concatenate(palettes)
    mouths = Image.fromarray(is_inked[seen_at[::fine, ::fine]].view(np.uint8) * np.uint8(255))
    mouths = mouths.filter(ImageFilter.BoxBlur(depth * scale / _SHADOW_SHARPNESS))
    openness = np.asarray(mouths)

    def shade(samples: Samples) -> NDArray[np.uint32]:
        shades = colours.take(_palette_entries(samples, to_palette), mode="clip")
        shades *= samples.triangles >= 0
        inked = np.flatnonzero(is_inked.take(samples.triangles))
        light = _light_in_pockets(samples.only(inked), to_entry, openness)
        rgba = shades.take(inked).view(np.uint8).reshape(-1, 4)
        for channel in rgba.T[:3]:
            channel[:] = channel * light
        shades[inked] = rgba.view(np.uint32)[:, 0]
        return shades

    # Empty samples are black, so the colours are already multiplied by their coverage.
    rgba = reduced(seen_at, fine, shade)
    sprite = Image.frombuffer("RGBa", mouths.size, rgba, "raw", "RGBa", 0, 1)
    return sprite, (int(low[0]), int(low[1]))


def _palette_entries(samples: Samples, to_palette: Singles) -> Ints:
    # Neighbouring pixels round differently, which hides the steps between entries.
    dither = samples.x * _DITHER[0] + samples.y * _DITHER[1]
    dither -= np.floor(dither)
    column, row = ((samples.on(planes) + dither).astype(np.int32) for planes in to_palette)
    return row * SHADES + column


def _light_enters(points: Floats, pose: Pose, deepest: float) -> Floats:
    """(n, 3) where the key light, on its way to each point, passes the face above it."""
    solid = pose.design.blank.finished
    normals = solid.normals @ pose.turn.T
    heights = points @ normals.T
    heights -= solid.offsets
    faces = heights.argmax(axis=1)
    depths = -heights[np.arange(len(faces)), faces]
    # A shallow pip would cast no shadow, and could be taken for a bump.
    depths = np.maximum(depths, 0.7 * deepest)
    # Leaning towards the face's normal keeps deep, narrow strokes from going dark altogether.
    rays = KEY_LIGHT + 0.7 * normals
    rays /= np.maximum((rays * normals).sum(axis=1, keepdims=True), 0.5)
    return points + depths[:, None] * rays.take(faces, axis=0)


def _light_in_pockets(inked: Samples, to_entry: Singles, openness: NDArray[np.uint8]) -> Singles:
    """Ink is lit where the light reaches it through the pocket's mouth, which is where it shows."""
    x, y = (inked.on(planes).astype(np.int32) for planes in to_entry)
    return 0.73 + np.float32(0.27 / 255) * openness.take(y * openness.shape[1] + x, mode="clip")
