"""Moulds, poured from their written files."""

import json
import shutil

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold, OpType
from msgspec.structs import replace

import fab
from fab.errors import BadInput, Unmet
from fab.model import Mesh
from fab.pipeline.moulding import with_moulds
from fab.verify.silicone import check_mould
from tests.judges import silicone, slicers
from tests.judges.meshes import as_manifold, as_trimesh
from tests.trials import moulds

FORMATS = "stl,mould,json"
PAIR = {"every_die": {"rounding_mm": 0}, "dice": {"d6": {}, "d8": {}}}


def figures(folder, name="dice"):
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def rpg(tmp_path_factory):
    return fab.build("rpg", tmp_path_factory.mktemp("rpg"), FORMATS).placed.folder


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    return fab.build(PAIR, tmp_path_factory.mktemp("pair"), FORMATS)


def test_the_rpg_set_has_a_sound_and_frugal_mould(rpg):
    assert silicone.complaints(rpg, "rpg") == []
    assert figures(rpg, "rpg")["mould"]["silicone_ml"] < 270


@pytest.mark.parametrize("part", ["base", "wall"])
def test_prusaslicer_finds_nothing_to_support(rpg, part):
    path = rpg / f"rpg.mould-{part}.stl"
    assert slicers.complaints([path]) == []
    assert trimesh.load_mesh(path).bounds[0, 2] == 0
    assert not needs_support(path)


def needs_support(path):
    options = "--support-material --support-material-threshold 45 --fill-density 0"
    gcode = slicers.prusa_gcode(path, *options.split())
    assert ";TYPE:External perimeter" in gcode
    return ";TYPE:Support" in gcode


def test_prusaslicer_does_support_a_base_upside_down(pair, tmp_path):
    base = trimesh.load_mesh(pair.placed.folder / "dice.mould-base.stl")
    base.apply_transform(np.diag([1, -1, -1, 1])).export(tmp_path / "over.stl")
    assert needs_support(tmp_path / "over.stl")


@pytest.mark.parametrize("seed", [0, 4, 7])
def test_random_sets_have_sound_moulds(tmp_path, seed):
    assert moulds.complaints(moulds.random_set(seed), tmp_path) == []


@pytest.mark.parametrize(
    ("keys", "lowest"),
    [
        ({"shape": "d20"}, {1}),
        ({"shape": "d10"}, {1}),
        ({"shape": "d00"}, {10}),
        ({"shape": "d4"}, {1, 2, 3}),
        ({"shape": "d6", "faces": [5, 3, 0, 9, 2, "X"]}, {0}),
    ],
)
def test_a_master_stands_on_its_lowest_number(keys, lowest):
    built = with_moulds(fab.make({"dice": {"die": keys}}).built)
    design, turn = built.dice[0].design, built.moulds[0].cavities[0].body_to_base[:3, :3]
    assert np.linalg.det(turn) == pytest.approx(1)
    under = design.artworks[(design.blank.body.normals @ turn[2]).argmin()]
    assert {design.die.values[mark.site] for mark in under.marks} == lowest


def test_fins_and_bumpers_are_left_out_of_the_mould(pair, tmp_path):
    finned = PAIR | {"every_die": {"rounding_mm": 0, "supports": "fins", "bumpers": True}}
    fab.build(finned, tmp_path, FORMATS)
    assert figures(tmp_path)["mould"] == figures(pair.placed.folder)["mould"]


def test_a_small_bed_takes_several_moulds(tmp_path):
    dice = {name: {"shape": "d6", "marks": "none", "rounding_mm": 0} for name in "abcde"}
    fab.build({"dice": dice, "output": {"bed_mm": [90, 70]}}, tmp_path, FORMATS)
    housings = figures(tmp_path)["mould"]["housings"]
    assert sorted(die for each in housings for die in each["dice"]) == list("abcde")
    assert housings[1]["base"] == "dice.mould-2-base.stl"
    for housing in housings:
        assert (trimesh.load_mesh(tmp_path / housing["base"]).extents[:2] < (90, 70)).all()
    assert silicone.complaints(tmp_path, "dice") == []


def test_a_die_too_large_for_the_bed_is_refused(tmp_path):
    with pytest.raises(Unmet, match=r"output\.bed_mm: a mould for d6 would not fit"):
        fab.build({"dice": {"d6": {"size_mm": 160}}}, tmp_path / "out", "mould")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("key", ["silicone", "lid", "wall", "clearance"])
@pytest.mark.parametrize("amount", [0, 31])
def test_thicknesses_have_limits(key, amount):
    with pytest.raises(BadInput, match=f"mould_{key}_mm.*from"):
        fab.make(PAIR | {"output": {f"mould_{key}_mm": amount}})


def test_the_summary_gives_amounts_and_steps_in_either_spelling(run_fab, tmp_path):
    text = '[dice.d6]\n[output]\nformats = ["stl", "mold", "json"]\nmold_lid_mm = 12'
    (tmp_path / "set.toml").write_text(text, encoding="utf-8")
    summary = run_fab("build", "set.toml", "--out", ".").stdout
    assert f"{figures(tmp_path, 'set')['mould']['silicone_ml']:.0f} ml of silicone" in summary
    assert "mould release" in summary and "set.mould-wall.stl" in summary
    assert silicone.complaints(tmp_path, "set", lid_mm=12) == []


# Each damage takes the base, the wall and the d8's matrix, and gives all three back.


def shifted(place, by):
    return trimesh.transformations.translation_matrix(by) @ place


def floating(base, wall, place):
    return base, wall, shifted(place, (0, 0, 0.3))


def off_its_pedestal(base, wall, place):
    return base, wall, shifted(place, (0.5, 0, 0))


def low_wall(base, wall, place):
    return base, wall.trim_by_plane((0, 0, -1), 4 - wall.bounding_box()[5]), place


def notched_wall(base, wall, place):
    return base, wall - Manifold.cube((200, 2, 1)), place


def with_keys(*radii):
    def damage(base, wall, place):
        floor = 14
        bumps = base.trim_by_plane((0, 0, 1), floor + 1e-6).decompose()
        keys = sorted(bumps, key=Manifold.volume)[:2]
        base = (base.trim_by_plane((0, 0, -1), -floor - 1e-6)) + Manifold.batch_boolean(
            [bump.translate((0, 0, -1e-4)) for bump in bumps if bump not in keys], OpType.Add
        )
        for key, radius in zip(keys, radii):
            x, y, _ = np.reshape(key.bounding_box(), (2, 3)).mean(axis=0)
            base += Manifold.sphere(radius, 32).translate((x, y, floor))
        return base, wall, place

    return damage


@pytest.mark.parametrize(
    ("damage", "check", "complaint"),
    [
        (floating, "cavities", "not open"),
        (off_its_pedestal, "cavities", "not open at one face"),
        (low_wall, "housing", r"silicone is 4.0"),
        (notched_wall, "housing", "leaks"),
        (with_keys(2.5, 2.5), "keys", "fits 2 ways"),
        (with_keys(2.5), "keys", "fits inf ways"),
        (with_keys(4, 5), "silicone", "mm thick"),
    ],
)
def test_the_check_and_the_judge_both_find_damage(pair, tmp_path, damage, check, complaint):
    built, folder = pair.built, shutil.copytree(pair.placed.folder, tmp_path / "damaged")
    (mould,) = built.moulds
    *solids, move = damage(as_manifold(mould.base), as_manifold(mould.wall), np.eye(4))
    base, wall = (as_trimesh(each.simplify(1e-3)) for each in solids)
    d6, d8 = mould.cavities

    damaged = replace(
        mould,
        base=Mesh(np.array(base.vertices), np.array(base.faces)),
        wall=Mesh(np.array(wall.vertices), np.array(wall.faces)),
        cavities=(d6, replace(d8, body_to_base=move @ d8.body_to_base)),
    )
    bodies = {die.design.name: die.body for die in built.dice}
    checks = check_mould(damaged, bodies, built.spec.output)
    assert check in [each.name for each in checks if not each.passed]

    base.export(folder / "dice.mould-base.stl")
    wall.export(folder / "dice.mould-wall.stl")
    stated = figures(folder)
    stated["mould"]["places"]["d8"] = (move @ d8.stl_to_base).tolist()
    (folder / "dice.json").write_text(json.dumps(stated), encoding="utf-8")
    assert any(complaint in each for each in silicone.complaints(folder, "dice"))
