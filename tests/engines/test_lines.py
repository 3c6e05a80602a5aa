"""Order fields, totals and zones give the same lines on every route, or a question."""

import secrets

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

import basket_sql as bs

EXPORT = pa.table(
    {
        "basket": ["a", "a", "b", "b", "c", "c"],
        "item": ["tea", "mug", "tea", "mug", "tea", "jam"],
        "status": ["paid", None, "paid", None, "void", None],
        "country": ["US", "", "CA", "", "CA", ""],
    }
)
PAID = {("US", "tea"): 1, ("US", "mug"): 1, ("CA", "tea"): 1, ("CA", "mug"): 1}


def loaded(warehouse, table):
    warehouse.load({(name := f"lines_{secrets.token_hex(4)}"): table})
    return name


def in_python(con, source, **options):
    baskets = bs.Baskets(source, "basket", "item", con=con, **options)
    return baskets.itemsets(min_count=1, max_len=1).arrow().to_pylist()


def in_script(warehouse, source, **options):
    options |= {"basket": "basket", "item": "item", "quantity": False, "min_count": 1, "max_len": 1}
    return warehouse.run(bs.compile("itemsets", source, dialect=warehouse.dialect, **options))


def by_country(rows):
    return {(row["country"], *row["itemset"]): row["baskets"] for row in rows}


def test_a_filter_on_an_order_field(warehouse):
    source, options = loaded(warehouse, EXPORT), {"where": "status = 'paid'", "by": "country"}
    assert by_country(in_python(warehouse.con, source, **options)) == PAID
    with pytest.raises(Exception, match="order_fields="):
        in_script(warehouse, source, **options)
    assert by_country(in_script(warehouse, source, **options, order_fields="status")) == PAID


def test_a_read_only_session_finds_order_fields(on_postgres):
    read_only = f"{on_postgres.con}?options=-c%20default_transaction_read_only%3Don"
    rows = in_python(read_only, loaded(on_postgres, EXPORT), where="status = 'paid'", by="country")
    assert by_country(rows) == PAID


def test_a_database_file_finds_order_fields(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as con:
        con.from_arrow(EXPORT).create("lines")
    assert by_country(in_python(path, "lines", where="status = 'paid'", by="country")) == PAID


def test_a_row_of_totals_is_refused(warehouse):
    source = loaded(warehouse, pa.table({"basket": ["1", "Total"], "item": ["tea", "1"]}))
    with pytest.raises(bs.InputError, match="'Total' is a row of totals"):
        in_python(warehouse.con, source)
    with pytest.raises(Exception, match="'Total' is a row of totals"):
        in_script(warehouse, source)


@pytest.mark.parametrize(("timezone", "month"), [(None, "03"), ("Europe/Berlin", "04")])
def test_a_databases_times_are_in_utc_unless_a_zone_is_given(warehouse, timezone, month):
    at = pd.Timestamp("2024-04-01", tz="Europe/Berlin")
    source = loaded(warehouse, pa.table({"basket": [1], "item": ["tea"], "day": [at]}))
    options = {"by": "day", "period": "month", "timezone": timezone}
    for [row] in (
        in_python(warehouse.con, source, **options),
        in_script(warehouse, source, **options),
    ):
        assert str(row["day"]) == f"2024-{month}-01"


@pytest.mark.parametrize(
    "options",
    [
        {"where": "country = 'CA'"},
        {"where": "coalesce(status, '') = 'paid'"},
        {"where": "status is distinct from 'void'"},
        {"where": "status = 'paid' and country = 'US'", "order_fields": "status"},
    ],
)
@pytest.mark.parametrize("warehouse", ["duckdb", "postgres"], indirect=True)
def test_a_script_asks_before_it_splits_baskets(warehouse, options):
    with pytest.raises(Exception, match="order_fields="):
        in_script(warehouse, loaded(warehouse, EXPORT), **options)


def test_ids_on_the_first_line_only_are_refused(warehouse):
    source = loaded(warehouse, pa.table({"basket": [1, None, 2, None], "item": [*"abab"]}))
    with pytest.raises(Exception, match="only on each basket's first line"):
        in_script(warehouse, source)


@pytest.mark.parametrize("warehouse", ["duckdb", "postgres"], indirect=True)
def test_a_scripts_filter_runs_in_the_given_zone(warehouse):
    at = pd.Timestamp("2024-03-31 22:30", tz="UTC")
    source = loaded(warehouse, pa.table({"basket": [1], "item": ["tea"], "day": [at]}))
    options = {"where": "day >= '2024-04-01'", "timezone": "Europe/Berlin"}
    assert len(in_script(warehouse, source, **options)) == 1
    baskets = bs.Baskets(source, "basket", "item", con=warehouse.con, **options)
    assert len(warehouse.run(baskets.itemsets(min_count=1).sql)) == 1
