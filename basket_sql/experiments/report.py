"""The report on an experiment. It holds nothing about a single customer."""

from functools import partial
from math import prod, sqrt
from statistics import NormalDist, fmean
from typing import Any

from basket_sql.core.errors import InputError
from basket_sql.experiments.design import Design
from basket_sql.output.plots import experiments as charts
from basket_sql.output.plots.words import amount, counted, listed
from basket_sql.output.report.page import Finding, Page
from basket_sql.output.report.pictures import picture
from basket_sql.output.report.redaction import without_cells
from basket_sql.output.report.tables import Columns, table
from basket_sql.output.result import Result
from basket_sql.output.rows import Row, all_rows, rows_of

_TERMS = {
    "Control group": "The customers who got nothing. If chance decided who they were, any "
    "difference from them is the treatment's doing, or luck.",
    "Uplift": "What a treatment adds to a customer's outcome, against sending them nothing.",
    "Profit": "The outcome times the margin, less the cost of the treatment.",
    "95% interval": "The figures that fit the data. If 0 is among them, there may be no effect.",
}
_NOTHING_PAYS = "Send nothing for now: no treatment is shown to earn more than it costs."
_signed = partial(amount, sign="+")
_POLICY_COLUMNS: Columns = {
    "policy": ("Policy", charts.POLICIES.__getitem__),
    "treatment": ("Treatment", str),
    "profit": ("Profit per customer", amount),
    "gain": ("Gain", _signed),
    "gain_low": ("From", _signed),
    "gain_high": ("To", _signed),
}


def of_experiment(experiment: Any, design: Design) -> Page:
    effects = experiment.effects()
    arms = all_rows(effects)
    control, *treated = arms
    customers = sum(arm["customers"] for arm in arms)
    page = _page(design.outcome, design.margin, design.costs, counted(customers, "customer"))
    page.answer = _answer_from_effects(control, treated, design)
    page.figures = {
        "Customers": f"{customers:,}",
        "Treatments": f"{len(treated):,}",
        "In the control group": f"{control['customers']:,}",
    }
    page.results = {"Effects": effects}
    page.remarks += ["Only the rows that meet where= were read."] if design.where else []
    if not design.features:
        page.summary.append("This takes it on trust that chance decided who got what.")
    else:
        try:
            page.findings.append(_balance(page, experiment.balance()))
            model = experiment.train()
        except InputError as error:
            page.findings.append(Finding("No model could be trained", ["See the notes below."]))
            page.remarks.append(without_cells(str(error), design.source.columns))
        else:
            _add_model(page, model)
            _add_choices(page, model.recommend())
    level, change = (amount, _signed) if not design.is_yes_or_no else (_rate, _points)
    sentence = f"In the control group, {design.outcome} averaged {level(control['mean'])}."
    chart = picture(charts.effects, effects)
    page.findings.insert(0, Finding("What each treatment added", [sentence], picture=chart))
    columns: Columns = {
        "treatment": ("Treatment", str),
        "customers": ("Customers", ","),
        "mean": ("Mean", level),
        "effect": ("Effect", change),
        "effect_low": ("From", change),
        "effect_high": ("To", change),
        "p_value": ("P-value", lambda p: "under 0.001" if p < 0.001 else f"{p:.3f}"),
    }
    page.tables.insert(0, table("Effects", "arm", arms, columns))
    return page


def of_model(model: Any) -> Page:
    settings = model.qini().settings
    page = _page(settings["outcome"], settings["margin"], settings["cost"], "A trained model")
    _add_model(page, model)
    return page


def _page(outcome: str, margin: float, costs: dict[Any, float], read: str) -> Page:
    cost = "each treatment as free"
    if any(costs.values()):
        cost = "a cost of " + listed(f"{each:g} for {arm}" for arm, each in costs.items())
    return Page(
        title="What to send, and to whom",
        answer="",
        summary=[f"Profit counts {margin:g} for each unit of {outcome}, and {cost}."],
        figures={},
        findings_title="What the experiment shows",
        findings=[],
        tables_title="The figures",
        tables=[],
        read=read,
        dropped={},
        terms=_TERMS,
        results={},
    )


def _answer_from_effects(control: Row, treated: list[Row], design: Design) -> str:
    """The most profitable arm that is shown to pay, by intervals that hold for all arms at once."""
    normal = NormalDist()
    widening = normal.inv_cdf(1 - 0.025 / len(treated)) / normal.inv_cdf(0.975)
    for arm in sorted(treated, key=lambda arm: -_profit(arm, design)):
        if arm["effect_low"] is not None:
            reach = arm["effect"] - arm["effect_low"]
            # Welch's interval is too short if a rare outcome never happened in a small arm.
            reach = max(reach, _pooled_reach(control, arm)) if design.is_yes_or_no else reach
            if _profit(arm, design) > widening * abs(design.margin) * reach:
                return _for_everyone(arm["treatment"], _profit(arm, design))
    return _NOTHING_PAYS


def _pooled_reach(one: Row, other: Row) -> float:
    """Half the 95% interval of the difference of two rates, if they are in truth the same."""
    sizes = one["customers"], other["customers"]
    rate = fmean([one["mean"], other["mean"]], sizes)
    return 1.96 * sqrt(rate * (1 - rate) * sum(sizes) / prod(sizes))


def _profit(arm: Row, design: Design) -> float:
    return float(design.margin * arm["effect"] - design.costs[arm["treatment"]])


def _for_everyone(treatment: Any, gain: float) -> str:
    return f"Send everyone the treatment {treatment}: it adds about {_per_customer(gain)}."


def _per_customer(gain: float) -> str:
    return f"{amount(gain)} of profit per customer"


def _add_model(page: Page, model: Any) -> None:
    policies, qini, advice = model.policies(), model.qini(), model.advice
    rows = {row["policy"]: row for row in all_rows(policies)}
    single = rows["best single treatment"]
    page.answer = (
        _for_everyone(single["treatment"], single["gain"]) if advice.arm else _NOTHING_PAYS
    )
    if advice.personalise:
        gain = _per_customer(rows["uplift"]["gain"])
        page.answer = f"Choose for each customer, as the model advises: it adds about {gain}."
    page.summary += model.cautions
    chart = picture(charts.policies, policies)
    page.findings.insert(0, Finding("Whether choosing pays", [advice.verdict], picture=chart))
    page.pictures += [picture(charts.qini, qini), picture(charts.importances, model.importances())]
    page.tables.append(table("Policies", "row", list(rows.values()), _POLICY_COLUMNS))
    page.results = {**page.results, "Ways of choosing": policies, "The Qini curve": qini}


def _add_choices(page: Page, choices: Result) -> None:
    shares = [
        ("Nothing" if row["treatment"] is None else str(row["treatment"]), row["share"])
        for row in rows_of(choices, "_treatment_shares")
    ]
    sentence = "The share of these customers who would get each, on this advice."
    page.findings.append(Finding("What would be sent", [sentence], shares=shares[:8]))


def _balance(page: Page, balance: Result) -> Finding:
    page.results = {**page.results, "Balance": balance}
    heading = "Whether the groups were alike"
    if unlike := {row["feature"] for row in all_rows(balance) if row["significant"]}:
        page.summary.append("The groups were not alike to begin with, so take this with care.")
        warning = "The plain effects do not allow for that, and may not be the treatments' doing."
        sentence = f"They differ by more than chance in {listed(sorted(unlike))}."
        return Finding(heading, [sentence], warning=warning)
    features = counted(len(balance.settings["features"]), "feature")
    return Finding(heading, [f"In the {features} named, they differ by no more than chance."])


def _rate(share: float) -> str:
    return f"{amount(100 * share)}%"


def _points(change: float) -> str:
    return f"{_signed(100 * change)} points"
