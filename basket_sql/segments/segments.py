"""The Segments class."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from basket_sql.core.errors import InputError, unknown
from basket_sql.options.declaration import takes
from basket_sql.options.sources import Options
from basket_sql.output.result import Result
from basket_sql.segments.attributes import Attribute, choose_attributes
from basket_sql.segments.bins import Bins, plain_bins
from basket_sql.segments.look_alikes import point_out_look_alikes
from basket_sql.segments.population import Population
from basket_sql.sources import open_source
from basket_sql.sql.analysis import Analysis
from basket_sql.sql.plan import Plan

Names = str | Iterable[str] | None


class Comparison(TypedDict, total=False):
    """The keyword options of every table.

    `against` is "population" (the default), "rest", a segment or a list of segments. `smoothing`
    (0.5) is added to the counts of a side with an empty bin. Past the `max_categories` (50)
    commonest, an attribute's categories are pooled.
    """

    against: Any
    smoothing: float
    max_categories: int


@dataclass
class _Counts:
    """One scan of the source, kept for later tables of the same attributes and bins."""

    request: str
    plan: Plan
    relation: str
    census: str
    reading: Any
    attributes: list[Attribute]


@dataclass
class _Cells:
    """Each segment's bins beside those of the comparison group, which `others` names."""

    plan: Plan
    cells: Any
    census: str
    others: str
    settings: dict[str, Any]

    def p_values(self) -> str:
        from basket_sql.segments.p_values import p_values

        return p_values(self.plan, self.cells)

    def result(self, name: str, select: str, **settings: Any) -> Result:
        return Result(self.plan, name, select, **self.settings, **settings)


class Segments(Analysis):
    """Customers with a segment label, and what sets each segment apart.

    `weight` names a column of weights, such as a survey's or spend, and `count` one that says how
    many customers a row stands for. `where` is a SQL condition on the rows to use. Rows with no
    segment are left out. `fold_case` counts segments, and categories, that differ only in case as
    one.

    Each table takes `attributes`, by default every suitable column, and `bins`, which gives a
    column edges (`[20, 30, 40]`), a width (`{"width": 10}`), a number of quantiles (`5`), a
    calendar unit (`"month"`) or a bin for each value (`"values"`).
    """

    _counts: _Counts | None = None

    @takes(Options)
    def __init__(
        self,
        source: Any,
        segment: str,
        *,
        weight: str | None = None,
        count: str | None = None,
        where: str | None = None,
        fold_case: bool = False,
        max_segments: int = 1_000,
        con: Any = None,
        memory_limit: str | None = None,
        threads: int | None = None,
        macros: str | Path | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        header: bool | None = None,
        skip: int | None = None,
        sheet: str | int | None = None,
        decimal: Literal[".", ","] | None = None,
        dayfirst: bool | None = None,
        timezone: str | None = None,
    ) -> None:
        options = Options.of(locals())
        with self._preparing(options) as plan:
            opened = open_source(plan, source, options)
            self._population = Population(
                plan,
                opened,
                segment,
                weight,
                count,
                where,
                max_segments,
                fold_case,
                options.timezone,
            )

    def distribution(
        self, attributes: Names = None, bins: Bins = None, **options: Unpack[Comparison]
    ) -> Result:
        """A row for each segment, attribute and bin: its share beside the comparison group's."""
        with self._compared(attributes, bins, options) as it:
            return it.result("distribution", it.plan.macros._segment_distribution(it.cells))

    def divergence(
        self, attributes: Names = None, bins: Bins = None, **options: Unpack[Comparison]
    ) -> Result:
        """A row for each segment and attribute: how far it differs, and whether by chance."""
        with self._compared(attributes, bins, options) as it:
            select = it.plan.macros._segment_divergence(it.plan, it.cells, it.p_values())
            return it.result("divergence", select)

    def describe(
        self, attributes: Names = None, bins: Bins = None, **options: Unpack[Comparison]
    ) -> Result:
        """Each segment's attributes in rank order, with the bins that stand out and a sentence."""
        with self._compared(attributes, bins, options) as it:
            select = it.plan.macros._segment_sentences(it.plan, it.cells, it.p_values(), it.others)
            return it.result("describe", select)

    def bin_matrix(
        self,
        attribute: str,
        bins: Bins = None,
        *,
        values: str = "members",
        **options: Unpack[Comparison],
    ) -> Result:
        """One attribute, with a row for each segment and a column for each bin.

        `values` is "members" or "share", which get a last row for all segments, "log_ratio" or
        "contribution".
        """
        _check_figure(values, ["members", "share", "log_ratio", "contribution"])
        if values in ("members", "share"):
            options["against"] = "population"
        with self._compared([attribute], bins, options) as it:
            names = [name for (name,) in it.plan.fetch(it.plan.macros._segment_bin_names(it.cells))]
            select = it.plan.macros._segment_bin_matrix(it.cells, values, names)
            return it.result("bin_matrix", select, values=values)

    def attribute_matrix(
        self,
        attributes: Names = None,
        bins: Bins = None,
        *,
        values: str = "kld",
        **options: Unpack[Comparison],
    ) -> Result:
        """One column of `divergence()`, with a row for each segment and a column an attribute."""
        _check_figure(values, ["kld", "strength", "kld_reverse", "psi", "js", "p_value"])
        with self._compared(attributes, bins, options) as it:
            macros = it.plan.macros
            tests = it.p_values() if values == "p_value" else None
            figures = macros._segment_figures(it.plan, it.cells, tests)
            select = macros._segment_attribute_matrix(figures, values, it.settings["attributes"])
            return it.result("attribute_matrix", select, values=values)

    def summary(
        self, attributes: Names = None, bins: Bins = None, **options: Unpack[Comparison]
    ) -> Result:
        """One row: who is counted, and the rows, columns and values left out, pooled or missing."""
        with self._compared(attributes, bins, options) as it:
            left_out = "; ".join(f"{name} ({why})" for name, why in it.settings["left_out"].items())
            select = it.plan.macros._segment_audit(it.census, it.cells, left_out)
            return it.result("summary", select)

    def report(
        self,
        path: str | Path,
        attributes: Names = None,
        bins: Bins = None,
        *,
        title: str | None = None,
        sql: bool = True,
        **options: Unpack[Comparison],
    ) -> None:
        """Write an HTML page on what sets each segment apart."""
        from basket_sql.output.report import page
        from basket_sql.segments.report import compose

        page.write(self._plan(), path, lambda: compose(self, attributes, bins, options), title, sql)

    def close(self) -> None:
        self._counts = None
        vars(self).pop("_population", None)
        super().close()

    @contextmanager
    def _compared(self, attributes: Names, bins: Bins, options: Comparison) -> Iterator[_Cells]:
        for name in options.keys() - Comparison.__optional_keys__:
            raise unknown("option", name, sorted(Comparison.__optional_keys__))
        asked, smoothing = options.get("against", "population"), options.get("smoothing", 0.5)
        with self._plan() as plan:
            against, others = self._population.comparison(asked)
            counts = self._counted(plan, attributes, bins, options.get("max_categories", 50))
        used = [each for each in counts.attributes if not each.left_out]
        settings = {
            "segment": self._population.segment,
            "attributes": [each.name for each in used],
            "bins": {each.name: each.rule for each in used if each.rule},
            "left_out": {each.name: each.left_out for each in counts.attributes if each.left_out},
            "against": asked,
            "smoothing": smoothing,
        }
        with counts.plan.branch() as plan:
            cells = plan.macros._segment_cells(
                plan, counts.reading, counts.relation, against, smoothing
            )
            yield _Cells(plan, cells, counts.census, others, settings)

    def _counted(self, plan: Plan, names: Names, bins: Bins, max_categories: int) -> _Counts:
        names = names if names is None or isinstance(names, str) else list(names)
        bins = plain_bins(bins)
        request = repr((names, bins, max_categories))
        if (kept := self._counts) and kept.request == request:
            return kept
        attributes = choose_attributes(plan, self._population, names, bins)
        used = [each for each in attributes if not each.left_out]
        remarks = _why_left_out(attributes)
        if not used and names is None:
            raise InputError(" ".join(["There is no column to compare segments by.", *remarks]))
        for remark in remarks:
            plan.notice(remark)
        reading = self._population.reading({each.name: each.read_as for each in used})
        plan.notices += [text for text in self._population.notices if text not in plan.notices]
        rules = {each.name: each.rule for each in used}
        relation = plan.macros._segment_counts(plan, reading, list(rules), rules, max_categories)
        spellings = plan.fetch(plan.macros._segment_bin_spellings(relation))
        for name in rules:
            point_out_look_alikes(plan, name, [label for of, label in spellings if of == name])
        census = self._population.census_beside(plan, relation)
        self._counts = counts = _Counts(
            request, plan.branch(), relation, census, reading, attributes
        )
        return counts


def _why_left_out(attributes: list[Attribute]) -> list[str]:
    remarks = [f"Left out {each.name!r}. {each.fault}" for each in attributes if each.fault]
    if others := [f"{a.name!r} ({a.left_out})" for a in attributes if a.left_out and not a.fault]:
        remarks.append(f"Columns left out: {', '.join(others)}. To use one, name it in attributes.")
    return remarks


def _check_figure(name: str, known: list[str]) -> None:
    if name not in known:
        raise unknown("figure", name, known)
