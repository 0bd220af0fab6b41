from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from fab.outputs import png
from fab.outputs.render import picture
from fab.outputs.render.raster import Samples, planes_through, visible
from tests.judges.pages import pixels

COLOURS = '[every_die]\ncolor = "blue"\nink = "red"\n'


def patches(image, channel):
    """Where that channel stands well above the others: the connected patches, largest first."""
    others = np.delete(image, channel, axis=2).max(axis=2)
    labels, count = ndimage.label(image[..., channel] > others + 50)
    found = [labels == number for number in range(1, count + 1)]
    return sorted(found, key=np.sum, reverse=True)


def test_the_file_is_a_png_with_the_same_bytes_each_time(make_set):
    config = "[dice.d6]\n[dice.d20]"
    ((name, data),) = png.files(make_set(config))
    image = Image.open(BytesIO(data))
    assert (name, image.format, image.width) == ("set.png", "PNG", 1200)
    assert list(png.files(make_set(config))) == [(name, data)]


@pytest.mark.parametrize(
    "keys",
    [
        'shape = "d6"',
        'shape = "d10"',
        'shape = "d12"\nrounding_mm = 0',
        'shape = "d8"\nread = "bottom"',
        'shape = "d4"',
        'shape = "disdyakis dodecahedron"',
    ],
)
def test_the_highest_roll_is_seen_upright_and_unmirrored(make_set, tmp_path, keys):
    highest = max(make_set(f"[dice.a]\n{keys}").dice[0].design.die.rolls)
    # Three discs: the largest at the top left, the next to its right and the smallest below it.
    discs = '<circle r="12"/><circle cx="28" r="10.5"/><circle cy="28" r="9"/>'
    (tmp_path / "discs.svg").write_text(f'<svg viewBox="-15 -15 60 60">{discs}</svg>')
    label = f'labels.{highest} = {{ image = "discs.svg", ink = "lime" }}'
    image = pixels(picture(make_set(f"{COLOURS}[dice.a]\n{keys}\n{label}").dice, 400, 400))
    large, middling, small = (np.argwhere(disc).mean(axis=0) for disc in patches(image, 1)[:3])
    down, right = middling - large
    assert right > abs(down)
    down, right = small - large
    assert down > abs(right)


def test_pips_are_counted_in_their_ink_and_shaded_as_hollows(make_set):
    built = make_set(f'{COLOURS}[dice.d6]\nmarks = "pips"\nfaces = [0, 0, 0, 0, 0, 5]')
    image = pixels(picture(built.dice, 400, 400))
    pips = patches(image, 0)
    assert len(pips) == 5
    for pip in pips:
        columns, reds = np.nonzero(pip)[1], image[pip, 0]
        # The light is on the left, so the right of a hollow is the brighter side.
        assert reds[columns > columns.mean()].mean() > reds[columns < columns.mean()].mean() + 5


def test_sizes_are_true_and_dice_stay_apart_inside_the_frame(make_set):
    cubes = "".join(f"[dice.a{size}]\nsize_mm = {size}\n" for size in (10, 20, 30))
    built = make_set(f'{COLOURS}shape = "d6"\nmarks = "none"\nrounding_mm = 0\n{cubes}')
    areas = [each.sum() for each in patches(pixels(picture(built.dice, 600, 300)), 2)]
    assert np.sqrt(areas) / np.sqrt(areas[-1]) == pytest.approx([3, 2, 1], rel=0.02)
    for count, width, height in [(1, 64, 64), (5, 120, 400), (40, 400, 250)]:
        dice = patches(pixels(picture((built.dice * 14)[:count], width, height)), 2)
        assert len(dice) == count
        assert sum(each.sum() - each[2:-2, 2:-2].sum() for each in dice) == 0


def test_ivory_and_black_stand_out_and_cast_shadows(make_set):
    for colour in ("ivory", "black"):
        built = make_set(f'[dice.d6]\nmarks = "none"\ncolor = "{colour}"')
        grey = pixels(picture(built.dice, 200, 200)).mean(axis=2)
        top, side, paper, shade = grey[80, 100], grey[145, 90], grey[15, 100], grey[135, 168]
        assert abs(top - paper) > 20
        assert top - side > 6
        assert paper - shade > 20


def test_the_nearest_triangle_wins_each_pixel():
    corners = np.random.default_rng(2).uniform((1, 1, 0.1), (39, 29, 0.9), (25, 3, 3))
    seen = visible(corners.T, np.zeros(25, dtype=bool), 40, 30).ravel()
    y, x = np.divmod(np.arange(1200), 40)
    flat = np.concatenate([corners[..., :2], np.ones((25, 3, 1))], axis=2)
    weights = np.stack([x, y, np.ones(1200)], axis=1) @ np.linalg.inv(flat)
    nearness = (weights * corners[:, None, :, 2]).sum(axis=2) * (weights >= 0).all(axis=2)
    covered = seen >= 0
    assert covered.tolist() == (nearness.max(axis=0) > 0).tolist()
    assert seen[covered].tolist() == nearness.argmax(axis=0)[covered].tolist()
    blended = Samples(seen, x, y).on(planes_through(corners.T, corners.T[2:])[0])[covered]
    assert np.allclose(blended, nearness.max(axis=0)[covered], atol=1e-4)
    in_front = visible(corners.T, np.arange(25) == 3, 40, 30).ravel()
    assert in_front.tolist() == np.where(nearness[3] > 0, 3, seen).tolist()
