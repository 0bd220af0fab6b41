"""The PDF and SVG pages, as other programs read them."""

from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pdfplumber
import pytest

from fab.outputs import pdf, svg
from tests.judges.pages import MM_A_POINT, pdf_pixels, pdf_texts, svg_pixels

SVG = "{http://www.w3.org/2000/svg}"


def pdf_of(built):
    [(name, data)] = pdf.files(built)
    assert name == "set.pdf"
    return data


def length(line):
    return np.hypot(line["width"], line["height"]) * MM_A_POINT


@pytest.mark.parametrize(
    ("paper", "size"), [("A4", (210, 297)), ("Letter", (215.9, 279.4)), ("A3", (297, 420))]
)
def test_edges_and_the_ruler_measure_true(make_set, paper, size):
    data = pdf_of(make_set(f'[output]\npaper = "{paper}"\npaper_size_mm = 43\n[dice.d6]'))
    with pdfplumber.open(BytesIO(data)) as document:
        [page] = document.pages
        assert (page.width * MM_A_POINT, page.height * MM_A_POINT) == pytest.approx(size, abs=0.01)
        folds = [length(line) for line in page.lines if line["dash"][0] and length(line) > 11]
        assert folds == pytest.approx([43] * 12, abs=0.01)
        assert any(length(line) == pytest.approx(50, abs=0.01) for line in page.lines)
        assert document.doc.catalog["ViewerPreferences"] and b"/PrintScaling /None" in data


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_no_ink_is_within_7_mm_of_the_edge(make_set, paper):
    config = f'[output]\npaper = "{paper}"\n[dice.{"W" * 64}]\nshape = "d12"'
    page = pdf_pixels(pdf_of(make_set(config)), 127)
    inked, margin = page.min(axis=2) < 250, 7 * 5
    assert inked.sum() == inked[margin:-margin, margin:-margin].sum() > 0


def test_each_die_starts_a_page_that_says_how_to_make_and_read_it(make_set):
    built = make_set("[dice.d4]\n[dice.d6]\n[dice.d20]")
    pages = pdf_texts(pdf_of(built))
    assert [page.split()[0] for page in pages] == ["d4", "d6", "d20"]
    assert built.dice[0].design.instructions in pages[0]
    assert all("Folds to" in page and "Glue each tab" in page for page in pages)


@pytest.mark.parametrize("in_color", [False, True])
def test_the_pdf_and_the_svg_show_the_same_page(make_set, in_color):
    output = f"[output]\npaper_colors = {str(in_color).lower()}\n"
    built = make_set(output + '[dice.d10]\ncolor = "#cc0000"\nink = "#0000cc"')
    from_pdf = pdf_pixels(pdf_of(built), 127)
    net = dict(svg.files(built))["d10.net.svg"]
    from_svg = svg_pixels(net, 127)
    net_area = np.s_[140:1340, :1050]
    assert (np.abs(from_pdf[net_area] - from_svg[net_area]).max(axis=2) > 160).mean() < 0.001
    for color in [(204, 0, 0), (0, 0, 204)]:
        assert ((from_pdf == color).all(axis=2).mean() > 0.01) == in_color
    assert in_color or not np.ptp(from_pdf, axis=2).any()


@pytest.mark.parametrize("name", ["<b>", "R&D", "a) Tj (b\\\\", "Größe", "кубик", "ζάρι", "骰子🎲"])
def test_names_stay_text(make_set, name):
    built = make_set(f'[dice."{name}"]\nshape = "d6"\nfaces = ["<b>", "R&D", 1, 2, 3, 4]')
    name = built.dice[0].design.name
    assert pdf_texts(pdf_of(built))[0].splitlines()[0] == name
    net, diagram = (ElementTree.fromstring(data) for _, data in svg.files(built))
    assert name in [text.text for text in net.iter(f"{SVG}text")]
    assert {name, "<b>", "R&D"} <= {text.text for text in diagram.iter(f"{SVG}text")}


def test_a_name_beyond_ascii_is_drawn_in_its_own_letters(make_set):
    def title(name):
        data = pdf_of(make_set(f'[dice."{name}"]\nshape = "d4"'))
        return pdf_pixels(data, 127, "-W", "400", "-H", "85")

    latin, cyrillic_twin, other = map(title, ["KOT", "КОТ", "ЖУК"])
    assert np.abs(latin - cyrillic_twin).mean() < np.abs(latin - other).mean() / 2


def test_the_same_config_gives_the_same_bytes(run_fab, tmp_path):
    (tmp_path / "set.toml").write_text("[dice.d12]\n[dice.d20]", encoding="utf-8")
    builds = []
    for folder in ("first", "second"):
        run_fab("build", "set.toml", "--out", folder, "--formats", "pdf,svg")
        builds.append({path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()})
    assert builds[0] == builds[1]
    assert {"set.pdf", "d12.net.svg", "d20.schlegel.svg"} <= set(builds[0])
