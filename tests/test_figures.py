"""The figures of balance are those of the written files, and remedies work at the first try."""

import re

import numpy as np
import pytest
import trimesh

import fab
from fab.errors import Unmet
from tests.judges.meshes import as_trimesh

PIPS = {"marks": "pips", "color": "black"}
BLACK_SIX = {"labels": {"6": {"ink": "black"}}}


def build(folder, keys, **output):
    """The die, and how far off centre its 3MF is, in micrometres."""
    config = {"dice": {"d6": keys}, "output": {"formats": ["3mf"], **output}}
    (die,) = fab.build(config, folder).built.dice
    (path,) = (each for each in folder.rglob("*.3mf") if "prusa" not in each.name)
    parts = trimesh.load_scene(path).dump()
    centre = np.average([p.center_mass for p in parts], axis=0, weights=[p.volume for p in parts])
    middle = max(parts, key=lambda part: part.volume).bounds.mean(axis=0)
    assert len(parts) == 1 + len(die.inks)
    return die, 1000 * np.linalg.norm(centre - middle)


@pytest.mark.parametrize(
    ("keys", "output", "inks"),
    [
        ({}, {}, 1),
        (BLACK_SIX, {}, 1),
        ({"ink": "black"}, {}, 0),
        ({}, {"fill_marks": False}, 0),
        ({}, {"printer": "resin"}, 0),
    ],
)
def test_the_inked_figure_is_that_of_the_3mf(tmp_path, keys, output, inks):
    die, off_centre = build(tmp_path, PIPS | keys, **output)
    assert die.figures.off_centre_inked_um == pytest.approx(off_centre, abs=0.1)
    assert len(die.inks) == inks
    assert ("inked" in die.balance) == ("ink" in [check.name for check in die.checks]) == inks


@pytest.mark.parametrize("keys", ['supports = "fins"', "bumpers = true"])
def test_a_master_has_no_ink(make_die, keys):
    die = make_die('shape = "d6"', keys)
    assert (die.inks, list(die.coloured)) == ({}, ["#ffffff"])
    assert die.figures.off_centre_inked_um == die.figures.off_centre_open_um > 1


@pytest.mark.parametrize(("black", "inks"), [("", 1), ("6", 0), ("16", 1)])
def test_balance_holds_in_the_3mf_whichever_marks_stay_open(tmp_path, black, inks):
    labels = {value: {"ink": "black"} for value in black}
    die, off_centre = build(tmp_path, PIPS | {"balance_mass": True, "labels": labels})
    assert max(off_centre, die.figures.off_centre_open_um) < 1
    assert len(die.inks) == inks
    assert any("left open" in note for note in die.notes) == (not inks)


def test_an_uneven_blank_is_not_measured_from_itself(make_die, tmp_path):
    points = np.random.default_rng(3).normal(size=(7, 3))
    trimesh.convex.convex_hull(trimesh.unitize(points)).export(tmp_path / "pebble.off")
    keys = 'shape = "pebble.off"', "size_mm = 60"
    plain, marked = make_die(*keys, 'marks = "none"'), make_die(*keys)
    before, after = (as_trimesh(die.body).center_mass for die in (plain, marked))
    assert plain.balance is None and marked.figures.off_centre_inked_um is None
    assert marked.balance == (
        f"marks move its centre of mass {1000 * np.linalg.norm(after - before):.1f} µm open"
    )


@pytest.mark.parametrize(
    ("key", "value", "more"),
    [
        ("draft_degrees", 30, {"font": "Cinzel"}),
        ("draft_degrees", 30, {"balance_mass": True}),
        ("rounding_mm", 9, {}),
        ("chamfer_mm", 9, {}),
        ("clip_corners_mm", 20, {}),
        ("inset_mm", 9, {"marks": "numbers"}),
    ],
)
@pytest.mark.parametrize("shapes", [["d8"], ["d12", "d6", "d8"]])
def test_the_most_that_is_offered_works(key, value, more, shapes):
    def make(amount):
        keys = {key: amount, **more}
        if len(shapes) == 1:
            return fab.make({"dice": {shapes[0]: keys}})
        return fab.make({"every_die": keys, "dice": {shape: {} for shape in shapes}})

    with pytest.raises(Unmet) as caught:
        make(value)
    most = float(re.search(r"at most ([\d.]+)", caught.value.remedy)[1])
    assert most > 0 and len(make(most)) == len(shapes)
