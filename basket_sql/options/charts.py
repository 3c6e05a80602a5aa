"""The options of `Result.plot`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from basket_sql.core.errors import InputError
from basket_sql.options.declaration import Declaration, option


@dataclass(frozen=True, kw_only=True)
class ChartOptions(Declaration):
    """Every chart takes `width`. The others apply to some kinds of chart only."""

    width: float = option(7.5, "The width in inches, from 4 to 20.")
    top: int | None = option(None, "How many rules, items, segments or features to draw, up to 60.")
    attribute: str | None = option(None, "The attribute to draw, for a chart of distribution().")
    segment: Any = option(None, "The one segment to draw, for a chart of distribution().")
    consumer_id: Any = option(None, "The consumer to draw, for a chart of daily().")
    names: Mapping[Any, str] | None = option(None, "What to call each coupon, by its id.")

    def __post_init__(self) -> None:
        if not (self.top is None or (isinstance(self.top, int) and 1 <= self.top <= 60)):
            raise InputError(f"top must be a whole number from 1 to 60, not {self.top!r}.")
        if not (isinstance(self.width, int | float) and 4 <= self.width <= 20):
            raise InputError(f"width is in inches, from 4 to 20, not {self.width!r}.")
