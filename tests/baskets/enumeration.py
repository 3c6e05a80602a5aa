"""Right answers by brute force, in fractions, and random baskets to ask them of."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pandas as pd


def subsets(items, sizes):
    return (subset for size in sizes for subset in combinations(sorted(items), size))


def count_itemsets(baskets):
    """{sorted tuple: baskets that hold it}, the empty set included."""
    return Counter(
        subset for basket in baskets for subset in subsets(set(basket), range(len(basket) + 1))
    )


def itemsets(baskets, min_count, max_len=None, kind="all"):
    counts = count_itemsets(baskets)
    frequent = {items: count for items, count in counts.items() if count >= min_count}

    def is_of_kind(items, count):
        larger = [other for key, other in frequent.items() if set(key) > set(items)]
        return {
            "all": True,
            "closed": count not in larger,
            "maximal": not larger,
            "generators": all(counts[key] != count for key in subsets(items, range(len(items)))),
        }[kind]

    return {
        items: count
        for items, count in frequent.items()
        if 0 < len(items) <= (max_len or len(items)) and is_of_kind(items, count)
    }


def rules(baskets, min_count, min_confidence=0, min_lift=0, max_len=None, max_consequent=1):
    """{(antecedent, consequent): {column: value}}"""
    counts = count_itemsets(baskets)
    support = {items: Fraction(count, len(baskets)) for items, count in counts.items()}
    found = {}
    for items, count in counts.items():
        if count < min_count or len(items) > (max_len or len(items)):
            continue
        for right in subsets(items, range(1, min(len(items) - 1, max_consequent or 99) + 1)):
            left = tuple(item for item in items if item not in right)
            confidence = support[items] / support[left]
            lift = confidence / support[right]
            if confidence < Fraction(str(min_confidence)) or lift < Fraction(str(min_lift)):
                continue
            certain = float("inf") if support[right] < 1 else float("nan")
            found[left, right] = {
                "baskets": count,
                "antecedent_support": support[left],
                "consequent_support": support[right],
                "support": support[items],
                "confidence": confidence,
                "lift": lift,
                "leverage": support[items] - support[left] * support[right],
                "conviction": (1 - support[right]) / (1 - confidence)
                if confidence < 1
                else certain,
            }
    return found


def random_baskets(seed, most_baskets=40, most_items=8):
    """Sparse or dense, with repeated lines and, now and then, an item in every basket."""
    chance = random.Random(seed)
    items = chance.sample(
        ["a", "B", "b c", "é", "Z", "01", "1", "ß", "o'k", "-"], chance.randint(2, most_items)
    )
    shares = [chance.choice([0.1, 0.3, 0.5, 0.8, 1]) for _ in items]
    return [
        [item for item, share in zip(items, shares, strict=True) if chance.random() < share]
        + [chance.choice(items)]
        for _ in range(chance.randint(1, most_baskets))
    ]


def as_lines(baskets):
    lines = [(number, item) for number, basket in enumerate(baskets) for item in basket]
    return pd.DataFrame(lines, columns=["basket", "item"])


def itemsets_of(result):
    rows = result.arrow().to_pylist()
    found = {tuple(row["itemset"]): row["baskets"] for row in rows}
    assert len(found) == len(rows)
    return found


def rules_of(result):
    rows = result.df().to_dict("records")
    found = {(tuple(row.pop("antecedent")), tuple(row.pop("consequent"))): row for row in rows}
    assert len(found) == len(rows)
    return found
