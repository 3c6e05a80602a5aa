"""The dbt package, under real dbt-core on dbt-duckdb and dbt-postgres."""

import json
import re
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import duckdb
import pytest

from basket_sql.sql.macros import load_macros
from tests.engines.cases import BY_NAME, CASES, assert_same, shared_columns, tables
from tests.engines.dbt_projects import Project, model
from tests.engines.servers import scratch_database
from tests.engines.warehouses import DuckDBWarehouse, PostgresWarehouse

ORDERS = {"basket": "order_id", "item": "product", "quantity": "quantity"}


class Shop(Project):
    """The example project, on a database that holds the conformance tables."""

    def __init__(self, folder, postgres):
        super().__init__(folder, postgres)
        self.postgres = postgres
        with self._warehouse() as warehouse:
            warehouse.load(tables())

    @contextmanager
    def _warehouse(self):
        if self.postgres:
            yield PostgresWarehouse(self.postgres)
        else:
            with duckdb.connect(self.folder / "warehouse.duckdb") as connection:
                yield DuckDBWarehouse(connection)

    def rows(self, select):
        with self._warehouse() as warehouse:
            return warehouse.run(select)

    def run_model(self, name, text, *, command="run", succeeds=True):
        self.add(f"models/{name}.sql", text)
        try:
            return self.dbt(command, "--select", name, succeeds=succeeds)
        finally:
            (self.folder / "models" / f"{name}.sql").unlink()


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def shop(request, tmp_path_factory):
    adapter = request.param
    pytest.importorskip(f"dbt.adapters.{adapter}", reason=f"dbt-{adapter} is not installed")
    with ExitStack() as stack:
        url = None
        if adapter == "postgres":
            url = stack.enter_context(scratch_database(request.getfixturevalue("postgres")))
        yield Shop(tmp_path_factory.mktemp("dbt"), url)


@pytest.fixture(scope="module")
def built_cases(shop):
    for case in CASES:
        lists = {name: value for name, value in case.spelled_out.items() if name == "lists"}
        for route, arguments in (("table", case.spelled_out), ("staged", lists)):
            text = model(case.table, case.sources, case.arguments | arguments, materialized=route)
            shop.add(f"models/cases/{case.name}_{route}.sql", text)
    shop.dbt("run", "--select", "cases", succeeds=None)
    for file in (shop.folder / "models" / "cases").iterdir():
        file.unlink()
    return shop.outcomes()


@pytest.mark.parametrize("route", ["table", "staged"])
@pytest.mark.parametrize("name", [case.name for case in CASES])
def test_conformance(shop, built_cases, answer, name, route):
    outcome = built_cases[f"{name}_{route}"]
    assert outcome["status"] == "success", outcome["message"]
    rows = shop.rows(f"select * from shop.{name}_{route}")
    assert_same(rows, shared_columns(answer(name)), in_order=False)


def test_the_example_project_documents_without_mining_and_then_builds(shop):
    # The seeds are not loaded yet, so any step that ran would fail.
    assert "WARNING" not in shop.dbt("docs", "generate", "--no-partial-parse")
    macros = json.loads((shop.folder / "target" / "manifest.json").read_text("utf-8"))["macros"]
    public = [name[6:] for name in dir(load_macros("duckdb")) if name.startswith("_plan_")]
    assert [name for name in public if not macros[f"macro.basket_sql.{name}"]["description"]] == []

    shop.dbt("build")
    expected = duckdb.connect()
    expected.from_arrow(tables()["orders"]).create("orders")
    [(pairs,)] = expected.sql(
        "with lines as (select distinct order_id, product from orders where quantity > 0) "
        "select count(*) from (select 1 from lines a join lines b using (order_id) "
        "where a.product <> b.product group by a.product, b.product having count(*) >= 15)"
    ).fetchall()
    assert len(shop.rows("select * from shop.product_pairs")) == pairs
    assert max(len(row["antecedent"]) for row in shop.rows("select * from shop.product_rules")) > 2

    printed = shop.dbt("run", "--empty", succeeds=False)
    refused = [name for name, run in shop.outcomes().items() if run["status"] != "success"]
    assert sorted(refused) == ["coupon_sensitivity", "coupon_training_set"]
    assert "The portfolio has no coupon" in printed
    for table in ("product_pairs", "product_rules", "segment_divergence", "consumer_spend"):
        assert shop.rows(f"select * from shop.{table}") == []


def test_returns_are_dropped_or_the_quantity_is_asked_for(shop):
    lines = """
        select * from (values (1, 'tea', 2.5), (1, 'jam', -1), (2, 'jam', 1))
          as lines (order_id, product, "Qty Sold")
    """
    worded = lines.replace("2.5", "'2.5'").replace(" 1))", " 'NA'))").replace("-1", "'-1'")
    shop.add("models/found/lines.sql", lines)
    shop.add("models/found/unstored.sql", "{{ config(materialized='ephemeral') }}" + lines)
    shop.add("models/found/worded.sql", worded)
    shop.add("models/found/weighed.sql", worded.replace("2.5", "2 kg"))
    shop.add("models/found/doubled.sql", lines.replace("*", "*, 1 as quantity"))
    select, ask = "'(select * from ' ~ ref('lines') ~ ')'", "quantity='qty', or set quantity=False"
    # For each model: its materialization and arguments, and the baskets with jam or else an error.
    models = {
        "chained": ("view", "ref('lines')", 1),
        "turned_off": ("view", "ref('lines'), quantity=false", 2),
        "split": ("view", "ref('lines'), sep=';'", 1),
        "staged": ("staged", "ref('unstored')", 1),
        "staged_select": ("staged", select, 1),
        "told": ("view", "ref('unstored'), quantity='Qty Sold'", 1),
        "unseen": ("view", "ref('unstored')", ask),
        "unseen_select": ("table", select, ask),
        "unlisted": ("view", "api.Relation.create(this.database, 'shop', 'absent')", ask),
        "text": ("table", "ref('worded')", 1),
        "text_staged": ("staged", "ref('worded')", 1),
        "unreadable": ("table", "ref('weighed')", '"2 kg" is not a plain number'),
        "ambiguous": ("table", "ref('doubled')", "from 'Qty Sold', 'quantity'"),
    }
    for name, (route, source, _) in models.items():
        call = f"{source}, basket='order_id', item='product', min_count=1, max_len=1"
        text = f"{{{{ config(materialized='{route}') }}}} {{{{ basket_sql.itemsets({call}) }}}}"
        shop.add(f"models/found/{name}.sql", text)
    try:
        shop.dbt("compile", "--select", "chained")
        shop.dbt("run", "--select", "found", succeeds=False)
    finally:
        shutil.rmtree(shop.folder / "models" / "found")
    outcomes = shop.outcomes()
    for name, (*_, expected) in models.items():
        if isinstance(expected, str):
            assert expected in outcomes[name]["message"], name
        else:
            rows = shop.rows(f"select baskets from shop.{name} where itemset[1] = 'jam'")
            assert rows == [{"baskets": expected}], name


def test_the_package_installs_from_git(shop, answer):
    repository = shop.folder.parents[1]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "queries"], ["commit", "-m", "Queries"], ["tag", "v1"]):
        subprocess.run(["git", *author, *step], cwd=repository, check=True, capture_output=True)
    package = {"git": repository.as_uri(), "subdirectory": "queries", "revision": "v1"}
    shop.add("packages.yml", json.dumps({"packages": [package]}))
    assert "and subdirectory queries" in shop.dbt("deps")
    case = BY_NAME["order_rules"]
    text = model(case.table, case.sources, case.arguments | case.spelled_out, materialized="staged")
    shop.run_model("from_git", text)
    rows = shop.rows("select * from shop.from_git")
    assert_same(rows, shared_columns(answer(case.name)), in_order=False)


def test_a_staged_model_is_held_to_its_contract(shop):
    config = {"contract": {"enforced": True}, "materialized": "staged"}
    columns = [{"name": "itemsets", "data_type": "bigint"}]
    models = [{"name": "bound", "config": config, "columns": columns}]
    shop.add("models/bound.yml", json.dumps({"models": models}))
    call = model("itemsets", ["orders"], ORDERS | {"min_count": 200}).partition("\n")[2]
    try:
        shop.run_model("bound", f"select count(*) as itemsets from ({call}) as found")
        assert "enforced contract" in shop.run_model("bound", call, succeeds=False)
    finally:
        (shop.folder / "models" / "bound.yml").unlink()
    assert shop.rows("select itemsets > 0 as kept from shop.bound") == [{"kept": True}]


def test_a_staged_model_stops_early_runs_hooks_and_survives_a_failure(shop):
    config = {
        "materialized": "staged",
        "pre_hook": "create table if not exists made_by_hook as select * from orders",
        "post_hook": "create table seen_by_hook as select count(*) as itemsets from {{ this }}",
    }
    arguments = ORDERS | {"min_count": 15}
    shop.run_model("hooked", model("itemsets", ["made_by_hook"], arguments, **config))
    rows = shop.rows("select * from shop.hooked")
    assert shop.rows("select * from seen_by_hook") == [{"itemsets": len(rows)}]
    log = (shop.folder / "logs" / "dbt.log").read_text("utf-8").rpartition("Running with dbt")[2]
    deepest = max(map(int, re.findall(r"step_\d+_level_(\d+)", log)))
    assert deepest - max(row["length"] for row in rows) in (0, 1)

    # The post-hook now fails, after the swap.
    text = model("itemsets", ["made_by_hook"], ORDERS | {"min_count": 200}, **config)
    assert "seen_by_hook" in shop.run_model("hooked", text, succeeds=False)
    text = model("itemsets", ["made_by_hook"], arguments | {"max_itemsets": 50}, **config)
    assert "raise max_itemsets" in shop.run_model("hooked", text, succeeds=False)
    assert shop.rows("select * from shop.hooked") == rows
    names = [row["table_name"] for row in shop.rows("select * from information_schema.tables")]
    assert [name for name in names if name.startswith("step_") or "hooked__" in name] == []


@pytest.mark.parametrize("shop", ["postgres"], indirect=True)
def test_a_staged_model_takes_grants_and_indexes(shop):
    role = f"reader_{secrets.token_hex(4)}"
    config = {"grants": {"select": [role]}, "indexes": [{"columns": ["baskets"]}]}
    text = model("rules", ["orders"], ORDERS | {"min_count": 15}, materialized="staged", **config)
    shop.rows(f"create role {role}")
    try:
        shop.run_model("granted", text)
        assert shop.rows(
            f"select has_table_privilege('{role}', 'shop.granted', 'select') as may_read, "
            "count(*) as indexes from pg_indexes where tablename = 'granted'"
        ) == [{"may_read": True, "indexes": 1}]
    finally:
        shop.rows(f"drop owned by {role}; drop role {role}")


@pytest.mark.parametrize("shop", ["postgres"], indirect=True)
@pytest.mark.parametrize(("materialized", "loops"), [("table", "off"), ("staged", "on")])
def test_a_model_is_tuned_but_for_what_its_own_hook_sets(shop, materialized, loops):
    config = {"materialized": materialized, "pre_hook": "set local work_mem = '9MB'"}
    text = model("itemsets", ["orders"], ORDERS | {"min_count": 200, "max_len": 1}, **config)
    settings = "array(select current_setting(unnest(array['jit', 'work_mem', 'enable_nestloop'])))"
    shop.run_model("tuned", f"select distinct {settings} as settings from ({text}) as found")
    assert shop.rows("table shop.tuned") == [{"settings": ["off", "9MB", loops]}]


@pytest.mark.parametrize("shop", ["duckdb"], indirect=True)
@pytest.mark.parametrize(
    ("materialized", "arguments", "fix"),
    [
        ("table", ORDERS | {"min_support": 0.01}, "materialized='staged'"),
        ("view", {"item": "product", "min_support": 0.01, "max_len": 2}, "basket='order_id'"),
        ("staged", ORDERS | {"min_support": 5}, "use min_count"),
        ("staged", ORDERS | {"min_count": 5, "min_confidense": 0.5}, "min_confidence"),
    ],
)
def test_bad_arguments_fail_at_compile_time(shop, materialized, arguments, fix):
    text = model("rules", ["no_such_table"], arguments, materialized=materialized)
    assert fix in shop.run_model("mistaken", text, command="compile", succeeds=False)


@pytest.mark.parametrize("shop", ["duckdb"], indirect=True)
def test_a_unit_test_of_a_staged_model_is_told_what_it_needs(shop):
    shop.add("models/unit/sold.sql", "select 1 as basket, 'tea' as item")
    call = (
        "ref('sold'), 'basket', 'item', quantity=false, min_count=2, max_len=var('max_len', none)"
    )
    shop.add(
        "models/unit/sets.sql",
        f"{{{{ config(materialized='staged') }}}} {{{{ basket_sql.itemsets({call}) }}}}",
    )
    test = {
        "model": "sets",
        "given": [{"input": "ref('sold')", "rows": [{"basket": n, "item": "jam"} for n in (1, 2)]}],
        "expect": {"rows": [{"length": 1, "baskets": 2}]},
    }
    limited = test | {"name": "limited", "overrides": {"vars": {"max_len": 2}}}
    shop.add(
        "models/unit/tests.yml", json.dumps({"unit_tests": [limited, test | {"name": "open"}]})
    )
    try:
        shop.dbt("run", "--select", "+sets")
        printed = shop.dbt("test", "--select", "sets", succeeds=False)
    finally:
        shutil.rmtree(shop.folder / "models" / "unit")
    assert "PASS sets::limited" in printed
    assert "max_len=3. A unit test is" in printed
    assert "materialized=" not in printed


@pytest.mark.parametrize("shop", ["duckdb"], indirect=True)
def test_a_project_overrides_a_fragment(shop):
    shop.add(
        "macros/overrides.sql",
        "{% macro duckdb__collect_sorted(value) %}list({{ value }} order by {{ value }} desc)"
        "{% endmacro %}",
    )
    text = model(
        "itemsets",
        ["numbered_lines"],
        {"basket": "basket", "item": "item", "min_count": 1},
        materialized="staged",
    )
    shop.run_model("reversed", text)
    (shop.folder / "macros" / "overrides.sql").unlink()
    assert shop.rows("select itemset from shop.reversed where length = 3") == [
        {"itemset": [100, 10, 9]}
    ]
