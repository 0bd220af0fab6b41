"""The 3MFs as lib3mf reads them: parts, filaments, names and plates."""

import random
import re
import xml.etree.ElementTree as ET
from io import BytesIO
from itertools import combinations
from zipfile import ZipFile

import numpy as np
import pytest

from fab.errors import BadInput
from fab.making.plates import PrintedDie, lay_out, plate_notes
from fab.outputs import threemf
from fab.outputs.number_rows import decimal_rows, whole_rows
from tests.judges.meshes import as_manifold
from tests.judges.pages import pixels
from tests.judges.slicers import lib3mf_complaints, read_3mf

BOTH = ["set.3mf", "set.prusa.3mf"]
TWO_DICE = """
[every_die]
shape = "d6"
marks = "pips"
[dice.dark]
color = "saddlebrown"
ink = "ivory"
[dice.light]
color = "ivory"
ink = "saddlebrown"
"""


@pytest.fixture
def write(make_set, tmp_path):
    def write_3mfs(text):
        paths = {}
        for name, data in threemf.files(make_set(text)):
            paths[name] = tmp_path / name
            paths[name].write_bytes(data)
        return paths

    return write_3mfs


def filaments_of(path):
    return {die.name: [(p.extruder, p.color) for p in die.parts] for die in read_3mf(path)}


def test_each_colour_is_one_filament_in_both_files(write):
    paths = write(TWO_DICE)
    brown, ivory = (1, "#8b4513"), (2, "#fffff0")
    assert list(paths) == BOTH
    for path in paths.values():
        assert filaments_of(path) == {"dark": [brown, ivory], "light": [ivory, brown]}


def test_a_label_may_have_its_own_ink(write):
    text = '[dice.d6]\ncolor = "black"\nink = "white"\nlabels.6 = { ink = "red" }'
    for path in write(text).values():
        extruders, colors = zip(*filaments_of(path)["d6"])
        assert extruders == (1, 2, 3)
        assert sorted(colors) == ["#000000", "#ff0000", "#ffffff"]


@pytest.mark.parametrize("keys", ["", 'marks = "pips"', "draft_degrees = 10"])
def test_body_and_ink_make_the_blank_with_no_gap_or_overlap(write, keys):
    for path in write(f"[dice.d6]\nrounding_mm = 0\n{keys}").values():
        body, ink = (part.mesh for part in read_3mf(path)[0].parts)
        assert ink.volume > 10
        assert body.volume + ink.volume == pytest.approx(16**3, abs=0.005)
        assert (as_manifold(body) + as_manifold(ink)).volume() == pytest.approx(16**3, abs=0.005)
        assert body.bounds[0, 2] == ink.bounds[0, 2] == 0


@pytest.mark.parametrize(
    "keys",
    ["[output]\nfill_marks = false", '[output]\nprinter = "resin"', 'color = "red"\nink = "red"'],
)
def test_one_colour_leaves_the_marks_open(write, keys):
    for path in write(f"[dice.d6]\nrounding_mm = 0\n{keys}").values():
        (body,) = read_3mf(path)[0].parts
        assert body.extruder == 1
        assert 16**3 - 200 < body.mesh.volume < 16**3 - 10


def test_a_master_goes_on_the_plate_as_in_its_stl(write, make_set):
    text = '[dice.d8]\nsupports = "fins"\nbumpers = true'
    master = make_set(text).dice[0].master
    for path in write(text).values():
        (part,) = read_3mf(path)[0].parts
        assert len(part.mesh.faces) == len(master.triangles)
        assert part.mesh.extents == pytest.approx(np.ptp(master.vertices, axis=0), abs=1e-4)


@pytest.mark.parametrize("name", ["<b>", "R&D", "dé \"à\" 'jouer' &amp; %s"])
def test_names_stay_text(write, name):
    quoted = name.replace('"', '\\"')
    for path in write(f'[dice."{quoted}"]\nshape = "d4"').values():
        (die,) = read_3mf(path)
        assert lib3mf_complaints(path) == []
        assert die.name == name
        assert [part.name[: len(name)] for part in die.parts] == [name, name]


def test_both_files_carry_a_thumbnail_of_the_dice(write):
    for path in write('[dice.d6]\ncolor = "#00c000"').values():
        with ZipFile(path) as archive:
            links = archive.read("_rels/.rels").decode()
            target = re.search(r'Target="/([^"]*)" Type="[^"]*/metadata/thumbnail"', links)[1]
            seen = pixels(archive.read(target))
        assert (seen[..., 1] > seen[..., 0] + 60).mean() > 0.05


def test_the_same_set_has_the_same_bytes(make_set):
    first, second = (dict(threemf.files(make_set(TWO_DICE))) for _ in range(2))
    assert first == second
    assert {entry.date_time[0] for entry in ZipFile(BytesIO(first["set.3mf"])).infolist()} == {1980}


def test_copies_take_as_many_plates_as_they_need(write, make_set):
    text = (
        TWO_DICE.replace("[dice.dark]", "copies = 7\n[dice.dark]") + "[output]\nbed_mm = [70, 120]"
    )
    paths = write(text)
    assert list(paths) == [
        *BOTH,
        *(f"set.plate-{n}.{suffix}" for n in (2, 3) for suffix in ("3mf", "prusa.3mf")),
    ]
    for prusa in (False, True):
        plates = [read_3mf(path) for name, path in paths.items() if ("prusa" in name) == prusa]
        assert [len(plate) for plate in plates] == [6, 6, 2]
        for die in (die for plate in plates for die in plate):
            low, high = die.parts[0].mesh.bounds[:, :2]
            assert (low >= (5, 40)).all() and (high <= (65, 80)).all()
            assert die.parts[0].extruder == (1 if die.name.startswith("dark") else 2)
    built = make_set(text)
    assert "3 plates" in plate_notes(built.dice, built.spec.output)[0]


def test_a_die_larger_than_the_bed_gets_its_own_plate_and_a_note(write, make_set):
    text = '[dice.giant]\nshape = "d6"\nsize_mm = 200\n[dice.d6]'
    paths, built = write(text), make_set(text)
    assert [die.name for die in read_3mf(paths["set.3mf"])] == ["d6"]
    assert [die.name for die in read_3mf(paths["set.plate-2.3mf"])] == ["giant"]
    assert "giant covers 200 by 200 mm" in plate_notes(built.dice, built.spec.output)[1]


def test_one_plate_needs_no_note(make_set):
    built = make_set(TWO_DICE)
    assert plate_notes(built.dice, built.spec.output) == ()


def test_too_many_plates_are_refused(write):
    with pytest.raises(BadInput, match=r"output\.bed_mm: 400 plates"):
        write("[every_die]\ncopies = 200\n[dice.d6]\n[dice.d8]\n[output]\nbed_mm = [20, 20]")


@pytest.mark.parametrize("seed", range(20))
def test_random_dice_lie_apart_and_on_the_bed(seed):
    rng = random.Random(seed)
    bed = (rng.uniform(60, 250), rng.uniform(60, 250))
    printed_dice = [
        PrintedDie(
            str(n), (), np.array([rng.uniform(5, 58), rng.uniform(5, 58)]), rng.randint(1, 9)
        )
        for n in range(rng.randint(1, 8))
    ]
    plates = lay_out(printed_dice, bed)
    names = [place.name for plate in plates for place in plate]
    assert len(names) == len(set(names)) == sum(printed.copies for printed in printed_dice)
    for plate in plates:
        boxes = [(np.array([p.x, p.y]), p.printed.extent / 2) for p in plate]
        assert all((mid >= half).all() and (mid + half <= bed).all() for mid, half in boxes)
        for (a, half_a), (b, half_b) in combinations(boxes, 2):
            assert (abs(a - b) - half_a - half_b).max() > 4.99


def test_a_full_plate_keeps_the_towers_strip_when_a_slicer_centres_it(write):
    for path in write("[dice.d6]\ncopies = 40\n[dice.d20]\ncopies = 5").values():
        bounds = np.concatenate([die.parts[0].mesh.bounds for die in read_3mf(path)])
        assert (180 - np.ptp(bounds[:, 1])) / 2 >= 50
        assert (bounds.min(axis=0) + bounds.max(axis=0))[:2] == pytest.approx(180, abs=0.01)


@pytest.mark.parametrize(
    ("keys", "layer"), [("", "0.2"), ("nozzle_mm = 0.2", "0.1"), ("layer_mm = 0.12", "0.12")]
)
def test_bambu_studio_is_asked_twice_for_solid_dice(write, keys, layer):
    path = write(f"[dice.d6]\ncopies = 2\n[dice.d20]\n[output]\n{keys}")["set.3mf"]
    with ZipFile(path) as archive:
        settings = ET.fromstring(archive.read("Metadata/model_settings.config"))
        ranges = ET.fromstring(archive.read("Metadata/layer_config_ranges.xml"))
        assert b"colorgroup" not in archive.read("3D/3dmodel.model")
    for each in settings:
        assert each.find("metadata[@key='sparse_infill_density']").get("value") == "100%"
    assert [each.get("id") for each in ranges] == ["1", "2", "3"]
    for (whole,), die in zip(ranges, read_3mf(path)):
        assert float(whole.get("min_z")) == 0
        assert float(whole.get("max_z")) > die.parts[0].mesh.bounds[1, 2]
        assert {option.get("opt_key"): option.text for option in whole} == {
            "extruder": "0",
            "layer_height": layer,
            "sparse_infill_density": "100%",
            "sparse_infill_pattern": "zig-zag",
        }


@pytest.mark.parametrize("largest", [1, 999, 1000, 1_000_001])
def test_numbers_are_spelt_as_python_spells_them(largest):
    rng = np.random.default_rng(largest)
    whole = np.append(rng.integers(largest, size=(5000, 2)), [[0, largest]], axis=0)
    decimals = np.append(rng.uniform(-largest, largest, (5000, 2)).round(6), [[0, -1e-6]], axis=0)
    for rows, numbers, form in ((whole_rows, whole, "d"), (decimal_rows, decimals, ".6f")):
        expected = "".join(f"<{a:{form}} {b:{form}}>" for a, b in numbers.tolist())
        assert b"".join(rows([b"<", b" ", b">"], numbers)).decode() == expected


def test_the_summary_says_which_file_is_for_which_slicer(run_fab, tmp_path):
    (tmp_path / "set.toml").write_text("[dice.d4]", encoding="utf-8")
    summary = " ".join(run_fab("build", "set.toml", "--formats", "3mf").stdout.split())
    assert "set.3mf in Bambu Studio, OrcaSlicer or Cura, and set.prusa.3mf in Prusa" in summary
    assert "100% infill" in summary and "0.2 mm layers" in summary
