"""Feels the raised marks of an STL by slicing it, and has liblouis say what Braille means."""

import subprocess

import numpy as np
import shapely

from tests.judges import reading
from tests.judges.meshes import as_manifold


def raised(mesh, count, depth=0.45):
    """For each face, the plans of what stands in its panel at that depth, as seen from outside."""
    solid = as_manifold(mesh)
    found = []
    for face in reading.faces(mesh, count):
        right = np.cross([0.3, 0.5, 0.8], face.normal)
        right /= np.linalg.norm(right)
        turn = np.column_stack([[right, np.cross(face.normal, right), face.normal], np.zeros(3)])
        layer = solid.transform(turn).slice(face.corners[0] @ face.normal - depth)
        plans = [
            shapely.Polygon(rings[0], rings[1:])
            for piece in layer.decompose()
            for rings in [sorted(piece.to_polygons(), key=lambda r: -shapely.Polygon(r).area)]
        ]
        rim = max(plans, key=lambda plan: shapely.Polygon(plan.exterior).area)
        panel = max(map(shapely.Polygon, rim.interiors), key=shapely.area)
        found.append([plan for plan in plans if panel.contains(plan)])
    return found


def cells(plans):
    """The Unicode Braille over the one bar."""
    (bar,) = (plan for plan in plans if not reading.is_round(plan))
    dots = np.array([complex(*plan.centroid.coords[0]) for plan in plans if plan is not bar])
    sides = np.diff(shapely.get_coordinates(bar.oriented_envelope) @ [1, 1j])
    along = sides[abs(sides).argmax()]
    dots = (dots - complex(*bar.centroid.coords[0])) * abs(along) / along
    dots *= np.sign(dots.imag.mean())
    bits = [0] * round((abs(along) + 2.1) / 6.1)
    for dot in dots:
        cell, aside = divmod(dot.real + abs(along) / 2 - 0.75 + 1, 6.1)
        column, row = (aside - 1) / 2.5, 3 - dot.imag / 2.5
        assert abs(column - round(column)) + abs(row - round(row)) < 0.01
        bits[int(cell)] |= 1 << (3 * round(column) + round(row))
    return "".join(chr(0x2800 + each) for each in bits)


def in_print(lines):
    """Each line of Unified English Braille."""
    command = ["lou_translate", "--backward", "unicode.dis,en-ueb-g1.ctb"]
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    return done.stdout.splitlines()
