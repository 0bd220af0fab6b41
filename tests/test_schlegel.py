"""Schlegel diagrams, read back from their SVG."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from fab import make
from fab.model import REROLL, Die
from fab.paper.schlegel import schlegel_svg
from fab.solids import find_reading, find_solid
from fab.solids.catalogue import member_name, members
from tests.judges.folding import polygon, runs


def die_of(shape, read=None, value=lambda site: site + 1):
    solid = find_solid(shape)
    reading = find_reading(solid, read)
    return Die(shape, solid, reading, tuple(map(value, range(len(reading.sites)))))


class Diagram:
    """Its regions are the drawn faces, then the outside if that is a face too."""

    def __init__(self, die):
        self.root = ElementTree.fromstring(schlegel_svg(die))
        self.rings = [runs(path, 0)[0] for path in self.all("face")]
        self.faces = [polygon(ring) for ring in self.rings]
        self.whole = shapely.union_all(self.faces)
        self.regions = list(self.faces)
        if len(self.faces) < len(die.solid.polyhedron.faces):
            self.regions.append(self.whole.buffer(1000) - self.whole)

    def all(self, role):
        return [each for each in self.root.iter() if each.get("class") == role]

    def place(self, element):
        return shapely.Point(
            float(element.get("x") or element.get("cx")),
            -float(element.get("y") or element.get("cy")),
        )

    def within(self, region, role):
        return [each for each in self.all(role) if region.contains(self.place(each))]

    def roll(self, region):
        [text] = self.within(region, "roll")
        return int(text.text)


def touch(a, b):
    return a is not b and a.boundary.intersection(b.boundary).length > 0


@pytest.mark.parametrize("shape", [*(member_name(*each) for each in members()), "d198", "d200"])
def test_faces_tile_the_diagram_and_every_value_is_shown(shape):
    die = die_of(shape)
    diagram = Diagram(die)
    assert len(diagram.regions) == len(die.solid.polyhedron.faces)
    assert all(face.is_valid and face.exterior.is_ccw for face in diagram.faces)
    assert sum(face.area for face in diagram.faces) == pytest.approx(diagram.whole.area)
    values = diagram.all("value")
    assert sorted(int(text.text) for text in values) == sorted(die.values)
    assert min(float(text.get("font-size")) for text in values) > (8 if len(values) <= 60 else 3)
    assert not any(each.get("id") for each in diagram.root.iter())


def test_the_d15s_pips_add_up_to_its_rolls_and_can_be_read():
    diagram = Diagram(make("d15").built.dice[0].design.die)
    pips = {region: len(diagram.within(region, "pip")) for region in diagram.regions}
    rolls = [diagram.roll(region) for region in diagram.regions]
    assert rolls == [pips[a] + sum(pips[b] for b in pips if touch(a, b)) for a in diagram.regions]
    assert sorted(rolls) == sorted([*range(1, 16)] * 2)
    assert min(float(text.get("font-size")) for text in diagram.all("roll")) > 16


@pytest.mark.parametrize("read", ["top corners", "top edges"])
def test_pips_on_corners_and_edges_add_up_to_each_faces_roll(read):
    diagram = Diagram(die_of("d6", read, lambda site: site * 5 % 7))
    pips = [diagram.place(pip) for pip in diagram.all("pip")]
    for region in diagram.regions:
        assert diagram.roll(region) == sum(region.boundary.distance(pip) < 15 for pip in pips)


def test_it_is_seen_from_outside(make_set):
    diagram = Diagram(make_set("[dice.d20]").dice[0].design.die)
    face = {int(diagram.within(each, "value")[0].text): each for each in diagram.regions}
    usual = {1: (13, 19, 7), 2: (20, 18, 12), 3: (17, 19, 16), 4: (14, 11, 18)}
    for value, neighbours in usual.items():
        if face[value] in diagram.faces:
            shared = [face[value].boundary & face[other].boundary for other in neighbours]
            assert shapely.LinearRing([edge.centroid for edge in shared]).is_ccw


def test_words_rerolls_and_large_counts_are_written_out():
    words = ("two\nlines", "\x01", REROLL, -3, "x" * 100, "")
    shown = Diagram(die_of("d6", value=words.__getitem__)).all("value")
    assert {text.text for text in shown} == {"two lines", " ", "↻", "-3", "x" * 100, None}
    crowded = Diagram(die_of("d12", "top and neighbors", lambda site: site))
    assert [text.text for text in crowded.all("value")] == ["10", "11"]
    assert len(crowded.all("pip")) == np.arange(10).sum()


def test_it_does_not_load_reportlab():
    code = "import sys, fab.paper.schlegel; sys.exit('reportlab' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
