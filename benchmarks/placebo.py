"""How often significance= finds something in baskets where no link is real.

    python benchmarks/placebo.py DATA_FOLDER [DATA_SET ...] [--shuffles 20]

A shuffle keeps every basket's size and every item's total. At most 5% of shuffles should give a
significant rule or substitute. A pair that is planted in one should be found, and nothing else.
Substitutes are the pairs expected in as many baskets as the support asks of a rule.
"""

import argparse
import logging
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from curveball import plant, shuffle
from workloads import BY_NAME

import basket_sql as bs

LEVEL, MAX_LEN, SEED = 0.05, 4, 0
# Rounds of trades before the first shuffle, and from each to the next.
FIRST_ROUNDS, ROUNDS = 100, 30


@dataclass(frozen=True)
class DataSet:
    workload: str
    # A high and a very low one.
    supports: tuple[float, float]


DATA_SETS = {
    "groceries": DataSet("groceries", (0.01, 0.0003)),
    "online-retail": DataSet("online-retail", (0.02, 0.004)),
    "instacart": DataSet("instacart", (0.002, 0.00005)),
    "journey-types": DataSet("journey-types", (0.01, 0.0005)),
}
WEEKS = "online-retail-weeks"


def numbered(lines):
    """Distinct lines as (basket, item), each numbered from 0 in a fixed order."""
    lines = lines.drop_duplicates(["basket_id", "item"])
    return tuple(pd.factorize(lines[column], sort=True)[0] for column in ("basket_id", "item"))


def shuffles(lines, chance, count, block=None):
    for number in range(count):
        lines = shuffle(*lines, chance, ROUNDS if number else FIRST_ROUNDS, block)
        yield lines


def opened(lines, days=None, **options):
    frame = pd.DataFrame({"basket": lines[0], "item": lines[1]})
    if days is not None:
        frame["day"] = days[lines[0]]
    return bs.Baskets(frame, "basket", "item", threads=1, **options)


def findings(baskets, support, total):
    """The numbers of significant rules and substitutes."""
    rules = baskets.rules(support, max_len=MAX_LEN, significance=LEVEL)
    return len(rules), len(baskets.substitutes(min_expected=support * total, significance=LEVEL))


def summary(real, last, support, total, runs):
    real_rules, real_substitutes = findings(real, support, total)
    rules, substitutes = np.array(runs).T
    return {
        "support": f"{support:.5f}".rstrip("0"),
        "runs": len(runs),
        "rules tested": len(last.rules(support, max_len=MAX_LEN)),
        "any rule": f"{np.mean(rules > 0):.0%}",
        "any substitute": f"{np.mean(substitutes > 0):.0%}",
        "most rules": rules.max(),
        "most substitutes": substitutes.max(),
        "real rules": real_rules,
        "real substitutes": real_substitutes,
    }


def measure(data_set, data, count):
    """A row for each support."""
    real = numbered(pd.read_parquet(BY_NAME[data_set.workload].path(data)))
    chance, total = np.random.default_rng(SEED), int(real[0].max()) + 1
    runs = {support: [] for support in data_set.supports}
    for lines in shuffles(real, chance, count):
        baskets = opened(lines)
        for support, own in runs.items():
            own.append(findings(baskets, support, total))

    together = round(1.5 * max(data_set.supports) * total)
    planted, pair = plant(*lines, chance, holders=2 * together, together=together)
    for support, own in runs.items():
        rules = opened(planted).rules(support, max_len=MAX_LEN, significance=LEVEL).df()
        itemsets = [{*rule.antecedent, *rule.consequent} for rule in rules.itertuples()]
        yield summary(opened(real), baskets, support, total, own) | {
            "planted pair": "found" if pair in itemsets else "missed",
            "other rules": sum(items != pair for items in itemsets),
        }


def measure_weeks(data, count):
    """Online Retail shuffled within each week, so that products share only their seasons."""
    frame = duckdb.sql(f"""
        select InvoiceNo as basket_id, StockCode as item, InvoiceDate as day
        from '{data}/online_retail.parquet' where Quantity > 0
    """).df()
    real, days = numbered(frame), frame.groupby("basket_id")["day"].min()
    weeks = pd.factorize(days.dt.to_period("W"))[0]
    support, days = 0.01, days.to_numpy()
    runs, last = {None: [], "day": []}, {}
    for lines in shuffles(real, np.random.default_rng(SEED), count, weeks):
        for column, own in runs.items():
            last[column] = opened(lines, days, adjust_for=column)
            own.append(findings(last[column], support, len(days)))
    for column, own in runs.items():
        baskets = opened(real, days, adjust_for=column)
        yield {"adjust_for": column or "-"} | summary(
            baskets, last[column], support, len(days), own
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("data_sets", nargs="*", default=[*DATA_SETS, WEEKS])
    parser.add_argument("--shuffles", type=int, default=20)
    arguments = parser.parse_args()
    logging.getLogger("basket_sql.notices").disabled = True
    for name in arguments.data_sets:
        start = time.process_time()
        if name == WEEKS:
            rows = measure_weeks(arguments.data, arguments.shuffles)
        else:
            rows = measure(DATA_SETS[name], arguments.data, arguments.shuffles)
        table = pd.DataFrame(rows).to_string(index=False)
        print(f"{name}, {time.process_time() - start:.0f} CPU seconds\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
