"""Totals and second headers are no segment."""

import pandas as pd
import pytest

import basket_sql as bs

CLEAN = pd.DataFrame(
    {
        "name": [f"c{row}" for row in range(90)],
        "spend": [row * 7 % 40 + 0.5 for row in range(90)],
        "channel": ["app", "web"] * 45,
        "segment": [1, 2, 10] * 30,
    }
)


def with_rows(frame, *rows):
    return pd.concat([frame.astype({"segment": object}), pd.DataFrame(rows)])


def distribution(source, **options):
    return bs.Segments(source, "segment", **options).distribution()


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "totals",
    [
        [{"segment": "Total"}],
        [{"segment": "TOTAL:", "channel": "all"}],
        [{"segment": "1 Total"}, {"segment": "Total 10"}, {"segment": "Grand Total"}],
        [{"name": "Total", "segment": 390}],
        [{"name": "Total"}],
    ],
)
def test_a_file_with_totals_gives_the_clean_result(tmp_path, totals, suffix):
    rows = with_rows(CLEAN, *({"spend": CLEAN.spend.sum(), **total} for total in totals))
    path = tmp_path / f"rows.{suffix}"
    (rows.to_csv if suffix == "csv" else rows.to_excel)(path, index=False)
    found = distribution(path)
    pd.testing.assert_frame_equal(found.df(), distribution(CLEAN).df())
    assert sum("left out" in notice.lower() for notice in found.notices) == 2


def test_the_margins_of_a_grouped_table_are_left_out():
    grouped = pd.DataFrame({"segment": [*"aabb"], "size": [*"SLSL"], "people": [5, 9, 7, 2]})
    margins = grouped.groupby("size", as_index=False).people.sum().assign(segment="Total")
    found = distribution(pd.concat([grouped, margins]), count="people")
    pd.testing.assert_frame_equal(found.df(), distribution(grouped, count="people").df())
    assert "totals of other rows: 'Total'" in found.notices[0]
    with_margins = bs.Segments(pd.concat([grouped, margins]), "segment", count="people")
    pd.testing.assert_frame_equal(with_margins.distribution(against="Total").df(), found.df())


@pytest.mark.parametrize(
    "sizes",
    [
        {"Total Rewards": 5, "Rewards": 5, "Basic": 5},
        {"Total": 4, "Shell": 7, "BP": 5},
        {"Total": 4, "Shell": 4},
    ],
)
@pytest.mark.parametrize("options", [{}, {"weight": "n"}, {"count": "n"}])
def test_small_segments_that_total_nothing_stay(sizes, options):
    rows = pd.DataFrame({"segment": pd.Series([*sizes]).repeat([*sizes.values()]), "n": 1})
    found = distribution(rows.assign(channel="app"), **options).df()
    assert set(found.segment) == set(sizes)


def test_a_company_named_total_keeps_its_segment():
    rows = with_rows(CLEAN, {"name": "Total", "segment": "Energy"}).astype({"segment": str})
    assert "Energy" in set(distribution(rows).df().segment)


def test_segments_that_only_have_the_name_stay():
    brands = ["Total"] * 40 + ["Shell"] * 40 + ["Total Care"] * 9 + ["Summer"]
    assert set(distribution(CLEAN.assign(segment=brands)).df().segment) == set(brands)


def test_a_second_header_is_refused_until_told_apart(tmp_path):
    header, rows = CLEAN.to_csv(index=False).split("\n", 1)
    (path := tmp_path / "rows.csv").write_text(f"{header}\nKunde,Umsatz,Kanal,Gruppe\n{rows}")
    with pytest.raises(bs.InputError, match="second header"):
        distribution(path)
    assert distribution(path, where="name <> 'Kunde'").df().segment.nunique() == 3
    assert distribution(path, skip=0).df().segment.nunique() == 4
