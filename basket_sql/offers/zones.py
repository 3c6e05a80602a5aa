"""Find the time zone of a log, whose events need both their true order and their local days."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from basket_sql.core.errors import InputError
from basket_sql.sources import Source

# Seconds since 1970, and the seconds by which the log's clock was then ahead of UTC.
Offsets = list[tuple[float, float]]


def zone_of_log(source: Source, column: str) -> str | None:
    """The zone that the times are stored in, or one that has all their offsets. None means UTC."""
    zone = source.zone_of(column)
    if zone and zone[0] in "+-":
        offset = datetime.strptime(zone, "%z").utcoffset() or timedelta()
        # A winter and a summer, so that the zone keeps this offset all year.
        seasons = (datetime(2020, month, 1, tzinfo=UTC).timestamp() for month in (1, 7))
        return _zone_with([(moment, offset.total_seconds()) for moment in seasons], column)
    if zone or source.columns[column] != "text":
        return None if zone == "UTC" else zone
    plan, rows = source.at_home([column])
    if plan.engine.dialect != "duckdb":
        return None
    return _zone_with(plan.fetch(plan.macros._daily_offsets(rows, column)), column)


def _zone_with(offsets: Offsets, column: str) -> str | None:
    if not any(offset for _, offset in offsets):
        return None
    names = (name for name in available_timezones() if "/" in name)
    for name in sorted(names, key=lambda name: (not name.startswith("Etc/"), name)):
        if all(
            datetime.fromtimestamp(moment, ZoneInfo(name)).utcoffset() == timedelta(seconds=offset)
            for moment, offset in offsets
        ):
            return name
    raise InputError(
        f"The times in {column!r} have the offsets of more than one zone. Say whose calendar days "
        "to use, as in timezone='Europe/Paris'."
    )
