"""Nets, read back from the written SVG and folded up."""

import re

import numpy as np
import pytest
import trimesh

from fab import make
from fab.config.files import examples
from fab.errors import Unmet
from fab.model import file_stem
from fab.outputs import svg
from fab.solids.catalogue import member_name, members
from tests.judges.folding import BadNet, fold

NEED_PIECES = {"triakis icosahedron", "pentagonal hexecontahedron"}


def nets(built):
    """For each die, its design and the SVG of each of its pages."""
    files = dict(svg.files(built))
    for die in built.dice:
        pattern = re.escape(file_stem(die.design.name)) + r"\.net(-\d+)?\.svg"
        yield die.design, [data.decode() for n, data in files.items() if re.fullmatch(pattern, n)]


def folded(built):
    [(design, pages)] = nets(built)
    result = fold(pages, design)
    assert result.margin_mm >= 7
    stated = re.search(r"Folds to ([\d.]+) mm", pages[0])[1]
    assert float(stated) == pytest.approx(result.height_mm, abs=0.06)
    return result, len(pages)


@pytest.mark.parametrize("config", examples())
def test_each_example_folds_into_its_dice(config):
    for design, pages in nets(make(config).built):
        assert fold(pages, design).margin_mm >= 7


@pytest.mark.parametrize("shape", [member_name(*member) for member in members()])
def test_each_family_folds_from_one_page(make_set, shape):
    result, pages = folded(make_set(f'[dice.die]\nshape = "{shape}"'))
    assert pages == 1
    assert result.pieces == 1 or shape in NEED_PIECES
    assert min(result.tab_depths_mm) > 2
    assert np.median(result.tab_depths_mm) > 5


@pytest.mark.parametrize(
    "keys",
    [
        'shape = "tetartoid"\nhand = "left"',
        'shape = "d198"\nmarks = "none"',
        'shape = "crystal d3"',
        'shape = "d6"\nread = "top edges"\nfaces = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]',
        'shape = "d12"\nread = "top corners"\nfaces = [' + "0, 1, 2, 1, " * 5 + "]",
    ],
)
def test_odd_shapes_fold(make_set, keys):
    assert folded(make_set(f"[dice.die]\n{keys}"))[1] == 1


@pytest.mark.parametrize(("seed", "corners", "size"), [(0, 7, ""), (1, 16, ""), (2, 30, 150)])
def test_a_users_own_mesh_folds(make_set, tmp_path, seed, corners, size):
    points = np.random.default_rng(seed).normal(size=(corners, 3))
    points *= (10, 12, 14) / np.linalg.norm(points, axis=1, keepdims=True)
    trimesh.convex.convex_hull(points).export(tmp_path / "pebble.stl")
    output = f"[output]\npaper_size_mm = {size}\n" if size else ""
    _, pages = folded(
        make_set(f'{output}[dice.die]\nshape = "pebble.stl"\nmarks = "none"\nrounding_mm = 0')
    )
    assert (pages > 1) == bool(size)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_d15_is_one_large_piece(make_set, paper):
    config = examples()["d15"].read_text(encoding="utf-8")
    result, pages = folded(make_set(f'{config}\n[output]\npaper = "{paper}"'))
    assert (pages, result.pieces) == (1, 1)
    assert result.height_mm >= 70


@pytest.mark.parametrize(
    ("shape", "size", "paper", "most_pages"),
    [
        ("d6", 16, "A4", 1),
        ("d6", 100, "A4", 3),
        ("d20", 105, "A3", 1),
        ("d20", 160, "Letter", 5),
        ("d10", 2, "A4", 1),
        ("d60", 250, "A4", 12),
    ],
)
def test_a_net_folds_to_the_size_asked_for(make_set, shape, size, paper, most_pages):
    config = f'[output]\npaper = "{paper}"\npaper_size_mm = {size}\n[dice.{shape}]'
    result, pages = folded(make_set(config))
    assert result.height_mm == pytest.approx(size, abs=0.01)
    assert pages <= most_pages
    assert (result.pieces == 1) == (most_pages == 1)


def test_a_face_larger_than_the_page_is_refused_with_a_size_that_works(make_set):
    with pytest.raises(Unmet, match=r"output.paper_size_mm: a face of d6.*A4") as refusal:
        dict(svg.files(make_set("[output]\npaper_size_mm = 300\n[dice.d6]")))
    size = int(re.search(r"Use (\d+)", refusal.value.remedy)[1])
    assert size > 165
    assert folded(make_set(f"[output]\npaper_size_mm = {size}\n[dice.d6]"))[1] == 6


def mirrored(page):
    page = re.sub(r'([ML]| c?x=")([\d.]+)', lambda m: f"{m[1]}{210 - float(m[2]):.3f}", page)
    return re.sub(r"rotate\((\S+)", lambda m: f"rotate({-float(m[1])}", upright(page))


def upright(page):
    """Gives level numbers a turn to be mirrored."""
    return re.sub(r'(class="seam"[^>]*"middle")>', r'\1 transform="rotate(0 0 0)">', page)


def renumbered(page):
    """Swaps two numbers on tabs, but not on the edges."""
    swap = {"1": "4", "4": "1"}
    return re.sub(
        r'(class="seam"[^>]*#000000[^>]*>)([14])<', lambda m: f"{m[1]}{swap[m[2]]}<", page
    )


def crossed(page):
    """Swaps two corners of the outline."""
    return re.sub(r'(id="cut".*?M[^L]+)(L[^L]+)(L[^L]+)', r"\1\3\2", page, count=1, flags=re.S)


def without(pattern):
    return lambda page: re.sub(pattern, "", page, count=1)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (mirrored, "different die"),
        (renumbered, "different die"),
        (crossed, "overlaps itself"),
        (without(r'<\w+ class="mark".*'), "different die"),
        (without(r'<text class="seam".*'), "not on one edge and one tab"),
        (without(r'mm(?=" height)'), "not millimetres"),
    ],
)
@pytest.mark.parametrize("die", ['[dice.d6]\nmarks = "pips"', "[dice.d20]"])
def test_the_judge_rejects_a_damaged_net(make_set, die, damage, complaint):
    [(design, [page])] = nets(make_set(die))
    fold([page], design)
    with pytest.raises(BadNet, match=complaint):
        fold([damage(page)], design)


def test_the_judge_tells_a_blank_chiral_net_from_its_twin(make_set):
    blank = '[dice.die]\nshape = "tetartoid"\nmarks = "none"\n'
    [(_, pages)] = nets(make_set(blank))
    with pytest.raises(BadNet, match="different die"):
        fold(pages, make_set(blank + 'hand = "left"').dice[0].design)
