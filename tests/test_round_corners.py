"""Corners trimmed by a sphere, judged against a boolean and against formulas."""

import numpy as np
import pytest
from manifold3d import Manifold
from msgspec.structs import replace

from fab.geometry.mesh import engrave
from fab.verify import check_die
from tests.judges.meshes import as_trimesh


def test_at_1_a_cubes_faces_are_circles_that_touch(make_die):
    die = make_die('shape = "d6"', 'marks = "none"', "rounding_mm = 0", "round_corners = 1")
    mesh = as_trimesh(die.body)
    radius = 8 * np.sqrt(2)
    cap = np.pi * (radius - 8) ** 2 * (2 * radius + 8) / 3
    assert np.linalg.norm(mesh.vertices, axis=1).max() == pytest.approx(radius, abs=0.003)
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * radius**3 - 6 * cap, rel=0.001)
    assert np.sort(mesh.facets_area)[-6:] == pytest.approx(np.pi * 64, rel=0.002)
    assert mesh.extents == pytest.approx([16, 16, 16])


@pytest.mark.parametrize(
    ("shape", "share", "keys"),
    [
        ("d6", 0.1, ""),
        ("d6", 1, "rounding_mm = 3"),
        ("d4", 1, ""),
        ("d4", 0.6, "rounding_mm = 0"),
        ("d10", 1, ""),
        ("d20", 0.5, "chamfer_mm = 0.5"),
        ("d6", 1, "chamfer_mm = 1\nrounding_mm = 0.4"),
        ("d8", 1, "clip_corners_mm = 2"),
        ("d7", 1, ""),
        ("hexagonal twisted trapezohedron", 1, ""),
        ("tetartoid", 0.9, ""),
        ("d120", 1, ""),
    ],
)
def test_the_blank_is_the_trimmed_core_grown_by_the_rounding(make_die, shape, share, keys):
    die = make_die(f'shape = "{shape}"', f"round_corners = {share}", 'marks = "none"', keys)
    blank = die.design.blank
    assert blank.sphere_mm < np.linalg.norm(blank.finished.vertices, axis=1).max()
    ball = Manifold.sphere(blank.sphere_mm - blank.rounding_mm, 200)
    core = (Manifold.hull_points(blank.core.vertices) ^ ball).to_mesh64().vert_properties
    mesh = as_trimesh(die.body)
    some = np.random.default_rng(0).choice(len(mesh.faces), 300)
    normals = mesh.face_normals[some]
    short = (normals @ core.T).max(axis=1) + blank.rounding_mm
    short -= (normals * mesh.triangles_center[some]).sum(axis=1)
    assert short.min() > -0.007 and short.max() < 0.012
    assert np.linalg.norm(mesh.center_mass) < 1e-5


def test_marks_keep_to_what_is_left_of_a_face(make_die):
    die = make_die('shape = "d6"', 'marks = "pips"', "round_corners = 1", "balance_mass = true")
    pips = [pip for artwork in die.design.artworks for pip in artwork.marks]
    assert len(pips) == 21
    assert max(np.hypot(pip.x, pip.y) + pip.radius for pip in pips) < 7.5


@pytest.mark.parametrize("larger", [0.05, -0.05, np.inf])
def test_the_wrong_sphere_fails(make_die, larger):
    design = make_die('shape = "d6"', "round_corners = 0.8").design
    blank = replace(design.blank, sphere_mm=design.blank.sphere_mm + larger)
    checks, *_ = check_die(design, engrave(replace(design, blank=blank)))
    assert [check.name for check in checks if not check.passed] == ["faces"]
