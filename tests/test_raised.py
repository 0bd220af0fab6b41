"""Raised marks and Braille, felt on the written STL."""

import re
from string import ascii_lowercase

import numpy as np
import pytest
from msgspec.structs import replace

import fab
from fab.art import braille
from fab.errors import BadInput, Unmet
from fab.geometry.mesh import engrave
from fab.verify import check_die
from tests.judges import reading, touch
from tests.judges.meshes import as_trimesh, written

BRAILLE = 'marks = "braille"'
RAISED = 'relief = "raised"'
NUMBER_SIGN = "⠼"


@pytest.fixture(scope="module")
def example():
    dice = fab.make("braille").built.dice
    return {die.design.name: die for die in dice}


def felt(mesh, count):
    return [touch.cells(plans) for plans in touch.raised(mesh, count)]


@pytest.mark.parametrize("count", [4, 6, 8, 12, 20])
def test_numbers_to_20_are_letters(example, count):
    mesh = written(example[f"d{count}"])
    assert sorted(touch.in_print(felt(mesh, count))) == list(ascii_lowercase[:count])
    assert mesh.is_watertight and mesh.body_count == 1


@pytest.mark.parametrize(("name", "ending"), [("d10", ""), ("d00", "0")])
def test_other_numbers_are_digits(example, name, ending):
    lines = [NUMBER_SIGN + cells for cells in felt(written(example[name]), 10)]
    assert sorted(touch.in_print(lines)) == [f"{digit}{ending}" for digit in range(10)]


def test_the_judge_tells_a_mirror_image(example):
    mirrored = written(example["d6"]).apply_transform(np.diag([-1, 1, 1, 1]))
    assert "i" in touch.in_print(felt(mirrored, 6))


def test_words_and_signs_are_as_liblouis_writes_them(make_die):
    die = make_die('shape = "d6"', BRAILLE, 'faces = ["Wax", "+1", -2, 1, "a", "1b"]')
    assert sorted(touch.in_print(felt(written(die), 6))) == ["+1", "1", "1b", "a", "wax", "−2"]


@pytest.mark.parametrize("size", [22, 60])
def test_dots_have_the_standard_size_and_stay_off_the_table(make_die, size):
    mesh = written(make_die('shape = "d6"', BRAILLE, f"size_mm = {size}"))
    assert mesh.extents == pytest.approx([size] * 3)
    plans = [plan for face in touch.raised(mesh, 6, 0.649) for plan in face]
    widths = [2 * np.sqrt(plan.area / np.pi) for plan in plans if reading.is_round(plan)]
    assert widths == pytest.approx([1.5] * 13, abs=0.01)
    assert sum(map(len, touch.raised(mesh, 6, 0.06))) == len(plans)
    assert not any(touch.raised(mesh, 6, 0.04))


def test_too_small_a_die_is_told_the_size_that_it_would_have_had(make_die):
    with pytest.raises(Unmet, match="too small for Braille") as caught:
        make_die('shape = "d20"', BRAILLE, "size_mm = 20")
    least = int(re.search(r"\d+", caught.value.remedy)[0])
    assert make_die('shape = "d20"', BRAILLE).design.blank.size_mm == least < 36


def test_a_d10_grows_to_match_its_d00(make_set):
    dice = make_set(f"[every_die]\n{BRAILLE}\n[dice.d10]\n[dice.d00]\n[dice.d6]").dice
    assert [die.design.blank.size_mm for die in dice] == [27, 27, 16]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('labels.1 = "é"', 'cannot write "é"'),
        ('labels.1 = "a⠓"', "mixes"),
        ('relief = "sunk"', "cannot read sunk"),
    ],
)
def test_what_cannot_be_braille_is_refused(make_die, keys, cause):
    with pytest.raises(BadInput, match=cause):
        make_die('shape = "d6"', BRAILLE, keys)


def test_raised_numerals_read_the_right_way_round(make_die):
    die = make_die('shape = "d8"', RAISED, "size_mm = 20")
    faces = [
        reading.Face(None, 0, 0, None, [(plan, 0) for plan in plans])
        for plans in touch.raised(written(die), 8)
    ]
    assert sorted(text for face in faces for text in reading.numerals(face)) == list("12345678")
    assert not die.inks


@pytest.mark.parametrize(
    "keys",
    [
        f'shape = "d4"\n{BRAILLE}',
        f'shape = "d6"\n{BRAILLE}\nfaces = [1, "", "reroll", "⠿", 5, 6]\ndraft_degrees = 10',
        f'shape = "d6"\n{BRAILLE}\nlabels.1 = "⠓⠊"',
        f'shape = "d6"\n{RAISED}\nmarks = "pips"\nround_corners = 1\nbalance_mass = true',
        f'shape = "d6"\n{RAISED}\nread = "top corners"\nrolls_like = "d6"\nsize_mm = 30',
        f'shape = "d12"\n{RAISED}\nsupports = "fins"\nbumpers = true\nlabels.1.depth_mm = 1',
    ],
)
def test_other_kinds_are_one_body_with_true_figures(make_die, keys):
    die = make_die(keys)
    body = as_trimesh(die.body)
    assert written(die).is_watertight and written(die).body_count == 1
    off_centre = 1000 * np.linalg.norm(body.center_mass)
    assert die.figures.off_centre_inked_um == pytest.approx(off_centre, abs=0.01)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda dots: dots * (-1, 1),
        lambda dots: dots[:3],
        lambda dots: dots * (1.1, 1),
        lambda dots: dots + np.array([0, 0.3]),
    ],
)
def test_the_build_reads_the_cells_for_itself(make_die, monkeypatch, spoil):
    dots = braille._dots
    monkeypatch.setattr(braille, "_dots", lambda cells: spoil(dots(cells)))
    with pytest.raises(Unmet, match='"Braille" failed'):
        make_die('shape = "d8"', BRAILLE, "size_mm = 30")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda art: replace(art, panel=None),
        lambda art: replace(art, panel=replace(art.panel, depth=art.panel.depth + 0.1)),
        lambda art: replace(art, marks=art.marks[:-1]),
        lambda art: replace(art, marks=(*art.marks[:-1], replace(art.marks[-1], depth=0.4))),
    ],
)
def test_a_wrong_panel_or_dot_fails(example, spoil):
    design = example["d6"].design
    spoilt = replace(design, artworks=(spoil(design.artworks[0]), *design.artworks[1:]))
    body, *_ = engrave(spoilt)
    checks, *_ = check_die(design, (body, *example["d6"].parts[1:]))
    assert "marks" in [check.name for check in checks if not check.passed]
