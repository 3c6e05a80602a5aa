"""The three tables once they are read."""

from dataclasses import dataclass
from typing import Any, Self

from basket_sql.options.offers import LogOptions
from basket_sql.sql.plan import Plan


@dataclass(frozen=True, kw_only=True)
class Settings(LogOptions):
    """The log's options, as the macro _offer_settings completes them."""

    timezone: str | None
    dated: bool
    unit_is_assumed: bool
    extras: dict[str, dict[str, str]]
    text_columns: list[str]


@dataclass(frozen=True)
class Data:
    """The relations that the macro _offer_data prepares. Its comment says what each one holds."""

    settings: Settings
    offers: str
    coupons: str
    consumers: str
    all_consumers: str
    whole_histories: str
    period: str
    audit: str
    purchases: str
    offer_events: str
    receipts: str
    views: str
    completions: str
    lists_are_sound: str

    def of_consumer(self, plan: Plan, consumer_id: Any) -> Self:
        """The data of one consumer, or of all for None. An unknown id is refused."""
        return type(self)(**plan.macros._one_consumer(plan, vars(self), consumer_id))

    def coupon_ids(self, plan: Plan) -> dict[int, str]:
        """Each coupon's id as text, by its number. Numbers differ between portfolios."""
        return dict(plan.fetch(f"select offer, id_text from {self.coupons} as coupons"))
