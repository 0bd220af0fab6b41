"""Reading the triangles of a mesh file."""

from codecs import BOM_UTF8
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np

from fab import limits
from fab.arrays import Floats
from fab.errors import BadInput

MESH_SUFFIXES = (".stl", ".obj", ".off", ".3mf")

_REMEDY = "Export it again as STL, OBJ, OFF or 3MF"
_STL_HEADER_BYTES = 84
STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def read_triangles(path: Path) -> Floats:
    """(T, 3, 3) corners, in millimetres. Only a 3MF names its unit."""
    size, suffix = path.stat().st_size, path.suffix.lower()
    if size <= limits.MESH_BYTES and suffix == ".3mf":
        from zipfile import BadZipFile, ZipFile

        with suppress(BadZipFile), ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
    limits.require_at_most(size, limits.MESH_BYTES, f"bytes in {path.name}", "Simplify it")
    # Importing trimesh takes longer than measuring most dice, and a binary STL is only an array.
    stated = int(np.fromfile(path, "<u4", 1, offset=_STL_HEADER_BYTES - 4).sum())
    if suffix == ".stl" and size >= _STL_HEADER_BYTES + stated * STL_TRIANGLE.itemsize:
        records = np.fromfile(path, STL_TRIANGLE, stated, offset=_STL_HEADER_BYTES)
        triangles = records["corners"].copy()
    else:
        triangles = _read_any(path)
    if not len(triangles) or not np.isfinite(triangles).all():
        raise BadInput(f"{path.name} has no usable triangles", _REMEDY)
    return triangles


def _read_any(path: Path) -> Floats:
    import trimesh

    kind, content = path.suffix.lower()[1:], path.read_bytes()
    if kind == "obj":
        # trimesh would skip a line that starts with a byte order mark, or is set out with tabs.
        content = content.removeprefix(BOM_UTF8).replace(b"\t", b" ")
    try:
        scene = trimesh.load_scene(BytesIO(content), kind, process=False, skip_materials=True)
        to_mm = trimesh.units.unit_conversion(scene.units, "mm") if scene.units else 1
        return np.asarray(scene.to_mesh().triangles, dtype=np.float64) * to_mm
    except Exception as error:  # Each of trimesh's readers fails in its own way.
        raise BadInput(f"{path.name} cannot be read as a mesh", _REMEDY) from error
