"""Find where coverage differs by more than chance, and the attributes that are missing together."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from basket_sql.segments.arguments import PopulationArguments
from basket_sql.segments.p_values import p_values
from basket_sql.sql.plan import Plan

# The least correlation between lacking one attribute and lacking another, for them to go together.
_TOGETHER = 0.7


def coverage_gaps(
    plan: Plan, sides: str, rows: PopulationArguments, bins: Mapping[str, Any]
) -> str | None:
    """The relation of the differences in coverage, if there are any."""
    macros = plan.macros
    halves = f"({macros._segment_known_or_not(sides)}) as halves"
    tests = p_values(plan, plan.step("coverage_cells", macros._segment_shares(halves, 0)))
    coverage = f"({macros._segment_coverage(sides)})"
    tested = plan.step("coverage_tests", macros._segment_holm(coverage, tests))
    differing = plan.fetch(
        f"select attribute from {tested} where significant "
        "group by attribute order by min(attribute_number)"
    )
    if not differing:
        return None
    groups = _missing_together(plan, rows, [name for (name,) in differing], bins)
    return f"({macros._coverage_gaps(tested, groups)})"


def _missing_together(
    plan: Plan, rows: PopulationArguments, names: list[str], bins: Mapping[str, Any]
) -> dict[str, int]:
    """Number the attributes. Each takes the number of the first that it is missing with."""
    if len(names) == 1:
        return {names[0]: 0}
    patterns = plan.arrow(plan.macros._missing_patterns(rows, names, bins))
    *lacks, people = (column.to_numpy() for column in patterns.columns)
    covariance = np.cov(lacks, aweights=people, ddof=0)
    spread = np.sqrt(covariance.diagonal())
    together = covariance >= _TOGETHER * np.outer(spread, spread)
    groups: dict[str, int] = {}
    for number, name in enumerate(names):
        groups[name] = groups.get(names[together[number].argmax()], number)
    return groups
