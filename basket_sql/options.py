"""The keyword options that every analysis takes."""

from pathlib import Path
from typing import Any, TypedDict


class Options(TypedDict, total=False):
    """Where the work runs, and how files are read."""

    con: Any
    memory_limit: str | None
    threads: int | None
    macros: str | Path | None
