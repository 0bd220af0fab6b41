"""Sound dice are read back as themselves, and as nothing else."""

import random

import numpy as np
import pytest
import shapely

import fab
from fab.pipeline.originals import LoadedOriginals
from fab.verify import check_die
from fab.verify.boundaries import boundary_of
from fab.verify.recognition import Reader
from tests.trials import fonts, sound_fonts

TURNED_I = {"text": "i", "sign": True, "turn_degrees": 180}
TINY_AND_SIGNED = {"scale": 0.53, "sign": True}
SYMBOLS = {"s": "lucide:sword", "t": {"image": "lucide:shield", "invert": True}}


@pytest.mark.parametrize(
    "die",
    [
        {"shape": "d10", "thicken_mm": 0.9, "size_mm": 18, "faces": [6, 9] * 5},
        {"shape": "d00", "letter_spacing": -0.3, "numeral_turn_degrees": 90},
        {"shape": "d20", "font": "Cinzel", "font_weight": 400, "size_mm": 14},
        {"shape": "d20", "size_mm": 400, "draft_degrees": 12, "underline": "bar"},
        {"shape": "d4", "underline": "none", "labels": {"4": {"sign": True, "whole_face": True}}},
        {"shape": "d8", "underline": "bar", "labels": {"4": TURNED_I}, "draft_degrees": 9},
        {"shape": "d6", "labels": {"4": {"text": "_", "sign": True}}, "font": "Liberation Serif"},
        {"shape": "d48", "font": "Cinzel", "underline": "bar", "labels": {"1": TINY_AND_SIGNED}},
        {"shape": "d4", "read": "bottom edge", "faces": [6, 9, "reroll", "up"]},
        {"shape": "d6", "faces": ["{s}{t}", "{s} x2", "6{t}", "9{t}", "{s}\nHIT\nME", " "]},
        {"shape": "d6", "faces": ["אב 12", "ab גד", "سلام", "−", "+", "·"], "font": "DejaVu Sans"},
        {
            "shape": "d8",
            "labels": {"8": {"image": "lucide:sword", "sign": True, "turn_degrees": 70}},
        },
        {"shape": "d10", "labels": {"6": {"invert": True}, "9": {"text": "{s}", "invert": True}}},
        {"shape": "d6", "marks": "pips", "pip_shape": "t", "relief": "raised", "size_mm": 30},
    ],
    ids=str,
)
def test_awkward_marks_raise_no_false_alarm(die):
    (built,) = fab.make({"symbols": SYMBOLS, "dice": {"a": die}}).built.dice
    assert "reading" in [check.name for check in built.checks if check.passed]


def test_a_sample_of_fonts_raises_no_false_alarm():
    tally = sound_fonts.trial(random.Random(3).sample(fonts.installed_for_tests(), 16))
    assert not tally.faults and tally.accepted >= 12, str(tally)


@pytest.mark.parametrize("style", [{}, {"font": "Cinzel", "thicken_mm": 0.3, "draft_degrees": 5}])
def test_each_face_reads_as_its_own_value_alone(style):
    faces = [0, 1, 3, 6, 8, 18, 81, 11]
    (built,) = fab.make({"dice": {"d8": {"faces": faces} | style}}).built.dice
    design = built.design
    reader = Reader(design.art, LoadedOriginals())
    for (site, _), showing in check_die(design, built.parts)[2].items():
        read = [v for v in faces if reader.sees(showing, design.art.elements(design.die, v))]
        assert read == [design.die.values[site]]


def test_boundaries_measure_as_shapely_does():
    chance = np.random.default_rng(4)
    for _ in range(20):
        area = shapely.union_all(shapely.buffer(shapely.points(chance.normal(size=(6, 2))), 0.7))
        boundary, point = boundary_of(area), complex(*chance.normal(size=2))
        size, centre, _ = boundary.moments
        assert (size, centre) == pytest.approx((area.area, complex(*area.centroid.coords[0])))
        assert boundary.area.equals(area)
        gap = area.boundary.distance(shapely.Point(point.real, point.imag))
        assert boundary.near(np.array([point]), gap + 1e-4)
        assert not boundary.near(np.array([point]), 0.99 * gap)
