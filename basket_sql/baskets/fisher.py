"""Fisher's one-sided exact test, for many rules at once.

SciPy's `hypergeom` gives the same figures, but takes far longer than the search itself.
"""

import math

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from basket_sql.sql.plan import Plan

Numbers = NDArray[np.float64]

_SMALL_LOG_FACTORIALS = np.array([math.lgamma(n + 1) for n in range(64)])


def fisher_test(plan: Plan, counts: str) -> str:
    """Store the rows of a SELECT of `upper_tail`'s four arguments, with `fisher_p`."""
    rows = plan.arrow(counts)
    # Arrow's own conversions, either way, would import pandas.
    p_values = upper_tail(*(np.from_dlpack(c.combine_chunks()).astype(float) for c in rows.columns))
    column = pa.Array.from_buffers(pa.float64(), len(rows), [None, pa.py_buffer(p_values)])
    return plan.upload("p_values", rows.append_column("fisher_p", column), in_script=True)


def upper_tail(both: Numbers, left: Numbers, right: Numbers, total: Numbers) -> Numbers:
    """The chance that `left` and `right` of `total` baskets, at random, share `both` or more."""
    # Terms fall away from the mean, so below it, sum the other tail.
    is_above = both * total > left * right
    tail = _falling_tail(
        np.where(is_above, both, left - both + 1),
        left,
        np.where(is_above, right, total - right),
        total,
    )
    return np.where(is_above, tail, 1 - tail)


def _falling_tail(both: Numbers, left: Numbers, right: Numbers, total: Numbers) -> Numbers:
    tail = np.zeros(len(both))
    rows = np.flatnonzero(both <= np.minimum(left, right))
    both, left, right, total = both[rows], left[rows], right[rows], total[rows]
    term = np.exp(
        _log_choose(right, both)
        + _log_choose(total - right, left - both)
        - _log_choose(total, left)
    )
    neither = total - left - right
    while len(rows):
        added = np.zeros(len(rows))
        for _ in range(8):
            added += term
            term *= (left - both) * (right - both) / ((both + 1) * (neither + both + 1))
            both += 1
        tail[rows] += added
        matters = term > 1e-14 * tail[rows]
        rows = rows[matters]
        term, both, left, right, neither = (x[matters] for x in (term, both, left, right, neither))
    return tail


def _log_choose(n: Numbers, k: Numbers) -> Numbers:
    return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)


def _log_factorial(n: Numbers) -> Numbers:
    """From a table for small numbers, and by Stirling's series for the rest."""
    x = n + 1
    series = (x - 0.5) * np.log(x) - x + math.log(math.tau) / 2 + (30 - 1 / (x * x)) / (360 * x)
    small = _SMALL_LOG_FACTORIALS.take(n.astype(np.intp), mode="clip")
    return np.where(n < len(_SMALL_LOG_FACTORIALS), small, series)
