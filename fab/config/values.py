"""From parsed TOML to typed values, forgiving spelling but never guessing at meaning."""

import re
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from fab import limits
from fab.config.files import label_table
from fab.config.keys import Config, DieKeys, Keys, LabelKeys, OutputKeys, TogetherKeys
from fab.errors import BadInput, suggest, under_key
from fab.model import REROLL
from fab.words import plain_key

_Resolved = TypeVar("_Resolved", bound=msgspec.Struct)
Table = dict[str, Any]

_HOMES = {DieKeys: "[dice.NAME] or [every_die]", OutputKeys: "[output]", TogetherKeys: "[together]"}


def known_keys(table: object, kind: type[Keys]) -> Table:
    """The table with its keys spelled as `kind` spells them."""
    known: Table = {}
    for written, value in as_table(table).items():
        key = plain_key(written)
        if key not in kind.__struct_fields__:
            raise BadInput("there is no such key here", _remedy(key, kind), key=written[:60])
        if key in known:
            raise BadInput(f"{key} is set twice", "Remove one", key=written)
        known[key] = value
    return known


def _remedy(key: str, kind: type[Keys]) -> str:
    for other, home in _HOMES.items():
        if key in other.__struct_fields__ and kind in (Config, *_HOMES):
            return f"It belongs under {home}"
    known = kind.__struct_fields__
    if kind is Config:
        return suggest(key, known, f"A die's table is written [dice.{key[:60]}]")
    longer = [name for name in known if name.startswith(f"{key}_")]
    return suggest(key, longer or known, f"The keys are {', '.join(known)}")


def taken(kind: type[_Resolved], keys: Keys, **resolved: object) -> _Resolved:
    """Fields that need no resolving come from the keys of the same names."""
    names = (name for name in kind.__struct_fields__ if name not in resolved)
    return kind(**{name: getattr(keys, name) for name in names}, **resolved)


def as_table(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise BadInput(
            f"{_shown(value)} is not a table", "Write a heading such as [dice.d20], then its keys"
        )
    return value


def typed_table(table: object, kind: type[Keys]) -> Table:
    """The keys that the table sets, each with a valid value."""
    typed = {}
    for key, value in known_keys(table, kind).items():
        with under_key(key):
            typed[key] = _labels(value) if key == "labels" else typed_value(value, kind, key)
    return typed


def _labels(table: object) -> dict[str, LabelKeys]:
    labels = {}
    for value, label in as_table(table).items():
        with under_key(value):
            if not isinstance(label, Mapping):
                label = label_table(label)
            labels[value] = LabelKeys(**typed_table(label, LabelKeys))
    return labels


def typed_value(value: Any, kind: type[Keys], key: str) -> Any:
    annotation = kind.__annotations__[key]
    choices = words_allowed(annotation)
    if key == "formats" and isinstance(value, str):
        value = re.findall(r"[^\s,]+", value)
    if isinstance(value, list):
        limits.require_at_most(len(value), limits.TARGET_OUTCOMES, "entries", "List fewer")
        value = [_face(each) if key == "faces" else _chosen(each, choices) for each in value]
    elif key == "text":
        value = _words(str(value) if type(value) in (int, float) else value)
    else:
        value = _chosen(value, choices)
    try:
        return msgspec.convert(value, annotation, strict=False, str_keys=True)
    except msgspec.ValidationError:
        from fab.config.reference import describe

        raise BadInput(f"{_shown(value)} is not allowed", f"Use {describe(annotation)}") from None


def words_allowed(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(choice for inner in get_args(annotation) for choice in words_allowed(inner))


def _chosen(value: Any, choices: tuple[str, ...]) -> Any:
    if not choices or not isinstance(value, str):
        return value
    for choice in choices:
        if plain_key(choice) == plain_key(value).lstrip("."):
            return choice
    listed = ", ".join(f'"{choice}"' for choice in choices)
    raise BadInput(f"{_shown(value)} is not a choice", suggest(value, choices, f"Use {listed}"))


def _face(value: Any) -> Any:
    if isinstance(value, float) and not value.is_integer():
        raise BadInput(f"{value} is not a whole number", f'Quote it to engrave it: "{value}"')
    if isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,8}", value.strip()):
        return int(value)
    return REROLL if str(value).strip().casefold() == REROLL else _words(value)


def _words(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    limits.require_at_most(len(value), limits.LABEL_LENGTH, "characters", "Shorten the text")
    text = "\n".join(line.strip() for line in value.strip().splitlines())
    require_printable(text.replace("\n", ""))
    return text


def require_printable(text: str) -> None:
    if found := re.search(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", text):
        raise BadInput(f"the text holds the control character U+{ord(found[0]):04X}", "Remove it")


def _shown(value: object) -> str:
    text = f'"{value}"' if isinstance(value, str) else str(value)
    return text.lower() if isinstance(value, bool) else text[:50] + "..." * (len(text) > 50)
