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
