"""Baskets of very unequal sizes in which no link is real, or just one."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.curveball import plant, shuffle
from tests.baskets.shop import keyed, open_lines

BASKETS, ITEMS, ROUNDS = 3000, 60, 30
SEARCH = {"min_count": 30, "max_len": 4, "significance": 0.05}


def random_holdings(chance):
    """Whether each basket holds each item. Most hold a few, and some about half."""
    appetite = np.minimum(chance.lognormal(0, 1.1, (BASKETS, 1)), 16)
    held = chance.random((BASKETS, ITEMS)) < 1 - np.exp(-appetite * np.geomspace(0.2, 0.01, ITEMS))
    held[np.arange(BASKETS), chance.integers(ITEMS, size=BASKETS)] = True
    return held


def shuffled(held, chance, block=None):
    return shuffle(*held.nonzero(), chance, ROUNDS, block)


def as_frame(basket, item):
    return pd.DataFrame({"basket": basket, "item": item})


def itemsets_in(rules):
    return {frozenset(left + right) for left, right in keyed(rules.df())}


def test_a_shuffle_keeps_sizes_and_totals_within_blocks():
    chance = np.random.default_rng(0)
    held, block = random_holdings(chance), chance.integers(7, size=BASKETS)
    after = np.zeros_like(held)
    after[shuffled(held, chance, block)] = True
    assert (after.sum(axis=1) == held.sum(axis=1)).all()
    for number in range(7):
        assert (after[block == number].sum(axis=0) == held[block == number].sum(axis=0)).all()
    assert (after & held).sum() < held.sum() / 2


def test_every_arrangement_is_equally_likely():
    """Baskets of 2, 1 and 1 items can hold items with totals of 2, 1 and 1 in five ways."""
    copies = 2000
    basket = (3 * np.arange(copies)[:, None] + [0, 0, 1, 2]).ravel()
    item, block = np.tile([0, 1, 0, 2], copies), np.arange(3 * copies) // 3
    after = np.zeros((3 * copies, 3), dtype=bool)
    after[shuffle(basket, item, np.random.default_rng(0), 2 * ROUNDS, block)] = True
    _, counts = np.unique(after.reshape(copies, 9), axis=0, return_counts=True)
    assert len(counts) == 5
    assert stats.chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("seed", range(2))
def test_a_shuffle_has_no_significant_rule_or_substitute(seed):
    chance = np.random.default_rng(seed)
    baskets = open_lines(as_frame(*shuffled(random_holdings(chance), chance)))
    assert len(baskets.rules(**SEARCH)) == 0
    assert len(baskets.substitutes(significance=0.05)) == 0

    pairs = baskets.rules(min_count=30, max_len=2, mirrored=False, measures="fisher_p").df()
    assert (pairs.fisher_p < 0.05 / ITEMS**2).sum() > 100


def test_baskets_of_one_size_make_no_substitutes():
    """Each item leaves less room for the others, so every lift is below 1."""
    chance = np.random.default_rng(3)
    held = chance.random((BASKETS, 10)).argsort(axis=1) < chance.choice([2, 3], (BASKETS, 1))
    lines = as_frame(*shuffled(held, chance))
    assert len(open_lines(lines).substitutes(significance=0.05)) == 0
    assert len(open_lines(lines, adjust_for=False).substitutes(significance=0.05)) > 10


@pytest.mark.parametrize("seed", range(4, 6))
def test_a_planted_pair_is_found_without_chance_items(seed):
    chance = np.random.default_rng(seed)
    lines, pair = plant(*shuffled(random_holdings(chance), chance), chance, 300, together=200)
    baskets = open_lines(as_frame(*lines))
    assert itemsets_in(baskets.rules(**SEARCH)) == {frozenset(pair)}

    longer = baskets.rules(min_count=30, min_len=3, max_len=3, measures="fisher_p")
    padded = [row for (x, y), row in keyed(longer.df()).items() if pair < {*x, *y} and y[0] in pair]
    assert sum(row["fisher_p"] < 1e-12 for row in padded) > 10


@pytest.mark.parametrize("column", ["day", "store"])
def test_a_shared_season_or_store_is_no_link(column):
    """Items 0 and 1 sell in three of twelve weeks or stores, and item 2 in the others."""
    chance = np.random.default_rng(7)
    held, block = random_holdings(chance), chance.integers(12, size=BASKETS)
    held[:, :2] = (chance.random((BASKETS, 2)) < 0.5) & (block < 3)[:, None]
    held[:, 2] = (chance.random(BASKETS) < 0.5) & (block >= 3)
    held[~held.any(axis=1), 3] = True
    days = pd.to_timedelta(7 * block + chance.integers(7, size=BASKETS), unit="D")
    facts = {"day": (pd.Timestamp("2026-01-05") + days).date, "store": [f"s{x}" for x in block]}
    lines = as_frame(*shuffled(held, chance, block)).join(pd.DataFrame(facts), on="basket")

    plain, adjusted = open_lines(lines), open_lines(lines, adjust_for=column)
    assert frozenset([0, 1]) in itemsets_in(plain.rules(**SEARCH))
    apart = plain.substitutes(significance=0.05).df()
    assert {0, 2} in [{row.item, row.substitute} for row in apart.itertuples()]
    assert len(adjusted.rules(**SEARCH)) == 0
    assert len(adjusted.substitutes(significance=0.05)) == 0
