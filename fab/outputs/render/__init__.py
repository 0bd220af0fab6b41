"""A product photograph of dice, drawn from their meshes without a GPU or a display."""

import zlib
from collections.abc import Sequence
from io import BytesIO

from PIL import Image

from fab.model import BuiltDie
from fab.outputs.render.die_image import draw_die
from fab.outputs.render.shadow import shadowed_table
from fab.outputs.render.staging import arrange, best_side


def picture(dice: Sequence[BuiltDie], width: int, height: int) -> bytes:
    return as_png(photograph(dice, width, height))


def as_png(image: Image.Image) -> bytes:
    file = BytesIO()
    file.name = "picture.png"  # Told a format instead, Pillow would load four others too.
    image.save(file, compress_level=1, compress_type=zlib.Z_RLE)
    return file.getvalue()


def photograph(dice: Sequence[BuiltDie], width: int, height: int) -> Image.Image:
    """The dice on a table, to one scale, each showing its highest roll."""
    poses = [best_side(die.design, (-1, 1)[index % 2]) for index, die in enumerate(dice)]
    centres, scale = arrange(poses, width, height)
    image = shadowed_table(poses, centres, scale, (width, height))
    for die, pose, centre in zip(dice, poses, centres):
        sprite, corner = draw_die(die, pose, centre, scale)
        image.paste(sprite, corner, sprite)
    return image
