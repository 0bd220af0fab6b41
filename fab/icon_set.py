"""The icons that come with fab: Lucide's, whose licence (ISC) lets makers sell their dice."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from fab import limits
from fab.errors import BadInput, did_you_mean, suggest

PREFIX = "lucide:"
_NEAR_NAMES = 3
_TAGS = (
    "SELECT name, tag FROM icon_tags UNION SELECT name, category FROM icon_categories "
    "UNION SELECT name, alias FROM icon_aliases"
)


class Icon(Struct, frozen=True):
    name: str
    """As a config gives it: "lucide:sword"."""
    tags: tuple[str, ...]
    """Words to find it by, its categories and its former names."""
    svg: str


def names_icon(text: str) -> bool:
    """Whether the text is meant as an icon's name, be there such an icon or not."""
    return text.strip().casefold().startswith(PREFIX)


def find_icon(name: str) -> Icon:
    """By its name or a former one, with or without the prefix."""
    wanted = "-".join(_words(name))
    found = _query(
        "SELECT name, svg FROM icons WHERE name = ?1 "
        "OR name IN (SELECT name FROM icon_aliases WHERE alias = ?1) ORDER BY name != ?1",
        wanted,
    )
    if not found:
        raise BadInput(f'there is no icon "{name[:60]}"', _near_names(wanted))
    own_name, svg = found[0]
    tags = _query(f"SELECT * FROM ({_TAGS}) WHERE name = ?", own_name)
    return Icon(PREFIX + own_name, tuple(tag for _, tag in tags), svg)


def icons(words: str = "") -> list[Icon]:
    """Those whose names or tags have all these words, the best first. With no words, all."""
    limits.require_at_most(len(words), limits.LABEL_LENGTH, "characters", "Use a word or two")
    wanted = _words(words)
    ranked = []
    for icon, name, tags in _catalogue():
        ranks = [_rank(word, name, tags) for word in wanted]
        if all(ranks):
            ranked.append((-sum(ranks), len(name) if wanted else 0, icon.name, icon))
    return [icon for *_, icon in sorted(ranked)] if wanted or not words.strip() else []


def _rank(word: str, name: list[str], tags: list[str]) -> int:
    """A whole word beats the start of one, and a name beats a tag. 0 is no match."""
    forms = {word, word.removesuffix("s"), word.removesuffix("es")}
    matches = (
        any(each.startswith(word) for each in tags),
        any(each.startswith(word) for each in name),
        not forms.isdisjoint(tags),
        not forms.isdisjoint(name),
        word in name,
    )
    return max(rank * matched for rank, matched in enumerate(matches, 1))


def _near_names(wanted: str) -> str:
    remedy = "`fab icons WORD` searches them"
    if tagged := icons(wanted[: limits.LABEL_LENGTH])[: _NEAR_NAMES * bool(wanted)]:
        return did_you_mean(icon.name for icon in tagged)
    bare = suggest(wanted, (icon.name.removeprefix(PREFIX) for icon in icons()), remedy)
    return re.sub(r'"([^"]+)"', rf'"{PREFIX}\1"', bare)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.strip().casefold().removeprefix(PREFIX))


@cache
def _catalogue() -> list[tuple[Icon, list[str], list[str]]]:
    """Each icon, the words of its name, and those of its tags."""
    tags: dict[str, list[str]] = {}
    for name, tag in _query(_TAGS):
        tags.setdefault(name, []).append(tag)
    found = [
        Icon(PREFIX + name, tuple(tags.get(name, ())), svg)
        for name, svg in _query("SELECT name, svg FROM icons")
    ]
    return [(icon, _words(icon.name), _words(" ".join(icon.tags))) for icon in found]


def _query(sql: str, *values: str) -> list[tuple[str, str]]:
    """The package's database is read directly: importing it is slow, and it hides the tags."""
    import sqlite3
    from contextlib import closing

    package = find_spec("lucide")
    assert package and package.origin
    path = Path(package.origin).with_name("data") / "lucide-icons.db"
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql, values).fetchall()
