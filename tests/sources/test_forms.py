"""Every form of a table gives the result of the typed table, in all three analyses."""

from collections import Counter
from itertools import combinations

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pytest

import basket_sql as bs
from tests.sources.forms import FORMS

every_form = pytest.mark.parametrize("save", FORMS.values(), ids=FORMS)
ODD_NAMES = {"milk": "crème fraîche", "bread": "NA", "tonic": 'tonic, 12" — €', "coffee": "00123"}


def typed(path, **types):
    options = pyarrow.csv.ConvertOptions(column_types=types, strings_can_be_null=True)
    return pyarrow.csv.read_csv(path, convert_options=options)


def rows(result):
    return [
        {
            name.lower(): value.lower() if name == "attribute" else value
            for name, value in row.items()
        }
        for row in result.arrow().to_pylist()
    ]


def assert_same(found, expected):
    assert expected
    assert found == [pytest.approx(row) for row in expected]


@pytest.fixture(scope="module")
def orders(fixtures):
    lines = typed(fixtures / "orders.csv").to_pylist()[::4]
    for number, line in enumerate(lines):
        line["product"] = ODD_NAMES.get(line["product"], line["product"])
        line["quantity"] = -1 if number % 7 == 0 else line["quantity"]
    return pa.Table.from_pylist(lines)


@every_form
def test_baskets(save, orders, tmp_path):
    baskets = {}
    for line in orders.to_pylist():
        if (
            line["quantity"] > 0
            and line["amount"] > 1.25
            and str(line["ordered_on"]) >= "2026-01-20"
        ):
            baskets.setdefault(line["order_id"], set()).add(line["product"])
    expected = Counter(
        itemset
        for items in baskets.values()
        for n in (1, 2)
        for itemset in combinations(sorted(items), n)
    )
    assert {(name,) for name in ODD_NAMES.values()} <= expected.keys()

    where = "amount > 1.25 and ordered_on >= '2026-01-20'"
    source = save(orders, tmp_path / "orders")
    found = rows(bs.Baskets(source, where=where).itemsets(min_count=1, max_len=2))
    assert {tuple(row["itemset"]): row["baskets"] for row in found} == expected
    assert found[0]["support"] == found[0]["baskets"] / len(baskets)


@pytest.fixture(scope="module")
def customers(fixtures):
    table = typed(fixtures / "customers.csv", customer_id=pa.string())[:300]
    return table, rows(bs.Segments(table, "segment").distribution())


@every_form
def test_segments(save, customers, tmp_path):
    table, expected = customers
    segments = bs.Segments(save(table, tmp_path / "customers"), "segment")
    assert_same(rows(segments.distribution()), expected)


def offer_features(tables):
    offers = bs.Offers(*tables)
    return [rows(each) for each in (offers.spend(), offers.profile_features(), offers.targets())]


@pytest.fixture(scope="module")
def campaign(fixtures):
    names = ("portfolio", "profile", "transcript")
    portfolio, profile, transcript = (typed(fixtures / "offers" / f"{name}.csv") for name in names)
    profile = profile[:30]
    transcript = transcript.filter(pc.is_in(transcript["consumer_id"], profile["consumer_id"]))
    tables = dict(zip(names, (portfolio, profile, transcript), strict=True))
    return tables, offer_features(tables.values())


@every_form
def test_offers(save, campaign, tmp_path):
    tables, expected = campaign
    sources = [save(table, tmp_path / name) for name, table in tables.items()]
    for found, wanted in zip(offer_features(sources), expected, strict=True):
        assert_same(found, wanted)


def test_event_names_in_another_case(campaign):
    tables, expected = campaign
    log = tables["transcript"]
    log = log.set_column(log.column_names.index("event"), "event", pc.utf8_upper(log["event"]))
    assert offer_features({**tables, "transcript": log}.values()) == expected
