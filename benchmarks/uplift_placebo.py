"""Send coupons of known effect to the people in a real purchase log, and see what uplift finds.

Usage: python benchmarks/uplift_placebo.py DATA [--runs 24] [--only DESIGN] [--output runs.csv]

DATA is the folder of public data, which holds starbucks/ and online_retail.parquet.

Each run draws 1,200 consumers, and sends three coupons in three weekly waves. Views and
completions are random and no reward is paid, so a placebo's true gain is 0 under every policy.
A planted effect is one more purchase in the week after the coupon. The script fails if a result
is outside the bounds in `faults`.
"""

import argparse
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binom

import basket_sql as bs

CONSUMERS = 1200
DAYS = 30
WAVE_HOURS = (168, 336, 504)
PORTFOLIO = pd.DataFrame(
    [("a", "bogo", 0, 5, 5), ("b", "discount", 0, 10, 6), ("c", "discount", 0, 20, 7)],
    columns=["offer_id", "offer_type", "reward", "difficulty", "duration"],
)
RANKINGS = ("expected_spend", "auc_weighted", "uplift")
POLICIES = ("random coupon", "best single coupon", *RANKINGS)


@cache
def _starbucks_files(data):
    profile, log = (
        pd.read_json(data / "starbucks" / name, lines=True)
        for name in ("profile.json", "transcript.json.gz")
    )
    log = log[log.event == "transaction"]
    amounts = [value["amount"] for value in log.value]
    purchases = pd.DataFrame({"consumer_id": log.person, "time": log.time, "amount": amounts})
    return profile.rename(columns={"id": "consumer_id"}), purchases


def starbucks(data, random):
    """A profile, and the purchases of its consumers."""
    profile, purchases = _starbucks_files(data)
    profile = profile.sample(CONSUMERS, random_state=random)
    return profile, purchases[purchases.consumer_id.isin(profile.consumer_id)]


@cache
def _invoices(data):
    lines = pd.read_parquet(data / "online_retail.parquet").dropna(subset="CustomerID")
    lines = lines.assign(
        consumer_id=lines.CustomerID.astype(int),
        time=(lines.InvoiceDate - lines.InvoiceDate.min().normalize()) // pd.Timedelta(hours=1),
        amount=lines.Quantity * lines.UnitPrice,
    )
    return lines.groupby(["consumer_id", "time"], as_index=False).amount.sum()


def online_retail(data, random):
    """A wholesaler's month, with returns, for those who bought in it or in the two before."""
    invoices = _invoices(data)
    start = 24 * random.integers(60, invoices.time.max() // 24 - DAYS)
    invoices = invoices.assign(time=invoices.time - start)
    recent = invoices[invoices.time.between(-24 * 60, 24 * DAYS - 1)]
    profile = recent[["consumer_id"]].drop_duplicates().sample(CONSUMERS, random_state=random)
    return profile, recent[recent.consumer_id.isin(profile.consumer_id) & (recent.time >= 0)]


# A way of sending gives each consumer's chances of nothing, a, b and c in a wave.


def one_a_wave(people, wave):
    return np.tile(np.eye(4)[[0, wave + 1]].mean(axis=0), (len(people), 1))


def all_in_each_wave(people, wave):
    return _chances(np.full(len(people), 0.25))


def small_control(people, wave):
    return _chances(np.full(len(people), 0.03))


def graded_by_income(people, wave):
    return _chances(0.7 - 0.6 * _rank(people.income))


def graded_by_past_spend(people, wave):
    return _chances(0.7 - 0.6 * _rank(people.past_spend))


def all_or_nothing(people, wave):
    """The richest quarter always get a coupon, and the poorest never do."""
    rank = _rank(people.income)
    return _chances(np.select([rank > 0.75, rank < 0.25], [0, 1], 0.25))


def _chances(of_nothing):
    return np.column_stack([of_nothing, *[(1 - of_nothing) / 3] * 3])


def _rank(values):
    return values.fillna(0).rank(pct=True).to_numpy()


# An effect gives what nothing, a, b and c add to each consumer's spend.


def no_effect(people):
    return np.zeros((len(people), 4))


def constant_effect(people):
    return np.tile([0.0, 10, 0, 0], (len(people), 1))


def effect_by_age(people):
    return np.where(people[["age"]] < 55, [0.0, 20, 0, 0], [0.0, 0, 20, 0])


@dataclass(frozen=True)
class Design:
    send: Callable
    effect: Callable = no_effect
    log: Callable = starbucks


DESIGNS = {
    "one coupon a wave": Design(one_a_wave),
    "all in each wave": Design(all_in_each_wave),
    "3% control": Design(small_control),
    "heavy tails": Design(all_in_each_wave, log=online_retail),
    "graded by income": Design(graded_by_income),
    "graded by past spend": Design(graded_by_past_spend),
    "all or nothing": Design(all_or_nothing),
    "planted: constant": Design(all_in_each_wave, constant_effect),
    "planted: by age": Design(all_in_each_wave, effect_by_age),
}


def campaign(design, profile, purchases, random):
    """The transcript: the purchases, and the events of the coupons."""
    events, effects = [purchases.assign(event="transaction")], design.effect(profile)
    for wave, hour in enumerate(WAVE_HOURS):
        spent = purchases[purchases.time < hour].groupby("consumer_id").amount.sum()
        people = profile.assign(past_spend=profile.consumer_id.map(spent))
        arms = random.multinomial(1, design.send(people, wave)).argmax(axis=1)
        added = effects[np.arange(len(people)), arms]
        rows = people[["consumer_id"]].assign(offer_id=PORTFOLIO.offer_id.to_numpy()[arms - 1])
        luck = np.where(arms > 0, random.random(len(people)), np.inf)
        events += [
            rows[luck < 1].assign(event="received", time=hour),
            rows[luck < 0.7].assign(event="viewed", time=hour + 6),
            rows[luck < 0.3].assign(event="completed", time=hour + 48),
            people[["consumer_id"]]
            .assign(event="transaction", time=hour + 24, amount=added)
            .query("amount > 0"),
        ]
    return pd.concat(events, ignore_index=True)


def run(design, profile, purchases, random):
    """What one campaign's policies and advice say, beside the truth."""
    transcript = campaign(design, profile, purchases, random)
    offers = bs.Offers(PORTFOLIO, profile, transcript, start=0, end=24 * DAYS - 1, threads=1)
    model = offers.train("decision_tree")
    try:
        result = model.policies()
    except bs.InputError as error:
        return {"refusal": str(error)}
    table, advised = result.df().set_index("policy"), model.recommend().df()
    effects = pd.DataFrame(
        design.effect(profile)[:, 1:], profile.consumer_id, PORTFOLIO.offer_id.to_list()
    )
    truth = _true_gains(model, table, effects)
    return {
        "refusal": None,
        **{name: table.gain_low[name] <= truth[name] <= table.gain_high[name] for name in POLICIES},
        "wins": result.settings["verdict"].startswith("Personalising wins"),
        "sends": advised.offer_id.notna().any(),
        "not random": any("not sent at random" in notice for notice in result.notices),
        "right advice": _is_right(advised, effects),
        **{f"{name}: error": table.gain[name] - truth[name] for name in POLICIES},
    }


def _true_gains(model, table, effects):
    """A ranking's true gain is that of the coupons which recommend() would send."""
    if not effects.any(axis=None):
        return dict.fromkeys(POLICIES, 0)
    return {
        "random coupon": effects.mean(axis=None),
        "best single coupon": effects[table.offer_id["best single coupon"]].mean(),
        **{name: _gain(model.recommend(rank_by=name).df(), effects) for name in RANKINGS},
    }


def _gain(chosen, effects):
    sent = chosen.dropna(subset="offer_id").set_index(["consumer_id", "offer_id"]).index
    return effects.stack().reindex(sent).sum() / len(effects)


def _is_right(advised, effects):
    """Right is 80% of the most that could be gained, or nothing sent if that is 0."""
    most = effects.max(axis=1).mean()
    return _gain(advised, effects) >= 0.8 * most if most else advised.offer_id.isna().all()


def study(data, names, runs):
    """One row per run. The designs take turns, so a study that is cut short has them all."""
    for seed, name in product(range(runs), names):
        random, design = np.random.default_rng([list(DESIGNS).index(name), seed]), DESIGNS[name]
        yield {"design": name, "seed": seed, **run(design, *design.log(data, random), random)}


def summary(runs):
    """One row per design: shares of the runs that were not refused."""
    is_placebo = runs.design.map(lambda name: DESIGNS[name].effect is no_effect)
    runs = pd.concat([runs, runs[is_placebo].assign(design="all placebos")], ignore_index=True)
    shares = runs.reindex(columns=[*POLICIES, "wins", "sends", "not random", "right advice"])
    counts = runs.groupby("design", sort=False).refusal.agg(runs="size", refused="count")
    return counts.join(shares.astype(float).groupby(runs.design).mean())


def faults(table):
    """Coverage is too low if true 95% intervals would do as badly less than once in 100."""
    for name, row in table.iterrows():
        answered = row.runs - row.refused
        for policy in POLICIES:
            if binom.cdf(np.round(row[policy] * answered), answered, 0.95) < 0.01:
                yield f"{name}: the interval of {policy} covers the truth in {row[policy]:.0%}"
        if name == "all placebos" and row.wins > 0.05:
            yield f"{name}: personalising wins in {row.wins:.0%}"
        if name.startswith("planted") and not row["right advice"] >= 0.8:
            yield f"{name}: the advice is right in {row['right advice']:.0%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--runs", type=int, default=24, help="for each design")
    parser.add_argument("--only", action="append", choices=DESIGNS, help="a design to run")
    parser.add_argument("--output", type=Path, help="a CSV file, for one row per run")
    arguments = parser.parse_args()
    logging.getLogger("basket_sql.notices").setLevel(logging.ERROR)
    rows = []
    for row in study(arguments.data, arguments.only or DESIGNS, arguments.runs):
        rows.append(row)
        if arguments.output:
            pd.DataFrame(rows).to_csv(arguments.output, index=False)
    table = summary(pd.DataFrame(rows))
    print("Under each policy is the share of runs in which its 95% interval covers the true gain.")
    print(table.to_string(float_format="{:.0%}".format))
    sys.exit("\n".join(faults(table)) or None)
