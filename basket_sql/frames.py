"""Arrow tables as pandas DataFrames."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from basket_sql.garbage import garbage_collection_paused


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Lists become Python lists, and decimals floats."""
    lists = {}
    with garbage_collection_paused():
        for place, field in enumerate(table.schema):
            if pa.types.is_list(field.type):
                lists[place, field.name] = _python_lists(table[place].combine_chunks())
            elif pa.types.is_decimal(field.type):
                table = table.set_column(place, field.name, table[place].cast(pa.float64()))
    # Taken a column at a time, the frame would share Arrow's memory and be read-only.
    frame: pd.DataFrame = table.drop_columns([name for _, name in lists]).to_pandas()
    for (place, name), values in lists.items():
        frame.insert(place, name, pd.Series(values, dtype=object, copy=False))
    return frame


def rules_frame(rules: pa.Table, sides: pa.Table) -> pd.DataFrame:
    """Rules whose sides are ids, with the items of those sides in their place."""
    frame = to_frame(rules)
    with garbage_collection_paused():
        items = _python_lists(sides["items"].combine_chunks())
        for name in ("antecedent", "consequent"):
            places = pc.index_in(rules[name], sides["id"]).to_numpy()
            # A list times 1 is a copy, so that changing one row's list changes no other.
            frame[name] = pd.Series(items[places] * 1, dtype=object, copy=False)
    return frame


def _python_lists(column: pa.ListArray) -> np.ndarray:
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
    return lists
