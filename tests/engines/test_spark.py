"""What is particular to Spark: work tables, saving, DataFrames and Spark Connect."""

import gc
import os
import signal
import threading
import time
import traceback

import pytest

import basket_sql as bs
from tests.engines.cases import BY_NAME, assert_same, tables


def held(spark):
    """The views that are ours, and the number of data sets that executors hold."""
    gc.collect()
    views = {table.name for table in spark.catalog.listTables() if table.isTemporary}
    return views - tables().keys(), spark.sparkContext._jsc.getPersistentRDDs().size()


def numbered(con, source="numbered_lines"):
    return bs.Baskets(source, "basket", "item", con=con)


def test_work_tables_go_after_success_and_failure(on_spark):
    spark = on_spark.con
    views, data_sets = held(spark)
    with numbered(spark) as baskets:
        assert len(baskets.itemsets(min_count=1, max_len=1)) == 3
        with pytest.raises(bs.LimitError):
            baskets.itemsets(min_count=1, max_itemsets=4)
        assert held(spark)[0] > views
    with pytest.raises(bs.EngineError, match="DIVIDE_BY_ZERO") as raised:
        numbered(spark, "select basket, item / 0 as item from numbered_lines")
    assert len(str(raised.value)) < 1000
    assert held(spark)[0] == views
    assert held(spark)[1] <= data_sets


def test_a_dataframe_is_read_in_place_and_saved_without_overwriting(on_spark):
    spark = on_spark.con
    frame = spark.table("numbered_lines").where("item < 100").cache()
    baskets = numbered(spark, frame)
    one, two = (baskets.itemsets(min_count=count, max_len=1) for count in (10, 1))
    one.to_table("kept")
    with pytest.raises(bs.InputError, match="replace=True"):
        two.to_table("kept")
    assert [row.itemset for row in spark.table("kept").collect()] == [[9]]
    two.to_table("kept", replace=True)
    assert sorted(row.itemset for row in spark.table("kept").collect()) == [[9], [10]]
    del baskets, one, two
    gc.collect()
    assert frame.storageLevel.useMemory
    frame.unpersist()


def test_ctrl_c_cancels_the_job_and_drops_the_tables(on_spark, tmp_path):
    spark = on_spark.con
    (tmp_path / "slow.sql").write_text(
        "{% macro _item_counts() %}{% do varargs %}"
        "select max(hash(id)) from range(0, 1000000000000, 1, 7){% endmacro %}"
    )
    tracker, views = spark.sparkContext.statusTracker(), held(spark)[0]

    def is_slow_stage_running():
        stages = map(tracker.getStageInfo, tracker.getActiveStageIds())
        return any(stage and stage.numTasks == 7 for stage in stages)

    def wait_until(condition):
        return any(condition() or time.sleep(0.05) for _ in range(1200))

    threading.Thread(
        target=lambda: wait_until(is_slow_stage_running) and os.kill(os.getpid(), signal.SIGINT)
    ).start()
    with pytest.raises(KeyboardInterrupt):
        bs.Baskets("numbered_lines", "basket", "item", con=spark, macros=tmp_path)
    was_cancelled = wait_until(lambda: not is_slow_stage_running())
    spark.sparkContext.cancelAllJobs()
    assert was_cancelled
    assert held(spark)[0] == views


def test_a_session_without_adaptive_execution(on_spark, answer):
    spark, setting = on_spark.con, "spark.sql.adaptive.enabled"
    spark.conf.set(setting, "false")
    try:
        assert_same(BY_NAME["sensitivity"].run(spark).arrow().to_pylist(), answer("sensitivity"))
        assert spark.conf.get(setting) == "false"
    finally:
        spark.conf.unset(setting)


def test_spark_connect(spark, answer):
    url = f"sc://127.0.0.1:{spark.conf.get('spark.connect.grpc.binding.port')}"
    for name in ("numbered_items", "distribution", "targets"):
        case = BY_NAME[name]
        result = case.run(url, [tables()[source] for source in case.sources])
        assert_same(result.arrow().to_pylist(), answer(name))


def test_no_message_shows_the_token(spark):
    address = "sc://127.0.0.1/;token=" + "s3c=ret"
    with pytest.raises(bs.BasketSQLError) as raised:
        numbered(address)
    assert "s3c" not in "".join(traceback.format_exception(raised.value))
