"""Meshes as people save them, as blanks and under `fab check`."""

import json
from itertools import pairwise, product

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import fab
from fab.arrays import unit
from fab.errors import BadInput
from fab.solids import find_solid
from fab.solids.catalogue import FAMILIES, member_name
from fab.solids.own_blank import solid_from_mesh
from tests.trials import agreement, saved_blanks
from tests.trials.random_configs import random_config


def box(*sides, at=(0, 0, 0)):
    return trimesh.creation.box(sides).apply_translation(at)


def fanned(shape, points):
    """The solid's faces on other corners, which may fold them either way."""
    triangles = [(ring[0], a, b) for ring in shape.faces for a, b in pairwise(ring[1:])]
    return trimesh.Trimesh(points, triangles)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_every_family_comes_back_with_its_faces_and_its_symmetry(family, tmp_path):
    name = member_name(family, family.usual_count or family.counts[0])
    for way in ("3 decimals", "inches", "shrunk faces", "cut edges"):
        assert saved_blanks.faults(name, way, 0, tmp_path) == [], way


def test_the_build_check_and_odds_agree_on_random_dice(tmp_path):
    assert not any(agreement.trial(25, tmp_path).values())


def test_a_bevelled_cube_is_a_d6_and_says_what_it_lost(make_die, saved):
    corners = [
        np.roll((8 * x, 7.4 * y, 7.4 * z), turn)
        for x, y, z in product((-1, 1), repeat=3)
        for turn in range(3)
    ]
    saved(trimesh.convex.convex_hull(corners))
    built = make_die('shape = "mesh.stl"')
    assert sorted(built.design.die.values) == [1, 2, 3, 4, 5, 6]
    assert built.design.die.solid.fair and built.design.blank.size_mm == 16
    assert "not its bevels" in built.notes[0]


@pytest.mark.parametrize("corners", [5, 6, 8, 12, 30])
def test_a_pebble_keeps_its_small_faces(saved, corners):
    for seed in range(8):
        points = unit(np.random.default_rng(seed).normal(size=(corners, 3))) * (24, 20, 16)
        pebble = trimesh.convex.convex_hull(points)
        solid = solid_from_mesh(saved(pebble))
        volume = solid.polyhedron.volume * solid.usual_size_mm**3
        assert volume == pytest.approx(pebble.volume, rel=0.002) and not solid.notes


@pytest.mark.parametrize(
    ("suffix", "change"),
    [
        ("obj", lambda text: b"\xef\xbb\xbf" + text[text.index(b"v ") :]),
        ("obj", lambda text: text.replace(b" ", b"\t").replace(b"\n", b"\r\n")),
        ("stl", lambda binary: b"solid" + binary[5:] + b"\0\0"),
    ],
)
def test_a_files_quirks_change_nothing(tmp_path, suffix, change):
    box(16, 16, 16).export(path := tmp_path / f"cube.{suffix}")
    clean = fab.check(path)
    path.write_bytes(change(path.read_bytes()))
    assert fab.check(path) == clean


def test_a_blank_in_inches_is_told_its_size(saved):
    assert "size_mm = 16.0" in solid_from_mesh(saved(box(0.63, 0.63, 0.63))).notes[-1]


def test_a_nearly_fair_blank_gives_the_pip_solver_its_whole_symmetry(saved):
    found = fab.solve("d6", on=[str(saved(box(16, 16, 16.01)))], read="top corners")
    assert (found.count, found.count_with_mirror_images) == (10, 20)


def test_a_blank_may_have_triangles_that_face_either_way(saved):
    cube = box(16, 16, 16)
    cube.faces[::2] = cube.faces[::2, ::-1]
    assert solid_from_mesh(saved(cube)).outcomes == 6


@pytest.mark.parametrize("name", ["d4", "d6", "d8", "d10", "d12", "d20", "d30"])
@pytest.mark.parametrize("out", [-0.05, 0.01, 0.1])
def test_a_die_with_one_corner_out_keeps_its_faces_and_fails(saved, name, out):
    shape = find_solid(name).polyhedron
    points = 16 * shape.vertices
    points[2] *= 1 + out
    found = fab.check(saved(fanned(shape, points)))
    assert (len(found.faces), found.alike, found.on_supports) == (len(shape.faces), False, False)
    assert "not all alike" in found.faults[0]


def test_a_die_with_opposite_corners_out_keeps_its_faces_and_fails(saved):
    shape = find_solid("d12").polyhedron
    points = 16 * shape.vertices
    points[[2, (points @ points[2]).argmin()]] *= 1.03
    found = fab.check(saved(fanned(shape, points)))
    assert (len(found.faces), found.passed) == (12, False)


def test_gentle_edges_all_round_a_die_are_not_folds(tmp_path):
    die = {"shape": "triakis icosahedron", "proportions": {"skew": 0.24}, "clip_corners_mm": 6}
    assert agreement.disagreements(die, tmp_path) == {}


@pytest.mark.parametrize(("radius", "passed"), [(10, True), (11, False)])
@pytest.mark.parametrize("zigzag", [1.0452, 1.0557])
def test_a_d10_whose_kites_are_not_quite_flat_has_ten_faces(saved, radius, zigzag, passed):
    angles = np.arange(10) * np.pi / 5
    ring = np.column_stack(
        [10 * np.cos(angles), 10 * np.sin(angles), zigzag * (-1) ** np.arange(10)]
    )
    ring[0, 0] = radius
    triangles = [(10, n, (n + 1) % 10) for n in range(10)] + [
        (11, (n + 1) % 10, n) for n in range(10)
    ]
    found = fab.check(saved(trimesh.Trimesh([*ring, (0, 0, 10), (0, 0, -10)], triangles)))
    assert (len(found.faces), found.alike, found.passed) == (10, passed, passed)


def test_a_dense_rounded_cube_is_sound_and_is_a_blank(saved):
    ball = Manifold.sphere(2, 320).to_mesh64().vert_properties
    points = [
        ball[(ball * way > -1e-9).all(axis=1)] + 6 * np.array(way)
        for way in product((-1, 1), repeat=3)
    ]
    path = saved(Manifold.hull_points(np.concatenate(points)).rotate((10, 20, 30)))
    found = fab.check(path)
    assert found.triangles > 50_000
    assert (len(found.faces), found.alike, found.faults, found.notes) == (6, True, (), ())
    assert found.size_mm == pytest.approx(16, abs=0.001) and found.off_centre_um < 0.5
    assert solid_from_mesh(path).fair


def test_each_die_in_a_file_gets_a_verdict(run_fab, saved):
    path = saved(box(16, 16, 16), box(10, 10, 13, at=(30, 0, 0)))
    words = run_fab("check", path, status=1).stdout
    assert words.index("Sound:") < words.index("Die 2 of 2, at (30, 0, 0)") < words.index("stretch")
    found = json.loads(run_fab("check", path, "--json", status=1).stdout)
    assert [die["passed"] for die in (found, *found["dice"])] == [False, True, False]
    assert [die.exact for die in fab.odds(path, 20).dice] == [True, False]
    with pytest.raises(BadInput, match="2 separate solids"):
        solid_from_mesh(path)


def test_a_fault_stays_with_its_own_die(saved):
    holed = box(12, 12, 12, at=(0, 20, 0))
    holed.faces = holed.faces[1:]
    hollow = [box(10, 10, 10, at=(20, 0, 0)), box(3, 3, 3, at=(20, 0, 0))]
    sound, leaking, voided = fab.check(saved(box(16, 16, 16), holed, *hollow)).dice
    assert sound.passed and "not closed" in leaking.verdict and "hidden void" in voided.verdict


def test_a_plate_of_sound_dice_is_sound(tmp_path):
    (tmp_path / "set.toml").write_text("[dice.d4]\n[dice.d6]\n[dice.d20]")
    fab.build(tmp_path / "set.toml", out=tmp_path, formats=["3mf"])
    found = fab.check(tmp_path / "set.3mf")
    assert found.passed and sorted(len(die.faces) for die in found.dice) == [4, 6, 20]


def test_too_many_dice_are_refused(saved):
    with pytest.raises(BadInput, match="past the limit of 200"):
        fab.check(saved(*(box(1, 1, 1, at=(2 * n, 0, 0)) for n in range(201))))


@pytest.mark.parametrize("seed", [20304, 22415, 24320])
def test_marks_are_sound_on_irregular_blanks(tmp_path, seed):
    """Two are wedges whose panels could meet inside. The last has corners that nearly coincide."""
    config = random_config(seed, tmp_path)
    assert "-blank." in config["dice"]["die"]["shape"]
    assert fab.make(config)["die"].mesh.is_watertight
