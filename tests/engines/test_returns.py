"""Every route drops the same returns, or refuses."""

import secrets

import duckdb
import pyarrow as pa
import pyarrow.parquet
import pytest

import basket_sql as bs
from tests.engines.warehouses import DuckDBWarehouse

ITEMS = {"basket": "basket", "item": "item", "min_count": 1, "max_len": 1}


@pytest.fixture
def lenient(warehouse):
    """Without ANSI mode, Spark casts text that it cannot read to null."""
    if warehouse.dialect == "spark":
        warehouse.con.conf.set("spark.sql.ansi.enabled", "false")
    yield warehouse
    if warehouse.dialect == "spark":
        warehouse.con.conf.unset("spark.sql.ansi.enabled")


def lines(quantities):
    """Each quantity is also its line's item."""
    items = [f"<{each}>" for each in quantities]
    return pa.table({"basket": range(len(items)), "item": items, "Lineitem quantity": quantities})


def routes(warehouse, quantities):
    """Functions that give the itemsets, from Python and from a script."""
    name = f"lines_{secrets.token_hex(4)}"
    warehouse.load({name: lines(quantities)})
    script = bs.compile(
        "itemsets", name, dialect=warehouse.dialect, quantity="Lineitem quantity", **ITEMS
    )

    def in_python():
        baskets = bs.Baskets(name, "basket", "item", con=warehouse.con)
        return baskets.itemsets(min_count=1, max_len=1).arrow().to_pylist()

    return in_python, lambda: warehouse.run(script)


def test_a_quantity_in_text_is_read_as_a_number(lenient):
    bought = ["2", "0.5", "+1", "1e2", "NA", "", "-", None]
    for route in routes(lenient, [*bought, "-1", " -2 ", "0", "0.0", "-.5"]):
        assert {row["itemset"][0] for row in route()} == {f"<{each}>" for each in bought}


@pytest.mark.parametrize("unreadable", ["minus one", "1d"])
def test_a_quantity_that_is_no_number_is_named(lenient, unreadable):
    for route in routes(lenient, ["1", unreadable]):
        with pytest.raises(Exception, match=f"['\"]{unreadable}\\\\?['\"]"):
            route()


def test_a_script_finds_the_quantity_of_parquet_files(tmp_path):
    bought = {"basket": [1, 1, 2, 2], "item": ["tea", "jam"] * 2, "qty": [1, 1, 1, -1]}
    carts = {"basket": [7, 7], "item": ["tea", "jam"], "Quantity": [1, -1]}
    for name, columns in {"bought": bought, "carts": carts}.items():
        pyarrow.parquet.write_table(pa.table(columns), tmp_path / f"{name}.parquet")
    script = bs.compile(
        "recommend",
        tmp_path / "b*.parquet",
        carts=tmp_path / "carts.parquet",
        **ITEMS | {"max_len": 2, "min_lift": 0},
    )
    [row] = DuckDBWarehouse(duckdb.connect()).run(script)
    assert (row["item"], row["baskets"], row["confidence"]) == ("jam", 1, 0.5)
