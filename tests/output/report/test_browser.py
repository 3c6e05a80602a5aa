"""The reports in headless Chromium. `visit` also checks that none makes a request."""

import numpy as np
import pytest

import basket_sql as bs
from tests.output.report.pages import ODD_NAMES

# Chart labels that leave their picture, or cover each other.
MISPLACED = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")]
    .map((t) => [t.textContent, t.getBoundingClientRect()]);
  const overlap = (a, b) => Math.min(
    Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  return labels.filter(([, a], place) =>
    a.left < frame.left - 1 || a.right > frame.right + 1 ||
    a.top < frame.top - 1 || a.bottom > frame.bottom + 1 ||
    labels.slice(0, place).some(([, b]) => overlap(a, b) > 3)).map(([text]) => text);
})"""


def column(page, number):
    return page.locator(f".view:visible td:nth-child({number})").all_text_contents()


def brightness(page, selector, style):
    colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{style}")
    return np.mean([int(part) for part in colour.removeprefix("rgb(")[:-1].split(",")])


@pytest.fixture(scope="module")
def reports(browser, reports, odd_baskets):
    odd_baskets.report(reports / "odd.html", min_support=0.01, title="<b>Q3</b> & more")
    return reports


@pytest.mark.parametrize("name", ["baskets", "odd", "segments", "offers"])
@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (340, "dark")])
def test_pages_fit_and_can_be_read(visit, reports, name, width, scheme):
    page = visit(reports / f"{name}.html", width, color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("svg:visible").count() >= 4
    assert page.evaluate(MISPLACED) == []
    paper, ink = brightness(page, ".card", "backgroundColor"), brightness(page, "svg text", "fill")
    assert (paper > 200) == (scheme == "light")
    assert abs(paper - ink) > 120


def test_odd_names_are_shown_as_text(visit, reports):
    page = visit(reports / "odd.html")
    assert sorted(column(page, 1)) == sorted(ODD_NAMES)
    assert page.inner_text("h1") == page.title() == "<b>Q3</b> & more"
    assert {"<script>", "$x$"} <= set(page.locator("svg text").all_text_contents())
    assert page.locator("img, b, script:not([type])").count() == 1
    page.fill("input", "CREME")
    assert sorted(column(page, 1) + column(page, 2)).count("Crème brûlée") == 2


def test_the_table_searches_sorts_pages_and_switches(visit, reports, orders):
    page = visit(reports / "baskets.html")
    every = orders.rules(0.01).df()
    assert page.inner_text("[aria-pressed=true]").startswith("Significant rules")
    page.get_by_role("button", name="All rules").click()
    heading = page.locator(".view:visible th").nth(6)
    heading.click()
    counts = sorted(every.baskets, reverse=True)
    assert list(map(int, column(page, 7))) == counts[:15]
    page.locator(".view:visible").get_by_text("Next").click()
    assert list(map(int, column(page, 7))) == counts[15:30]
    heading.click()
    assert list(map(int, column(page, 7))) == counts[::-1][:15]

    page.fill("input", "salsa milk")
    wanted = sum({"salsa", "milk"} <= {*r.antecedent, *r.consequent} for r in every.itertuples())
    assert page.inner_text(".view:visible [role=status]").endswith(f" of {wanted}")
    page.fill("input", "caviar")
    assert page.inner_text(".view:visible [role=status]") == "No rule matches."


def test_the_first_rows_show_without_scripts(visit, reports):
    with_scripts = column(visit(reports / "baskets.html"), 1)
    assert column(visit(reports / "baskets.html", java_script_enabled=False), 1) == with_scripts


def test_400_000_rules_make_a_small_page_that_says_how_many_it_shows(visit, tmp_path):
    # Each of 1,000 aisles has 21 items, always bought together: 420 rules of two items.
    baskets = [[f"aisle {aisle} product {n}" for n in range(21)] for aisle in range(1000)] * 5
    path = tmp_path / "large.html"
    bs.Baskets(baskets, adjust_for=False).report(path, min_count=5, max_len=2)
    assert path.stat().st_size < 10_000_000
    page = visit(path)
    assert "holds 10,000 of the 420,000 rules" in page.inner_text(".view:visible .note")
    page.locator(".view:visible th").first.click()
    assert page.inner_text(".view:visible [role=status]").endswith("15 of 10,000")
    # What keeps it quick: the document stays small, however many rules there are.
    assert page.locator("*").count() < 10_000
