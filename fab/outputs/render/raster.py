"""Which triangle is seen at each pixel, and values that vary across triangles.

Touching fresh memory costs more than the arithmetic here. So there is one large array, and the
rest of the work is done a band of rows at a time.
"""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fab.arrays import Floats, Ints

Singles = NDArray[np.float32]

_KEY_BITS = 31
_BAND_PIXELS = 40_000


class Samples(Struct, frozen=True, eq=False):
    """Points of the image, and the triangle that each shows."""

    triangles: Ints
    x: Singles
    y: Singles

    def only(self, chosen: Ints) -> "Samples":
        return Samples(self.triangles.take(chosen), self.x.take(chosen), self.y.take(chosen))

    def on(self, planes: Singles) -> Singles:
        """The value at each, from its triangle's column of `planes`."""
        across, down, at_origin = planes.take(self.triangles, axis=1)
        return across * self.x + down * self.y + at_origin


def doubled_areas(corners: Floats) -> Floats:
    """Of (2+, 3, T) corners. Negative for triangles that face the viewer, as y runs down."""
    (ax, bx), (ay, by) = corners[:2, 1:] - corners[:2, :1]
    return ax * by - ay * bx


def planes_through(corners: Floats, values: Floats) -> Singles:
    """(n, 3, T) a, b and c such that ax + by + c gives the (n, 3, T) values at the corners."""
    (ax, bx), (ay, by) = (corners[:2, 1:] - corners[:2, :1]) / doubled_areas(corners)
    rise_a, rise_b = values[:, 1] - values[:, 0], values[:, 2] - values[:, 0]
    across, down = rise_a * by - rise_b * ay, rise_b * ax - rise_a * bx
    at_origin = values[:, 0] - across * corners[0, 0] - down * corners[1, 0]
    return np.stack([across, down, at_origin], axis=1, dtype=np.float32)


def _runs(starts: Ints, counts: Ints) -> Ints:
    """`counts` consecutive integers from each of `starts`, end to end."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def _spans(corners: Floats, chosen: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The chosen triangles cut into rows: for each, its triangle, y, first x and length."""
    x, y = corners[:2].take(chosen, axis=2)
    order = y.argsort(axis=0) * len(chosen) + np.arange(len(chosen))
    x, y = x.take(order), y.take(order)
    # The long side, then the upper and the lower of the other two.
    tails, heads = [0, 0, 1], [2, 1, 2]
    slopes = (x[heads] - x[tails]) / np.maximum(y[heads] - y[tails], 1e-6)
    sides = np.stack([slopes, x[tails] - slopes * y[tails]])
    levels = np.ceil(y).astype(np.int64)
    counts = np.diff(levels, axis=0).ravel()
    rows, halves = _runs(levels[:2].ravel(), counts), np.arange(len(counts)).repeat(counts)
    long, short = (
        np.ceil(slope.take(halves) * rows + start.take(halves)).astype(np.int64)
        for slope, start in (sides[:, [0, 0]], sides[:, 1:])
    )
    some = np.flatnonzero(long != short)
    long, short = long.take(some), short.take(some)
    owners = np.tile(chosen, 2).take(halves.take(some))
    return owners, rows.take(some), np.minimum(long, short), abs(long - short)


def _filled(keys: Ints, starts: Ints, lengths: Ints, size: int) -> NDArray[np.int32]:
    """The key at each pixel, or 0, from spans that do not overlap."""
    order = starts.argsort()
    ends = np.column_stack([starts.take(order), (starts + lengths).take(order)]).ravel()
    changes = np.outer(keys.take(order), (1, -1)).ravel().astype(np.int32)
    filled = np.zeros(size + 1, dtype=np.int32)
    np.add.at(filled, np.maximum.accumulate(ends), changes)
    return np.cumsum(filled, dtype=np.int32, out=filled)[:-1]


def visible(
    corners: Floats, outer: NDArray[np.bool_], width: int, height: int
) -> NDArray[np.int32]:
    """(height, width) the nearest triangle at each pixel, or -1.

    `corners` (3, 3, T) hold x and y inside the image, and nearness. Nothing hides the `outer`
    triangles, which cover most of a die, so only the others are compared by nearness.
    """
    # Nearness in the high bits and the triangle in the low, so that one maximum settles both.
    bits = len(outer).bit_length()
    nearest = 2 ** (_KEY_BITS - bits) - 1
    owners, y, left, lengths = _spans(corners, np.flatnonzero(outer))
    seen = _filled(nearest << bits | owners + 1, y * width + left, lengths, width * height)

    owners, y, left, lengths = _spans(corners, np.flatnonzero(~outer))
    levels = (corners[2:] - corners[2].min()) * (nearest / (np.ptp(corners[2]) or 1))
    across, down, at_origin = planes_through(corners, levels)[0].take(owners, axis=1)
    firsts, starts = across * left + down * y + at_origin, y * width + left
    for spans in np.array_split(np.arange(len(owners)), 1 + lengths.sum() // _BAND_PIXELS):
        counts = lengths.take(spans)
        steps, spans = _runs(0 * counts, counts), spans.repeat(counts)
        level = (firsts.take(spans) + across.take(spans) * steps).clip(0, nearest - 1)
        keys = level.astype(np.int32) << bits | (owners.take(spans) + 1).astype(np.int32)
        np.maximum.at(seen, starts.take(spans) + steps, keys)
    seen &= 2**bits - 1
    seen -= 1
    return seen.reshape(height, width)


def reduced(
    seen: NDArray[np.int32], fine: int, shade: Callable[[Samples], NDArray[np.uint32]]
) -> NDArray[np.uint32]:
    """RGBA for each `fine` by `fine` square of `seen`. One within one triangle is shaded once."""
    height, width = (side // fine for side in seen.shape)
    rgba = np.zeros((height, width), dtype=np.uint32)
    steps = [(down, across) for down in range(fine) for across in range(fine)]
    band = 1 + _BAND_PIXELS // width
    for top in range(0, height, band):
        part, pixels = seen[top * fine : (top + band) * fine], rgba[top : top + band].reshape(-1)
        first, *others = layers = [part[down::fine, across::fine].ravel() for down, across in steps]
        is_mixed = np.logical_or.reduce([other != first for other in others])
        plain, mixed = np.flatnonzero(~is_mixed & (first >= 0)), np.flatnonzero(is_mixed)
        places = np.concatenate([plain, *[mixed] * len(steps)])
        y = places // width
        corners = fine * np.array([y + top, places - y * width], dtype=np.float32)
        corners[:, : len(plain)] += (fine - 1) / 2
        corners[:, len(plain) :] += np.array(steps, np.float32).T.repeat(len(mixed), axis=1)
        triangles = [first.take(plain), *(layer.take(mixed) for layer in layers)]
        shades = shade(Samples(np.concatenate(triangles, dtype=np.int64), *corners[::-1]))

        totals = shades[len(plain) :].view(np.uint8).reshape(len(steps), -1).sum(0, np.uint16)
        pixels[plain] = shades[: len(plain)]
        pixels[mixed] = ((totals + len(steps) // 2) // len(steps)).astype(np.uint8).view(np.uint32)
    return rgba
