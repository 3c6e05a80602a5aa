"""The three tables once they are read. This is where options and data cross to the macros."""

from dataclasses import dataclass
from typing import Any, Self

from basket_sql.options.declaration import Declaration
from basket_sql.options.offers import LogOptions
from basket_sql.output.result import Result
from basket_sql.sql.plan import Plan


@dataclass(frozen=True, kw_only=True)
class Settings(LogOptions):
    """The log's options as the macro _offer_settings completes them."""

    timezone: str | None
    dated: bool
    unit_is_assumed: bool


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

    @classmethod
    def of(cls, plan: Plan, tables: list[str], options: LogOptions, timezone: str | None) -> Self:
        record = plan.macros._offer_data(plan, *tables, vars(options) | {"timezone": timezone})
        return cls(**record | {"settings": Settings(**record["settings"])})

    def of_consumer(self, plan: Plan, consumer_id: Any) -> Self:
        """The data of one consumer, or of all for None. An unknown id is refused."""
        return type(self)(**plan.macros._one_consumer(plan, vars(self), consumer_id))

    def table(self, plan: Plan, name: str, options: Declaration) -> Result:
        """The feature table that the macro of this name makes."""
        arguments = dict(vars(options))
        data = self.of_consumer(plan, arguments.pop("consumer_id", None))
        select = getattr(plan.macros, f"_{name}")(plan, data, **arguments)
        return Result(plan, name, select, **vars(options))

    def coupon_ids(self, plan: Plan) -> dict[int, str]:
        """Each coupon's id as text, by its number. Numbers differ between portfolios."""
        return dict(plan.fetch(f"select offer, id_text from {self.coupons} as coupons"))
