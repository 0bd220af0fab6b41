"""Reads a die back from its STL with trimesh and FreeType, sharing no code with the builder."""

from dataclasses import dataclass
from functools import cache

import fontpkg_overpass
import numpy as np
import shapely
import trimesh
from PIL import Image, ImageDraw, ImageFont

from tests.judges.meshes import written

OVERPASS = fontpkg_overpass.ROOT / "files" / "Overpass[wght].ttf"
ANGLES = 180
# Sample points round a digit's centroid, in units of the square root of its area.
POLAR = np.sqrt(np.linspace(0.02, 3.2, 40))[:, None] * np.exp(
    2j * np.pi * np.arange(ANGLES) / ANGLES
)


@dataclass
class Face:
    normal: np.ndarray
    distance: float
    """From the blank's centre of mass."""
    area: float
    corners: np.ndarray
    pockets: list
    """Each hollow's plan as seen from outside, with its depth."""


def faces_of(die, count):
    return faces(written(die), count)


def faces(mesh, count):
    """The `count` largest flats of the hull, with the hollows that open onto each."""
    hull = mesh.convex_hull
    left, planes = np.ones(len(hull.faces), bool), []
    for seed in np.argsort(-hull.area_faces):
        if left[seed] and len(planes) < 4 * count + 20:
            heights = (hull.triangles - hull.triangles[seed, 0]) @ hull.face_normals[seed]
            flat = left & (np.abs(heights).max(axis=1) < 2e-4)
            left &= ~flat
            corners = hull.vertices[np.unique(hull.faces[flat])]
            planes.append((hull.area_faces[flat].sum(), hull.face_normals[seed], corners))
    planes = sorted(planes, key=lambda plane: -plane[0])[:count]
    normals = np.array([normal for _, normal, _ in planes])
    offsets = np.array([corners[0] @ normal for _, normal, corners in planes])
    found = [
        Face(normal, offset - normal @ hull.center_mass, area, corners, [])
        for (area, normal, corners), offset in zip(planes, offsets)
    ]

    depths = offsets - mesh.vertices @ normals.T
    on_hull = np.zeros(len(mesh.vertices), bool)
    on_hull[mesh.kdtree.query(hull.vertices)[1]] = True
    below = depths.min(axis=1) > 1e-3
    hollow = below[mesh.faces].any(axis=1) & ~(below & on_hull)[mesh.faces].any(axis=1)
    pairs = mesh.face_adjacency[hollow[mesh.face_adjacency].all(axis=1)]
    for group in trimesh.graph.connected_components(pairs):
        nearest = depths[np.unique(mesh.faces[group])].min(axis=0).argmin()
        normal = normals[nearest]
        right = trimesh.unitize(np.cross([0.3, 0.5, 0.8], normal))
        seen = group[mesh.face_normals[group] @ normal > 0.05]
        plans = shapely.polygons(
            mesh.triangles[seen] @ np.array([right, np.cross(normal, right)]).T
        )
        depth = depths[mesh.faces[group], nearest].max()
        found[nearest].pockets.append((shapely.union_all(plans), depth))
    return found


def is_round(plan):
    return 4 * np.pi * plan.area / plan.length**2 > 0.97


def pips(face):
    assert all(is_round(plan) for plan, _ in face.pockets)
    return len(face.pockets)


@cache
def _templates(font_file):
    font = ImageFont.truetype(str(font_file), 400)
    if font_file == OVERPASS:
        font.set_variation_by_axes([700])
    found = []
    for digit in "0123456789":
        image = Image.new("L", (1200, 1200))
        ImageDraw.Draw(image).text((600, 600), digit, 255, font, anchor="mm")
        ink = np.asarray(image)[::-1] > 127
        rows, columns = np.nonzero(ink)
        points = columns.mean() + 1j * rows.mean() + POLAR * np.sqrt(ink.sum())
        found.append(ink[points.imag.round().astype(int), points.real.round().astype(int)])
    return np.array(found)


def _likeness(plan, font_file):
    """(10, ANGLES) overlap with each digit, turned but never mirrored."""
    points = complex(*plan.centroid.coords[0]) + POLAR * np.sqrt(plan.area)
    ink, templates = shapely.contains_xy(plan, points.real, points.imag), _templates(font_file)
    both = np.fft.ifft(np.fft.fft(ink) * np.fft.fft(templates).conj()).real.sum(axis=1)
    return both / (ink.sum() + templates.sum(axis=(1, 2))[:, None] - both)


def numerals(face, font_file=OVERPASS):
    """Each number on the face as text, with its dot; a shape that is no digit reads as "?"."""
    plans = [plan for plan, _ in face.pockets]
    dots = [complex(*plan.centroid.coords[0]) for plan in plans if is_round(plan)]
    left = [(plan, _likeness(plan, font_file)) for plan in plans if not is_round(plan)]
    # The least symmetric digits come first, since they show best which way is up.
    left.sort(key=lambda digit: digit[1].max(axis=0).mean())
    found = []
    while left:
        angle = int(left[0][1].max(axis=0).argmax())
        readings = [_read(left, dots, turn % ANGLES) for turn in (angle, angle + ANGLES // 2)]
        _, text, used = max(readings, key=lambda reading: reading[0])
        found.append(text)
        left = [each for index, each in enumerate(left) if index not in used]
    return found


def _read(digits, dots, angle):
    """The row of digits through the first, if that angle is upright."""
    upright = np.exp(-2j * np.pi * angle / ANGLES)
    outlines = [shapely.get_coordinates(plan) @ [1, 1j] * upright for plan, _ in digits]
    bottom, height = outlines[0].imag.min(), np.ptp(outlines[0].imag)
    near = np.arange(angle - 2, angle + 3) % ANGLES
    scores = [likeness[:, near].max(axis=1) for _, likeness in digits]
    row = [0]
    for index in [*range(1, len(digits))] * 2:
        level = abs(outlines[index].imag.min() - bottom) < 0.1 * height
        beside = min(digits[index][0].distance(digits[other][0]) for other in row) < 0.5 * height
        if index not in row and level and beside and scores[index].max() > 0.7:
            row.append(index)
    row.sort(key=lambda index: outlines[index].real.mean())
    text = "".join(str(scores[i].argmax()) if scores[i].max() > 0.8 else "?" for i in row)
    end = complex(outlines[row[-1]].real.max(), bottom)
    dotted = any(abs(dot * upright - end) < 0.35 * height for dot in dots)
    merit = min(scores[index].max() for index in row) + 0.2 * dotted + 0.01 * len(row)
    return (
        merit - 0.1 * (text[0] == "0" and int(text.replace("?", "1")) > 0),
        text + "." * dotted,
        row,
    )


def opposite(found, face):
    return min(found, key=lambda other: other.normal @ face.normal)


def neighbours(found, face, count):
    """The nearest faces, which on the usual solids are those that share an edge."""
    return sorted(found, key=lambda other: -other.normal @ face.normal)[1 : count + 1]
