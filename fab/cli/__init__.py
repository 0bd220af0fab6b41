"""The `fab` command. Each subcommand is a module here that imports its machinery when it runs."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, TextIO

import click

from fab.errors import FabError, reading_files

_COMMANDS = (
    "build",
    "new",
    "solve",
    "rolls",
    "shapes",
    "icons",
    "check",
    "odds",
    "test",
    "serve",
    "schema",
)


class _Fab(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"fab.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with reading_files():
                return super().invoke(ctx)
        except FabError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)


@click.group(cls=_Fab, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fab-dice")
def fab() -> None:
    """From a short TOML file to dice you can print, cast or fold.

    Start with `fab build cookies-and-cream.toml`.
    """


def main() -> None:
    # The matrices here are tiny, so starting BLAS threads costs more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A stream that was closed is None. Windows would encode a redirected one in its old code page.
    sys.stdout, sys.stderr = sys.stdout or _nowhere(), sys.stderr or _nowhere()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # A build makes almost no reference cycles, and collecting would take a tenth of a short one.
    gc.set_threshold(200_000)
    # Once a large block is freed, glibc reuses memory for arrays, and stops mapping each afresh.
    bytes(30_000_000)
    # Registered first, this runs after all other tidying, and skips only the freeing of memory.
    status: object = None
    atexit.register(lambda: isinstance(status, int) and os._exit(status))
    try:
        fab(prog_name="fab")
    except SystemExit as ending:
        status = ending.code
        raise
    except OSError as error:
        # Without this, Python would try to flush the same text again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(f"Error: cannot print: {str(error.strerror).lower()}. Send the output elsewhere.")


def _nowhere() -> TextIO:
    return Path(os.devnull).open("w")
