"""The like-for-like comparison by plain enumeration, and the exact tails that it must bound."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy import stats

LARGEST_EXPONENT = 650


@dataclass(frozen=True)
class Basket:
    # Each item as results show it, with the value of its lines.
    items: dict
    # The items that count towards its size.
    products: frozenset
    # Its values of adjust_for.
    context: tuple = ()

    def holds(self, items):
        return all(item in self.items for item in items)


def band(size):
    return size if size <= 5 else 5 + math.ceil(math.log(size / 5) / math.log(1.25))


@dataclass(frozen=True)
class Comparison:
    # For each stratum: its baskets, and those with the item, with the right side, and with both.
    strata: list

    @cached_property
    def baskets(self):
        return sum(both for *_, both in self.strata)

    @cached_property
    def expected(self):
        return sum(Fraction(n1 * m, n) for n, n1, m, _ in self.strata)

    @cached_property
    def variance(self):
        return sum(
            Fraction(n1 * (n - n1) * m * (n - m), n * n * (n - 1))
            for n, n1, m, _ in self.strata
            if n > 1
        )

    @property
    def extra(self):
        return self.baskets - self.expected

    @cached_property
    def exponent(self):
        """Chernoff's, for the binomial with this variance and as much room beyond its mean.

        It is negative for a shortfall.
        """
        if not self.extra:
            return 0
        if self.extra > 0:
            room = sum(min(n1, m) for _, n1, m, _ in self.strata) - self.expected
        else:
            room = self.expected - sum(max(n1 + m - n, 0) for n, n1, m, _ in self.strata)
        chance = self.variance / room
        draws = room / (1 - chance)
        share = chance + abs(self.extra) / draws
        sides = [(share, chance), (1 - share, 1 - chance)]
        return math.copysign(draws * sum(x * math.log(x / y) for x, y in sides if x), self.extra)

    def bennett(self):
        """A looser p-value, for a count that differs from the expected one."""
        u = abs(self.extra) / self.variance
        return math.exp(-self.variance * ((1 + u) * math.log1p(u) - u))

    def bound(self, direction=1):
        """The p-value of an excess, or with -1 of a shortfall."""
        return math.exp(-min(max(direction * self.exponent, 0), LARGEST_EXPONENT))

    def exact_tail(self, direction=1):
        chances = np.ones(1)
        for n, n1, m, _ in self.strata:
            if n1 and m:
                own = stats.hypergeom.pmf(np.arange(min(n1, m) + 1), n, n1, m)
                chances = np.convolve(chances, own)
        return (chances[self.baskets :] if direction > 0 else chances[: self.baskets + 1]).sum()


def compare(baskets, item, right, by_size=True):
    cells = defaultdict(Counter)
    for basket in baskets:
        size = band(len(basket.products - {item})) if by_size else None
        cells[basket.context, size][item in basket.items, basket.holds(right)] += 1
    return Comparison(
        [(c.total(), c[1, 1] + c[1, 0], c[1, 1] + c[0, 1], c[1, 1]) for c in cells.values()]
    )


def weakest(baskets, left, right, by_size=True):
    """The comparison that gives a rule its figures."""
    comparisons = []
    for item in left:
        rest = set(left) - {item}
        holders = [basket for basket in baskets if basket.holds(rest)]
        comparisons.append(compare(holders, item, right, by_size))
    return min(comparisons, key=lambda each: (each.exponent, -each.expected))


def figures(baskets, left, right, by_size=True):
    judged, items = weakest(baskets, left, right, by_size), left + right
    value = sum(basket.items[item] for basket in baskets if basket.holds(items) for item in items)
    return {
        "baskets": judged.baskets,
        "expected": float(judged.expected),
        "adjusted_lift": float(judged.baskets / judged.expected),
        "extra_baskets": float(judged.extra),
        "extra_value": float(value * judged.extra / judged.baskets),
        "adjusted_p": judged.bound(),
    }
