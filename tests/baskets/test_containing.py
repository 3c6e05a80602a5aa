"""The baskets behind a rule, against a plain look through the lines."""

import random

import pytest

from tests.baskets.shop import open_baskets, open_lines, open_orders, random_shop


def holders(lines, keys, wanted):
    """[*keys, sorted items] for each basket with all the wanted items, in the keys' order."""
    baskets = lines.groupby(keys)["item"]
    return [[*key, sorted(set(items))] for key, items in baskets if set(wanted) <= set(items)]


@pytest.mark.parametrize("seed", range(4))
def test_the_baskets_agree_with_enumeration(seed):
    lines = random_shop(seed).fillna({"store": "west"})
    wanted = random.Random(seed).sample(sorted(set(lines["item"])), 1 + seed % 3)
    found = open_lines(lines).containing(wanted).df()
    assert list(found) == ["basket", "items"]
    assert found.to_numpy().tolist() == holders(lines, ["basket"], wanted)
    grouped = open_lines(lines, by="store").containing(wanted).df()
    assert list(grouped) == ["store", "basket", "items"]
    assert grouped.to_numpy().tolist() == holders(lines, ["store", "basket"], wanted)


def test_they_are_as_many_as_a_rule_with_attributes_and_levels_counts(fixtures):
    levels = {"products": fixtures / "products.csv", "level": ["product", "category"]}
    orders = open_orders(fixtures, attributes="age", **levels)
    rules = orders.rules(0.02, max_len=3).df()
    named = [[*rule.antecedent, *rule.consequent] for rule in rules.itertuples()]
    for prefix in ("age=", "category="):
        place = next(n for n, items in enumerate(named) if items[0].startswith(prefix))
        assert len(orders.containing(named[place]).df()) == rules.baskets[place]


def test_an_item_may_be_a_number_or_named_twice():
    shop = open_baskets([[9, 10], [10], [10, 100, 9], [100]])
    assert shop.containing([10, "10", 9.0]).df()["items"].tolist() == [[9, 10], [9, 10, 100]]


def test_items_that_never_meet_give_no_rows_and_a_notice():
    found = open_baskets([["tea"], ["coffee"]]).containing(["tea", "coffee"])
    assert found.df().empty and "No basket holds all" in found.notices[-1]
