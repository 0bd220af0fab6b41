import random
from collections import Counter
from itertools import combinations, permutations, product
from math import factorial, prod

import numpy as np
import pytest

import fab
from fab.chances.contest import contest
from fab.config.files import find_config
from fab.config.loading import load
from fab.solver.go_first import go_first_question
from fab.solver.go_first.quadrature import quadratures
from fab.solver.steps import Meter


def sets(on, **options):
    return [each.faces for each in fab.solve("go first", on=on, **options).solutions]


def is_fair(dice):
    orders = Counter(tuple(sorted(range(len(dice)), key=t.__getitem__)) for t in product(*dice))
    return len(orders) == factorial(len(dice)) and len(set(orders.values())) == 1


def every_deal(sizes, numbers):
    if not sizes:
        yield ()
    for die in combinations(numbers, sizes[0]) if sizes else ():
        for rest in every_deal(sizes[1:], [each for each in numbers if each not in die]):
            yield die, *rest


@pytest.mark.parametrize(
    ("on", "count"),
    [("2d6", 29), ("3d4", 0), ("3d6", 11), ("d4,d4,d6", 4), ("4d6", 0), ("4d12", 3374)],
)
def test_the_known_counts(on, count):
    found = fab.solve("go-first", on=on)
    assert (found.count, found.complete) == (count, True)
    assert len({frozenset(each.faces) for each in found.solutions}) == count
    assert bool(found.reason) == (not count)


def test_ford_and_harshbargers_dice_are_among_the_sets():
    theirs = [sorted(die.numbering.given) for die in load(find_config("go-first.toml")).dice]
    given = [f"d12={'/'.join(map(str, die))}" for die in theirs]
    assert list(map(list, sets([*given[:3], "d12"])[0]))[:3] == theirs[:3]
    assert sorted(theirs) in [sorted(map(list, each)) for each in sets("4d12")]
    assert len(sets(given)) == 1


def test_random_dice_agree_with_trying_every_deal():
    rng = random.Random(1)
    small = [s for s in product(range(2, 7), repeat=3) if sum(s) < 13 and prod(s) % 6 == 0]
    for sizes in [
        (2, 4, 6),
        *rng.sample(small, 5),
        *rng.sample(list(product(range(2, 8), repeat=2)), 8),
    ]:
        deals = filter(is_fair, every_deal(sizes, range(1, sum(sizes) + 1)))
        found = [
            frozenset(frozenset(die) for die in each) for each in sets([f"d{s}" for s in sizes])
        ]
        assert Counter(found) == Counter({frozenset(map(frozenset, each)) for each in deals}), sizes


def test_only_dice_of_one_shape_and_bounds_are_swapped():
    assert len(sets("d6,d6,trigonal trapezohedron")) == 33
    assert len(sets("d6:0..17,d6,d6", max_per_face=18)) >= 22


def test_bounds_and_given_faces_are_kept():
    assert {min(map(min, each)) for each in sets("3d6", min_per_face=10)} == {10}
    assert {min(map(min, each)) for each in sets("3d6", max_per_face=17)} == {0}
    beside = sets("d6=10/20/20/30/40/50,d4")
    assert beside and all(each[0] == (10, 20, 20, 30, 40, 50) for each in beside)
    assert all(is_fair(each) and not set(each[0]) & set(each[1]) for each in beside)
    assert sets("d6=1/2/3/4/5/6,d6,d6") == []


@pytest.mark.parametrize(
    "on", ["5d60", "5d120", "4d72,d20", "4d48,d60", "4d18", "4d24", "d4,d6,d8,d12", "d100,d24,d7"]
)
def test_large_sets_are_constructed(on):
    [found] = fab.solve("go first", on=on, limit=1).solutions
    assert contest({die.name: die.distribution for die in found.dice()}).orders_equal
    assert {v for die in found.faces for v in die} == set(range(1, max(map(max, found.faces)) + 1))


def test_weddles_rule_is_found():
    assert next(quadratures(6, 20, 4, Meter(lambda: None))).tolist() == [[1, 5, 1, 6, 1, 5, 1]]


def test_fab_chooses_the_smallest_like_dice():
    chosen = [fab.solve("go first", players=n, limit=1).solutions[0].faces for n in (2, 3, 4, 5)]
    assert [list(map(len, each)) for each in chosen] == [[6] * 2, [6] * 3, [12] * 4, [60] * 5]


def test_what_is_not_searched_is_not_called_impossible():
    for options in ({"players": 6}, {"on": "6d60"}, {"on": "5d30", "time_limit": 0.1}):
        found = fab.solve("go first", **options)
        assert (found.count, found.complete) == (0, False)


def test_a_limit_and_a_config_follow_the_one_order():
    assert sets("3d6", limit=4) == sets("3d6")[:4]
    tables = {"together": {"goal": "go first", "solution": 7}, "every_die": {"shape": "d6"}}
    built = fab.make(tables | {"dice": {name: {} for name in "abc"}})
    assert tuple(tuple(sorted(die.values)) for die in built.values()) == sets("3d6")[6]


def test_an_unfair_set_is_neither_shown_nor_built(monkeypatch):
    snake = [die for order in permutations(range(3)) for die in order]
    monkeypatch.setattr(go_first_question, "fair_words", lambda *_: iter([np.array([snake])]))
    monkeypatch.setattr(go_first_question, "constructed", lambda *_: None)
    with pytest.raises(fab.Unmet, match="failed its proof"):
        sets("3d6")
    monkeypatch.setattr(go_first_question, "_prove", lambda rolls: None)
    with pytest.raises(fab.Unmet, match="not 1/6"):
        fab.make("go-first-three.toml")
