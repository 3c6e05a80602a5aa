"""Shuffles that keep every basket's size and every item's total, so that no link is real."""

import numpy as np


def shuffle(basket, item, chance, rounds, block=None):
    """The (basket, item) lines after some rounds of the curveball algorithm.

    Baskets and items are numbered from 0, and no line is repeated. `block` has a number for each
    basket, such as its week, and only baskets with the same number trade.
    """
    log_size = np.log(np.maximum(np.bincount(basket), 1))
    block = np.zeros(len(log_size)) if block is None else block
    for number in range(rounds):
        # A large basket trades little with a small one, so every other round pairs similar sizes.
        blur = 0.5 if number % 2 else 100
        order = np.lexsort((chance.normal(log_size, blur), block))
        basket, item = _trade(basket, item, _seats(order, block), chance)
    return basket, item


def _seats(order, block):
    """Each basket's seat. Seats 2k and 2k + 1 are a pair, and a block starts a new pair."""
    rank = np.arange(len(order))
    starts = np.r_[True, block[order][1:] != block[order][:-1]]
    first = np.maximum.accumulate(rank * starts)
    seats = np.empty_like(rank)
    seats[order] = rank + first
    return seats


def _trade(basket, item, seats, chance):
    """Each pair keeps the items that both hold, and deals the others anew."""
    # Sorting one number per line is far quicker than sorting rows: pair, then item, then side.
    places = (seats >> 1 << 32) | (seats & 1)
    lines = np.sort(places[basket] | (item.astype(np.int64) << 1))
    twins = lines[1:] >> 1 == lines[:-1] >> 1
    free = ~(np.r_[twins, False] | np.r_[False, twins])
    pair, side = lines >> 32, lines & 1
    draws = chance.integers(1 << 31, size=free.sum())
    side[free] = np.sort((pair[free] << 32) | (draws << 1) | side[free]) & 1
    sitters = np.empty(seats.max() + 1, dtype=np.int64)
    sitters[seats] = np.arange(len(seats))
    return sitters[2 * pair + side], (lines & 0xFFFFFFFF) >> 1


def plant(basket, item, chance, holders, together):
    """The lines with two new items, each in `holders` baskets, of which they share `together`.

    Like real products, they are likelier to be in large baskets.
    """
    sizes = np.bincount(basket)
    chosen = chance.choice(len(sizes), 2 * holders - together, replace=False, p=sizes / sizes.sum())
    chance.shuffle(chosen)
    pair = item.max() + np.array([1, 2])
    lines = np.r_[basket, chosen[:holders], chosen[-holders:]], np.r_[item, pair.repeat(holders)]
    return lines, set(pair.tolist())
