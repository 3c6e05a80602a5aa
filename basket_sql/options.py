"""The keyword options that every analysis takes."""

from pathlib import Path
from typing import Any, Literal, TypedDict
from zoneinfo import ZoneInfo

from basket_sql.errors import InputError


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
    timezone: str | None


def check_timezone(timezone: str | None) -> None:
    try:
        if timezone:
            ZoneInfo(timezone)
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"There is no time zone {timezone!r}. Give a name such as 'Europe/Paris'."
        ) from None
