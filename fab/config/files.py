"""Finding the files that a user names: configs, packaged examples, and paths inside a config."""

import re
from collections.abc import Mapping
from os.path import expanduser
from pathlib import Path
from typing import Any

from fab.errors import BadInput, suggest
from fab.icon_set import names_icon

ConfigSource = str | Path | Mapping[str, Any]
"""A file, an example's name, or a program's tables."""

_PICTURE_FILE = re.compile(r"(?i).\.(svgz?|png|jpe?g|webp|gif|bmp|tiff?|avif|heic|eps|pdf)\s*$")
"""With kinds that fab cannot read, so that they are refused and not engraved as words."""
_PACKAGE = Path(__file__).parent.parent
# A wheel carries `configs/` and `meshes/` inside the package; a clone has them beside it.
EXAMPLES = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted((EXAMPLES / "configs").glob("*.toml"))}


def is_example(config: Path) -> bool:
    return config.resolve().parent == (EXAMPLES / "configs").resolve()


def find_config(name: str | Path) -> Path:
    """The file itself or, for a bare name, the one in `./configs/` or among the examples."""
    given = Path(expanduser(name))  # noqa: PTH111 (Path's own raises on an unknown user)
    folders = (
        [Path(), Path("configs"), EXAMPLES / "configs"] if str(name) == given.name else [Path()]
    )
    for folder in folders:
        for path in (folder / given, folder / f"{given}.toml"):
            if path.is_file():
                return path
    nearby = [path.name for path in (*given.parent.glob("*.toml"), *examples().values())]
    raise BadInput(
        f'there is no config "{name}"',
        suggest(given.name, nearby, "Check the path, or see the examples with `fab new`"),
    )


def names_a_picture(text: str) -> bool:
    return bool(_PICTURE_FILE.search(text)) or names_icon(text)


def label_table(short: object) -> dict[str, object]:
    """What a label that is one word stands for."""
    return {"image" if names_a_picture(str(short)) else "text": short}


def named_path(text: str, folder: Path) -> Path:
    """A path as written in a config in `folder`, on any system."""
    if any(character < " " for character in text):
        raise BadInput(
            "a backslash in double quotes is an escape, so this path is garbled",
            "Write it with / or put it in single quotes",
        )
    return (folder / expanduser(text.strip().replace("\\", "/"))).absolute()  # noqa: PTH111


def existing_file(text: str, folder: Path, kind: str) -> Path:
    path = named_path(text, folder)
    if not path.is_file():
        beside = [each.name for each in path.parent.glob("*") if each.is_file()]
        raise BadInput(
            f"there is no {kind} file {path}",
            suggest(path.name, beside, "Paths start from the config's folder"),
        )
    return path
