"""Small logs, and the offer tables worked out from them day by day in plain Python."""

import random
import statistics
from decimal import Decimal

import pandas as pd

import basket_sql as bs

# More than the 16 days of a block, in which windows meet transactions.
DAYS = 20
PORTFOLIO = pd.DataFrame(
    [
        ("a", "bogo", ["email", "web"], 5, 5, 2),
        ("b", "discount", ["email"], 2, 10, 4),
        ("free", "discount", ["web"], 1, 0, 3),
        ("news", "informational", ["social"], 0, 0, 3),
    ],
    columns=["offer_id", "offer_type", "channels", "reward", "difficulty", "duration"],
)
COUPONS = {"a": (5, 2), "b": (10, 4), "free": (0, 3)}
PROFILE = pd.DataFrame(
    [
        ("ann", "F", 30, 40000, "2024-03-01"),
        ("bob", "M", 29, 120000, "2023-12-31"),
        ("cy", None, 118, None, "2024-03-11"),
        ("idle", "F", 75, 39999, "2024-01-15"),
    ],
    columns=["consumer_id", "gender", "age", "income", "joined"],
)


def transcript(events):
    """Events are (consumer, event, hour, offer or amount)."""
    return pd.DataFrame(
        [
            (who, event, hour, *((None, what) if event == "transaction" else (what, None)))
            for who, event, hour, what in events
        ],
        columns=["consumer_id", "event", "time", "offer_id", "amount"],
    ).astype({"offer_id": "str", "amount": float})


def offers(events, **options):
    return bs.Offers(PORTFOLIO, PROFILE, transcript(events), **{"time_unit": "hours"} | options)


def random_events(seed, count=120, days=DAYS):
    """A crowded log, with ties, repeats, refunds, late views and completions out of turn."""
    rng = random.Random(seed)
    events = [("ann", "transaction", 0, 5.0), ("bob", "transaction", days * 24 - 1, 0.1)]
    for _ in range(count):
        who, hour = rng.choice(["ann", "bob", "cy"]), 6 * rng.randrange(days * 4)
        if rng.random() < 0.7:
            events.append((who, "transaction", hour, rng.choice([0.1, 4.9, 5, 10, 19.99, 31, -3])))
            continue
        offer = rng.choice([*COUPONS, "news"])
        for event in ("received", "viewed", "completed", "completed"):
            if rng.random() < 0.6 and hour < days * 24:
                events.append((who, event, hour, offer))
            hour += rng.choice([0, 6, 24, 48])
    return events


def _hours(events, who, kind, offer):
    return sorted({e[2] for e in events if (e[0], e[1], e[3]) == (who, kind, offer)})


def spend_by_day(events, who, days):
    totals = [Decimal(0)] * days
    for consumer, event, hour, amount in events:
        if (consumer, event) == (who, "transaction"):
            totals[hour // 24] += Decimal(str(amount))
    return [float(total) for total in totals]


def window(events, who, offer, days, rule="view"):
    duration, open_days = COUPONS[offer][1], set()
    for view in _hours(events, who, "viewed", offer):
        if rule == "view":
            open_days.update(range(view // 24, view // 24 + duration))
            continue
        for receipt in _hours(events, who, "received", offer):
            if receipt <= view:
                open_days.update(hour // 24 for hour in range(view, receipt + 24 * duration))
    return {day for day in open_days if day < days}


def spend(events, who, days):
    daily = spend_by_day(events, who, days)
    return {
        "avg_daily_spend": statistics.mean(daily) if daily else None,
        "max_daily_spend": max(daily, default=None),
        "min_daily_spend": min((day for day in daily if day > 0), default=None),
        "std_daily_spend": statistics.stdev(daily) if days > 1 else None,
        "days_no_spend": sum(day <= 0 for day in daily),
        **{f"days_{n}_to_{n + 5}": sum(n < day <= n + 5 for day in daily) for n in (0, 5, 10, 15)},
        "days_over_20": sum(day > 20 for day in daily),
    }


def sensitivity(events, who, offer, days, rule="view"):
    daily = spend_by_day(events, who, days)
    windows = {coupon: window(events, who, coupon, days, rule) for coupon in COUPONS}
    free = set(range(days)).difference(*windows.values())
    effective = statistics.mean(daily[day] for day in windows[offer]) if windows[offer] else None
    baseline = statistics.mean(daily[day] for day in free) if free else None
    difficulty = COUPONS[offer][0]
    is_defined = windows[offer] and free and difficulty
    return {
        "window_days": len(windows[offer]),
        "effective_spend": effective,
        "baseline_spend": baseline,
        "sensitivity": (effective - baseline) / difficulty if is_defined else None,
    }


def uses(events, who, offer):
    """For each receipt's hour, the hours of the completions that are credited to it."""
    receipts = {hour: [] for hour in _hours(events, who, "received", offer)}
    views = _hours(events, who, "viewed", offer)
    for completed in _hours(events, who, "completed", offer):
        for received, credited in receipts.items():
            expiry = received + 24 * COUPONS[offer][1]
            if any(received <= viewed <= completed <= expiry for viewed in views):
                credited.append(completed)
                break
    return receipts


def waits(events, who):
    """The hours from receipt to first view, for each receipt of any offer that was viewed."""
    found = []
    for offer, duration in zip(PORTFOLIO.offer_id, PORTFOLIO.duration, strict=True):
        views = _hours(events, who, "viewed", offer)
        for received in _hours(events, who, "received", offer):
            in_time = [view - received for view in views if 0 <= view - received <= 24 * duration]
            found += in_time[:1]
    return found
