"""Symbols: counted from the STL, and in every output."""

import json
import random
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

import fab
from fab import limits
from fab.errors import BadInput
from fab.model import Picture, Symbol
from fab.model.symbols import count_symbols, pieces_of
from fab.pipeline.writing import render
from tests.judges import reading
from tests.judges.meshes import written

SHAPES = {
    "wedge": '<path d="M0 0V8H6z"/>',
    "block": '<path d="M0 0H8V8H0z"/>',
    "ring": '<circle cx="4" cy="4" r="3" fill="none" stroke="black" stroke-width="2"/>',
}
FACES = ["{wedge}{wedge}", "{wedge}", "2{ring}", "{wedge}{ring}", "{ring}\nII", ""]


@pytest.fixture
def build(tmp_path):
    """One die, with symbols that a reader can tell apart by their corners."""
    symbols = {}
    for name, shape in SHAPES.items():
        path = tmp_path / f"{name}.svg"
        path.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -2 12 12">{shape}</svg>'
        )
        symbols[name] = {"image": str(path)}
    symbols["ring"]["ink"] = "gold"
    return lambda **keys: (
        fab.make({"symbols": symbols, "dice": {"d": {"shape": "d6"} | keys}}).built
    )


def kind(plan):
    """The symbol that a pocket is, or "text"."""
    plan = plan.buffer(1e-4)
    filled = plan.area / plan.convex_hull.area
    box = shapely.oriented_envelope(plan)
    if reading.is_round(plan.convex_hull) and 0.7 < filled < 0.8:
        return "ring"
    if filled > 0.99 and abs(plan.area / box.area - 0.5) < 0.03:
        return "wedge"
    return "block" if plan.area > 0.98 * (box.length / 4) ** 2 else "text"


def on_faces(built, count=6):
    """For each face of the STL, the outlines of its pockets."""
    mesh = written(built.dice[0])
    return [[plan for plan, _ in face.pockets] for face in reading.faces(mesh, count)]


def test_symbols_are_counted_from_the_stl_and_each_has_one_size(build):
    faces = on_faces(build(faces=FACES))
    assert sorted(sorted(map(kind, plans)) for plans in faces) == [
        [], ["ring", "text"], ["ring", "text", "text"], ["ring", "wedge"], ["wedge"], ["wedge"] * 2,
    ]  # fmt: skip
    for name in ("wedge", "ring"):
        areas = [plan.area for plans in faces for plan in plans if kind(plan) == name]
        assert min(areas) > 10 and areas == pytest.approx([areas[0]] * len(areas), rel=1e-3)


@pytest.mark.parametrize(
    ("shape", "seed"), [("d6", 1), ("d8", 2), ("d10", 3), ("d12", 4), ("d20", 5)]
)
def test_any_handful_of_symbols_is_on_its_face(build, shape, seed):
    chance, count = random.Random(seed), int(shape[1:])
    wanted = [sorted(chance.choices([*SHAPES], k=chance.randint(0, 7))) for _ in range(count)]
    faces = ["".join(f"{{{name}}}" for name in names) for names in wanted]
    found = on_faces(build(shape=shape, size_mm=32, faces=faces), count)
    assert sorted(sorted(map(kind, plans)) for plans in found) == sorted(wanted)


def test_a_symbol_keeps_its_hand(build):
    for plans in on_faces(build(faces=["{wedge}" * count for count in range(1, 7)], size_mm=24)):
        for plan in plans:
            ring = shapely.orient_polygons(plan.convex_hull.simplify(0.1)).exterior
            sides = np.linalg.norm(np.diff(ring.coords, axis=0), axis=1)
            sides = sides[sides > 0.2]
            assert np.roll(sides, -sides.argmin()) / sides.max() == pytest.approx(
                [0.6, 1, 0.8], abs=0.03
            )


def test_five_symbols_lie_as_five_pips_do(build):
    (plans,) = filter(None, on_faces(build(faces=["{ring}" * 5, *[""] * 5])))
    centres = shapely.get_coordinates(shapely.centroid(plans))
    middle, *corners = sorted(np.linalg.norm(centres - centres.mean(axis=0), axis=1))
    assert middle < 0.01 and np.ptp(corners) < 0.01


def test_a_symbol_sits_on_its_line_and_has_its_own_ink(build):
    die = build(faces=["I{ring}", *[""] * 5]).dice[0]
    ((letter, ring),) = (face.marks for face in die.design.artworks if face.marks)
    assert letter.outline.bounds[2] < ring.outline.bounds[0]
    assert letter.outline.centroid.y == pytest.approx(ring.outline.centroid.y, abs=0.1)
    assert (letter.ink, ring.ink) == ("#ffffff", "#ffd700") and set(die.inks) == {
        letter.ink,
        ring.ink,
    }


def test_text_that_is_read_from_the_right_has_its_symbol_on_the_left(build):
    die = build(faces=["אב {ring}", *[""] * 5], font="DejaVu Sans").dice[0]
    marks = {mark.ink: mark.outline for face in die.design.artworks for mark in face.marks}
    assert marks["#ffd700"].bounds[2] < marks["#ffffff"].bounds[0]


@pytest.mark.parametrize("shape", ["flat", "wedge"])
def test_shaped_pips_are_counted_from_the_stl(build, shape):
    built = build(marks="pips", pip_shape=shape)
    faces = on_faces(built)
    assert sorted(map(len, faces)) == [1, 2, 3, 4, 5, 6]
    plans = [plan for plans in faces for plan in plans]
    assert all(reading.is_round(plan) if shape == "flat" else kind(plan) == shape for plan in plans)
    mesh, blank = (written(b.dice[0]) for b in (built, build(marks="none")))
    assert blank.volume - mesh.volume == pytest.approx(0.7 * sum(shapely.area(plans)), rel=0.01)


@pytest.mark.parametrize(
    ("text", "swords"),
    [("{a}{a}", 2), ("2{a}", 2), ("2 {a}", 2), ("+3×{a}", 3), ("{a}x2", 2), ("2\n{a}", 2),
     ("{a}2{b}", 1), ("2{b}{a}", 1), ("-1{a}", -1), ("d6{a}", 1), ("1/2{a}", 1), ("2{a}{a}", 3),
     ("{{a}}", 0), ("{{{a}}}", 1), ("12{a}", 12)],
)  # fmt: skip
def test_a_number_beside_a_symbol_is_its_count(text, swords):
    symbols = {name: Symbol(name, Picture("lucide:sword")) for name in "ab"}
    assert count_symbols(pieces_of(text, symbols))["a"] == swords


def test_every_output_has_the_symbols(build):
    built = build(faces=[*FACES[:5], "reroll"])
    files = dict(render(built, ["json", "html", "svg"]))
    odds = json.loads(files["dice.json"])["dice"][0]["symbols"]
    assert {name: (each["outcomes"], each["weights"]) for name, each in odds.items()} == {
        "wedge": ([0, 1, 2], [2, 2, 1]),
        "ring": ([0, 1, 2], [2, 2, 1]),
    }
    page = files["dice.html"].decode()
    assert "wedge ×2" in page and "2/5" in page and "{wedge}" not in page
    diagram = ElementTree.fromstring(files["d.schlegel.svg"])
    assert Counter(each.get("class") for each in diagram.iter())["symbol"] == 9
    assert "{" not in "".join(diagram.itertext())


def test_a_label_may_hold_symbols_and_still_counts_as_its_number(build):
    design = build(labels={"highest": "{ring}{ring}"}).dice[0].design
    assert design.die.distribution == fab.Distribution.of(range(1, 7))
    assert design.art.symbol_odds(design.die, "ring") == fab.Distribution.of([0] * 5 + [2])


def test_braces_are_text_without_a_table_of_symbols(make_die):
    die = make_die('shape="d6"', 'labels.1="{I}"')
    assert 3 in [len(mark.outline.geoms) for face in die.design.artworks for mark in face.marks]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('faces=["{swrod}",2,3,4,5,6]', r':4: dice.d6.faces: .*"swrod". Did you mean "sword"'),
        ('labels.1="{sword"', r':4: dice.d6.labels.1: a "{" has no partner'),
        ('pip_shape="square"', r":4: dice.d6.pip_shape: there is no pip shape"),
        ('faces=["gone.png",2,3,4,5,6]', r":4: dice.d6.faces: there is no image file .*gone.png"),
        ('labels.1="gone.JPG"', r":4: dice.d6.labels.1.image: there is no image file"),
        ('[symbols.x]\nink="red"', r":4: symbols.x: it has no picture"),
        ('[symbols.x]\nimage="gone.svg"', r":5: symbols.x.image: there is no image file"),
        ('labels.1="{x}"\n[symbols.x]\nimage="lucide:swrod"', r":5: symbols.x: there is no icon"),
        ('[symbols."{x}"]\nimage="lucide:sword"', "cannot be a symbol's name"),
    ],
)
def test_a_fault_is_named_on_its_line(make_set, lines, message):
    with pytest.raises(BadInput, match=message):
        make_set(f'[symbols]\nsword="lucide:sword"\n[dice.d6]\n{lines}')


def test_a_name_is_not_engraved_as_text_when_the_table_is_empty(make_set):
    with pytest.raises(BadInput, match='no symbol "sword"'):
        make_set('[symbols]\n[dice.d6]\nlabels.1="{sword}"')


def test_too_many_symbols_are_refused():
    symbols = {f"s{index}": "lucide:sword" for index in range(limits.SYMBOLS + 1)}
    with pytest.raises(BadInput, match="past the limit"):
        fab.make({"symbols": symbols, "dice": {"d6": {}}})


def test_a_face_or_label_that_names_a_picture_is_that_picture(build, tmp_path):
    from PIL import Image, ImageDraw

    image = Image.new("L", (300, 300), 255)
    ImageDraw.Draw(image).rectangle((50, 50, 249, 249), 0)
    image.save(tmp_path / "block.png")
    wedge, block = str(tmp_path / "wedge.svg"), str(tmp_path / "block.png")
    (tmp_path / "set.toml").write_text(
        '[dice.d6]\nfaces=["wedge.svg", "wedge.svg", 6, "", "", ""]\nlabels.6="block.png"\n'
        'labels."wedge.svg".ink="red"'
    )
    built = fab.make(tmp_path / "set.toml").built
    assert sorted(kind(plan) for plans in on_faces(built) for plan in plans) == [
        "block", "wedge", "wedge",
    ]  # fmt: skip
    assert {wedge, block} <= set(map(str, built.spec.sources)) and "#ff0000" in built.dice[0].inks
