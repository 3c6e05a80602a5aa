"""Options drawn at random, several at once, against enumeration."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pandas as pd
import pytest
from scipy import stats

from tests.baskets.shop import is_redundant, keyed, open_lines

PARENTS = {"a": "x", "b": "x", "c": "y", "d": "y", "e": "z"}
CATALOG = pd.DataFrame(
    [(item, item.upper(), kind) for item, kind in PARENTS.items()], columns=["item", "name", "kind"]
)
SEEDS = range(6)


class Shop:
    """Random lines, opened with random details. A basket here is {item as shown: its value}."""

    def __init__(self, seed, grouped):
        self.chance = chance = random.Random(seed)
        shares = {item: chance.choice([0.2, 0.3, 0.6]) for item in "abcdef"}
        rows = []
        for basket in range(90):
            facts = {
                "store": ["north", "south"][basket % 2],
                "who": chance.choice("ppqrstu"),
                "age": chance.choice(["old", "young", None]),
            }
            rows += [
                {"basket": basket, "item": item, "amount": chance.randint(1, 9), **facts}
                for item, share in shares.items()
                for _ in range(chance.choice([1, 1, 2]) * (chance.random() < share))
            ]
        lines = pd.DataFrame(rows)
        self.levels, self.has_age = chance.random() < 0.7, chance.random() < 0.6
        details = {"customer": "who", "value": "amount", "by": "store" if grouped else None}
        if self.levels:
            details |= {"products": CATALOG, "names": "name", "level": ["item", "kind"]}
        self.baskets = open_lines(lines, attributes=["age"] * self.has_age, **details)
        self.groups = {}
        for _, own in lines.groupby("basket"):
            first, basket = own.iloc[0], Counter()
            for item, amount in zip(own["item"], own.amount, strict=True):
                basket.update(dict.fromkeys(self.shown(item), amount))
            if self.has_age and pd.notna(first.age):
                basket[f"age={first.age}"] = 0
            self.groups.setdefault(first.store if grouped else None, []).append((basket, first.who))

    def shown(self, item):
        is_listed = self.levels and item in PARENTS
        return [item.upper(), f"kind={PARENTS[item]}"] if is_listed else [item]

    def options(self):
        chance = self.chance
        items = sorted({item for group in self.groups.values() for x, _ in group for item in x})
        options = {
            "min_count": chance.choice([2, 3]),
            "max_len": chance.choice([3, 4]),
            "min_confidence": chance.choice([0, 0.25]),
            "min_lift": chance.choice([0, 1]),
            "redundant": chance.random() < 0.5,
            "min_customers": chance.choice([None, 3]),
        }
        for verb in ("require", "exclude"):
            side = chance.choice(["", "_antecedent", "_consequent"])
            options[verb + side] = chance.sample(items, chance.choice([0, 1, 1, 2]))
        return options

    def holders(self, group, items):
        return [each for each in self.groups[group] if all(item in each[0] for item in items)]

    def rules(self, group, options):
        items = sorted({item for basket, _ in self.groups[group] for item in basket})
        related = [set(self.shown(item)) for item in PARENTS if self.levels]
        rules = {}
        for length in range(2, options["max_len"] + 1):
            for itemset in combinations(items, length):
                holders = self.holders(group, itemset)
                if len(holders) < options["min_count"] or any(x <= {*itemset} for x in related):
                    continue
                for size in range(1, min(options.get("max_consequent", 1), length - 1) + 1):
                    for right in combinations(itemset, size):
                        left = tuple(item for item in itemset if item not in right)
                        rules[left, right] = self.figures(group, left, right)
        rules = {
            rule: figures
            for rule, figures in rules.items()
            if figures["confidence"] >= options["min_confidence"]
            and figures["lift"] >= options["min_lift"]
        }
        return {
            rule: figures
            for rule, figures in rules.items()
            if is_allowed(*rule, options)
            and figures["customers"] >= (options["min_customers"] or 0)
            and (options["redundant"] or not is_redundant(rule, rules))
        }

    def figures(self, group, left, right):
        holders = self.holders(group, left + right)
        confidence = Fraction(len(holders), len(self.holders(group, left)) or 1)
        return {
            "baskets": len(holders),
            "confidence": confidence,
            "lift": confidence * len(self.groups[group]) / (len(self.holders(group, right)) or 1),
            "customers": len({who for _, who in holders}),
            "value": sum(basket[item] for basket, _ in holders for item in left + right),
        }

    def weakest(self, group, left, right):
        scores = []
        for item in left if len(left) > 1 else ():
            rest = [basket for basket, _ in self.holders(group, {*left} - {item})]
            sides = [
                [all(x in basket for x in side) for basket in rest] for side in ([item], right)
            ]
            varies = all(len(set(side)) == 2 for side in sides)
            scores.append(stats.pearsonr(*sides).statistic * len(rest) ** 0.5 if varies else 0)
        return min(scores, default=float("nan"))


def is_allowed(left, right, options):
    for side, items in {"": left + right, "_antecedent": left, "_consequent": right}.items():
        required, excluded = options.get("require" + side), options.get("exclude" + side, [])
        if (required and not {*items} & {*required}) or {*items} & {*excluded}:
            return False
    asked = options.get("require_consequent", [])
    return all(item in asked for item in right if item.startswith("age="))


def assert_same(frame, expected):
    found = keyed(frame)
    assert found.keys() == expected.keys()
    for rule, figures in expected.items():
        assert {name: found[rule][name] for name in figures} == pytest.approx(figures)


@pytest.mark.parametrize("seed", SEEDS)
def test_rules_check_and_compare(seed):
    shop = Shop(seed, grouped=True)
    options = shop.options() | {"max_consequent": shop.chance.choice([1, 2])}
    expected = {store: shop.rules(store, options) for store in shop.groups}
    rules = shop.baskets.rules(**options, measures="weakest_item_z").df()
    best = shop.baskets.rules(**options, rank_by="value", top_k=3).df()
    for store, own in expected.items():
        assert_same(rules[rules.store == store], own)
        for rule, row in keyed(rules[rules.store == store]).items():
            assert row["weakest_item_z"] == pytest.approx(shop.weakest(store, *rule), nan_ok=True)
        values = sorted((figures["value"] for figures in own.values()), reverse=True)
        assert best[best.store == store].value.tolist() == values[:3]

    def count(store, rule):
        return len(shop.holders(store, rule[0] + rule[1]))

    assert_same(
        shop.baskets.check(**options, groups=["south", "north"]).df(),
        {r: own | {"later_baskets": count("north", r)} for r, own in expected["south"].items()},
    )
    assert_same(
        shop.baskets.compare(**options).df(),
        {
            rule: {"first_baskets": count("north", rule), "second_baskets": count("south", rule)}
            for rule in expected["north"] | expected["south"]
        },
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_recommendations(seed):
    shop = Shop(100 + seed, grouped=False)
    options = shop.options()
    rules = shop.rules(None, options)
    carts = [shop.chance.sample("abcdef", size) for size in (1, 1, 2, 2, 3)]
    by_name = [[shop.shown(item)[0] for item in cart] for cart in carts]
    found = shop.baskets.recommend(carts + by_name, 6, rank_by="confidence", **options).df()
    found = found[found.reason == "rule"]
    for number, cart in enumerate(carts * 2, 1):
        held, best = {name for item in cart for name in shop.shown(item)}, {}
        for (left, (item,)), figures in rules.items():
            if held.issuperset(left) and item not in held and "=" not in item:
                best[item] = max(best.get(item, 0), figures["confidence"])
        own = found[found.cart == number]
        assert dict(zip(own["item"], own.confidence, strict=True)) == pytest.approx(best)
        assert own.confidence.is_monotonic_decreasing


@pytest.mark.parametrize("seed", SEEDS)
def test_kinds_of_itemsets(seed):
    shop = Shop(200 + seed, grouped=True)
    kind = ["closed", "maximal", "generators"][seed % 3]
    everything = shop.baskets.itemsets(min_count=3).df()
    required, excluded = shop.chance.sample(sorted({*everything.itemset.explode()}), 2)
    options = {"kind": kind, "max_len": 3, "require": required, "exclude": excluded}
    found = shop.baskets.itemsets(min_count=3, **options).df()
    for store in shop.groups:
        sets = {frozenset(items) for items in everything[everything.store == store].itemset}
        counts = {items: len(shop.holders(store, items)) for items in sets | {frozenset()}}
        rules_out = {
            "closed": lambda x, y, same: x < y and same,
            "maximal": lambda x, y, same: x < y,
            "generators": lambda x, y, same: y < x and same,
        }[kind]
        own = found[found.store == store]
        assert dict(zip(map(frozenset, own.itemset), own.baskets, strict=True)) == {
            items: counts[items]
            for items in sets
            if len(items) <= 3 and required in items and excluded not in items
            if not any(rules_out(items, y, counts[y] == counts[items]) for y in counts)
        }
