"""A die as an object: its size, colours and the artwork that every writer draws."""

from functools import cached_property
from math import pi
from typing import Protocol, TypeVar

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace

from fab import outline
from fab.arrays import Floats
from fab.model.die import REROLL, Die
from fab.model.face_art import Braille, FaceArt
from fab.model.spec import Making
from fab.solids.blank import Blank
from fab.solids.rests import VoidRests, rest_warnings, void_rests
from fab.solids.symmetry import symmetries

Drawn = TypeVar("Drawn", covariant=True)

NO_SITE = -1
"""The site of a panel, which shows no value."""


class Frame(Struct, frozen=True, eq=False):
    """Millimetre coordinates on a face, as seen from outside: x right, y up."""

    origin: Floats
    axes: Floats
    """(3, 3) rows: right, up and the outward normal. Always right-handed."""

    def to_plane(self, points: Floats) -> Floats:
        """(n, 3) to (n, 2)."""
        return (points - self.origin) @ self.axes[:2].T

    def to_space(self, points: Floats, depth: float | Floats = 0.0) -> Floats:
        """(n, 2) to (n, 3), `depth` below the face: one number, or (n, 1)."""
        return self.origin + points @ self.axes[:2] - depth * self.axes[2]

    def turned(self, axes: Floats) -> "Frame":
        """With the (2, 2) rows, which are in this frame, as its right and up."""
        return Frame(self.origin, np.concatenate([axes @ self.axes[:2], self.axes[2:]]))

    def turn_into(self, other: "Frame") -> Floats:
        """(2, 2) this frame's right and up, as the other sees them."""
        return self.axes[:2] @ other.axes[:2].T


class Pen(Protocol[Drawn]):
    """Whatever draws marks, on a page or in a solid, has a method for each kind."""

    def engraving(self, mark: "Engraving") -> Drawn: ...
    def pip(self, mark: "Pip") -> Drawn: ...


class Engraving(Struct, frozen=True, eq=False, dict=True):
    """A flat-bottomed pocket: a numeral, word or logo."""

    outline: shapely.MultiPolygon
    """Valid, and no two rings touch."""
    depth: float
    ink: str
    site: int
    """The index in the die's values of what it shows."""
    radius = 0.0
    """Every mark opens on the points within `radius` of its `core`."""

    @property
    def core(self) -> shapely.Geometry:
        return self.outline

    @property
    def area(self) -> float:
        return self.outline.area

    @cached_property
    def rings(self) -> list[Floats]:
        return outline.rings(self.outline)

    def draw(self, pen: Pen[Drawn]) -> Drawn:
        return pen.engraving(self)

    def turned(self, turn: Floats) -> "Engraving":
        return replace(self, outline=outline.moved(self.outline, (0, 0), turn))

    def resized(self, deeper: float, wider: float) -> "Engraving":
        return replace(self, depth=self.depth * deeper)


class Pip(Struct, frozen=True, eq=False):
    """A dimple: a spherical cap, no deeper than its radius."""

    x: float
    y: float
    radius: float
    """At the surface."""
    depth: float
    ink: str
    site: int

    @property
    def sphere_radius(self) -> float:
        return (self.radius**2 + self.depth**2) / (2 * self.depth)

    @property
    def core(self) -> shapely.Geometry:
        return shapely.Point(self.x, self.y)

    @property
    def area(self) -> float:
        return pi * self.radius**2

    def draw(self, pen: Pen[Drawn]) -> Drawn:
        return pen.pip(self)

    def turned(self, turn: Floats) -> "Pip":
        x, y = (np.array([self.x, self.y]) @ turn).tolist()
        return replace(self, x=x, y=y)

    def resized(self, deeper: float, wider: float) -> "Pip":
        radius = self.radius * wider
        return replace(self, radius=radius, depth=min(self.depth * deeper, radius))


Mark = Engraving | Pip


class Artwork(Struct, frozen=True, eq=False):
    """One face's marks. They lie apart from each other, inside the flat of the finished face."""

    frame: Frame
    marks: tuple[Mark, ...]
    panel: Engraving | None = None
    """Where there is one, the marks stand on its floor, each as high as its `depth`."""

    @property
    def pips(self) -> list[Pip]:
        return [mark for mark in self.marks if isinstance(mark, Pip)]

    @property
    def engravings(self) -> list[Engraving]:
        return [mark for mark in self.marks if isinstance(mark, Engraving)]


class Design(Struct, frozen=True, eq=False):
    """In millimetres, in the solid's own axes, with its centre at the origin."""

    die: Die
    blank: Blank
    art: FaceArt
    making: Making
    artworks: tuple[Artwork, ...]
    """One for each face of the blank's `body`."""
    thinnest_stroke_mm: float | None = None
    thinnest_wall_mm: float | None = None
    """The narrowest ridge left standing in or between the marks."""

    @property
    def name(self) -> str:
        return self.die.name

    @property
    def color(self) -> str:
        return self.making.color

    @property
    def has_centre(self) -> bool:
        """Whether its symmetries leave only the origin in place."""
        solid = self.die.solid
        return solid.isohedral or np.trace(symmetries(solid.polyhedron).matrices.mean(axis=0)) < 0.5

    @property
    def void_rests(self) -> VoidRests | None:
        return void_rests(self.blank, self.die.reading)

    @property
    def instructions(self) -> str:
        """How to read it, in a sentence or two."""
        sentences = [self.die.reading.instructions]
        sentences += rest_warnings(self.die.solid, self.die.reading, self.blank)
        if self.art.marks == "braille":
            shown = (e.content for v in self.die.values for e in self.art.elements(self.die, v))
            has_words = any(isinstance(each, Braille) and not each.is_numeral for each in shown)
            key = "" if has_words else ": a is 1, b is 2, j is 10 or 0"
            sentences.append(f"Read the Braille with its bar below{key}.")
        if REROLL in self.die.values:
            sentences.append("Throw it again if it shows the round arrow.")
        return " ".join(sentences)


def lightness(colour: str) -> float:
    """Of a hex colour, from 0 to 255."""
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue
