"""`fab check` on fab's own dice, on dice made another way, and on damaged ones."""

import json
from itertools import product

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import fab
from fab.errors import BadInput, Unmet
from fab.solids import find_solid
from tests.judges.meshes import as_trimesh

SPOTS = {
    0: [],
    1: [(0, 0)],
    2: [(-1, -1), (1, 1)],
    3: [(-1, -1), (0, 0), (1, 1)],
    4: list(product((-1, 1), repeat=2)),
    5: [*product((-1, 1), repeat=2), (0, 0)],
    6: list(product((-1, 1), (-1, 0, 1))),
}
CUBE = Manifold.cube((16, 16, 16), center=True)
BALL_CORNERED = CUBE ^ Manifold.sphere(11, 64)
# As OpenSCAD users round a cube. The coarse spheres leave it a little lopsided.
HULLED = Manifold.batch_hull(
    [Manifold.sphere(2, 20).rotate((7, 11, 0)).translate(at) for at in product((-6, 6), repeat=3)]
)


def pipped(blank=CUBE, counts=(1, 6, 2, 5, 3, 4), pitch=4):
    """A d6 cut with 3D booleans, as other tools do it."""
    for (axis, side), count in zip(product(range(3), (-8.8, 8.8)), counts):
        for u, v in SPOTS[count]:
            blank -= Manifold.sphere(1.6, 20).translate(np.roll((side, pitch * u, pitch * v), axis))
    return blank


@pytest.fixture
def built(make_die, saved):
    def check(keys):
        die = make_die(keys)
        return die, fab.check(saved(die.master))

    return check


@pytest.mark.parametrize(
    "shape", ["d4", "d10", "d20", "d120", "coin", "crystal d4", "barrel d10", "shard", "tetartoid"]
)
def test_fabs_dice_are_sound_and_measure_as_built(built, shape):
    die, found = built(f'shape = "{shape}"')
    assert (found.faults, found.alike) == ((), True)
    assert (len(found.notes), found.void_rests) == ((1, 24) if shape == "coin" else (0, 0))
    assert len(found.faces) == len(found.marked_faces) == len(die.design.die.solid.rests)
    assert found.size_mm == pytest.approx(die.master.vertices[:, 2].max(), abs=0.01)
    depths = {round(face.depth_mm, 3) for face in found.faces}
    assert depths == {round(mark.depth, 3) for art in die.design.artworks for mark in art.marks}
    judge = as_trimesh(die.master)
    offset = np.linalg.norm(judge.center_mass - judge.convex_hull.center_mass)
    assert found.off_centre_um == pytest.approx(1000 * offset, abs=0.05)
    assert found.pips == 0


def test_blanks_that_belong_to_a_pip_layout_are_no_fault(built):
    _, found = built('shape = "d12"\nread = "top and neighbors"\nrolls_like = "d6"')
    assert (found.passed, found.pips) == (True, 7)
    assert "rolls exactly like a d6" in found.notes[0]


def test_pips_on_cut_corners_are_counted(built):
    _, found = built('shape = "d6"\nread = "top corners"\nrolls_like = "d6"\ncut = 1')
    assert (found.passed, found.alike, found.pips, len(found.faces)) == (True, True, 7, 6)
    assert found.void_rests == 8 and "Throw it again" in found.notes[0]


def test_sichermans_die_is_sound(built):
    _, found = built('shape = "d6"\nmarks = "pips"\nfaces = [1, 3, 4, 5, 6, 8]')
    assert found.passed
    assert sorted(face.pips for face in found.faces) == [1, 3, 4, 5, 6, 8]


@pytest.mark.parametrize(
    ("keys", "faces", "void_rests"),
    [
        ('shape = "d20"\nchamfer_mm = 1', 20, 30),
        ('shape = "d6"\nclip_corners_mm = 7.9', 6, 8),
        ('shape = "d6"\nround_corners = 1\nmarks = "pips"', 6, 0),
        ('shape = "d6"\nround_corners = 1\nrelief = "raised"', 6, 0),
        ('shape = "d20"\nmarks = "braille"', 20, 0),
        ('shape = "d10"\nmarks = "pips"', 10, 0),
        ('shape = "d24"\nproportions = { bulge = 0.23 }\nrounding_mm = 0.42', 24, 0),
    ],
)
def test_check_and_odds_find_the_rests_that_the_build_names(
    built, tmp_path, keys, faces, void_rests
):
    die, found = built(keys)
    assert (found.passed, found.alike, found.on_supports) == (True, True, False)
    assert (len(found.faces), found.void_rests) == (faces, void_rests)
    assert found.pips == {6: 21, 10: 45}.get(faces, 0) * ("pips" in keys)
    assert ("again" in die.design.instructions) == bool(void_rests)
    thrown = fab.odds(tmp_path / "mesh.stl", 50)
    assert thrown.fair and thrown.exact == (not void_rests)
    assert sum(len(group.normals) for group in thrown.groups if group.thrown_again) == void_rests


def test_a_missing_numeral_is_named(built):
    _, found = built('shape = "d20"\nlabels.7 = ""')
    assert "1 blank face" in found.verdict
    assert not found.passed


def test_bumpers_are_mentioned(built):
    _, found = built('shape = "d6"\nbumpers = true')
    assert found.passed
    assert "raised parts" in found.notes[0]


@pytest.mark.parametrize("suffix", ["stl", "obj", "off", "3mf"])
@pytest.mark.parametrize("blank", [CUBE, BALL_CORNERED, HULLED])
def test_dice_from_other_tools_are_sound_in_any_pose(saved, blank, suffix):
    rng = np.random.default_rng(list(suffix.encode()))
    die = pipped(blank, pitch=3.5).rotate(rng.uniform(0, 360, 3)).translate(rng.uniform(0, 200, 3))
    found = fab.check(saved(die, name=f"die.{suffix}"))
    assert (found.faults, found.alike) == ((), True)
    assert sorted(face.pips for face in found.faces) == [1, 2, 3, 4, 5, 6]
    assert found.size_mm == pytest.approx(16, abs=0.07)
    assert [face.depth_mm for face in found.faces] == pytest.approx([0.8] * 6, abs=0.03)
    assert found.centre_of_mass == pytest.approx(as_trimesh(die).center_mass, abs=1e-3)


@pytest.mark.parametrize("name", ["d4", "d8", "d10", "d12", "d20"])
@pytest.mark.parametrize(("radius", "facets"), [(1, 16), (2, 24)])
def test_dice_rounded_with_coarse_spheres_are_sound(saved, name, radius, facets):
    solid = find_solid(name)
    ball = Manifold.sphere(radius, facets).rotate((20, 30, 0))
    corners = 16 * solid.polyhedron.vertices
    found = fab.check(saved(Manifold.batch_hull([ball.translate(at) for at in corners])))
    assert (found.faults, found.notes, len(found.faces)) == ((), (), len(solid.rests))


def test_marks_that_run_over_the_edges_are_not_called_blank(saved):
    found = fab.check(saved(pipped(BALL_CORNERED, pitch=5)))
    assert (found.passed, len(found.marked_faces)) == (True, 6)


def test_several_blanks_are_taken_as_meant(saved):
    found = fab.check(saved(pipped(counts=(0, 4, 0, 4, 4, 4))))
    assert (found.passed, found.notes[0][:20]) == (True, "It has 2 blank faces")


@pytest.mark.parametrize("name", ["d8", "d200", "twisted trapezohedron", "diploid"])
def test_plain_blanks_are_sound(saved, name):
    solid = find_solid(name)
    found = fab.check(saved(Manifold.hull_points(20 * solid.polyhedron.vertices)))
    assert (found.passed, found.alike, found.marked_faces) == (True, True, ())
    assert len(found.faces) == len(solid.rests)


def holed():
    mesh = as_trimesh(pipped())
    return trimesh.Trimesh(mesh.vertices, mesh.faces[1:], process=False)


def inside_out():
    mesh = as_trimesh(pipped())
    return trimesh.Trimesh(mesh.vertices, mesh.faces[:, ::-1], process=False)


def cube_within_cube():
    return trimesh.util.concatenate(as_trimesh(pipped()), trimesh.creation.box([2, 2, 2]))


@pytest.mark.parametrize(
    ("damaged", "named"),
    [
        (holed, "1 hole with 3 open edges"),
        (lambda: pipped(counts=(1, 6, 2, 5, 0, 4)), "1 blank face, facing (0, 0, -1)"),
        (lambda: pipped().scale((1, 1, 1.05)), "stretched or uneven by 5.0%"),
        (lambda: pipped(BALL_CORNERED, pitch=3.5).scale((1, 0.99, 1)), "stretched"),
        (lambda: CUBE.scale((1, 1, 3)), "stretched"),
        (lambda: pipped() - Manifold.cube((2, 2, 2)), "1 hidden void of 8 mm³"),
        (cube_within_cube, "1 hidden void"),
        (inside_out, "inside out"),
        (lambda: pipped() + CUBE.scale((0.05,) * 3).translate((30, 0, 0)), "2 separate bodies"),
        (lambda: CUBE - Manifold.cube((10, 10, 10), center=True).translate((0, 0, 7)), "loaded"),
        (lambda: Manifold.sphere(8, 64), "no distinct faces"),
    ],
)
def test_damage_is_named(saved, damaged, named):
    found = fab.check(saved(damaged()))
    assert not found.passed
    (fault,) = found.faults
    assert named in fault


def test_a_void_moves_the_centre_of_mass(saved):
    found = fab.check(saved(CUBE - Manifold.cube((4, 4, 4), center=True).translate((0, 0, 4))))
    assert found.off_centre_um == pytest.approx(1000 * 4 * 64 / (4096 - 64), abs=0.01)


def test_mangled_meshes_get_a_diagnosis(saved):
    rng = np.random.default_rng(0)
    triangles = as_trimesh(pipped()).triangles
    for kept in (2, 3, 10, 100, 1000):
        for noise in (0, 0.01, 5):
            soup = rng.permutation(triangles)[:kept] + rng.normal(0, noise, (kept, 3, 3))
            mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(soup), process=False)
            found = fab.check(saved(mesh))
            assert "not closed" in found.verdict
            json.dumps(found.as_json(), allow_nan=False)


def test_what_is_no_solid_is_refused(saved, tmp_path):
    with pytest.raises(Unmet, match="flat"):
        fab.check(saved(trimesh.Trimesh(np.eye(3), [[0, 1, 2]])))
    with pytest.raises(BadInput, match="too far"):
        fab.check(saved(CUBE.scale((1e30,) * 3), name="huge.obj"))
    with pytest.raises(BadInput, match="no mesh file"):
        fab.check(tmp_path / "absent.stl")


def test_a_body_and_its_ink_are_measured_as_one(tmp_path):
    (tmp_path / "one.toml").write_text("[dice.d8]")
    fab.build(tmp_path / "one.toml", out=tmp_path, formats=["3mf"])
    found = fab.check(tmp_path / "one.3mf")
    assert (found.passed, len(found.faces)) == (True, 8)


def test_the_command_gives_a_verdict_and_its_status(run_fab, saved):
    sound = run_fab("check", saved(pipped())).stdout
    assert "21 (1 2 3 4 5 6)" in sound
    assert sound.splitlines()[-1].startswith("Sound")
    broken = json.loads(run_fab("check", saved(holed()), "--json", status=1).stdout)
    assert (broken["passed"], broken["closed"], broken["resting_faces"]) == (False, False, 6)
    assert broken["off_centre_um"] is None
    assert "no mesh file" in run_fab("check", "absent.stl", status=2).stderr


@pytest.mark.parametrize("shape", ["d8", "d60", "coin"])
def test_a_master_on_fins_is_not_called_loaded(make_die, tmp_path, shape):
    fab.FinishedDie(make_die(f'shape="{shape}"', 'supports="fins"')).mesh.export(tmp_path / "a.stl")
    found = fab.check(tmp_path / "a.stl")
    assert found.passed and found.on_supports
