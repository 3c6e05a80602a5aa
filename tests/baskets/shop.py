"""Random shops with customers, values and groups, and the fixture's orders."""

import random

import pandas as pd

import basket_sql as bs
from tests.baskets.enumeration import as_lines, random_baskets


def open_lines(lines, **options):
    return bs.Baskets(lines, basket="basket", item="item", **options)


def open_baskets(baskets, **options):
    return open_lines(as_lines(baskets), **options)


def open_orders(fixtures, **options):
    return bs.Baskets(fixtures / "orders.csv", basket="order_id", item="product", **options)


def random_shop(seed):
    """Lines with a customer and a store for each basket, either at times missing, and a value."""
    chance = random.Random(seed)
    baskets = random_baskets(seed, most_baskets=60, most_items=6) + [["a", "B"], ["a", "Z"]] * 2
    lines = as_lines(baskets)
    customers = [chance.choice(["c1", "c1", "c2", "c3", "c4", None]) for _ in baskets]
    stores = [chance.choice(["north", "South", None]) for _ in baskets[4:]]
    stores = [*stores, "north", "north", "South", "South"]
    return lines.assign(
        customer=[customers[basket] for basket in lines.basket],
        store=[stores[basket] for basket in lines.basket],
        amount=[chance.randint(-100, 900) / 100 for _ in lines.basket],
    )


def baskets_in(lines: pd.DataFrame):
    return [set(items) for _, items in lines.groupby("basket")["item"]]


def keyed(frame):
    """{(antecedent, consequent): row}, in the table's order."""
    found = {
        (tuple(row["antecedent"]), tuple(row["consequent"])): row
        for row in frame.to_dict("records")
    }
    assert len(found) == len(frame)
    return found


def is_redundant(rule, rules):
    (left, right), confidence = rule, rules[rule]["confidence"]
    return any(
        other[1] == right and set(other[0]) < set(left) and figures["confidence"] >= confidence
        for other, figures in rules.items()
    )
