"""A result's SQL repeats the result on the same data, and fails on other data."""

import secrets

import pyarrow as pa
import pytest

import basket_sql as bs
from tests.engines.cases import CASES, KNOWN, assert_same, tables

REFUSAL = "fits only the data that it was made from"


def scripted(warehouse, analyse, rows):
    """The script of an analysis of these rows, and a function that runs it on others."""
    name, other = (f"rows_{secrets.token_hex(4)}" for _ in range(2))
    warehouse.load({name: pa.table(rows)})
    result = analyse(name, warehouse.con)
    assert_same(warehouse.run(result.sql), result.arrow().to_pylist())

    def run_on(other_rows):
        warehouse.load({other: pa.table(other_rows)})
        return warehouse.run(result.sql.replace(name, other))

    return run_on


@pytest.mark.parametrize(
    "items", ["abcabcabc", "abcabcdef"], ids=["a deeper search", "as many items and baskets"]
)
def test_itemsets_of_other_baskets_are_refused(on_duckdb, items):
    def analyse(name, con):
        return bs.Baskets(name, "basket", "item", con=con).itemsets(min_count=2)

    baskets = [0, 0, 0, 1, 1, 1, 2, 2, 2]
    run_on = scripted(on_duckdb, analyse, {"basket": baskets, "item": list("abcabdcef")})
    with pytest.raises(Exception, match=REFUSAL):
        run_on({"basket": baskets, "item": list(items)})


def test_p_values_are_not_shown_beside_other_counts(warehouse):
    """Every step has as many rows as before."""

    def analyse(name, con):
        return bs.Segments(name, "segment", con=con).divergence(["colour"])

    segments = list("a" * 20 + "b" * 20)
    run_on = scripted(warehouse, analyse, {"segment": segments, "colour": list("xy" * 20)})
    with pytest.raises(Exception, match=REFUSAL):
        run_on({"segment": segments, "colour": list("x" * 19 + "yx" + "y" * 19)})


def test_a_longer_offer_log_is_refused(on_duckdb):
    def analyse(name, con):
        return bs.Offers("portfolio", "profile", name, con=con).spend()

    run_on = scripted(on_duckdb, analyse, log := tables()["transcript"])
    with pytest.raises(Exception, match=REFUSAL):
        run_on(log.set_column(2, "time", pa.array([2 * hour for hour in log["time"].to_pylist()])))


@pytest.mark.parametrize("warehouse", ["duckdb", "postgres"], indirect=True)
@pytest.mark.parametrize("case", CASES[len(KNOWN) :], ids=lambda case: case.name)
def test_the_same_data_passes(warehouse, case):
    result = case.run(warehouse.con)
    assert REFUSAL in result.sql
    assert_same(warehouse.run(result.sql), result.arrow().to_pylist())
