"""Write a result as an xlsx workbook."""

import json
import math
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter

from basket_sql.core.errors import LimitError
from basket_sql.engines.duckdb import DuckDB
from basket_sql.engines.wide_integers import FLOAT_DIGITS, fits_a_float

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str)


def write_workbook(engine: DuckDB, select: str, path: Path, sheet_name: str) -> None:
    """Text is written as text, so that nothing runs as a formula."""
    with engine.running("write the file"):
        [(rows,)] = engine.fetch(f"select count(*) from ({select}) as result")
        columns = engine.describe(select)
        if rows > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
            raise LimitError(
                f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns, and this result "
                f"has {rows:,} and {len(columns):,}. Write .csv or .parquet instead."
            )
        batches = engine.arrow(select).to_batches(10_000)
    settings = {"constant_memory": True, "remove_timezone": True, "tmpdir": engine.scratch}
    workbook = xlsxwriter.Workbook(str(path), {**settings, "use_zip64": True})
    sheet = workbook.add_worksheet(sheet_name[:31])
    styles = {
        date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    bold = workbook.add_format({"bold": True})
    for place, (name, kind) in enumerate(columns.items()):
        sheet.set_column(place, place, max(len(name) + 4, 12 if kind != "list" else 36))
        sheet.write_string(0, place, name, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, rows, len(columns) - 1)
    records = (row.values() for batch in batches for row in batch.to_pylist())
    for number, record in enumerate(records, start=1):
        for place, value in enumerate(map(_storable, record)):
            if isinstance(value, str):
                sheet.write_string(number, place, value)
            elif value is not None:
                sheet.write(number, place, value, styles.get(type(value)))
    try:
        workbook.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _storable(value: Any) -> Any:
    """What a cell cannot hold exactly becomes text."""
    if isinstance(value, list | dict):
        value = _JSON.encode(value)
    elif isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    elif isinstance(value, int) and abs(value) >= 10**FLOAT_DIGITS:
        return str(value)
    elif isinstance(value, Decimal) and not fits_a_float(value):
        return f"{value:f}"
    if isinstance(value, str) and len(value) > _MOST_CHARACTERS:
        raise LimitError(
            f"A cell holds {_MOST_CHARACTERS:,} characters, and a value has {len(value):,}. "
            "Write .csv or .parquet instead."
        )
    return value
