"""The designer, used as a person would: in Chromium by mouse and by keyboard, then elsewhere."""

import os
import tomllib
import zipfile
from contextlib import ExitStack
from importlib.resources import files

import pytest
import trimesh
from playwright.sync_api import expect

from fab.config.controls import controls
from fab.config.files import examples
from tests.judges.browser import PATIENCE_MS, picture, serving, share_of, visit
from tests.judges.hands import Keyboard, Mouse
from tests.judges.other_browsers import firefox, webkit

expect.set_options(timeout=PATIENCE_MS)

BAR = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100" height="{}"/></svg>'
SMALL = {"viewport": {"width": 1000, "height": 640}}
CORNERS = '[every_die]\nshape = "d6"\nread = "top corners"\nrolls_like = "d6"\n'


def tables(config):
    return tomllib.loads(config.read_text("utf-8"))


def contents(download):
    if not download.suggested_filename.endswith(".zip"):
        return {download.suggested_filename: download.path().read_bytes()}
    with zipfile.ZipFile(download.path()) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("user", [Mouse, Keyboard])
def test_a_set_is_designed_from_nothing_and_builds_as_downloaded(user, browser, tmp_path, run_fab):
    folder, logo, font = tmp_path / "mine", tmp_path / "bar.svg", tmp_path / "own.ttf"
    folder.mkdir()
    logo.write_text(BAR.format(40))
    (folder / "bar.svg").write_text("another file of that name")
    font.write_bytes(next(files("fontpkg_cinzel").rglob("*.ttf")).read_bytes())
    config, example = folder / "cookies-and-cream.toml", examples()["cookies-and-cream"]
    packaged = example.read_text("utf-8")

    with serving(folder) as address, visit(browser, address, **SMALL) as page:
        hands = user(page)
        page.wait_for_function("() => document.querySelector('.examples img')?.naturalWidth")
        hands.button("cookies and cream")
        expect(page.locator(".file")).to_contain_text("Example: cookies-and-cream")
        assert share_of(picture(page.locator("die-view").first), "saddlebrown") > 0.2
        assert not config.exists()

        # The set, whose first change makes it the user's own.
        hands.choose(hands.field("marks").get_by_label("Numbers"))
        expect(page.locator(".file")).to_contain_text("cookies-and-cream.toml")
        assert config.read_text() == packaged.replace('"pips"', '"numbers"')
        hands.raise_slider("depth_mm")
        assert tables(config)["every_die"]["depth_mm"] > 0.7
        hands.undo()
        assert "depth_mm" not in config.read_text()
        hands.redo()
        assert "depth_mm" in config.read_text()
        hands.undo()
        hands.press(hands.field("font").locator(".chooser"))
        hands.write(page.get_by_role("searchbox"), "dejavu serif", "Tab")
        page.wait_for_function("() => document.querySelector('dialog .digits')?.naturalWidth")
        hands.button("DejaVu Serif")
        assert tables(config)["every_die"]["font"] == "DejaVu Serif"

        # A goal and its solutions.
        hands.choose(page.locator(".tabs").get_by_label("Numbers"))
        hands.set("rolls_like", "d18")
        expect(hands.field("rolls_like").first.get_by_role("alert")).to_contain_text("d18")
        assert tables(config)["together"]["rolls_like"] == "2d6"
        page.keyboard.press("Escape")
        hands.press(hands.field("min_per_face").get_by_role("button"))
        hands.set("rolls_like", "d18")
        expect(page.locator(".odds")).to_contain_text("Exactly the odds of d18")
        saved = config.read_text()
        hands.button("Next solution")
        expect(page.locator(".stage .unkept")).to_contain_text("Solution 2 is not saved")
        assert config.read_text() == saved
        hands.press(page.locator(".keep"))
        expect(page.locator(".unkept")).to_have_count(0)
        assert tables(config)["together"]["solution"] == 2
        hands.press(page.locator(".more summary"))
        for key in ("solution", "allow_standard", "rolls_like"):
            hands.press(hands.field(key).locator(".source.own"))
        assert "together" not in tables(config)

        # Dice: remove, add, copy and rename.
        hands.die("cream")
        hands.button("Remove this die")
        hands.button("Add a die")
        hands.press(page.locator('dialog button[title="d8"]'))
        expect(page.get_by_label("Name", exact=True)).to_have_value("d8")
        hands.button("Copy this die")
        hands.write(page.get_by_label("Name", exact=True), "R&D <b>")
        hands.choose(page.locator(".tabs").get_by_label("Look"))
        hands.set("color", "lime")
        assert share_of(picture(page.locator(".solo die-view")), "lime") > 0.2
        assert [*tables(config)["dice"].items()][1:] == [
            ("d8", {"shape": "d8"}),
            ("R&D <b>", {"shape": "d8", "color": "lime"}),
        ]
        sources = {key: hands.field(key).locator(".source") for key in ("color", "font", "ink")}
        assert [each.inner_text() for each in sources.values()] == [
            "This die",
            "From the set",
            "Default",
        ]
        hands.give(font, "font")
        expect(hands.field("font")).to_contain_text("own.ttf")

        # A face: type, choose an icon, give a picture, and place it.
        def label():
            return tables(config)["dice"]["R&D <b>"]["labels"]["8"]

        hands.front_face("8")
        expect(page.get_by_role("heading", name="Face 8")).to_be_visible()
        hands.write(page.get_by_label("Text"), "OK", "Tab")
        assert label() == {"text": "OK"}
        hands.press(hands.field("image").locator(".chooser"))
        hands.write(page.get_by_role("searchbox"), "heart", "Tab")
        hands.press(page.locator('dialog button[title="lucide:heart"]'))
        assert label() == {"image": "lucide:heart"}
        hands.give(logo, "image")
        expect(hands.field("image")).to_contain_text("bar-2.svg")
        hands.place_mark()
        assert label()["scale"] < 1 and min(label()["shift_mm"]) > 0 < label()["turn_degrees"]

        for view, shown in [("STL", "high"), ("Net", ""), ("Mould", "ml of silicone")]:
            hands.option(view)
            expect(page.locator(".floor :is([data-drawn], .sheets img)")).to_be_visible()
            expect(page.locator(".floor")).to_contain_text(shown)

        hands.button("Download")
        one = contents(hands.download("stl"))
        hands.option("Whole set")
        whole = {
            name: content
            for kind in ("stl", "3mf", "pdf", "png", "json")
            for name, content in contents(hands.download(kind)).items()
        }
        hands.leave()
        expect(page.locator("dialog")).to_have_count(0)

    run_fab("build", config, "--out", "built")
    assert list(one) == ["R&D _b_.stl"] and len(whole) == 8
    for name, content in [*one.items(), *whole.items()]:
        assert (tmp_path / "built" / name).read_bytes() == content, name
    assert example.read_text("utf-8") == packaged
    assert (folder / "bar.svg").read_text() == "another file of that name"
    assert {path.name for path in folder.iterdir()} == {
        config.name,
        "bar.svg",
        "bar-2.svg",
        "own.ttf",
    }


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


def test_an_editors_saves_move_the_controls_and_nothing_else(browser, tmp_path, stack):
    config, logo = tmp_path / "die.toml", tmp_path / "art" / "bar.svg"
    config.write_text("[dice.d6\n")
    with serving(tmp_path, config) as address:
        page = stack.enter_context(visit(browser, address, **SMALL))
        hands, mistake, view = Mouse(page), page.locator(".saved"), page.locator(".solo die-view")
        expect(mistake).to_contain_text("die.toml, line 1")
        text = '[dice.d6]\nColour = "red"\nink = "lime"\nlabels.6 = "art/bar.svg"\n'
        config.write_text(text)
        expect(mistake).to_contain_text("no image file")
        logo.parent.mkdir()
        logo.write_text(BAR.format(20))
        hands.die("d6")
        view.press("ArrowRight")
        thin = picture(view)

        # As from a zip: the same size and modified time, but another picture.
        box = hands.field("depth_mm").get_by_role("textbox")
        box.click()
        place, old = box.bounding_box(), logo.stat()
        draft = tmp_path / "draft"
        draft.write_text(BAR.format(90))
        os.utime(draft, ns=(old.st_atime_ns, old.st_mtime_ns))
        with drawn_again(view):
            draft.replace(logo)
        assert share_of(picture(view), "lime") > 1.3 * share_of(thin, "lime")
        with drawn_again(view):
            config.write_text(text.replace("red", "blue"))
        expect(hands.field("color").get_by_role("textbox").last).to_have_value("blue")
        blue = picture(view)
        assert share_of(blue, "blue") > 0.1 and (blue[..., 3] == thin[..., 3]).all(), "it turned"
        expect(box).to_be_focused()
        assert box.bounding_box() == place

        hands.set("mark_scale", "9")
        hands.press(hands.field("mark_scale").get_by_role("button", name="Use"))
        assert 1 <= tables(config)["dice"]["d6"]["mark_scale"] < 2

        # A mould of a die too large for the bed is an error, for only as long as it is too large.
        config.write_text("[dice.d6]\nsize_mm = 90\n[output]\nbed_mm = [50, 50]\n")
        expect(hands.field("mark_scale").get_by_role("textbox")).to_have_value("1")
        hands.button("Download")
        hands.press(page.locator('[data-format="mould"]'))
        expect(page.locator("dialog .refusal")).to_contain_text("bed")
        config.write_text('[dice.d6]\n\ncolr = "<b>lime"\n')
        expect(page.locator("dialog .refusal")).to_have_count(0)
        expect(mistake).to_contain_text("die.toml, line 3There is no such key here. Did you mean")
        expect(mistake.locator("code")).to_have_text('colr = "<b>lime"')
    expect(page.get_by_role("alert").first).to_contain_text("fab serve has stopped")


def drawn_again(view):
    """Waits, after what is done within, for the view's next picture."""
    view.evaluate("(v) => v.addEventListener('drawn', () => console.log('drawn'), { once: true })")
    return view.page.expect_console_message(lambda said: said.text == "drawn")


def test_keeping_one_dies_solution_leaves_the_others_pick(browser, tmp_path):
    config = tmp_path / "pair.toml"
    config.write_text(CORNERS + '[dice.a]\n[dice."b.c"]\n')
    with serving(tmp_path, config) as address, visit(browser, address, **SMALL) as page:
        hands = Mouse(page)
        hands.choose(page.locator(".tabs").get_by_label("Numbers"))
        first, second = (page.get_by_role("group", name=f"Solutions for {n}") for n in ("a", "b.c"))
        hands.write(first.get_by_role("textbox"), "3")
        hands.press(second.get_by_label("Next solution"))
        hands.press(second.get_by_role("button", name="Keep"))
        assert tables(config)["dice"] == {"a": {}, "b.c": {"solution": 2}}
        hands.write(first.get_by_role("textbox"), "99")
        expect(first.get_by_role("textbox")).to_have_value("3")
        expect(page.locator(".stage .unkept")).to_have_text(
            ["Solution 3 for a is not saved yet.Back to 1Keep it"]
        )
        expect(second).to_contain_text("Kept")


def test_words_symbols_and_every_other_key_have_their_controls(browser, tmp_path):
    config = tmp_path / "die.toml"
    config.write_text('[dice.d6]\nfaces = ["A", "A", "B", "C", "D", 7]  # six\n')
    with serving(tmp_path, config) as address, visit(browser, address, **SMALL) as page:
        hands, seen = Mouse(page), set()
        for tab in ("Shape", "Numbers", "Print", "Look"):
            hands.choose(page.locator(".tabs").get_by_label(tab))
            seen |= {*page.locator(".field").evaluate_all("(all) => all.map((f) => f.dataset.key)")}
        assert seen == {each.key for listed in controls().values() for each in listed}

        hands.press(hands.field("symbols").get_by_role("button"))
        hands.write(page.get_by_role("searchbox"), "sword", "Tab")
        hands.press(page.locator('dialog button[title="lucide:sword"]'))
        hands.die("d6")
        hands.choose(page.get_by_label("Face A").last)
        hands.write(page.get_by_label("Text"), "2", "End")
        expect(page.get_by_role("heading", name="Face 2")).to_be_visible()
        page.keyboard.type("0")
        expect(page.get_by_role("heading", name="Face 20")).to_be_visible()
        hands.choose(page.get_by_label("Face 7"))
        hands.set("faces", "30")
        expect(page.get_by_role("heading", name="Face 30")).to_be_visible()
        hands.choose(page.get_by_label("Face B"))
        hands.press(hands.field("text").get_by_role("button", name="sword"))
    assert config.read_text() == (
        '[symbols]\nsword = { image = "lucide:sword" }\n\n'
        '[dice.d6]\nfaces = ["A", "20", "B{sword}", "C", "D", 30]  # six\n'
    )


def test_on_a_tablet_a_finger_moves_a_mark_and_shapes_are_changed(browser, tmp_path):
    config, mesh = tmp_path / "mine" / "die.toml", tmp_path / "brick.stl"
    config.parent.mkdir()
    config.write_text("[dice.d8]  # mine\n")
    trimesh.creation.box([10, 12, 14]).export(mesh)
    tablet = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "color_scheme": "dark"}
    with serving(config.parent, config) as address, visit(browser, address, **tablet) as page:
        hands, finger = Mouse(page), page.context.new_cdp_session(page)
        page.locator(".spread [data-drawn]").tap()
        page.locator(".solo [data-drawn]").tap()
        box = page.locator(".overlay .move").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind, down in [
            ("Start", [0]),
            ("Move", [-30]),
            ("Move", [-40]),
            ("Move", [-8]),
            ("End", []),
        ]:
            touches = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y + d} for d in down]}
            finger.send("Input.dispatchTouchEvent", touches)
        expect(hands.field("shift_mm").locator(".source.own")).to_be_visible()
        hands.settle()
        right, up = tables(config)["dice"]["d8"]["labels"]["8"]["shift_mm"]
        assert abs(right) < 0.05 and 0.2 < up < 0.8

        hands.press(page.locator(".trail").get_by_role("button", name="d8"))
        hands.choose(page.locator(".tabs").get_by_label("Shape"))
        hands.press(hands.field("shape").locator(".chooser"))
        hands.press(page.locator('dialog button[title="d6"]'))
        expect(hands.field("shape").get_by_role("alert")).to_contain_text("No face has the value")
        hands.button("Reset face 8 too")
        expect(page.get_by_label("Name", exact=True)).to_have_value("d6")
        assert config.read_text() == "[dice.d6]  # mine\n"
        hands.give(mesh, "shape")
        expect(page.locator('.rail [data-die="brick"]')).to_be_visible()
        assert tables(config)["dice"]["brick"] == {"shape": "brick.stl"}
        assert page.evaluate("document.documentElement.scrollWidth") == 768


@pytest.mark.parametrize("other", [firefox, webkit])
def test_a_face_is_changed_in_another_browser(other, tmp_path):
    config = tmp_path / "die.toml"
    config.write_text('[dice.d6]\ncolor = "red"\n')
    middle = """
        const view = document.querySelector(".solo [data-drawn] canvas");
        const pixel = view?.getContext("2d").getImageData(view.width / 4, view.width / 2, 1, 1);
        return pixel && pixel.data[%d] > 100 && pixel.data[1] < 100;
    """
    with serving(tmp_path, config) as address, other(tmp_path, address) as page:
        page.click(".spread [data-drawn]")
        page.until(middle % 0)
        page.click('.swatches [aria-label="Blue"]')
        page.until(middle % 2)
        page.click(".solo die-view")
        page.type("textarea", "GO")
        page.until("return document.querySelector('[data-key=text] .source.own')")
        page.until("return document.querySelector('[aria-busy=false] .knob')")
        wanted = '[dice.d6]\ncolor = "#1f4e9e"\nlabels.6 = { text = "GO" }\n'
        page.eventually(lambda: config.read_text() == wanted)
        page.click('[aria-label="Undo"]')
        page.eventually(lambda: "labels" not in config.read_text())
        page.click(".toolbar .primary")
        page.until("return document.querySelector('dialog[open] [data-format=stl]')")
