import os
import random
from base64 import b64encode

import numpy as np
import pytest
import shapely
from PIL import Image

from fab import limits
from fab.art.pictures import load_picture
from fab.config.files import EXAMPLES
from fab.errors import BadInput
from tests.judges.logos import mismatch

LOGOS = sorted((EXAMPLES / "configs/logos").glob("*.svg"))
SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
FLAG = '<path d="M10 10H70L50 30 70 50H25V90H10Z"/>'
DOT = 'cx="75" cy="75" r="15"'
ZIGZAG = 'd="M15 80 30 25 55 70 62 20 85 50" fill="none" stroke="black" stroke-width="9"'
PENTAGRAM = 'd="M50 5 77 90 5 37H95L23 90Z"'


def logo_outline(path, tolerance=1 / 2000, invert=False):
    return load_picture(path, invert=invert).outline(tolerance)


def same(one, other):
    return (one ^ other).area < 0.005 * one.area


def svg(body, page='viewBox="0 0 100 100"'):
    return f"<svg {SPACES} {page}>{body}</svg>"


@pytest.fixture
def save(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "logo.svg"
        path.write_bytes(text.encode(encoding))
        return path

    return write


DRAWINGS = {
    "nonzero": f"<path {PENTAGRAM}/>",
    "even-odd": f'<g fill-rule="evenodd"><path {PENTAGRAM}/></g>',
    "shapes": '<rect x="5" y="5" width="40" height="20" rx="30"/><ellipse cx="70" cy="30" rx="20" '
    'ry="9"/><polygon points="5,50 40,55 20,90"/><polyline points="50 50 90 60 60 70"/>'
    '<line x1="50" y1="90" x2="90" y2="80" stroke="red" stroke-width="5"/>',
    "units": '<rect x="10%" y="1mm" width="0.5in" height="30%"/><circle cx="50pt" cy="70" r="9%"/>',
    "terse path": '<path d="m10 50q10-40 20 0t20 0c5-30 20-30 25 0s9 9 9 9a9 9 0 01-9 30'
    'l-.5e2.5zl30 20-35 9"/>',
    "transforms": '<g transform="translate(30,5) rotate(20 9 9)"><g transform="scale(-.6, .8) '
    f'skewX(10) matrix(1 .2 0 1 -80 0)">{FLAG}</g></g>',
    "stroke that meets itself": '<path d="M43 49.01H32v-27a1 1 0 0 0-2 0v28a1 1 0 0 0 1 1H43'
    'a1 1 0 0 0 0-2Z" stroke="black" stroke-width="2" stroke-linejoin="round"/>',
    "use": f'<defs><g id="a">{FLAG}</g></defs><use xlink:href="#a" transform="scale(.5)"/>'
    '<use href="#a" x="90" y="40" transform="scale(.6)" fill="red"/>',
    "symbol": f'<symbol id="s" viewBox="0 0 100 100">{FLAG}</symbol>'
    '<use href="#s" width="40" height="80"/><use href="#s" x="40" width="60" height="60"/>',
    "inner svg": '<svg x="10" y="5" width="30" height="60" viewBox="5 5 90 90" '
    f'preserveAspectRatio="xMinYMax slice">{FLAG}</svg><circle {DOT}/>',
    "off the page": f'{FLAG}<circle cx="100" cy="70" r="25"/><circle cx="900" r="25"/>',
    "mitre limit": f"<path {ZIGZAG}/>",
    "long mitres": f'<path {ZIGZAG} stroke-miterlimit="9" stroke-linecap="square"/>',
    "round": f'<path {ZIGZAG} stroke-linejoin="round" stroke-linecap="round"/>',
    "bevel": f'<path {ZIGZAG} stroke-linejoin="bevel"/>',
    "squashed stroke": f'<path {ZIGZAG} transform="scale(1 .4)"/>',
    "dashes": f'<path {ZIGZAG} stroke-dasharray="14, 5 3" stroke-dashoffset="4"/>',
    "dashed circle": '<circle cx="50" cy="50" r="30" fill="none" stroke="black" stroke-width="9" '
    'stroke-dasharray="50 20"/>',
    "dots": '<path d="M20 20h0M60 40z" stroke="red" stroke-width="20" stroke-linecap="round"/>',
    "hidden": f'{FLAG}<g style="display:none"><text>a</text><circle {DOT}/></g><circle {DOT} '
    f'opacity="0"/><circle {DOT} fill-opacity="0"/><circle {DOT} fill="transparent"/><text/>'
    f'<g visibility="hidden"><circle {DOT}/><circle cx="85" r="8" visibility="visible"/></g>',
    "unused": f'<defs><mask id="m"><image href="a.png"/></mask><filter id="f"/></defs>{FLAG}'
    f"<metadata><circle {DOT}/></metadata>",
    "css": f'{FLAG}<g class="a"><circle id="b" class="c d" {DOT}/><circle class="c" r="30" '
    'style="fill:black"/></g><style><![CDATA[/* x */ #b{fill:black} .a .c, .z{fill:none}'
    ".a > .d + .c{fill:white!important} @media print{path{fill:none}}]]></style>",
    "current colour": f'{FLAG}<g color="white" fill="currentColor"><circle r="30"/>'
    f'<circle {DOT} color="navy"/></g>',
    "white": f'<rect width="100" height="100" fill="#FFF"/>{FLAG}<circle cx="30" cy="30" r="14" '
    'fill="rgb(100%,100%,100%)"/><circle cx="30" cy="30" r="6"/>',
    "paint order": f'{FLAG}<circle cx="45" cy="45" r="15" stroke="white" stroke-width="12" '
    'paint-order="stroke"/>',
    "gradient": '<linearGradient id="a"><stop stop-color="red"/><stop offset="1"/></linearGradient>'
    f'<radialGradient id="b" href="#a"/><path {PENTAGRAM} fill="url(#b)"/>',
    "clip": f'<g clip-path="url(#c)" transform="rotate(9)"><path {PENTAGRAM}/></g><defs><circle '
    'id="o" cx="40" cy="40" r="30"/></defs><clipPath id="c" transform="translate(5)">'
    f'<use href="#o"/><circle {DOT}/></clipPath>',
    "mask": '<mask id="m"><circle cx="30" cy="40" r="35" fill="white"/></mask>'
    f'<g mask="url(#m)">{FLAG}</g>',
    "markers": '<marker id="m" refY="1.5" orient="auto"><path d="M0 0 2 1.5 0 3Z"/></marker>'
    f'<path {ZIGZAG} transform="scale(.8)" marker-end="url(#m)"/>',
    "pattern": '<pattern id="p" width="20" height="20" patternUnits="userSpaceOnUse">'
    '<circle cx="10" cy="10" r="7"/></pattern><rect width="60" height="40" fill="url(#p)"/>',
    "group opacity": f'<g opacity=".4">{FLAG}<circle cx="30" cy="30" r="9" fill="#fff"/></g>',
    "ems": f'<rect font-size="30" width="2em" height="1em"/><circle {DOT}/>',
    "smooth after quadratic": '<path d="M10 50Q30 10 50 50S70 90 90 50z"/>',
    "unused import": f"<style>@import url(gone.css);</style>{FLAG}",
    "switch": '<switch><foreignObject requiredExtensions="urn:private">x</foreignObject>'
    f"<g>{FLAG}</g><circle {DOT}/></switch>",
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_ink_is_what_librsvg_draws(save, name):
    path = save(svg(DRAWINGS[name]))
    outline = logo_outline(path)
    assert outline.is_valid
    assert mismatch(outline, path) < 1e-4


@pytest.mark.parametrize(
    "page",
    [
        'width="210mm" height="297mm" viewBox="-20 -20 210 297"',
        'width="50" height="100" viewBox="0 0 100 100" preserveAspectRatio="none"',
        'width="100%" height="100%" viewBox="0,0,60,100"',
        'width="100" height="70"',
        'height="10" viewBox="0 0 100 70"',
    ],
)
def test_pages(save, page):
    path = save(svg(FLAG, page))
    assert mismatch(logo_outline(path), path) < 1e-4


def test_what_librsvg_leaves_out(save):
    """A page with no size, a CSS transform about its middle, and CSS variables."""
    turned = logo_outline(save(svg(f'<g transform="rotate(-30 50 50)">{FLAG}</g>')))
    by_css = f'<g style="transform: rotate(-30deg); transform-origin: center">{FLAG}</g>'
    assert same(logo_outline(save(svg(by_css))), turned)
    flag = logo_outline(save(svg(FLAG)))
    assert same(logo_outline(save(svg(FLAG, ""))), flag)
    unseen = f'<circle {DOT} style="fill: var(--a)"/><circle r="9" fill="var(--b, none)"/>'
    assert same(logo_outline(save(svg(f"<style>:root{{--a: none}}</style>{FLAG}{unseen}"))), flag)


def test_random_drawings(save):
    chance = random.Random(4)

    def numbers(count):
        return " ".join(str(chance.randint(10, 90)) for _ in range(count))

    for _ in range(5):
        shapes = [
            f'<path d="M{numbers(4)}Q{numbers(4)}L{numbers(4)}Z" fill="{fill}" stroke="black" '
            f'fill-rule="{chance.choice(["evenodd", "nonzero"])}" stroke-linejoin="round" '
            f'stroke-width="{chance.randint(2, 6)}" transform="rotate({numbers(1)} 50 50)"/>'
            for fill in ("black", "white", "none")
        ]
        path = save(svg("".join(shapes)))
        assert mismatch(logo_outline(path), path) < 1e-4


def test_the_judge_sees_a_mirror_image_and_a_lost_detail(save):
    path = save(svg(FLAG))
    flag = logo_outline(path)
    assert mismatch(shapely.transform(flag, lambda points: points * (1, -1)), path) > 0.1
    assert mismatch(flag - shapely.Point(-0.2, 0.3).buffer(0.02), path) > 1e-4


@pytest.mark.parametrize("size_mm", [16, 30])
def test_an_engraved_circle_is_true_to_a_hundredth_of_a_millimetre(save, make_die, size_mm):
    save(svg('<circle cx="9" cy="9" r="2"/>'))
    die = make_die(
        'shape="d6"', f"size_mm={size_mm}", 'faces=["x",2,3,4,5,6]', 'labels.x="logo.svg"'
    )
    marks = [mark.outline for face in die.design.artworks for mark in face.engravings]
    disc = max(marks, key=lambda mark: mark.area)
    points = shapely.get_coordinates(shapely.segmentize(disc, 0.02))
    radii = np.hypot(*(points - disc.centroid.coords[0]).T)
    assert radii.min() > size_mm / 4 and np.ptp(radii) / 2 < 0.01


def test_straight_sides_keep_their_corners_and_need_few_points(save):
    flag = logo_outline(save(svg(FLAG)))
    corners = np.array([(10, 10), (70, 10), (50, 30), (70, 50), (25, 50), (25, 90), (10, 90)])
    true = shapely.Polygon((corners - (40, 50)) / (80, -80))
    assert flag.hausdorff_distance(true) < 0.001 and shapely.get_num_coordinates(flag) <= 14


@pytest.mark.parametrize(
    ("page", "figure"),
    [("black", "white"), ("#c00", "gold"), ("ivory", "navy"), ("grey", "black"), ("none", "white")],
)
@pytest.mark.parametrize("window", ["", 'width="300" height="200"'])
def test_a_background_that_fills_the_page_is_not_ink(save, page, figure, window):
    flag = logo_outline(save(svg(FLAG)))
    body = f'<rect width="100" height="100" fill="{page}"/><g fill="{figure}">{FLAG}</g>'
    assert same(logo_outline(save(svg(body, f'viewBox="0 0 100 100" {window}'))), flag)


def test_a_gradient_that_fills_the_page_is_not_ink(save):
    flag = logo_outline(save(svg(FLAG)))
    sky = '<linearGradient id="a"><stop/><stop offset="1" stop-color="teal"/></linearGradient>'
    body = f'{sky}<rect width="100" height="100" fill="url(#a)"/><g fill="white">{FLAG}</g>'
    assert same(logo_outline(save(svg(body))), flag)


def test_a_frame_and_a_tightly_cropped_letter_are_ink(save):
    frame = '<path fill-rule="evenodd" d="M0 0H100V100H0ZM20 20H80V80H20Z"/>'
    assert logo_outline(save(svg(frame))).area == pytest.approx(0.64, abs=0.003)
    letter = '<rect width="100" height="100" fill="white"/><path d="M0 0H30V70H100V100H0Z"/>'
    assert logo_outline(save(svg(letter))).area == pytest.approx(0.51, abs=0.003)


def test_invert_swaps_the_ink_and_the_page(save):
    on_black = save(svg(f'<rect width="100" height="100"/><g fill="white">{FLAG}</g>'))
    assert mismatch(logo_outline(on_black, invert=True), on_black) < 1e-4
    (plate,) = logo_outline(save(svg(f"<circle {DOT}/>")), invert=True).geoms
    (hole,) = plate.interiors
    assert plate.envelope.area == pytest.approx(1, abs=0.003)
    assert shapely.Polygon(hole).area == pytest.approx(np.pi / 4 / 1.2**2, abs=0.01)


def changes(outline, start, end):
    """How often a line passes from ink to none or back."""
    return shapely.get_num_coordinates(outline.boundary & shapely.LineString([start, end]))


def test_a_detail_shows_on_any_other_colour(save):
    colours = ["gold", "navy", "black", "red", "green", "skyblue", "pink", "#654", "grey"]
    chance = random.Random(2)
    for face, eye in [
        ("red", "green"),
        ("navy", "black"),
        *(chance.sample(colours, 2) for _ in range(6)),
    ]:
        body = f'<circle cx="50" cy="50" r="45" fill="{face}"/>'
        outline = logo_outline(save(svg(f'{body}<circle cx="35" cy="35" r="9" fill="{eye}"/>')))
        assert outline.convex_hull.area == pytest.approx(np.pi / 4, abs=0.01)
        assert changes(outline, (-1 / 6, 1 / 6), (0.2, -0.2)) in (1, 2), (face, eye)
        assert not changes(outline, (0.2, 0.2), (0.2, -0.2)), (face, eye)


def test_a_cross_shows_on_a_flag_and_a_plain_part_stays_whole(save):
    flag = (
        '<path d="M0 0H60V40H0Z" fill="#036"/><path d="M0 16H60V24H0ZM26 0H34V40H26Z" fill="gold"/>'
    )
    outline = logo_outline(save(svg(f'{flag}<circle cx="80" cy="80" r="20" fill="gold"/>')))
    field, cross, disc = shapely.contains_xy(outline, [-0.4, -0.2, 0.3], [0.42, 0.3, -0.3])
    assert field and disc and not cross


def test_neither_half_of_a_flag_is_a_background(save):
    halves = (
        '<rect width="100" height="100" fill="navy"/><rect width="100" height="48" fill="red"/>'
    )
    outline = logo_outline(save(svg(halves)))
    assert outline.envelope.area == pytest.approx(1, abs=0.01) and changes(
        outline, (0, 0.3), (0, -0.3)
    )


def test_colours_with_a_seam_between_them_get_a_gap_that_can_be_engraved(save):
    halves = '<path d="M0 10H100V49.9H0Z" fill="navy"/><path d="M0 50.1H100V90H0Z" fill="red"/>'
    outline = logo_outline(save(svg(halves)))
    assert changes(outline.buffer(0.005), (0, 0.3), (0, -0.3))


def test_a_drawing_in_hairlines_is_made_bold(save):
    ring = '<circle cx="50" cy="50" r="40" fill="none" stroke="red" stroke-width="{}"/>'
    for drawn, engraved in [(0.1, 0.035), (0.8, 0.01)]:
        line = logo_outline(save(svg(ring.format(drawn))), 1 / 4000)
        assert 2 * line.area / line.length == pytest.approx(engraved, rel=0.1)


def test_live_text_is_drawn_in_the_font_that_it_names(save):
    text = '<text x="30" y="88" font-size="40" font-family="Liberation Serif" font-weight="bold">'
    path = save(svg(f"{FLAG}{text}R<tspan>4</tspan></text>"))
    outline = logo_outline(path)
    assert len(outline.geoms) == 3 and mismatch(outline, path) < 1e-3


def test_an_embedded_bitmap_is_drawn_and_a_linked_one_is_never_read(save, tmp_path):
    Image.new("RGB", (8, 8)).save(linked := tmp_path / "black.png")

    def holding(link):
        return svg(f'{FLAG}<image xlink:href="{link}" x="60" y="60" width="30" height="30"/>')

    def embedded(kind, data):
        return f"data:image/{kind};base64,{b64encode(data).decode()}"

    assert len(logo_outline(save(holding(embedded("png", linked.read_bytes())))).geoms) == 2
    for link in (linked, linked.name, embedded("svg+xml", holding(linked).encode())):
        with pytest.raises(BadInput, match="links to another picture"):
            logo_outline(save(holding(link)))


def test_a_picture_replaced_with_the_same_time_and_size_is_read_again(save):
    path = save(svg('<rect x="5" y="5" width="80" height="20"/>'))
    before, first = path.stat(), load_picture(path)
    assert load_picture(path) is first
    save(svg('<rect x="5" y="5" width="80" height="40"/>'))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert logo_outline(path).area == pytest.approx(2 * first.outline().area, rel=0.01)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_illustrator_entities_in_any_encoding(save, encoding):
    text = (
        f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n<!-- café -->\r\n'
        '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [\r\n'
        '<!ENTITY ns_svg "http://www.w3.org/2000/svg"><!ENTITY st0 "fill:none;">]>\r\n'
        f'<svg xmlns="&ns_svg;" viewBox="0 0 100 100">{FLAG}<circle {DOT} style="&st0;"/></svg>'
    )
    assert logo_outline(save(text, encoding)).equals(logo_outline(save(svg(FLAG))))


CLONES = "".join(f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(30))
HATCHING = "".join(f"M{n / 3} 0V100" for n in range(300))
REFUSED = {
    'live text in "No Such"': svg(f'{FLAG}<text y="70" font-family="No Such, serif">Hi</text>'),
    "live text in no named font": svg(f'{FLAG}<text x="50" y="70"><tspan>Hi</tspan></text>'),
    "which its font lacks": svg('<text y="70" font-family="Liberation Serif">a龍</text>'),
    "live text in a box": svg(f"{FLAG}<flowRoot><flowPara>Hi</flowPara></flowRoot>"),
    "no ink": svg('<circle cx="500" r="9"/>'),
    "nothing in it stands out": svg('<rect width="100" height="100" fill="red"/>'),
    "not an SVG, PNG, JPEG or WebP": svg(FLAG)[:-3],
    "starts with <html>": "<html/>",
    "links to another picture": svg(f'{FLAG}<use href="other.svg#a"/>'),
    "refers to a file": '<!DOCTYPE svg [<!ENTITY a SYSTEM "other.svg">]>' + svg("&a;"),
    "another entity": '<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + svg("&b;"),
    "bytes of entities": f'<!DOCTYPE svg [<!ENTITY a "{"x" * 9999}">]>' + svg("&a;" * 9999),
    "bytes is past": svg(FLAG + " " * limits.SVG_BYTES),
    "levels of nesting": svg("<g>" * 5000 + FLAG + "</g>" * 5000),
    "refers to itself": svg(f'<g id="a">{FLAG}<use href="#a"/></g>'),
    "elements is past": svg("<g/>" * limits.SVG_ELEMENTS),
    "with clones": svg(f'<g id="g0"/>{CLONES}'),
    "bytes of paths": svg(f'<path d="M0 0{" 1 1" * (limits.SVG_PATH_BYTES // 4)}"/>'),
    "dashes across it": svg(f'<path {ZIGZAG} stroke-dasharray="0.0001"/>'),
    "in outlines": svg(f'<path d="{HATCHING}" stroke="black" stroke-width=".15"/>'),
    "CSS selector": svg(f"<style>path:last-child{{fill:none}}</style>{FLAG}"),
    "CSS variable": svg(f'<g style="--a:red"/><g style="--a:none" fill="var(--a)">{FLAG}</g>'),
    "follow its CSS": svg(f'<g style="transform: rotate(.2turn)">{FLAG}</g>'),
    "own box": svg(f'<g style="transform-box: fill-box; transform-origin: center">{FLAG}</g>'),
    "keeps its width": svg(
        f'<path {ZIGZAG} transform="scale(.5)" vector-effect="non-scaling-stroke"/>'
    ),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_cannot_be_engraved_is_refused_with_a_remedy(save, words):
    with pytest.raises(BadInput, match=f"^logo.svg: .*{words}") as caught:
        logo_outline(save(REFUSED[words]))
    assert caught.value.remedy


def test_a_missing_file(tmp_path):
    with pytest.raises(BadInput, match=r"gone\.svg: cannot use"):
        logo_outline(tmp_path / "gone.svg")


def test_damaged_files_give_an_outline_or_a_refusal(save):
    chance, outcomes = random.Random(8), set()
    for body in DRAWINGS.values():
        at = chance.randrange(len(body))
        damage = chance.choice(["", "0", "-", "e99", "e-99", "%", " ", "(", "z"])
        try:
            outcomes.add(logo_outline(save(svg(body[:at] + damage + body[at + 1 :]))).is_valid)
        except BadInput:
            outcomes.add("refused")
    assert outcomes - {"refused"} == {True}


@pytest.mark.parametrize("path", LOGOS, ids=lambda path: path.stem)
def test_the_example_logos_print_at_5_mm(path):
    """A 0.4 mm nozzle reaches all but the tips of the ink, and of the gaps in it."""
    ink = logo_outline(path)
    assert mismatch(ink, path) < 1e-4
    for shape in (ink, shapely.box(-1, -1, 1, 1) - ink):
        reached = shape.buffer(-0.04).buffer(0.04)
        assert len(shapely.get_rings(shapely.get_parts(reached))) == len(
            shapely.get_rings(shapely.get_parts(shape))
        )
        assert shape.area - reached.area < 0.025 * ink.area
