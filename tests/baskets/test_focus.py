import itertools
import math
import random
from collections import Counter

import pandas as pd
import pytest

import basket_sql as bs
from tests.baskets import enumeration
from tests.baskets.enumeration import itemsets_of
from tests.baskets.shop import (
    baskets_in,
    is_redundant,
    keyed,
    open_baskets,
    open_lines,
    open_orders,
    random_shop,
)
from tests.engines.cases import assert_same

SIDES = {"": lambda x, y: x + y, "_antecedent": lambda x, y: x, "_consequent": lambda x, y: y}


def diluted(seed):
    """Most baskets hold only an extra item, so that a required one is rare."""
    baskets = baskets_in(random_shop(seed))
    return baskets + [{"other"}] * len(baskets) * (5 if seed % 3 else 0)


@pytest.mark.parametrize("seed", range(18))
def test_constraints_only_remove_rules(seed):
    baskets, chance = diluted(seed), random.Random(seed)
    items = sorted(set().union(*baskets) - {"other"})
    names = [verb + side for verb in ("require", "exclude") for side in SIDES]
    asked = {name: chance.sample(items, chance.randint(1, 2)) for name in [names[seed % 6]]}
    asked.setdefault(chance.choice(names), [chance.choice(items)])
    settings = {"min_count": 2, "max_consequent": chance.choice([1, None])}
    every, redundant = enumeration.rules(baskets, **settings), chance.random() < 0.5
    expected = {
        rule: figures
        for rule, figures in every.items()
        if (redundant or not is_redundant(rule, every))
        and all(
            set(wanted).isdisjoint(SIDES[name[7:]](*rule)) == name.startswith("exclude")
            for name, wanted in asked.items()
        )
    }
    found = keyed(open_baskets(baskets).rules(**settings, **asked, redundant=redundant).df())
    assert found.keys() == expected.keys()
    for rule, figures in expected.items():
        for column in ("baskets", "support", "confidence", "lift"):
            assert found[rule][column] == float(figures[column])


@pytest.mark.parametrize("kind", ["all", "closed", "maximal", "generators"])
@pytest.mark.parametrize("seed", range(3))
def test_constraints_only_remove_itemsets(seed, kind):
    baskets = diluted(seed)
    every = enumeration.itemsets(baskets, 2, 3, kind)
    found = open_baskets(baskets).itemsets(
        min_count=2, max_len=3, kind=kind, require="a", exclude="Z"
    )
    assert itemsets_of(found) == {k: n for k, n in every.items() if "a" in k and "Z" not in k}


def test_a_constraint_does_not_change_what_is_significant(fixtures):
    orders = open_orders(fixtures)
    every = keyed(orders.rules(0.005, significance=0.05).df())
    found = keyed(orders.rules(0.005, significance=0.05, require="salsa", exclude="milk").df())
    assert found.keys() == {(x, y) for x, y in every if "salsa" in x + y and "milk" not in x + y}
    assert_same(list(found.values()), [every[rule] for rule in found])


@pytest.mark.parametrize(
    "measure", ["lift", "baskets", "conviction", "zhang", "fisher_p", "improvement", "value"]
)
def test_top_k_is_the_head_of_the_ranked_table(fixtures, measure):
    orders = open_orders(fixtures, value="amount")
    ranked = orders.rules(0.01, rank_by=measure).df()
    assert ranked[measure].tolist() == sorted(ranked[measure], reverse=measure != "fisher_p")
    top = orders.rules(0.01, rank_by=measure, top_k=7).df()
    pd.testing.assert_frame_equal(top, ranked.head(7))


def test_top_k_needs_no_threshold(fixtures):
    assert len(open_orders(fixtures).rules(top_k=600)) == 600


@pytest.mark.parametrize("seed", range(5))
def test_each_group_is_mined_as_if_alone(seed):
    lines = random_shop(seed)
    details = {"customer": "customer", "value": "amount"}
    grouped = open_lines(lines, by="store", **details)
    settings = {"min_support": 0.2, "redundant": False, "require": "a"}
    rules, top = grouped.rules(**settings).df(), grouped.rules(**settings, top_k=2).df()
    itemsets = grouped.itemsets(0.2, kind="closed").df()
    for store, own in lines.groupby("store", dropna=False):

        def of_store(table, store=store):
            rows = table[table.store.isna() if pd.isna(store) else table.store == store]
            return rows.drop(columns="store")

        alone = open_lines(own, **details)
        expected = keyed(alone.rules(0.2, redundant=False).df())
        expected = {rule: row for rule, row in expected.items() if "a" in rule[0] + rule[1]}
        assert sorted(map(str, keyed(of_store(rules)).items())) == sorted(
            map(str, expected.items())
        )
        assert of_store(top).lift.tolist() == of_store(rules).lift.head(2).tolist()
        assert sorted(map(str, of_store(itemsets).to_dict("records"))) == sorted(
            map(str, alone.itemsets(0.2, kind="closed").df().to_dict("records"))
        )


def test_a_period_is_a_date_and_has_its_own_total(fixtures):
    lines = pd.read_csv(fixtures / "orders.csv")
    milk = open_orders(fixtures, by="ordered_on", period="month").itemsets(0.2, top_k=1).df()
    assert [str(month) for month in milk.ordered_on] == [f"2026-0{m}-01" for m in range(1, 7)]
    totals = lines.groupby(lines.ordered_on.str[:7]).order_id.nunique()
    assert (milk.baskets / milk.support).round().tolist() == totals.tolist()


def test_a_tiny_group_does_not_explode():
    lines = enumeration.as_lines([list(range(40)), *[[1, 2]] * 9, *[[3]] * 9])
    grouped = open_lines(lines.assign(store=lines.basket.clip(upper=1)), by="store")
    assert grouped.rules().df().store.tolist() == [1, 1]
    assert len(grouped.rules(0.1, min_count=5)) == 2
    with pytest.raises(bs.LimitError, match="min_count=5 as a floor"):
        grouped.rules(0.1, max_itemsets=1000)


def figures_in(baskets, left, right):
    x, y, both = (sum(set(s) <= basket for basket in baskets) for s in (left, right, left + right))
    return both, both / x if x else math.nan, both * len(baskets) / (x * y) if x * y else math.nan


@pytest.mark.parametrize("seed", range(6))
def test_check_and_compare_count_rules_in_the_other_group(seed):
    lines = random_shop(seed)
    opened, groups = open_lines(lines, by="store"), ["north", "South"]
    first, second = (baskets_in(lines[lines.store == store]) for store in groups)
    settings = {"min_count": 1 + seed % 2, "min_confidence": 0.5, "max_consequent": 2}

    checked = keyed(opened.check(groups=groups, **settings).df())
    assert checked.keys() == enumeration.rules(first, **settings).keys()
    for rule, row in checked.items():
        later = row["later_baskets"], row["later_confidence"], row["later_lift"]
        assert later == pytest.approx(figures_in(second, *rule), nan_ok=True)

    table = opened.compare(groups=groups, **settings).df()
    assert keyed(table).keys() == checked.keys() | enumeration.rules(second, **settings).keys()
    assert table.z.dropna().abs().is_monotonic_decreasing
    for rule, row in keyed(table).items():
        for side, baskets in {"first": first, "second": second}.items():
            ours = [row[f"{side}_{name}"] for name in ("baskets", "confidence", "lift")]
            assert ours == pytest.approx(figures_in(baskets, *rule), nan_ok=True)


def test_the_store_rule_differs_most(fixtures):
    from scipy.stats import chi2_contingency

    [row] = open_orders(fixtures, by="store").compare(top_k=1).df().to_dict("records")
    assert (row["antecedent"], row["consequent"]) == (["beer"], ["limes"])
    counts = [
        [n := row[f"{side}_baskets"], round(n / row[f"{side}_confidence"]) - n]
        for side in ("first", "second")
    ]
    assert row["z"] == pytest.approx(chi2_contingency(counts, correction=False).statistic ** 0.5)


def test_attributes_are_items_on_the_left():
    lines = random_shop(1)
    days = pd.Timestamp("2026-01-03") + pd.to_timedelta(lines.basket % 2, unit="D")
    lines = lines.assign(day=days, age=20 + lines.basket % 3 * 10)
    opened = open_lines(lines, attributes=["store", "day", "age"], bins={"age": [30]})
    extended = [
        {*rows["item"], *(f"store={store}" for store in rows.store.dropna())}
        | {"day=Sun" if basket % 2 else "day=Sat", "age=30+" if basket % 3 else "age=under 30"}
        for basket, rows in lines.groupby("basket")
    ]
    every = enumeration.rules(extended, 2, max_len=3)
    found = keyed(opened.rules(min_count=2, max_len=3).df())
    assert {rule: row["lift"] for rule, row in found.items()} == {
        rule: float(row["lift"]) for rule, row in every.items() if "=" not in rule[1][0]
    }
    asked = keyed(opened.rules(min_count=2, max_len=3, require_consequent="day=Sat").df())
    assert asked.keys() == {rule for rule in every if rule[1] == ("day=Sat",)} != set()


def test_the_age_rule_and_weekdays_are_found_in_a_text_file(fixtures):
    orders = open_orders(fixtures, attributes=["age", "ordered_on"])
    found = keyed(orders.rules(0.01, max_len=2, significance=0.05).df())
    assert {(("age=18-34",), ("beer",)), (("ordered_on=Mon",), ("tonic",))} <= found.keys()


def test_levels_of_a_hierarchy(fixtures):
    lines = pd.read_csv(fixtures / "orders.csv").head(300)
    lines = lines.rename(columns={"order_id": "basket", "product": "item"})
    products = pd.read_csv(fixtures / "products.csv")
    joined = lines.merge(products, left_on="item", right_on="product")

    one = open_lines(lines, products=fixtures / "products.csv", level="category")
    categories = baskets_in(joined.assign(item=joined.category))
    assert itemsets_of(one.itemsets(min_count=3)) == enumeration.itemsets(categories, 3)

    chains = {
        row.product: (row.product, f"category={row.category}", f"department={row.department}")
        for row in products.itertuples()
    }
    related = {frozenset(p) for chain in chains.values() for p in itertools.combinations(chain, 2)}
    extended = [{item for p in basket for item in chains[p]} for basket in baskets_in(lines)]
    counts = Counter(s for basket in extended for s in enumeration.subsets(basket, range(1, 5)))
    expected = {
        items: count
        for items, count in counts.items()
        if count >= 3 and related.isdisjoint(map(frozenset, itertools.combinations(items, 2)))
    }
    across = open_lines(lines, products=products, level=["product", "category", "department"])
    assert itemsets_of(across.itemsets(min_count=3, max_len=4)) == expected
    assert itemsets_of(across.itemsets(min_count=3, max_len=4, require="salsa")) == {
        items: count for items, count in expected.items() if "salsa" in items
    }


def test_products_with_one_name_stay_apart_and_unlisted_ones_keep_the_total():
    products = pd.DataFrame(
        {
            "name": ["milk", "milk", "tea", "TEA?", "tea"],
            "aisle": ["cold", "cold", None, None, None],
            "item": ["1", "2", "3", "3", "3"],
        }
    )
    baskets = [[1, 2], [1, 3], [4], [4]]
    named = open_baskets(baskets, products=products, names="name").itemsets(min_count=1, max_len=1)
    assert itemsets_of(named) == {("milk (1)",): 2, ("milk (2)",): 1, ("tea",): 1, ("4",): 2}
    aisles = open_baskets(baskets, products=products, level="aisle").itemsets(min_count=1)
    assert aisles.df()[["baskets", "support"]].to_numpy().tolist() == [[2, 0.5]]
    assert any("2 of 4 items" in notice for notice in aisles.notices)


@pytest.mark.parametrize("seed", range(8))
def test_substitutes_and_preview_agree_with_enumeration(seed):
    baskets = [*baskets_in(random_shop(seed)), *[{"loner"}] * 9]
    counts, total = enumeration.count_itemsets(baskets), len(baskets)
    opened = open_baskets(baskets, adjust_for=False)
    expected = {
        (a, b): counts[a, b]
        for a, b in itertools.combinations(sorted(set().union(*baskets)), 2)
        if counts[a,] * counts[b,] >= 1.5 * total and counts[a, b] * total < counts[a,] * counts[b,]
    }
    table = opened.substitutes(min_expected=1.5).df()
    assert {
        tuple(sorted([r.item, r.substitute])): r.baskets for r in table.itertuples()
    } == expected
    assert 0 in expected.values() and table.z.is_monotonic_increasing

    for row in opened.preview([0.5, 0.25, 0.0625]).df().itertuples():
        assert row.min_count == math.ceil(row.min_support * total)
        lengths = Counter(len(items) for items, count in counts.items() if count >= row.min_count)
        assert (row.items, row.pairs) == (lengths[1], lengths[2])


def test_the_planted_substitutes_come_first(fixtures):
    orders = open_orders(fixtures, attributes="store")
    table = orders.substitutes(significance=0.01).df()
    assert table[["item", "substitute"]].to_numpy().tolist() == [["coffee", "tea"]]
    every = orders.substitutes().df()
    wanted = every.query("(item == 'tea' or substitute == 'tea') and adjusted_lift <= 0.7").z
    assert orders.substitutes(require="tea", max_lift=0.7).df().z.tolist() == pytest.approx(
        [*wanted]
    )


def test_ids_that_became_floats_find_their_names_and_flags_name_groups():
    products = pd.DataFrame({"item": [1, 20], "name": ["gin", "tonic"]})
    lines = enumeration.as_lines([[1, 20, None], [1, 20]]).assign(member=lambda d: d.basket == 0)
    shop = open_lines(lines, products=products, names="name", by="member")
    compared = keyed(shop.compare(min_count=1, groups=[True, False]).df())
    assert compared.keys() == {(("gin",), ("tonic",)), (("tonic",), ("gin",))}


def test_an_infinite_value_is_refused_by_name():
    lines = enumeration.as_lines([[1, 2]]).assign(amount=[1, math.inf])
    with pytest.raises(bs.BasketSQLError, match="value= holds inf"):
        open_lines(lines, value="amount")
