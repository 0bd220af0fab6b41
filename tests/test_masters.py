"""What the STL holds: the pose, the fins and the bumpers, measured from the written bytes."""

import random
from itertools import pairwise

import numpy as np
import pytest
import shapely
import trimesh
from manifold3d import Manifold, OpType
from msgspec.structs import replace

from fab.geometry.pose import point_down_turn, resting_turn
from fab.model import Mesh, Pip
from fab.outputs.stl import stl_bytes
from fab.solids.catalogue import member_name, members
from tests.judges.meshes import as_manifold, written
from tests.judges.slicers import complaints

FINS = 'supports = "fins"'
BUMPERS = "bumpers = true"
LAYER_MM = 0.05


@pytest.fixture
def make_shape(make_die):
    return lambda shape, *keys: make_die(f'shape = "{shape}"', *keys)


def as_printed(die):
    """The written master, and the rotation and lift that took the die there from its own axes."""
    design, body, mesh = die.design, die.body, written(die)
    finned = design.making.supports == "fins"
    turn = point_down_turn(design.blank.body) if finned else resting_turn(design)
    # The marks' corners are in both meshes, so the commonest lift between the two is the true one.
    probes = (body.vertices @ turn.T)[:: len(body.vertices) // 30 + 1]
    offsets = (mesh.vertices[:, None] - probes).reshape(-1, 3)
    lifts = offsets[np.abs(offsets[:, :2]).max(axis=1) < 1e-4, 2]
    lift = lifts[(np.abs(lifts[:, None] - lifts) < 1e-4).sum(axis=1).argmax()]
    return as_manifold(mesh), np.column_stack([turn, (0, 0, lift)])


def mark_spaces(design):
    """A prism round each mark, from its floor to just in front of it."""
    spaces = []
    for artwork in design.artworks:
        for mark in artwork.marks:
            pip = isinstance(mark, Pip)
            area = shapely.Point(mark.x, mark.y).buffer(mark.radius) if pip else mark.outline
            outline = shapely.get_coordinates(area.convex_hull.buffer(0.02).simplify(0.005))
            ends = [artwork.frame.to_space(outline, depth) for depth in (mark.depth + 0.02, -0.01)]
            spaces.append(Manifold.hull_points(np.concatenate(ends)))
    return Manifold.batch_boolean(spaces, OpType.Add)


def covered_volume(die):
    """What the master has in or just in front of the marks, that the bare die has not."""
    master, placing = as_printed(die)
    body, spaces = as_manifold(die.body), mark_spaces(die.design)
    return abs((master ^ spaces.transform(placing)).volume() - (body ^ spaces).volume())


def layers(master, thickness=LAYER_MM):
    top = master.bounding_box()[5]
    return [(z, master.slice(z)) for z in np.arange(thickness / 2, top, thickness)]


def islands(master, allowed):
    """The height of each piece of a layer that has nothing under it, and is not in `allowed`."""
    found = []
    for (_, below), (height, layer) in pairwise(layers(master)):
        loose = [piece for piece in layer.decompose() if (piece ^ below).is_empty()]
        found += [height for piece in loose if not (piece - allowed.slice(height)).is_empty()]
    return found


def faults(dice, folder):
    for number, die in enumerate(dice):
        (folder / f"{number}.stl").write_bytes(stl_bytes(die.master))
    return complaints(sorted(folder.glob("*.stl")))


@pytest.mark.parametrize("shape", ["d4", "d6", "d10", "d20", "coin", "shard", "tetartoid"])
def test_a_plain_die_lies_on_a_face_that_it_can_land_on(make_shape, shape):
    die = make_shape(shape)
    mesh = written(die)
    on_bed = (mesh.triangles[:, :, 2] == 0).all(axis=1)
    assert mesh.bounds[0, 2] == 0
    assert mesh.bounds[1, 2] <= die.design.blank.size_mm + 1e-4
    assert (
        mesh.area_faces[on_bed].sum()
        > die.design.blank.body.areas[die.design.die.reading.rests[0]] / 3
    )
    assert mesh.volume == pytest.approx(die.figures.volume_mm3, rel=1e-5)


def test_the_cube_is_square_to_the_axes_with_one_pip_on_the_bed(make_shape):
    mesh = written(make_shape("d6", 'marks = "pips"'))
    assert mesh.extents == pytest.approx([16, 16, 16])
    first_layer = as_manifold(mesh).slice(0.1)
    assert first_layer.num_contour() == 2


@pytest.mark.parametrize("keys", ["", f"rounding_mm = 0\n{BUMPERS}"])
@pytest.mark.parametrize("shape", ["d4", "d6", "d8", "d10", "d00", "d12", "d20", "d30", "shard"])
def test_nothing_starts_in_mid_air_outside_the_marks(make_shape, shape, keys):
    die = make_shape(shape, FINS, keys)
    master, placing = as_printed(die)
    assert islands(master, mark_spaces(die.design).transform(placing)) == []


def test_the_search_for_islands_finds_a_die_cut_from_its_fins(make_shape):
    die = make_shape("d6", FINS, "rounding_mm = 0")
    master, placing = as_printed(die)
    gap = Manifold.cube((50, 50, 0.5), center=True).translate((0, 0, 3))
    assert islands(master - gap, mark_spaces(die.design).transform(placing)) == [
        pytest.approx(3.275)
    ]


@pytest.mark.parametrize("shape", ["d4", "d12", "d20", "d30"])
def test_fins_stand_on_a_base_and_trap_no_resin(make_shape, shape):
    die = make_shape(shape, FINS, 'marks = "none"')
    mesh = written(die)
    sliced = [layer for _, layer in layers(as_manifold(mesh), 0.25)]
    base = shapely.Polygon(sliced[0].to_polygons()[0])
    assert mesh.bounds[0, 2] == 0
    assert base.contains(shapely.Point(mesh.center_mass[:2]).buffer(4))
    rings = [shapely.LinearRing(ring) for layer in sliced for ring in layer.to_polygons()]
    assert all(ring.is_ccw or shapely.Polygon(ring).area < 1 for ring in rings)


@pytest.mark.parametrize("contact", [0.1, 0.3, 0.8])
def test_fins_meet_the_die_at_the_asked_width(make_shape, contact):
    mesh = written(make_shape("d8", FINS, "rounding_mm = 0", f"fin_contact_mm = {contact}"))
    # On the octahedron an edge rises at 45 degrees along x, from the point 5 mm above the bed.
    probe = Manifold.cube((0.01, 4, 0.01), center=True).translate((5, 0, 9.8))
    _, left, _, _, right, _ = (as_manifold(mesh) ^ probe).bounding_box()
    assert right - left == pytest.approx(contact, abs=0.005)


@pytest.mark.parametrize("finish", ["rounding_mm = 0", "rounding_mm = 1", "chamfer_mm = 0.5"])
@pytest.mark.parametrize("shape", ["d4", "d6", "d20"])
def test_bumpers_hold_each_face_level_and_sand_away_to_the_exact_die(make_shape, shape, finish):
    die = make_shape(shape, BUMPERS, finish)
    printed, placing = as_printed(die)
    master = printed.translate(-placing[:, 3]).transform(
        np.column_stack([placing[:, :3].T, [0] * 3])
    )
    body = as_manifold(die.body)
    assert master.volume() > body.volume() + 0.1
    corners = np.array(master.to_mesh64().vert_properties)
    sanded = master
    for normal, offset in zip(die.design.blank.body.normals, die.design.blank.body.offsets):
        heights = corners @ normal - offset
        assert heights.max() == pytest.approx(0.25, abs=1e-3)
        on_paper = corners[heights > 0.249]
        assert np.linalg.norm(on_paper.mean(axis=0) - (offset + 0.25) * normal) < 1
        sanded = sanded.trim_by_plane(-normal, -offset)
    assert sanded.volume() == pytest.approx(body.volume(), abs=0.02)


def test_bumpers_make_one_body_with_no_collapsed_triangles(make_set, tmp_path):
    dice = "".join(f"[dice.{shape}]\n" for shape in ("d4", "d6", "d10", "d20"))
    built = make_set(f"[every_die]\n{BUMPERS}\nrounding_mm = 0\n{dice}")
    assert faults(built.dice, tmp_path) == []


def test_every_family_fuses_into_one_body_with_its_marks_clear(make_shape, tmp_path):
    choose = random.Random(5).choice
    finishes = ["rounding_mm = 0.3", "rounding_mm = 0", "rounding_mm = 0\nchamfer_mm = 0.2"]
    extras = [FINS, f"{FINS}\n{BUMPERS}", f"{FINS}\nfin_contact_mm = 2"]
    dice = []
    for family, count in members():
        # A plain letter is in the way as a numeral is, and much quicker to cut.
        faces = f"faces = {['H'] * count}" if count > 20 else ""
        dice.append(make_shape(member_name(family, count), choose(finishes), choose(extras), faces))
    assert faults(dice, tmp_path) == []
    assert max(map(covered_volume, dice)) < 0.01


@pytest.mark.parametrize(
    ("shape", "keys"),
    [
        ("d4", "fin_contact_mm = 2"),
        ("d20", "fin_contact_mm = 2\nrounding_mm = 0"),
        ("d6", "clip_corners_mm = 2"),
        ("d6", 'read = "top corners"\nrolls_like = "d6"'),
        ("d12", "size_mm = 5"),
        ("d8", "size_mm = 200"),
        ("brick.stl", ""),
    ],
)
def test_awkward_masters(make_shape, tmp_path, shape, keys):
    brick = trimesh.creation.box((1, 1.3, 1.9))
    brick.apply_transform([[1, 0.2, 0, 0], [0, 1, 0.1, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    brick.export(tmp_path / "brick.stl")
    die = make_shape(shape, FINS, BUMPERS, keys)
    assert faults([die], tmp_path) == []
    assert covered_volume(die) < 0.01 * (die.design.blank.size_mm / 20) ** 2


def test_the_search_for_covered_marks_finds_a_filled_pip(make_shape):
    die = make_shape("d6", FINS, 'marks = "pips"')
    artwork = die.design.artworks[0]
    centre = artwork.frame.to_space(np.array([artwork.marks[0].x, artwork.marks[0].y]), 0.5)
    master, placing = as_printed(die)
    plugged = (
        (master + Manifold.sphere(1).translate(centre).transform(placing))
        .simplify(1e-3)
        .to_mesh64()
    )
    damaged = Mesh(np.array(plugged.vert_properties), np.array(plugged.tri_verts, dtype=np.int64))
    assert (
        covered_volume(replace(die, parts=(*die.parts[:-1], replace(die.parts[-1], mesh=damaged))))
        > 0.5
    )


def test_the_same_master_has_the_same_bytes(make_shape):
    first, second = (make_shape("d10", FINS, BUMPERS) for _ in range(2))
    assert stl_bytes(first.master) == stl_bytes(second.master)
