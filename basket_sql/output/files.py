"""Write results to files and pipes. DuckDB streams the rows, so size is no limit."""

import re
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import duckdb

from basket_sql.core.destinations import replacing
from basket_sql.core.errors import InputError
from basket_sql.engines.duckdb import DuckDB
from basket_sql.engines.wide_integers import long_decimals_as_text, with_exact_integers
from basket_sql.output.rows import Rows
from basket_sql.sources.inputs import inputs_of
from basket_sql.sql.macros import load_macros

# For each extension, the options of DuckDB's COPY.
_FORMATS = {
    ".csv": "format csv, header",
    ".tsv": "format csv, header, delimiter '\t'",
    ".parquet": "format parquet",
    ".json": "format json, array",
    ".jsonl": "format json",
    ".ndjson": "format json",
}
# How text starts that a spreadsheet may run, and what it cannot run all the same: a dash, or a
# negative number that is alone or followed by plain words, as in "-5 to <5", "-5+" and "-5% off".
_FORMULA = r"^\s*[-+=@]|^[\t\r]"
_HARMLESS = r"-|-[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?(\+|%? [A-Za-z][A-Za-z0-9 .%<+-]*)?"


def format_of(path: Path) -> tuple[str, bool]:
    """The extension that sets a file's format, and whether it is to be gzipped."""
    is_gzipped = path.suffix.lower() == ".gz"
    extension = (path.with_suffix("") if is_gzipped else path).suffix.lower()
    if extension not in (*_FORMATS, ".xlsx") or (is_gzipped and extension in (".parquet", ".xlsx")):
        raise InputError(
            f"The extension of {path.name!r} names no format. Use .csv, .tsv, .json or .jsonl, "
            "any of them with .gz, or .parquet or .xlsx."
        )
    return extension, is_gzipped


def write_file(result: Rows, path: Path) -> None:
    extension, is_gzipped = format_of(path)
    with replacing(path, inputs_of(result.origin.engine).files) as draft:
        engine, select = _in_duckdb(result)
        if extension == ".xlsx":
            from basket_sql.output.workbook import write_workbook

            write_workbook(engine, select, draft, result.name)
        else:
            _copy(engine, select, draft, extension, is_gzipped)


def write_csv(result: Rows, stream: BinaryIO) -> None:
    engine, select = _in_duckdb(result)
    with TemporaryDirectory(dir=engine.scratch) as folder:
        spool = Path(folder, "rows.csv")
        _copy(engine, select, spool, ".csv", is_gzipped=False)
        with spool.open("rb") as rows:
            shutil.copyfileobj(rows, stream)
        stream.flush()


def _in_duckdb(result: Rows) -> tuple[DuckDB, str]:
    """Rows from another engine pass through an embedded DuckDB, so that files come out alike."""
    if isinstance(result.origin.engine, DuckDB):
        return result.origin.engine, result.origin.select
    engine = DuckDB(timezone=result.origin.engine.timezone)
    rows = long_decimals_as_text(result.arrow())
    with engine.running(result.name):
        engine.upload("result", rows)
    return engine, "select * from result"


def _copy(engine: DuckDB, select: str, path: Path, extension: str, is_gzipped: bool) -> None:
    macros = load_macros(engine.dialect)
    options = _FORMATS[extension] + ", use_tmp_file false" + ", compression gzip" * is_gzipped
    with engine.running("write the file"):
        columns = engine.describe(select)
        if extension == ".parquet":
            select = engine.interruptibly(partial(with_exact_integers, engine.session, select))
        elif extension in (".csv", ".tsv"):
            headers = {name: _as_spreadsheet_text(name) for name in columns}
            select = macros._text_file_rows(select, columns, "csv", headers, _FORMULA, _HARMLESS)
        else:
            select = macros._text_file_rows(select, columns, "json")
        try:
            engine.fetch(f"copy ({select}\n) to {macros._literal(path)} ({options})")
        except duckdb.IOException as error:
            if path.name not in str(error):
                raise
            raise OSError(str(error).rpartition(": ")[2]) from None


def _as_spreadsheet_text(text: str) -> str:
    may_run = re.search(_FORMULA, text) and not re.fullmatch(_HARMLESS, text)
    return f"'{text}" if may_run else text
