import os
import shlex
import subprocess
import sys

import pytest

# The suite runs one process a core already.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture
def run_fab(tmp_path):
    """Runs the real command in an empty folder, and holds it to never showing a traceback."""

    def run(*arguments, status=0, cwd=tmp_path):
        command = [sys.executable, "-m", "fab", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def run_limited(tmp_path):
    """Runs the rest of a `fab` command line in a shell, under the options of `ulimit`."""

    def run(limit, arguments):
        line = f"ulimit {limit}; exec {shlex.quote(sys.executable)} -B -m fab {arguments}"
        return subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture
def make_set(tmp_path):
    """Builds the dice of a TOML text in memory, and gives the BuiltSet."""
    from fab import make

    def make_from(text):
        config = tmp_path / "set.toml"
        config.write_text(text, encoding="utf-8")
        return make(config).built

    return make_from


@pytest.fixture
def make_die(make_set):
    """Builds one die from its keys as TOML lines, and gives the BuiltDie."""
    return lambda *lines: make_set("\n".join(["[dice.die]", *lines])).dice[0]


@pytest.fixture
def saved(tmp_path):
    """Saves meshes of any library in one file, and gives its path."""
    from trimesh.util import concatenate

    from tests.judges.meshes import as_trimesh

    def save(*meshes, name="mesh.stl"):
        concatenate([as_trimesh(mesh) for mesh in meshes]).export(tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture(scope="module")
def browser():
    from tests.judges.browser import chromium

    with chromium() as launched:
        yield launched


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("it needs signals, links, pipes or limits that Windows lacks")
