"""Stickers and face images, as other programs read them."""

import json
from collections import Counter
from io import BytesIO

import numpy as np
import pdfplumber
import pytest
import shapely
from PIL import Image
from scipy import ndimage

import fab
from fab.errors import BadInput, Unmet
from fab.outputs import face_images, sticker_pdf
from tests.judges.pages import MM_A_POINT, pdf_pixels

RED, BLUE, GREEN = (204, 0, 0), (0, 0, 204), (0, 204, 0)
COLOURS = {"color": "#cc0000", "ink": "#0000cc"}


def built(keys, **output):
    return fab.make({"dice": {"die": COLOURS | keys}, "output": output}).built


def stickers(dice):
    [(name, data)] = sticker_pdf.files(dice)
    assert name == "dice.stickers.pdf"
    return data


def read_stickers(data):
    """For each page, its cut lines and its patches of bleed in millimetres, and its words."""
    with pdfplumber.open(BytesIO(data)) as document:
        for page in document.pages:
            paths = page.curves + page.rects
            cuts, bleeds = (
                [
                    shapely.Polygon(np.array(each["pts"]) * MM_A_POINT)
                    for each in paths
                    if wanted(each)
                ]
                for wanted in (
                    lambda each: each["stroke"],
                    lambda each: each["fill"] and each["non_stroking_color"] == (0.8, 0, 0),
                )
            )
            yield cuts, bleeds, page.chars


def blobs(pixels, colour):
    """Thin lines are not counted."""
    return ndimage.label(ndimage.binary_erosion((pixels[..., :3] == colour).all(axis=2)))[1]


@pytest.mark.parametrize(
    ("keys", "count", "area"),
    [
        ({"shape": "d6", "size_mm": 19, "rounding_mm": 0}, 6, 19**2),
        ({"shape": "d6", "size_mm": 16, "rounding_mm": 1}, 6, 14**2),
        ({"shape": "d6", "rounding_mm": 0, "round_corners": 1}, 6, np.pi * 8**2),
        ({"shape": "d8", "size_mm": 20, "rounding_mm": 0}, 8, 600 * 3**0.5 / 4),
    ],
)
def test_each_sticker_is_its_faces_flat_with_bleed(keys, count, area):
    [(cuts, bleeds, _)] = read_stickers(stickers(built(keys)))
    assert [cut.area for cut in cuts] == pytest.approx([area] * count, rel=0.003)
    for cut, bleed in zip(cuts, bleeds, strict=True):
        assert bleed.contains(cut.buffer(1.45))
        assert sum(bleed.intersects(other) for other in bleeds) == 1


def test_the_letters_put_opposite_numbers_on_opposite_faces():
    [(cuts, _, chars)] = read_stickers(stickers(built({"shape": "d6"})))
    grey = [each for each in chars if each["non_stroking_color"] == (0.4, 0.4, 0.4)]
    for own, opposite, cut in zip("ABCDEF", "FEDCBA", cuts):
        places = [
            shapely.Point(each["x0"] * MM_A_POINT, each["bottom"] * MM_A_POINT) for each in grey
        ]
        beside = {each["text"] for each, at in zip(grey, places) if cut.distance(at) < 4.5}
        assert beside == set("ABCDEF") - {own, opposite}


def test_stickers_carry_every_pip_in_its_ink():
    page = pdf_pixels(stickers(built({"shape": "d6", "marks": "pips"})), 150)
    assert blobs(page, BLUE) == 21


def test_copies_fill_the_pages():
    pages = list(read_stickers(stickers(built({"shape": "d6"}, paper_copies=30))))
    assert sum(len(cuts) for cuts, _, _ in pages) == 180
    assert len(pages) <= 5
    assert all(shapely.box(7, 7, 203, 290).contains(bleeds).all() for _, bleeds, _ in pages)


def test_a_sticker_larger_than_the_page_is_refused():
    with pytest.raises(Unmet, match=r"output\.paper: a sticker for die"):
        stickers(built({"shape": "d6", "size_mm": 220}))


def images(dice):
    return {name: np.array(Image.open(BytesIO(data))) for name, data in face_images.files(dice)}


def test_images_are_square_and_follow_the_jsons_faces(tmp_path):
    dice = {"a/b": COLOURS | {"shape": "d6", "marks": "pips", "faces": [5, 0, 3, 3, 8, 1]}}
    fab.build({"dice": dice, "output": {"face_pixels": 200}}, tmp_path, "faces,json")
    faces = json.loads((tmp_path / "dice.json").read_text(encoding="utf-8"))["dice"][0]["faces"]
    for number, value in enumerate(faces, 1):
        pixels = np.array(Image.open(tmp_path / f"a_b.face-{number}.png"))
        assert pixels.shape == (200, 200, 4)
        assert (pixels[..., 3] == 255).all()
        assert blobs(pixels, BLUE) == value


@pytest.mark.parametrize(("read", "end"), [("top corner", min), ("bottom edge", max)])
def test_a_d4s_images_are_four_faces_each_turned_to_its_value(read, end):
    inks = {1: RED, 2: BLUE, 3: GREEN, 4: (204, 204, 0)}
    labels = {str(value): {"ink": f"#{bytes(ink).hex()}"} for value, ink in inks.items()}
    dice = built({"shape": "d4", "read": read, "color": "white", "labels": labels}, face_pixels=160)
    seen = Counter()
    for value, pixels in zip(dice.dice[0].design.die.values, images(dice).values(), strict=True):
        rows = {
            each: np.nonzero((pixels[..., :3] == ink).all(axis=2))[0] for each, ink in inks.items()
        }
        heights = {each: found.mean() for each, found in rows.items() if len(found)}
        assert end(heights, key=heights.get) == value
        assert pixels[0, 0, 3] == 0
        seen[frozenset(heights)] += 1
    assert len(seen) == 4


def test_an_image_is_not_mirrored():
    (pixels, *_) = images(built({"shape": "d6", "faces": ["L"] * 6}, face_pixels=100)).values()
    rows, columns = np.nonzero((pixels[..., :3] == BLUE).all(axis=2))
    assert columns.mean() < (columns.min() + columns.max()) / 2 - 2
    assert rows.mean() > (rows.min() + rows.max()) / 2 + 2


@pytest.mark.parametrize(("key", "amount"), [("face_pixels", 2049), ("paper_copies", 201)])
def test_the_limits(key, amount):
    with pytest.raises(BadInput, match=key):
        built({"shape": "d6"}, **{key: amount})
