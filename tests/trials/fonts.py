"""A d20 in every font under a folder: `python -m tests.trials.fonts /usr/share/fonts`"""

import sys
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import binary_dilation as dilated
from scipy.ndimage import map_coordinates

from tests.trials.judged import judge

GRID = np.linspace(-3, 3, 160) + 1j * np.linspace(-3, 3, 160)[:, None]


def font_files(folder):
    files = (path for path in Path(folder).rglob("*.[ot]tf") if not path.is_symlink())
    return sorted(files)


def installed_for_tests():
    """Those that tests/install-tools installs, so that a sample is the same everywhere."""
    families = ("Cantarell-", "DejaVuSerif-Bold.", "EBGaramond12-", "Inter", "LiberationS")
    return [path for path in font_files("/usr/share/fonts") if path.name.startswith(families)]


def standard(ink):
    """A picture moved to its centroid and scaled by its spread."""
    rows, columns = np.nonzero(ink)
    points = columns.mean() + 1j * rows.mean() + GRID * np.hypot(rows.std(), columns.std())
    return map_coordinates(ink, [points.imag, points.real], order=0)


def freetype_complaints(built):
    """Each digit, as FreeType draws it from the same file, against the outline engraved."""
    design = built.dice[0].design
    font = ImageFont.truetype(design.art.plain.content.typeface.font, 600)
    if b"fvar" in Path(design.art.plain.content.typeface.font).read_bytes()[:600]:
        axes = font.get_variation_axes()
        font.set_variation_by_axes(
            [
                min(700, a["maximum"]) if a["name"].lower() == b"weight" else a["default"]
                for a in axes
            ]
        )
    found = []
    for (mark,) in (artwork.marks for artwork in design.artworks):
        value = design.die.values[mark.site]
        if value in (2, 3, 4, 5, 7, 8):
            image = Image.new("L", (1800, 1800))
            ImageDraw.Draw(image).text((900, 900), str(value), 255, font, "mm", features=["lnum"])
            drawn = standard(np.asarray(image)[::-1] > 127)
            reach = np.abs(mark.outline.bounds).max() * np.linspace(-1.05, 1.05, 400)
            engraved = standard(shapely.contains_xy(mark.outline, reach, reach[:, None]))
            wrong = (drawn & ~dilated(engraved) | engraved & ~dilated(drawn)).sum() / drawn.sum()
            found += [f"{wrong:.0%} of the {value} differs"] if wrong > 0.1 else []
    return found


def trial(files):
    configs = {
        f"f{number}": {"dice": {"d20": {"font": str(path)}}} for number, path in enumerate(files)
    }
    return judge(configs, more_complaints=freetype_complaints)


if __name__ == "__main__":
    print(trial(font_files(sys.argv[1])))
