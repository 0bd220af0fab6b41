"""The solid whose faces are those of a convex mesh, as its maker meant them."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from fab import limits
from fab.arrays import in_any
from fab.errors import BadInput
from fab.solids.bodies import separate_dice
from fab.solids.counting import CountedFaces, find_faces
from fab.solids.hull import Hull, find_hull
from fab.solids.meshfile import read_triangles
from fab.solids.polyhedron import LostFace, Polyhedron, fixed_order, from_planes
from fab.solids.solid import Solid, make_solid
from fab.solids.surface import Surface, dots, weld_triangles
from fab.solids.symmetry import symmetries, trued_planes
from fab.tolerances import SAME_POINT, SAME_SHAPE

_CONVEX_SLACK = 0.002
"""The share of its hull that a blank may lack, beyond what the file's rounding explains."""
_SMALLEST_MM = 3
_MM_AN_INCH = 25.4
_LEAST_INCHES = 0.3


def solid_from_mesh(path: Path) -> Solid:
    """It keeps the mesh's axes and size, and is fair only if its symmetry shows it."""
    mesh = weld_triangles(read_triangles(path))
    if (dice := len(separate_dice(mesh))) > 1:
        raise BadInput(
            f"{path.name} holds {dice} separate solids",
            "Export the one that you want by itself; `fab check` describes each",
        )
    hull = find_hull(mesh)
    if not hull or not _fills(mesh, hull):
        raise BadInput(
            f"{path.name} is not one closed, convex solid",
            "A blank must have no marks, dents or holes; `fab check` describes any mesh",
        )
    faces = find_faces(hull)
    try:
        shape = _trued(faces)
        if not (rests := tuple(f for f in shape.stable_faces if f < len(faces.counted))):
            raise LostFace
    except LostFace:
        raise BadInput(
            f"the flats of {path.name} do not make a polyhedron of at most {limits.FACES} faces",
            "Export the blank with sharp edges, and round them with rounding_mm",
        ) from None
    fair = len(set(symmetries(shape).face_classes[list(rests)].tolist())) == 1
    height = shape.height(rests[0])
    notes = []
    if faces.is_rounded or _is_cut(faces):
        lost = "rounding" if faces.is_rounded else "bevels or clipped corners"
        keys = "rounding_mm" if faces.is_rounded else "chamfer_mm and clip_corners_mm"
        notes.append(
            f"Only the {len(shape.faces)} flats of {path.name} are kept, not its {lost}. "
            f"Shape its edges with {keys}."
        )
    if not (in_millimetres := _SMALLEST_MM <= height <= limits.SIZE_MM):
        notes.append(f"{path.name} is {height:.3g} high, so its unit is not taken as millimetres.")
        if _LEAST_INCHES < height < _SMALLEST_MM:
            notes.append(f"If it is in inches, set size_mm = {_MM_AN_INCH * height:.1f}.")
    return replace(
        make_solid(path.stem, shape, rests=rests, fair=fair),
        usual_size_mm=round(height, 3) if in_millimetres else None,
        notes=tuple(notes),
    )


def _is_cut(faces: CountedFaces) -> bool:
    """Whether edgings, and not just slivers that a file's rounding leaves, cover part of it."""
    areas = faces.hull.areas
    return bool(areas[np.append(faces.counted, faces.rim)].sum() < 0.999 * areas.sum())


def _fills(mesh: Surface, hull: Hull) -> bool:
    """By volume and by area, whichever way its triangles face."""
    mesh, slack = mesh.moved(-hull.centre), _CONVEX_SLACK + 3 * hull.grain / hull.offsets.min()
    own, outer = (np.sqrt(dots(each.areas, each.areas)).sum() for each in (mesh, hull.surface))
    filled = np.abs(mesh.cones).sum() / hull.surface.volume
    return bool(abs(filled - 1) < slack and abs(own / outer - 1) < 5 * slack)


def _trued(faces: CountedFaces) -> Polyhedron:
    """The sharp solid, its largest faces first, with its near symmetries made exact."""
    if not faces.sharp:
        raise LostFace
    normals, offsets = trued_planes(faces.sharp.centred(), faces.slack)
    shape = _enclosed(normals, offsets, faces.hull)
    on_rim = np.isin(in_any(faces.counted, faces.rim), faces.rim)
    order = fixed_order(normals)
    order = order[np.lexsort((-np.round(shape.areas[order] / shape.areas.max(), 3), on_rim[order]))]
    return _enclosed(normals[order], offsets[order], faces.hull).centred()


def _enclosed(normals: np.ndarray, offsets: np.ndarray, hull: Hull) -> Polyhedron:
    try:
        return from_planes(normals, offsets, max(SAME_SHAPE, 4 * hull.grain / hull.radius))
    except LostFace:
        return from_planes(normals, offsets, SAME_POINT)
