import io
import os
import subprocess
import sys
import time
from functools import partial

import pytest
from PIL import Image

import fab


def test_every_export_is_a_function_or_a_type():
    assert all(callable(getattr(fab, name)) for name in dir(fab))
    assert {"build", "check", "make", "new", "odds", "serve", "shapes", "solve"} <= set(dir(fab))


def test_dice_give_meshes_exact_odds_and_a_picture():
    dice = fab.make("d18")
    body, inks = dice["low"].parts
    assert dice["low"].distribution + dice["high"].distribution == dice.total
    assert dice.total == fab.Distribution.of(range(1, 19))
    assert dice["low"].mesh.volume == pytest.approx(body.volume)
    assert all(ink.is_volume for ink in inks.values())
    for shown in (dice, dice["high"]):
        assert len(Image.open(io.BytesIO(shown._repr_png_())).getcolors(10**6)) > 500


def test_a_default_build_loads_no_heavy_library(tmp_path):
    script = "import sys, fab; fab.build('rpg'); print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, text=True
    ).split()
    assert not {"trimesh", "scipy", "sympy", "cadquery", "mujoco", "starlette"} & set(loaded)


def test_the_shell_completes_commands(run_fab, monkeypatch):
    for name, value in {
        "_FAB_COMPLETE": "bash_complete",
        "COMP_WORDS": "fab s",
        "COMP_CWORD": "1",
    }.items():
        monkeypatch.setenv(name, value)
    assert {"plain,solve", "plain,shapes", "plain,serve"} <= set(run_fab().stdout.split())


def test_build_takes_what_make_takes_and_gives_the_set_with_its_files(tmp_path):
    dice = fab.build({"dice": {"d6": {"size_mm": 200}}}, tmp_path, ["stl", "3mf"])
    assert sorted(dice["d6"].values) == [1, 2, 3, 4, 5, 6]
    assert dice.placed.written[0] == tmp_path / "d6.stl" and dice.placed.written[0].is_file()
    assert "more than the 180 by 180 mm bed" in dice.built.notes[0]
    assert fab.make({"dice": {"d6": {"size_mm": 200}}}).built.notes == dice.built.notes


def test_the_command_on_two_cores_writes_what_the_api_writes_on_one(run_fab, tmp_path):
    run_fab("build", "rpg", "--out", "command")
    for path in fab.build("rpg", tmp_path / "api").placed.written:
        assert path.read_bytes() == (tmp_path / "command" / path.name).read_bytes(), path.name


def test_an_error_on_the_second_core_keeps_its_line(run_fab, tmp_path):
    (tmp_path / "a.toml").write_text("[dice.d120]\n[dice.d20]\nmark_scale = 9")
    assert "a.toml:3: dice.d20.mark_scale" in run_fab("build", "a.toml", status=1).stderr


def test_a_second_process_that_dies_gives_a_message():
    with pytest.raises(fab.Unmet, match="was stopped"), fab.SecondCore() as spare:
        spare.submit(partial(os._exit, 1))()


def test_shared_jobs_are_each_done_once_and_come_back_in_order(tmp_path):
    folders = [tmp_path / str(number) for number in range(40)]
    with fab.SecondCore() as spare:
        other = spare.submit(os.getpid)()
        jobs = [*map(partial(partial, os.mkdir), folders), partial(int, 1), os.getpid]
        results = spare.shared([partial(wait_for, folders[0]), *jobs], kept=1)
        assert [*results] == [*[None] * 41, 1, other]


def wait_for(path):
    while not path.exists():
        time.sleep(0.01)


def test_a_busy_second_process_is_not_waited_for():
    with fab.SecondCore() as spare:
        spare.submit(partial(time.sleep, 3600))
        assert [*spare.shared([os.getpid] * 3, kept=1)] == [os.getpid()] * 3


def test_one_second_core_serves_several_builds_even_after_an_error(tmp_path):
    bad = {"dice": {"d6": {"mark_scale": 9}, "d20": {}, "d30": {}}}
    with fab.SecondCore() as spare:
        with pytest.raises(fab.Unmet, match=r"d6\.mark_scale"):
            fab.build(bad, tmp_path, spare=spare)
        built = fab.build({"dice": {"d8": {}, "d12": {}, "d20": {}}}, tmp_path, spare=spare)
    assert [len(die.values) for die in built.values()] == [8, 12, 20]
