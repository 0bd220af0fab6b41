"""The designer: a page on which the dice are changed by pointing, and the config follows."""

import asyncio
import errno
import secrets
import socket
import sys
from contextlib import closing, nullcontext, suppress
from pathlib import Path

import uvicorn

from fab.config.files import find_config, is_example
from fab.errors import Unmet
from fab.server.app import create_app
from fab.server.designer import Designer
from fab.server.live_page import LivePage
from fab.server.opening import opened_in_browser

_USUAL_PORT = 8120
_LOOPBACK = "127.0.0.1"


def serve(
    config: str | Path | None = None, port: int | None = None, *, open_browser: bool = True
) -> None:
    """Print the designer's address, and serve it until interrupted.

    With no config it opens on the examples. An example is copied here when it is first changed.
    """
    path = None if config is None else find_config(config).absolute()
    secret = secrets.token_urlsafe(16)
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{secret}/"
        print(address, flush=True)
        saved = path if path and not is_example(path) else f"a new file in {Path.cwd()}"
        print(f"Changes are saved to {saved}. Press Ctrl-C to stop.", file=sys.stderr)
        with opened_in_browser(address) if open_browser else nullcontext():
            asyncio.run(_run(path, secret, listener))


def _listen(port: int | None) -> socket.socket:
    """With no port asked for, the usual one or else any that is free."""
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else "the system forbids it"
        raise Unmet(
            f"cannot listen on port {port}: {cause}",
            "Choose another, or leave the option out",
            key="--port",
        ) from None


async def _run(config: Path | None, secret: str, listener: socket.socket) -> None:
    live_page = LivePage()
    designer = Designer(config, live_page)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # Pages listen for ever and a search can take minutes, and uvicorn would wait for both.
            live_page.close()
            designer.stop()
            await super().shutdown(sockets)

    app = create_app(designer, live_page, secret)
    settings = uvicorn.Config(app, log_level="warning", ws="none", lifespan="off")
    with closing(designer):
        await Server(settings).serve([listener])
