"""Seeded random configs: `python -m tests.trials.random_configs COUNT [FIRST SEED]`

It uses every core, and prints its counts as it goes. Each fault comes with the smallest config
that shows it. The pictures and meshes that the configs name are kept in out/trial/.
"""

import json
import os
import sys
from collections import Counter
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from fab.config.files import EXAMPLES
from fab.config.shape_names import packaged_meshes
from fab.icon_set import icons
from fab.solids.catalogue import FAMILIES, member_name
from tests.trials import random_inputs
from tests.trials.chance import Chance
from tests.trials.judged import BATCH, Tally, judge

FONTS = ["Cinzel", "Liberation Serif", "Liberation Sans Bold Italic", "DejaVu Sans Mono", "Inter"]
WORDS = ["Hit", "R&D", "<b>", "ÅÉñ", "one\ntwo", "%", "i", "MISS!", "8.8", "ffl", "NO", "ON", "-6"]
PHRASES = ["{a}", "{b}", "{a}{a}", "{a}{b}{a}", "2{a}", "{b} x3", "{b}\nHIT", "-1{b}", "6{a}", ""]
LOGOS = sorted((EXAMPLES / "configs" / "logos").glob("*.svg"))
KINDS = {
    "pictures": '"image"',
    "symbols": '"symbols"',
    "Braille": '"braille"',
    "raised marks": '"raised"',
    "mesh blanks": "-blank.",
    "round corners": '"round_corners"',
    "moulds": '"mould"',
}
"""What each shows as in a config's JSON."""


def random_shape(chance):
    kind = chance.random()
    if kind < 0.35:
        return {"shape": chance.choice(["d4", "d6", "d8", "d10", "d00", "d12", "d20", "d30"])}
    if kind < 0.45:
        return {"shape": f"d{chance.randint(2, 40)}"}
    if kind < 0.5:
        return {"shape": chance.choice(list(packaged_meshes()))}
    family = chance.choice(FAMILIES)
    count = chance.choice(family.counts[:8])
    proportions = {
        key: round(value * chance.uniform(0.8, 1.2), 3)
        for key, value in family.proportions(count).items()
        if chance.random() < 0.5
    }
    hand = chance.choice(["left", "right"])
    return {"shape": member_name(family, count), "proportions": proportions, "hand": hand}


def random_picture(chance, path):
    kind = chance.random()
    if kind < 0.4:
        return chance.choice(icons()).name
    if kind < 0.6:
        return str(chance.choice(LOGOS))
    return str((random_inputs.bitmap if kind < 0.85 else random_inputs.drawing)(chance, path))


def random_label(chance, path):
    options = {
        "scale": (0.3, round(chance.uniform(0.5, 1.2), 2)),
        "turn_degrees": (0.3, chance.randint(-180, 180)),
        "shift_mm": (0.15, [round(chance.uniform(-0.6, 0.6), 2) for _ in "xy"]),
        "depth_mm": (0.2, round(chance.uniform(0.2, 1.5), 2)),
        "ink": (0.2, "red"),
        "invert": (0.15, True),
        "sign": (0.15, chance.random() < 0.7),
    }
    label, kind = chance.some(options), chance.random()
    if kind < 0.35:
        label["text"] = chance.choice(WORDS)
    elif kind < 0.85:
        label["image"] = random_picture(chance, path)
    return label


def random_making(chance):
    options = {
        "size_mm": (0.6, chance.between(14, 70)),
        "depth_mm": (0.4, chance.between(0.2, 1.6)),
        "rounding_mm": (0.4, chance.choice([0, chance.between(0.05, 2), chance.between(0.3, 1.5)])),
        "round_corners": (0.12, chance.between(0.1, 1)),
        "chamfer_mm": (0.1, chance.between(0.1, 1.5)),
        "clip_corners_mm": (0.1, chance.between(0.8, 4)),
        "draft_degrees": (0.12, chance.between(1, 12)),
        "balance_mass": (0.06, True),
        "supports": (0.04, "fins"),
        "bumpers": (0.04, True),
    }
    return chance.some(options)


def random_marks(chance):
    options = {
        "font": (0.4, chance.choice(FONTS)),
        "marks": (0.3, chance.choice(["pips", "pips", "pips", "braille", "braille", "none"])),
        "relief": (0.1, "raised"),
        "underline": (0.3, chance.choice(["bar", "none"])),
        "letter_spacing": (0.15, round(chance.uniform(-0.2, 0.3), 3)),
        "thicken_mm": (0.15, round(chance.uniform(-0.05, 0.4), 3)),
        "mark_scale": (0.15, chance.between(0.5, 1.1)),
        "numeral_turn_degrees": (0.08, chance.choice([90, -90, 180, chance.randint(-45, 45)])),
        "numeral_height_mm": (0.04, chance.between(2, 6)),
        "layout": (0.15, chance.choice(["spindown", "as listed"])),
    }
    return chance.some(options)


def random_config(seed, folder):
    """Any files that it names are written to the folder."""
    chance = Chance(seed)

    def file(name):
        return folder / f"s{seed}-{name}"

    die = random_shape(chance) | random_making(chance) | random_marks(chance)
    config = {"dice": {"die": die}}
    kind = chance.random()
    if kind < 0.08:
        die |= {"shape": str(random_inputs.blank(chance, file("blank"))), "proportions": {}}
        die.pop("hand", None)
    elif kind < 0.3:
        count = chance.choice([4, 6, 6, 6, 8, 10, 12])
        die |= {"shape": f"d{count}", "proportions": {}}
        if kind < 0.18:
            config["symbols"] = {
                name: {"image": random_picture(chance, file(name))}
                | chance.some({"ink": (0.3, "gold"), "invert": (0.1, True)})
                for name in "ab"
            }
            shown = {"marks": "pips", "pip_shape": "a"}
            die |= shown if kind < 0.1 else {"faces": chance.choices(PHRASES, k=count)}
        elif kind < 0.25:
            die["faces"] = chance.choices([*range(-9, 20), 66, 68, 89, "reroll"], k=count)
        else:
            die["rolls_like"] = chance.choice(["d2", "d3", "d4-1", "2d2", f"d{count}+4"])
    if die.get("marks") == "pips" and chance.random() < 0.25:
        die.setdefault("pip_shape", "flat")
    if die.get("marks") == "braille" and chance.random() < 0.8:
        die.pop("size_mm", None)
    if chance.random() < 0.35 and "symbols" not in config:
        label = random_label(chance, file("label"))
        label |= chance.some({"whole_face": (0.5 * (die["shape"] == "d4"), True)})
        die["labels"] = {chance.choice(["highest", "lowest"]): label}
    extra = chance.some({"3mf": (0.12, None), "mould": (0.04, None)})
    return config | {"output": {"formats": ["stl", *extra]}}


def trial(seeds, folder):
    """The tally, and how many configs had each of the KINDS."""
    configs = {f"s{seed}": random_config(seed, folder) for seed in seeds}
    texts = [json.dumps(config) for config in configs.values()]
    return judge(configs), Counter(k for text in texts for k in KINDS if KINDS[k] in text)


def main(count, first=0):
    folder = Path("out/trial").absolute()
    folder.mkdir(parents=True, exist_ok=True)
    seeds = range(first, first + count)
    batches = [seeds[start : start + BATCH] for start in range(0, count, BATCH)]
    total, kinds = Tally(), Counter()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with get_context("spawn").Pool() as pool:
        results = pool.imap(partial(trial, folder=folder), batches)
        for batch, (tally, drawn) in zip(batches, results):
            total, kinds = total + tally, kinds + drawn
            progress = f"Seeds {first} to {batch[-1]}: {total.counts}"
            print(*tally.faults, progress, sep="\n", flush=True)
    print("\nAmong them:", ", ".join(f"{kinds[kind]} with {kind}" for kind in KINDS))
    print(total)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
