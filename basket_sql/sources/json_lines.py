"""JSON lines, or one array of records."""

import re
from functools import partial

import duckdb
from duckdb.sqltypes import DuckDBPyType

from basket_sql.engines.duckdb import DuckDB
from basket_sql.errors import EngineError, InputError
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.sources.files import File
from basket_sql.sources.source import CopiedSource

_TEXT = duckdb.sqltypes.VARCHAR


class JsonText(CopiedSource):
    is_text = True

    def __init__(self, plan: Plan, engine: DuckDB, files: list[File], options: Options) -> None:
        paths = [file.pattern for file in files]
        try:
            with engine.running("open the source"):
                found = engine.interruptibly(
                    partial(engine.session.sql, plan.macros._json_structure(paths))
                )
        except EngineError as error:
            reason = re.split(r"\s*(\n|Try )", str(error.__cause__))[0]
            raise InputError(
                f"{files[0].name!r} is not JSON lines or a JSON array. {reason}"
            ) from None
        # Fractions are read as text, as they may be long ids. Their values tell, as in a CSV.
        types = {
            name: str(_TEXT if guessed.id == "double" else _as_written(guessed))
            for name, guessed in zip(found.columns, found.types, strict=True)
        }
        rows = plan.macros._json_rows(paths, types, records=found.columns != ["json"])
        super().__init__(plan, f"({rows})", options)


def _as_written(guessed: DuckDBPyType) -> DuckDBPyType:
    """DuckDB takes strings for dates and UUIDs, and would spell them anew. They stay strings."""
    if guessed.id not in ("list", "struct"):
        return guessed if guessed.id in ("bigint", "ubigint", "double", "boolean") else _TEXT
    fields = {
        name: _as_written(child)
        for name, child in guessed.children
        if isinstance(child, DuckDBPyType)
    }
    if guessed.id == "list":
        return duckdb.list_type(_TEXT if fields["child"].id == "double" else fields["child"])
    return duckdb.struct_type(fields) if fields else _TEXT
