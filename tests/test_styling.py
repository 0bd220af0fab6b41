"""The styling of shop dice, and the signs on marks that look alike."""

import re

import numpy as np
import pytest
import shapely

from fab import outline
from fab.art.look_alikes import _by_custom, _by_outline, _Look
from fab.art.motifs import Motif, Motifs
from fab.art.strokes import _sized
from fab.errors import BadInput
from fab.model import Picture, Typeface, Words
from tests.judges import reading

SIX = 'shape="d6"'


def shapes(die, value):
    values = die.design.die.values
    marks = (mark for face in die.design.artworks for mark in face.marks)
    return [mark.outline for mark in marks if values[mark.site] == value]


def size(shape):
    return np.ptp(shapely.get_coordinates(shape), axis=0)


def dots(die, count):
    """How many faces of the STL have a dot."""
    faces = reading.faces_of(die, count)
    return sum(any(reading.is_round(plan) for plan, _ in face.pockets) for face in faces)


def signed(die):
    return set(die.design.art.signed)


@pytest.mark.parametrize("font", ["Overpass", "Cinzel", "Liberation Serif", "DejaVu Sans"])
def test_words_that_match_when_turned_get_a_dot(make_die, font):
    die = make_die(SIX, f'font="{font}"', 'faces=["NO", "ON", "<", ">", "YES", "IV"]')
    assert signed(die) == {"NO", "ON", "<", ">"} and dots(die, 6) == 4


def test_labels_that_match_when_turned_get_a_sign(make_set):
    twelve, twenty, six = make_set(
        '[dice.d12]\nlabels = {9 = "IX", 11 = "XI", 4 = "IV", 6 = "VI"}\n'
        '[dice.d20]\nlabels = {6 = "6", 9 = {text = "9", font = "Cinzel"}}\n'
        '[dice.d6]\nfaces = ["+6", "+9", "M", "W", "+", "×"]\nunderline = "bar"'
    ).dice
    assert (signed(twelve), dots(twelve, 12)) == ({9, 11}, 2)
    assert (signed(twenty), dots(twenty, 20)) == ({6, 9}, 2)
    assert signed(six) == {"+6", "+9", "M", "W"} and len(shapes(six, "M")[0].geoms) == 2


def test_digits_of_another_script_are_judged_by_their_outlines(make_die):
    die = make_die(SIX, 'font="DejaVu Sans"', 'faces=["٧", "٨", "٣", "٤", "Γ", "L"]')
    assert signed(die) == {"٧", "٨"}


def test_pictures_that_match_when_turned_get_a_dot(make_die):
    names = ["arrow-up", "arrow-left", "heart", "spade", "club", "sword"]
    die = make_die(SIX, f"faces={[f'lucide:{name}' for name in names]}")
    assert signed(die) == {"lucide:arrow-up", "lucide:arrow-left"} and dots(die, 6) == 2


def test_one_picture_turned_two_ways_gets_dots_that_differ(make_die):
    label = 'labels.{}={{image="lucide:arrow-up", turn_degrees={}}}'
    die = make_die(SIX, label.format(1, 0), label.format(2, 180))
    for value in (1, 2):
        dot = min(shapes(die, value)[0].geoms, key=lambda part: part.area).centroid
        assert dot.x > 0 > dot.y


def test_symbols_that_match_when_turned_get_a_dot_however_many_there_are(make_set):
    (die,) = make_set(
        '[symbols]\nup="lucide:arrow-up"\ndown="lucide:arrow-down"\n'
        '[dice.d6]\nfaces=["{up}", "{down}{down}", "2{up}", "", "", ""]'
    ).dice
    assert signed(die) == {"{up}", "{down}{down}"} and dots(die, 6) == 2


def test_specks_in_an_outline_do_not_upset_the_comparison():
    wedge = shapely.MultiPolygon(
        [shapely.Polygon([(0, 0), (1, 0), (0, 1)]), shapely.box(0.9, 0.9, 0.901, 0.901)]
    )
    shapes = {
        _Look(Picture(name), 0): Motif(
            "image", lambda _, sign=sign: outline.moved(wedge, (0, 0), sign)
        )
        for name, sign in (("one", 1), ("other", -1))
    }
    assert _by_outline(shapes, np.radians([0, 90, 180, 270])) == set(shapes)


def test_one_label_on_two_values_is_left_alone(make_die):
    die = make_die(SIX, 'labels={1="N", 2="N", 3="lucide:x", 4="lucide:x", 5="O", 6="0"}')
    assert not signed(die) and not dots(die, 6)


def test_dice_with_their_own_numbers_are_judged_as_a_set(make_set):
    red, magenta, plain = make_set(
        '[dice.red]\nshape="d12"\nfaces=[4,4,4,4,4,4,4,4,4,4,9,9]\n'
        '[dice.magenta]\nshape="d6"\nfaces=[1,1,6,6,6,6]\n[dice.d8]'
    ).dice
    assert (dots(red, 12), dots(magenta, 6), dots(plain, 8)) == (2, 4, 0)


def test_a_label_can_overrule_its_sign(make_die):
    die = make_die('shape="d10"', "labels={6={sign=false}, 7={sign=true}}")
    read = {text for face in reading.faces_of(die, 10) for text in reading.numerals(face)}
    assert {"6", "7.", "9."} <= read


def test_custom_finds_every_look_alike_among_the_default_numerals():
    typeface, motifs = Typeface("Overpass", None, 0), Motifs()
    looks = [_Look(Words(str(number), typeface, True), 0) for number in range(121)]
    turns = np.radians(sorted([*range(0, 360, 45), 120, 240]))
    found = _by_outline({look: motifs.of(look.content, "") for look in looks}, turns)
    assert len(found) >= 8 and found <= _by_custom(looks)


def test_highest_and_lowest_label_each_dies_best_and_worst_roll(make_set):
    built = make_set(
        '[every_die]\nlabels={highest="H", lowest="L"}\n[dice.d6]\n[dice.d10]\n[dice.d00]\n'
        '[dice.d20]\nlabels.20="X"\n[dice.d4]\nfaces=[0,-3,"A",2]'
    )
    ends = [
        {art.label_name(die, value): value for value in die.values}
        for art, die in ((each.design.art, each.design.die) for each in built.dice)
    ]
    assert [(each.get("highest"), each["lowest"]) for each in ends] == [
        (6, 1), (0, 1), (0, 10), (None, 1), (2, -3),
    ]  # fmt: skip
    assert {
        text for face in reading.faces_of(built.dice[1], 10) for text in reading.numerals(face)
    }.isdisjoint("01")


def test_numerals_take_the_height_given_on_any_die(make_set):
    built = make_set("[every_die]\nnumeral_height_mm=3.5\n[dice.d4]\n[dice.d6]\n[dice.d20]")
    for die in built.dice[1:]:
        assert [size(shapes(die, v)[0])[1] for v in (1, 3)] == pytest.approx([3.5] * 2, rel=0.025)
    areas = [shapes(die, 3)[0].area for die in built.dice]
    assert areas == pytest.approx([areas[0]] * 3)


@pytest.mark.parametrize("turn", ["", "numeral_turn_degrees=90"])
def test_a_d10_matches_its_d00(make_set, turn):
    units, tens = make_set(f"[dice.d10]\n[dice.d00]\n{turn}").dice
    (nought,), (noughts,) = shapes(units, 0), shapes(tens, 0)
    assert 2 * nought.area == pytest.approx(noughts.area, rel=1e-3)
    width, height = size(noughts)
    assert (height > width) == bool(turn)


def test_a_styling_key_that_can_do_nothing_is_noted(make_set):
    assert "pip_shape" in make_set('[dice.d6]\npip_shape="flat"').notes[0]
    assert "numeral_height_mm" in make_set('[dice.d6]\nmarks="pips"\nnumeral_height_mm=4').notes[0]
    assert not make_set('[dice.d6]\nmarks="pips"\npip_shape="flat"\ndraft_degrees=3').notes


def test_a_whole_face_shows_its_mark_once_and_large(make_die):
    die = make_die('shape="d4"', 'labels.highest={text="7", whole_face=true}')
    faces = reading.faces_of(die, 4)
    read = sorted("".join(sorted(reading.numerals(face))) for face in faces)
    assert (
        sorted(map(len, read)) == [1, 3, 3, 3] and read[-1] == "7" and "".join(read).count("4") == 2
    )
    small, *_, large = sorted(size(shape).max() for shape in shapes(die, 4))
    assert large > 1.3 * small
    with pytest.raises(BadInput, match="more than two whole faces"):
        make_die('shape="d4"', *(f"labels.{value}.whole_face=true" for value in (1, 2, 3)))


def test_an_inverted_numeral_stands_in_a_disc(make_die):
    (plan,) = (
        plan
        for face in reading.faces_of(make_die(SIX, "labels.5.invert=true"), 6)
        for plan, _ in face.pockets
        if reading.is_round(plan.convex_hull)
    )
    standing = shapely.Polygon(max(plan.buffer(1e-4).interiors, key=lambda ring: ring.length))
    assert reading.numerals(reading.Face(None, 0, 0, None, [(standing, 0)])) == ["5"]


def test_a_negative_number_has_a_minus_as_wide_as_a_plus(make_die):
    die = make_die(SIX, 'faces=["+", "-", "+I", "-1", -2, 2]', "labels.2='+2'")
    bar = min(shapes(die, -2)[0].geoms, key=lambda part: size(part)[1])
    two = max(shapes(die, -2)[0].geoms, key=lambda part: size(part)[1])
    assert size(bar)[0] > 0.85 * size(two)[0]
    assert size(shapes(die, "-")[0])[0] == pytest.approx(size(shapes(die, "+")[0])[0], rel=0.05)


def test_eight_pips_on_a_triangle_are_symmetric(make_die):
    face = max(reading.faces_of(make_die('shape="d8"', 'marks="pips"'), 8), key=reading.pips)
    centres = shapely.get_coordinates([plan.centroid for plan, _ in face.pockets])
    centres -= centres.mean(axis=0)
    assert len(centres) == 8
    assert np.linalg.norm(centres[:, None] + centres, axis=2).min(axis=1).max() < 0.01


def test_marks_that_are_too_fine_are_named_with_the_thickening_that_would_do(make_die):
    keys = (SIX, "size_mm=12", 'labels.2={text="THIN", font="Overpass Thin"}')
    (note,) = make_die(*keys).notes
    assert 'in "2".' in note
    notes = make_die(*keys, re.search(r"thicken_mm = [\d.]+\d", note)[0]).notes
    assert not any("stroke" in each for each in notes)


def test_a_hairline_that_is_part_of_a_drawing_is_kept():
    drawing = shapely.MultiPolygon([shapely.box(0, 0, 0.5, 1), shapely.box(0.9, 0, 0.902, 1)])
    assert len(_sized(Motif("image", lambda _: drawing), 8, 0).geoms) == 2


def test_points_a_rounding_error_apart_lose_no_part():
    chance = np.random.default_rng(1)
    bar = np.array([(1, 8), (5, 8), (5, 17), (1, 17)], dtype=float)
    for _ in range(50):
        angles = np.linspace(0, 2 * np.pi, 100) + chance.uniform(0, 6)
        blob = (16, 12) + 7 * np.column_stack([np.cos(angles), np.sin(angles)])
        shape = outline.fill([np.vstack([blob, blob[0] + 2e-15]), bar])
        assert shapely.minimum_clearance(shape) > 0.01
        assert outline.moved(shape, (-0.5, -0.5), 1 / 22.185).is_valid


def test_a_logo_keeps_both_its_parts_on_dice_of_any_size(make_set, tmp_path):
    # Relative curves that come back to their start only to within a rounding error.
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="M2 6h3v11H2z'
        "M22.1 12.3c0 3.7-2.9 6.7-6.7 6.7c-3.3 0-6.1-2.9-6.1-6.3c0-3.9 2.7-7.1 6.3-7.1"
        'c3.7 0 6.5 3.1 6.5 6.7z"/></svg>'
    )
    built = make_set('[every_die]\nlabels.highest="a.svg"\n[dice.d6]\n[dice.d12]\n[dice.d20]')
    for die, count in zip(built.dice, (6, 12, 20)):
        solid = [
            [plan for plan, _ in face.pockets if plan.area > 0.99 * plan.convex_hull.area]
            for face in reading.faces_of(die, count)
        ]
        ((bar, blob),) = (sorted(shapely.area(plans)) for plans in solid if len(plans) == 2)
        assert blob / bar == pytest.approx(4.1, abs=0.2)
