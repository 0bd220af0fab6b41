"""The XML and the ZIP package of a 3MF, as its core specification lays them out."""

from collections.abc import Mapping, Sequence
from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from isal import isal_zlib
from msgspec import Struct, field

from fab.arrays import Floats, Ints
from fab.outputs.number_rows import decimal_rows, whole_rows

Chunks = list[bytes]
"""XML in pieces. Joined, a mesh would be copied once for each tag round it."""

MATERIALS = 1
"""The id of the list of colours. Objects are numbered after it."""

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_OPC = "http://schemas.openxmlformats.org/package/2006"
_3MF = "http://schemas.microsoft.com/3dmanufacturing"
_NAMESPACES = {
    "xmlns": f"{_3MF}/core/2015/02",
    "xmlns:cura": "http://software.ultimaker.com/xml/cura/3mf/2015/10",
    "xmlns:slic3rpe": "http://schemas.slic3r.org/3mf/2017/06",
}
_MODEL = "3D/3dmodel.model"
_THUMBNAIL = "Metadata/thumbnail.png"
_CONTENT_TYPES = {
    "rels": "application/vnd.openxmlformats-package.relationships+xml",
    "model": "application/vnd.ms-package.3dmanufacturing-3dmodel+xml",
    "png": "image/png",
    "config": "application/xml",
    "xml": "application/xml",
}
_RELATIONSHIPS = {
    _MODEL: f"{_3MF}/2013/01/3dmodel",
    _THUMBNAIL: f"{_OPC}/relationships/metadata/thumbnail",
}


class Model(Struct, frozen=True):
    """The elements of one file."""

    metadata: Mapping[str, object] = field(default_factory=dict)
    objects: Chunks = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    attached: dict[str, str] = field(default_factory=dict)
    """A slicer's own documents, by their paths."""


def element(tag: str, /, *content: str, **attributes: object) -> str:
    """`content` is XML already; attributes are escaped here."""
    start = tag + "".join(f' {name}="{_text(value)}"' for name, value in attributes.items())
    return "".join((f"<{start}>", *content, f"</{tag}>\n")) if content else f"<{start}/>\n"


def _text(value: object) -> str:
    # Apostrophes stay as they are: lib3mf refuses the numbered escape that they would get.
    return escape(str(value), quote=False).replace('"', "&quot;")


def metadata(entries: Mapping[str, object]) -> str:
    return "".join(element("metadata", _text(value), name=name) for name, value in entries.items())


def around(tag: str, content: Chunks, /, **attributes: object) -> Chunks:
    start, end = element(tag, "\0", **attributes).encode().split(b"\0")
    return [start, *content, end]


def vertices(points: Floats) -> Chunks:
    return decimal_rows(b'<vertex x="%" y="%" z="%"/>\n'.split(b"%"), points)


def triangles(corners: Ints, material: int | None = None) -> Chunks:
    """Without a material of their own, they take their object's."""
    color = "" if material is None else f' pid="{MATERIALS}" p1="{material}"'
    return whole_rows(f'<triangle v1="%" v2="%" v3="%"{color}/>\n'.encode().split(b"%"), corners)


def mesh(vertex_rows: Chunks, triangle_rows: Chunks) -> Chunks:
    return around("mesh", around("vertices", vertex_rows) + around("triangles", triangle_rows))


def item(identity: int, x: float, y: float) -> str:
    return element("item", objectid=identity, transform=f"1 0 0 0 1 0 0 0 1 {x:.3f} {y:.3f} 0")


def package(title: str, colors: Sequence[str], model: Model, thumbnail: bytes) -> bytes:
    # Not colour groups, which Bambu Studio offers to turn into paint, losing the parts' filaments.
    bases = (element("base", name=color, displaycolor=color.upper()) for color in colors)
    materials = element("basematerials", *bases, id=MATERIALS)
    types = [
        element("Default", Extension=extension, ContentType=kind)
        for extension, kind in _CONTENT_TYPES.items()
    ]
    links = [
        element("Relationship", Id=f"rel{number}", Target=f"/{path}", Type=kind)
        for number, (path, kind) in enumerate(_RELATIONSHIPS.items())
    ]
    about = metadata({"Title": title, "Application": "fab", **model.metadata})
    content = [
        about.encode(),
        *around("resources", [materials.encode(), *model.objects]),
        element("build", *model.items).encode(),
    ]
    documents = {
        "[Content_Types].xml": element("Types", *types, xmlns=f"{_OPC}/content-types"),
        "_rels/.rels": element("Relationships", *links, xmlns=f"{_OPC}/relationships"),
        **model.attached,
    }
    declaration, buffer = _DECLARATION.encode(), BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for path, text in documents.items():
            _add(archive, path, [declaration, text.encode()])
        whole = around("model", content, unit="millimeter", **_NAMESPACES)
        _add(archive, _MODEL, [declaration, *whole])
        _add(archive, _THUMBNAIL, [thumbnail])
    return buffer.getvalue()


def _add(archive: ZipFile, path: str, content: Chunks) -> None:
    with archive.open(path, "w") as entry:  # Dated 1980.
        # ISA-L deflates four times as fast as zlib, and zipfile has no way to ask for it.
        deflater = isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS)
        entry._compressor = deflater  # type: ignore[attr-defined]
        entry.writelines(content)
    archive.getinfo(path).create_system = 3  # Otherwise Windows writes other bytes.
