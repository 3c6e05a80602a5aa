import random
from itertools import combinations

import matplotlib as mpl
import pandas as pd
import pytest

import basket_sql as bs
from basket_sql.output.plots import CHARTS
from basket_sql.output.plots.chart import COLOUR, label
from basket_sql.output.plots.marks import LiftBands
from basket_sql.output.plots.words import percent, ratio
from tests.output.report.pages import texts


@pytest.fixture(scope="module")
def rules(orders):
    return orders.rules(0.01)


def test_the_scatter_puts_each_dot_on_a_rule_and_keeps_the_strongest(rules):
    table = rules.df()
    chart = rules.plot()
    dots = set(map(tuple, chart.axes[0].collections[0].get_offsets().tolist()))
    assert dots <= set(zip(table.support, table.confidence, strict=True))
    assert (table.support[0], table.confidence[0]) in dots
    assert chart.note.startswith(f"{len(table):,} rules")


def test_the_heat_map_shows_each_pairs_lift(rules, fixtures):
    holders = pd.read_csv(fixtures / "orders.csv").groupby("product").order_id.agg(set)
    axes = rules.plot("heatmap").axes[0]
    names = [tick.get_text() for tick in axes.get_yticklabels()]
    cells = {cell.get_position(): cell.get_text() for cell in axes.texts if cell.get_text()}
    assert (names.index("salsa"), names.index("tortilla chips")) in cells
    for (column, row), text in cells.items():
        a, b = holders[names[row]], holders[names[column]]
        assert float(text) == pytest.approx(1500 * len(a & b) / len(a) / len(b), rel=0.06, abs=0.05)


@pytest.mark.parametrize("measure", ["adjusted_lift", "expected", "extra_baskets"])
def test_any_like_for_like_column_makes_the_charts_use_adjusted_lift(orders, measure):
    table = orders.rules(0.01, max_len=2, measures="adjusted_lift").df()
    lifts = {(r.antecedent[0], r.consequent[0]): r.adjusted_lift for r in table.itertuples()}
    rules = orders.rules(0.01, max_len=2, measures=measure)
    axes = rules.plot("heatmap").axes[0]
    names = [tick.get_text() for tick in axes.get_yticklabels()]
    cells = {cell.get_position(): cell.get_text() for cell in axes.texts if cell.get_text()}
    assert len(cells) > 20
    for (column, row), text in cells.items():
        assert text == ratio(lifts[names[row], names[column]])
    axes = rules.plot("bars").axes[0]
    drawn = [tuple(text.get_text().split(" → ")) for text in axes.texts if "→" in text.get_text()]
    assert [bar.get_width() for bar in axes.patches] == pytest.approx([lifts[r] for r in drawn])


@pytest.mark.parametrize("kind", ["scatter", "network"])
def test_the_key_says_which_lift_is_drawn(orders, rules, kind):
    assert "Lift: times as often as chance" in texts(rules.plot(kind))
    tested = orders.rules(0.01, significance=0.05)
    assert "Adjusted lift: times as often as chance" in texts(tested.plot(kind))


def test_charts_show_planted_rules_and_not_their_near_copies(orders):
    rules = orders.rules(0.01, redundant=False)
    assert ["bread", "pasta", "tomato sauce"] in rules.df().antecedent.tolist()
    bars = texts(rules.plot("bars"))
    assert "pasta + tomato sauce → parmesan" in bars
    assert "bread + pasta + tomato sauce → parmesan" not in bars
    assert {"salsa", "tortilla chips", "cereal", "milk"} <= set(texts(rules.plot("network")))


@pytest.mark.parametrize("width", [4, 12])
def test_no_two_items_of_a_network_overlap(rules, width):
    chart = rules.plot("network", width=width)
    chart.draw_without_rendering()
    boxes = [text.get_window_extent() for text in chart.axes[0].texts]
    assert len(boxes) > 8
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("kind", ["network", "heatmap", "bars"])
def test_odd_names_stay_text(odd_baskets, kind):
    shown = " ".join(texts(odd_baskets.rules(0.01).plot(kind)))
    assert all(name in shown for name in ["<script>", "$x$", "Crème brûlée", "有机全脂", "_bell"])


def test_a_formula_is_not_parsed_in_a_png_either(tmp_path):
    bs.Baskets([[r"$\frac{a$", "b"], ["c"]]).rules(0.1).plot("heatmap").savefig(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", CHARTS["rules"])
def test_no_rules_give_a_chart_that_says_so(orders, kind):
    assert any("no rule" in text.lower() for text in texts(orders.rules(0.9).plot(kind)))


def test_groups_are_named(fixtures):
    stores = bs.Baskets(fixtures / "orders.csv", "order_id", "product", by="store")
    assert "(store Hill)" in " ".join(texts(stores.rules(0.02).plot("bars")))
    assert "milk (store Harbour)" in texts(stores.itemsets(0.1).plot())


def test_the_segment_heat_map_shows_each_divergence(customers):
    result = customers.divergence()
    axes = result.plot().axes[0]
    rows = [tick.get_text() for tick in axes.get_yticklabels()]
    columns = [tick.get_text() for tick in axes.get_xticklabels()]
    cells = {(rows[t.get_position()[1]], columns[t.get_position()[0]]): t for t in axes.texts}
    for row in result.df().itertuples():
        assert cells[row.segment, row.attribute].get_text() == f"{row.kld:.2f}"


def test_bin_bars_are_the_segments_shares(customers, fixtures):
    people = pd.read_csv(fixtures / "customers.csv").dropna(subset="segment")
    [axes] = customers.distribution().plot(attribute="channel", segment="Students").axes
    own = people[people.segment == "Students"].channel.value_counts(normalize=True).sort_index()
    everyone = people.channel.value_counts(normalize=True).sort_index()
    assert [bar.get_width() for bar in axes.patches] == pytest.approx(own.tolist())
    assert list(axes.lines[0].get_xdata()) == pytest.approx(everyone.tolist())


def test_bin_bars_default_to_each_segments_most_divergent_attribute(customers):
    assert {"Students: age", "Lapsed: joined"} <= set(texts(customers.distribution().plot()))


def test_a_panel_does_not_cut_off_a_later_panel_of_its_scale(customers):
    for axes in customers.distribution().plot(attribute="channel").axes:
        assert max(bar.get_width() for bar in axes.patches) <= axes.get_xlim()[1]


def test_roc_curves_agree_with_the_metrics(model):
    shown = texts(model.holdout().plot())
    for row in model.metrics().df().itertuples():
        assert f"{row.offer_id}: AUC {row.roc_auc:.2f}" in shown


def test_calibration_has_a_curve_for_each_coupon(model):
    _, *curves = model.holdout().plot("calibration").axes[0].lines
    for curve, (_, own) in zip(curves, model.holdout().df().groupby("offer_id"), strict=True):
        assert min(curve.get_ydata()) <= own.used.mean() <= max(curve.get_ydata())
        assert own.probability.min() <= min(curve.get_xdata()) + 1e-9


def test_importances_are_drawn_from_the_largest(model):
    widths = [bar.get_width() for bar in model.importances().plot(top=5).axes[0].patches]
    assert widths == model.importances().df().importance[:5].tolist()


def test_a_consumers_days_show_spend_and_windows(offers):
    targets = offers.targets().df()
    consumer = targets[targets.used].consumer_id.iloc[0]
    days = offers.daily(consumer_id=consumer).df()
    spend, lanes = offers.daily().plot(consumer_id=consumer).axes
    assert [bar.get_height() for bar in spend.containers[0]] == days.spend.tolist()
    assert sum(len(lane.get_paths()) for lane in lanes.collections) == days.open.map(len).sum() > 0


def test_a_dated_log_gets_a_calendar():
    portfolio = pd.DataFrame({"offer_id": [7], "difficulty": [5], "duration": [3], "reward": [1]})
    log = pd.DataFrame(
        {
            "consumer_id": [1, 1, 1],
            "event": ["received", "transaction", "transaction"],
            "time": pd.to_datetime(["2026-03-02", "2026-03-03", "2026-03-20"]),
            "offer_id": pd.array([7, None, None], dtype="Int64"),
            "amount": [None, 6.0, 2.0],
        }
    )
    offers = bs.Offers(portfolio, pd.DataFrame({"consumer_id": [1, 2]}), log)
    assert "Mar" in " ".join(texts(offers.daily(consumer_id=1).plot()))
    assert "No coupon was open." in texts(offers.daily(consumer_id=2).plot())


def test_mistakes_name_the_fix(orders, rules, customers, offers):
    for mistake, message in [
        (lambda: orders.summary().plot(), "Plot one of rules"),
        (lambda: rules.plot("netwrk"), "Did you mean 'network'"),
        (lambda: rules.plot("bars", tops=3), "Did you mean 'top'"),
        (lambda: rules.plot(top=3), "scatter chart of rules takes no top"),
        (lambda: rules.plot("bars", top=0), "from 1 to 60"),
        (lambda: rules.plot(width=800), "inches"),
        (lambda: customers.distribution().plot(attribute="agee"), "Did you mean 'age'"),
        (lambda: customers.distribution().plot(segment="Student"), "Did you mean 'Students'"),
        (lambda: offers.daily().plot(), "consumer_id"),
        (lambda: offers.daily().plot(consumer_id="nobody"), "no consumer 'nobody'"),
        (lambda: offers.daily(wide=True).plot(), "without wide"),
    ]:
        with pytest.raises(bs.InputError, match=message):
            mistake()


def test_plotting_leaves_the_users_settings_alone(rules):
    with mpl.rc_context({"font.size": 17, "svg.fonttype": "path"}):
        assert "Confidence</text>" in rules.plot()._repr_svg_()
        assert (mpl.rcParams["font.size"], mpl.rcParams["svg.fonttype"]) == (17, "path")


def test_labels_fit_and_keep_both_ends():
    chance = random.Random(1)
    for _ in range(300):
        name = "x" + "".join(chance.choices("abcdef /_", k=chance.randrange(80))) + "z"
        letters, most = chance.randint(6, 30), chance.randint(1, 3)
        lines = label(name, letters, most).split("\n")
        assert len(lines) <= most
        assert max(map(len, lines)) <= letters
        assert (lines[0][0], lines[-1][-1]) == ("x", "z")
        if "…" not in lines[-1]:
            assert "".join(lines).replace(" ", "") == name.replace(" ", "")


def test_a_higher_lift_never_gets_a_lighter_shade():
    chance = random.Random(2)
    order = [COLOUR[name] for name in ("below", "even", "shade0", "shade1", "shade2", "shade3")]
    for _ in range(100):
        lifts = sorted(chance.lognormvariate(1, 2) for _ in range(chance.randint(1, 30)))
        places = [order.index(LiftBands(lifts).colour(lift)) for lift in lifts]
        assert places == sorted(places)


def test_percents_never_round_to_none_or_all():
    shares = [0, 0.00004, 0.0525, 0.0996, 0.5, 0.996, 1]
    assert list(map(percent, shares)) == ["0%", "0.004%", "5.2%", "10%", "50%", "over 99%", "100%"]
