import json
import os
import sys

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold
from scipy.spatial.transform import Rotation
from scipy.stats import binomtest

import fab
from fab.errors import BadInput, Unmet
from fab.measure import throws
from fab.measure.resting_odds import wilson_interval

# Budden (1980): the share of throws of a steel bar, 1 by 1 by its length, that rest on an end.
BUDDEN = {
    0.47: 0.916,
    0.75: 0.548,
    0.93: 0.399,
    1.16: 0.148,
    1.44: 0.052,
    1.60: 0.017,
    1.87: 0.009,
    2.65: 0.006,
}

# Pentagonal prisms from a dice tower: length over circumradius, then ends and throws.
HURST_AND_HYDE = {
    0.729: (3985, 4509),
    1.254: (1491, 2879),
    1.496: (512, 1545),
    1.695: (1049, 4734),
    2.485: (280, 4681),
}


def along(found, axis):
    """The chance of resting on either face across an axis."""
    faces = found.as_json()["faces"]
    return sum(face["probability"] for face in faces if abs(np.dot(face["normal"], axis)) > 0.999)


def test_buddens_bars_land_as_they_did_for_him(saved):
    ends = [
        along(fab.odds(saved(trimesh.creation.box([15, 15, 15 * length])), 2000), (0, 0, 1))
        for length in BUDDEN
    ]
    assert np.sqrt(np.mean((np.array(ends) - list(BUDDEN.values())) ** 2)) < 0.04


def test_pentagonal_prisms_land_on_a_hard_table_as_they_did_for_hurst_and_hyde(saved):
    errors = []
    for length, (ends, thrown) in HURST_AND_HYDE.items():
        found = fab.odds(saved(Manifold.cylinder(10 * length, 10, 10, 5)), 1200, table="hard")
        errors.append(along(found, (0, 0, 1)) - ends / thrown)
    assert np.sqrt(np.mean(np.square(errors))) < 0.03


def test_normals_are_in_the_meshs_own_coordinates_whatever_its_size_and_pose(saved):
    pose = trimesh.transformations.euler_matrix(0.4, 1.1, 2.3)
    pose[:3, 3] = 500, -300, 40
    found = fab.odds(saved(trimesh.creation.box([200, 200, 94], pose)), 400)
    assert [len(group.normals) for group in found.groups] == [2, 4]
    assert along(found, pose[:3, 2]) == pytest.approx(BUDDEN[0.47], abs=0.07)


def test_the_normal_is_that_of_the_face_on_the_table(saved):
    """A cube that is hollow at the top lies on its bottom."""
    hollow = Manifold.cube((14, 14, 6), center=True).translate((0, 0, 4))
    found = fab.odds(saved(Manifold.cube((16, 16, 16), center=True) - hollow), 600)
    chances = {group.normals: group.probability for group in found.groups}
    assert chances[((0, 0, -1),)] > 0.22 > 0.14 > chances[((0, 0, 1),)]
    assert sorted(map(len, chances)) == [1, 1, 4]
    assert "hidden void" in found.notes[0]


@pytest.mark.parametrize("table", throws.TABLES.values(), ids=throws.TABLES)
def test_the_throws_favour_no_face_of_a_cube(table):
    """Thrown with nothing pooled, so that a bias in the launch or the stopping rule would show."""
    corners = trimesh.creation.box().vertices
    normals = np.vstack([np.eye(3), -np.eye(3)])
    cube = throws.Body(corners, np.eye(3) / 6, normals, np.full(6, 0.5), np.full(6, 0.5**0.5))
    counts = throws.throw(cube, throws.Throwing(table, 1200, 0), lambda *_: None)
    assert counts.sum() == 1200
    assert np.abs(counts - 200).max() < 45


@pytest.mark.parametrize("table", throws.TABLES.values(), ids=throws.TABLES)
def test_a_throw_that_is_stopped_early_would_have_stayed_on_its_face(table):
    half = np.array([0.4, 0.5, 0.625])
    normals, heights = np.vstack([np.eye(3), -np.eye(3)]), np.tile(half, 2)
    inertia = np.diag(half @ half - half**2) / 3
    barriers = np.hypot(heights, [0.5, 0.4, 0.4] * 2)
    brick = throws.Body(
        trimesh.creation.box(2 * half).vertices, inertia, normals, heights, barriers
    )
    advance = throws._engine(brick, table)
    states = throws._launches(brick, table, np.random.default_rng(0).normal(size=(100, 7)))
    first = np.full(100, -1)
    for _ in range(60):
        states = advance(states)
        flats, caught = throws._caught(brick, states)
        first = np.where(caught & (first < 0), flats, first)
    poses = Rotation.from_quat(states[:, 4:8], scalar_first=True).as_matrix()
    assert (-poses[:, 2] * normals[first]).sum(axis=1).min() > 0.999


def test_results_depend_on_the_seed_and_not_on_the_cores(monkeypatch):
    first = fab.odds("rhombicuboctahedron", 200, seed=5)
    assert fab.odds("rhombicuboctahedron", 200, seed=6) != first
    for cores in (1, 5):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        assert fab.odds("rhombicuboctahedron.off", 200, seed=5) == first


def test_a_rounded_and_pipped_cuboctahedron_is_pooled_like_a_plain_one(make_set, saved):
    keys = 'shape = "d6"\nread = "top corners"\nrolls_like = "d6"\ncut = 1'
    master = make_set(f"[dice.a]\n{keys}").dice[0].master
    found = fab.odds(saved(master), 300)
    squares, triangles = found.groups
    assert (len(squares.normals), len(triangles.normals), found.throws) == (6, 8, 300)
    assert 0.7 < squares.share < 0.92


@pytest.mark.parametrize(("shape", "faces"), [("d20", 20), ("Tetartoid", 12), ("coin", 2)])
def test_fair_shapes_need_no_throws_and_no_engine(monkeypatch, shape, faces):
    monkeypatch.setitem(sys.modules, "mujoco.rollout", None)
    found = fab.odds(shape, 100)
    assert found.exact
    assert [face["probability"] for face in found.as_json()["faces"]] == [1 / faces] * faces


def test_an_engraved_fair_die_is_exact_and_says_what_it_ignores(make_set, saved):
    master = make_set("[dice.d10]").dice[0].master
    found = fab.odds(saved(master))
    assert (found.exact, found.groups[0].probability) == (True, 0.1)
    assert "µm off centre" in found.notes[0]


def test_a_cylinders_side_is_not_passed_over(saved):
    faceted = fab.odds(saved(Manifold.cylinder(12, 8, 8, 48)), 200)
    assert [len(group.normals) for group in faceted.groups] == [2, 48]
    smooth = saved(Manifold.cylinder(12, 8, 8, 360))
    assert "curved side" in fab.odds(smooth).notes[0]
    assert "curved side" in fab.check(smooth).notes[0]


def test_an_open_mesh_is_thrown_as_its_hull(saved):
    box = trimesh.creation.box([10, 12, 14])
    found = fab.odds(saved(trimesh.Trimesh(box.vertices, box.faces[1:])), 200)
    assert [len(group.normals) for group in found.groups] == [2, 2, 2]
    assert "convex hull" in found.notes[1]


def test_a_missing_engine_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco.rollout", None)
    with pytest.raises(Unmet, match=r"pip install .*\[odds\]"):
        fab.odds("cuboctahedron")


def test_bad_requests_are_refused(saved):
    for arguments in [("d6", 0), ("d6", 10**7), ("d6", 1, -1), ("no such shape",), ("absent.stl",)]:
        with pytest.raises(BadInput):
            fab.odds(*arguments)
    with pytest.raises(BadInput, match="felt or hard"):
        fab.odds("d6", table="glass")
    with pytest.raises(Unmet, match="no distinct faces"):
        fab.odds(saved(Manifold.sphere(8, 64)))


@pytest.mark.parametrize(("hits", "trials"), [(0, 50), (1, 7), (481, 600), (600, 600)])
def test_intervals_agree_with_scipy(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert wilson_interval(hits, trials) == pytest.approx(tuple(expected), abs=1e-6)


def test_progress_only_rises():
    shares = []
    fab.odds("cuboctahedron", 1100, progress=lambda task, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[0] == 0
    assert 0.9 < shares[-1] <= 1


def test_the_command_reports_in_words_and_in_json(run_fab, tmp_path):
    words = run_fab("odds", "cuboctahedron", "--throws", 200).stdout
    assert "simulated, and depend on the table" in words
    faces = json.loads(run_fab("odds", "cuboctahedron", "--throws", 200, "--json").stdout)["faces"]
    assert len(faces) == 14
    assert sum(face["probability"] for face in faces) == pytest.approx(1)
    assert all(f["interval"][0] < f["probability"] < f["interval"][1] for f in faces)
    assert (
        "on a hard table"
        in run_fab("odds", "cuboctahedron", "--throws", 9, "--table", "hard").stdout
    )
    assert "1/6 for each face" in run_fab("odds", "d6").stdout
    assert list(tmp_path.iterdir()) == []
