"""P-values for a segment's counts against the other rows', valid for small counts too."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import chdtrc, gammaln, logsumexp

from basket_sql.sql.plan import Plan

Counts = NDArray[np.int64]

# Below this expected count, chi-squared is not trusted as far into its tail as Holm looks.
_LEAST_EXPECTED = 10
_BATCHES = (400, 1_600, 6_000, 12_000)
_ENOUGH_HITS = 100
_MOST_ROWS_TO_DRAW_FROM = 10**9  # NumPy's limit


def p_values(plan: Plan, cells: str) -> str:
    """Test each segment and attribute, and return the relation that holds the p-values."""
    tests = plan.arrow(plan.macros._segment_g_test(cells))
    g, bins, least = (tests[name].to_numpy() for name in ("g", "bins", "least_expected"))
    p = np.where(bins > 1, chdtrc(np.maximum(bins - 1, 1), g), 1.0)
    sparse = np.flatnonzero((least < _LEAST_EXPECTED) & (bins > 1))
    if len(sparse):
        in_order = "order by segment_number, attribute_number, bin_order"
        counts = plan.arrow(
            f"select own_count, other_count from {cells} where is_comparable {in_order}"
        )
        own, other = (np.rint(column.to_numpy()).astype(np.int64) for column in counts.columns)
        ends = np.cumsum(bins)

        def retest(test: int) -> float:
            rows = slice(ends[test] - bins[test], ends[test])
            can_draw = own[rows].sum() + other[rows].sum() < _MOST_ROWS_TO_DRAW_FROM
            return fisher_test(own[rows], other[rows]) if can_draw else float(p[test])

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            p[sparse] = list(pool.map(retest, sparse))
    keys = tests.select(["segment_number", "attribute_number"])
    rows = keys.append_column("p_value", pa.array(p))
    return plan.upload("segment_p_values", rows, in_script=True)


def fisher_test(own: Counts, other: Counts) -> float:
    """The chance that as many members drawn at random fall into bins as improbably as `own` did.

    Exact for two bins. For more it is simulated, or bounded from above where it is too small for
    simulation to show.
    """
    totals, size = own + other, int(own.sum())
    if size in (0, totals.sum()):
        return 1.0
    observed = _log_ways(totals, own).sum()
    # Counts that are as probable as those observed must not be lost to rounding.
    observed += 1e-9 + 1e-14 * gammaln(totals.sum() + 1)
    if len(totals) == 2:
        first = np.arange(max(0, size - totals[1]), min(size, totals[0]) + 1)
        ways = _log_ways(totals, np.column_stack([first, size - first])).sum(axis=1)
        return float(min(1, np.exp(logsumexp(ways[ways <= observed]) - logsumexp(ways))))

    # A fixed seed, so that the same counts always give the same p-value.
    random = np.random.default_rng(0)
    hits = draws = 0
    bound = 1.0
    for batch in _BATCHES:
        drawn = random.multivariate_hypergeometric(totals, size, size=batch)
        hits += int((_log_ways(totals, drawn).sum(axis=1) <= observed).sum())
        if not draws and not hits:
            bound = _chernoff_bound(totals, size, observed)
        draws += batch
        if hits >= _ENOUGH_HITS or bound < 1 / sum(_BATCHES):
            break
    return min(bound, (hits + 1) / (draws + 1))


def _log_ways(total: Any, chosen: Any) -> Any:
    """The logarithm of a binomial coefficient."""
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)


def _chernoff_bound(totals: Counts, size: int, observed: float) -> float:
    """For any t in (0, 1], p is at most P(observed)^(1 - t) times the sum of P(x)^t over all x."""
    everyone = totals.sum()
    log_odds = np.log(size / (everyone - size))
    powers = np.geomspace(0.02, 1, 12)
    log_sum = np.zeros_like(powers)
    # Weighting each member by the odds lets the bins be summed one by one. The other bins'
    # counts fix that of the largest, so it adds only its greatest term.
    for rank, total in enumerate(np.sort(totals)[::-1]):
        mean = total * size / everyone
        reach = 300 + 60 * np.sqrt(mean * (1 - size / everyone))
        counts = np.arange(max(0, int(mean - reach)), min(total, size, int(mean + reach)) + 1)
        terms = np.outer(powers, _log_ways(total, counts) + counts * log_odds)
        log_sum += logsumexp(terms, axis=1) if rank else terms.max(axis=1)
    log_bounds = (1 - powers) * observed + log_sum - powers * size * log_odds
    return float(np.exp(min(0, log_bounds.min() - _log_ways(everyone, size))))
