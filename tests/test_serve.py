"""`fab serve` as its page speaks to it: what it saves, what it refuses, and whom it answers."""

import io
import json
import os
import signal
import socket
import subprocess
import sys
import tomllib
import zipfile
from base64 import b64encode
from http.client import HTTPConnection
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from fab.config.files import examples
from fab.config.loading import load
from fab.errors import BadInput
from fab.pipeline.remembering import Memory
from fab.server.config_file import ConfigFile
from fab.server.downloads import FORMATS
from tests.judges.browser import PATIENCE_MS, serving
from tests.judges.other_browsers import eventually

PAIR = '[every_die]\nshape = "d6"\n\n[dice.low]\n[dice."R&D <b>"]\n'
LONG_SEARCH = '[dice.d30]\nread = "top and neighbors"\nrolls_like = "d30"\nsolution = 999999\n'
BAR = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100" height="{}"/></svg>'


def send(address, path, body=None, **headers):
    """A path with no slash in front is under the secret address."""
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=PATIENCE_MS / 1000)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    path = path if path.startswith("/") else parts.path + path
    connection.request("GET" if body is None else "POST", path, body, named)
    return connection


def ask(address, path, body=None, **headers):
    response = send(address, path, body, **headers).getresponse()
    return response.status, response.read()


def edit(*changes, **more):
    return json.dumps({"wish": "edit", "changes": [(k.split("."), v) for k, v in changes], **more})


def mistake_in(address, wish):
    status, answer = ask(address, "wish", wish)
    assert status == 200
    return json.loads(answer)["mistake"]


def wait_for(address, wanted):
    """Until what a page is told meets a test."""
    state = {}
    with send(address, "events").getresponse() as stream:
        for line in stream:
            if line.startswith(b"data:") and wanted(state := state | json.loads(line[5:])):
                return state
    pytest.fail("The server stopped")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    config = tmp_path_factory.mktemp("own") / "pair.toml"
    config.write_text("")
    with serving(config.parent, config.name) as address:
        yield address, config


@pytest.fixture
def pair(server):
    address, config = server
    config.write_text(PAIR)
    wait_for(
        address, lambda s: s["config"]["tables"] == tomllib.loads(PAIR) and not s["config"]["undo"]
    )
    return server


def test_it_answers_only_to_its_own_address_and_page(pair):
    address, config = pair
    parts, red = urlsplit(address), edit(("every_die.color", "red"))
    assert parts.hostname == "127.0.0.1" and len(parts.path) > 20
    assert ask(address, "", Host=f"localhost:{parts.port}", Sec_Fetch_Site="cross-site")[0] == 200
    for host in ("dice.example", f"localhost.dice.example:{parts.port}"):
        assert ask(address, "wish", red, Host=host)[0] == 400
    for origin in ("http://dice.example", "null", f"http://127.0.0.1:{parts.port + 1}"):
        assert ask(address, "wish", red, Origin=origin)[0] == 403
    assert ask(address, "files/stl", Sec_Fetch_Site="same-site")[0] == 403
    for root in ("/", f"/{'x' * 22}/", f"{parts.path[:-2]}/", "/%C3%A9/"):
        status, told = ask(address, root)
        assert status == 403 and parts.path.encode() not in told
        assert ask(address, f"{root}wish", red)[0] == ask(address, f"{root}events")[0] == 403
    assert config.read_text() == PAIR
    assert ask(address, "wish", red, Origin=f"http://{parts.netloc}")[0] == 200
    assert "red" in config.read_text()


def test_it_serves_every_format_and_no_other_file(pair):
    address, config = pair
    archive = zipfile.ZipFile(io.BytesIO(ask(address, "files/stl")[1]))
    assert archive.namelist() == ["low.stl", "R&D _b_.stl"]
    assert ask(address, "files/stl?die=low")[1] == archive.read("low.stl")
    for kind in {*FORMATS} - {"step"}:
        status, content = ask(address, f"files/{kind}?die=low")
        assert status == 200 and len(content) > 500 and b"R&D _b_" not in content, kind
    assert ask(address, "files/stl?die=other")[0] == 422
    for path in (
        "pair.toml",
        "files/pair.toml",
        "page/../app.py",
        "report/page.py",
        "examples/pair",
    ):
        assert ask(address, path)[0] == 404
    assert list(config.parent.iterdir()) == [config]


@pytest.mark.parametrize(
    "body", ["", "[]", '{"wish": "edit", "changes": [[[], 1]]}', '{"wish": "x"}']
)
def test_a_malformed_wish_is_refused(pair, body):
    assert ask(pair[0], "wish", body)[0] == 400


def test_an_edit_that_cannot_build_leaves_nothing_behind(pair):
    address, config = pair
    assert "is not a colour" in mistake_in(address, edit(("dice.low.color", "blu")))["text"]
    assert mistake_in(address, edit(("dice.low", None), ("dice.R&D <b>", None)))
    assert mistake_in(address, edit(rename=["low", "R&D <b>"]))
    for name in ("../up.svg", "pair.toml", "x" * 300):
        content = b64encode(b"no picture").decode()
        file = {"name": name, "content": content, "path": ["dice", "low", "labels", "1", "image"]}
        assert mistake_in(address, edit(file=file))
    assert ask(address, "wish", "{}", Content_Length=str(10**9))[0] == 422
    assert config.read_text() == PAIR and list(config.parent.iterdir()) == [config]
    assert not list(config.parent.parent.glob("*.svg"))


def test_a_long_search_gives_way_to_a_save_or_to_stop(pair):
    address, config = pair
    config.write_text(LONG_SEARCH)
    wait_for(address, lambda state: state["status"]["task"])
    config.write_text("[dice.d30]\n")
    wait_for(address, lambda state: "die d30" in state)

    asked = edit(("dice.d30", tomllib.loads(LONG_SEARCH)["dice"]["d30"]))
    waiting = send(address, "wish", asked)
    wait_for(address, lambda state: state["status"]["task"])
    ask(address, "stop", "")
    assert "stopped" in json.load(waiting.getresponse())["mistake"]["text"]
    assert config.read_text() == "[dice.d30]\n"

    # The editor's save comes during the build of the edit, and the edit gives way.
    waiting = send(address, "wish", asked)
    wait_for(address, lambda state: state["status"]["task"])
    config.write_text(saved := "# mine\n[every_die]\nmax_per_face = 1\n[dice.d30]\n")
    assert "another program" in json.load(waiting.getresponse())["mistake"]["text"]
    wait_for(address, lambda state: "every_die" in state["config"]["tables"])
    assert config.read_text() == saved


@pytest.mark.posix
def test_a_linked_config_keeps_its_link_and_its_permissions(tmp_path):
    config, link = tmp_path / "real.toml", tmp_path / "link.toml"
    config.write_text("one")
    config.chmod(0o640)
    link.symlink_to(config)
    file = ConfigFile(link)
    assert file.read() == "one" and file.save("two")
    assert link.is_symlink() and config.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [link, config]


def test_anothers_save_is_never_overwritten_or_undone(tmp_path):
    config = tmp_path / "real.toml"
    config.write_text("one")
    file = ConfigFile(config)
    assert file.read() == "one" and file.save("two")
    config.write_text("theirs")
    assert not file.save("three") and not file.undo()
    assert file.read() == "theirs" and not file.can_undo
    assert list(tmp_path.iterdir()) == [config]
    config.unlink()
    with pytest.raises(BadInput, match="no such file"):
        file.save("four")


def test_an_example_is_copied_over_nothing_when_it_is_first_changed(tmp_path):
    example = examples()["logo"]
    packaged = example.read_bytes()
    (tmp_path / "logo.toml").write_bytes(packaged)
    with serving(tmp_path, example) as address:
        assert wait_for(address, lambda state: state["set"])["config"]["example"]
        assert mistake_in(address, edit(("dice.combat.size_mm", 1)))
        assert len(list(tmp_path.iterdir())) == 1
        assert not mistake_in(address, edit(("dice.combat.size_mm", 22)))
        copy = tmp_path / "logo-2" / "logo.toml"
        assert json.loads(ask(address, "configs")[1])["own"][0]["name"] == str(copy)
        assert mistake_in(address, json.dumps({"wish": "open", "name": "../x", "example": False}))
    assert copy.read_bytes() == packaged.replace(b"size_mm = 20", b"size_mm = 22")
    assert example.read_bytes() == packaged == (tmp_path / "logo.toml").read_bytes()
    assert load(copy).sources[1].is_relative_to(copy.parent)


def test_only_dice_whose_keys_or_files_have_changed_are_built_again(tmp_path):
    config, logo, font = tmp_path / "set.toml", tmp_path / "bar.svg", tmp_path / "own.ttf"
    fonts = [next(files(f"fontpkg_{name}").rglob("*.ttf")) for name in ("overpass", "cinzel")]
    text = '[dice.d4]\nfont = "own.ttf"\n[dice.d6]\nlabels.6 = "bar.svg"\n[dice.d8]\n'
    memory, built = Memory(), []
    for file, content, changed in [
        (font, fonts[0].read_bytes(), None),
        (logo, BAR.format(20).encode(), None),
        (config, text.encode(), None),
        (config, f"{text}size_mm = 18\n".encode(), "d8"),
        (logo, BAR.format(90).encode(), "d6"),
        (font, fonts[1].read_bytes(), "d4"),
    ]:
        file.write_bytes(content)
        os.utime(file, (0, 0))
        if config.exists():
            before, built = built, memory.make_set(load(config)).dice
            for old, new in zip(before, built):
                is_changed = new.design.name == changed
                assert (new is not old) == is_changed
                assert (new.figures.volume_mm3 != old.figures.volume_mm3) == is_changed


@pytest.mark.posix
def test_the_browser_is_not_given_the_secret_on_its_command_line(tmp_path):
    told, opener = tmp_path / "told", tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > "{told}"\n')
    opener.chmod(0o700)
    names = os.environ | {"BROWSER": str(opener), "HOME": str(tmp_path)}
    command = [sys.executable, "-m", "fab", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=names, stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().decode().strip()
            page = Path(url2pathname(urlsplit(eventually(told.read_text)).path))
            assert address in page.read_text() and page.parent.stat().st_mode & 0o077 == 0
        finally:
            server.send_signal(signal.SIGINT)
    assert not page.parent.exists()


@pytest.mark.posix
def test_ctrl_c_stops_it_while_a_page_is_listening_to_a_search(tmp_path):
    (tmp_path / "die.toml").write_text(LONG_SEARCH)
    with serving(tmp_path, "die.toml") as address:
        stream = send(address, "events").getresponse()
        wait_for(address, lambda state: state["status"]["task"])
    assert b"data:" in stream.read()


def test_a_port_in_use_and_a_missing_config_are_explained(run_fab):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = run_fab("serve", "rpg.toml", "--no-open", "--port", port, status=1)
    assert f"--port: cannot listen on port {port}: it is in use" in refusal.stderr
    assert "no config" in run_fab("serve", "nowhere.toml", "--no-open", status=2).stderr
