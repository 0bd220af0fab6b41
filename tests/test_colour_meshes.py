import numpy as np
import pytest
import trimesh

from fab.outputs import glb, obj
from tests.judges.meshes import as_trimesh

CONFIG = """
[dice."R&D die"]
shape = "d6"
size_mm = 16
color = "#800000"
ink = "#ffffff"
labels.6 = { ink = "#00ff80" }
"""


def read_back(writer, built, folder):
    written = dict(writer.files(built))
    for name, data in written.items():
        (folder / name).write_bytes(data)
    return list(written), list(trimesh.load_scene(folder / next(iter(written))).geometry.values())


@pytest.mark.parametrize(
    ("writer", "suffixes", "unit_mm", "half"),
    [(glb, ["glb"], 1000, 55), (obj, ["obj", "mtl"], 1, 128)],
)
def test_the_stl_in_colour_with_y_up(make_set, tmp_path, writer, suffixes, unit_mm, half):
    """`half` is how the format stores the level 0x80: glTF's colours are linear."""
    built = make_set(CONFIG)
    names, parts = read_back(writer, built, tmp_path)
    assert names == [f"R&D die.{suffix}" for suffix in suffixes]
    assert list(writer.files(built)) == list(writer.files(make_set(CONFIG)))

    by_colour = {tuple(part.visual.material.main_color[:3].tolist()): part for part in parts}
    assert set(by_colour) == {(half, 0, 0), (255, 255, 255), (0, 255, half)}
    flats = by_colour[half, 0, 0].triangles_center * unit_mm
    six = by_colour[0, 255, half].triangles_center * unit_mm
    middle = np.array([0, 8, 0])
    assert np.abs(six - middle).max(axis=1).max() < 7.99 < np.abs(flats - middle).max()
    assert np.ptp(six, axis=0).min() < 1
    for part in parts:
        agreement = (part.vertex_normals[part.faces] * part.face_normals[:, None]).sum(axis=2)
        assert agreement[part.face_normals.any(axis=1)].min() > 0.8

    x, up, towards = np.concatenate([part.triangles for part in parts]).reshape(-1, 3).T * unit_mm
    whole = trimesh.Trimesh(np.stack([x, -towards, up], 1), np.arange(len(x)).reshape(-1, 3))
    stl = as_trimesh(built.dice[0].master)
    assert whole.is_volume
    assert whole.volume == pytest.approx(stl.volume, rel=1e-5)
    assert np.allclose(whole.center_mass, stl.center_mass, atol=1e-4)


@pytest.mark.parametrize("writer", [glb, obj])
def test_a_blank_is_one_part(make_set, tmp_path, writer):
    _, parts = read_back(writer, make_set('[dice.d8]\nmarks = "none"\nrounding_mm = 0'), tmp_path)
    assert [len(part.faces) for part in parts] == [8]
