"""Exports of shops and other tools, as they come."""

import pandas as pd
import pytest

import basket_sql as bs
from tests.sources.reading import audit, counts

PAID = """"Financial Status" = 'paid'"""


@pytest.fixture(scope="module")
def exports(fixtures):
    return fixtures / "exports"


def pairs(baskets, *group):
    rows = baskets.itemsets(min_count=1).arrow().to_pylist()
    return {
        (*(row[name] for name in group), *row["itemset"]): (row["baskets"], row["support"])
        for row in rows
        if row["length"] == 2
    }


@pytest.fixture(params=["csv", "frame", "frame_of_text", "parquet"])
def shopify(request, exports, tmp_path):
    path = exports / "shopify.csv"
    frame = pd.read_csv(path, keep_default_na=request.param != "frame_of_text")
    frame.to_parquet(tmp_path / "orders.parquet")
    return {"csv": path, "parquet": tmp_path / "orders.parquet"}.get(request.param, frame)


@pytest.mark.parametrize("options", [{}, {"item": "Lineitem name"}])
def test_shopify_needs_no_options(shopify, options):
    assert pairs(bs.Baskets(shopify, **options))["mug", "tea"] == (2, 0.5)


def test_a_group_on_the_first_line_holds_for_the_basket(shopify):
    assert pairs(bs.Baskets(shopify, by="Shipping Country"), "Shipping Country") == {
        ("US", "mug", "tea"): (2, 1),
        ("CA", "jam", "tea"): (1, 0.5),
        ("CA", "jam", "mug"): (1, 0.5),
    }


def test_a_filter_on_the_first_line_keeps_whole_baskets(shopify):
    assert counts(shopify, where=PAID) == {"tea": 3, "mug": 2, "jam": 1}
    assert counts(shopify, where=PAID, order_fields=False) == {"tea": 3}
    assert audit(shopify, where=PAID)["filtered_rows"] == 2


def test_order_fields_outlive_their_line(shopify):
    options = {"attributes": "Shipping Country", "where": """"Lineitem name" <> 'tea'"""}
    assert counts(shopify, **options) == {
        "mug": 3,
        "jam": 2,
        "Shipping Country=US": 2,
        "Shipping Country=CA": 2,
    }


def flagged(*lines):
    frame = pd.DataFrame({"order": [1, 1, 2, 2, 3, 3, 4, 4], "item": ["a", "b"] * 4})
    return frame.assign(flag=["x" if line in lines else None for line in range(8)])


@pytest.mark.parametrize("lines", [(1,), (0, 3), (0, 1, 2, 5)])
def test_a_flag_on_lines_filters_only_those(lines):
    assert audit(flagged(*lines), where="flag is null")["lines"] == 8 - len(lines)


@pytest.mark.parametrize("lines", [(0,), (0, 3, 4)])
def test_what_may_be_either_is_asked_about(lines):
    with pytest.raises(bs.InputError, match="order_fields='flag'"):
        audit(flagged(*lines), where="flag is null")
    for fields, dropped in (("flag", 2), (False, 1)):
        found = audit(flagged(*lines), where="flag is null", order_fields=fields)
        assert found["lines"] == 8 - dropped * len(lines)


def test_ids_on_the_first_line_only_are_refused(exports):
    with pytest.raises(bs.InputError, match=r'first line.*"Invoice" is not null'):
        counts(exports / "blank_ids.csv")
    assert counts(exports / "blank_ids.csv", where='"Invoice" is not null') == {"tea": 3, "jam": 1}


@pytest.mark.parametrize(
    "options",
    [
        {"layout": "rows"},
        {"item": ["Product Item 1 Name", "Product Item 2 Name"]},
        {"basket": "order_id", "item": ["Product Item 1 Name", "Product Item 2 Name"]},
    ],
)
def test_items_side_by_side(exports, options):
    assert counts(exports / "woo_wide.csv", **options) == {"tea": 2, "mug": 2, "jam": 1}


@pytest.mark.parametrize("options", [{}, {"layout": "rows"}])
def test_attributes_alone(exports, options):
    table = bs.Baskets(
        exports / "attribute_table.csv", attributes=["owns_car", "married"], **options
    )
    rules = table.rules(min_count=2).arrow().to_pylist()
    assert {(*row["antecedent"], *row["consequent"], row["confidence"]) for row in rules} == {
        ("owns_car=no", "married=yes", 1),
        ("married=yes", "owns_car=no", 2 / 3),
    }
    assert table.summary().df().loc[0, ["baskets", "lines"]].tolist() == [4, 8]


def test_attributes_are_not_pooled_as_items(exports):
    with pytest.raises(bs.InputError, match="attributes="):
        counts(exports / "attribute_table.csv", layout="rows", header=True)


def test_without_a_header_no_row_is_a_title(exports):
    assert audit(exports / "sparse_start.csv", "column1", "column2", header=False)["baskets"] == 3


def test_spmf(exports):
    assert counts(exports / "spmf.dat") == {"1": 3, "2": 3, "3": 2}
    assert audit(exports / "spmf.dat")["baskets"] == 4


@pytest.mark.parametrize("options", [{}, {"layout": "rows"}, {"skip": 5, "header": False}])
def test_arff_is_refused(exports, options):
    with pytest.raises(bs.InputError, match="ARFF"):
        counts(exports / "shop.arff", **options)


def test_google_analytics(exports, caplog):
    assert counts(exports / "ga4.csv") == {"tea": 2, "mug": 2}
    assert "'Grand total'" in caplog.text
    assert "2 without a basket id" in caplog.text


def test_an_order_that_two_exports_hold_is_still_whole(exports, saved):
    again = "#4,refunded,2026-04-03 09:00:00 -0400,1,tea,CA,\n"
    path = saved((exports / "shopify.csv").read_text() + again)
    assert counts(path, where=PAID) == {"tea": 3, "mug": 2, "jam": 1}


def test_a_name_is_the_basket_only_in_shopifys_export(saved):
    path = saved("order_id,name,line_item_id,product\n1,Ann,1,tea\n2,Ann,2,jam\n3,Bob,3,tea\n")
    assert audit(path)["baskets"] == 3


@pytest.mark.parametrize("name", ["Colgate Total", "Total"])
def test_an_item_may_be_named_like_a_total(saved, name):
    assert counts(saved(f"item,order_id\n{name},1\nmilk,1\n")) == {name: 1, "milk": 1}
    assert counts({"order": ["Garage Total"], "item": [name]}) == {name: 1}


def test_whole_floats_that_pandas_wrote_side_by_side(tmp_path):
    pd.DataFrame({"a": [1, 2, 2], "b": [2, None, 1]}).to_csv(path := tmp_path / "a.csv")
    assert counts(path, item=["a", "b"]) == {"1": 2, "2": 3}


def test_carts_take_blanks_as_the_baskets_do(exports):
    path = exports / "shopify.csv"
    baskets = bs.Baskets(path, by="Shipping Country", order_fields=False)
    assert not any("first line" in each for each in baskets.recommend(path, min_count=1).notices)
