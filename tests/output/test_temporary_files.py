"""Ctrl-C while a workbook's rows are fetched, and a temporary folder that fails."""

import os

import pytest

from tests.processes import start

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

COMPILE = """
import basket_sql as bs
print(bs.compile("rules", "t", basket="a", item="b", quantity=False, min_count=2, max_len=2))
"""
# Counting the rows is quick, and fetching the first takes seconds.
SLOW_TO_FETCH = """
import dataclasses, os, signal, sys, threading
import basket_sql as bs, pyarrow
result = bs.Baskets("orders.csv", "order_id", "product").summary()
select = "select max(md5(repeat(range::text, 30))) over () from range(1000000)"
result.origin = dataclasses.replace(result.origin, select=select)
fetch, ctrl_c = result.origin.engine.arrow, (os.kill, [os.getpid(), signal.SIGINT])
result.origin.engine.arrow = lambda select: threading.Timer(0.1, *ctrl_c).start() or fetch(select)
try:
    result.write(sys.argv[1])
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.parametrize(
    "fault",
    [
        "import os, tempfile; os.rmdir(tempfile.gettempdir())",
        "import shutil, tempfile, basket_sql.sql.macros as m; m.load_macros('duckdb')._quote('a'); "
        "shutil.rmtree(tempfile.gettempdir())",
        "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (100, 100))",
    ],
    ids=["removed before", "removed meanwhile", "full"],
)
def test_macros_need_no_temporary_folder(tmp_path, fault):
    (folder := tmp_path / "temporary").mkdir()
    with start(code=fault + COMPILE, spill=folder) as process:
        script, errors = process.communicate()
    assert errors == ""
    assert "-- The result" in script


def test_ctrl_c_before_the_first_row_of_a_workbook_is_an_interrupt(fixtures, tmp_path):
    with start(tmp_path / "a.xlsx", code=SLOW_TO_FETCH, cwd=fixtures) as process:
        assert process.communicate() == ("stopped\n", "")
    assert list(tmp_path.iterdir()) == []


def test_an_analysis_without_a_temporary_folder_names_tmpdir(tmp_path):
    (folder := tmp_path / "temporary").mkdir()
    code = "import os, tempfile, basket_sql; os.rmdir(tempfile.gettempdir()); "
    with start(code=code + "basket_sql.Baskets([['a']])", spill=folder) as process:
        assert "LimitError: No temporary folder" in process.communicate()[1]
