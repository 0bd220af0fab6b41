"""The examples and the manual's configs of version 0.1 still build the same dice.

released/dice.json holds what that version made of each config beside it. The blank and the marks
are measured apart, since the marks are too small a share of a die for its volume to show a change.
"""

import json
from pathlib import Path

import pytest

import fab
from tests.judges.meshes import as_trimesh

FOLDER = Path(__file__).parent / "released"
RELEASED = json.loads((FOLDER / "dice.json").read_text(encoding="utf-8"))
SMALLER_NUMERALS = {("rpg", "d10"), ("resin-masters", "d10")}
"""Changed on purpose: a d10 now matches its d00."""


def test_every_config_has_its_dice():
    assert set(RELEASED) == {path.stem for path in FOLDER.glob("*.toml")}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_config_builds_the_same_dice(name):
    dice = {die.design.name: die for die in fab.make(FOLDER / f"{name}.toml").built.dice}
    assert list(dice) == list(RELEASED[name])
    for die, then in zip(dice.values(), RELEASED[name].values()):
        mesh = as_trimesh(die.master)
        label, hull = die.design.name, mesh.convex_hull.volume
        assert list(die.design.die.values) == then["values"], label
        assert mesh.extents == pytest.approx(then["extents_mm"], abs=0.01), label
        assert hull == pytest.approx(then["volume_mm3"] + then["hollow_mm3"], rel=1e-3), label
        if (name, label) in SMALLER_NUMERALS:
            assert 0.25 < (hull - mesh.volume) / then["hollow_mm3"] < 1
        else:
            assert hull - mesh.volume == pytest.approx(then["hollow_mm3"], rel=0.02, abs=0.1), label
