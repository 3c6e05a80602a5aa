"""Totals are refused on every route, until where= leaves them out."""

from functools import cache

import pandas as pd
import pytest

import basket_sql as bs
from tests.engines.dbt_projects import Project, model

CLEAN = pd.DataFrame(
    {
        "name": [f"c{row}" for row in range(90)],
        "spend": [row * 7 % 40 + 0.5 for row in range(90)],
        "channel": ["app", "web"] * 45,
        "segment": [1, 2, 10] * 30,
    }
)
GROUPED = pd.DataFrame({"segment": [*"aabb"], "size": [*"SLSL"], "people": [5, 9, 7, 2]})
MARGINS = GROUPED.groupby("size", as_index=False).people.sum().assign(segment="Grand Total")
SUBTOTALS = GROUPED[:2].assign(segment="a Total")


def distribution(source, **options):
    return bs.Segments(source, "segment", **options).distribution()


@cache
def clean_distribution(*labels):
    return distribution(CLEAN.assign(segment=labels * 30)).df()


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("labels", [[1, 2, 10], [1.5, 2.5, 10.5]])
@pytest.mark.parametrize(
    "totals",
    [
        [{"segment": "Total"}],
        [{"segment": "TOTAL:", "channel": "all", "spend": "1,800 in all"}],
        [{"segment": "Ann's Total"}, {"segment": "Subtotal"}, {"segment": "Grand Total"}],
    ],
)
def test_the_condition_in_the_refusal_gives_the_clean_result(tmp_path, totals, labels, suffix):
    clean = CLEAN.assign(segment=labels * 30)
    added = pd.DataFrame({"spend": clean.spend.sum(), **total} for total in totals)
    rows = pd.concat([clean.astype(object), added])
    path = tmp_path / f"rows.{suffix}"
    (rows.to_csv if suffix == "csv" else rows.to_excel)(path, index=False)
    with pytest.raises(bs.InputError, match=r"totals of other rows.*where=") as refusal:
        distribution(path)
    where = str(refusal.value).partition("as in: ")[2]
    pd.testing.assert_frame_equal(distribution(path, where=where).df(), clean_distribution(*labels))


def test_a_single_row_of_totals_is_refused(members):
    rows = pd.concat([GROUPED, MARGINS[:1].assign(segment="Total b")])
    with pytest.raises(Exception, match=r"segment. not in \('Total b'\)"):
        members(rows, "size")


def test_the_margins_of_a_grouped_table_are_refused(members):
    rows = pd.concat([GROUPED, SUBTOTALS, MARGINS])
    with pytest.raises(Exception, match=r"segment. not in \('Grand Total', 'a Total'\)"):
        members(rows, "size", count="people")
    found = members(rows, "size", count="people", where="segment not in ('Grand Total', 'a Total')")
    assert found == GROUPED.set_index(["segment", "size"]).people.to_dict()


def test_dbt_refuses_totals_whether_staged_or_not(tmp_path):
    pytest.importorskip("dbt.adapters.duckdb", reason="dbt needs the dbt group")
    project = Project(tmp_path)
    pd.concat([GROUPED, MARGINS]).to_parquet(project.folder / "rows.parquet", index=False)
    arguments = {"segment": "segment", "attributes": ["size"], "count": "people"}
    cleaned = {"where": "segment <> 'Grand Total'", "fold_case": True, "timezone": "Asia/Tokyo"}
    for kind in ("table", "staged"):
        for name, more in {"whole": {}, "cleaned": cleaned}.items():
            text = model("divergence", ["'rows.parquet'"], arguments | more, materialized=kind)
            project.add(f"models/totals/{name}_{kind}.sql", text)
    project.dbt("run", "--select", "path:models/totals", succeeds=False)
    outcomes = project.outcomes()
    for kind in ("table", "staged"):
        assert "not in ('Grand Total')" in outcomes[f"whole_{kind}"]["message"]
        assert outcomes[f"cleaned_{kind}"]["status"] == "success"


@pytest.mark.parametrize(
    "sizes",
    [
        {"Total Rewards": 5, "Rewards": 5, "Basic": 5},
        {"Total": 4, "Shell": 7, "BP": 5},
        {"Total": 4, "Shell": 4},
        {"Total": 40, "Shell": 40, "Total Care": 1, "Summer": 1},
    ],
)
@pytest.mark.parametrize("options", [{}, {"weight": "n"}, {"count": "n"}])
def test_segments_that_only_have_the_name_stay(sizes, options):
    rows = pd.DataFrame({"segment": pd.Series([*sizes]).repeat([*sizes.values()]), "n": 1})
    found = distribution(rows.assign(channel="app"), **options).df()
    assert set(found.segment) == set(sizes)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("Total,1980.5,,390", "holds totals"), ("Kunde,Umsatz,Kanal,Gruppe", "header")],
)
def test_a_files_odd_row_is_refused_until_it_is_left_out(tmp_path, row, cause):
    lines = "".join(f"c{n},{n % 7}.5,{'aw'[n % 2]},{n % 3}\n" for n in range(90))
    (path := tmp_path / "rows.csv").write_text(f"name,spend,channel,segment\n{row}\n{lines}")
    with pytest.raises(bs.InputError, match=cause):
        bs.Segments(path, "segment")
    kept = bs.Segments(path, "segment", where="name like 'c%'").summary("channel").df()
    assert (kept.segments[0], kept.counted_rows[0]) == (3, 90)
