"""Files and frames are read in DuckDB, and give the same lines on another engine."""

import pandas as pd
import pytest

import basket_sql as bs
from tests.sources.reading import audit, counts


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("day;till;item;qty\n1;11;a;1,5\n11;1;A;1\n11;1;a;1\n;1;b;1\n2;2;b;-1\n3;3;NONE;9\n",
         {"basket": ["day", "till"], "fold_case": True, "where": "qty < 5"}),
        ("order,items\n1,a | b\n2,\n3,b|NONE\n", {"sep": "|", "ignore": ["a"]}),
        ("a,b\nb\n", {"layout": "rows"}),
        (pd.DataFrame({"a": [1, 0, 0], "b'": [2.0, None, 1]}), {"layout": "onehot"}),
        (pd.DataFrame({"x": ["a", "b"], "y": [7, None]}), {"layout": "rows"}),
        ([[1, 2], [], [2, None]], {}),
    ],
)  # fmt: skip
def test_postgres_reads_what_duckdb_reads(postgres, saved, source, options):
    source = saved(source) if isinstance(source, str) else source
    assert counts(source, con=postgres, **options) == counts(source, **options)
    assert audit(source, con=postgres, **options) == audit(source, **options)


@pytest.mark.parametrize("line", ["Total,9", "4.00638E+12,a", "Order No,Product"])
def test_postgres_refuses_the_same_ids(postgres, saved, line):
    with pytest.raises(bs.InputError, match="out with where="):
        counts(saved(f"order,item\n1,a\n2,a\n3,a\n{line}\n"), con=postgres)


def test_files_come_out_alike(postgres, tmp_path):
    for name, con in (("a.csv", None), ("b.csv", postgres)):
        bs.Baskets([["é", "b"], ["é"]], con=con).rules(min_count=1).write(tmp_path / name)
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
