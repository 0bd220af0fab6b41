"""The keys of a config, as types. Validation, the JSON Schema and the reference come from these."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from fab import limits
from fab.model import ContestKind, Format, Layout
from fab.solids import ReadingName

Number = Annotated[int, Meta(ge=-limits.FACE_VALUE, le=limits.FACE_VALUE)]
ShortText = Annotated[str, Meta(max_length=limits.LABEL_LENGTH)]
SolutionNumber = Annotated[int, Meta(ge=1, le=limits.SOLUTIONS_LISTED)]
WrittenTarget = str | dict[Number, Annotated[int, Meta(ge=0)]]
Colour = Annotated[str, Meta(examples=["ivory", "#8b4513"])]
Millimetres = Annotated[float, Meta(ge=0, le=limits.SIZE_MM)]
Size = Annotated[float, Meta(ge=2, le=limits.SIZE_MM)]
Depth = Annotated[float, Meta(ge=0.05, le=50)]
Shift = Annotated[float, Meta(ge=-limits.SIZE_MM, le=limits.SIZE_MM)]
Scale = Annotated[float, Meta(ge=0.1, le=10)]
Weight = Annotated[int, Meta(ge=1, le=1000)]
_PAIR = {"min_length": 2, "max_length": 2}
"""A tuple of two would reach the schema as `prefixItems`, which Taplo does not know."""


def doc(description: str, **bounds: Any) -> Meta:
    return Meta(description=description, **bounds)


class Keys(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class LabelKeys(Keys, frozen=True):
    """What is drawn for one value, which still counts as itself."""

    text: Annotated[ShortText | None, doc("Text in place of the value. Empty leaves it blank.")] = (
        None
    )
    image: Annotated[str | None, doc("A picture file or an icon in place of the value.")] = None
    font: Annotated[str | None, doc("A font for this label alone.")] = None
    scale: Annotated[Scale, doc("Its size, relative to what fab would choose.")] = 1.0
    shift_mm: Annotated[tuple[Shift, ...], doc("Moves it right and up.", **_PAIR)] = (0.0, 0.0)
    turn_degrees: Annotated[float, doc("Turns it anticlockwise.", ge=-360, le=360)] = 0.0
    depth_mm: Annotated[Depth | None, doc("Its own depth.")] = None
    ink: Annotated[Colour | None, doc("Its own ink.")] = None
    sign: Annotated[
        bool | None, doc("Whether it gets the dot or bar. By default, if it could be misread.")
    ] = None
    invert: Annotated[bool, doc("Swaps what is engraved and what is left.")] = False
    whole_face: Annotated[
        bool, doc("On a d4 read at its corner, draws it once, large, on a face of its own.")
    ] = False


class SymbolKeys(Keys, frozen=True):
    """A picture that `{name}` draws in a face or a label."""

    image: Annotated[str | None, doc('A picture file, or an icon such as `"lucide:sword"`.')] = None
    ink: Annotated[Colour | None, doc("Its own ink.")] = None
    invert: Annotated[bool, doc("Swaps what is engraved and what is left.")] = False


class DieKeys(Keys, frozen=True):
    """One die. `[every_die]` takes the same keys."""

    shape: Annotated[
        str | None,
        doc("`dN`, a name from `fab shapes`, or a mesh file. A die named like a shape needs none."),
    ] = None
    proportions: Annotated[
        dict[str, float], doc("Changes to the shape's proportions, as `fab shapes` lists them.")
    ] = {}
    hand: Annotated[Literal["right", "left"], doc("Which twin of a chiral shape.")] = "right"
    size_mm: Annotated[
        Size | None,
        doc("Height of the sharp solid at rest. By default the usual size, or a legible one."),
    ] = None

    faces: Annotated[
        tuple[Number | ShortText, ...] | None,
        doc('Numbers, words, symbols, pictures or `"reroll"`. Left out, 1 to N, or solved.'),
    ] = None
    rolls_like: Annotated[
        WrittenTarget | None, doc("Dice notation such as `2d6-2`, or a table of outcome = weight.")
    ] = None
    nearest: Annotated[
        bool, doc("Settle for the closest odds where this die cannot match its `rolls_like`.")
    ] = False
    read: Annotated[
        ReadingName | None, doc("How a throw is read. The default follows from the shape.")
    ] = None
    min_per_face: Annotated[Number, doc("The lowest solved value.")] = 0
    max_per_face: Annotated[Number | None, doc("The highest solved value.")] = None
    opposite_rolls_total: Annotated[
        Number | None, doc("What a roll and the roll of the die turned over must total.")
    ] = None
    equally_many_faces_with: Annotated[
        tuple[Number, ...], doc("Pip counts that must each be on the same number of faces.")
    ] = ()
    solution: Annotated[
        SolutionNumber, doc("Which solution of this die's `rolls_like` to build.")
    ] = 1
    layout: Annotated[Layout, doc("Where the values go.")] = "standard"

    marks: Annotated[
        Literal["numbers", "pips", "braille", "none"] | None,
        doc("By default numbers; pips where several sites are added; none on an inset blank."),
    ] = None
    relief: Annotated[
        Literal["sunk", "raised"] | None,
        doc("Marks are sunk by default. Raised ones, and Braille, stand in a sunken panel."),
    ] = None
    font: Annotated[
        str | None, doc("A font file, or an installed family. By default Overpass Bold.")
    ] = None
    font_weight: Annotated[
        Weight | None, doc("400 is regular and 700 bold. By default the nearest to bold.")
    ] = None
    letter_spacing: Annotated[float, doc("Space added between letters, in ems.", ge=-0.5, le=2)] = (
        0.0
    )
    thicken_mm: Annotated[float, doc("Added to the width of every stroke.", ge=-2, le=5)] = 0.0
    mark_scale: Annotated[Scale, doc("Size of all marks, relative to what fab would choose.")] = 1.0
    underline: Annotated[
        Literal["dot", "bar", "none"], doc("The sign on marks that could be misread when turned.")
    ] = "dot"
    numeral_height_mm: Annotated[
        Annotated[float, Meta(ge=1, le=limits.SIZE_MM)] | None,
        doc("Height of the digits. By default as large as suits the faces."),
    ] = None
    numeral_turn_degrees: Annotated[
        Annotated[float, Meta(ge=-360, le=360)] | None,
        doc("Turns the numerals anticlockwise. By default sideways only where that is larger."),
    ] = None
    pip_shape: Annotated[
        ShortText, doc('`"round"`, `"flat"` or a symbol\'s name.', examples=["round", "flat"])
    ] = "round"
    labels: Annotated[
        dict[str, ShortText | LabelKeys],
        doc("For a value, `highest` or `lowest`: its text or picture, or a table of label keys."),
    ] = {}
    depth_mm: Annotated[
        Depth | None, doc("Depth of the marks. By default 0.7, unless faces are tiny or huge.")
    ] = None
    draft_degrees: Annotated[
        float, doc("Slope of the marks' walls, for release from a mould.", ge=0, le=30)
    ] = 0.0
    color: Annotated[Colour, doc("The body: a CSS colour name or hex.")] = "#1f4e9e"
    ink: Annotated[
        Colour | None, doc("The marks. By default white or black, whichever shows better.")
    ] = None

    rounding_mm: Annotated[
        Millimetres | None, doc("Radius of the edges, 0 for sharp. By default slightly rounded.")
    ] = None
    round_corners: Annotated[
        float,
        doc(
            "Trims the corners with a sphere, as on a shop d6; at 1 it touches the edges.",
            ge=0,
            le=1,
        ),
    ] = 0.0
    chamfer_mm: Annotated[Millimetres, doc("Width cut from each side of every edge.")] = 0.0
    clip_corners_mm: Annotated[Millimetres, doc("How far along the edges corners are cut.")] = 0.0
    cut: Annotated[
        float,
        doc("How far to cut corners or edges that hold marks; 1 is all the way.", ge=0.1, le=1),
    ] = 0.7
    balance_mass: Annotated[bool, doc("Put the centre of mass at the centre.")] = False

    supports: Annotated[
        Literal["none", "fins"], doc("Stand the die point down on fins, for a resin printer.")
    ] = "none"
    fin_contact_mm: Annotated[
        float, doc("Width of a fin where it meets the die.", ge=0.1, le=2)
    ] = 0.3
    bumpers: Annotated[bool, doc("Add sanding guides at the corners.")] = False
    inset_mm: Annotated[Millimetres, doc("Move every face in, for a blank to cast round.")] = 0.0
    copies: Annotated[int, doc("How many go on the plate.", ge=1, le=limits.COPIES)] = 1


class TogetherKeys(Keys, frozen=True):
    """What the dice must do as a set. With neither `rolls_like` nor `goal`, their sum is shown."""

    rolls_like: Annotated[
        WrittenTarget | None, doc("Their sum, as dice notation or a table of outcome = weight.")
    ] = None
    goal: Annotated[
        ContestKind | None,
        doc("In place of a sum: each die beats the next, or every order is equally likely."),
    ] = None
    allow_standard: Annotated[bool, doc("Whether the ordinary numbering may be the answer.")] = True
    reroll_totals: Annotated[tuple[Number, ...], doc("Sums on which all are thrown again.")] = ()
    solution: Annotated[SolutionNumber, doc("Which solution to build.")] = 1


Bed = Annotated[float, Meta(ge=20, le=2000)]


class OutputKeys(Keys, frozen=True):
    """The files to write."""

    formats: Annotated[tuple[Format, ...], doc("Which files.", min_length=1)] = (
        "stl",
        "3mf",
        "pdf",
        "png",
        "html",
        "json",
    )
    paper: Annotated[Literal["A4", "Letter", "A3"], doc("The page for nets.")] = "A4"
    paper_size_mm: Annotated[
        Size | None, doc("The folded die's height. By default as large as fits one page.")
    ] = None
    paper_copies: Annotated[
        int, doc("How many sets of nets or stickers to print.", ge=1, le=limits.COPIES)
    ] = 1
    paper_colors: Annotated[bool, doc("Print nets in the dice's colours.")] = False
    face_pixels: Annotated[int, doc("The side of each face's image.", ge=32, le=2048)] = 512
    printer: Annotated[
        Literal["filament", "resin"], doc("What fineness is judged for. Resin gets no ink parts.")
    ] = "filament"
    nozzle_mm: Annotated[float, doc("A filament printer's nozzle.", ge=0.1, le=2)] = 0.4
    layer_mm: Annotated[
        Annotated[float, Meta(ge=0.04, le=1.5)] | None,
        doc("The layer height in Bambu Studio and OrcaSlicer. By default half the nozzle."),
    ] = None
    bed_mm: Annotated[tuple[Bed, ...], doc("Width and depth of the printer's bed.", **_PAIR)] = (
        180.0,
        180.0,
    )
    fill_marks: Annotated[
        bool, doc("Fill the marks with ink in the 3MF, or leave them open for one colour.")
    ] = True
    mould_silicone_mm: Annotated[
        float, doc("The least silicone round each master and key of a mould.", ge=3, le=30)
    ] = 8.0
    mould_lid_mm: Annotated[float, doc("Thickness of a mould's lid.", ge=3, le=30)] = 10.0
    mould_wall_mm: Annotated[float, doc("Thickness of a mould's printed wall.", ge=0.8, le=10)] = (
        1.6
    )
    mould_clearance_mm: Annotated[
        float, doc("The gap on each side of that wall, where it sits in the base.", ge=0.05, le=2)
    ] = 0.4


class Config(Keys, frozen=True):
    """A set of dice."""

    dice: Annotated[dict[str, DieKeys], doc("One table for each die.")]
    every_die: Annotated[DieKeys, doc("Keys that all dice share.")] = DieKeys()
    symbols: Annotated[
        dict[str, str | SymbolKeys], doc("For each name, its picture, or a table of symbol keys.")
    ] = {}
    together: Annotated[TogetherKeys | None, doc("What they must do as a set.")] = None
    output: Annotated[OutputKeys, doc("The files to write.")] = OutputKeys()
