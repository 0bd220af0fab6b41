import sys
from collections import Counter

import cadquery
import numpy as np
import pytest
from msgspec.structs import replace

import fab
from fab.config.files import EXAMPLES
from fab.errors import Unmet
from fab.geometry.exact import exact_solid
from fab.outputs import step
from fab.verify import soundness

SKULL = (EXAMPLES / "configs/logos/skull.svg").as_posix()
FEW = 'faces = ["", "", "", "", "", 8]'
DICE = {
    "pips": 'shape = "d6"\nmarks = "pips"',
    "deep pips": 'shape = "d6"\nmarks = "pips"\ndepth_mm = 1.5\nrounding_mm = 0',
    "rounded d20": 'shape = "d20"',
    "d4": 'shape = "d4"',
    "chamfered": 'shape = "d10"\nmarks = "pips"\nchamfer_mm = 0.7\nrounding_mm = 0.3',
    "clipped": f'shape = "d6"\n{FEW}\nclip_corners_mm = 2\nrounding_mm = 0',
    "logo": f'shape = "d6"\n{FEW}\nlabels.8 = {{ image = "{SKULL}", depth_mm = 1.5 }}',
    "drafted": f'shape = "d6"\n{FEW}\ndraft_degrees = 15',
    "cut corners": 'shape = "d6"\nread = "top corners"\nrolls_like = "d6"',
    "merged corners": 'shape = "triakis icosahedron"\nmarks = "none"\nchamfer_mm = 0.4',
    "round corners": 'shape = "d6"\nmarks = "pips"\nround_corners = 1',
    "round and sharp": 'shape = "d4"\nmarks = "pips"\nround_corners = 1\nrounding_mm = 0',
    "some corners round": 'shape = "d30"\nmarks = "none"\nround_corners = 0.5',
    "braille": 'shape = "d6"\nmarks = "braille"',
    "raised": f'shape = "d6"\n{FEW}\nrelief = "raised"\ndraft_degrees = 5',
    "thick rounding": 'shape = "d6"\nmarks = "none"\nround_corners = 1\nrounding_mm = 5',
    "mirrored faces": 'shape = "diploid"\nmarks = "none"',
}


def read_back(built, tmp_path):
    ((_, data),) = step.files(built)
    (tmp_path / "read.step").write_bytes(data)
    (solid,) = cadquery.importers.importStep(str(tmp_path / "read.step")).solids().vals()
    return solid


@pytest.mark.parametrize("kind", DICE)
def test_it_is_one_valid_solid_where_the_stl_is(make_set, tmp_path, kind):
    built = make_set(f"[dice.a]\n{DICE[kind]}")
    solid, stl = read_back(built, tmp_path), built.dice[0].master
    corners = stl.vertices[stl.triangles]
    volumes = np.linalg.det(corners) / 6
    assert solid.isValid()
    assert solid.Volume() == pytest.approx(volumes.sum(), rel=0.003)
    centre = volumes @ corners.sum(axis=1) / 4 / volumes.sum()
    assert solid.Center().toTuple() == pytest.approx(centre, abs=0.002)
    # A mirrored or misplaced mark would keep the volume, but not its corners.
    for vertex in solid.Vertices()[::7]:
        assert np.linalg.norm(stl.vertices - vertex.toTuple(), axis=1).min() < 1e-4


def test_fillets_and_pips_are_true_curves(make_set, tmp_path):
    built = make_set('[dice.d6]\nmarks = "pips"\nsize_mm = 16\nrounding_mm = 2')
    solid = read_back(built, tmp_path)
    kinds = Counter(face.geomType() for face in solid.Faces())
    assert kinds == {"PLANE": 6, "CYLINDER": 12, "SPHERE": 8 + 21}
    blank = 12**3 + 6 * 12**2 * 2 + 3 * 12 * np.pi * 2**2 + 4 / 3 * np.pi * 2**3
    pips = [pip for artwork in built.dice[0].design.artworks for pip in artwork.marks]
    caps = sum(np.pi * pip.depth * (3 * pip.radius**2 + pip.depth**2) / 6 for pip in pips)
    assert solid.Volume() == pytest.approx(blank - caps, rel=1e-7)


def test_the_same_bytes_each_time_with_the_name_as_text(make_set, tmp_path, capfd):
    built = make_set('[dice."l\'été"]\nshape = "d4"\nmarks = "none"')
    (written,) = {file for _ in range(11) for file in step.files(built)}
    assert written[0] == "l'été.step"
    assert rb"FILE_NAME('l\X2\002700E9\X0\t\X2\00E9\X0\',''," in written[1]
    assert read_back(built, tmp_path).isValid()
    assert capfd.readouterr().out == ""


def test_a_solid_that_is_not_its_mesh_is_refused(make_set):
    built = make_set('[dice.d6]\nmarks = "pips"')
    (die,) = built.dice
    rounder = replace(
        die,
        design=replace(
            die.design,
            blank=replace(die.design.blank, rounding_mm=die.design.blank.rounding_mm + 0.4),
        ),
    )
    with pytest.raises(Unmet, match="in volume"):
        list(step.files(replace(built, dice=(rounder,))))
    first, *others = die.design.artworks
    pip = first.marks[0]
    overlapping = replace(first, marks=(*first.marks, replace(pip, x=pip.x + 0.2)))
    broken = replace(die, design=replace(die.design, artworks=(overlapping, *others)))
    with pytest.raises(Unmet, match="not valid"):
        list(step.files(replace(built, dice=(broken,))))


@pytest.mark.parametrize("kind", ["round corners", "braille", "thick rounding"])
def test_the_builds_own_measure_of_volume_is_the_kernels(make_set, tmp_path, monkeypatch, kind):
    built = make_set(f"[dice.a]\n{DICE[kind]}")
    solid, volume = (
        exact_solid(built.dice[0].design, np.eye(3)),
        read_back(built, tmp_path).Volume(),
    )
    monkeypatch.setattr(soundness, "_SAME_VOLUME", 2e-4)
    assert soundness.solid_fault(solid, volume) is None
    assert "in volume" in soundness.solid_fault(solid, volume * 1.0005)
    assert (
        soundness.solid_fault(replace(solid, patches=solid.patches[1:]), volume) == "is not closed"
    )
    solid.corners[-1] += 0.001
    assert soundness.solid_fault(solid, volume) == "is not valid"


def test_only_the_solid_in_python_needs_cadquery(monkeypatch):
    dice = fab.make({"dice": {"d6": {"marks": "none", "rounding_mm": 0}}})
    assert dice["d6"].solid.Volume() == pytest.approx(16**3)
    monkeypatch.setitem(sys.modules, "cadquery", None)
    assert list(step.files(dice.built))
    with pytest.raises(Unmet, match=r'pip install "\.\[step\]"'):
        dice["d6"].solid.Volume()
