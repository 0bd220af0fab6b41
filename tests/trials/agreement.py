"""Whether the build, `fab check` and `fab odds` say the same of seeded random dice.

`python -m tests.trials.agreement COUNT [FIRST SEED]` goes on until COUNT have been built.
"""

import sys
from collections import Counter
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import fab
from fab.config.shape_names import packaged_meshes
from fab.solids.catalogue import FAMILIES, member_name
from tests.trials.chance import Chance


def random_die(seed):
    chance = Chance(seed)
    if (kind := chance.random()) < 0.35:
        die = {"shape": f"d{chance.choice([4, 6, 6, 8, 10, 12, 20, 30, chance.randint(2, 40)])}"}
    elif kind < 0.4:
        die = {"shape": chance.choice(list(packaged_meshes()))}
    else:
        family = chance.choice(FAMILIES)
        faces = chance.choice(family.counts[:8])
        usual = family.proportions(faces)
        changed = {key: chance.between(0.4 * value, 1.6 * value) for key, value in usual.items()}
        die = {"shape": member_name(family, faces), "proportions": changed}
    options = {
        "size_mm": (0.4, chance.between(14, 50)),
        "chamfer_mm": (0.5, chance.between(0.1, 2)),
        "clip_corners_mm": (0.45, chance.between(0.5, 7)),
        "rounding_mm": (0.25, chance.between(0.2, 2)),
        "round_corners": (0.15, chance.between(0.2, 1)),
        "marks": (0.2, chance.choice(["pips", "none"])),
        "relief": (0.1, "raised"),
    }
    return die | chance.some(options)


def disagreements(keys, folder):
    """None if the build refuses the die."""
    try:
        [die] = fab.make({"dice": {"die": keys}}).built.dice
    except fab.FabError:
        return None
    fab.FinishedDie(die).mesh.export(path := folder / "die.stl")
    design, solid = die.design, die.design.die.solid
    try:
        checked, thrown = fab.check(path), fab.odds(path, throws=20)
    except fab.FabError as error:
        return {"refused": str(error)}
    said = {
        "fair": (solid.fair, checked.alike, thrown.fair),
        "faces": (
            len(solid.rests),
            len(checked.faces),
            sum(len(group.normals) for group in thrown.groups if not group.thrown_again),
        ),
        "sound": (True, checked.passed or not solid.fair),
    }
    for phrase in ("Throw it again", "clearly on top"):
        texts = design.instructions, " ".join(checked.notes), " ".join(thrown.notes)
        said[phrase] = tuple(phrase in text for text in texts)
    return {what: answers for what, answers in said.items() if len(set(answers)) > 1}


def trial(dice, folder, first=0):
    found = ((seed, disagreements(random_die(seed), folder)) for seed in count(first))
    return dict(islice(((seed, each) for seed, each in found if each is not None), dice))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        results = trial(int(sys.argv[1]), Path(scratch), *map(int, sys.argv[2:]))
    for seed, differences in results.items():
        if differences:
            print(seed, random_die(seed), differences)
    print(f"{sum(not each for each in results.values())} of {len(results)} agree in everything")
    print("Disagreements:", dict(Counter(what for each in results.values() for what in each)))
