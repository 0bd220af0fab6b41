import random
import tomllib
from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest

from fab.chances.contest import contest
from fab.chances.distribution import Distribution
from fab.chances.notation import parse_target
from fab.config.loading import spec_from
from fab.outputs.figures import set_figures
from fab.pipeline.numbering import solve_set
from fab.pipeline.together import head_to_head

EFRON = {
    "A": [4, 4, 4, 4, 0, 0],
    "B": [3, 3, 3, 3, 3, 3],
    "C": [6, 6, 2, 2, 2, 2],
    "D": [5, 5, 5, 1, 1, 1],
}
GO_FIRST = {
    "a": [1, 8, 11, 14, 19, 22, 27, 30, 35, 38, 41, 48],
    "b": [2, 7, 10, 15, 18, 23, 26, 31, 34, 39, 42, 47],
    "c": [3, 6, 12, 13, 17, 24, 25, 32, 36, 37, 43, 46],
    "d": [4, 5, 9, 16, 20, 21, 28, 29, 33, 40, 44, 45],
}


def play(faces):
    return contest({name: Distribution.of(values) for name, values in faces.items()})


def snake(dice, faces):
    """Numbers dealt there and back, which makes every pair even."""
    turns = [range(dice)[:: -1 if face % 2 else 1] for face in range(faces)]
    dealt = [die for turn in turns for die in turn]
    return {f"d{die}": [n for n, to in enumerate(dealt) if to == die] for die in range(dice)}


def test_efrons_dice_form_a_cycle_at_two_thirds():
    result = play(EFRON)
    assert result.cycle == ("A", "B", "C", "D")
    assert result.wins["C", "A"] == Fraction(5, 9)
    assert result.sentences[0] == (
        "They form a cycle: A beats B, B beats C, C beats D, D beats A, each with chance 2/3."
    )


def test_go_first_dice_make_every_order_equally_likely():
    result = play(GO_FIRST)
    assert result.order_chance == Fraction(1, 24)
    assert "all 24 orders" in result.sentences[0]
    assert "1/24" in result.sentences[0]


def test_even_pairs_do_not_make_even_orders():
    result = play(snake(4, 12))
    assert set(result.wins.values()) == {Fraction(1, 2)}
    assert result.orders_equal is False
    assert "No die has an edge" in result.sentences[0]


def test_random_sets_agree_with_listing_every_throw():
    rng = random.Random(1)
    seen = Counter()
    for trial in range(400):
        numbers = rng.sample(range(12), 12) if trial % 2 else rng.choices(range(-3, 4), k=12)
        count = rng.choice([2, 3, 3])
        faces = {name: numbers[i::count] for i, name in enumerate("xyz"[:count])}
        result = play(faces)
        for a, b in permutations(faces, 2):
            throws = list(product(faces[a], faces[b]))
            assert result.wins[a, b] == Fraction(sum(p > q for p, q in throws), len(throws))
        edges = {(a, b) for a, b in result.wins if result.wins[a, b] > result.wins[b, a]}
        rings = [r for r in permutations(faces) if set(zip(r, r[1:] + r[:1])) <= edges]
        assert result.cycle == min(rings, default=())
        throws = list(product(*faces.values()))
        orders = Counter(tuple(sorted(t).index(roll) for roll in t) for t in throws)
        every = list(permutations(range(count)))
        assert result.orders_equal == all(orders[o] * len(every) == len(throws) for o in every)
        seen.update(cycle=bool(rings), equal=result.orders_equal)
    assert seen["cycle"] and seen["equal"]


def test_weights_past_64_bits_stay_exact():
    many = parse_target("30d6").distribution
    result = contest({"a": many, "b": many})
    assert 2 * result.wins["a", "b"] == 1 - sum(p * p for p in many.chances().values())


def test_large_sets_are_told_briefly():
    rng = random.Random(2)
    ladder = {f"d{i}": range(i, i + 6) for i in range(70)}
    mixed = {f"d{i}": rng.choices(range(100), k=20) for i in range(200)}
    for faces in (ladder, mixed, snake(70, 6)):
        assert 0 < len(" ".join(play(faces).sentences)) < 300
    assert play(snake(8, 210)).orders_equal is None


def test_one_die_has_no_contest():
    assert play({"alone": [1, 2]}).sentences == ()


def test_grimes_three_dice_reverse_when_thrown_in_pairs():
    result = play({"red": [3] * 5 + [6], "blue": [2, 2, 2, 5, 5, 5], "olive": [1] + [4] * 5})
    assert result.cycle == ("red", "blue", "olive")
    assert result.in_pairs.cycle == ("red", "olive", "blue")
    assert result.in_pairs.wins["red", "olive"] == Fraction(671, 1296)
    assert "the cycle reverses" in result.sentences[1]


def test_unlike_dice_meet_with_their_ties(make_set):
    found = set_figures(make_set("dice = { d6 = {}, d8 = {} }")).contest
    assert (found.wins["d8"]["d6"], found.ties["d6"]["d8"]) == ("9/16", "1/8")
    assert "ties with chance 1/8" in found.summary[0]
    pairs = product(range(8), range(8), range(6), range(6))
    ahead = sum(a + b > c + d for a, b, c, d in pairs)
    assert Fraction(found.wins_in_pairs["d8"]["d6"]) == Fraction(ahead, 48**2)


@pytest.mark.parametrize(
    ("dice", "rivals"),
    [
        ("d10 = {}, d00 = {}", ()),
        ("d10 = {}, tens = { shape = 'd10', faces = [0,10,20,30,40,50,60,70,80,90] }", ()),
        ("d4 = {}, d6 = {}, d8 = {}, d12 = {}, d20 = {}", ()),
        ("d4 = {}, d6.faces = [0,0,1,1,2,2], d8 = {}, d12 = {}, d20 = {}", ()),
        ("d20 = {}, blank = { shape = 'd20', inset_mm = 1 }", ()),
        ("d6.faces = [1,1,4,4,4,9], blank = { shape = 'd6', inset_mm = 1 }", ()),
        ("d6 = {}, same = { shape = 'd6' }", ()),
        ("d6 = {}, d4.faces = [10, 20, 30, 40]", ()),
        ("d6 = {}, d4.faces = [0, 3, 5, 6], d2.faces = ['yes', 'no']", ("d6", "d4")),
    ],
)
def test_only_dice_that_could_compete_go_head_to_head(dice, rivals):
    spec = spec_from(tomllib.loads(f"dice = {{ {dice} }}"), "set")
    found = head_to_head(spec, solve_set(spec).dice)
    assert (found.names if found else ()) == rivals
