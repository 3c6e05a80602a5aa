"""Columns as exports and frames really hold them."""

import duckdb
import pandas as pd
import pytest

import basket_sql as bs

AGES = [18 + number % 60 for number in range(300)]
DAYS = [f"{1 + number % 28}/{1 + number % 12}/2024" for number in range(300)]


def customers(**columns):
    frame = pd.DataFrame(columns)
    return frame.assign(segment=frame.index % 2)


def bins(source, **options):
    table = bs.Segments(source, "segment").distribution(**options).df()
    return list(table.bin.unique())


@pytest.mark.parametrize("cells", [AGES, [age + 0.5 for age in AGES], DAYS])
@pytest.mark.parametrize("words", [["unknown"], ["n/a", "refused"], ["unknown"] * 250])
def test_a_few_words_among_figures_are_missing_values(tmp_path, cells, words):
    clean = customers(value=[None] * len(words) + cells)
    worded = customers(value=words + cells)
    clean.to_csv(tmp_path / "clean.csv", index=False)
    worded.to_csv(tmp_path / "worded.csv", index=False)
    expected = bs.Segments(tmp_path / "clean.csv", "segment").distribution().df()
    for source in (worded, tmp_path / "worded.csv"):
        found = bs.Segments(source, "segment").distribution()
        pd.testing.assert_frame_equal(found.df(), expected)
        assert any(repr(words[-1]) in notice for notice in found.notices)


def test_words_do_not_hide_a_doubt_about_dates():
    days = [f"{day}/{month}/2024" for day in range(1, 6) for month in range(1, 6)]
    with pytest.raises(bs.InputError, match="dayfirst"):
        bins(customers(seen=[*days, "never"]))


def test_codes_and_short_scales_stay_categories():
    assert bins(customers(store=[str(age) for age in AGES]))[:2] == ["18", "19"]
    assert bins(customers(size=["1", "2", "many"] * 20)) == ["1", "2", "many"]
    assert "unknown" in bins(customers(age=[*AGES, "unknown"]), bins={"age": "values"})


def test_an_index_saved_with_a_small_table_is_left_out(tmp_path):
    customers(size=["a", "b"] * 10).to_csv(tmp_path / "saved.csv")
    assert bins(tmp_path / "saved.csv") == ["a", "b"]


def test_labels_are_in_the_order_of_their_numbers():
    bands = pd.cut(range(1, 101), [0, 5, 30, 100])
    assert bins(customers(band=bands)) == ["(0, 5]", "(5, 30]", "(30, 100]"]


def test_dates_stored_as_numbers_are_cut_at_real_dates():
    days = pd.date_range("2015-01-01", "2018-12-31").strftime("%Y%m%d").astype(int)
    edges = bs.Segments(customers(joined=days), "segment").divergence().settings["bins"]["joined"]
    assert len(edges) == 9
    assert set(pd.to_datetime([*map(str, edges)]).day) == {1}


@pytest.mark.parametrize("size", [{"weight": "size"}, {"count": "size"}])
def test_a_script_refuses_a_negative_weight_that_it_would_count(size):
    con = duckdb.connect()
    con.execute(
        "create table people as from (values (1, 'a', 1), (2, 'b', 2), (2, 'a', -1)) t(s, x, size)"
    )

    def run(**options):
        script = bs.compile(
            "divergence", "people", segment="s", attributes=["x"], **size, **options
        )
        return con.execute(script).fetchall()

    assert len(run(where="size <> -1")) == 2
    with pytest.raises(duckdb.Error, match="not negative"):
        run()


def test_a_narrow_terminal_still_shows_what_is_significant(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = repr(bs.Segments(customers(age=AGES), "segment").divergence())
    assert "significant" in shown.partition("no room")[0]
