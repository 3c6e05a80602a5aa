"""Choose the further columns of the portfolio and profile that become features."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from basket_sql.core.errors import InputError, unknown
from basket_sql.engines import NUMBERS, Kind
from basket_sql.sources import Source
from basket_sql.sources.source import plain_name
from basket_sql.sql.plan import Plan

Roles = dict[str, str | None]

_MOST_CATEGORIES = 50
_MOST_CATEGORIES_IF_NAMED = 500
_LONGEST_CATEGORY = 60
_FEWEST_SERIAL_NUMBERS = 20
_ID_OR_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|name|surname|phone|zip|zip.?code|postcode)$|^index$|^unnamed)"
    r"|[a-z](Id|ID|Name)$"
)


class Extra(NamedTuple):
    table: str
    column: str
    kind: Kind

    @property
    def key(self) -> str:
        return f"{self.table}.{self.column}"

    @property
    def read_as(self) -> Kind | None:
        """Categories stay as they are written, so that a file and a frame give the same ones."""
        return self.kind if self.kind in NUMBERS else None


def choose_extras(
    plan: Plan,
    sources: dict[str, Source],
    roles: dict[str, Roles],
    named: Sequence[str] | Literal[False] | None,
) -> list[Extra]:
    """The columns that are named, with or without their table, or else all that suit a model."""
    if named is not None and not isinstance(named, str | list | tuple) and named is not False:
        raise InputError(f"extra_columns must be a list of columns or False, not {named!r}.")
    if named is not None and not named:
        return []
    spare = {
        extra: fault
        for table in ("portfolio", "profile")
        for extra, fault in _judged(plan, table, sources[table], roles[table], bool(named))
    }
    if named:
        return _picked(spare, [named] if isinstance(named, str) else named)
    if left_out := [f"{extra.key} ({fault})" for extra, fault in spare.items() if fault]:
        plan.notice(f"Left out of the features: {', '.join(left_out)}.")
    if taken := [extra for extra, fault in spare.items() if not fault]:
        plan.notice(
            f"Also using as features: {', '.join(extra.key for extra in taken)}. A column that "
            "was measured after the offers went out would leak their outcome into the models. "
            "Choose with extra_columns=['NAME'], or set extra_columns=False."
        )
    return taken


def _picked(spare: dict[Extra, str | None], names: Sequence[str]) -> list[Extra]:
    picked = []
    for name in names:
        alike = [e for e in spare if plain_name(str(name)) in map(plain_name, (e.key, e.column))]
        if not alike:
            raise unknown("extra column", name, [extra.key for extra in spare])
        picked += alike
    for extra in picked:
        if spare[extra]:
            raise InputError(
                f"{extra.key} cannot be a feature ({spare[extra]}). Take it out of extra_columns."
            )
    return list(dict.fromkeys(picked))


def _judged(
    plan: Plan, table: str, source: Source, roles: Roles, is_named: bool
) -> Iterator[tuple[Extra, str | None]]:
    """Each column without a role, and why it is no feature. A named one is spared the guesses."""
    usual = plan.macros._offer_columns({})[table]
    ignored = {plain_name(name) for r in roles if not roles[r] for name in (r, usual[r] or r)}
    columns = [
        c for c in source.columns if c not in roles.values() and plain_name(c) not in ignored
    ]
    if not columns:
        return
    kinds = source.kinds(columns)
    key = str(roles.get("offer_id") or roles["consumer_id"])
    home, rows = source.at_home([key, *columns])
    for column, kind in kinds.items():
        extra = Extra(table, column, kind)
        if kind not in {*NUMBERS, "text", "boolean"}:
            yield extra, "neither numbers nor categories"
            continue
        [figures] = home.fetch(home.macros._column_figures(rows, key, column))
        values = _Values(*figures)
        yield extra, _fault(extra, values) or (None if is_named else _doubt(extra, values))


class _Values(NamedTuple):
    """The row of the macro _column_figures."""

    conflicts: int
    present: int
    different: int
    longest: int
    lowest: float | None
    highest: float | None


def _fault(extra: Extra, values: _Values) -> str | None:
    if values.conflicts:
        return "several values for one id"
    if extra.kind == "text" and values.different > _MOST_CATEGORIES_IF_NAMED:
        return "too many different values"
    return None


def _doubt(extra: Extra, values: _Values) -> str | None:
    all_differ = values.different == values.present
    if not values.present:
        return "empty"
    if _ID_OR_NAME.search(extra.column):
        return "ids or names"
    if extra.kind == "integer" and all_differ and values.present >= _FEWEST_SERIAL_NUMBERS:
        lowest, highest = values.lowest or 0, values.highest or 0
        # Row numbers, or the long numbers of cards and accounts.
        return "ids" if highest - lowest < values.present or lowest >= 1e6 else None
    if extra.kind == "text" and (all_differ or values.longest > _LONGEST_CATEGORY):
        return "names or free text"
    if extra.kind == "text" and values.different > _MOST_CATEGORIES:
        return "too many different values"
    return None
