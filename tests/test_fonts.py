import ctypes
import os
import random
from io import BytesIO
from zipfile import ZipFile

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection

from fab.art.text import installed
from fab.art.text.fonts import load_font
from fab.art.text.runs import runs
from fab.art.text.shaping import text_outline
from fab.config.loading import load
from fab.errors import BadInput
from fab.pipeline.remembering import Memory
from fab.server.watching import named_files


def bar_font(width=100, weight=400, family="Bar", style="Regular", flavor=None):
    """Its I is a bar, 700 units high."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 700), (width, 700), (width, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder([".notdef", "I"])
    builder.setupCharacterMap({ord("I"): "I"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "I": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (500, 0), "I": (500, 0)})
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": family, "styleName": style})
    builder.setupOS2(usWeightClass=weight)
    builder.setupPost()
    builder.font.flavor = flavor
    return builder.font


@pytest.fixture
def engraved_width(make_die):
    """Of the bar on a die, in the font's units."""

    def width(*lines):
        die = make_die('shape="d6"', f"faces={['I'] * 6}", *lines)
        left, bottom, right, top = die.design.artworks[0].engravings[0].outline.bounds
        sides = sorted([right - left, top - bottom])
        return pytest.approx(700 * sides[0] / sides[1], abs=2)

    return width


@pytest.fixture
def collection(tmp_path):
    fonts = TTCollection()
    fonts.fonts = [
        bar_font(),
        bar_font(300, 700, "Post", "Bold"),
        bar_font(200, 700, style="Bold"),
    ]
    fonts.save(tmp_path / "bar.ttc")


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_is_engraved(tmp_path, engraved_width, flavor):
    bar_font(flavor=flavor).save(tmp_path / f"bar.{flavor}")
    assert engraved_width(f'font="bar.{flavor}"') == 100


@pytest.mark.parametrize(
    ("lines", "width"),
    [
        (['font="bar.ttc"'], 100),
        (['font="bar.ttc"', "font_weight=700"], 200),
        (['font="bar.ttc#Post"'], 300),
        (['font="bar.ttc#bar bold"'], 200),
        (['font="bar.ttc#Regular"'], 100),
    ],
)
def test_any_face_of_a_collection(collection, engraved_width, lines, width):
    assert engraved_width(*lines) == width


def test_the_designer_follows_a_font_that_is_named_with_its_face(tmp_path):
    config, font, memory, areas = tmp_path / "a.toml", tmp_path / "bar.ttf", Memory(), []
    config.write_text(f'[dice.d6]\nfaces = {["I"] * 6}\nfont = "bar.ttf#Regular"')
    for width in (100, 200):
        bar_font(width).save(font)
        areas.append(memory.make_set(load(config)).dice[0].design.artworks[0].marks[0].area)
    assert areas[1] == pytest.approx(2 * areas[0], rel=0.02)
    assert list(named_files({"font": "bar.ttf#Regular"}, tmp_path)) == [font]


def test_a_collection_says_what_it_has(collection, engraved_width):
    with pytest.raises(BadInput, match="It has Bar Regular, Post Bold, Bar Bold"):
        engraved_width('font="bar.ttc#Zigzag"')
    with pytest.raises(BadInput, match=r"no weight 900\. It has 400, 700"):
        engraved_width('font="bar.ttc"', "font_weight=900")


def test_a_zip_is_to_be_unzipped(tmp_path, engraved_width):
    with ZipFile(tmp_path / "bar.zip", "w") as archive, archive.open("bar.ttf", "w") as file:
        bar_font().save(data := BytesIO())
        file.write(data.getvalue())
    with pytest.raises(BadInput, match=r"font: bar\.zip is a zip file.*Unzip it"):
        engraved_width('font="bar.zip"')


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_damaged_or_huge_web_font_is_refused(tmp_path, flavor):
    bar_font(flavor=flavor).save(path := tmp_path / f"bar.{flavor}")
    data = path.read_bytes()
    path.write_bytes(data[:-60])
    with pytest.raises(BadInput, match="is damaged"):
        load_font(str(path))
    path.write_bytes(data[:16] + (2_000_000_000).to_bytes(4) + data[20:])
    with pytest.raises(BadInput, match="2,000,000,000 bytes of font"):
        load_font(str(path))


def test_a_font_replaced_with_the_same_time_and_size_is_read_again(tmp_path, engraved_width):
    bar_font(100).save(path := tmp_path / "bar.ttf")
    before = path.stat()
    assert engraved_width('font="bar.ttf"') == 100
    bar_font(200).save(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size and engraved_width('font="bar.ttf"') == 200


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("Windows Own", "Microsoft/Windows/Fonts"),
        ("Mac Asset", "AssetsV2/com_apple_MobileAsset_Font7/3f9a.asset/AssetData"),
    ],
)
def test_fonts_are_found_where_windows_and_macos_keep_them(tmp_path, monkeypatch, name, folder):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path := tmp_path / "Zoë [1]"))
    monkeypatch.setattr(installed, "_MAC_LIBRARY", tmp_path)
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "empty.ttf").touch()
    bar_font(family=name).save(tmp_path / folder / "X.TTF")
    assert text_outline("I", load_font(name), 0, 1e-3).area == pytest.approx(0.07)


def test_the_families_on_offer_have_digits():
    assert {"Cinzel", "Liberation Serif", "Overpass"} <= set(installed.families())


def shown(line):
    """From left to right."""
    return "".join(text[::-1] if leftward else text for text, leftward in runs(line))


@pytest.mark.parametrize(
    ("line", "wanted"),
    [("ب 1+2", "2+1 ب"), ("ب 50%", "%50 ب"), ("א $5", "$5 א"), ("א (b)", ")b( א")],
)
def test_right_to_left_text_is_in_unicodes_order(line, wanted):
    """Brackets in a leftward run are mirrored later, as it is shaped."""
    assert shown(line) == wanted


def test_random_lines_are_in_the_order_that_fribidi_gives():
    """The library comes with librsvg, which other tests use."""
    fribidi, chance, either_way = ctypes.CDLL("libfribidi.so.0"), random.Random(3), 0x40
    for _ in range(300):
        line = "".join(chance.choices("abאבبت12٣+%$,() ", k=8))
        order, base = (ctypes.c_int * 8)(), ctypes.c_uint(either_way)
        assert fribidi.fribidi_log2vis(line, 8, ctypes.byref(base), None, None, order, None)
        assert shown(line) == "".join(line[place] for place in order), line
