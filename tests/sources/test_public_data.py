"""Files as people published them give the counts that are known for them."""

import duckdb
import pytest
import xlsxwriter

import basket_sql as bs
from tests.sources.reading import audit

ROWS = {"layout": "rows"}


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("groceries", ROWS, (9_835, 169, 43_367)),
        ("Market_Basket_Optimisation", ROWS, (7_501, 119, 29_358)),
        ("Market_Basket_Optimisation_padded", ROWS, (7_501, 119, 29_358)),
        ("GroceryStoreDataSet", ROWS, (20, 11, 66)),
        ("GroceryStoreDataSet", {**ROWS, "sep": ","}, (20, 11, 66)),
        ("basket_analysis", {"layout": "onehot"}, (999, 16, 6_446)),
        ("Groceries_dataset", {"basket": ["Member_number", "Date"]}, (14_963, 167, 38_006)),
        ("BreadBasket_DMS", {}, (9_531, 95, 19_640)),
        ("BreadBasket_DMS", {"ignore": ["NONE"]}, (9_465, 94, 18_887)),
    ],
)
def test_as_saved(shared, name, options, expected):
    found = audit(shared / "data" / "as_saved" / f"{name}.csv", **options)
    assert (found["baskets"], found["items"], found["lines"]) == expected


def rules(source, **options):
    return bs.Baskets(source, **options).rules(min_support=0.01, min_confidence=0.5).arrow()


def test_online_retail_from_windows_csv(shared, tmp_path):
    parquet, path = shared / "data" / "online_retail.parquet", tmp_path / "retail.csv"
    duckdb.read_parquet(str(parquet)).to_csv(str(path), timestamp_format="%-m/%-d/%Y %-H:%M")
    path.write_bytes(path.read_text(encoding="utf-8").encode("cp1252"))
    found = rules(path, encoding="cp1252")
    assert len(found) == 775
    assert found == rules(parquet, where="Quantity > 0", quantity=False)


def test_online_retail_from_xlsx(shared, tmp_path):
    """Its first weeks, with codes as numbers where they can be, as in the published workbook."""
    retail = duckdb.read_parquet(str(shared / "data" / "online_retail.parquet")).limit(20_000)
    with xlsxwriter.Workbook(
        path := tmp_path / "retail.xlsx", {"strings_to_numbers": True}
    ) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([retail.columns, *retail.fetchall()]):
            sheet.write_row(number, 0, row)
    assert audit(path) == audit(retail)
    assert audit(path)["returned_lines"] == len(retail.filter("Quantity <= 0")) > 0
    found, expected = (bs.Baskets(each).rules(min_support=0.02).arrow() for each in (path, retail))
    assert len(found) > 0
    assert found == expected
