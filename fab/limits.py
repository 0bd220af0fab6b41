"""The most that fab accepts. Each is well above real use, and refused at once when passed."""

from fab.errors import BadInput

CONFIG_BYTES = 1_000_000
DICE = 200
COPIES = 200
FACES_ON_PAPER = 40_000
NAME_LENGTH = 64
FACES = 200
FACE_VALUE = 10**9
PIPS_PER_FACE = 50
LABEL_LENGTH = 100
SYMBOLS = 500
SIZE_MM = 500
TARGET_DICE = 100
TARGET_OUTCOMES = 100_000
NOTATION_LENGTH = 1_000
KEPT_SPAN = 2_000
CYCLE_DICE = 24
PLAYERS = 7
RECORD_BYTES = 2_000_000
SOLUTIONS_LISTED = 1_000_000
THROWS = 1_000_000
FONT_BYTES = 100_000_000
PICTURE_BYTES = 50_000_000
PICTURE_PIXELS = 65_000_000
SVG_BYTES = 10_000_000
SVG_PATH_BYTES = 2_000_000
SVG_DASHES = 5_000
PICTURE_OUTLINES = 250
SVG_NESTING = 100
SVG_ELEMENTS = 10_000
MARK_POINTS = 50_000
MESH_BYTES = 100_000_000


def require_at_most(amount: float, limit: int, what: str, remedy: str, *, key: str = "") -> None:
    """`what` follows the amount in the message: "300 faces is past the limit of 200"."""
    if amount > limit:
        raise BadInput(f"{amount:,} {what} is past the limit of {limit:,}", remedy, key=key)
