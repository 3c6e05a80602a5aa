"""The wheel holds all that the package needs away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_the_wheel_mines_outside_the_checkout(tmp_path, fixtures):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    program = f"""
import basket_sql as bs, basket_sql.sql.macros
print(basket_sql.sql.macros.QUERIES)
print(len(bs.Baskets({str(fixtures / "orders.csv")!r}, "order_id", "product").rules(0.02)))
"""
    output = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path / "site", text=True
    )
    queries, rules = output.splitlines()
    assert Path(queries) == tmp_path / "site/basket_sql/queries"
    assert int(rules) > 100


def test_help_loads_no_heavy_library():
    program = """
import sys
from basket_sql.cli import main
main(["rules", "--help"], standalone_mode=False)
print({"duckdb", "matplotlib", "numpy", "pandas", "scipy", "sklearn", "sqlglot"} & set(sys.modules))
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "--min-support" in output
    assert output.endswith("set()\n")
