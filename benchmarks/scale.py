"""Mine 100 million lines under a 2 GB limit, beside a tenth of them.

python benchmarks/scale.py
"""

import json
import resource
import subprocess
import sys
import time

from workloads import cached

import basket_sql as bs

# Ten lines a basket from 50,000 items: seven by popularity, and one of 2,000 planted bundles of
# three, each item of which is swapped for a random one now and then.
PLANTED = """
    with draws as (
        select basket_id, line,
            hash(basket_id * 16 + line) / 2 ** 64 as chance,
            floor(2000 * (hash(basket_id * 16 + 15) / 2 ** 64) ** 2) as bundle
        from (select range // 10 as basket_id, range % 10 as line from range(LINES))
    )
    select basket_id, cast(case
        when line < 7 or hash(basket_id * 16 + line) % 5 = 0 then floor(50000 * chance ** 3)
        else 1000 + 8 * (3 * bundle + line - 7)
    end as integer) as item
    from draws
"""


def mine(path, significance=None):
    start = time.perf_counter()
    baskets = bs.Baskets(path, "basket_id", "item", memory_limit="2GB")
    rules = baskets.rules(
        min_support=0.0001, min_confidence=0.1, significance=significance and float(significance)
    ).df()
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(json.dumps([time.perf_counter() - start, peak_gb, len(rules)]))


def main():
    print("| Lines | `significance` | Rules | Seconds | Peak memory |\n" + "| --- " * 5 + "|")
    for lines, level in [(10_000_000, []), (100_000_000, []), (100_000_000, ["0.05"])]:
        path = cached(f"planted-{lines}", PLANTED.replace("LINES", str(lines)))
        measured = subprocess.check_output([sys.executable, __file__, path, *level])
        seconds, peak_gb, rules = json.loads(measured)
        print(
            f"| {lines:,} | {''.join(level)} | {rules:,} | {seconds:.1f} | {peak_gb:.2f} GB |",
            flush=True,
        )


if __name__ == "__main__":
    mine(*sys.argv[1:]) if sys.argv[1:] else main()
