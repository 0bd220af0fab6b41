import json
import random
import re
import shlex
import tomllib
from itertools import product

import pytest
from click.testing import CliRunner

from fab import shapes, solve
from fab.chances.distribution import Distribution
from fab.chances.notation import parse_target
from fab.cli import fab
from fab.config.loading import spec_from
from fab.errors import BadInput, Unmet
from fab.pipeline import numbering
from fab.pipeline.numbering import solve_set
from tests.judges.partitions import odds, ordinary

PAIR = """
together.rolls_like = "2d6"
every_die.shape = "d6"
dice = { first = {}, second = {} }
"""


def solved(text):
    return solve_set(spec_from(tomllib.loads(text), "set"))


def faces(text):
    return [
        sorted(die.values, key=str if "reroll" in die.values else None) for die in solved(text).dice
    ]


def test_cookies_and_cream():
    text = (
        PAIR
        + 'together.allow_standard = false\nevery_die.min_per_face = 1\nevery_die.marks = "pips"'
    )
    assert faces(text) == [[1, 2, 2, 3, 3, 4], [1, 3, 4, 5, 6, 8]]
    assert solved(text).choices == ()


def test_given_faces_and_own_targets_are_fixed():
    for low in ("faces = [1, 2, 3, 4, 5, 6]", 'rolls_like = "d6"'):
        text = f'together.rolls_like = "d18"\nevery_die.shape = "d6"\ndice.low.{low}\n[dice.high]'
        assert faces(text) == [[1, 2, 3, 4, 5, 6], [0, 0, 6, 6, 12, 12]]


def test_with_no_target_the_values_are_the_usual_ones():
    assert faces("dice = { d3 = {}, d00 = {} }") == [[1, 1, 2, 2, 3, 3], list(range(0, 100, 10))]


def test_a_d7_has_seven_values_to_solve():
    [d7, d2] = faces('together.rolls_like = "d14"\ndice = { d7 = {}, d2 = {} }')
    assert d7 == sorted([1, 2, 3, 4, 5, 6, 7] * 2)
    assert d2 == [0, 0, 0, 7, 7, 7]


def test_reroll_faces_do_not_count():
    text = 'together.rolls_like = "d20"\ndice.d6.faces = [1, 2, 3, 4, 5, "reroll"]\n[dice.d4]'
    assert faces(text)[1] == [0, 5, 10, 15]


def test_rerolled_totals_are_solved_for():
    text = 'together = { rolls_like = "d23", reroll_totals = [24] }\ndice = { d6 = {}, d4 = {} }'
    assert odds(faces(text)) == ordinary(24)


def test_a_die_that_adds_pips_can_be_part_of_a_sum():
    text = """
    together.rolls_like = "d24"
    dice.d6 = { read = "top corners", rolls_like = "d6" }
    dice.d4 = {}
    """
    assert odds(die.rolls for die in solved(text).dice) == ordinary(24)


def test_conditions_hold_on_a_die_read_on_top():
    text = (
        '[dice.d12]\nrolls_like = "d6"\nopposite_rolls_total = 7\nequally_many_faces_with = [1, 2]'
    )
    [die] = solved(text).dice
    assert {die.rolls[a] + die.rolls[b] for a, b in enumerate(die.reading.opposite_rows)} == {7}


@pytest.mark.parametrize(
    "text",
    [
        PAIR,
        PAIR + "together.allow_standard = false",
        PAIR.replace("first = {}", "first = { min_per_face = -1, max_per_face = 5 }"),
        PAIR.replace("2d6", "2d6+80") + 'every_die.marks = "pips"',
        PAIR.replace("2d6", "-d6-d6") + "every_die.min_per_face = -7",
        PAIR.replace('"2d6"', "{ 2 = 1, 3 = 2, 4 = 1 }"),
        PAIR.replace("2d6", "d11") + "together.reroll_totals = [12]",
        'together.rolls_like = "3d6"\ndice = { d6.faces = [1, 2, 2, 3, 3, 4], d12 = {}, d3 = {} }',
        '[dice.d6]\nrolls_like = "d6"\nread = "top corners"\nmax_per_face = 2',
    ],
)
def test_a_choices_command_lists_the_same_solutions_in_the_same_order(text):
    [choice] = solved(text).choices
    listing = CliRunner().invoke(fab, ["solve", "--json", *shlex.split(choice.command)[2:]])
    listed = json.loads(listing.stdout)
    assert (choice.index, choice.count, choice.complete) == (1, listed["count"], True)
    key = "together.solution" if choice.table == "together" else "solution"
    for index in (1, 2, choice.count):
        built = faces(f"{text}\n{key} = {index}")
        assert built == [sorted(die["faces"]) for die in listed["solutions"][index - 1]["dice"]]


def test_a_build_does_not_count_millions():
    text = """
    together.rolls_like = "d4+d6+d8+d12+d20"
    dice = { d4 = {}, d6 = {}, d8 = {}, d12 = {}, d20 = {} }
    """
    [choice] = solved(text).choices
    assert not choice.complete
    assert 1 < choice.count < 52_230
    assert solved(text).choices == (choice,)
    assert odds(faces(text)) == ordinary(4, 6, 8, 12, 20)


def test_a_build_gives_up_after_a_fixed_number_of_steps(monkeypatch):
    monkeypatch.setattr(numbering, "_TICKS_TO_FIND", 2)
    text = PAIR.replace("d6", "d120") + "together.solution = 2000"
    with pytest.raises(Unmet, match=r'too long.*fab solve 2d120 --on "d120,d120"'):
        solved(text)


@pytest.mark.parametrize(
    ("text", "key", "words"),
    [
        ('dice.d8.rolls_like = "d7"', "dice.d8.rolls_like", "8 equally likely ways.*multiple of 7"),
        (
            'dice.d4 = { rolls_like = "d4", faces = [1, 2, 3, 3] }',
            "dice.d4.rolls_like",
            "roll 3 with chance 1/2",
        ),
        (PAIR + "every_die.faces = [1, 2, 2, 3, 3, 4]", "together.rolls_like", "given faces roll"),
        (
            PAIR.replace("first = {}", "first.faces = [1, 1, 1, 1, 1, 2]"),
            "together.rolls_like",
            "whatever is added",
        ),
        (
            PAIR + "every_die.min_per_face = 2",
            "together.rolls_like",
            "lowest faces allowed total 4",
        ),
        (
            PAIR + "every_die.max_per_face = 5",
            "together.rolls_like",
            "highest faces allowed total 10",
        ),
        (PAIR + "together.reroll_totals = [7]", "together.rolls_like", "7 must be rolled"),
        (PAIR + "together.solution = 6", "together.solution", "at most 5"),
        (
            'dice.d60 = { rolls_like = "d60", marks = "pips" }',
            "dice.d60.rolls_like",
            "0 to 50 pips",
        ),
        (
            'dice.d6 = { rolls_like = "d6-3", marks = "pips", min_per_face = -5 }',
            "dice.d6.rolls_like",
            "-2 must be",
        ),
        (
            'dice.d6 = { rolls_like = "d6", opposite_rolls_total = 8 }',
            "dice.d6.rolls_like",
            "do not total 8",
        ),
        (
            'dice.d6 = { rolls_like = "d6", equally_many_faces_with = [1, 7] }',
            "dice.d6.rolls_like",
            "0 with 7",
        ),
        ('dice.d6 = { rolls_like = "d6", read = "top edges" }', "dice.d6.rolls_like", "21/2"),
    ],
)
def test_what_cannot_be_met_says_why(text, key, words):
    with pytest.raises(Unmet, match=words) as caught:
        solved(text)
    assert caught.value.key == key


def test_words_have_no_sum():
    with pytest.raises(BadInput, match='"yes"'):
        solved('together.rolls_like = "d6"\ndice.d2.faces = ["yes", "no"]\n[dice.d6]')


def test_given_faces_never_crash_the_solver():
    rng = random.Random(3)
    for _ in range(150):
        given = sorted(rng.choices([1, 1, 1, 2, 2, 3, 7], k=6))
        target = rng.choice(["d6", "2d3", "d12", "2d6", "d{1,1,2,7}"])
        found = solve(target, on=f"d6={'/'.join(map(str, given))},d6")
        assert found.count or found.reason
        for solution in found.solutions:
            rolled = Distribution.of(map(sum, product(*solution.faces)))
            assert rolled == parse_target(target).distribution
    assert solve("d6", on="d6=1/1/1/2/2/7,d6").count == 0


@pytest.mark.parametrize("target", ["d100-1", "d100"])
@pytest.mark.parametrize("names", [("d00", "d10"), ("d10", "d00")])
def test_a_d00_takes_the_tens(target, names):
    text = f'together.rolls_like = "{target}"\n' + "".join(f"[dice.{name}]\n" for name in names)
    assert faces(text)[names.index("d00")] == list(range(0, 100, 10))
    listed, plain = (solve(target, on=on).solutions for on in (names, "d10,d10"))
    assert sorted(sorted(each.faces) for each in listed) == sorted(sorted(e.faces) for e in plain)
    for each in listed:
        assert sum(each.faces[names.index("d00")]) >= sum(each.faces[names.index("d10")])


def test_the_command_and_the_saved_config_keep_proportions_and_hand(tmp_path):
    [name, *_] = next(each for each in shapes() if each.name == "tetartoid").proportions.items()
    wanted = round(name[1] * 1.02, 3)
    text = PAIR.replace("2d6", "2d12").replace('"d6"', '"tetartoid"')
    text += f'every_die.hand = "left"\nevery_die.proportions.{name[0]} = {wanted}'
    [choice] = solved(text).choices
    saved = tmp_path / "saved.toml"
    CliRunner().invoke(fab, [*shlex.split(choice.command)[1:], "--save", str(saved)])
    for die in tomllib.loads(saved.read_text())["dice"].values():
        assert (die["hand"], die["proportions"]) == ("left", {name[0]: wanted})


@pytest.mark.parametrize("target", ["-d6-d6", "2d6", "(d6>=4)+d{0,2,4}"])
def test_the_command_has_nothing_bare_that_powershell_would_read(target):
    [choice] = solved(PAIR.replace("2d6", target) + "every_die.min_per_face = -7").choices
    assert re.fullmatch(r"[\w +-]+", re.sub(r'"[^"$`]*"', "", choice.command))
    assert " -- " not in choice.command


def test_together_with_no_goal_reports_the_sum(make_set):
    built = make_set("together.reroll_totals = [2]\ndice = { d4 = {}, d6 = {} }")
    assert built.total == parse_target("d4+d6").distribution.without([2])
    assert built.contest is None


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ('goal = "cycle", rolls_like = "3d6"', "together.rolls_like"),
        ('goal = "go first", reroll_totals = [3]', "together.reroll_totals"),
        ('goal = "cycle"', "together.goal"),
        ('goal = "win"', "together.goal"),
        ("solution = 2", "together.solution"),
    ],
)
def test_goals_that_contradict_are_refused(keys, key):
    with pytest.raises(BadInput) as caught:
        solved(f"together = {{ {keys} }}\ndice = {{ d6 = {{}}, d4 = {{}} }}")
    assert caught.value.key == key
