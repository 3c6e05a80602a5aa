"""Stray times, units, ids and long names, in Python and in a script, on every engine."""

import inspect
import re
import secrets
from dataclasses import fields

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

import basket_sql as bs
from basket_sql.options.offers import LogOptions
from basket_sql.sql.macros import QUERIES
from tests.engines.dbt_projects import Project, model
from tests.engines.warehouses import DuckDBWarehouse, PostgresWarehouse, SparkWarehouse
from tests.offers import logs

EVENTS = logs.random_events(1)
PORTFOLIO = logs.PORTFOLIO.assign(channels="web")
PROFILE, TRANSCRIPT = logs.PROFILE, logs.transcript(EVENTS)
COLUMNS = {role: role for role in ("offer_id", "consumer_id", "amount", "joined")}
MEANS = [logs.spend(EVENTS, who, logs.DAYS)["avg_daily_spend"] for who in PROFILE.consumer_id]
EARLY, LATE = ("ann", "transaction", -36 * 24, 9), ("bob", "transaction", 60 * 24 + 5, 9)
TABLES = ["daily", "spend", "sensitivity", "targets", "training_set"]
TABLES += ["profile_features", "portfolio_features"]
ROUTES = ["duckdb python", "duckdb script", "postgres python", "postgres script", "spark script"]


@pytest.fixture(params=ROUTES)
def run(request):
    dialect, route = request.param.split()
    if dialect == "duckdb":
        warehouse = DuckDBWarehouse(duckdb.connect())
    else:
        kind = PostgresWarehouse if dialect == "postgres" else SparkWarehouse
        warehouse = kind(request.getfixturevalue(dialect))

    def rows(table, portfolio=PORTFOLIO, profile=PROFILE, log=TRANSCRIPT, own=None, **options):
        frames = {f"t_{secrets.token_hex(4)}": frame for frame in (portfolio, profile, log)}
        warehouse.load({name: pa.table(frame) for name, frame in frames.items()})
        options, own = options | {"columns": COLUMNS}, own or {}
        if route == "script":
            return warehouse.run(bs.compile(table, *frames, dialect=dialect, **options, **own))
        offers = bs.Offers(*frames, con=warehouse.con, **options)
        return getattr(offers, table)(**own).arrow().to_pylist()

    return rows


def means(rows):
    return pytest.approx([row["avg_daily_spend"] for row in rows])


def test_a_stray_time_is_refused_until_the_period_is_given(run):
    log = logs.transcript([*EVENTS, EARLY, LATE])
    with pytest.raises(Exception, match=r"ann has an event at the time -864, 36 days bef.*start=0"):
        run("spend", log=log)
    with pytest.raises(Exception, match=r"bob has an event at the time 1445, 41 days af.*end=456"):
        run("spend", log=log, start=0)
    assert means(run("spend", log=log, start=0, end=456)) == MEANS


def test_a_stray_date_is_named_as_a_date():
    log = logs.transcript([*EVENTS, EARLY])
    log["time"] = pd.Timestamp("2025-03-01") + pd.to_timedelta(log.time, unit="h")
    with pytest.raises(bs.InputError, match=r"on '2025-01-24', 36 days .* start='2025-03-01' to"):
        bs.Offers(PORTFOLIO, PROFILE, log)
    kept = bs.Offers(PORTFOLIO, PROFILE, log, start="2025-01-24")
    assert kept.summary().df().days.tolist() == [36 + logs.DAYS]


@pytest.mark.parametrize(
    "days",
    [[*range(0, 600, 30)], [*range(20), *range(60, 80)], [0, *range(7, 40)]],
    ids=["monthly", "two seasons", "a quiet week"],
)
def test_gaps_that_are_no_strays(days):
    offers = logs.offers([("ann", "transaction", 24 * day, 1) for day in days])
    assert offers.summary().df().days.tolist() == [days[-1] + 1]


@pytest.mark.parametrize(
    ("event", "options"),
    [
        (("zed", "transaction", -864, 9), {}),
        (("zed", "viewed", 5, "a"), {}),
        (("ann", "received", 2000, "gone"), {}),
        (("ann", "transaction", 2000, None), {}),
        (("cy", "transaction", 2000, 9), {"complete_only": True}),
        (("ann", "transaction", 2000, -9), {"refunds": "ignore"}),
        (("ann", "transaction", 2000, 9), {"end": 600}),
    ],
)
def test_an_event_that_is_left_out_changes_no_figure(event, options):
    events = [each for each in EVENTS if each[1] != "viewed"] + [("ann", "received", 470, "b")]
    clean, odd = (logs.offers(each, **options) for each in (events, [*events, event]))
    for table in ("spend", "sensitivity", "training_set"):
        pd.testing.assert_frame_equal(getattr(odd, table)().df(), getattr(clean, table)().df())


def test_a_log_in_unix_seconds_is_told_its_unit(run):
    log = TRANSCRIPT.assign(time=1_700_000_000 + TRANSCRIPT.time * 3600)
    with pytest.raises(Exception, match="'seconds'"):
        run("spend", log=log)


def test_a_log_in_days_is_not_read_as_hours(run):
    log = TRANSCRIPT.assign(time=TRANSCRIPT.time / 24)
    with pytest.raises(Exception, match=r"shorter than the coupon b, which lasts 4 .*time_unit="):
        run("spend", log=log)
    assert means(run("spend", log=log, time_unit="days")) == MEANS


def test_an_impossible_joining_date_is_refused_by_name(run):
    profile = PROFILE.assign(joined=[20240229, 20230229, 20240301, 20240301])
    with pytest.raises(Exception, match="joined on 20230229, which is not a date"):
        run("spend", profile=profile)


def test_a_short_period_of_a_long_log_needs_no_unit():
    offers = bs.Offers(PORTFOLIO, PROFILE, TRANSCRIPT, end=23)
    assert offers.summary().df().days.tolist() == [1]


def test_words_for_missing_ids_are_nobody(run):
    words = ["NA", "null", "nan", "None", "\\N", "(not set)", ""]
    profile = pd.concat([PROFILE, *(PROFILE[:1].assign(consumer_id=word) for word in words)])
    portfolio = pd.concat([PORTFOLIO, *(PORTFOLIO[:1].assign(offer_id=word) for word in words)])
    odd = [(word, "transaction", 999, 9) for word in words]
    odd += [("ann", "viewed", 999, word) for word in words]
    tables = (portfolio.reset_index(), profile.reset_index(), logs.transcript(EVENTS + odd))
    assert means(run("spend", *tables)) == MEANS
    notices = bs.Offers(*tables).spend().notices
    assert "Left out 7 rows of the profile without an id." in notices


@pytest.mark.parametrize(("listed", "logged"), [(float, int), (int, float), (str, float)])
def test_ids_that_gaps_made_fractions_have_one_spelling(run, listed, logged):
    numbers = {"ann": 9, "bob": 101, "cy": 20_000_000, "idle": 20_000_001}
    numbers |= {"a": -1, "b": 10, "free": 30_000_000, "news": 12}

    def numbered(table, kind):
        ids = table.filter(like="_id").map(numbers.get).astype(float)
        return table.assign(**ids.astype("Int64" if kind is int else kind))

    tables = numbered(PORTFOLIO, listed), numbered(PROFILE, listed), numbered(TRANSCRIPT, logged)
    rows = run("targets", *tables, own={"wide": True, "coupons": [-1.0, "10.0", 30_000_000]})
    assert list(rows[0]) == ["consumer_id", "-1", "10", "30000000"]
    assert [list(row.values())[1:] for row in rows] == [
        [any(logs.uses(EVENTS, who, offer).values()) for offer in logs.COUPONS]
        for who in PROFILE.consumer_id
    ]


def test_an_id_that_is_listed_in_two_spellings_is_refused(run):
    profile = PROFILE.assign(consumer_id=["ann", "bob", "7", "7.0"])
    with pytest.raises(Exception, match="lists the consumer 7 more than once"):
        run("spend", profile=profile)


@pytest.mark.parametrize(
    "ids",
    [[f"{'x' * 70}{n}" for n in "123"], ["A", "a", "consumer_id"], ["x" * 62 + c for c in "é€x"]],
)
def test_columns_of_coupons_and_categories_stay_apart(postgres, ids):
    names = dict(zip(logs.COUPONS, ids, strict=True))
    portfolio = PORTFOLIO.replace({"offer_id": names}).assign(offer_type=[*ids, "informational"])
    tables = portfolio, PROFILE, TRANSCRIPT.replace({"offer_id": names})
    here, there = bs.Offers(*tables), bs.Offers(*tables, con=postgres)
    for table, options in [
        *((name, {"wide": True}) for name in ("daily", "sensitivity", "targets")),
        *((name, {}) for name in ("portfolio_features", "training_set")),
    ]:
        ours, theirs = (getattr(each, table)(**options).df() for each in (here, there))
        assert theirs.columns.is_unique
        pd.testing.assert_frame_equal(
            theirs.set_axis(ours.columns, axis=1), ours, check_dtype=False
        )
    used = here.targets(wide=True, coupons=ids).df().iloc[:, 1:].to_numpy().tolist()
    assert used == [
        [any(logs.uses(EVENTS, who, offer).values()) for offer in logs.COUPONS]
        for who in PROFILE.consumer_id
    ]


@pytest.mark.parametrize("table", ["summary", *TABLES])
def test_a_macro_passes_on_every_option_of_its_method(table):
    name = "offer_summary" if table == "summary" else table
    own = [*inspect.signature(getattr(bs.Offers, table)).parameters][1:]
    text = (QUERIES / "macros/offers/public.sql").read_text("utf-8")
    [(head, body)] = re.findall(rf"macro {name}\((.*?)%}}(.*?)endmacro", text, re.DOTALL)
    shared = [each.name for each in fields(LogOptions)] + ["timezone"]
    assert {*re.findall(r"(\w+)=", head)} == {*own, *shared}
    assert all(f"{each}={each}" in body for each in shared)
    assert all(f", {each}" in body for each in own)


def test_dbt_refuses_alike_whether_staged_or_not(tmp_path):
    pytest.importorskip("dbt.adapters.duckdb", reason="dbt needs the dbt group")
    project = Project(tmp_path)
    tables = {
        "portfolio": PORTFOLIO,
        "profile": PROFILE,
        "sound": logs.transcript([*EVENTS, ("zed", *EARLY[1:])]),
        "stray": logs.transcript([*EVENTS, EARLY]),
        "days": TRANSCRIPT.assign(time=TRANSCRIPT.time / 24),
    }
    for name, table in tables.items():
        table.to_parquet(project.folder / f"{name}.parquet")
    expected = {"sound": "OK", "stray": "36 days before", "days": "time_unit="}
    for log in expected:
        sources = [f"'{name}.parquet'" for name in ("portfolio", "profile", log)]
        arguments = {"columns": COLUMNS, "wide": True, "coupons": ["a", "b"]}
        for kind in ("table", "staged"):
            text = model("sensitivity", sources, arguments, materialized=kind)
            project.add(f"models/routes/{log}_{kind}.sql", text)
    project.dbt("run", "--select", "path:models/routes", succeeds=False)
    outcomes = project.outcomes()
    assert len(outcomes) == 6
    for name, outcome in outcomes.items():
        assert expected[name.split("_")[0]] in outcome["message"]
