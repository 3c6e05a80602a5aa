"""The errors that users see. Each message names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class BasketSQLError(Exception):
    """The root of every error that basket_sql raises."""


class InputError(BasketSQLError, ValueError):
    """An argument, file or table cannot be used as given."""


class LimitError(BasketSQLError):
    """The job is larger than a limit allows."""


class EngineError(BasketSQLError):
    """The database refused a statement."""


def unknown(what: str, name: object, known: Iterable[str], most_listed: int = 30) -> InputError:
    """An error for a name that is not among the known ones, with the nearest as a suggestion."""
    names = list(known)
    by_lower_case = {candidate.lower(): candidate for candidate in names}
    near = get_close_matches(str(name).lower(), by_lower_case, n=1)
    suggestion = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
    listed = ", ".join(map(repr, names[:most_listed]))
    rest = f" and {len(names) - most_listed:,} more" if len(names) > most_listed else ""
    return InputError(f"There is no {what} {name!r}.{suggestion} Choose from {listed}{rest}.")
