"""Each of the build's checks passes a sound die, and fails on one damaged in its own way."""

from functools import cache

import numpy as np
import pytest
import shapely
import trimesh
from msgspec.structs import replace
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely import affinity

from fab import make
from fab.chances.distribution import Distribution
from fab.chances.notation import parse_target
from fab.geometry.mesh import engrave
from fab.model import Artwork, Engraving, Frame, Goal, Mesh, Part, Pip
from fab.pipeline.originals import LoadedOriginals
from fab.solids.surface import components, weld
from fab.verify import check_die, check_master, check_total, read_back
from tests.judges.meshes import as_trimesh

D20 = 'shape = "d20"'
DRAFTED = 'shape = "d20"\ndraft_degrees = 8'
PIPPED = 'shape = "d6"\nmarks = "pips"\nrolls_like = "d6"\nfaces = [1, 2, 3, 4, 5, 6]'


@pytest.fixture(scope="module")
def die(tmp_path_factory):
    @cache
    def built(keys):
        config = tmp_path_factory.mktemp("verify") / "set.toml"
        config.write_text(f"[dice.a]\n{keys}")
        return make(config).built.dice[0]

    return built


def with_body(built, body):
    return (replace(built.parts[0], mesh=body), *built.parts[1:])


def failures(design, mesh):
    return {c.name: c.detail for c in check_die(design, mesh)[0] if not c.passed}


def misreadings(design, mesh):
    goal = design.die.target and Goal(design.die.target)
    _, checks = read_back(design, check_die(design, mesh)[2], LoadedOriginals(), goal)
    return {c.name: c.detail for c in checks if not c.passed}


def face_of(design, value):
    site = design.die.values.index(value)
    return next(f for f, art in enumerate(design.artworks) if art.marks[0].site == site)


def with_art(design, face, **changes):
    artworks = list(design.artworks)
    artworks[face] = replace(artworks[face], **changes)
    return replace(design, artworks=tuple(artworks))


def with_mark(design, value, change):
    face = face_of(design, value)
    first, *rest = design.artworks[face].marks
    return with_art(design, face, marks=(*change(first), *rest))


def redrawn(draw):
    return lambda mark: [replace(mark, outline=draw(mark.outline))]


def turned(degrees):
    return redrawn(lambda shape: affinity.rotate(shape, degrees, origin=(0, 0)))


MIRRORED = redrawn(lambda shape: affinity.scale(shape, -1, 1, origin=(0, 0)))
HOLELESS = redrawn(lambda s: shapely.MultiPolygon([shapely.Polygon(p.exterior) for p in s.geoms]))
DOTLESS = redrawn(lambda s: shapely.MultiPolygon([max(s.geoms, key=lambda part: part.area)]))


@pytest.mark.parametrize(
    "keys",
    [
        D20,
        DRAFTED,
        PIPPED,
        'shape = "d4"',
        'shape = "d4"\nread = "bottom edge"',
        'shape = "d4"\nmarks = "pips"',
        'shape = "d00"\nlabels.00 = ""\nlabels.10 = { depth_mm = 1.5 }',
        'shape = "d6"\nmarks = "pips"\nlabels.1 = "A"\nlabels.2 = { depth_mm = 0.4 }',
        'shape = "d6"\nread = "top corners"\nrolls_like = "d6"',
        'shape = "d8"\nmarks = "none"\nrounding_mm = 0',
        'shape = "d10"\nchamfer_mm = 0.5\nclip_corners_mm = 1.5',
        'shape = "d6"\nsize_mm = 400',
        'shape = "triakis tetrahedron"',
    ],
)
def test_sound_dice_pass_with_the_figures_that_trimesh_finds(die, keys):
    built = die(keys)
    checks, figures, _ = check_die(built.design, built.parts)
    assert [check for check in checks if not check.passed] == []
    judge = as_trimesh(built.body)
    assert figures.volume_mm3 == pytest.approx(judge.volume, rel=1e-6)
    off_centre = 1000 * np.linalg.norm(judge.center_mass)
    assert figures.off_centre_open_um == pytest.approx(off_centre, abs=0.01)
    assert figures.off_centre_inked_um < 0.01
    assert check_master(built.master).passed


@pytest.mark.parametrize("keys", [D20, DRAFTED])
@pytest.mark.parametrize(
    ("value", "change"),
    [
        (7, lambda mark: []),
        (1, MIRRORED),
        (3, MIRRORED),
        (8, turned(180)),
        (2, turned(120)),
        (5, turned(4)),
        (4, HOLELESS),
        (6, DOTLESS),
        (11, redrawn(lambda shape: affinity.translate(shape, 0.1, 0))),
        (12, lambda mark: [replace(mark, depth=mark.depth - 0.05)]),
        (1, lambda mark: [mark, Pip(-2.2, 0, 0.3, 0.2, mark.ink, mark.site)]),
    ],
)
def test_a_wrong_engraving_fails(die, keys, value, change):
    design = die(keys).design
    found = failures(design, engrave(with_mark(design, value, change)))
    assert list(found) == ["marks"]
    assert f"the face for {value} " in found["marks"]


def test_swapped_numerals_fail(die):
    design = die(D20).design
    six, nine = face_of(design, 6), face_of(design, 9)
    swapped = with_art(design, six, marks=design.artworks[nine].marks)
    swapped = with_art(swapped, nine, marks=design.artworks[six].marks)
    assert "not engraved with its outline" in failures(design, engrave(swapped))["marks"]
    # The mesh now matches its plan, but the plan is wrong.
    assert "where it would not be read" in misreadings(swapped, engrave(swapped))["reading"]


def test_a_left_handed_frame_fails_though_the_mesh_follows_it(die):
    design = die(D20).design
    face = face_of(design, 7)
    frame = design.artworks[face].frame
    left_handed = with_art(design, face, frame=Frame(frame.origin, frame.axes * [[-1], [1], [1]]))
    assert "for 7" in failures(left_handed, engrave(with_mark(design, 7, MIRRORED)))["marks"]


def test_a_value_left_out_of_the_plan_fails(die):
    design = with_mark(die(D20).design, 13, lambda mark: [])
    assert misreadings(design, engrave(design)) == {"reading": "the 13 is not shown"}


def test_a_d4s_numerals_must_be_at_their_own_corners(die):
    design = die('shape = "d4"').design
    marks = design.artworks[0].marks
    moved = tuple(replace(mark, site=marks[i - 1].site) for i, mark in enumerate(marks))
    design = with_art(design, 0, marks=moved)
    assert "each other's places" in misreadings(design, engrave(design))["reading"]


@pytest.mark.parametrize(
    "change",
    [
        lambda pip: [],
        lambda pip: [replace(pip, x=pip.x + 0.1)],
        lambda pip: [replace(pip, radius=pip.radius - 0.1)],
        lambda pip: [replace(pip, depth=pip.depth / 2)],
        lambda pip: [
            Engraving(
                shapely.MultiPolygon([shapely.Point(pip.x, pip.y).buffer(pip.radius)]),
                pip.depth,
                pip.ink,
                pip.site,
            )
        ],
    ],
)
def test_pips_are_counted_from_the_mesh(die, change):
    design = die(PIPPED).design
    mesh = engrave(with_mark(design, 5, change))
    assert "4 of its 5 pips" in failures(design, mesh)["marks"]
    assert misreadings(design, mesh)["rolls"] == "4 comes up with chance 1/3, where d6 has 1/6"


def test_a_plan_with_too_few_pips_fails(die):
    design = with_mark(die(PIPPED).design, 6, lambda pip: [])
    assert misreadings(design, engrave(design))["reading"] == "the 6 shows 5 pips"


def squares(design, depths):
    """A cube with a 10 mm square pocket in each face that has a depth, 3 mm from its edges."""
    square = shapely.MultiPolygon([shapely.box(-5, -5, 5, 5)])
    artworks = [
        Artwork(art.frame, (replace(art.marks[0], outline=square, depth=depths.get(face, 0.5)),))
        for face, art in enumerate(design.artworks)
    ]
    return replace(design, artworks=tuple(artworks))


@pytest.mark.parametrize(
    ("first", "second", "meet"),
    [(2.5, 2.5, False), (9, 2.9, False), (3.5, 3.2, True), (17, 1, True)],
)
def test_pockets_fail_only_if_they_really_meet(die, first, second, meet):
    design = die('shape = "d6"').design
    design = squares(design, {0: first, design.blank.body.neighbors[0][0]: second})
    mesh = engrave(design)
    assert as_trimesh(mesh[0].mesh).is_watertight
    assert ("pockets" in failures(design, mesh)) == meet


def holed(vertices, triangles):
    return vertices, triangles[1:]


def one_flipped(vertices, triangles):
    return vertices, np.vstack([triangles[:1, ::-1], triangles[1:]])


def inside_out(vertices, triangles):
    return vertices, triangles[:, ::-1]


def doubled(vertices, triangles):
    return vertices, np.vstack([triangles, triangles[:1]])


def with_void(vertices, triangles):
    void = trimesh.creation.box([1, 1, 1])
    faces = void.faces[:, ::-1] + len(vertices)
    return np.vstack([vertices, void.vertices]), np.vstack([triangles, faces])


def finer_than_float32(vertices, triangles):
    a, b, _ = triangles[0]
    vertices = vertices.astype(np.float32).astype(float)
    vertices[a] = vertices[b] * (1 + 1e-10)
    return vertices, triangles


def with_sliver(vertices, triangles):
    """Closed, with one triangle whose three corners are in line."""
    (a, b, c), new = triangles[0], len(vertices)
    vertices = np.round(vertices * 4096) / 4096
    split = [(a, new, c), (new, b, c), (a, b, new)]
    return np.vstack([vertices, vertices[[a, b]].mean(axis=0)]), np.vstack([split, triangles[1:]])


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (holed, "1 hole with 3 open edges"),
        (one_flipped, "flipped triangles along 3 edges"),
        (inside_out, "inside out"),
        (doubled, "3 edges shared by more than two"),
        (with_void, "2 pieces"),
        (finer_than_float32, "2 triangles with no area"),
        (with_sliver, "1 triangle with no area"),
    ],
)
def test_a_broken_body_is_named(die, damage, named):
    built = die(D20)
    body = Mesh(*damage(built.body.vertices, built.body.triangles))
    assert named in failures(built.design, with_body(built, body))["closed"]
    assert not check_master(body).passed
    assert named in check_master(body).detail


def test_open_or_missing_ink_fails(die):
    built = die(D20)
    ((colour, ink),) = built.inks.items()
    torn = Part("ink", colour, Mesh(*holed(ink.vertices, ink.triangles)))
    assert "1 hole" in failures(built.design, (built.parts[0], torn))["ink"]
    assert list(failures(built.design, built.parts[:1])) == ["ink"]


@pytest.mark.parametrize("scale", [(1, 1, 1.001), (0.999, 0.999, 0.999)])
def test_faces_out_of_place_fail(die, scale):
    built = die(PIPPED)
    body = Mesh(built.body.vertices * scale, built.body.triangles)
    assert "faces" in failures(built.design, with_body(built, body))


def test_the_wrong_rounding_fails(die):
    design = die(PIPPED).design
    sharp = engrave(replace(design, blank=replace(design.blank, rounding_mm=0)))
    assert list(failures(design, sharp)) == ["faces"]


def test_totals_are_exact(die):
    cube = die(PIPPED).design.die
    cookies = replace(cube, values=(1, 2, 2, 3, 3, 4))
    cream = replace(cube, values=(1, 3, 4, 5, 6, 8))
    two_d6 = parse_target("2d6")
    check, total = check_total([cookies, cream], two_d6, [])
    assert check.passed
    assert total == two_d6.distribution
    check, _ = check_total([cookies, cube], two_d6, [])
    assert not check.passed
    assert check.detail == "3 comes up with chance 1/12, where 2d6 has 1/18"
    check, total = check_total([cube], parse_target("d5"), [6])
    assert check.passed
    assert total == Distribution.of(range(1, 6))
    words = replace(cube, values=tuple("abcdef"))
    assert not check_total([cube, words], parse_target("d6"), [])[0].passed


def test_components_agree_with_scipy():
    rng = np.random.default_rng(0)
    for count in rng.integers(1, 400, 60):
        links = rng.integers(0, count, (2, rng.integers(0, 2 * count)))
        graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(count, count))
        pieces, labels = connected_components(graph, directed=False)
        ours = components(count, links)
        assert ours.max() + 1 == pieces == len(set(zip(ours, labels)))


def test_a_shuffled_soup_welds_to_the_mass_that_trimesh_finds():
    rng = np.random.default_rng(1)
    judge = trimesh.convex.convex_hull(rng.normal(size=(60, 3)) * (1, 2, 3) + 5)
    soup = rng.permutation(judge.triangles).reshape(-1, 3)
    surface = weld(soup, np.arange(len(soup)).reshape(-1, 3))
    assert (surface.leaks, surface.bodies, surface.euler_characteristic) == ((), 1, 2)
    assert surface.moment / surface.volume == pytest.approx(judge.center_mass, abs=1e-5)
    inertia = np.trace(surface.spread) * np.eye(3) - surface.spread
    assert inertia == pytest.approx(judge.moment_inertia / judge.volume, abs=1e-5)


@pytest.mark.parametrize("rounding", [0, 0.15])
def test_uneven_blanks_pass_though_their_corners_were_merged(make_set, tmp_path, rounding):
    rng = np.random.default_rng(2)
    for trial in range(6):
        points = trimesh.unitize(rng.normal(size=(12, 3))) * (12, 10, 9)
        # Each corner is split in two, nearer together than fab tells apart.
        points = np.vstack([points, points + rng.normal(0, 2e-5, points.shape)])
        trimesh.convex.convex_hull(points).export(tmp_path / f"{trial}.off")
        keys = f'shape = "{trial}.off"\nmarks = "none"\nrounding_mm = {rounding}'
        assert all(check.passed for check in make_set(f"[dice.a]\n{keys}").dice[0].checks)
