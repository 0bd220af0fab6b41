"""What a picture is drawn on: nothing, a colour that fills the page, or paper in uneven light."""

import numpy as np
from msgspec import Struct
from PIL import Image

from fab.art.pictures.photo import Lighting, border_lighting, sheet_lighting
from fab.art.pictures.pixels import FULL, HALF, Box, Levels, channels, difference

Rgb = tuple[int, ...]

WHITE: Rgb = (FULL, FULL, FULL)
_BLACK: Rgb = (0, 0, 0)
_SAMPLE_PIXELS = 200
# Differences of colour, out of 255.
_SAME, _UNSEEN, _GRAIN, _PALE = 4, 18, 40, 90
# Shares of the page's border.
_EVEN, _WHITE_PAGE, _COLOURED_PAGE = 0.72, 0.15, 0.5
_BORDER_COLOURS = 6


class Background(Struct, frozen=True, eq=False):
    colour: Rgb
    fills_page: bool = False
    shading: Image.Image | None = None
    """Its colour across the page, where that varies, as in a photo. Transparent off the sheet."""

    @property
    def noise(self) -> int:
        """What differs from it by no more than this is not ink."""
        return _GRAIN if self.shading else _UNSEEN

    def behind(self, image: Image.Image, box: Box) -> Levels:
        """The (3, rows, columns) colours of a part of the page, on this and in even light."""
        page = Image.new("RGB", image.size, self.colour)
        page.paste(image, mask=image)
        if not self.shading:
            return channels(page)
        part = np.multiply(box, self.shading.size * 2).tolist()
        *light, sheet = (
            np.array(band.resize(image.size, Image.Resampling.BILINEAR, part), np.float32)
            for band in self.shading.split()
        )
        # Ink dims with the paper under it. The offset keeps a black page from dividing by 0.
        colour = np.array(self.colour, np.float32)[:, None, None]
        gain = (colour + _GRAIN) / (np.array(light) + _GRAIN)
        even = (channels(page) + np.float32(_GRAIN)) * gain - _GRAIN
        return np.where(sheet > HALF, even, colour).clip(0, FULL).astype(np.uint8)

    def distance(self, colours: Levels) -> Levels:
        return difference(colours, np.array(self.colour, np.uint8)[:, None, None])


def find_background(page: Image.Image) -> Background:
    # This misses the outermost pixels, as a page's edge may cut through them.
    sample = channels(page.resize((_SAMPLE_PIXELS,) * 2, Image.Resampling.NEAREST))
    colours, opacity = sample[:3], sample[3]
    if opacity.min() < FULL - _SAME:
        darkness = (FULL - colours.min(axis=0)) * (opacity / FULL)
        white = (opacity > HALF) & (darkness <= _UNSEEN)
        # A white icon is meant for a dark page.
        pale = darkness.max() < _PALE and white.sum() > (darkness > _UNSEEN).sum()
        return Background(_BLACK if pale else WHITE)
    border = np.concatenate([colours[:, 0], colours[:, -1], colours[..., 0], colours[..., -1]], 1)
    shares = _commonest(border)
    if sum(shares.values()) < _EVEN:
        return _lit(sheet_lighting(page) or border_lighting(page)) or Background(WHITE)
    white = sum(share for colour, share in shares.items() if min(colour) >= FULL - _UNSEEN)
    colour, share = next(iter(shares.items()))
    corners = difference(colours[:, [0, 0, -1, -1], [0, -1, 0, -1]], np.array([colour], np.uint8).T)
    # One half of a flag is no background.
    if white < _WHITE_PAGE and share >= _COLOURED_PAGE and (corners <= _GRAIN).sum() > 2:
        # An even, dark table may lie all round a photographed sheet.
        table = max(colour) < HALF and _lit(sheet_lighting(page))
        return table or Background(colour, fills_page=True)
    return Background(WHITE)


def _commonest(border: Levels) -> dict[Rgb, float]:
    """The border's main colours and their shares. Steps of a gradient count as one, at most."""
    left, shares = border, dict[Rgb, float]()
    while left.size and len(shares) < _BORDER_COLOURS:
        colours, counts = np.unique(left, axis=1, return_counts=True)
        colour = colours[:, [counts.argmax()]]
        apart = difference(left, colour)
        shares[tuple(colour.ravel().tolist())] = (apart <= _SAME).sum() / border.shape[1]
        left = left[:, apart > _GRAIN]
    return shares


def _lit(lighting: Lighting | None) -> Background | None:
    if not lighting:
        return None
    light, sheet = lighting
    colour = tuple(np.median(light[:, sheet], axis=1).astype(int).tolist())
    return Background(colour, shading=Image.fromarray(np.dstack([*light, sheet * np.uint8(FULL)])))
