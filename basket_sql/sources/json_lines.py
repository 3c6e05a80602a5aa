"""JSON lines, or one array of records."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from basket_sql.core.errors import EngineError, InputError
from basket_sql.options.sources import Options
from basket_sql.sources.files import File
from basket_sql.sources.source import CopiedSource
from basket_sql.sql.plan import Plan

# The keys that a reader needs of each record, and for each, the keys that it needs inside.
Layout = Mapping[str, Sequence[str]]

_TEXT = duckdb.sqltypes.VARCHAR
_LONGEST_FIRST_LINE = 1 << 16


class JsonText(CopiedSource):
    is_text = True

    def __init__(
        self, plan: Plan, files: list[File], types: Mapping[str, DuckDBPyType], options: Options
    ) -> None:
        paths = [file.pattern for file in files]
        spelled = {name: str(column_type) for name, column_type in types.items()}
        rows = plan.macros._json_rows(paths, spelled, records=list(types) != ["json"])
        super().__init__(plan, f"({rows})", options)

    def fills(self, layout: Layout) -> bool:
        """Whether each record has a nested key that is needed. If not, it may go by another."""
        quote, rows = self._plan.macros._quote, self._rows(list(self.columns))
        gaps = " and ".join(
            f"source.{quote(name)}.{quote(key)} is null" for name in layout for key in layout[name]
        )
        return not (gaps and self._plan.fetch(f"select 1 from {rows} source where {gaps} limit 1"))


def open_json(
    plan: Plan, files: list[File], options: Options, layouts: Sequence[Layout]
) -> JsonText:
    """Records in an expected layout take one pass, as text. Others are scanned for keys first."""
    first = _first_record(files[0])
    for layout in (each for each in layouts if each.keys() <= first.keys()):
        structs = {
            name: duckdb.struct_type(dict.fromkeys(keys, _TEXT))
            for name, keys in layout.items()
            if keys
        }
        with suppress(EngineError):
            source = JsonText(plan, files, dict.fromkeys(first, _TEXT) | structs, options)
            if source.fills(layout):
                return source
            source.release()
    return JsonText(plan, files, _scanned_types(plan, files), options)


def _first_record(file: File) -> dict[str, object]:
    """Empty unless the first line is a whole record."""
    with file.opened() as data, suppress(ValueError):
        if isinstance(record := json.loads(data.readline(_LONGEST_FIRST_LINE)), dict):
            return record
    return {}


def _scanned_types(plan: Plan, files: list[File]) -> dict[str, DuckDBPyType]:
    try:
        found = plan.fetch(plan.macros._json_structure([file.pattern for file in files]))
    except EngineError as error:
        reason = re.split(r"\s*(\n|Try )", str(error.__cause__))[0]
        raise InputError(f"{files[0].name!r} is not JSON lines or a JSON array. {reason}") from None
    return {name: _as_written(duckdb.sqltype(spelled)) for name, spelled, *_ in found}


def _as_written(guessed: Any, *, is_field: bool = False) -> DuckDBPyType:
    """DuckDB takes strings for dates and UUIDs, and would spell them anew. They stay strings."""
    if guessed.id == "list":
        return duckdb.list_type(_as_written(guessed.child))
    if guessed.id == "struct" and guessed.children:
        fields = {name: _as_written(child, is_field=True) for name, child in guessed.children}
        return duckdb.struct_type(fields)
    # Outside a record, fractions may be long ids, so they are text. Their values tell, as in a CSV.
    if guessed.id == "double":
        return guessed if is_field else _TEXT
    return guessed if guessed.id in ("bigint", "ubigint", "boolean") else _TEXT
