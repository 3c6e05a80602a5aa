"""Tables on a terminal and in a notebook, and progress on a terminal."""

import os
import re

import pytest

import basket_sql as bs
from tests.processes import start


@pytest.fixture(scope="module")
def baskets(fixtures):
    return bs.Baskets(fixtures / "orders.csv")


def test_items_cannot_steer_a_terminal_or_a_page():
    result = bs.Baskets([["\x1b[2J[bold]", "<script>"]]).itemsets(min_count=1)
    assert "\x1b" not in repr(result)
    assert r"\x1b[2J[bold]" in repr(result)
    assert "<script>" not in result._repr_html_()
    assert "&lt;script&gt;" in result._repr_html_()


def test_a_notebook_shows_long_names_whole_and_headings_as_text():
    table = {"segment": ["a" * 300], "kind": ["<b>$x$"]}
    page = bs.Segments(table, "segment").bin_matrix("kind", {"kind": "values"})._repr_html_()
    assert f">{'a' * 300}<" in page
    assert "<th>&lt;b&gt;$x$</th>" in page
    assert "mathjax_ignore" in page


def test_a_narrow_terminal_keeps_the_main_columns(baskets, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    result = baskets.rules(min_support=0.01)
    *table, footer = repr(result).splitlines()
    assert max(map(len, table)) <= 80
    assert {"antecedent", "consequent", "support", "confidence", "lift"} <= {*table[0].split()}
    assert footer.startswith(f"the first 20 of {len(result):,} rows; no room for")
    assert ["baskets", "1500"] in map(str.split, repr(baskets.summary()).splitlines())


@pytest.mark.parametrize(
    ("method", "options", "kept", "left_out"),
    [
        ("rules", {"min_customers": 5}, "customers", "antecedent_support"),
        ("rules", {"measures": ["lift_low", "lift_high"]}, "lift_high", "leverage"),
        ("rules", {"measures": ["leverage", "jaccard"]}, "leverage", "conviction"),
        ("compare", {"groups": ["Harbour", "Hill"]}, "difference", "second_lift"),
    ],
)
def test_what_was_asked_for_outlasts_the_details(
    fixtures, monkeypatch, method, options, kept, left_out
):
    monkeypatch.setenv("COLUMNS", "100")
    by = "store" if method == "compare" else None
    baskets = bs.Baskets(fixtures / "orders.csv", customer="customer_id", by=by)
    result = getattr(baskets, method)(0.02, **options)
    hidden = repr(result).partition("no room for ")[2]
    assert kept in result.head(0).column_names
    assert left_out in hidden
    assert kept not in hidden
    assert not hidden.endswith("more")


def test_the_column_that_rules_are_ranked_by_shows_at_any_width(baskets, monkeypatch):
    result = baskets.rules(min_support=0.03, rank_by="kulczynski", measures="all")
    best = result.head(1)["kulczynski"][0].as_py()
    for width in (5, 20, 30, 45, 60, 80, 120):
        monkeypatch.setenv("COLUMNS", str(width))
        *table, footer = repr(result).splitlines()
        assert re.search(rf"kulczynski.* {best:.3f}\b", " ".join(table))
        assert "consequent," not in footer
        assert max(map(len, table)) <= max(width, 30)


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_a_notice_erases_the_progress_line_and_both_stay_text():
    code = """
import sys, click, basket_sql.cli.console as console, basket_sql.core.messages as messages
console._QUIET_SECONDS = 0
with console.reporting(click.Command("rules")):
    messages.progress.debug("[bold]step")
    sys.stdin.readline()
    messages.notices.warning("[red]" + "long " * 30 + "notice")
"""
    (watcher, terminal), (keys, keyboard), shown = os.openpty(), os.pipe(), b""
    with start(code=code, stderr=terminal, stdin=keys) as process:
        while b"s: [bold]step" not in shown:
            shown += os.read(watcher, 999)
        os.write(keyboard, b"\n")
        assert process.wait(timeout=10) == 0
    assert b"\x1b[2K[red]" + b"long " * 30 + b"notice\r\n" in os.read(watcher, 9999)
    for each in (watcher, terminal, keys, keyboard):
        os.close(each)
