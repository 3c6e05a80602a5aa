"""The like-for-like figures against enumeration, and their p-values against exact tails."""

import math
import random
import re
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from itertools import combinations

import pandas as pd
import pytest

import basket_sql as bs
from tests.baskets import stratified
from tests.baskets.enumeration import as_lines
from tests.baskets.stratified import Basket
from tests.baskets.test_search import override

MEASURES = ["expected", "adjusted_lift", "extra_baskets", "extra_value", "adjusted_p"]
COMMON = "abcde"
# Too rare to be in a rule, but they make baskets large.
RARE = [f"r{number}" for number in range(600)]
KINDS = {"a": "x", "b": "y", "c": "w", "d": "z", "e": "z", "rare": "x"} | {
    item: f"k{number // 2}" for number, item in enumerate(RARE)
}
CATALOG = pd.DataFrame(KINDS.items(), columns=["item", "kind"])
LEVELS = {"products": CATALOG, "level": ["item", "kind"]}
SEARCH = {"min_count": 9, "max_len": 4}


def random_lines(seed, baskets=150):
    """Baskets of 1 to some 30 items. b follows a, c follows both, and e avoids d."""
    chance, rows = random.Random(seed), []
    for basket in range(baskets):
        filler = chance.choice([0, 0, 1, 2, 3, chance.randint(2, 12), chance.randint(4, 25)])
        items = {item for item in COMMON if chance.random() < 0.4 + filler / 60}
        if "a" in items and chance.random() < 0.6:
            items.add("b")
        if items >= {"a", "b"} and chance.random() < 0.9:
            items.add("c")
        if "d" in items and chance.random() < 0.5:
            items.discard("e")
        items = sorted(items) + chance.sample(RARE, filler if items else 1)
        # Three weeks, one of which spans the new year.
        time = datetime(2025, 12, 24) + timedelta(hours=chance.randrange(18 * 24), minutes=59)
        facts = {
            "region": chance.choice(["east", "east", "west", None]),
            "store": chance.choice(["north", "North", "o'k", None]),
            "till": chance.choice([1, 2]),
            "age": chance.choice(["old", "old", "young", None]),
            "time": time if chance.random() < 0.9 else None,
        }
        facts["day"] = facts["time"] and time.date()
        rows += [
            {"basket": basket, "item": item, "amount": chance.randint(-2, 9), **facts}
            for item in items + chance.sample(items, chance.choice([0, 1]))
        ]
    return pd.DataFrame(rows)


class Shop:
    """Lines, opened with some options, and the same baskets by group for enumeration."""

    def __init__(self, lines, **options):
        self.options = options
        value = None if options.get("item") is False else "amount"
        self.opened = bs.Baskets(
            lines, **{"basket": "basket", "item": "item"} | options, value=value
        )
        self.by_size = options.get("adjust_for") is not False
        rows = defaultdict(list)
        for row in lines.astype(object).where(lines.notna(), None).to_dict("records"):
            rows[row.get(options.get("by")), row["basket"]].append(row)
        self.groups = defaultdict(list)
        for (group, _), own in rows.items():
            self.groups[group].append(self.basket(own))

    def basket(self, rows):
        items, products, facts = Counter(), set(), rows[0]
        for row in rows if self.options.get("item") is not False else ():
            shown = self.shown(row["item"])
            products.add(shown[0])
            items.update(dict.fromkeys(shown, row["amount"]))
        for column in self.options.get("attributes", []):
            if facts[column] is not None:
                items[f"{column}={facts[column]}"] = 0
        context = [facts[column] for column in self.options.get("adjust_for") or []]
        weeks = (x.isocalendar()[:2] if isinstance(x, date) else x for x in context)
        return Basket(items, frozenset(products), tuple(weeks))

    def shown(self, item):
        """The items that a product stands for, finest first."""
        level = self.options.get("level")
        if level == "kind":
            return [KINDS[item]]
        return [item, f"kind={KINDS[item]}"] if level else [item]

    def rules(self, **options):
        return self.rows(self.opened.rules(**options))

    def rows(self, result):
        """{(group, left, right): row}, in the table's order."""
        table, found = result.df(), {}
        for row in table.to_dict("records"):
            group = row.get(self.options.get("by"))
            sides = tuple(row["antecedent"]), tuple(row["consequent"])
            found[None if pd.isna(group) else group, *sides] = row
        assert len(found) == len(table)
        return found

    def figures(self, rule):
        group, left, right = rule
        return stratified.figures(self.groups[group], left, right, self.by_size)

    def assert_right(self, found):
        assert found
        for rule, row in found.items():
            expected = self.figures(rule)
            assert math.log(row["adjusted_p"]) == close(math.log(expected["adjusted_p"])), rule
            if "value" not in row:
                del expected["extra_value"]
            assert {name: row[name] for name in expected} == close(expected), rule


def close(expected):
    return pytest.approx(expected, rel=1e-7, abs=1e-7)


OPENINGS = {
    "size alone": {},
    "no adjustment": {"adjust_for": False},
    "groups": {"by": "region"},
    "text": {"adjust_for": ["store"]},
    "dates": {"adjust_for": ["day"]},
    "timestamps": {"adjust_for": ["time"]},
    "two columns": {"adjust_for": ["till", "store"]},
    "attributes": {"attributes": ["age"]},
    "a higher level": {"products": CATALOG, "level": "kind"},
    "two levels": LEVELS,
    "everything": {"by": "region", "adjust_for": ["till"], "attributes": ["age"], **LEVELS},
}


@pytest.mark.parametrize(("seed", "name"), list(enumerate(OPENINGS)))
def test_the_figures_are_those_of_enumeration(seed, name):
    shop = Shop(random_lines(seed), **OPENINGS[name])
    found = shop.rules(**SEARCH, measures=MEASURES)
    assert {len(left) for _, left, _ in found} == {1, 2, 3}
    assert found.keys() == shop.rules(**SEARCH).keys()
    shop.assert_right(found)


@pytest.mark.parametrize("name", ["size alone", "no adjustment", "everything"])
def test_several_items_on_the_right(name):
    shop = Shop(random_lines(20), **OPENINGS[name])
    found = shop.rules(**SEARCH, max_consequent=None, measures=MEASURES)
    assert {len(right) for *_, right in found} == {1, 2, 3}
    shop.assert_right(found)


@pytest.mark.parametrize("adjust_for", [None, ["day"]])
def test_baskets_of_attributes_alone_have_no_size(adjust_for):
    people = random_lines(21, baskets=300).drop_duplicates("basket").drop(columns="item")
    shop = Shop(people, item=False, attributes=["age", "store", "till"], adjust_for=adjust_for)
    measures = [name for name in MEASURES if name != "extra_value"]
    shop.assert_right(shop.rules(**SEARCH, measures=measures))


def test_every_size_is_in_its_band():
    chance = random.Random(0)
    baskets = [
        [*chance.sample("abc", chance.randint(1, 3)), *chance.sample(RARE, size)]
        for size in [*range(130)] * 3
    ]
    shop = Shop(as_lines(baskets).assign(amount=1))
    shop.assert_right(shop.rules(min_count=90, measures=MEASURES))


def test_one_stratum_gives_a_pair_its_lift():
    shop = Shop(random_lines(22), adjust_for=False)
    for row in shop.rules(min_count=12, max_len=2, measures="adjusted_lift").values():
        assert row["adjusted_lift"] == close(row["lift"])


def test_an_overwhelming_rule_has_the_least_p_value():
    shop = Shop(as_lines([["a", "b"], ["c"]] * 2000).assign(amount=1))
    found = shop.rules(min_count=1, measures=MEASURES)
    shop.assert_right(found)
    assert math.log(found[None, ("a",), ("b",)]["adjusted_p"]) == close(-650)


@pytest.mark.parametrize(
    "focus",
    [
        {"require": "rare"},
        {"require_antecedent": "rare", "exclude": "a"},
        {"require_consequent": "rare", "exclude_antecedent": ["b", "kind=z"]},
        {"require_consequent": "age=old", "min_len": 3},
        {"exclude": ["c", "kind=y"], "min_confidence": 0.6, "min_lift": 1, "redundant": False},
    ],
    ids=lambda focus: " ".join(focus),
)
def test_choosing_rows_changes_no_figure(focus):
    """An item in under a third of the baskets has a search of its own."""
    lines = random_lines(23, baskets=200)
    rare = lines.drop_duplicates("basket").iloc[::5].assign(item="rare")
    shop = Shop(pd.concat([lines, rare]), adjust_for=["till"], attributes=["age"], **LEVELS)
    shop.assert_right(shop.rules(**SEARCH, **focus, measures=MEASURES))


@pytest.mark.parametrize("measure", MEASURES)
def test_the_best_few_of_each_group(measure):
    shop = Shop(random_lines(24), by="region")
    every = {rule: shop.figures(rule)[measure] for rule in shop.rules(**SEARCH)}
    best = shop.rules(**SEARCH, rank_by=measure, top_k=4)
    for group in shop.groups:
        own = [figure for rule, figure in every.items() if rule[0] == group]
        ranked = sorted(own, reverse=measure != "adjusted_p")[:4]
        assert [row[measure] for rule, row in best.items() if rule[0] == group] == close(ranked)
        assert [every[rule] for rule in best if rule[0] == group] == close(ranked)


@pytest.mark.parametrize("name", ["size alone", "everything"])
def test_small_batches_change_nothing(tmp_path, name):
    override(tmp_path, "_batch_budget()", {"pairings": 300, "bytes": 5000})
    shop = Shop(random_lines(25), macros=tmp_path, **OPENINGS[name])
    result = shop.opened.rules(**SEARCH, max_consequent=2, measures=MEASURES)
    assert len(set(re.findall(r"\w*pairs_by_cell\w*", result.sql))) > 1
    shop.assert_right(shop.rows(result))


@pytest.mark.parametrize(
    ("options", "max_consequent"),
    [({}, 1), ({}, None), ({"by": "till", "adjust_for": ["store"]}, 1)],
)
def test_significance_keeps_the_rules_that_meet_the_layered_level(options, max_consequent):
    shop = Shop(random_lines(26, baskets=1000), **options)
    search = {"min_count": 40, "max_len": 4, "max_consequent": max_consequent}

    def correction(group, left, right):
        length = len(left + right)
        items = len({item for basket in shop.groups[group] for item in basket.items})
        splits = 2 ** (length - 1) - 1 if max_consequent is None or length == 2 else length
        return len(shop.groups) * length * (length - 1) * math.comb(items, length) * splits

    # The lowest level at which each rule passes.
    needs = {
        rule: row["adjusted_p"] * correction(*rule)
        for rule, row in shop.rules(**search, measures="adjusted_p").items()
    }
    edges = {len(rule[1] + rule[2]): need for rule, need in needs.items() if 1e-12 < need < 0.9}
    assert 3 in edges and min(needs.values()) < min(edges.values())
    for level in [edge * nudge for edge in edges.values() for nudge in (0.999, 1.001)]:
        kept = shop.rules(**search, significance=round(level, 20))
        assert kept.keys() == {rule for rule, need in needs.items() if need <= level}
    shop.assert_right(kept)


@pytest.mark.parametrize(("seed", "baskets", "adjust_for"), [(30, 60, None), (31, 300, ["till"])])
def test_a_rule_never_beats_its_exact_tail(seed, baskets, adjust_for):
    shop = Shop(random_lines(seed, baskets), adjust_for=adjust_for)
    found = shop.rules(min_count=baskets // 25 + 1, max_len=3, measures="adjusted_p")
    assert min(row["adjusted_p"] for row in found.values()) < 0.2
    for (group, left, right), row in found.items():
        judged = stratified.weakest(shop.groups[group], left, right)
        assert row["adjusted_p"] >= judged.exact_tail() * (1 - 1e-9)
        assert judged.extra <= 0 or row["adjusted_p"] <= judged.bennett() * (1 + 1e-9)


@pytest.mark.parametrize(
    ("seed", "baskets", "adjust_for"), [(32, 40, None), (33, 400, ["store"]), (34, 200, False)]
)
def test_substitutes_fall_short_both_ways_and_never_beat_their_exact_tails(
    seed, baskets, adjust_for
):
    lines = random_lines(seed, baskets)
    # f and g never meet.
    apart = lines.drop_duplicates("basket").assign(item=["f", "g"] * (baskets // 2))
    shop = Shop(pd.concat([lines, apart]), adjust_for=adjust_for)
    rare = sorted({*lines["item"]} & {*RARE})
    table = shop.opened.substitutes(min_expected=1, exclude=rare).df()
    found = {frozenset([row.item, row.substitute]): row for row in table.itertuples()}

    short = {}
    for x, y in combinations(COMMON + "fg", 2):
        both = [
            stratified.compare(shop.groups[None], a, b, shop.by_size) for a, b in [(x, y), (y, x)]
        ]
        if all(each.extra < 0 for each in both):
            short[frozenset([x, y])] = both
    assert found.keys() == short.keys() >= {frozenset("fg")}
    for pair, both in short.items():
        row = found[pair]
        assert (row.baskets, row.expected, row.z, row.adjusted_lift) in [
            close(
                (
                    x.baskets,
                    float(x.expected),
                    x.extra / x.variance**0.5,
                    x.baskets / float(x.expected),
                )
            )
            for x in both
        ]
        assert row.adjusted_p >= max(each.exact_tail(-1) for each in both) * (1 - 1e-9)
        assert math.log(row.adjusted_p) == close(math.log(max(each.bound(-1) for each in both)))


def test_the_bound_holds_for_any_strata():
    """Few, small and lopsided strata are where an approximation fails."""
    chance = random.Random(0)
    for _ in range(300):
        strata = []
        for n in chance.choices([2, 3, 5, 12, 60], k=chance.randint(1, 5)):
            n1, m = chance.randint(1, n - 1), chance.randint(1, n - 1)
            strata.append((n, n1, m, chance.randint(max(n1 + m - n, 0), min(n1, m))))
        judged = stratified.Comparison(strata)
        for direction in (1, -1):
            assert judged.bound(direction) >= judged.exact_tail(direction) * (1 - 1e-9)
