"""Outside programs open, check and slice what fab writes, and complain when it is damaged."""

from functools import cache
from zipfile import ZipFile

import numpy as np
import pytest

from fab import make
from fab.config.files import examples
from fab.pipeline.writing import render
from tests.judges import slicers


def write(built, folder):
    for name, data in render(built, ("stl", "3mf")):
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Gives an example's BuiltSet, and the folder of its STLs and 3MFs."""

    @cache
    def build(name):
        built = make(name).built
        return built, write(built, tmp_path_factory.mktemp(name))

    return build


@pytest.mark.parametrize("name", examples())
def test_there_is_nothing_to_repair(example, name):
    built, folder = example(name)
    paths = sorted(folder.iterdir())
    assert len(paths) >= len(built.dice) + 2
    assert slicers.complaints(paths) == []


@pytest.mark.parametrize("name", ["cookies-and-cream", "rpg"])
def test_prusaslicer_prints_each_die_as_one_object_with_two_tools(example, name):
    built, folder = example(name)
    tools, changes = slicers.prusa_tools(folder / f"{name}.prusa.3mf")
    assert sorted(label.split(" id:")[0] for label in tools) == sorted(
        die.design.name for die in built.dice
    )
    assert all(used == {0, 1} for used in tools.values())
    assert changes > 20


@pytest.mark.parametrize("name", ["cookies-and-cream", "rpg"])
def test_body_plus_ink_has_the_blanks_volume(example, name):
    _, folder = example(name)
    for die in slicers.read_3mf(folder / f"{name}.prusa.3mf"):
        blank = die.parts[0].mesh.convex_hull.volume
        assert sum(part.mesh.volume for part in die.parts) == pytest.approx(blank, rel=1e-4)
        assert die.parts[0].mesh.volume < blank * 0.995


def test_prusaslicer_keeps_names_parts_and_solid_infill_on_copies(make_set, tmp_path):
    built = make_set('[dice."R&D <b>"]\nshape = "d4"\ncolor = "black"\nink = "red"\ncopies = 3')
    ((name, copies, settings, parts),) = slicers.prusa_objects(
        write(built, tmp_path) / "set.prusa.3mf"
    )
    assert (name, copies, settings["fill_density"]) == ("R&D <b>", 3, "100%")
    assert parts == [("R&D <b> body #000000", 1), ("R&D <b> ink #ff0000", 2)]


def test_curas_parser_reads_the_parts_and_their_extruders(example):
    built, folder = example("cookies-and-cream")
    nodes = slicers.cura_nodes(folder / "cookies-and-cream.3mf")
    assert {
        node["name"]: [part["settings"]["extruder_nr"] for part in node["children"]]
        for node in nodes
    } == {"cookies": ["0", "1"], "cream": ["1", "0"]}
    for node, die in zip(nodes, built.dice):
        meshes = [die.body, *die.inks.values()]
        assert [part["triangles"] for part in node["children"]] == [
            len(m.triangles) for m in meshes
        ]


def damaged_stl(source, target, damage):
    facets = np.frombuffer(
        source.read_bytes()[84:], [("n", "<f4", 3), ("v", "<f4", (3, 3)), ("", "<u2")]
    )
    facets = damage(facets.copy())
    target.write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())
    return target


def with_a_hole(facets):
    return facets[1:]


def with_a_flipped_facet(facets):
    facets["v"][0] = facets["v"][0, ::-1]
    return facets


def with_a_collapsed_facet(facets):
    extra = facets[:1].copy()
    extra["v"][0, 1] = extra["v"][0, 0]
    return np.concatenate([facets, extra])


def with_a_loose_body(facets):
    loose = facets.copy()
    loose["v"] += 50
    return np.concatenate([facets, loose])


@pytest.mark.parametrize(
    ("damage", "judges"),
    [
        (with_a_hole, {"trimesh", "admesh", "PrusaSlicer"}),
        (with_a_flipped_facet, {"trimesh", "admesh", "PrusaSlicer"}),
        (with_a_collapsed_facet, {"trimesh", "admesh", "PrusaSlicer"}),
        (with_a_loose_body, {"trimesh", "admesh"}),
    ],
)
def test_the_judges_complain_of_a_damaged_stl(example, tmp_path, damage, judges):
    path = damaged_stl(example("cookies-and-cream")[1] / "cream.stl", tmp_path / "bad.stl", damage)
    assert {each.split(": ")[1] for each in slicers.complaints([path])} == judges


def damaged_3mf(source, target, *changes):
    with ZipFile(source) as whole, ZipFile(target, "w") as damaged:
        for name in whole.namelist():
            data = whole.read(name)
            for old, new in changes:
                data = data.replace(old, new)
            damaged.writestr(name, data)
    return target


@pytest.mark.parametrize(
    ("old", "new", "judges"),
    [
        (b'<triangle v1="0" ', b'<triangle v1="99" ', {"trimesh", "lib3mf", "PrusaSlicer"}),
        (b'name="Application"', b'name="Maker"', {"trimesh", "lib3mf"}),
        (b'<item objectid="', b'<item objectid="9', {"trimesh", "lib3mf", "PrusaSlicer"}),
    ],
)
def test_the_judges_complain_of_a_damaged_3mf(example, tmp_path, old, new, judges):
    source = example("cookies-and-cream")[1] / "cookies-and-cream.prusa.3mf"
    path = damaged_3mf(source, tmp_path / "bad.3mf", (old, new))
    assert {each.split(": ")[1] for each in slicers.complaints([path])} == judges


def test_a_3mf_without_extruders_slices_in_one_colour(example, tmp_path):
    source = example("cookies-and-cream")[1] / "cookies-and-cream.prusa.3mf"
    change = (b'key="extruder" value="2"', b'key="extruder" value="1"')
    tools, changes = slicers.prusa_tools(damaged_3mf(source, tmp_path / "grey.3mf", change))
    assert list(tools.values()) == [{0}, {0}]
    assert changes == 0
