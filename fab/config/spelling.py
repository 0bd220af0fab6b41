"""The many ways of writing one config: `Colour` for `color`, or a word for a label's table."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from msgspec import inspect

from fab.config.files import label_table
from fab.config.keys import Config
from fab.words import plain_key

KeyPath = tuple[str, ...]


def types_of(kind: inspect.Type) -> list[inspect.Type]:
    """The types that a value may have, leaving out None."""
    match kind:
        case inspect.Metadata():
            return types_of(kind.type)
        case inspect.UnionType():
            return [choice for each in kind.types for choice in types_of(each)]
    return [] if isinstance(kind, inspect.NoneType) else [kind]


@cache
def _config_type() -> inspect.Type:
    return inspect.type_info(Config)


@lru_cache(maxsize=1024)
def keys_at(path: KeyPath) -> inspect.StructType | None:
    """The type of the table at a path. None where users choose the names, or there is no table."""
    kinds = [_config_type()]
    for part in path:
        inner = [kind.value_type for kind in kinds if isinstance(kind, inspect.DictType)]
        tables = (kind for kind in kinds if isinstance(kind, inspect.StructType))
        inner += [
            key.type for table in tables for key in table.fields if key.name == plain_key(part)
        ]
        kinds = [choice for kind in inner for choice in types_of(kind)]
    return next((kind for kind in kinds if isinstance(kind, inspect.StructType)), None)


def value_at(tables: Any, path: KeyPath) -> Any:
    for part in path:
        tables = tables.get(part) if isinstance(tables, Mapping) else None
    return tables


def as_written(tables: Mapping[str, Any], path: KeyPath) -> KeyPath:
    """The path as this config spells it."""
    written: KeyPath = ()
    for part in path:
        table = value_at(tables, written)
        names = table if isinstance(table, Mapping) and keys_at(written) else ()
        written += (next((name for name in names if plain_key(name) == part), part),)
    return written


def in_full(value: Any, path: KeyPath) -> Any:
    """With each key spelt as the manual has it, and each label and symbol as a table."""
    keys = keys_at(path)
    if isinstance(value, Mapping):
        spelt = {plain_key(name) if keys else name: each for name, each in value.items()}
        return {name: in_full(each, (*path, name)) for name, each in spelt.items()}
    if keys and hasattr(keys.cls, "image"):
        return label_table(value) if hasattr(keys.cls, "text") else {"image": value}
    return value
