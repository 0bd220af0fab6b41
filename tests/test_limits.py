"""Input past a limit is refused by its value, without the memory that it would take."""

import pytest

CAP_BYTES = 1_000_000_000


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ('font = "huge.ttf"', "2,000,000,000 bytes"),
        ('shape = "huge.stl"', "2,000,000,000 bytes"),
        ('labels.1 = "huge.svg"', "2,000,000,000 bytes"),
        ('shape = "d999999998"', "999,999,998 faces"),
        ('rolls_like = "999999999d6"', "999,999,999 dice"),
        ('rolls_like = "d999999999"', "999,999,999 outcomes"),
        ('marks = "pips"\nfaces = [1, 2, 3, 4, 5, 999999999]', "999,999,999 pips"),
        ("size_mm = 1000000", "1000000"),
        ("copies = 1000000", "1000000"),
        ("[dice.d120]\n[dice.d100]\n[output]\npaper_copies = 200", "45,200 faces"),
    ],
)
@pytest.mark.posix
def test_under_a_memory_cap(run_limited, tmp_path, key, value):
    for suffix in ("ttf", "stl", "svg"):
        with (tmp_path / f"huge.{suffix}").open("wb") as sparse:
            sparse.truncate(2 * CAP_BYTES)
    (tmp_path / "a.toml").write_text(f"[dice.d6]\n{key}")
    done = run_limited(f"-v {CAP_BYTES // 1024}", "build a.toml")
    assert done.returncode == 2 and value in done.stderr, done.stderr
    assert not (tmp_path / "out").exists()
