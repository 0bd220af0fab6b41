"""The frozen types that the stages hand on: Spec, Die, Design, BuiltSet."""

from fab.model.design import Artwork, Design, Engraving, Frame, Mark, Pip
from fab.model.die import REROLL, Choice, Die, Solved, Value, distribution_of, rolls_of, value_order
from fab.model.face_art import (
    Content,
    Element,
    FaceArt,
    Phrase,
    Pips,
    Placement,
    RoundArrow,
    TheValue,
    Typeface,
    Words,
)
from fab.model.goals import AnySum, ContestGoal, ContestKind, Goal, SetGoal
from fab.model.origins import Origins, plain_path
from fab.model.product import BuiltDie, BuiltSet, Check, Figures, Mesh, Part
from fab.model.spec import DieSpec, Format, Layout, Making, Numbering, Output, Spec, file_stem
from fab.model.symbols import Picture, Symbol
