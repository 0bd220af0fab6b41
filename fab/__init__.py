"""From a short TOML file to dice that people can hold.

Each name is imported on first use, so that a command loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fab.chances.distribution import Distribution as Distribution
    from fab.errors import BadInput as BadInput
    from fab.errors import FabError as FabError
    from fab.errors import Unmet as Unmet
    from fab.icon_set import icons as icons
    from fab.pipeline.api import DiceSet as DiceSet
    from fab.pipeline.api import FinishedDie as FinishedDie
    from fab.pipeline.api import build as build
    from fab.pipeline.api import make as make
    from fab.pipeline.measuring import check as check
    from fab.pipeline.measuring import odds as odds
    from fab.pipeline.rolling import rolls as rolls
    from fab.pipeline.second_core import SecondCore as SecondCore
    from fab.pipeline.solution import Solution as Solution
    from fab.pipeline.solving import Solutions as Solutions
    from fab.pipeline.solving import solve as solve
    from fab.pipeline.starting import new as new
    from fab.pipeline.starting import shapes as shapes
    from fab.pipeline.testing import test as test
    from fab.server import serve as serve

_EXPORTS = {
    "errors": ("BadInput", "FabError", "Unmet"),
    "pipeline.api": ("DiceSet", "FinishedDie", "build", "make"),
    "pipeline.measuring": ("check", "odds"),
    "pipeline.solving": ("Solutions", "solve"),
    "pipeline.rolling": ("rolls",),
    "pipeline.testing": ("test",),
    "pipeline.second_core": ("SecondCore",),
    "pipeline.solution": ("Solution",),
    "pipeline.starting": ("new", "shapes"),
    "chances.distribution": ("Distribution",),
    "icon_set": ("icons",),
    "server": ("serve",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'fab' has no attribute {name!r}")
    return getattr(import_module(f"fab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
