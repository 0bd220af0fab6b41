"""`fab build`"""

import os
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path

import click

from fab.cli.console import progress_bar

_FOR_THE_SECOND_CORE = ("fab.pipeline.building", "fab.outputs.pdf", "fab.outputs.html")


@click.command("build")
@click.argument("config", type=click.Path())
@click.option("--out", type=click.Path(), metavar="DIR", help="Instead of out/<config name>/.")
@click.option(
    "--formats",
    metavar="LIST",
    help="Any of stl, 3mf, pdf, png, html, json, svg, step, glb, obj, mould, stickers, faces.",
)
def command(config: str, out: str | None, formats: str | None) -> None:
    """Solve, model, check and write a set of dice.

    A bare name that is not a file here is looked for in ./configs/, then among the examples.
    """
    from fab.pipeline.second_core import SecondCore

    with SecondCore() if (os.cpu_count() or 1) > 1 else nullcontext() as spare:
        # Both processes then import at once. STLs alone may be done before that would help.
        if spare and formats != "stl":
            spare.meanwhile([partial(import_module, module) for module in _FOR_THE_SECOND_CORE])
        from fab.cli.summary import summary
        from fab.config.files import find_config
        from fab.pipeline.api import build

        found = find_config(config)
        with progress_bar() as progress:
            result = build(found, out, formats, progress, spare)
    if found != Path(config):
        click.echo(f"Using {found}")
    click.echo("\n".join(summary(result)))
