"""Share the cores among fits: one large fit takes them all, and small ones take one each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import sklearn.ensemble  # noqa: F401 - loads the thread pools that the controller looks for
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from basket_sql.experiments.held_warnings import HELD_WARNINGS

# On fewer rows, scikit-learn's own threads gain little, and on a busy machine they stall.
_MANY_ROWS = 100_000
_THREAD_POOLS = ThreadpoolController()


@contextmanager
def threads_for(rows: int) -> Iterator[None]:
    """Holds scikit-learn to one thread, unless there are many rows."""
    with HELD_WARNINGS, nullcontext() if rows >= _MANY_ROWS else _THREAD_POOLS.limit(limits=1):
        yield


def side_by_side(jobs: Sequence[Callable[[], Any]], rows: int) -> list[Any]:
    """Run jobs that each fit on at most `rows` rows. List the longest job first."""
    if rows >= _MANY_ROWS:
        return [job() for job in jobs]
    # Each job sets its own thread's OpenMP limit. BLAS has one for all, which this restores.
    with threads_for(rows):
        limited = (delayed(threads_for(rows)(job))() for job in jobs)
        return list(Parallel(-1, "threading", batch_size=1)(limited))
