"""No bin or label depends on the zone of the session, or on how it spells dates."""

import pandas as pd
import pyarrow as pa
import pytest

import basket_sql as bs

# Around a new year, and in the hour that Auckland's clocks repeat.
INSTANTS = pd.to_datetime(["2023-12-31 23:30", "2024-01-01 03:00", "2024-04-06 13:30"], utc=True)
ROWS = pd.DataFrame(
    {"segment": "a", "zoned": INSTANTS, "plain": INSTANTS.tz_localize(None), "day": INSTANTS.date}
)
FORMATS = {"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d", "values": "%Y-%m-%d %H:%M:%S"}


def counted(times, rule):
    labels = times.strftime(FORMATS[rule]).value_counts()
    return {("a", label): count for label, count in labels.items()}


@pytest.mark.parametrize(
    ("column", "rule", "zone"),
    [
        ("zoned", "year", None),
        ("zoned", "values", None),
        ("zoned", "month", "Europe/Berlin"),
        ("zoned", "values", "America/Denver"),
        ("plain", "day", None),
        ("plain", "day", "America/Denver"),
    ],
)
def test_times_follow_the_given_zone_or_else_utc(members, column, rule, zone):
    expected = counted(INSTANTS.tz_convert(zone or "UTC"), rule)
    assert members(ROWS, column, rule, timezone=zone) == expected


@pytest.mark.parametrize(("rule", "form"), [("year", "year"), ("values", "day")])
def test_dates_stay_as_they_are(members, rule, form):
    assert members(ROWS, "day", rule, timezone="America/Denver") == counted(INSTANTS, form)


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
def test_the_default_unit_and_the_segments_follow_the_zone(far_warehouse, dialect):
    warehouse = far_warehouse(dialect)
    rows = ROWS[:2].assign(segment=INSTANTS[:2])
    warehouse.load({f"zoned_{dialect}": pa.table(rows[["segment", "zoned"]])})
    segments = bs.Segments(
        f"zoned_{dialect}", "segment", con=warehouse.con, timezone="America/Denver"
    )
    [row] = segments.describe(against="2023-12-31 16:30:00").arrow().to_pylist()
    assert row["sentence"].startswith("In segment 2023-12-31 20:00:00, zoned differs from segment")
    assert segments.bin_matrix("zoned").df().columns[1:-1].tolist() == ["2023-12-31"]
