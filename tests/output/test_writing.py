"""An earlier output, and every input, stays whole whatever stops the writing."""

import os
import signal

import duckdb
import pytest

import basket_sql as bs
from tests.processes import COMMAND, start, wait_for

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

# A result that takes far longer to write than any test waits.
ENDLESS = """
import dataclasses, sys, basket_sql as bs
result = bs.Baskets("orders.csv", con=sys.argv[2] if sys.argv[2:] else None).summary()
select = "select range as n, md5(range::text) as text from range(10000000000)"
result.origin = dataclasses.replace(result.origin, select=select)
result.to_table("kept", replace=True) if sys.argv[2:] else result.write(sys.argv[1])
"""


@pytest.fixture
def earlier(tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "rules.csv").write_text("earlier")
    return path


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_process_leaves_the_earlier_file(fixtures, earlier, tmp_path, stop):
    with start(earlier, code=ENDLESS, spill=tmp_path, cwd=fixtures) as process:
        wait_for(lambda: any(each.stat().st_size for each in earlier.parent.glob(".*")), process)
        process.send_signal(stop)
        process.wait(timeout=10)
    assert earlier.read_text() == "earlier"
    if stop == signal.SIGINT:
        assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_process_leaves_the_earlier_table(fixtures, tmp_path, stop):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as con:
        con.execute("create table kept as select 'earlier'")
    size = path.stat().st_size
    with start("", path, code=ENDLESS, spill=tmp_path, cwd=fixtures) as process:
        wait_for(lambda: path.stat().st_size > size, process)
        process.send_signal(stop)
        process.wait(timeout=10)
    with duckdb.connect(path) as con:
        assert con.table("kept").fetchall() == [("earlier",)]


@pytest.mark.parametrize("extension", [".csv", ".parquet", ".json", ".xlsx"])
def test_a_full_disk_leaves_the_earlier_file(fixtures, earlier, extension):
    """A limit on the size of files makes writes fail, as a full disk does."""
    path = earlier.rename(earlier.with_suffix(extension))
    # Python would leave bytecode files that the limit has cut short.
    limited = "import sys, resource as r; sys.dont_write_bytecode = True; "
    limited += "r.setrlimit(r.RLIMIT_FSIZE, (9000, 9000)); " + COMMAND
    arguments = ["rules", fixtures / "orders.csv", "--min-count", 3, "--max-len", 2, "-q"]
    with start(*arguments, "-o", path, code=limited) as process:
        errors = process.communicate()[1]
    assert process.returncode == 2
    assert "could not be written, and is as it was" in errors
    assert "Traceback" not in errors
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "earlier"


def test_writing_over_an_input_is_refused_under_any_name(tmp_path):
    (source := tmp_path / "orders.csv").write_text(content := "order,item\n1,a\n")
    (tmp_path / "link.csv").symlink_to(source)
    (tmp_path / "twin.tsv").hardlink_to(source)
    result = bs.Baskets(str(tmp_path / "o*.csv")).summary()
    for name in ("orders.csv", "link.csv", "twin.tsv", f"../{tmp_path.name}/orders.csv"):
        with pytest.raises(bs.InputError, match="is an input"):
            result.write(tmp_path / name)
    assert source.read_text() == content


def test_a_replaced_file_keeps_its_mode_and_its_links(earlier):
    earlier.chmod(0o600)
    (link := earlier.with_name("latest.csv")).symlink_to(earlier)
    bs.Baskets([["a"]]).summary().write(link)
    assert link.is_symlink()
    assert earlier.read_text().startswith("baskets,")
    assert earlier.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("arguments", [[], ["--sql"]])
def test_a_closed_pipe_is_no_error_to_report(fixtures, arguments):
    with start(
        "rules", fixtures / "orders.csv", "--max-len", 2, "--min-count", 2, "-q", *arguments
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == ""
