"""Features that were each right alone, used together."""

import re

import numpy as np
import pytest
from PIL import Image
from shapely import MultiPolygon, Polygon, box

import fab
from fab.errors import FabError
from fab.geometry import pockets
from fab.geometry.triangulation import triangulate
from fab.model import Engraving
from tests.judges.slicers import complaints


def written(tmp_path, **keys):
    dice = fab.build({"dice": {"die": keys}}, out=tmp_path, formats="stl")
    return dice["die"].built.design, tmp_path / "die.stl"


def refusal(config):
    with pytest.raises(FabError) as caught:
        fab.make(config)
    return caught.value


@pytest.mark.parametrize(("share", "ends"), [(0.1, 0), (1, 4)])
def test_a_shard_that_loses_its_tip_can_stand_on_its_other_end(tmp_path, share, ends):
    design, stl = written(tmp_path, shape="shard", round_corners=share)
    assert fab.check(stl).void_rests == ends
    assert ("Throw it again" in design.instructions) == bool(ends)


def test_the_centre_of_a_trimmed_blank_is_that_of_its_mesh():
    die = fab.make({"dice": {"shard": {"round_corners": 1, "rounding_mm": 0, "marks": "none"}}})
    body, centre = die["shard"].parts[0], die["shard"].built.design.blank.centre_of_mass
    assert np.linalg.norm(centre) > 0.1
    assert centre == pytest.approx(body.center_mass, abs=0.02)


def test_check_and_odds_agree_on_a_die_with_one_large_logo(tmp_path):
    label = {"image": "lucide:circle", "invert": True, "whole_face": True}
    _, stl = written(tmp_path, shape="d4", round_corners=0.8, depth_mm=1, labels={"4": label})
    found = fab.check(stl)
    assert found.passed
    assert found.off_centre_um > 10 * np.cbrt(found.volume_mm3)
    assert fab.odds(stl).exact


@pytest.mark.parametrize(("shape", "signed"), [("d6", False), ("d8", True), ("d12", True)])
@pytest.mark.parametrize("pair", [("+", "\u00d7"), ("lucide:plus", "lucide:x")])
def test_only_a_square_face_tells_plus_from_times(shape, signed, pair):
    die = fab.make({"dice": {shape: {"labels": dict(zip("12", pair))}}})[shape]
    assert {1, 2} & set(die.built.design.art.signed) == ({1, 2} if signed else set())


def test_the_zero_of_a_d10_is_not_silently_its_worst_roll():
    config = {"dice": {"d10": {}, "d8": {}}}
    assert fab.make(config).built.contest is None
    assert fab.rolls("d10 + d8", dice=config).notes == ("d10: its 0 counts as 0 here, not as 10.",)
    config["dice"]["d10"] = {"faces": list(range(1, 11))}
    assert fab.make(config).built.contest
    assert not fab.rolls("d10 + d8", dice=config).notes


def test_braille_letters_are_not_called_numbers_on_a_die_of_words(make_die):
    words = make_die('shape = "d2"', 'marks = "braille"', 'faces = ["a", "b"]')
    assert "a is 1" not in words.design.instructions
    assert "a is 1" in make_die('shape = "d2"', 'marks = "braille"').design.instructions


def test_turning_numerals_leaves_braille_upright(make_die):
    keys = 'shape = "d16"', 'marks = "braille"'
    plain, turned = make_die(*keys), make_die(*keys, "numeral_turn_degrees = 45")
    assert np.array_equal(plain.body.vertices, turned.body.vertices)


@pytest.mark.parametrize("pip_shape", ["flat", "heart"])
def test_flat_and_shaped_pips_can_be_balanced(pip_shape):
    keys = {"marks": "pips", "pip_shape": pip_shape, "balance_mass": True, "size_mm": 18}
    die = fab.make({"symbols": {"heart": "lucide:heart"}, "dice": {"d6": keys}})["d6"]
    assert np.linalg.norm(die.parts[0].center_mass) < 0.001


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "cuboctahedron.stl", "inset_mm": 1, "marks": "pips", "pip_shape": "sword"},
        {"shape": "d8", "labels": {"1": {"text": "X", "depth_mm": 1}}},
        {"shape": "triakis tetrahedron", "relief": "raised"},
        {"shape": "d6", "relief": "raised", "round_corners": 0.7},
    ],
)
def test_the_depth_that_is_offered_builds(keys):
    config = {"symbols": {"sword": "lucide:sword"}, "every_die": {"depth_mm": 9}}
    config["dice"] = {"die": keys, "d6": {}}
    error = refusal(config)
    assert error.key == "every_die.depth_mm"
    config["every_die"]["depth_mm"] = float(re.search(r"Use (\S+) or less", error.remedy)[1])
    assert len(fab.make(config)) == 2


@pytest.mark.parametrize(
    ("key", "value", "user"),
    [("mould_lid_mm", 5, "mould"), ("face_pixels", 64, "faces"), ("paper_copies", 2, "stickers")],
)
def test_a_key_of_a_format_that_is_not_written_gets_a_note(tmp_path, key, value, user):
    def notes(own, asked):
        config = {"dice": {"d4": {}}, "output": {"formats": [own], key: value}}
        return " ".join(fab.build(config, tmp_path, asked).built.notes)

    assert re.match(f'`output.{key}` has no effect.*"{user}"', notes("stl", None))
    assert not notes("stl", user)
    assert not notes(user, "stl")


def test_round_corners_that_hardly_show_get_a_note(make_die):
    assert "hardly show" in " ".join(make_die('shape = "d20"', "round_corners = 0.05").notes)
    assert not make_die('shape = "d6"', "round_corners = 0.5").notes


def test_a_picture_in_faces_is_blamed_there(make_set):
    with pytest.raises(FabError, match=r"set.toml:2: dice.d2.faces: there is no icon"):
        make_set('[dice.d2]\nfaces = ["lucide:swrod", ""]')


def test_a_picture_of_grain_is_refused(tmp_path):
    Image.fromarray(np.random.default_rng(0).random((600, 600)) > 0.5).save(tmp_path / "grain.png")
    error = refusal({"dice": {"d6": {"labels": {"6": str(tmp_path / "grain.png")}}}})
    assert "past the limit" in error.cause


def test_the_tips_of_fins_are_not_listed_as_faces(tmp_path, run_fab):
    _, stl = written(tmp_path, shape="d6", supports="fins")
    said = run_fab("check", stl).stdout
    assert "on supports" in said
    assert "Resting faces" not in said


@pytest.mark.parametrize("seed", range(6))
def test_dots_in_rows_leave_no_triangle_without_area(seed):
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1.0)])
    places = np.argwhere(np.random.default_rng(seed).random((7, 7)) < 0.7) - 2
    rings = [40 * square, *(1.56 * square[::-1] + 6.25 * place for place in places)]
    a, b, c = np.concatenate(rings).view(complex)[triangulate(rings).T, 0]
    areas = ((b - a).conj() * (c - a)).imag / 2
    assert areas.min() > 1e-6
    assert areas.sum() == pytest.approx(80**2 - len(places) * 3.12**2)


def test_no_part_of_a_sloping_wall_lies_flat_in_the_face(monkeypatch):
    floor = MultiPolygon([box(0, 0, 2, 2)])
    with_a_tip = [(-1, -1), (3, -1), (3, 0.9), (3.2, 1), (3, 1.1), (3, 3), (-1, 3)]
    opening = MultiPolygon([Polygon(with_a_tip)])
    monkeypatch.setattr(pockets, "_drafted_outlines", lambda *_: (floor, opening))
    pocket = Engraving(opening, 0.7, "white", 0).draw(pockets.PocketPen(7))
    assert pocket.points[pocket.triangles, 2].max(axis=1).min() > 0
    assert Polygon(pocket.rims[0]).area == pytest.approx(16)


@pytest.mark.parametrize(("chamfer", "rounding"), [(0.23, 0.13), (4.26, 0.21)])
def test_long_thin_chamfers_pass_the_check_of_faces(make_die, chamfer, rounding):
    edges = f"chamfer_mm = {chamfer}", f"rounding_mm = {rounding}"
    assert all(check.passed for check in make_die('shape = "coin"', "size_mm = 380", *edges).checks)


def test_a_division_sign_is_not_taken_for_times():
    die = fab.make({"dice": {"d12": {"faces": ["\u00f7", "\u00d7"] * 6}}})["d12"]
    assert not die.built.design.art.signed


def test_a_shared_key_that_fails_names_its_die():
    config = {"every_die": {"marks": "braille", "size_mm": 20}, "dice": {"d6": {}, "d20": {}}}
    assert refusal(config).cause.startswith("on d20, ")


def test_six_faces_with_none_on_top_are_not_held_to_the_custom_of_a_d6(make_die):
    die = make_die('shape = "trigonal twisted trapezohedron"').design.die
    assert sorted(die.values) == [1, 2, 3, 4, 5, 6] and not die.reading.tops


def test_a_narrow_chamfer_keeps_its_corners_when_rounded_and_trimmed():
    keys = {"rounding_mm": 0.14, "round_corners": 0.18, "chamfer_mm": 0.45, "marks": "none"}
    assert fab.make({"dice": {"d37": keys}})["d37"].mesh.is_watertight


@pytest.mark.parametrize(
    ("label", "thicken"), [({"text": "8.8"}, 0.345), ({"image": "lucide:sword"}, 0.26)]
)
def test_thickening_may_not_cut_away_an_inverted_mark(label, thicken):
    keys = {"letter_spacing": -0.088, "mark_scale": 0.82, "labels": {"4": label | {"invert": True}}}
    error = refusal({"dice": {"d4": keys | {"thicken_mm": thicken}}})
    assert error.key == "dice.d4.thicken_mm" and "cut away" in error.cause
    assert fab.make({"dice": {"d4": keys | {"thicken_mm": error.most}}})["d4"].mesh.is_watertight


def test_a_flip_that_leaves_a_sliver_is_followed_by_another(tmp_path):
    symbols = {
        "a": "lucide:credit-card-plus",
        "b": {"image": "lucide:triangle-dashed", "invert": True},
    }
    faces = ["{b}\nHIT", "{a}{a}", "{a}{b}{a}", "{b} x3", "{a}{a}", "-1{b}", "{a}", "{b}"]
    keys = {"size_mm": 15.92, "depth_mm": 0.22, "rounding_mm": 0.21, "clip_corners_mm": 1.35}
    dice = {"d8": keys | {"font": "Cinzel", "faces": faces}}
    fab.build({"symbols": symbols, "dice": dice}, tmp_path, "stl")
    assert complaints([tmp_path / "d8.stl"]) == []
