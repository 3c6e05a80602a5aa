"""No row depends on how a session shows times and numbers, and the session is left as it was."""

from datetime import datetime
from urllib.parse import quote
from zoneinfo import ZoneInfo

import duckdb
import pytest

import basket_sql as bs
from tests.engines.cases import BY_NAME, assert_same, tables
from tests.processes import start

# Half past midnight on 1 April in Berlin, and still March in UTC and in Denver.
INSTANT = datetime(2024, 3, 31, 22, 30, tzinfo=ZoneInfo("UTC"))
LINES = "select 1 as basket, cast('2024-03-31 22:30:00+00' as timestamptz) as item"
ODD_SETTINGS = {
    "TimeZone": "America/Denver",
    "DateStyle": "SQL,DMY",
    "IntervalStyle": "iso_8601",
    "extra_float_digits": "-3",
}


def items(source, con, **options):
    found = bs.Baskets(source, "basket", "item", con=con, **options).itemsets(min_count=1)
    return [row["itemset"][0] for row in found.arrow().to_pylist() if row["length"] == 1]


def assert_in_our_zone(con, lines=LINES):
    for zone, clock in [(None, "2024-03-31 22:30:00"), ("Europe/Berlin", "2024-04-01 00:30:00")]:
        assert items(lines, con, timezone=zone, where=f"item = '{clock}'") == [INSTANT]
        days = f"select basket, cast(item as date) as item from ({lines}) as lines"
        assert list(map(str, items(days, con, timezone=zone))) == [clock[:10]]
        [shown] = items(lines, con, timezone=zone)
        assert str(shown).startswith(clock)


def with_settings(url, **settings):
    return url + "?options=" + quote(" ".join(f"-c {k}={v}" for k, v in settings.items()))


@pytest.fixture(params=["off", "on"], ids=["primary", "read_only"])
def odd_server(postgres, request):
    return with_settings(postgres, default_transaction_read_only=request.param, **ODD_SETTINGS)


def test_the_machines_zone_is_not_used(monkeypatch):
    monkeypatch.setenv("TZ", "America/Denver")
    code = (
        "import duckdb; from tests.engines.test_sessions import *;"
        "assert_in_our_zone(':memory:');"
        "assert items(duckdb.sql(LINES), None, where=\"item = '2024-03-31 22:30'\") == [INSTANT]"
    )
    with start(code=code) as process:
        assert process.communicate()[1] == ""


@pytest.mark.parametrize("opening", ["", "begin"])
def test_a_duckdb_connection_keeps_its_zone_to_itself(opening):
    con = duckdb.connect().execute(f"set timezone = 'America/Denver'; {opening}")
    assert_in_our_zone(con)
    assert con.execute("select current_setting('timezone')").fetchone() == ("America/Denver",)


def test_a_locked_duckdb_connection(fixtures):
    con = duckdb.connect()
    con.read_csv(fixtures / "orders.csv").create("orders")
    expected = bs.Baskets("orders", con=con).rules(0.01).arrow()
    con.execute("set global timezone = 'America/Denver'; set enable_external_access = false")
    con.execute("set lock_configuration = true")
    bs.Baskets("orders", con=con).rules(0.01).to_table("rules")
    assert con.table("rules").to_arrow_table() == expected
    with pytest.raises(bs.InputError, match="timezone='America/Denver'"):
        items(LINES, con)
    assert items(LINES, con, timezone="America/Denver") == [INSTANT]


def test_a_connection_that_is_locked_to_another_order_is_refused():
    con = duckdb.connect(config={"default_order": "desc", "lock_configuration": True})
    with pytest.raises(bs.InputError, match="default_order"):
        bs.Baskets([["a"]], con=con)


def test_postgres_keeps_its_zone_to_itself(odd_server):
    import psycopg

    assert_in_our_zone(odd_server)
    with psycopg.connect(odd_server) as con:
        showing = "select " + ", ".join(f"current_setting('{name}')" for name in ODD_SETTINGS)
        session = con.execute(showing).fetchone()
        con.execute("set local timezone = 'Asia/Tokyo'")
        assert_in_our_zone(con)
        with pytest.raises(bs.BasketSQLError, match="zero"):
            items("select 1 as basket, 1 / (random() * 0) as item", con)
        assert con.execute(showing).fetchone() == ("Asia/Tokyo", *session[1:])
        con.commit()
        assert con.execute(showing).fetchone() == session


@pytest.mark.parametrize(
    ("sql_type", "values"),
    [
        ("char(8)", ["jam", "tea"]),
        ("date", ["2023-02-01", "2024-01-02"]),
        ("interval", ["1 day", "2 days"]),
        ("double precision", ["0.3", "0.30000000000000004"]),
        ("numeric", ["0.33333333333333333331", "0.33333333333333333332"]),
        ("numeric", ["1" * 30, "2" * 30]),
    ],
)
def test_values_come_back_as_they_are_stored(odd_server, sql_type, values):
    source = f"select 1 as basket, unnest(array{values}::{sql_type}[]) as item"
    assert sorted(map(str, items(source, odd_server))) == values


def test_a_numeric_nan_is_missing(odd_server):
    source = "select 1 as basket, unnest(array['1.5', 'NaN']::numeric(6, 2)[]) as item"
    assert list(map(str, items(source, odd_server))) == ["1.50"]


def test_money_is_a_number(odd_server):
    lines = """
        select basket, item, price::money as price, price as plain
        from (values (1, 'a', 1200.5), (1, 'b', 2.25), (2, 'a', 0.0)) as t (basket, item, price)
    """
    baskets = bs.Baskets(lines, value="price", where="price > 0::money", con=odd_server)
    assert set(baskets.rules(min_count=1).df().value) == {1202.75}
    by_money, by_number = (
        bs.Segments(lines, "basket", weight=weight, con=odd_server).distribution("item").arrow()
        for weight in ("price", "plain")
    )
    assert by_money == by_number


def test_money_is_a_number_in_a_script(on_postgres):
    lines = "select 1 as basket, item, 1200.25::money as price from unnest(array[1, 2]) as item"
    options = {"basket": "basket", "item": "item", "quantity": False, "min_count": 1, "max_len": 2}
    script = bs.compile("rules", lines, dialect="postgres", value="price", **options)
    assert {row["value"] for row in on_postgres.run(script)} == {2400.5}


def test_money_is_an_amount_in_an_offer_log(on_postgres):
    columns = ", ".join(name for name in tables()["transcript"].column_names if name != "amount")
    plain, money = (
        ["portfolio", "profile", f"select {columns}, amount::{cast} as amount from transcript"]
        for cast in ("numeric(12, 2)", "numeric::money")
    )
    expected = bs.Offers(*plain, con=on_postgres.con).spend().arrow().to_pylist()
    assert_same(bs.Offers(*money, con=on_postgres.con).spend().arrow().to_pylist(), expected)
    script = bs.compile("spend", *money, dialect="postgres", **BY_NAME["spend"].arguments)
    assert_same(on_postgres.run(script), expected)


def test_spark_keeps_its_zone_to_itself(spark):
    spark.conf.set(setting := "spark.sql.session.timeZone", "America/Denver")
    try:
        assert_in_our_zone(spark, LINES.replace("timestamptz", "timestamp"))
        # Denver's clocks skip this hour.
        wall_clock = datetime(2024, 3, 10, 2, 30)
        lines = {"basket": [1], "item": [wall_clock]}
        assert items(lines, spark, timezone="America/Denver") == [wall_clock]
        assert spark.conf.get(setting) == "America/Denver"
    finally:
        spark.conf.unset(setting)
