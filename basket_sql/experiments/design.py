"""An experiment's source, once its columns, arms and costs have been checked."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from basket_sql.core.errors import InputError, LimitError, unknown
from basket_sql.engines import NUMBERS, Kind
from basket_sql.options.experiments import Cost, ExperimentOptions
from basket_sql.options.segments import Names
from basket_sql.sources import Source
from basket_sql.sql.plan import Plan

_MOST_ARMS = 50


class Design:
    """`costs` has each arm but the control, in the order of their numbers from 1."""

    def __init__(
        self,
        plan: Plan,
        source: Source,
        treatment: str,
        control: Any,
        outcome: str,
        options: ExperimentOptions,
    ) -> None:
        self.source, self.where, self.margin = source, options.where, float(options.margin)
        self.treatment, self.outcome = source.column(treatment), source.column(outcome)
        self.id = None if options.id is None else source.column(options.id)
        self.features = self.columns(options.features)
        self.control = control
        for role in ("treatment", "outcome", "id"):
            if (name := getattr(self, role)) in self.features:
                raise InputError(
                    f"{name!r} is the {role}, so it cannot be a feature. "
                    "Features describe a customer before the treatment."
                )
        if self.id and self.id.lower() in ("treatment", "uplift", "reason"):
            raise InputError(
                f"The id cannot be named {self.id!r}, as a result's column is. Rename it."
            )
        source.hold(self.where)
        source.refuse_odd_rows([self.treatment], self.where)
        arms = source.kinds([self.treatment])[self.treatment]
        self.own_columns: dict[str, Kind | None] = {
            **dict.fromkeys([self.id] if self.id else []),
            self.treatment: arms if arms in ("integer", "boolean") else "text",
            self.outcome: self._kind_of_outcome(plan),
        }
        # On a branch, so that its table is gone afterwards and is no part of any result's SQL.
        with plan.branch() as look:
            self._find_arms(look, options.cost)

    def columns(self, names: Names) -> list[str]:
        names = [names] if isinstance(names, str) else [] if names is None else names
        return list(dict.fromkeys(map(self.source.column, names)))

    def read(self, columns: Mapping[str, Kind | None]) -> str:
        """A relation of these columns beside the experiment's own."""
        return self.source.read({**columns, **self.own_columns}, self.where)

    def arguments(self, rows: str) -> dict[str, Any]:
        """The design as macros take it. `rows` are already filtered."""
        roles = ("treatment", "control", "outcome", "id")
        return {"source": rows, "where": None} | {role: getattr(self, role) for role in roles}

    def effects(self, plan: Plan, by: list[str]) -> str:
        """The SELECT of each arm's effect."""
        from scipy.special import stdtr

        rows = self.read(self.source.kinds(by))
        differences = plan.macros._experiment_differences(plan, self.arguments(rows), by)
        tests = plan.arrow(
            f"select listed_at, freedom, abs(effect / standard_error) from {differences} "
            "where freedom is not null"
        )
        p = 2 * stdtr(tests[1].to_numpy(), -tests[2].to_numpy())
        tested = pa.table({"tested": tests[0], "p_value": p})
        p_values = plan.upload("p_values", tested, in_script=True)
        return str(plan.macros._arm_effects(differences, by, p_values))

    def _kind_of_outcome(self, plan: Plan) -> Kind | None:
        """A file's numbers are read by its decimal mark. Yes and no are left to the macros."""
        kind = self.source.kinds([self.outcome])[self.outcome]
        if kind in NUMBERS:
            return kind
        if kind != "text" or not self.source.is_text:
            return None
        # The column was judged with the rows that where= leaves out.
        rows = self.source.read({self.outcome: None}, self.where)
        truth = plan.macros._truth_of(plan.macros._quote(self.outcome))
        words = plan.fetch(f"select 1 from {rows} as source where {truth} is not null limit 1")
        return None if words else "float"

    def _find_arms(self, plan: Plan, cost: Cost) -> None:
        macros, rows = plan.macros, self.read({})
        column = macros._quote(self.treatment)
        found = plan.fetch(
            f"select distinct {macros._as_text(column)}, {column} from {rows} as source "
            f"limit {_MOST_ARMS + 1}"
        )
        if not found:
            raise InputError("There are no customers: the source has no rows that count.")
        if len(found) > _MOST_ARMS:
            raise LimitError(
                f"{self.treatment!r} has more than {_MOST_ARMS} values, so it may be an id or an "
                "amount. Name the column that holds the arms."
            )
        arms = dict(sorted((each for each in found if each[0]), key=lambda each: each[1]))

        def named(name: Any) -> Any:
            for label in macros._arm_spellings(name):
                if label in arms:
                    return arms[label]
            raise unknown("arm", name, arms)

        # A blank may be what the user means by the control arm, and has an error of its own.
        self.control = named(self.control) if len(arms) == len(found) else ""
        customers = macros._experiment_customers(plan, self.arguments(rows), {})
        [(amounts,)] = plan.fetch(
            f"select count(*) from {customers} as c where outcome not in (0, 1)"
        )
        self.is_yes_or_no = not amounts
        treated = [arm for arm in arms.values() if arm != self.control]
        given = cost.items() if isinstance(cost, Mapping) else [(arm, cost) for arm in treated]
        self.costs = self._costs(treated, {named(arm): float(amount) for arm, amount in given})

    def _costs(self, treated: list[Any], costs: dict[Any, float]) -> dict[Any, float]:
        if costs.get(self.control):
            raise InputError(f"The control arm {self.control!r} got nothing, so it has no cost.")
        if lacking := [repr(arm) for arm in treated if arm not in costs]:
            raise InputError(f"cost has no amount for {', '.join(lacking)}. Give 0 if it is free.")
        return {arm: costs[arm] for arm in treated}
