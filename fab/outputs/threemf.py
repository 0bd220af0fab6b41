"""The set on a printer's bed, as two 3MFs a plate.

No one layout opens as one object with several parts in every slicer. Bambu Studio, OrcaSlicer and
Cura take the parts as components; PrusaSlicer takes them as ranges of one mesh's triangles.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import ceil

from msgspec import Struct

from fab import limits
from fab.making.file_names import plate_files
from fab.making.plates import Plate, PrintedDie, as_printed, filaments, lay_out
from fab.model import BuiltSet, Mesh
from fab.outputs import png
from fab.outputs import threemf_xml as xml
from fab.outputs.threemf_xml import Chunks, around, element

_SOLID_IN_BAMBU = {"sparse_infill_density": "100%", "sparse_infill_pattern": "zig-zag"}
"""OrcaSlicer shares these keys. Both call that pattern Rectilinear."""
_SOLID_IN_PRUSA = {"fill_density": "100%", "fill_pattern": "rectilinear"}
_SEAM = {"seam_position": "random"}
"""An aligned seam would build a ridge along one edge."""


class _XmlPart(Struct, frozen=True, eq=False):
    """A part with its mesh as XML, which both files share."""

    name: str
    filament: int
    """From 1."""
    mesh: Mesh
    vertices: Chunks
    triangles: Chunks


_XmlParts = Mapping[PrintedDie, Sequence[_XmlPart]]


def files(built: BuiltSet) -> Iterator[tuple[str, bytes]]:
    output = built.spec.output
    printed_dice = as_printed(built.dice)
    plates = lay_out(printed_dice, output.bed_mm)
    # A plate for each die is always allowed, so only copies can pass the limit.
    remedy = "Print fewer copies, or use a larger bed"
    limits.require_at_most(len(plates), limits.DICE, "plates", remedy, key="output.bed_mm")
    colors = filaments(printed_dice)
    parts: _XmlParts = {}
    thumbnail = png.thumbnail(built)
    for number, plate in enumerate(plates, 1):
        # Only one plate's XML is held at a time.
        here = dict.fromkeys(place.printed for place in plate)
        parts = {printed: parts[printed] for printed in here if printed in parts}
        parts = {printed: parts.get(printed) or list(_parts(printed, colors)) for printed in here}
        names = plate_files(built, number)
        models = _as_components(plate, parts, output.layer_height), _as_ranges(plate, parts)
        for name, model in zip(names, models):
            yield name, xml.package(names[0].removesuffix(".3mf"), colors, model, thumbnail)


def _parts(printed: PrintedDie, colors: list[str]) -> Iterator[_XmlPart]:
    for part in printed.parts:
        # Most slicers show no colours from a file, so the name says which filament to load.
        name = f"{printed.name} {part.role} {part.color}"
        text = xml.vertices(part.mesh.vertices), xml.triangles(part.mesh.triangles)
        yield _XmlPart(name, colors.index(part.color) + 1, part.mesh, *text)


def _as_components(plate: Plate, parts: _XmlParts, layer_mm: float) -> xml.Model:
    model, ids = xml.Model(), count(xml.MATERIALS + 1)
    part_ids: dict[_XmlPart, int] = {}
    objects = []
    for place in plate:
        components = []
        filament = parts[place.printed][0].filament
        settings = [_settings(name=place.name, extruder=filament, **_SOLID_IN_BAMBU, **_SEAM)]
        for part in parts[place.printed]:
            if part not in part_ids:
                part_ids[part] = next(ids)
                cura = xml.metadata(
                    {"cura:extruder_nr": part.filament - 1, "cura:infill_sparse_density": 100}
                )
                content = [element("metadatagroup", cura).encode()]
                content += xml.mesh(part.vertices, part.triangles)
                model.objects.extend(_mesh_object(part_ids[part], part.name, part, content))
            components.append(element("component", objectid=part_ids[part]))
            own = _settings(name=part.name, extruder=part.filament)
            settings.append(element("part", own, id=part_ids[part], subtype="normal_part"))
        # Each copy is an object of its own: given two items of one object, Bambu Studio and
        # OrcaSlicer forget the second's filaments.
        whole = next(ids)
        content = [element("components", *components).encode()]
        model.objects.extend(around("object", content, id=whole, name=place.name, type="model"))
        model.items.append(xml.item(whole, place.x, place.y))
        objects.append(element("object", *settings, id=whole))
    model.attached["Metadata/model_settings.config"] = element("config", *objects)
    model.attached["Metadata/layer_config_ranges.xml"] = _height_ranges(plate, layer_mm)
    return model


def _height_ranges(plate: Plate, layer_mm: float) -> str:
    """Solid infill again, in the one place that "import geometry only" does not reset.

    Both slicers read a range's layer height unchecked, and list the range only if it has an
    extruder, where 0 leaves each part its own. Objects go by their places in the build, from 1.
    """
    settings = {"extruder": 0, "layer_height": f"{layer_mm:g}", **_SOLID_IN_BAMBU}
    options = [element("option", str(value), opt_key=key) for key, value in settings.items()]
    tallest = max(place.printed.height for place in plate)
    whole_height = element("range", *options, min_z=0, max_z=ceil(tallest) + 1)
    return element(
        "objects", *(element("object", whole_height, id=n + 1) for n in range(len(plate)))
    )


def _as_ranges(plate: Plate, parts: _XmlParts) -> xml.Model:
    # Without the version, PrusaSlicer merges the parts of copies and renames a lone die.
    model = xml.Model({"slic3rpe:Version3mf": 1})
    object_ids = dict(
        zip(dict.fromkeys(place.printed for place in plate), count(xml.MATERIALS + 1))
    )
    objects = []
    for printed, whole in object_ids.items():
        body = parts[printed][0]
        settings = [
            _settings(
                "object", name=printed.name, extruder=body.filament, **_SOLID_IN_PRUSA, **_SEAM
            )
        ]
        vertices: Chunks = []
        triangles: Chunks = []
        first_vertex = first = 0
        for part in parts[printed]:
            vertices += part.vertices
            triangles += (
                part.triangles
                if part is body
                else xml.triangles(part.mesh.triangles + first_vertex, part.filament - 1)
            )
            last = first + len(part.mesh.triangles) - 1
            own = _settings(
                "volume", name=part.name, volume_type="ModelPart", extruder=part.filament
            )
            settings.append(element("volume", own, firstid=first, lastid=last))
            first_vertex, first = first_vertex + len(part.mesh.vertices), last + 1
        model.objects.extend(_mesh_object(whole, printed.name, body, xml.mesh(vertices, triangles)))
        objects.append(element("object", *settings, id=whole))
    model.items.extend(xml.item(object_ids[place.printed], place.x, place.y) for place in plate)
    model.attached["Metadata/Slic3r_PE_model.config"] = element("config", *objects)
    return model


def _mesh_object(identity: int, name: str, like: _XmlPart, content: Chunks) -> Chunks:
    material = {"pid": xml.MATERIALS, "pindex": like.filament - 1}
    return around("object", content, id=identity, name=name, type="model", **material)


def _settings(scope: str = "", **settings: object) -> str:
    """Slicers' own keys. PrusaSlicer wants each to say whether it is an object's or a volume's."""
    scoped = {"type": scope} if scope else {}
    return "".join(
        element("metadata", **scoped, key=key, value=value) for key, value in settings.items()
    )
