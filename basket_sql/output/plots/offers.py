"""Charts of offers and of their model. `names` maps coupons' ids to what to call them."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.patches import Patch

from basket_sql.core.errors import InputError
from basket_sql.output.plots.chart import COLOUR, SERIES, SHADES, Chart, label
from basket_sql.output.plots.marks import bars, in_percent, name_rows
from basket_sql.output.plots.rows import first_rows, rows_of
from basket_sql.output.rows import Rows

Names = Mapping[Any, str] | None

POLICIES = {
    "nothing": "Send nothing",
    "random coupon": "A coupon at random",
    "best single coupon": "The best one coupon for all",
    "expected_spend": "Each by expected spend",
    "auc_weighted": "Each by expected spend and AUC",
    "uplift": "Each by uplift",
}


def roc(chart: Chart, result: Rows, names: Names = None) -> None:
    from sklearn.metrics import auc, roc_curve

    title = "How well the model ranks (ROC)"
    note = (
        "The further a curve rises above the diagonal, the better. AUC 0.5 is a guess, 1 perfect."
    )
    coupons, left_out = _commonest_coupons(result, names)
    curves = {}
    for name, (used, probability) in coupons.items():
        if used.any() and not used.all():
            false, true, _ = roc_curve(used, probability)
            curves[f"{name}: AUC {auc(false, true):.2f}"] = false, true
    if not curves:
        chart.nothing(title, "No coupon was both used and left unused in the test period.")
        return
    axes = _beside_diagonal(chart, title, note + left_out, curves, "-")
    axes.set(xlabel="Unused coupons picked by mistake", ylabel="Used coupons picked")


def calibration(chart: Chart, result: Rows, names: Names = None) -> None:
    from sklearn.calibration import calibration_curve

    title = "Whether its chances come true (calibration)"
    note = "On the diagonal, coupons given a 30% chance were used 30% of the time."
    coupons, left_out = _commonest_coupons(result, names)
    curves = {}
    for name, (used, probability) in coupons.items():
        groups = min(10, max(1, len(used) // 50))
        seen, said = calibration_curve(used, probability, n_bins=groups, strategy="quantile")
        curves[name] = said, seen
    if not curves:
        chart.nothing(title, "There are no test receipts to draw.")
        return
    axes = _beside_diagonal(chart, title, note + left_out, curves, "o-")
    axes.set(xlabel="Predicted chance of use", ylabel="Share that were used")


def _commonest_coupons(result: Rows, names: Names) -> tuple[dict[str, Any], str]:
    """Outcomes and probabilities for as many coupons as there are colours, and a note if more."""
    receipts = result.arrow()
    ids = [row["offer_id"] for row in rows_of(result, "_commonest_coupons")]
    offer_ids, used, probability = (
        receipts[column].to_numpy() for column in ("offer_id", "used", "probability")
    )
    coupons = {
        name: (used[offer_ids == offer_id], probability[offer_ids == offer_id])
        for offer_id, name in _labels(sorted(ids[: len(SERIES)]), names).items()
    }
    note = f" The {len(coupons)} most sent of {len(ids)} coupons are shown."
    return coupons, note if len(ids) > len(coupons) else ""


def _beside_diagonal(chart: Chart, title: str, note: str, curves: Any, style: str) -> Axes:
    axes = chart.axes_for(title, note, min(5, 0.75 * chart.get_figwidth()))
    axes.plot([0, 1], [0, 1], "--", linewidth=1, color=COLOUR["muted"])
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    axes.set_prop_cycle(color=SERIES)
    in_percent(axes.xaxis, axes.yaxis)
    chart.key({name: axes.plot(x, y, style, ms=3.5)[0] for name, (x, y) in curves.items()})
    return axes


def _labels(ids: list[Any], names: Names, letters: int = 36, lines: int = 1) -> dict[Any, str]:
    labels = {each: label((names or {}).get(each, each), letters, lines) for each in ids}
    if len(set(labels.values())) < len(ids):
        return {each: f"{place}. {labels[each]}" for place, each in enumerate(ids, 1)}
    return labels


def importances(chart: Chart, result: Rows, top: int = 12) -> None:
    title = "What the model relies on"
    features = first_rows(result, top)
    if not features:
        return chart.nothing(title, "There are no features to draw.")
    note = "The features it needs most: how far its AUC falls when each is shuffled."
    axes = chart.axes_for(title, note, 0.2 + 0.28 * len(features))
    names = [label(row["feature"], chart.letters(0.45)) for row in features]
    falls = [row["importance"] for row in features]
    return bars(axes, names, falls, [f"{fall:z.3f}" for fall in falls])


def policies(chart: Chart, result: Rows) -> None:
    rows = [row for row in first_rows(result) if row["policy"] != "nothing"]
    note = "Spend per consumer after rewards, against sending nothing, with its 95% interval."
    axes = chart.axes_for("What each way of choosing would add", note, 0.5 + 0.55 * len(rows))
    for place, row in enumerate(rows):
        colour = SERIES[0] if row["gain_low"] > 0 else COLOUR["muted"]
        axes.plot([row["gain_low"], row["gain_high"]], [place, place], linewidth=2, color=colour)
        axes.plot(row["gain"], place, "o", color=colour)
        point = (row["gain"], place)
        axes.annotate(f"{row['gain']:+.2f}", point, (0, 6), textcoords="offset points", ha="center")
    names = [POLICIES.get(row["policy"], row["policy"]) for row in rows]
    name_rows(axes, [label(name, chart.letters(0.33), 2) for name in names])
    axes.axvline(0, linewidth=1, color=COLOUR["muted"])
    axes.margins(x=0.1)
    axes.spines["left"].set_visible(False)


def daily(chart: Chart, result: Rows, consumer_id: Any = None, names: Names = None) -> None:
    title = "One consumer's daily spend"
    if result.settings["wide"]:
        raise InputError("The chart needs the coupons as lists. Call daily() without wide.")
    consumer_id = result.settings["consumer_id"] if consumer_id is None else consumer_id
    if consumer_id is None:
        raise InputError("The chart shows one consumer. Name one with consumer_id.")
    days = rows_of(result, "_consumer_days", str(consumer_id))
    if not days:
        raise InputError(f"There is no consumer {consumer_id!r} in this result.")
    coupons = list(dict.fromkeys(c for day in days for c in (*day["open"], *day["used"])))
    note = "Days on which a coupon was open are shaded, and each coupon's window runs below."
    chart.begin(title, note if coupons else "No coupon was open.", 2.6 + 0.38 * len(coupons))
    layout = chart.add_gridspec(2, height_ratios=[2, 0.38 * len(coupons) + 0.01])
    spend = chart.add_subplot(layout[0])
    is_dated = isinstance(days[0]["day"], date)
    x = np.array([date2num(day["day"]) if is_dated else day["day"] for day in days])  # type: ignore[no-untyped-call]
    spend.bar(x, [day["spend"] for day in days], color=SERIES[0])
    for day in x[[bool(day["open"]) for day in days]]:
        spend.axvspan(day - 0.5, day + 0.52, color=COLOUR["wash"], linewidth=0, zorder=0)
    spend.set(ylabel="Spend", xlim=(x[0] - 0.8, x[-1] + 0.8))
    spend.set_ylim(min(0, *(day["spend"] for day in days)), max(1, spend.get_ylim()[1]))
    spend.grid(axis="y")
    lowest = spend
    if coupons:
        lowest = chart.add_subplot(layout[1], sharex=spend)
        spend.tick_params(labelbottom=False)
        _coupon_lanes(chart, lowest, x, days, _labels(coupons, names, chart.letters(0.25), 2))
    if is_dated:
        locator = AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
        lowest.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    else:
        lowest.set_xlabel("Day")
        lowest.locator_params(axis="x", integer=True)


def _coupon_lanes(chart: Chart, axes: Axes, x: Any, days: list[Any], names: dict[Any, str]) -> None:
    marks: dict[str, dict[str, Any]] = {
        "viewed": {"marker": "o", "color": COLOUR["ink"], "fillstyle": "none", "ms": 7},
        "used": {"marker": "D", "color": SERIES[1], "ms": 4.5},
    }
    key: dict[str, Any] = {"coupon open": Patch(facecolor=SHADES[0])}
    for lane, coupon in enumerate(names):
        spans = [(day - 0.5, 1.02) for day in x[[coupon in day["open"] for day in days]]]
        axes.broken_barh(spans, (lane - 0.35, 0.7), color=SHADES[0], linewidth=0)
        for state, style in marks.items():
            when = x[[coupon in day[state] for day in days]]
            [key[state]] = axes.plot(when, np.full(len(when), lane), linestyle="", **style)
    name_rows(axes, list(names.values()))
    chart.key(key)
