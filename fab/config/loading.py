"""From a TOML file to a Spec, validated in full."""

import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from fab import limits
from fab.config.dice import die_spec
from fab.config.document import origins_of, parse, read_text
from fab.config.files import ConfigSource, find_config
from fab.config.goal_keys import keys_and_goal, set_goal
from fab.config.idle_keys import idle_notes
from fab.config.keys import Config, DieKeys, OutputKeys
from fab.config.marks import resolved, symbols_of
from fab.config.shape_names import mesh_path
from fab.config.values import Table, as_table, known_keys, require_printable, taken, typed_table
from fab.errors import BadInput, under_key
from fab.model import DieSpec, Origins, Output, Spec, file_stem
from fab.model.symbols import SymbolTable


def load(path: Path, text: str | None = None) -> Spec:
    """`text` stands in for what is saved there."""
    with Origins(path, {}).blamed():
        text = read_text(path) if text is None else text
        tables = parse(text)
    return spec_from(tables, path.stem, origins_of(tables, text, path))


def spec_from(tables: Mapping[str, Any], name: str, origins: Origins | None = None) -> Spec:
    """Paths start from the config's folder, or from here if the tables come from no file."""
    origins = origins or origins_of(tables)
    folder = origins.file.parent if origins.file else Path()
    with origins.blamed():
        tables = known_keys(tables, Config)
        with under_key("output"):
            output = taken(Output, OutputKeys(**typed_table(tables.get("output", {}), OutputKeys)))
        with under_key("every_die"):
            shared = resolved(typed_table(tables.get("every_die", {}), DieKeys), folder)
        with under_key("symbols"):
            symbols = symbols_of(tables.get("symbols"), folder)
        with under_key("dice"):
            dice, files = _dice(as_table(tables.get("dice", {})), shared, folder, symbols)
        with under_key("together"):
            goal = set_goal(tables["together"], dice) if "together" in tables else None
        # A page holds at least one face, and the faces are known before any net is searched for.
        faces = output.paper_copies * sum(len(die.solid.polyhedron.faces) for die in dice)
        what, remedy, key = "faces on paper", "Print fewer copies", "output.paper_copies"
        limits.require_at_most(faces, limits.FACES_ON_PAPER, what, remedy, key=key)
        sources = tuple(dict.fromkeys(filter(None, [origins.file, *files])))
        spec = Spec(file_stem(name), dice, goal, output, sources, origins)
        return replace(spec, notes=tuple(idle_notes(spec, output.formats)))


def spec_of(config: ConfigSource) -> Spec:
    return spec_from(config, "dice") if isinstance(config, Mapping) else load(find_config(config))


def with_formats(spec: Spec, formats: str | Iterable[str]) -> Spec:
    """A key that serves the config's own formats is not called idle in a run that skips them."""
    listed = formats if isinstance(formats, str) else [*formats]
    output = replace(spec.output, **typed_table({"formats": listed}, OutputKeys))
    notes = idle_notes(spec, spec.output.formats + output.formats)
    return replace(spec, output=output, notes=tuple(notes))


def _dice(
    tables: Mapping[str, Any], shared: Table, folder: Path, symbols: SymbolTable
) -> tuple[tuple[DieSpec, ...], list[Path]]:
    if not tables:
        raise BadInput("there are no dice", "Add a table such as [dice.d20]")
    limits.require_at_most(len(tables), limits.DICE, "dice", "Split the set")
    _check_names(tables)
    dice, files = [], []
    for name, table in tables.items():
        with under_key(name):
            own = resolved(typed_table(table, DieKeys), folder)
            labels = shared.get("labels", {}) | own.get("labels", {})
            keys, goal = keys_and_goal(shared | own | {"labels": labels})
            dice.append(die_spec(name, keys, goal, folder, symbols))
            files += _files(dice[-1], folder)
    return tuple(dice), files


def _check_names(names: Iterable[str]) -> None:
    used: dict[str, str] = {}
    for name in names:
        limits.require_at_most(len(name), limits.NAME_LENGTH, "characters in a name", "Shorten it")
        require_printable(name)
        if not name.strip():
            raise BadInput("a die has no name", "Name it, as in [dice.d20]")
        # Some disks ignore letter case, and how accents are encoded.
        file = unicodedata.normalize("NFKC", file_stem(name)).casefold()
        if file in used:
            raise BadInput(
                f'its files would overwrite those of "{used[file]}"', "Rename one", key=name
            )
        used[file] = name


def _files(die: DieSpec, folder: Path) -> list[Path]:
    paths = [mesh_path(die.shape, folder), *die.art.files()]
    return [path for path in paths if path and path.is_absolute()]
