"""Arrow tables as pandas DataFrames."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Lists become Python lists, and decimals floats."""
    with garbage_collection_paused():
        columns = {name: _series(table[name]) for name in table.column_names}
    return pd.DataFrame(columns, copy=False)


def _series(column: pa.ChunkedArray) -> Any:
    if pa.types.is_list(column.type):
        return _python_lists(column.combine_chunks())
    if pa.types.is_decimal(column.type):
        return column.cast(pa.float64()).to_pandas()
    return column.to_pandas()


def _python_lists(column: pa.ListArray) -> "pd.Series[Any]":
    """As `to_pylist`, several times as fast: each distinct item becomes one object."""
    encoded = column.flatten().dictionary_encode(null_encoding="encode")
    distinct = np.fromiter(encoded.dictionary.to_pylist(), dtype=object)
    codes = encoded.indices.to_numpy()
    lengths = column.value_lengths().fill_null(0).to_numpy()
    starts = np.cumsum(lengths) - lengths
    lists = np.empty(len(column), dtype=object)
    for length in np.flatnonzero(np.bincount(lengths)):
        rows = np.flatnonzero(lengths == length)
        block = distinct[codes[starts[rows, None] + np.arange(length)]]
        lists[rows] = np.fromiter(block.tolist(), dtype=object, count=len(rows))
    lists[column.is_null().to_numpy(zero_copy_only=False)] = None
    return pd.Series(lists, dtype=object, copy=False)


@contextmanager
def garbage_collection_paused() -> Iterator[None]:
    """The collector would walk the new lists again and again while they are being made."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # Files the lists under the oldest generation without a walk.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
