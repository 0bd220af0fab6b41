"""From checked dice to files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from types import ModuleType
from typing import TYPE_CHECKING, get_args

from msgspec.structs import replace

from fab.making.file_names import picture_file, plate_files
from fab.making.plates import as_printed, lay_out
from fab.model import BuiltDie, BuiltSet, Format, file_stem
from fab.pipeline.folder import Placed, place
from fab.pipeline.record import Entry, digest_of
from fab.progress import Progress, silent

if TYPE_CHECKING:
    from fab.pipeline.second_core import SecondCore

_Files = dict[str, list[tuple[str, bytes]]]
"""For each format, its names and their bytes."""

_WRITERS = {
    "3mf": "threemf",
    "json": "figures",
    "mould": "mould_files",
    "stickers": "sticker_pdf",
    "faces": "face_images",
}
_PICTURED = ("png", "3mf")
"""These share the set's picture. A second process, which has the nets, writes the others."""
_OF_ONE_DIE = ("stl", "svg", "step", "glb", "obj", "faces")
"""Formats whose files each show one die, and stay right whatever happens to the others."""


def write(
    built: BuiltSet, folder: Path, progress: Progress = silent, spare: "SecondCore | None" = None
) -> Placed:
    spec = built.spec
    output = replace(spec.output, formats=())
    by_stem = {file_stem(die.design.name): _design(die, output) for die in built.dice}
    whole = digest_of(repr((spec.goal, by_stem)).encode())

    def design_of(kind: str, file: str) -> str:
        stems = [stem for stem in by_stem if kind in _OF_ONE_DIE and file.startswith(f"{stem}.")]
        return by_stem[max(stems, key=len)] if stems else whole

    def is_current(entry: Entry) -> bool:
        if entry.design == whole or entry.design in by_stem.values():
            return True
        # An STL has no colours, so it outlasts many changes to its die.
        named = [die for die in built.dice if entry.file == f"{file_stem(die.design.name)}.stl"]
        stls = render(replace(built, dice=tuple(named)), ["stl"])
        return any(digest_of(content) == entry.digest for _, content in stls)

    with spec.origins.blamed():
        files = _render(built, spec.output.formats, progress, spare)
        labelled = ((name, content, design_of(kind, name)) for kind, name, content in files)
        return place(labelled, folder, spec, is_current)


def render(
    built: BuiltSet, formats: Sequence[str], progress: Progress = silent
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and bytes."""
    return ((name, content) for _, name, content in _render(built, formats, progress))


def _render(
    built: BuiltSet, formats: Sequence[str], progress: Progress, spare: "SecondCore | None" = None
) -> Iterator[tuple[str, str, bytes]]:
    if "mould" in formats:
        from fab.pipeline.moulding import with_moulds

        built = with_moulds(built)
    kinds = [kind for kind in get_args(Format) if kind in formats]
    pictured = [kind for kind in kinds if kind in _PICTURED]
    rest: Callable[[], _Files] = partial(_unpictured_files, built, kinds)
    progress("Writing", None)
    if spare and 0 < len(pictured) < len(kinds):
        rest = spare.submit(rest)
    made = _pictured_files(built, pictured) | rest()
    for kind in sorted(kinds, key=lambda kind: kind == "html"):
        yield from ((kind, name, content) for name, content in made.pop(kind))


def _files(built: BuiltSet, kinds: Iterable[str]) -> _Files:
    return {kind: list(_writer(kind).files(built)) for kind in kinds}


def _pictured_files(built: BuiltSet, kinds: Sequence[str]) -> _Files:
    """Once drawn, the picture is compressed in a thread, as that frees Python's lock."""
    if len(kinds) < 2:
        return _files(built, kinds)
    _writer("png").whole_set(built.dice)
    compressing = Thread(target=_writer("png").compressed, args=[built.dice])
    compressing.start()
    plates = _files(built, ["3mf"])
    compressing.join()
    return plates | _files(built, ["png"])


def load_picture_writers(formats: Sequence[str]) -> list[ModuleType]:
    return [_writer(kind) for kind in _PICTURED if kind in formats]


def _unpictured_files(built: BuiltSet, kinds: Sequence[str]) -> _Files:
    """The report comes last, since it links to the rest."""
    made = _files(built, (kind for kind in kinds if kind not in (*_PICTURED, "html")))
    if "html" in kinds:
        names = {kind: [name for name, _ in files] for kind, files in made.items()}
        names["png"] = [picture_file(built)]
        plates = lay_out(as_printed(built.dice), built.spec.output.bed_mm) if "3mf" in kinds else []
        names["3mf"] = [name for n in range(len(plates)) for name in plate_files(built, n + 1)]
        beside = {kind: names[kind] for kind in kinds if kind != "html"}
        made["html"] = list(_writer("html").files(built, beside))
    return made


def _writer(kind: str) -> ModuleType:
    return import_module(f"fab.outputs.{_WRITERS.get(kind, kind)}")


def _design(die: BuiltDie, output: object) -> str:
    """Differs between two builds unless the die's files of one are also right for the other."""
    design, mesh = die.design, digest_of(die.master.vertices.tobytes())
    shown = design.name, design.art, design.making, design.die.values, mesh, output
    return digest_of(repr(shown).encode())
