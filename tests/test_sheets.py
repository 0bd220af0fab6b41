"""Nets that share pages, and copies for a class."""

import random
import re
from collections import Counter
from io import BytesIO

import pdfplumber
import pytest

from fab import make
from fab.errors import BadInput
from fab.outputs import pdf, svg
from fab.pipeline import building
from tests.judges.folding import BadNet, fold, fold_shared
from tests.judges.pages import pdf_texts


def page_texts(built):
    [(_, data)] = pdf.files(built)
    return pdf_texts(data, "-raw")


def shared_pages(built):
    """Each page's SVG, and how many times it is to be printed."""
    for name, data in svg.files(built):
        if found := re.search(r"\.sheet-\d+(?:-x(\d+))?\.svg", name):
            yield data.decode(), int(found[1] or 1)


def designs_of(built):
    return {die.design.name: die.design for die in built.dice}


def require_whole_class(built):
    output, made = built.spec.output, Counter()
    pages = list(shared_pages(built))
    for page, times in pages:
        folded, gap = fold_shared(page, designs_of(built))
        assert gap > 2.9
        for name, height in folded:
            assert height == pytest.approx(output.paper_size_mm, abs=0.01)
            made[name] += times
    assert made == dict.fromkeys(designs_of(built), output.paper_copies)
    assert len(page_texts(built)) == sum(times for _, times in pages)


@pytest.fixture(scope="module")
def classroom():
    return make("classroom").built


def test_six_cubes_for_thirty_pupils_take_a_page_each(classroom):
    pages = page_texts(classroom)
    assert len(pages) == 30
    for page in pages:
        letters = "".join(page.split())
        assert all(name.replace(" ", "") in letters for name in designs_of(classroom))
        assert "Folds to 25 mm high" in page
    require_whole_class(classroom)


def test_cubes_stand_square_to_the_page_at_their_true_size(classroom):
    with pdfplumber.open(BytesIO(dict(pdf.files(classroom))["classroom.pdf"])) as document:
        lines = [each for each in document.pages[-1].lines if each["dash"][0]]
    sizes = Counter(
        tuple(sorted(round(each[k] * 25.4 / 72, 2) for k in ("width", "height"))) for each in lines
    )
    assert sizes == {(0, 25): 6 * 12, (0, 10): 1}


@pytest.mark.parametrize("seed", range(3))
def test_random_sets_fold_from_shared_pages(seed):
    rng = random.Random(seed)
    shapes = rng.sample(["d4", "d6", "d8", "d10", "d12", "d20"], rng.randint(1, 3))
    dice = {f"{'<a> & long ' * rng.randint(0, 2)}{shape}": {"shape": shape} for shape in shapes}
    output = {
        "paper": rng.choice(["A4", "Letter"]),
        "paper_size_mm": rng.randint(18, 45),
        "paper_copies": rng.randint(2, 40),
    }
    require_whole_class(make({"dice": dice, "output": output}).built)


def test_a_name_too_long_for_a_face_goes_under_its_net():
    dice = {"the die for the second round": {"shape": "d4"}, "d6": {}}
    built = make({"dice": dice, "output": {"paper_size_mm": 15}}).built
    [(page, _)] = shared_pages(built)
    assert min(map(float, re.findall(r'class="die"[^>]*font-size="([\d.]+)', page))) >= 1.7
    require_whole_class(built)
    [text] = page_texts(built)
    assert "round: Read the value at the highest corner. d6: Read the face on top." in text


def test_large_dice_in_pieces_share_pages_and_keep_their_own_files():
    built = make({"dice": {"d4": {}, "d6": {}}, "output": {"paper_size_mm": 70}}).built
    files = dict(svg.files(built))
    own = [data.decode() for name, data in files.items() if name.startswith("d6.net-")]
    assert fold(own, built.dice[1].design).height_mm == pytest.approx(70, abs=0.01)
    assert len(page_texts(built)) <= len(own) + 1


def test_without_a_size_each_set_is_printed_in_turn():
    built = make({"dice": {"d4": {}, "d6": {}}, "output": {"paper_copies": 3}}).built
    assert [page.split()[0] for page in page_texts(built)] == ["d4", "d6"] * 3


def test_too_many_copies_are_refused_before_any_die_is_made(monkeypatch):
    monkeypatch.delattr(building, "make_die")
    dice = {f"die {number}": {"shape": "d20"} for number in range(11)}
    with pytest.raises(BadInput, match=r"output\.paper_copies: 44,000 faces on paper"):
        make({"dice": dice, "output": {"paper_copies": 200}})


def test_the_judge_finds_a_net_with_anothers_name(classroom):
    [(page, _)] = shared_pages(classroom)
    with pytest.raises(BadNet, match="different die"):
        fold_shared(page.replace(">coin<", ">thirds<"), designs_of(classroom))
