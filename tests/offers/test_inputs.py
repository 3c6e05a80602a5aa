"""Logs as people have them give the clean result, or a message that names the cause."""

import json
from datetime import date
from math import inf, nan

import duckdb
import pandas as pd
import pytest

import basket_sql as bs
from tests.offers import logs

EVENTS = logs.random_events(1)
TABLES = {
    "portfolio": logs.PORTFOLIO.assign(channels=logs.PORTFOLIO.channels.str.join(", ")),
    "profile": logs.PROFILE,
    "transcript": logs.transcript(EVENTS),
}
PORTFOLIO, PROFILE, TRANSCRIPT = TABLES.values()
DATED = TRANSCRIPT.assign(time=pd.to_datetime(TRANSCRIPT.time, unit="h"))


@pytest.fixture(scope="module")
def clean():
    return logs.offers(EVENTS).training_set().df()


def assert_same(offers, clean, but=()):
    pd.testing.assert_frame_equal(
        offers.training_set().df().drop(columns=list(but)),
        clean.drop(columns=list(but)),
        check_dtype=False,
    )


def summary(offers):
    return offers.summary().arrow().to_pylist()[0]


def untidy(table):
    if "event" in table:
        table = table.assign(event=" Offer_" + table.event.str.upper() + " ")
        table = table.replace({" Offer_TRANSACTION ": "Transaction "})
    if "offer_type" in table:
        table = table.assign(offer_type=table.offer_type.str.title())
    if "joined" in table:
        table = table.assign(joined=pd.to_datetime(table.joined).dt.strftime("%d.%m.%Y"))
    return table.rename(columns=lambda name: f" {name.replace('_', ' ').title()} ")


WRITERS = {
    "plain.csv": lambda table, path: table.to_csv(path),
    "untidy.csv": lambda table, path: untidy(table).to_csv(path, index=False, sep=";", decimal=","),
    "untidy.xlsx": lambda table, path: untidy(table).to_excel(path, index=False, startrow=2),
    "untidy.parquet": lambda table, path: untidy(table).to_parquet(path),
    "plain.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("form", WRITERS)
def test_files_give_the_clean_result(form, tmp_path, clean):
    for name, table in TABLES.items():
        WRITERS[form](table, tmp_path / f"{name}_{form}")
    assert_same(bs.Offers(*(tmp_path / f"{name}_{form}" for name in TABLES)), clean)


def test_one_workbook_holds_all_three(tmp_path, clean):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        for name, table in TABLES.items():
            table.to_excel(book, sheet_name=name, index=False)
    assert_same(bs.Offers(path, path, path), clean)


def nested(events):
    keys = {"transaction": "amount", "completed": "offer_id"}
    return [
        {
            "person": who,
            "event": event if event == "transaction" else f"offer {event}",
            "value": {keys.get(event, "offer id"): what},
            "time": hour,
        }
        for who, event, hour, what in events
    ]


def from_json_lines(records, folder):
    (folder / "log.json").write_text("\n".join(map(json.dumps, records)))
    return bs.Offers(PORTFOLIO, PROFILE, folder / "log.json", time_unit="hours")


@pytest.mark.parametrize(
    "records", [nested(EVENTS), json.loads(TRANSCRIPT.to_json(orient="records"))]
)
def test_a_json_log_is_read_in_one_pass(records, tmp_path, monkeypatch, clean):
    monkeypatch.delattr("basket_sql.sources.json_lines._scanned_types")
    assert_same(from_json_lines(records, tmp_path), clean)


@pytest.mark.parametrize(
    ("late", "spend"),
    [
        ({"time": 23.6, "value": {"amount": 2.6}}, 25_002.6),
        ({"time": 1, "value": {"amount": "2.6", "tip": 9}, "shop": 3}, 25_002.6),
        ({"time": 1, "value": {"amount ": 2.6}}, 25_002.6),
    ],
)
def test_a_late_odd_line_in_a_json_log(late, spend, tmp_path):
    usual = nested([("ann", "transaction", 0, 1)])
    offers = from_json_lines(usual * 25_000 + [usual[0] | late], tmp_path)
    assert offers.daily(consumer_id="ann").df().spend.tolist() == [spend]


@pytest.mark.parametrize("amount", ["five", "Infinity", True])
def test_a_nested_amount_that_is_no_number_is_refused(amount, tmp_path):
    with pytest.raises(bs.InputError, match=f"(?i)amount '{str(amount)[:3]}"):
        from_json_lines(nested([*EVENTS, ("ann", "transaction", 0, amount)]), tmp_path)


@pytest.mark.parametrize("form", ["json lines", "printed dicts", "frame of dicts"])
def test_nested_values_in_the_starbucks_layout(form, tmp_path, clean):
    records = nested(EVENTS)
    transcript = pd.DataFrame(records)
    if form == "json lines":
        transcript = tmp_path / "transcript.json"
        transcript.write_text("\n\n".join(map(json.dumps, records)))
    elif form == "printed dicts":
        transcript.to_csv(transcript := tmp_path / "transcript.csv")
    portfolio = logs.PORTFOLIO.rename(columns={"offer_id": "id"}).astype({"channels": str})
    profile = PROFILE.assign(joined=PROFILE.joined.str.replace("-", "").astype(int)).rename(
        columns={"consumer_id": "id", "joined": "became_member_on"}
    )
    assert_same(bs.Offers(portfolio, profile, transcript), clean)


def test_other_names_work_through_a_mapping(clean):
    names = {"consumer_id": "card", "time": "hour", "amount": "total", "duration": "valid for"}
    renamed = [table.rename(columns=names) for table in TABLES.values()]
    renamed[0] = renamed[0].rename(columns={"offer_id": "code"})
    renamed[2] = renamed[2].replace({"received": "Sent", "viewed": "opened"})
    offers = bs.Offers(
        *renamed,
        columns={**names, "portfolio.offer_id": "code"},
        events={"received": "sent", "viewed": ["opened", "clicked"]},
    )
    assert_same(offers, clean)


def test_whole_number_ids_match_when_gaps_made_them_fractions(clean):
    numbers = {"a": 9, "b": 10, "free": 11, "news": 12}
    portfolio, transcript = (
        t.assign(offer_id=t.offer_id.map(numbers)) for t in (PORTFOLIO, TRANSCRIPT)
    )
    offers = bs.Offers(portfolio, PROFILE, transcript)
    assert_same(offers, clean, but=["offer_id"])
    assert offers.portfolio_features().df().offer_id.tolist() == [9, 10, 11]


def test_a_profile_whose_empty_row_made_its_ids_fractions(clean):
    numbers = {"ann": 9, "bob": 10, "cy": 100, "idle": 101}
    profile, transcript = (
        table.assign(consumer_id=table.consumer_id.map(numbers)) for table in (PROFILE, TRANSCRIPT)
    )
    offers = bs.Offers(PORTFOLIO, profile.reindex(range(5)), transcript)
    assert_same(offers, clean, but=["consumer_id"])
    assert set(offers.daily(consumer_id=10).df().consumer_id) == {10}


@pytest.mark.parametrize("zone", [None, "Asia/Kolkata", "America/Los_Angeles"])
def test_timestamps_give_calendar_days(zone, clean):
    times = pd.Timestamp("2025-01-06", tz=zone) + pd.to_timedelta(TRANSCRIPT.time, unit="h")
    con = duckdb.connect()
    con.execute("set global timezone = 'Pacific/Auckland'")
    offers = bs.Offers(PORTFOLIO, PROFILE, TRANSCRIPT.assign(time=times), timezone=zone, con=con)
    assert_same(offers, clean, but=["received_at", "tenure_days"])
    assert summary(offers)["first_day"] == date(2025, 1, 6)
    assert (
        offers.profile_features().df().tenure_days[0] == (date(2025, 1, 6) - date(2024, 3, 1)).days
    )


def test_a_day_on_which_the_clocks_change_keeps_its_last_hour():
    times = pd.to_datetime(["2025-10-25 00:10", "2025-10-26 23:50"]).tz_localize("Europe/Paris")
    transcript = logs.transcript([("ann", "transaction", 0, 1), ("ann", "transaction", 0, 2)])
    offers = bs.Offers(PORTFOLIO, PROFILE, transcript.assign(time=times), timezone="Europe/Paris")
    assert offers.daily(consumer_id="ann").df().spend.tolist() == [1, 2]


def test_time_in_another_unit(clean):
    transcript = TRANSCRIPT.assign(time=TRANSCRIPT.time * 60)
    offers = bs.Offers(PORTFOLIO, PROFILE, transcript, time_unit="minutes")
    assert_same(offers, clean, but=["received_at"])


def test_start_and_end_bound_the_period():
    offers = logs.offers(EVENTS, start=50, end=239)
    inside = [(*event[:2], event[2] - 48, event[3]) for event in EVENTS if 48 <= event[2] < 240]
    ann = offers.spend().arrow().to_pylist()[0]
    assert ann == pytest.approx({"consumer_id": "ann", **logs.spend(inside, "ann", 8)})
    assert summary(offers)["dropped_outside_period"] == len(EVENTS) - len(inside)


def test_without_views_a_receipt_is_the_view():
    unseen = [event for event in EVENTS if event[1] != "viewed"]
    seen = unseen + [(e[0], "viewed", *e[2:]) for e in unseen if e[1] == "received"]
    offers = logs.offers(unseen)
    assert_same(offers, logs.offers(seen).training_set().df())
    assert any("no view events" in notice for notice in offers.spend().notices)


def test_unusable_events_are_counted_and_change_nothing(clean):
    odd = {
        "unknown_consumer": ("zed", "transaction", 5, 9),
        "unknown_offer": ("ann", "viewed", 5, "gone"),
        "unknown_event": ("ann", "login", 5, None),
        "no_amount": ("ann", "transaction", 5, None),
        "no_time": ("ann", "transaction", None, 9),
    }
    offers = logs.offers([*EVENTS, *odd.values()])
    assert_same(offers, clean)
    assert [summary(offers)[f"dropped_{fault}"] for fault in odd] == [1] * 5
    assert sum(notice.startswith("Left out 1 event") for notice in offers.spend().notices) == 5


def test_incomplete_profiles_can_be_left_out(clean):
    offers = logs.offers(EVENTS, complete_only=True)
    assert_same(offers, clean[clean.complete_profile].reset_index(drop=True))
    assert offers.spend().df().consumer_id.tolist() == ["ann", "bob", "idle"]


@pytest.mark.parametrize(("refunds", "spend"), [("net", [6, -2]), ("ignore", [10])])
def test_refunds(refunds, spend):
    events = [("ann", "transaction", *pair) for pair in [(0, 10), (1, -4), (24, -2)]]
    assert (
        logs.offers(events, refunds=refunds).daily(consumer_id="ann").df().spend.tolist() == spend
    )


def test_a_profile_of_ids_alone_is_enough():
    offers = bs.Offers(PORTFOLIO, PROFILE[["consumer_id"]], TRANSCRIPT)
    assert offers.profile_features().df().age_unknown.tolist() == [1] * 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"columns": {"ammount": "x"}}, "no column role 'ammount'"),
        ({"columns": {"consumer_id": "card"}}, "no column 'card'"),
        ({"events": {"opened": "x"}}, "no kind of event 'opened'"),
        ({"timezone": "Mars/Olympus"}, "no time zone"),
        ({"timezone": "UTC"}, "timezone= needs timestamps"),
        ({"start": "2025-01-01"}, "a number of hours"),
        ({"start": 100, "end": 10}, "ends before it starts"),
        ({"start": 2400, "end": 2500}, "No usable event"),
        ({"end": inf}, "a number of hours"),
        ({"unknown_age": nan}, "must be a number"),
        ({"transcript": DATED, "end": "2025-02-29"}, "a date such as"),
        ({"transcript": DATED, "time_unit": "hours"}, "holds dates or times"),
        ({"refunds": "drop"}, "net, ignore"),
        ({"portfolio": PORTFOLIO.drop(columns="duration")}, "no duration column"),
        ({"portfolio": PORTFOLIO.assign(duration=0)}, "duration above 0"),
        ({"portfolio": PORTFOLIO.assign(offer_id="a")}, "offer a more than once"),
        ({"portfolio": PORTFOLIO.tail(1)}, "no coupon"),
        ({"profile": PROFILE.assign(consumer_id="ann")}, "consumer ann more than once"),
        ({"transcript": TRANSCRIPT.head(0)}, "no events"),
        ({"transcript": TRANSCRIPT.replace({"viewed": "opened"})}, r"kind viewed, .*\['opened'\]"),
        ({"transcript": TRANSCRIPT.assign(consumer_id="x")}, "No event names a consumer"),
        ({"transcript": TRANSCRIPT.assign(offer_id="x")}, "No event names an offer"),
        ({"transcript": TRANSCRIPT.assign(time=20250131)}, "time_unit"),
        ({"transcript": TRANSCRIPT.assign(time=1.7e12)}, "time_unit"),
        ({"transcript": TRANSCRIPT.astype({"time": str}).replace({"479": "soon"})}, "'soon'"),
        ({"profile": PROFILE.assign(joined=2017)}, "joined on 2017, which"),
        ({"profile": PROFILE.assign(joined=20170230)}, "joined on 20170230"),
        ({"profile": PROFILE.assign(joined=20171301.0)}, "joined on 20171301"),
        ({"profile": PROFILE.assign(income=inf)}, "income of 10 trillion"),
        ({"portfolio": PORTFOLIO.assign(duration=inf)}, "over 100 years"),
        ({"portfolio": PORTFOLIO.assign(reward=inf)}, "reward of 10 trillion"),
        ({"transcript": TRANSCRIPT.replace({"amount": {31: inf}})}, "amount 'inf'"),
        ({"transcript": TRANSCRIPT.replace({"amount": {31: -1e30}})}, "amount '-1e"),
        ({"transcript": TRANSCRIPT.assign(time=-inf)}, "time_unit"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    with pytest.raises(bs.InputError, match=message):
        bs.Offers(**TABLES | change)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("spend", {"bands": [10, 5]}, "rising numbers"),
        ("spend", {"bands": 5}, "rising numbers"),
        ("spend", {"bands": [5, inf]}, "rising numbers"),
        *((name, {"coupons": ["a"]}, "wide=True") for name in ("daily", "sensitivity", "targets")),
        ("sensitivity", {"window": "open"}, "view, valid"),
        ("targets", {"wide": True, "coupons": ["z"]}, "no coupon 'z'"),
        ("daily", {"consumer_id": "o'hara"}, "no consumer 'o'hara'"),
        ("profile_features", {"categories": {"sex": []}}, "no category 'sex'"),
    ],
)
def test_bad_options_are_refused_by_name(method, options, message):
    with pytest.raises(bs.InputError, match=message):
        getattr(logs.offers(EVENTS), method)(**options)
