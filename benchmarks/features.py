"""What each way of sifting costs beside plain mining, and how fast carts are scored.

    python benchmarks/features.py DATA_FOLDER [WORKLOAD ...] [--cpu]

Each figure is the best of a few calls on one Baskets, from the call to a pandas DataFrame.
"""

import argparse
import logging
import time
from pathlib import Path

import duckdb
from workloads import BY_NAME, STANDARD

import basket_sql as bs

CARTS = 10_000


def best_of(call, clock, repeats=3):
    times = []
    for _ in range(repeats):
        start = clock()
        call().df()
        times.append(clock() - start)
    return min(times)


def measure(workload, data, clock):
    path = workload.path(data)
    baskets = bs.Baskets(path, basket="basket_id", item="item")
    search = {"min_support": workload.support, "max_len": workload.max_len}

    def rules(**more):
        return best_of(
            lambda: baskets.rules(min_confidence=workload.confidence, **search, **more), clock
        )

    def itemsets(kind):
        return best_of(lambda: baskets.itemsets(kind=kind, **search), clock)

    items = baskets.itemsets(workload.support, max_len=1).df()["itemset"]
    carts = duckdb.sql(
        f"from '{path}' where basket_id in "
        f"(select distinct basket_id from '{path}' order by hash(basket_id) limit {CARTS})"
    ).df()
    plain, every_itemset = rules(), itemsets("all")
    return {
        "rules s": plain,
        "significant x": rules(significance=0.05) / plain,
        "non-redundant x": rules(redundant=False) / plain,
        "both x": rules(significance=0.05, redundant=False) / plain,
        "median item x": rules(require=items.iloc[len(items) // 2]) / plain,
        "top item x": rules(require=items.iloc[0]) / plain,
        "itemsets s": every_itemset,
        "closed x": itemsets("closed") / every_itemset,
        "maximal x": itemsets("maximal") / every_itemset,
        "carts": carts["basket_id"].nunique(),
        "first call s": best_of(lambda: baskets.recommend(carts), clock, repeats=1),
        "next call s": best_of(lambda: baskets.recommend(carts), clock),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("workloads", nargs="*", default=[each.name for each in STANDARD])
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    logging.getLogger("basket_sql.notices").disabled = True
    clock = time.process_time if arguments.cpu else time.perf_counter
    for place, name in enumerate(arguments.workloads):
        figures = measure(BY_NAME[name], arguments.data, clock)
        if place == 0:
            print(f"{'workload':<20}", *figures, sep="  ")
        cells = (f"{round(value, 2):>{len(heading)}}" for heading, value in figures.items())
        print(f"{name:<20}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
