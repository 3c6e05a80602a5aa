"""The keyword options that every analysis takes."""

from pathlib import Path
from typing import Any, Literal, TypedDict


class Options(TypedDict, total=False):
    """Where the work runs, and how files are read. docs/input.md explains each."""

    con: Any
    memory_limit: str | None
    threads: int | None
    macros: str | Path | None

    encoding: str | None
    delimiter: str | None
    header: bool | None
    skip: int | None
    sheet: str | int | None
    decimal: Literal[".", ","] | None
    dayfirst: bool | None
