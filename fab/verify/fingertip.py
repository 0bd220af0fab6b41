"""Reading Braille from a mesh as a finger would: find the bar, then the dots that stand over it."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

import numpy as np

from fab.arrays import Floats, cross, unit
from fab.model import Design
from fab.model.face_art import MINUS, Braille
from fab.solids.relief import Relief

# The ADA's figures, in millimetres, and how far from them a dot may be.
_ACROSS, _HIGH, _APART, _CELL = 1.5, 0.6, 2.5, 6.1
_SLACK = 0.04

# Each ten letters are the first ten with more dots below. French had no w.
_DECADE = ("1", "12", "14", "145", "15", "124", "1245", "125", "24", "245")
_LETTERS = dict(
    zip(
        ("".join(sorted(dots + below)) for below in ("", "3", "36") for dots in _DECADE),
        ascii_lowercase.replace("w", ""),
    )
)
_SIGNS = {
    "2456": "w",
    "3456": "#",
    "56": ";",
    "5": "^",
    "36": "-",
    "235": "!",
    "236": "?",
    "3": "'",
}
_READINGS = {**_LETTERS, **_SIGNS, "": " "}
_AS_DIGITS = str.maketrans("abcdefghij", "1234567890")

Cells = tuple[str, ...]
"""Each cell as the numbers of its dots."""


def braille_faults(design: Design, relief: Relief) -> Iterator[str]:
    """`relief` has the raised marks as pockets."""
    die, meant = design.die, dict[Cells, str]()
    for face, artwork in enumerate(design.artworks):
        pockets = np.flatnonzero(relief.faces == face)
        for site in dict.fromkeys(mark.site for mark in artwork.marks):
            for element in design.art.elements_on(die, site, face):
                if not isinstance(element.content, Braille):
                    continue
                text = element.content.text.lower().strip()
                planned = [m.core.centroid.coords[0] for m in artwork.engravings if m.site == site]
                cells = None
                if planned and len(pockets):
                    spot = artwork.frame.to_space(np.array(planned[0]))
                    bar = pockets[np.linalg.norm(relief.centres[pockets] - spot, axis=1).argmin()]
                    cells = _read(relief, bar, pockets, design.blank.body.normals[face])
                if cells is None:
                    yield f"the Braille for {text} is not standard dots over a bar"
                elif not _says(cells, text):
                    yield f"the Braille for {text} has dots {', '.join(cells)}"
                elif meant.setdefault(cells, text) != text:
                    yield f"{meant[cells]} and {text} have the same Braille"


def _read(relief: Relief, bar: int, pockets: np.ndarray, normal: Floats) -> Cells | None:
    """None unless dots lie on the grid on just one side of the bar."""
    tails, heads = relief.rims[:, :, relief.rim_pockets == bar]
    along = unit((heads - tails).T[np.linalg.norm(heads - tails, axis=0).argmax()])
    count = round((np.ptp(along @ tails) - _APART - _ACROSS) / _CELL) + 1
    across = 2 * np.sqrt(relief.openings[pockets].clip(0) / np.pi)
    standard = (abs(across - _ACROSS) < _SLACK) & (abs(relief.depths[pockets] - _HIGH) < _SLACK)
    dots = relief.centres[pockets[standard & relief.is_round[pockets]]] - relief.centres[bar]
    cell, column, row = np.mgrid[: max(count, 0), :2, :3]
    grid = (cell - (count - 1) / 2) * _CELL + (column - 0.5) * _APART + 1j * (3 - row) * _APART
    readings = []
    for right in (along, -along):
        felt = dots @ right + 1j * (dots @ cross(normal, right))
        raised = (abs(grid[..., None] - felt) < _SLACK).any(axis=-1).reshape(-1, 6)
        if raised.any():
            readings.append(tuple("".join(map(str, np.flatnonzero(each) + 1)) for each in raised))
    return readings[0] if len(readings) == 1 else None


def _says(cells: Cells, text: str) -> bool:
    """As words, as bare digits, or as the letter that is that far into the alphabet."""
    letters = "".join(_READINGS.get(cell, "*") for cell in cells)
    if re.search("[\u2800-\u283f]", text):
        typed = [chr(0x2800 + sum(2 ** (int(dot) - 1) for dot in cell)) for cell in cells]
        return "".join(typed) == text.replace(" ", "\u2800")
    letters = letters.replace("^!", "+").replace("^-", MINUS)
    words = re.sub("#([a-j]+);?", lambda number: number[1].translate(_AS_DIGITS), letters)
    place = str(ascii_lowercase.find(letters) + 1) if len(letters) == 1 else None
    return text in (words, letters.translate(_AS_DIGITS)) or (text.lstrip("0") == place != "0")
