"""The report as a browser shows it, and the JSON beside it."""

import io
import json
import random
import re
from fractions import Fraction
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pdfplumber
import pytest
import trimesh

from fab import make
from fab.errors import Unmet
from fab.model import Check
from fab.outputs import figures, html
from fab.outputs.report.chart import chart
from tests.judges.browser import picture, share_of, visit

RED_AND_GREEN = '[dice.d6]\ncolor = "red"\nink = "lime"\nmarks = "pips"\n'
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@pytest.fixture
def report(browser, tmp_path):
    def opened(built, **options):
        [(name, content)] = html.files(built)
        (tmp_path / name).write_bytes(content)
        return visit(browser, (tmp_path / name).as_uri(), **options)

    return opened


def json_of(built):
    [(_, content)] = figures.files(built)
    return json.loads(content)


def test_a_built_report_draws_offline_and_links_to_its_files(run_fab, tmp_path, browser):
    run_fab("build", "cookies-and-cream.toml", "--out", ".", "--formats", "stl,json,html")
    written = json.loads((tmp_path / "cookies-and-cream.json").read_bytes())
    assert written["together"]["rolls"]["weights"] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
    assert written["passed"] and written["together"]["matches_target"]
    with visit(browser, (tmp_path / "cookies-and-cream.html").as_uri()) as page:
        cookies, cream = (picture(view) for view in page.locator(".tray die-view").all())
        assert share_of(cookies, "saddlebrown") > 0.3 > share_of(cream, "saddlebrown") > 0.02
        captions = page.locator(".faces span").all_inner_texts()
        assert "".join(captions) == "122334" + "134568"
        assert page.locator(".chart").first.locator("rect").count() == 11
        links = {unquote(a.get_attribute("href")) for a in page.locator("#files a").all()}
        assert links == {"cookies.stl", "cream.stl", "cookies-and-cream.json"}
        for die, section in zip(written["dice"], page.locator(".die").all(), strict=True):
            text = section.inner_text()
            assert f"{die['off_centre_open_um']:.1f} µm" in text and "By symmetry" in text
            assert die["checks"] and all(check["detail"] in text for check in die["checks"])
            mesh = trimesh.load(tmp_path / f"{die['name']}.stl")
            off_centre = 1000 * np.linalg.norm(mesh.center_mass - mesh.bounds.mean(axis=0))
            assert die["off_centre_open_um"] == pytest.approx(off_centre, abs=0.1)
            assert die["volume_mm3"] == pytest.approx(mesh.volume, abs=0.1)


def test_picking_a_face_shows_its_pips_in_ink(make_set, report):
    with report(make_set(RED_AND_GREEN)) as page:
        inked = []
        for button in page.locator(".faces button").all():
            button.click()
            inked.append(share_of(picture(page.locator("die-view")), "lime"))
    assert np.array(inked) / inked[0] == pytest.approx([1, 2, 3, 4, 5, 6], rel=0.06)


def test_a_face_in_3d_is_its_flat_picture_and_not_its_mirror_image(make_set, report):
    config = '[dice.d6]\ncolor = "red"\nink = "lime"\nfaces = ["L", "L", "L", "L", "L", "L"]'
    with report(make_set(config)) as page:
        for button in page.locator(".faces button").all():
            button.click()
            pixels = picture(page.locator("die-view")).astype(int)
            rows, columns = np.nonzero(pixels[..., 1] > pixels[..., 0] + 60)
            assert rows.mean() > (rows.min() + rows.max()) / 2 + 5
            assert columns.mean() < (columns.min() + columns.max()) / 2 - 5
            inked = "(path, [x, y]) => { const b = path.getBBox(); return path.isPointInFill("
            inked += "new DOMPoint(b.x + x * b.width, b.y + y * b.height)); }"
            mark = button.locator("path").last
            assert mark.evaluate(inked, [0.1, 0.1]) and mark.evaluate(inked, [0.9, 0.95])
            assert not mark.evaluate(inked, [0.9, 0.1])


def test_mouse_touch_and_keys_turn_the_die(make_set, report):
    with report(make_set(RED_AND_GREEN), **PHONE) as page:
        view = page.locator("die-view")
        seen = [picture(view)]
        box = view.bounding_box()
        x, y = box["x"] + 100, box["y"] + 100
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 60, y + 10)
        page.mouse.up()
        seen.append(picture(view))
        page.mouse.move(x, y)
        assert (picture(view) == seen[-1]).all()
        finger = page.context.new_cdp_session(page)
        for kind, points in [("Start", [y]), ("Move", [y + 30]), ("Move", [y + 60]), ("End", [])]:
            touches = [{"x": x, "y": each} for each in points]
            finger.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )
        seen.append(picture(view))
        view.press("ArrowLeft")
        seen.append(picture(view))
        assert len({each.tobytes() for each in seen}) == 4
        view.press("Home")
        assert np.abs(picture(view).astype(int) - seen[0]).mean() < 0.1


def test_names_and_labels_stay_text(make_set, report):
    names = ["<b>", "R&D", "</script><script>alert(1)</script>", "\"'><img src=x>", "<!--"]
    faces = json.dumps(["<b>", "R&D", "</script>", "&lt;", "<i>", "`"])
    config = f'[every_die]\nshape = "d6"\n[dice.{json.dumps(names[0])}]\nfaces = {faces}\n'
    config += "".join(f"[dice.{json.dumps(name)}]\n" for name in names[1:])
    config += 'read = "top corners"\nfaces = [0, 1, 0, 1, 2, 0, 1, 2]'
    built = make_set(config)
    assert [die["name"] for die in json_of(built)["dice"]] == names
    with report(built, **PHONE) as page:
        assert page.locator(".die h2").all_inner_texts() == names
        assert {*page.locator("#die-1 .faces span").all_inner_texts()} == {*json.loads(faces)}
        assert page.locator("b, i, img").count() == 0
        assert all(picture(view).any() for view in page.locator(".tray die-view").all())
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_d15_shows_what_counts_at_phone_width(report):
    with report(make("d15.toml").built, **PHONE) as page:
        assert page.locator(".faces button").count() == 30
        rolls = [int(text.split()[1]) for text in page.locator(".faces small").all_inner_texts()]
        assert sorted(rolls) == sorted([*range(1, 16)] * 2)
        assert page.locator(".counted .blank").count() == 5
        assert page.locator(".faded .blank").count() == 8
        *addends, total = map(int, re.findall(r"\d+", page.locator(".sum").inner_text()))
        assert sum(addends) == total == page.locator(".counted circle").count()
        assert page.locator(".schlegel svg").is_visible()
        assert "The red number" in page.locator(".schlegel figcaption").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_cuboctahedral_d6_says_which_rests_are_thrown_again(report):
    built = make("cuboctahedral-d6.toml").built
    void = json_of(built)["dice"][0]["void_rests"]
    assert void == {"count": 8, "places": "cut corners", "sides": [3]}
    with report(built) as page:
        assert "any of its 8 cut corners (triangles)" in page.locator("dl").inner_text()
        assert (
            int(page.locator(".sum strong").inner_text()) == page.locator(".counted circle").count()
        )


def test_efrons_dice_are_shown_to_form_a_cycle(report):
    built = make("efron.toml").built
    contest = json_of(built)["contest"]
    cycle = contest["cycle"]
    assert [contest["wins"][a][b] for a, b in zip(cycle, cycle[1:] + cycle[:1])] == ["2/3"] * 4
    with report(built) as page:
        assert "cycle" in page.locator(".contest").inner_text()
        assert page.locator(".contest .ahead:visible", has_text="2/3").count() == 4


def test_the_go_first_dice_have_every_order_equally_likely():
    built = make("go-first.toml").built
    assert json_of(built)["contest"]["order_chance"] == "1/24"
    assert b"all 24 orders" in next(html.files(built))[1]


def test_seventy_dice_are_all_drawn(make_set, report):
    config = '[every_die]\nshape = "d4"\nmarks = "none"\nrounding_mm = 0\ncolor = "red"\n'
    with report(make_set(config + "".join(f"[dice.n{n}]\n" for n in range(70)))) as page:
        views = page.locator("die-view")
        for view in (views.first, views.nth(69), views.last):
            assert share_of(picture(view), "red") > 0.1


def test_without_webgl_the_page_says_so(make_set, report):
    with report(make_set(RED_AND_GREEN)) as page:
        page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        page.reload()
        assert "needs WebGL" in page.locator("die-view").inner_text()
        page.locator(".faces button").first.click()


def test_a_failed_check_never_reaches_a_report(make_set, monkeypatch):
    assert json_of(make_set(RED_AND_GREEN))["passed"]
    failed = (Check("rolls", False, "too many sevens"),)
    monkeypatch.setattr("fab.pipeline.building.check_die", lambda *_: (failed, None, {}))
    with pytest.raises(Unmet, match="failed: too many sevens"):
        make_set(RED_AND_GREEN)


def test_a_shape_that_is_not_fair_gets_no_odds(make_set, tmp_path):
    trimesh.creation.box([10, 12, 14]).export(tmp_path / "brick.stl")
    built = make_set('[dice.brick]\nshape = "brick.stl"')
    [die] = json_of(built)["dice"]
    assert not die["fair_by_symmetry"] and die["odds"] is None
    assert b"Not by symmetry" in next(html.files(built))[1]


def test_the_same_design_gives_the_same_bytes(make_set):
    first, second = make_set(RED_AND_GREEN), make_set(RED_AND_GREEN)
    assert [*html.files(first), *figures.files(first)] == [
        *html.files(second),
        *figures.files(second),
    ]


@pytest.mark.parametrize("seed", range(30))
def test_each_bar_is_as_tall_as_the_chances_that_it_names(seed):
    chosen = random.Random(seed)
    span, step = chosen.choice([3, 40, 131, 2000, 10**9]), chosen.choice([1, 1, 10])
    count = min(span, chosen.choice([1, 2, 20, 1500]))
    weights = {
        step * (roll - 2): chosen.randint(1, 10**400)
        for roll in sorted(chosen.sample(range(span), count))
    }
    total = sum(weights.values())
    drawn = chart(figures.RollFigures(tuple(weights), tuple(weights.values()), total, 0.0), None)
    bars = list(ElementTree.fromstring(drawn).iter("rect"))
    assert len(bars) <= 130
    covered, scales = [], []
    for bar in bars:
        *ends, share = map(float, re.findall(r"-?\d[\d.e-]*", bar.findtext("title")))
        inside = [roll for roll in weights if ends[0] <= roll <= ends[-1]]
        covered += inside
        if len(ends) == 1:
            assert share == pytest.approx(100 * Fraction(weights[inside[0]], total), rel=0.01)
        scales.append((share, int(bar.get("height"))))
    assert covered == list(weights)
    tallest = max(scales)[0]
    assert all(height == pytest.approx(1000 * share / tallest, abs=11) for share, height in scales)


def test_small_dice_are_drawn_to_the_scale_of_a_large_one(make_set, report):
    sizes = [8, 16, 50]
    config = '[every_die]\nshape = "d6"\nmarks = "none"\nrounding_mm = 0\n'
    with report(make_set(config + "".join(f"[dice.n{n}]\nsize_mm = {n}\n" for n in sizes))) as page:
        covered = np.array(
            [picture(v)[..., 3].mean() for v in page.locator(".tray die-view").all()]
        )
    assert 50 * (covered / covered[-1]) ** 0.5 == pytest.approx(sizes, rel=0.03)


def test_a_resin_master_is_shown_as_printed_and_prints_on_paper(make_set, report):
    keys = 'supports = "fins"\nbumpers = true\ncolor = "red"\nink = "red"\n'
    built = make_set(f'[dice.d6]\n{keys}[output]\nprinter = "resin"')
    assert b"second filament" not in next(html.files(built, {"3mf": ["set.3mf"]}))[1]
    with report(built, viewport={"width": 1200, "height": 200}) as page:
        with pdfplumber.open(io.BytesIO(page.pdf())) as printed:
            assert sum(image["srcsize"][0] > 200 for image in printed.images) >= 2
            sheets = [np.array(p.to_image(30).original.convert("RGBA")) for p in printed.pages]
        assert share_of(sheets[0], "red") > 0.03
        height = built.dice[0].master.vertices[:, 2].max()
        told = page.locator(".master").inner_text()
        assert f"{height:.1f} mm" in told and "Fins" in told and "Bumpers" in told
        assert share_of(picture(page.locator(".master die-view")), "red") > 0.2
        blank, mark = page.locator(".faces button").first.locator("path").all()
        assert blank.get_attribute("fill") == "#ff0000" != mark.get_attribute("fill")


def test_on_a_phone_words_stay_whole_and_tables_keep_their_names(make_set, report):
    lines = (
        "(el) => { const r = new Range(); r.selectNode(el.firstChild); return r.getClientRects() }"
    )
    with report(make("words.toml").built, **PHONE) as page:
        cloud = page.locator(".faces span", has_text="CLOUD").first
        assert cloud.evaluate(f"(el) => ({lines})(el).length") == 1
    config = '[every_die]\nshape = "d4"\n'
    with report(
        make_set(config + "".join(f"[dice.rival{n}]\nfaces = [{n}, 3, 4, 9]\n" for n in range(7))),
        **PHONE,
    ) as page:
        page.locator(".chances .scrolls").first.evaluate("(table) => (table.scrollLeft = 9999)")
        assert page.locator(".chances tbody th").first.bounding_box()["x"] > 0


def test_each_symbol_has_its_odds(make_set):
    faces = '["{hit}{hit}", "{hit}", "{hit}", "", "", ""]'
    built = make_set(f'[symbols]\nhit = "lucide:sword"\n[dice.d6]\nfaces = {faces}')
    row = re.findall(r"<tr><th>hit</th>.*?</tr>", next(html.files(built))[1].decode())[-1]
    assert [cell.text for cell in ElementTree.fromstring(row)] == [
        "hit",
        "1/2",
        "1/3",
        "1/6",
        "0.67",
    ]
