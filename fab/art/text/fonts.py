"""Finding a font by file or by installed name. Another font is never put in its place."""

from functools import cache, lru_cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

import uharfbuzz as hb
from msgspec import Struct

from fab import limits
from fab.art.text.font_faces import (
    faces_of,
    family,
    find_face,
    full_name,
    nearest_face,
    styles,
    weights,
)
from fab.art.text.installed import find_installed
from fab.errors import BadInput, suggest
from fab.words import font_file_and_face

USUAL_FAMILY = "Overpass"
_BOLD = 700
_WEIGHT_SLACK = 50
_UNPACKED_SIZE = slice(16, 20)
"""Where a web font's header gives it."""
_FACES_NAMED = 8


class Font(Struct, frozen=True, eq=False):
    name: str
    shaper: hb.Font
    data: bytes
    """A TTF, an OTF or a collection of them, unpacked if it came as a web font."""
    index: int
    """Which face of a collection."""

    @property
    def variation(self) -> dict[str, float]:
        """The setting of each axis by its tag, in the font's order. Empty unless it is variable."""
        axes, chosen = self.shaper.face.axis_infos, self.shaper.get_var_coords_design()
        return {axis.tag: value for axis, value in zip(axes, chosen)}


def load_font(name: str | None, weight: int | None = None) -> Font:
    """`name` is an absolute path, an installed family or style, or None for Overpass.

    A path may end with `#` and the name of one face in the file.
    """
    if name is None:
        return _usual_font(weight)
    which: tuple[int, str] | str
    if Path(name).is_absolute():
        file, which = font_file_and_face(name)
        path = Path(file)
    else:
        path, index, style = _find_installed(name, weight or _BOLD)
        which = index, style
    _require_small(path.stat().st_size)
    return _load(path.read_bytes(), path.name, which, weight)


@cache
def _usual_font(weight: int | None) -> Font:
    return load_font(str(usual_font_file()), weight)


def usual_font_file() -> Path:
    package = find_spec("fontpkg_overpass")
    assert package and package.origin
    return Path(package.origin).with_name("files") / "Overpass[wght].ttf"


_find_installed = lru_cache(maxsize=32)(find_installed)


def _require_small(size: int) -> None:
    what, remedy = "bytes of font", "Use a smaller one"
    limits.require_at_most(size, limits.FONT_BYTES, what, remedy, key="font")


def _unpacked(data: bytes, file_name: str) -> bytes:
    if data.startswith(b"PK"):
        raise BadInput(
            f"{file_name} is a zip file, not a font",
            "Unzip it, and give the .ttf or .otf file that is inside",
            key="font",
        )
    if not data.startswith((b"wOFF", b"wOF2")):
        return data
    from fontTools.ttLib import TTFont

    _require_small(int.from_bytes(data[_UNPACKED_SIZE]))
    try:
        font = TTFont(BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(file := BytesIO(), reorderTables=None)
    except Exception:  # Its parsers raise whatever they run into.
        raise BadInput(f"{file_name} is damaged", "Download it again", key="font") from None
    return file.getvalue()


def _chosen(faces: list[hb.Face], file_name: str, name: str, weight: int | None) -> tuple[int, str]:
    """The face that is named, or else the first, or its kin of the weight asked for."""
    if not name:
        kin = [face for face in faces if family(face) == family(faces[0])]
        return (nearest_face(kin, weight).index if weight else 0), ""
    for whole in (name, f"{family(faces[0])} {name}"):
        if found := find_face(faces, whole, weight or _BOLD):
            return found[0].index, found[1]
    names = [full_name(face) for face in faces]
    remedy = suggest(name, names, "It has " + ", ".join(names[:_FACES_NAMED]))
    raise BadInput(f'{file_name} has no face called "{name[:60]}"', remedy, key="font")


@lru_cache(maxsize=32)
def _load(data: bytes, file_name: str, which: tuple[int, str] | str, weight: int | None) -> Font:
    """Keyed by content, as a file from a zip can replace another and keep its modified time."""
    data = _unpacked(data, file_name)
    faces = faces_of(hb.Blob(data))
    if not (faces and faces[0].glyph_count):
        raise BadInput(
            f"{file_name} is not a TTF, OTF or WOFF font", "Use the font's own file", key="font"
        )
    index, style = _chosen(faces, file_name, which, weight) if isinstance(which, str) else which
    face = hb.Face(data, index)
    shaper, name = hb.Font(face), family(face) or file_name
    if style:
        shaper.var_named_instance = styles(face).index(style)
    lightest, heaviest = weights(face)
    if weight and not lightest - _WEIGHT_SLACK <= weight <= heaviest + _WEIGHT_SLACK:
        spans = sorted({weights(each) for each in faces if family(each) == family(face)})
        has = ", ".join(" to ".join(f"{end:g}" for end in sorted(set(span))) for span in spans)
        raise BadInput(f"{name} has no weight {weight}", f"It has {has}", key="font_weight")
    if weight or not style:
        shaper.set_variation("wght", weight or _BOLD)
    return Font(name, shaper, data, index)
