"""Sound dice in many fonts must pass: `python -m tests.trials.sound_fonts FOLDER...`

Each font under the folders gets one die, with a seeded size, draft, thickening and spacing.
"""

import sys

from tests.trials.chance import Chance
from tests.trials.fonts import font_files
from tests.trials.judged import judge

WORDS = ["Hit", "MISS!", "one\ntwo", "ffi", "R&D", "12\n34", "-2", "NO", "ON", "i j", "+6", "Quay"]


def config(font, seed):
    chance = Chance(f"{font.name} {seed}")
    options = {
        "size_mm": (0.6, round(12 * 8 ** chance.random())),
        "draft_degrees": (0.25, round(chance.uniform(1, 10), 1)),
        "thicken_mm": (0.4, round(chance.uniform(-0.08, 0.5), 2)),
        "letter_spacing": (0.3, round(chance.uniform(-0.25, 0.4), 2)),
        "underline": (0.4, "bar"),
        "mark_scale": (0.15, round(chance.uniform(0.4, 1), 2)),
    }
    die = chance.some(options)
    die["font"] = str(font)
    die["shape"] = chance.choice(["d4", "d6", "d10", "d00", "d12", "d12", "d20"])
    if die["shape"] == "d6":
        die["faces"] = chance.sample(WORDS, 6)
    return {"dice": {"die": die}}


def trial(fonts, seed=0):
    return judge({f"f{n}": config(font, seed) for n, font in enumerate(fonts)}, formats=())


if __name__ == "__main__":
    print(trial([path for folder in sys.argv[1:] for path in font_files(folder)]))
