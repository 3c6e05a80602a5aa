import json
import math
import random
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import basket_sql as bs
from tests.baskets import enumeration
from tests.baskets.enumeration import as_lines, itemsets_of, random_baskets, rules_of

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[2] / "fixtures/basket_cases.jsonl").read_text().splitlines()
]


def open_baskets(baskets):
    return bs.Baskets(as_lines(baskets), basket="basket", item="item")


@pytest.mark.parametrize("case", CASES, ids=[case["case"] for case in CASES])
def test_reported_case(case):
    baskets = [entry["items"] for entry in case["input"] for _ in range(entry["times"])]
    rows = getattr(open_baskets(baskets), case["call"])(**case["arguments"]).arrow().to_pylist()
    columns = case["expected"][0] if case["expected"] else ["baskets"]
    found = [{column: row[column] for column in columns} for row in rows]
    assert sorted(found, key=str) == sorted(case["expected"], key=str)


@pytest.mark.parametrize("seed", range(25))
def test_itemsets_agree_with_enumeration(seed):
    baskets, chance = random_baskets(seed), random.Random(seed)
    opened = open_baskets(baskets)
    for kind in ["all", "closed", "maximal", "generators"]:
        support, max_len = chance.choice([0.01, 0.1, 0.25, 0.5]), chance.choice([None, 1, 2, 3])
        min_count = math.ceil(Fraction(str(support)) * len(baskets))
        found = itemsets_of(opened.itemsets(min_support=support, max_len=max_len, kind=kind))
        assert found == enumeration.itemsets(baskets, min_count, max_len, kind)


@pytest.mark.parametrize("seed", range(40))
def test_rules_agree_with_enumeration(seed):
    baskets, chance = random_baskets(seed, most_items=7), random.Random(seed)
    settings = {
        "min_count": chance.choice([1, 2, 4]),
        "min_confidence": chance.choice([0, 0.2, 0.5, 0.6, 1 / 3, 1]),
        "min_lift": chance.choice([0, 0, 1, 1.25]),
        "max_len": chance.choice([None, None, 2, 3, 4]),
        "max_consequent": chance.choice([1, 2, None]),
    }
    result = open_baskets(baskets).rules(**settings)
    found, expected = rules_of(result), enumeration.rules(baskets, **settings)
    assert found.keys() == expected.keys()
    for rule, figures in expected.items():
        exact = {column: float(value) for column, value in figures.items()}
        assert found[rule] == pytest.approx(exact, rel=0, abs=0, nan_ok=True)
    assert result.df()["lift"].is_monotonic_decreasing


def test_depth_has_no_fixed_limit():
    found = open_baskets([list("abcdefghijklmn")] * 2).itemsets(min_count=2).df()
    assert len(found) == 2**14 - 1
    assert found["length"].max() == 14


@pytest.mark.parametrize("baskets", [255, 256, 257, 1025, 5000])
def test_bit_sets_of_any_width(baskets):
    lines = [["a", "b", "c", "d"][: 3 + (number % 3 == 0)] for number in range(baskets)]
    found = itemsets_of(open_baskets(lines).itemsets(min_count=1))
    assert found == enumeration.itemsets(lines, 1)


def test_the_order_of_lines_changes_nothing():
    lines = as_lines([basket for seed in range(3) for basket in random_baskets(seed)])
    shuffled = pd.concat([lines, lines.head(9)]).sample(frac=1, random_state=1)
    first, second = (
        bs.Baskets(x, "basket", "item").rules(min_count=1).df() for x in (lines, shuffled)
    )
    assert len(first) > 20
    pd.testing.assert_frame_equal(first, second)


def test_items_keep_their_type_and_sort_by_it():
    found = open_baskets([[10, 9, 100]]).itemsets(min_count=1, kind="maximal").df()
    assert found["itemset"].tolist() == [[9, 10, 100]]


def test_groceries_counts(shared):
    groceries = bs.Baskets(shared / "data/baskets/groceries.parquet", "basket_id", "item")
    kinds = {"all": 13_492, "closed": 13_464, "maximal": 7_794, "generators": 13_464}
    assert {kind: len(groceries.itemsets(0.001, kind=kind)) for kind in kinds} == kinds
    assert len(groceries.rules(0.001, min_confidence=0.25)) == 17_391
    assert len(groceries.rules(0.001, min_confidence=0.25, max_consequent=None)) == 19_390


def test_groceries_rules_are_those_of_arules(shared):
    groceries = bs.Baskets(shared / "data/baskets/groceries.parquet", "basket_id", "item")
    found = rules_of(groceries.rules(0.001, min_confidence=0.5))
    expected = pd.read_parquet(shared / "expected/groceries_rules_arules.parquet")
    assert len(found) == len(expected) == 5_668
    for rule in expected.to_dict("records"):
        ours = found[tuple(sorted(rule["antecedent"])), tuple(rule["consequent"])]
        for column in ["baskets", "support", "confidence", "lift", "leverage", "conviction"]:
            assert ours[column] == pytest.approx(rule[column])


@pytest.mark.parametrize("seed", range(6))
def test_min_len_hides_short_itemsets_of_each_kind(seed):
    baskets = [*random_baskets(seed), list("wxyz"), list("wxyz"), ["w"], ["v"], ["v"]]
    opened = open_baskets(baskets)
    for kind in ["all", "closed", "maximal", "generators"]:
        every = enumeration.itemsets(baskets, 2, 4, kind)
        long = {items: count for items, count in every.items() if len(items) >= 2}
        options = {"min_count": 2, "min_len": 2, "max_len": 4, "kind": kind}
        assert itemsets_of(opened.itemsets(**options)) == long != every
        top = itemsets_of(opened.itemsets(**options, top_k=3))
        assert top.items() <= long.items()
        assert [*top.values()] == sorted(long.values(), reverse=True)[:3]


@pytest.mark.parametrize("seed", range(6))
def test_min_len_hides_short_rules_which_still_make_others_redundant(seed):
    baskets = [*random_baskets(seed), list("wxyz"), list("wxyz")]
    opened, every = open_baskets(baskets), enumeration.rules(baskets, 2, max_consequent=2)
    long = {rule: row for rule, row in every.items() if len(rule[0] + rule[1]) >= 3}
    options = {"min_count": 2, "min_len": 3, "max_consequent": 2}
    assert rules_of(opened.rules(**options)).keys() == long.keys()

    lifts = sorted((float(row["lift"]) for row in long.values()), reverse=True)
    assert opened.rules(**options, top_k=4).arrow()["lift"].to_pylist() == lifts[:4]

    improving = {
        (left, right)
        for (left, right), row in long.items()
        if all(
            every[fewer, right]["confidence"] < row["confidence"]
            for fewer in enumeration.subsets(left, range(1, len(left)))
        )
    }
    assert rules_of(opened.rules(**options, redundant=False)).keys() == improving


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("max_consequent", "min_confidence"), [(1, 0), (None, 0.5)])
def test_of_two_mirrored_rules_the_more_confident_stays(seed, max_consequent, min_confidence):
    baskets = [*random_baskets(seed, most_items=6), list("xyz"), list("xyz"), ["x"]]
    options = {"min_count": 2, "max_consequent": max_consequent, "min_confidence": min_confidence}
    best = {}
    for rule, row in enumeration.rules(baskets, **options).items():
        best[frozenset(rule)] = max(best.get(frozenset(rule), 0), float(row["confidence"]))
    opened = open_baskets(baskets)
    found = rules_of(opened.rules(**options, mirrored=False))
    assert len(found) == len(best)
    assert {frozenset(rule): row["confidence"] for rule, row in found.items()} == best
    assert [*rules_of(opened.rules(**options, mirrored=False, top_k=3))] == [*found][:3]


def test_a_rule_stays_if_its_better_mirror_is_filtered_out():
    opened = open_baskets([["a", "b"], ["b"]])
    found = opened.rules(min_count=1, mirrored=False, require_consequent="a")
    assert [*rules_of(found)] == [(("b",), ("a",))]


@pytest.mark.parametrize("engine", ["postgres", "spark"])
def test_every_engine_keeps_the_same_of_two_tied_mirrors(request, engine):
    lines = as_lines([["a", "B", "é", "1"]] * 2)
    ours, theirs = (
        rules_of(bs.Baskets(lines, "basket", "item", con=con).rules(1, max_len=2, mirrored=False))
        for con in (None, request.getfixturevalue(engine))
    )
    assert len(ours) == 6
    assert [*ours] == [*theirs]
