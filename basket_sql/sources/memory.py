"""Frames, Arrow data, DuckDB relations and Python's own lists."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import duckdb
import pyarrow as pa

from basket_sql.core.errors import InputError
from basket_sql.engines.duckdb import DuckDB, column_kinds
from basket_sql.options.sources import Options
from basket_sql.sources.source import CopiedSource, Source, distinct_names, zones_in
from basket_sql.sql.plan import Plan

_CONVERSION_ERRORS = (pa.ArrowException, OverflowError, TypeError)
_NOT_IN_ARROW = re.compile("Int128|Object")


def open_object(plan: Plan, engine: DuckDB, source: Any, options: Options) -> Source:
    try:
        return _open(plan, engine, source, options)
    except UnicodeEncodeError as error:
        raise InputError(
            f"The source holds {error.object[:80]!r}, which is not valid text: it has a lone "
            "surrogate. Load the data again in its right encoding."
        ) from None


def _open(plan: Plan, engine: DuckDB, source: Any, options: Options) -> Source:
    if hasattr(source, "collect_schema") and hasattr(source, "lazy"):
        source = _from_polars(source.lazy().collect())
    elif isinstance(source, _pandas("DataFrame")):
        labels = [name for name in source.index.names if name and name not in source.columns]
        frame = _Frame(plan, engine, _from_pandas(source, labels), options)
        frame.labels = tuple(map(str, labels))
        return frame
    elif isinstance(source, Mapping):
        source = _from_columns(source)
    elif hasattr(source, "to_reader") and not isinstance(source, pa.Table):
        source = source.to_reader()
    elif hasattr(source, "scanner"):
        source = source.scanner().to_reader()
    if isinstance(source, pa.Table):
        return _Frame(plan, engine, source, options)
    is_column = isinstance(source, (_pandas("Series"), pa.ChunkedArray))
    if hasattr(source, "__arrow_c_stream__") and not is_column:
        # A relation's times carry the zone of its session, which is not their own.
        is_relation = isinstance(source, duckdb.DuckDBPyRelation)
        # A stream can be read only once, before we know which columns are needed.
        stream = source if is_relation else pa.RecordBatchReader.from_stream(source)
        zones = {} if is_relation else zones_in(stream.schema)
        stored = plan.add("source", None, lambda table: engine.store_stream(table, stream))
        opened = Source(plan, stored, options)
        opened.zones = zones
        return opened
    if (
        isinstance(source, Iterable)
        and not isinstance(source, bytes)
        and not any(hasattr(source, name) for name in ("read", "ngroups"))
    ):
        rows = source.to_pylist() if hasattr(source, "to_pylist") else list(source)
        return _Frame(plan, engine, _from_rows(rows), options)
    raise InputError(
        f"A {type(source).__name__} is not a source. Give a path, a pandas, Polars or Arrow table, "
        "a DuckDB relation, a list of baskets or, with con=, a table's name or a SELECT."
    )


class _Frame(CopiedSource):
    def __init__(self, plan: Plan, engine: DuckDB, table: pa.Table, options: Options) -> None:
        if not table.num_columns:
            raise InputError("The source has no columns.")
        self.headers = table.column_names
        # DuckDB has no floats of 16 bits.
        columns = [each.cast(pa.float32()) if each.type == pa.float16() else each for each in table]
        self._table = pa.table(columns, names=distinct_names(table.column_names))
        no_rows = self._table.slice(0, 0).__arrow_c_stream__()
        with engine.running("open the source"):
            kinds = column_kinds(engine.session.from_arrow(no_rows))
        super().__init__(plan, "", options, kinds)
        self.zones = zones_in(self._table.schema)

    def _copy(self, columns: list[str]) -> str:
        return self._plan.upload("source", self._table.select(columns))


def _pandas(name: str) -> Any:
    """A pandas class, without importing pandas for a source that cannot be one."""
    return getattr(sys.modules.get("pandas"), name, ())


def _from_polars(frame: Any) -> pa.Table:
    """Arrow has no type for integers of 128 bits or for objects, so those go through Python."""
    arrays = [
        _array(column.to_list()) if _NOT_IN_ARROW.search(str(column.dtype)) else column.to_arrow()
        for column in frame
    ]
    return pa.table(arrays, names=frame.columns)


def _from_pandas(frame: Any, labels: list[Any]) -> pa.Table:
    columns = [(name, frame.index.get_level_values(name)) for name in labels]
    columns += frame.items()
    arrays = [_from_series(values) for _, values in columns]
    return pa.Table.from_arrays(arrays, names=[str(name) for name, _ in columns])


def _from_series(values: Any) -> Any:
    if hasattr(values, "sparse"):
        return _array(values.sparse.to_dense())
    held = getattr(values.dtype, "categories", values).dtype
    if held.name.startswith(("interval", "period")):
        # Labels, such as those of pandas.cut. Arrow would store their parts.
        return pa.array([*map(_text, values)], pa.string())
    return _array(values)


def _from_columns(columns: Mapping[Any, Any]) -> pa.Table:
    try:
        return pa.table({str(name): _array(values) for name, values in columns.items()})
    except _CONVERSION_ERRORS:
        raise InputError(
            "A dict as a source holds columns of equal length. For baskets by id, give its values."
        ) from None


def _from_rows(rows: list[Any]) -> pa.Table:
    """Records as a table; anything else as one column, `items`."""
    if not rows:
        return pa.table({"items": pa.array([], pa.list_(pa.string()))})
    if all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return _from_columns({name: [row.get(name) for row in rows] for name in names})
    if all(isinstance(row, os.PathLike) for row in rows):
        raise InputError("Give several files as a glob, such as 'sales/*.csv', or as their folder.")
    _refuse_records(rows)
    return pa.table({"items": _array([list(row) if _is_list(row) else row for row in rows])})


def _refuse_records(rows: list[Any]) -> None:
    """Tuples such as (7, "milk"), as a cursor gives them, would pass for baskets of two items."""
    types = [*map(type, rows[0])] if isinstance(rows[0], tuple) else []
    if {int, str} <= {*types} and all(
        isinstance(row, tuple) and [*map(type, row)] == types for row in rows
    ):
        raise InputError(
            f"Rows such as {rows[0]!r} look like lines of a table. Give them as a DataFrame with "
            "named columns or, if each is a basket, as lists."
        )


def _array(values: Any) -> Any:
    """A column in its own type or, if it mixes types, as text."""
    with suppress(*_CONVERSION_ERRORS):
        return pa.array(values, from_pandas=True)
    plain = [list(value) if _is_list(value) else value for value in values]
    with suppress(*_CONVERSION_ERRORS):
        return pa.array(plain, from_pandas=True)
    if any(isinstance(value, list) for value in plain):
        lists = (value if isinstance(value, list) else [value] for value in plain)
        return pa.array([[*map(_text, elements)] for elements in lists], pa.list_(pa.string()))
    return pa.array([*map(_text, plain)], pa.string())


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _text(value: Any) -> str | None:
    import pandas as pd

    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return None if pd.isna(value) is True else str(value)
