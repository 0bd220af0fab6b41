"""The dice as a stranger would find them in the STL files."""

from collections import Counter

import numpy as np
import pytest
import trimesh

import fab
from fab import make
from fab.config.files import examples
from tests.judges import reading
from tests.judges.meshes import written


def test_cookies_and_cream_have_sichermans_pips(run_fab, tmp_path):
    said = run_fab("build", "cookies-and-cream.toml").stdout
    folder = tmp_path / "out" / "cookies-and-cream"
    for name, wanted in [("cookies", [1, 2, 2, 3, 3, 4]), ("cream", [1, 3, 4, 5, 6, 8])]:
        mesh = trimesh.load_mesh(folder / f"{name}.stl")
        assert sorted(map(reading.pips, reading.faces(mesh, 6))) == wanted
        assert mesh.extents == pytest.approx([16, 16, 16], abs=1e-4)
        assert mesh.bounds[0, 2] == 0
        assert " ".join(map(str, wanted)) in said
    suffixes = {path.name.partition(".")[2] for path in folder.glob("cookies-and-cream.*")}
    assert suffixes == {"3mf", "prusa.3mf", "pdf", "png", "html", "json"}


def test_the_d15_rolls_1_to_15_with_48_pips():
    found = reading.faces_of(make("d15").built.dice[0], 30)

    def roll(face):
        return sum(map(reading.pips, [face, *reading.neighbours(found, face, 4)]))

    assert Counter(map(reading.pips, found)) == {0: 6, 1: 8, 2: 8, 3: 8}
    assert sorted(map(roll, found)) == sorted([*range(1, 16)] * 2)
    assert {roll(face) + roll(reading.opposite(found, face)) for face in found} == {16}


def test_the_dodecahedral_d6_has_seven_pips():
    found = reading.faces_of(make("dodecahedral-d6").built.dice[0], 12)
    rolls = [sum(map(reading.pips, [face, *reading.neighbours(found, face, 5)])) for face in found]
    assert sum(map(reading.pips, found)) == 7
    assert sorted(rolls) == sorted([*range(1, 7)] * 2)


@pytest.mark.parametrize("name", ["corner-d6", "cuboctahedral-d6"])
def test_corner_dice_roll_1_to_6(name):
    die = make(name).built.dice[0]
    found = reading.faces_of(die, 14)
    squares, corners = found[:6], found[6:]
    rolls = [sum(reading.pips(c) for c in corners if c.normal @ top.normal > 0) for top in squares]
    assert sorted(rolls) == [1, 2, 3, 4, 5, 6]
    assert not any(face.pockets for face in squares)
    assert "again if it rests on a cut corner" in die.design.instructions


def test_an_edge_die_holds_its_pips_on_chamfers(make_die):
    found = reading.faces_of(
        make_die('shape="d6"', 'read="top edges"', "faces=[1,0,2,0,1,3,0,0,1,2,0,1]"), 18
    )
    on_edges = [face for face in found if np.abs(face.normal).max() < 0.9]
    assert sorted(map(reading.pips, on_edges)) == [0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3]


D20 = sorted(f"{n}." if n in (6, 9) else str(n) for n in range(1, 21))


def all_numerals(mesh, count):
    return sorted(text for face in reading.faces(mesh, count) for text in reading.numerals(face))


def test_a_d20_reads_back_with_its_usual_neighbours(make_die):
    found = reading.faces_of(make_die('shape="d20"'), 20)
    value = {id(face): int(reading.numerals(face)[0].strip(".")) for face in found}
    assert sorted(text for face in found for text in reading.numerals(face)) == D20
    assert {value[id(f)] + value[id(reading.opposite(found, f))] for f in found} == {21}
    one = next(face for face in found if value[id(face)] == 1)
    ring = {value[id(face)]: face.normal for face in reading.neighbours(found, one, 3)}
    assert np.linalg.det([ring[13], ring[19], ring[7]]) > 0


def test_the_reader_fails_on_mirrored_numerals(make_die):
    mesh = written(make_die('shape="d20"'))
    mesh.apply_scale([-1, 1, 1])
    assert sum("?" in text for text in all_numerals(mesh, 20)) >= 15


def test_the_reader_fails_on_a_missing_numeral(make_die):
    mesh = written(make_die('shape="d20"', 'labels.7=""'))
    assert all_numerals(mesh, 20) == [text for text in D20 if text != "7"]


@pytest.mark.parametrize("shape", fab.shapes(), ids=lambda shape: shape.name)
def test_every_family_is_fair_closed_and_rightly_numbered(make_die, shape):
    # Digits that cannot be read upside down, so that the reader has no choice to make.
    digits = "23457"
    values = [int(a + b + c) for a in ["", *digits] for b in digits for c in digits][: shape.faces]
    die = make_die(f'shape="{shape.name}"', f"faces={values}")
    mesh = written(die)
    assert die.design.blank.rounding_mm > 0
    assert mesh.is_volume and mesh.body_count == 1 and mesh.euler_number == 2
    marked = [
        face for face in reading.faces(mesh, len(die.design.blank.body.faces)) if face.pockets
    ]
    assert len(marked) == shape.faces
    assert np.ptp([face.distance for face in marked]) < 2e-3
    assert np.ptp([face.area for face in marked]) < 1e-3 * marked[0].area
    read = Counter(text for face in marked for text in reading.numerals(face))
    assert set(read) == set(map(str, values))
    assert len(set(read.values())) == 1


def test_a_d4_shows_the_roll_three_times_round_its_tip(make_die):
    found = reading.faces_of(make_die('shape="d4"'), 4)
    for table in found:
        others = [set(reading.numerals(face)) for face in found if face is not table]
        assert set.intersection(*others) == set("1234") - set(reading.numerals(table))


@pytest.mark.parametrize("count", [7, 8, 9, 10, 13, 21])
@pytest.mark.parametrize(("shape", "faces"), [("d6", 6), ("d8", 8), ("d10", 10), ("d30", 30)])
def test_any_count_of_pips_fits_any_face(make_die, shape, faces, count):
    values = [count, 1] + [0] * (faces - 2)
    die = make_die(f'shape="{shape}"', "size_mm=40", 'marks="pips"', f"faces={values}")
    found = reading.faces_of(die, faces)
    assert sorted(map(reading.pips, found)) == sorted(values)
    areas = [plan.area for face in found for plan, _ in face.pockets]
    assert np.ptp(areas) < 0.01 * areas[0]


@pytest.mark.parametrize(
    "shape", ['"d6"\nmarks="pips"', '"d6"', '"d8"', '"d10"', '"d12"', '"d20"', '"barrel"']
)
def test_balanced_dice_are_within_a_micron(make_die, shape):
    def off_centre(*more):
        mesh = written(make_die(f"shape={shape}", *more))
        return 1000 * np.linalg.norm(mesh.center_mass - mesh.convex_hull.center_mass)

    assert off_centre("balance_mass=true") < 1 < off_centre()


def test_a_die_that_cannot_be_balanced_says_how_close_it_came(run_fab, tmp_path):
    (tmp_path / "a.toml").write_text('[dice.d6]\nfaces=[88,"","","","",""]\nbalance_mass=true')
    assert "µm from the centre" in run_fab("build", "a.toml", status=1).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", examples())
def test_every_example_builds_with_nothing_too_fine(name):
    for die in make(name).built.dice:
        assert all(check.passed for check in die.checks)
        assert not [note for note in die.notes if "too fine" in note]
