"""Seeded samples of the long trials in tests/trials/."""

import random

import pytest
from msgspec.structs import replace

import fab
from tests.trials import fonts, random_configs


@pytest.mark.parametrize("first", [0, 10])
def test_random_configs_give_a_sound_die_or_a_clear_refusal(first, tmp_path):
    tally, _ = random_configs.trial(range(first, first + 10), tmp_path)
    assert not tally.faults and tally.accepted >= 5, str(tally)


def test_a_d20_in_a_sample_of_the_installed_fonts():
    files = fonts.installed_for_tests()
    chance = random.Random(20)
    kinds = [
        [path for path in files if path.suffix == ".otf"],
        [path for path in files if path.suffix == ".ttf"],
        [path for path in files if b"fvar" in path.read_bytes()[:600]],
    ]
    sample = [path for kind, count in zip(kinds, (6, 8, 2)) for path in chance.sample(kind, count)]
    tally = fonts.trial(sample)
    assert not tally.faults and tally.accepted >= 10, str(tally)


def test_the_font_judge_notices_another_fonts_digits():
    built = fab.make({"dice": {"d20": {}}}).built
    die = built.dice[0]
    serif = next(p for p in fonts.font_files("/usr/share/fonts") if "LiberationSerif-I" in p.name)
    art = fab.make({"dice": {"d20": {"font": str(serif)}}}).built.dice[0].design.art
    swapped = replace(built, dice=(replace(die, design=replace(die.design, art=art)),))
    assert fonts.freetype_complaints(swapped)
