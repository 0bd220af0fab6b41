"""Text, pips and edges, with a test for each fault that other dice tools show."""

import re

import numpy as np
import pytest
import shapely
import trimesh

import fab
from fab import outline
from fab.art import strokes
from fab.art.fineness import fineness
from fab.art.motifs import Motifs
from fab.art.text.fonts import load_font
from fab.art.text.runs import runs
from fab.art.text.shaping import text_outline
from fab.errors import BadInput, Unmet
from fab.geometry.triangulation import triangulate
from fab.model import Artwork, Engraving
from tests.judges import reading
from tests.judges.meshes import written

SIX = 'shape="d6"'


def marks(die, value):
    values = die.design.die.values
    return [m for face in die.design.artworks for m in face.marks if values[m.site] == value]


def shape_of(die, value):
    return marks(die, value)[0].outline


def height(shape):
    return shape.bounds[3] - shape.bounds[1]


def test_a_missing_character_is_named_with_its_font(make_die):
    with pytest.raises(BadInput, match=r"Overpass.*龍.*U\+9F8D"):
        make_die(SIX, 'labels.6="龍"')


def test_a_missing_font_is_never_replaced(make_die):
    with pytest.raises(BadInput, match='Did you mean "Cinzel"'):
        make_die(SIX, 'font="Cinzell"')


@pytest.mark.parametrize(
    "content", [b"", b"not a font", reading.OVERPASS.read_bytes()[:3000]], ids=len
)
def test_a_damaged_font_is_refused(make_die, tmp_path, content):
    (tmp_path / "a.ttf").write_bytes(content)
    with pytest.raises(BadInput, match="font"):
        make_die(SIX, 'font="a.ttf"')


@pytest.mark.parametrize("key", ["mark_scale", "labels.20.scale"])
@pytest.mark.parametrize("kind", ["numbers", "pips"])
def test_marks_set_too_large_give_the_largest_size_that_fits(make_die, key, kind):
    keys = ('shape="d20"', "size_mm=30", f'marks="{kind}"')
    with pytest.raises(Unmet, match="largest") as caught:
        make_die(*keys, f"{key}=3")
    largest = float(re.search(r"fits is ([\d.]+)", caught.value.remedy)[1])
    assert written(make_die(*keys, f"{key}={largest}")).euler_number == 2
    with pytest.raises(Unmet):
        make_die(*keys, f"{key}={largest + 0.02}")


def test_overlapping_contours_keep_the_hole_in_the_4(make_die):
    die = make_die(SIX)
    assert [len(part.interiors) for part in shape_of(die, 4).geoms] == [1]
    assert sorted(reading.numerals(face)[0] for face in reading.faces_of(die, 6)) == [*"123456"]


def test_letters_that_touch_become_one_outline(make_die):
    die = make_die(SIX, 'labels.1="WWW"', "letter_spacing=-0.15")
    assert len(shape_of(die, 1).geoms) == 1 and written(die).is_volume


@pytest.mark.parametrize("spacing", [-0.05, 0, 0.6])
def test_spaced_text_stays_centred(make_die, spacing):
    shape = shape_of(make_die(SIX, 'labels.1="HOH"', f"letter_spacing={spacing}"), 1)
    assert np.reshape(shape.bounds, (2, 2)).mean(axis=0) == pytest.approx([0, 0], abs=0.05)


def test_numerals_are_one_size_and_true_on_a_skewed_solid(make_die):
    die = make_die('shape="twisted trapezohedron"', "proportions={length=1.8, twist=0.3}")
    assert np.ptp([height(shape_of(die, value)) for value in (3, 8, 10)]) < 0.05
    found = [text for face in reading.faces_of(die, 12) for text in reading.numerals(face)]
    assert {"2", "3", "4", "5", "7", "12"} <= set(found)


@pytest.mark.parametrize(
    ("shape", "faces", "signed"),
    [("d6", None, []), ("d20", None, [6, 9]), ("d00", None, []), ("d6", [1, 3, 4, 5, 6, 8], [6]),
     ("d12", [1, 2, 3, 4, 5, 6] * 2, [6, 6]), ("d6", [9, 16, 18, 19, 30, 48], [9]),
     ("d100", None, [6, 9, 16, 18, 19, 61, 66, 68, 81, 86, 89, 91, 98, 99])],
)  # fmt: skip
def test_only_numbers_that_could_be_misread_get_a_sign(make_die, shape, faces, signed):
    die = make_die(f'shape="{shape}"', f"faces={faces}" if faces else "")
    digits = die.design.die.solid.digits
    values = sorted(die.design.die.values)
    assert [v for v in values if len(shape_of(die, v).geoms) > max(digits, len(str(v)))] == signed


def test_the_sign_may_be_a_bar_or_nothing(make_die):
    figure, bar = shape_of(make_die('shape="d10"', 'underline="bar"'), 9).geoms
    assert min(figure.bounds[3], bar.bounds[3]) < max(figure.bounds[1], bar.bounds[1])
    assert len(shape_of(make_die('shape="d10"', 'underline="none"'), 9).geoms) == 1


def test_a_label_has_its_own_scale_shift_turn_depth_and_ink(make_die):
    plain = shape_of(make_die(SIX), 1)
    label = 'labels.1={scale=0.5, shift_mm=[2, -1], turn_degrees=90, depth_mm=1.2, ink="red"}'
    die = make_die(SIX, label)
    wanted = shapely.affinity.affine_transform(plain, [0, -0.5, 0.5, 0, 2, -1])
    assert shape_of(die, 1).hausdorff_distance(wanted) < 0.02
    depths = [depth for face in reading.faces_of(die, 6) for _, depth in face.pockets]
    assert sorted(depths) == pytest.approx([0.7] * 5 + [1.2], abs=1e-4)
    assert set(die.inks) == {"#ffffff", "#ff0000"}


def test_a_label_for_no_face_is_refused_unless_another_die_has_it(make_set):
    make_set('[every_die]\nlabels.20="X"\n[dice.d6]\n[dice.d20]')
    with pytest.raises(BadInput, match=r"dice\.d6\.labels\.20"):
        make_set('[dice.d6]\nlabels.20="X"\n[dice.d20]\nlabels.20="X"')


def test_weight_and_thickening_widen_the_strokes(make_die):
    def stroke(*keys):
        return make_die(SIX, *keys).design.thinnest_stroke_mm

    assert stroke("font_weight=300") < stroke('font="Overpass Medium"') < stroke()
    assert stroke("thicken_mm=0.3") == pytest.approx(stroke() + 0.3, abs=0.03)
    with pytest.raises(BadInput, match="100 to 900"):
        stroke("font_weight=1000")


def test_thickening_that_fills_a_counter_is_refused(make_die):
    with pytest.raises(Unmet, match="run together"):
        make_die(SIX, "thicken_mm=2.5")


def test_a_label_may_have_an_empty_line(make_die):
    low, high = sorted(
        part.centroid.y for part in shape_of(make_die(SIX, 'labels.1="I\\n\\nI"'), 1).geoms
    )
    assert low == pytest.approx(-high)


def test_an_installed_family_gives_its_upright_bold():
    def area(name):
        return text_outline("R", load_font(name), 0, 1e-3).area

    assert area("liberation serif") == area("Liberation Serif:style=Bold")
    assert area("Liberation Serif Regular") < area("Liberation Serif Bold")
    assert area("Liberation Serif Bold Italic") != area("Liberation Serif Bold")


def test_arabic_letters_join():
    assert len(text_outline("سلم", load_font("DejaVu Sans"), 0, 1e-3).geoms) == 1


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("אב 12", [("12", False), ("אב ", True)]),
        ("a אב גד b", [("a ", False), ("אב גד", True), (" ", False), ("b", False)]),
        ("१२ab", [("१२", False), ("ab", False)]),
        ("١٢", [("١٢", False)]),
    ],
)
def test_digits_keep_their_order_in_any_script(line, wanted):
    assert runs(line) == wanted


def test_lines_are_stacked_and_centred():
    upper, lower = sorted(
        text_outline("H\nI", load_font(None), 0, 1e-3).geoms, key=lambda part: -part.area
    )
    assert upper.bounds[1] > lower.bounds[3] and upper.centroid.x == pytest.approx(
        lower.centroid.x, abs=1e-3
    )


def test_the_d4_can_be_read_along_its_bottom_edge(make_die):
    design = make_die('shape="d4"', 'read="bottom edge"').design
    for site, table in enumerate(design.die.reading.rests):
        down = design.blank.body.normals[table]
        for face in set(range(4)) - {table}:
            art = design.artworks[face]
            lowest = max(
                art.marks,
                key=lambda m: art.frame.to_space(np.array(m.outline.centroid.coords[0])) @ down,
            )
            assert lowest.site == site


def test_fineness_measures_a_known_comb():
    comb = shapely.union_all(
        [shapely.box(0, 0, 5, 1), shapely.box(0, 0, 0.3, 4), shapely.box(0.8, 0, 2, 4)]
    )
    turned = outline.moved(outline.polygons(comb), (1, 2), outline.turning(0.4))
    assert fineness([Artwork(None, (Engraving(turned, 1, "", 0),))]) == pytest.approx((0.3, 0.5))


def test_fineness_is_that_of_the_balanced_pips(make_die):
    die = make_die(SIX, 'marks="pips"', "balance_mass=true")
    areas = [plan.area for face in reading.faces_of(die, 6) for plan, _ in face.pockets]
    assert die.design.thinnest_stroke_mm == pytest.approx(2 * (min(areas) / np.pi) ** 0.5, abs=0.02)


def test_fine_marks_are_noted_for_filament_but_not_resin(make_set):
    text = '[dice.d20]\nfont="Liberation Serif"\n'
    assert "too fine for a 0.4 mm nozzle" in make_set(text).dice[0].notes[0]
    assert not make_set(f'{text}[output]\nprinter="resin"').dice[0].notes


@pytest.mark.parametrize("shape", ["d4", "d6", "d10", "d20"])
def test_rounded_edges_are_within_a_hundredth_of_a_millimetre(make_die, shape):
    die = make_die(f'shape="{shape}"', "rounding_mm=1.5", 'marks="none"')
    mesh, _ = fab.FinishedDie(die).parts
    core = trimesh.convex.convex_hull(die.design.blank.finished.inset(1.5).vertices)
    points = np.concatenate([mesh.triangles_center, mesh.vertices[mesh.edges_unique].mean(axis=1)])
    gaps = trimesh.proximity.closest_point_naive(core, points)[1]
    assert 1.49 <= gaps.min() <= gaps.max() < 1.5 + 1e-6


@pytest.mark.parametrize("size", [8, 13, 16, 19, 27, 150])
def test_a_numerals_curves_are_within_a_hundredth_of_a_millimetre(make_die, size):
    design = make_die('shape="d10"').design
    figure = Motifs().of(design.art.elements(design.die, 0)[0].content, "0")
    true = outline.moved(figure.draw(1e-6), (0, 0), size * 0.6)
    engraved = strokes._sized(figure, size * 0.6, 0)
    points = shapely.points(shapely.get_coordinates(true))
    assert shapely.distance(points, engraved.boundary).max() < 0.01


def test_triangles_cover_a_region_with_holes_and_leave_no_sliver():
    chance = np.random.default_rng(3)
    for _ in range(20):
        # Boxes on one baseline are what ear clipping makes slivers of.
        boxes = [shapely.box(x, 0, x + 0.5, chance.uniform(0.5, 2)) for x in range(-4, 4)]
        region = shapely.box(-6, -3, 6, 3) - shapely.union_all(boxes)
        rings = outline.rings(outline.moved(region, (0, 0), outline.turning(chance.uniform(0, 6))))
        areas = shapely.area(shapely.polygons(np.concatenate(rings)[triangulate(rings)]))
        assert areas.sum() == pytest.approx(region.area) and areas.min() > 1e-4


def test_chamfers_clips_and_insets_have_their_exact_volumes(make_die):
    def volume(*keys):
        return written(make_die(SIX, 'marks="none"', *keys)).volume

    assert volume("clip_corners_mm=3") == pytest.approx(16**3 - 8 * 27 / 6)
    assert volume("chamfer_mm=1") == pytest.approx(16**3 - 6 * 16 + 6)
    assert volume("inset_mm=1", "rounding_mm=0") == pytest.approx(14**3)


@pytest.mark.parametrize(
    "key", ["rounding_mm", "chamfer_mm", "clip_corners_mm", "inset_mm", "depth_mm"]
)
def test_an_amount_that_destroys_the_die_is_refused(make_die, key):
    with pytest.raises(Unmet, match=key):
        make_die(SIX, f"{key}=20")


def test_draft_narrows_the_floor_and_still_takes_ink(make_die):
    die = make_die('shape="d12"', "draft_degrees=8")
    body, inks = fab.FinishedDie(die).parts
    blank = written(make_die('shape="d12"', 'marks="none"'))
    assert inks["#ffffff"].is_volume
    assert body.volume + inks["#ffffff"].volume == pytest.approx(blank.volume)
    leaning = np.isclose(
        body.face_normals @ die.design.blank.body.normals[0], np.sin(np.radians(8)), atol=0.01
    )
    assert body.area_faces[leaning].sum() > 5
    with pytest.raises(Unmet, match="at most"):
        make_die('shape="d20"', "draft_degrees=30")


def test_a_logo_is_whole_and_unmirrored_on_every_face(make_die, tmp_path):
    # A right-angled triangle, whose sides run short, middle, long when taken anticlockwise.
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0V3H4z"/></svg>'
    )
    die = make_die(SIX, f"faces={['x'] * 6}", 'labels.x="a.svg"')
    for face in reading.faces_of(die, 6):
        ((plan, _),) = face.pockets
        (corners,) = outline.rings(plan.simplify(0.1, preserve_topology=False))
        sides = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
        sides = sides[sides > 0.05]  # Cleaning blunts the sharpest tip by a hair.
        assert np.roll(sides, -sides.argmin()) / sides.max() == pytest.approx(
            [0.6, 0.8, 1], abs=0.01
        )


def test_contours_that_touch_at_a_corner_give_a_sound_die(make_die, tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h5v5H0zM5 5h5v5H5z"/></svg>'
    )
    die = make_die(SIX, 'labels.1="a.svg"')
    assert shapely.minimum_clearance(shape_of(die, 1)) > 1e-3 and written(die).is_volume


def test_contours_fill_by_the_nonzero_rule():
    square = np.array([(0, 0), (4, 0), (4, 4), (0, 4)], dtype=float)
    assert outline.fill([square, square + 2]).area == 28
    assert outline.fill([square, square[::-1] / 2 + 1]).area == 12
