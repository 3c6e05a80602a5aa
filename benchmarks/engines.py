"""Time basket_sql on PostgreSQL and Spark, each beside what one would use otherwise.

python benchmarks/engines.py postgres DATA_FOLDER URL
python benchmarks/engines.py spark DATA_FOLDER [--master local-cluster[2,1,4096]]
"""

import os
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from functools import partial
from math import ceil
from pathlib import Path
from statistics import median

import click
import pandas  # noqa: F401  Imports are not timed.
import pyarrow.parquet
from workloads import BY_NAME

import basket_sql as bs

MOST_SECONDS = 300


def race(name, contenders, runs):
    """Print a row of median times. Contenders alternate; one that takes a minute runs only once.

    Each returns its rule count, or None if it was stopped.
    """
    seconds = {contender: [] for contender in contenders}
    counts = set()
    for _ in range(runs):
        for contender, times in seconds.items():
            if times and times[0] > 60:
                continue
            start = time.perf_counter()
            rules = contender()
            times.append(time.perf_counter() - start)
            counts |= {rules} - {None}
    ours, theirs = map(median, seconds.values())
    over = "over " if theirs >= MOST_SECONDS else ""
    rules = " or ".join(f"{count:,}" for count in sorted(counts))
    cells = [name, rules, f"{ours:.2f} s", f"{over}{theirs:.2f} s", f"{over}{theirs / ours:.2f}"]
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(ours, theirs):
    print(f"| Workload | Rules | {ours} | {theirs} | Theirs over ours |\n" + "| --- " * 5 + "|")


def our_rules(source, workload, con):
    with bs.Baskets(source, "basket_id", "item", con=con) as baskets:
        rules = baskets.rules(
            workload.support, min_confidence=workload.confidence, max_len=workload.max_len
        )
        return len(rules.df())


@click.group(help=__doc__)
def main():
    pass


def command(*workloads):
    choice = click.Choice(list(BY_NAME))
    return lambda function: main.command()(
        click.argument("data", type=click.Path(exists=True, path_type=Path))(
            click.option("--only", multiple=True, type=choice, default=workloads)(
                click.option("--runs", default=3, show_default=True)(function)
            )
        )
    )


def textbook_apriori(url, workload):
    """Apriori by self-joins, with a row for each basket and frequent itemset that it holds.

    It gets our settings, temporary tables and statistics, but keeps merge joins, which suit it.
    """
    import psycopg

    deadline = time.monotonic() + MOST_SECONDS
    with psycopg.connect(url, autocommit=True) as connection:

        def run(statement):
            left = max(1, int(1000 * (deadline - time.monotonic())))
            connection.execute(f"set statement_timeout = {left}")
            return connection.execute(statement)

        def store(name, select):
            rows = run(f"create temporary table {name} as {select}").rowcount
            run(f"analyze {name}")
            return rows

        def levels():
            run("set jit = off; set work_mem = '128MB'")
            store("lines", "select distinct basket_id, item from benchmark_lines")
            [(total,)] = run("select count(distinct basket_id) from lines")
            least = ceil(Decimal(str(workload.support)) * total)
            held = "select basket_id, array[item] as items, item as last from lines"
            for length in range(1, (workload.max_len or 99) + 1):
                counts = f"select items, count(*) as baskets from ({held}) as held group by items"
                if not store(f"sets_{length}", f"{counts} having count(*) >= {least}"):
                    return total, length - 1
                if length != workload.max_len:
                    frequent = f"select held.* from ({held}) as held join sets_{length}"
                    store(f"held_{length}", f"{frequent} using (items)")
                held = (
                    "select basket_id, a.items || b.last as items, b.last "
                    f"from held_{length} as a join held_1 as b using (basket_id) "
                    "where b.last > a.last"
                )
            return total, length

        try:
            total, longest = levels()
            store("sets", " union all ".join(f"table sets_{n + 1}" for n in range(longest)))
            rules = run(f"""
                select a.items, item, s.baskets, s.baskets::float / {total},
                  s.baskets::float / a.baskets, s.baskets::float * {total} / a.baskets / c.baskets
                from sets as s cross join unnest(s.items) as item
                join sets as a on a.items = array_remove(s.items, item)
                join sets_1 as c on c.items = array[item]
                where s.baskets >= {workload.confidence} * a.baskets
            """)
            return len(rules.fetchall())
        except psycopg.errors.QueryCanceled:
            return None


@contextmanager
def postgres_tables(url, files):
    """Load Parquet files, {name: path}, for the time being. Yields {name: table}."""
    from basket_sql.engines.postgres import Postgres

    server = Postgres(url)
    tables = {name: f"benchmark_{name}" for name in files}
    with ExitStack() as stack:
        for name, table in tables.items():
            server.upload("incoming", pyarrow.parquet.read_table(files[name]))
            server.save(table, "table incoming", replace=False)
            stack.callback(server.fetch, f"select; drop table {table}")
            server.fetch(f"select; analyze {table}; drop table incoming")
        yield tables


@command("groceries", "retail", "instacart", "T10I4D100K")
@click.argument("url")
def postgres(data, only, runs, url):
    """From a table on the server to rules in Python. Makes and drops `benchmark_lines`."""
    heading("basket_sql", "Self-join Apriori")
    for workload in map(BY_NAME.get, only):
        with postgres_tables(url, {"lines": workload.path(data)}) as tables:
            contenders = [
                partial(our_rules, tables["lines"], workload, url),
                partial(textbook_apriori, url, workload),
            ]
            race(workload.name, contenders, runs)


def mllib_rules(spark, workload):
    from pyspark.ml.fpm import FPGrowth

    baskets = spark.sql("select collect_set(item) as items from lines group by basket_id").cache()
    miner = FPGrowth(minSupport=workload.support, minConfidence=workload.confidence)
    deadline = threading.Timer(MOST_SECONDS, spark.sparkContext.cancelAllJobs)
    deadline.start()
    try:
        model = miner.fit(baskets)
        # The rules read the itemsets twice, and would otherwise mine them twice.
        model.freqItemsets.cache()
        return len(model.associationRules.toArrow().to_pandas())
    except Exception as error:
        if "cancelled" not in str(error):
            raise
        return None
    finally:
        deadline.cancel()
        spark.catalog.clearCache()


@contextmanager
def spark_session(master="local[*]", settings=None):
    """A session that listens on loopback alone, and leaves no files."""
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["SPARK_LOCAL_HOSTNAME"] = "127.0.0.1"
    import pyspark

    with tempfile.TemporaryDirectory() as folder:
        # A local cluster needs these, and writes its logs under SPARK_HOME.
        os.environ.update(SPARK_HOME=folder, SPARK_SCALA_VERSION="2.13")
        for part in ("bin", "jars", "python"):
            Path(folder, part).symlink_to(Path(pyspark.__file__).with_name(part))
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.memory": "6g",
            "spark.executor.memory": "4g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "error",
            "spark.local.dir": folder,
            "spark.sql.warehouse.dir": folder,
            "spark.sql.shuffle.partitions": 2 * os.cpu_count(),
            **(settings or {}),
        }
        builder = pyspark.sql.SparkSession.builder.master(master).config(map=settings)
        with builder.getOrCreate() as session:
            yield session


@command("groceries", "retail", "instacart-x10")
@click.option("--master", default="local[*]", show_default=True)
def spark(data, only, runs, master):
    """From a Parquet file to rules in pandas, in one session. The first row warms the JVM.

    The driver accepts 32 MB of results at most, which is less than the larger input's baskets.
    """
    with spark_session(master, {"spark.driver.maxResultSize": "32m"}) as session:
        heading("basket_sql", "MLlib FPGrowth")
        for workload in map(BY_NAME.get, ["groceries", *only]):
            session.read.parquet(str(workload.path(data))).createOrReplaceTempView("lines")
            contenders = [
                partial(our_rules, "lines", workload, session),
                partial(mllib_rules, session, workload),
            ]
            race(workload.name, contenders, runs)


if __name__ == "__main__":
    main()
