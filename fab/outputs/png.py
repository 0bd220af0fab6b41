"""The picture of the set."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, sqrt

from PIL import Image

from fab.making.file_names import picture_file
from fab.model import BuiltDie, BuiltSet
from fab.outputs.render import as_png, photograph

_THUMBNAIL_PIXELS = 400


def files(built: BuiltSet) -> Iterator[tuple[str, bytes]]:
    yield picture_file(built), compressed(built.dice)


@lru_cache(maxsize=1)
def compressed(dice: tuple[BuiltDie, ...]) -> bytes:
    return as_png(whole_set(dice))


def thumbnail(built: BuiltSet) -> bytes:
    image = whole_set(built.dice)
    return as_png(image.reduce(ceil(max(image.size) / _THUMBNAIL_PIXELS)))


@lru_cache(maxsize=1)
def whole_set(dice: tuple[BuiltDie, ...]) -> Image.Image:
    # A frame that the rows will fill, and that gives each die enough pixels to be read.
    rows = round(sqrt(len(dice) / 1.7))
    columns = ceil(len(dice) / rows)
    width = 700 if columns == 1 else max(1200, 150 * columns)
    return photograph(dice, width, round(width * (rows + 0.5) / (columns + 0.5)))
