"""The report on offers. It holds nothing about a single consumer, unless one is asked for."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import Any

from basket_sql.core.errors import InputError
from basket_sql.offers.model import OfferModel
from basket_sql.output.plots import offers as charts
from basket_sql.output.plots.words import counted, percent
from basket_sql.output.report.page import Finding, Page
from basket_sql.output.report.pictures import picture
from basket_sql.output.report.tables import Columns, table
from basket_sql.output.result import Result
from basket_sql.output.rows import Row, all_rows, rows_of

_LONGEST_ID = 16
_COLUMNS: Columns = {
    "name": ("Coupon", ""),
    "offer_type": ("Type", ""),
    "difficulty": ("Spend", "g"),
    "reward": ("Reward", "g"),
    "duration": ("Days", "g"),
    "receipts": ("Sent", ","),
    "view_rate": ("Seen", ".1%"),
    "use_rate": ("Used", ".1%"),
    "roc_auc": ("Model's AUC", ".2f"),
    "chosen_for": ("Chosen for", ","),
}
_DROPPED = {
    "dropped_unknown_event": "Events of an unknown kind",
    "dropped_no_time": "Events with no time",
    "dropped_unknown_consumer": "Events of consumers who are not in the profile",
    "dropped_unknown_offer": "Events of offers that are not in the portfolio",
    "dropped_no_amount": "Purchases with no amount",
    "dropped_incomplete_profile": "Events of consumers with incomplete profiles",
    "dropped_outside_period": "Events outside the period",
}
_TERMS = {
    "Used": "Seen, and then completed before it expired. Completing a coupon unseen is not using "
    "it, and one that was still open when the log ended counts as unused.",
    "AUC": "How often the model ranks a coupon that was used above one that was not, on a later "
    "period than it learnt from. 0.5 is a guess, and 1 is perfect.",
    "Expected spend": "The chance that a coupon is used, times the spend that it asks for or, if "
    "it names none, the average purchase.",
    "Uplift": "What a coupon adds to someone's spend, after its reward, against sending nothing.",
    "95% interval": "The figures that fit the data. If 0 is among them, there may be no effect.",
}


def compose(
    summary: Result, overview: Result, daily: Result | None, model: Any, train: Callable[[], Any]
) -> Page:
    """`overview` has one row per coupon, and `daily` the days of one consumer."""
    if not isinstance(model, OfferModel | None):
        raise InputError(f"model is what train() or load_model() returns, not {model!r}.")
    [audit] = all_rows(summary)
    coupons = {row["offer_id"]: row for row in all_rows(overview)}
    names = _names(list(coupons.values()))
    for offer_id, row in coupons.items():
        row["name"] = names[offer_id]
    sent = [row for row in coupons.values() if row["receipts"]]
    page = Page(
        title="Which coupon to send",
        answer=_answer(sent),
        summary=[
            "Use alone does not show that a coupon pays: some people would have bought anyway.",
            f"The log covers {counted(audit['days'] or 0, 'day')}, "
            f"{counted(audit['consumers'], 'consumer')} and {counted(audit['coupons'], 'coupon')}.",
        ],
        figures={
            "Consumers": f"{audit['consumers']:,}",
            "Coupons sent": f"{sent[0]['all_receipts'] if sent else 0:,}",
            "Seen": percent(sent[0]["all_view_rate"] if sent else 0),
            "Used": percent(sent[0]["all_use_rate"] if sent else 0),
        },
        findings_title="What the log shows",
        findings=[_use(sent)] if sent else [],
        tables_title="The coupons",
        tables=[],
        read=f"A log of {counted(audit['events'], 'event')}",
        dropped={reason: audit[column] for column, reason in _DROPPED.items()},
        terms=_TERMS,
        results={"Coupons": overview, "What was read and dropped": summary},
    )
    try:
        model = model or train()
    except InputError as error:
        page.findings.append(Finding("No model could be trained", [str(error)]))
    else:
        _add_model(page, model, coupons, names)
    if daily is not None:
        page.pictures.append(picture(charts.daily, daily, names=names, wide=True))
    page.tables.append(table("Coupons", "coupon", list(coupons.values()), _COLUMNS))
    return page


def _names(coupons: list[Row]) -> dict[Any, str]:
    """Each coupon's name and id. A long id is shortened, and without a name gets the terms."""
    may_shorten = len({str(row["offer_id"])[:6] for row in coupons}) == len(coupons)
    names = {}
    for row in coupons:
        name = str(row["offer_id"])
        is_long = may_shorten and len(name) > _LONGEST_ID and name.isalnum()
        short = name[:6] if is_long else name
        if row.get("name"):
            name = f"{row['name']} ({short})"
        elif is_long:
            terms = {"spend": row["difficulty"], "get": row["reward"]}
            known = [f"{word} {amount:g}" for word, amount in terms.items() if amount is not None]
            name = f"{short} ({', '.join(known)})" if known else short
        names[row["offer_id"]] = name
    return names


def _answer(sent: list[Row]) -> str:
    if not sent:
        return "No coupon was sent in this period, so there is nothing to compare."
    best = sent[0]
    if not best["use_rate"]:
        return "None of the coupons that were sent was used."
    return (
        f"The coupon most often used is {best['name']}: {percent(best['use_rate'])} of those sent, "
        f"against {percent(best['all_use_rate'])} of all coupons."
    )


def _use(sent: list[Row], most: int = 8) -> Finding:
    shares = [(row["name"], row["use_rate"]) for row in sent[:most]]
    which = "" if len(sent) <= most else f", for the top {most} coupons"
    sentence = f"Of those sent, the share used{which}."
    return Finding("How often coupons are used", [sentence], shares=shares)


def _add_model(
    page: Page, model: OfferModel, coupons: dict[Any, Row], names: dict[Any, str]
) -> None:
    metrics = all_rows(model.metrics())
    for row in metrics:
        coupons.get(row["offer_id"], {})["roc_auc"] = row["roc_auc"]
    try:
        policies = model.policies()
    except InputError as error:
        payoff = Finding("Whether coupons pay is unknown", [str(error)])
    else:
        payoff = _payoff(policies, names)
        page.summary.insert(0, page.answer)
        page.answer = payoff.sentences[0]
        payoff = replace(payoff, picture=picture(charts.policies, policies))
        page.results = {"Ways of choosing": policies, **page.results}

    choices = model.recommend()
    shares = []
    for coupon in coupons.values():
        coupon["chosen_for"] = 0
    for row in rows_of(choices, "_coupon_shares"):
        coupons.get(row["offer_id"], {})["chosen_for"] = row["consumers"]
        shares.append((names.get(row["offer_id"], "Nothing"), row["share"]))
    reason = choices.head(1)["reason"][0]
    sentence = f"The share of consumers who would get each. The reason: {reason}."
    page.findings = [
        payoff,
        _accuracy(metrics, model),
        *page.findings,
        Finding("What the model would send", [sentence], shares=shares[:8]),
    ]
    page.results = {"The coupon for each consumer": choices, **page.results}
    try:
        holdout = model.holdout()
    except InputError:
        return  # A saved model holds no consumer's receipts.
    page.pictures += [picture(c, holdout, names=names) for c in (charts.roc, charts.calibration)]


def _payoff(policies: Result, names: dict[Any, str]) -> Finding:
    """Which way of choosing to follow."""
    rows = {row["policy"]: row for row in all_rows(policies)}
    single, personal = rows["best single coupon"], rows["uplift"]
    coupon = names.get(single["offer_id"], single["offer_id"])
    wins = policies.settings["personalise"]
    chosen = personal if wins else single
    adds = (
        f"would add about {chosen['gain']:,.2f} to the average consumer's spend over "
        f"{policies.settings['horizon']:g} days, after rewards"
    )
    interval = f"The 95% interval is {chosen['gain_low']:,.2f} to {chosen['gain_high']:,.2f}."
    if wins:
        sentences = [
            f"Sending each consumer the coupon that suits them {adds}.",
            f"{interval} That is {personal['over_best_choice']:,.2f} more than sending everyone "
            f"the best one coupon, {coupon}.",
        ]
    elif single["gain_low"] > 0:
        sentences = [
            f"Sending everyone the coupon {coupon} {adds}.",
            f"{interval} Choosing for each consumer is not shown to do better.",
        ]
    else:
        sentences = ["No one coupon is shown to add spend, once its reward is paid."]
    return Finding("Whether coupons pay", sentences)


def _accuracy(metrics: list[Row], model: OfferModel) -> Finding:
    sentence = "The test period has too few outcomes to judge the model."
    if scores := [row["roc_auc"] for row in metrics if row["roc_auc"] is not None]:
        sentence = (
            "Of two people sent the same coupon, of whom one used it, the model picks that one "
            f"{percent(fmean(scores))} of the time. A guess would get 50%. It was tested on a "
            "later period than it learnt from."
        )
    importances = picture(charts.importances, model.importances(), top=8)
    return Finding("How well use can be foreseen", [sentence], picture=importances)
