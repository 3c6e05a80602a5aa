"""The report on baskets."""

from collections import Counter
from dataclasses import replace
from typing import Any

from basket_sql.baskets.arguments import as_list, plain
from basket_sql.baskets.mining import Miner
from basket_sql.options.baskets import ItemsetOptions, ReportOptions
from basket_sql.output.plots import baskets as charts
from basket_sql.output.plots.baskets import LEAST_ITEM_Z
from basket_sql.output.plots.words import TIMES, counted, listed, percent, ratio, together
from basket_sql.output.report.page import Finding, Page
from basket_sql.output.report.pictures import picture
from basket_sql.output.report.tables import MOST_ROWS, Columns, Table, plainly, table
from basket_sql.output.result import Result
from basket_sql.output.rows import Row, all_rows, rows_of

_FINDINGS = 6
_FINDINGS_OF_AN_ITEM = 2
_SIDES = {"": "", "_antecedent": " on the left", "_consequent": " on the right"}

_COLUMNS: Columns = {
    "antecedent": ("Baskets with", ""),
    "consequent": ("Also hold", ""),
    "confidence": ("Confidence", ".1%"),
    "lift": ("Lift", ",.2f"),
    "weakest_item_z": ("Every item counts", lambda z: "doubtful" if z < LEAST_ITEM_Z else "yes"),
    "baskets": ("Baskets", ","),
    "extra_baskets": ("Extra baskets", "z,.0f"),
    "support": ("Support", lambda share: f"{share:.2%}" if share >= 0.001 else percent(share)),
    "customers": ("Customers", ","),
    "top_customer_share": ("Top customer", ".0%"),
    "value": ("Value", ",.0f"),
    "consequent_value": ("Value on the right", ",.0f"),
}
_NOT_SHOWN = {
    *("antecedent_support", "consequent_support", "leverage", "conviction", "fisher_p"),
    *("rule_place", "all_rules"),
}
_DROPPED = {
    "filtered_rows": "Rows left out by the filter",
    "lines_without_basket": "Lines with no basket id",
    "lines_without_item": "Lines with no item",
    "returned_lines": "Returns, and other lines with a quantity of 0 or less",
    "ignored_lines": "Lines of items set to be ignored",
    "repeated_lines": "Repeats of an item within a basket, which count once",
}
_UNCHECKED = (
    "One account that repeats an order can make a rule alone. Name the customers' column, "
    "with customer=, to see how many stand behind each rule."
)
_TERMS = {
    "Rule": "Baskets that hold the items on the left tend to hold the item on the right.",
    "Confidence": "Of the baskets with the left side, the share that also hold the right.",
    "Lift": "How many times as often the two sides meet as they would by chance. 1 is no link.",
    "Support": "The share of all baskets that hold both sides.",
    "Extra baskets": "The baskets that hold both sides, less those that chance would give.",
    "Significant": "Unlikely to be luck, even allowing for how many combinations were searched.",
    "Redundant": "A rule with fewer items on the left predicts the same thing at least as well.",
    "Doubtful": "An item on the left adds no more than luck might. Go by the rule without it.",
}


def compose(miner: Miner, summary: Result, options: ReportOptions) -> Page:
    options = replace(options, **plain(vars(options)))
    asked = replace(options, rank_by=options.rank_by or "lift")
    judged: list[Any] = [*as_list(options.measures), "weakest_item_z"]
    rules = miner.mine(replace(asked, measures=judged))
    [audit] = all_rows(summary)
    name = "Rules" if options.redundant else "Non-redundant rules"
    tables = [_table("Significant rules" if options.significance else name, rules, options.rank_by)]
    # The best few of the sifted rules are no part of the best few of all.
    if (options.significance or not options.redundant) and not options.top_k:
        support = {name: rules.settings[name] for name in ("min_support", "min_count")}
        every = miner.mine(replace(asked, significance=None, redundant=True, **support))
        tables.append(_table("All rules", every, options.rank_by))
    leading = _unlike_each_other(rules)
    with miner.new_plan() as plan:
        items = plan.fetch(plan.macros._mined_items(miner.encoded))
    unsold = [item for item, is_product in items if not is_product]

    pictures = [picture(charts.network, rules, wide=True)] if leading else []
    if tables[0].total:
        pictures += [picture(c, rules) for c in (charts.strongest, charts.scatter, charts.heatmap)]
    if audit["items"]:
        products = miner.mine(ItemsetOptions(min_count=1, max_len=1, exclude=unsold))
        pictures += [picture(charts.commonest, products)]
    return Page(
        title="What sells together",
        answer=_answer(leading, audit, tables[0].total),
        summary=_summary(rules, tables, options) if audit["items"] else [],
        figures={
            "Baskets": f"{audit['baskets']:,}",
            "Different items": f"{len(items) - len(unsold):,}",
            "Items in a typical basket": f"{audit['median_basket_size'] or 0:g}",
            tables[0].name: f"{tables[0].total:,}",
        },
        findings_title="The links that matter most",
        findings_note="Bars show how often the item after the arrow is bought, and "
        f"{TIMES} how many times as often as usual that is.",
        findings=list(map(_finding, leading)),
        pictures=pictures,
        tables_title="The rules",
        tables=tables,
        read=f"{counted(audit['lines'], 'line')} in {counted(audit['baskets'], 'basket')}",
        dropped={reason: audit[column] for column, reason in _DROPPED.items()},
        remarks=_oddities(audit) + [_UNCHECKED] * any("customers" not in rule for rule in leading),
        names={str(item) for item, _ in items},
        terms=_TERMS,
        results={tables[0].name: rules, "What was read and dropped": summary},
    )


def _table(name: str, result: Result, rank_by: str | None) -> Table:
    rows = rows_of(result, "_table_rules", rank_by, MOST_ROWS)
    measure = rank_by or "lift"
    asked = {measure, *as_list(result.settings.get("measures"))}
    columns = dict(_COLUMNS)
    for place, column in enumerate(rows[0] if rows else ()):
        if column not in _COLUMNS and (column in asked or column not in _NOT_SHOWN):
            more = {column: (column.replace("_", " ").capitalize(), plainly)}
            columns = columns | more if place else more | columns
    kept = f"those that lead by {measure.replace('_', ' ')} or by extra baskets"
    return table(name, "rule", rows, columns, rows[0]["all_rules"] if rows else 0, kept)


def _unlike_each_other(rules: Result) -> list[Row]:
    """The leading rules that bring a new item. A best seller gets few, if others can fill."""
    leading = charts.leading_rules(rules)
    chosen: list[Row] = []
    told: Counter[Any] = Counter()
    for most in (_FINDINGS_OF_AN_ITEM, _FINDINGS):
        for rule in leading:
            times = [told[item] for item in charts.items_of(rule)]
            if len(chosen) < _FINDINGS and min(times) == 0 and max(times) < most:
                chosen.append(rule)
                told.update(charts.items_of(rule))
    return sorted(chosen, key=leading.index)


def _answer(leading: list[Row], audit: Row, rules: int) -> str:
    if not audit["items"]:
        return "No basket holds an item, so there is nothing to report."
    if not rules:
        return "No items were found to sell together."
    if not leading:
        return "None of these rules shows a clear link of its own."
    rule = leading[0]
    left, right = listed(rule["antecedent"]), listed(rule["consequent"])
    return (
        f"The biggest link: {percent(rule['confidence'])} of baskets with {left} also hold "
        f"{right}, against {percent(rule['consequent_support'])} of all baskets{_where(rule)}."
    )


def _summary(rules: Result, tables: list[Table], options: ReportOptions) -> list[str]:
    settings = rules.settings
    floors = []
    if settings["min_support"]:
        floors.append(f"{100 * settings['min_support']:g}% of baskets")
    for option, noun in (("min_count", "basket"), ("min_customers", "customer")):
        if settings.get(option):
            floors.append(counted(settings[option], noun))
    if settings["min_confidence"]:
        floors.append(f"{100 * settings['min_confidence']:g}% confidence")
    if settings["min_lift"]:
        floors.append(f"a lift of {settings['min_lift']:g}")
    limits = f"at least {listed(floors)}"
    qualities = ["too strong to be luck"] * bool(options.significance)
    qualities += ["more reliable than any simpler rule"] * (not options.redundant)
    kept, found = tables[0].total, tables[-1].total
    text = f"The search found {counted(found, 'rule') if found else 'no rule'} with {limits}."
    if options.top_k and found:
        text = f"This report covers the best {counted(kept, 'rule')} with {limits}."
        text += f" Each is {listed(qualities)}." if qualities else ""
    elif qualities and kept:
        verb = "is" if kept == 1 else "are"
        text += f" This report is about the {kept:,} that {verb} {listed(qualities)}."
    elif qualities and found:
        text += f" None is {listed(qualities)}."
    sentences = [text, *_scope(options)]
    if not kept:
        return [*sentences, "More baskets, broader categories or lower thresholds may show some."]
    if doubtful := rows_of(rules, "_doubtful_rules", LEAST_ITEM_Z)[0]["rules"]:
        sentences.append(
            f"The table marks {counted(doubtful, 'rule')} as doubtful: "
            "a simpler one explains each about as well."
        )
    return [
        *sentences,
        "A rule shows what is bought together, not that one item sells the other: "
        "try a bundle or a new shelf on a small scale first.",
    ]


def _scope(options: ReportOptions) -> list[str]:
    """The reader did not see the call, and would take one product's rules for all."""
    limits = []
    for verb, word in (("require", "with"), ("exclude", "without")):
        for side, place in _SIDES.items():
            if items := as_list(getattr(options, verb + side)):
                named = " or ".join(map(str, items)) if len(items) <= 5 else "certain items"
                limits.append(f"{word} {named}{place}")
    return [f"Only rules {listed(limits)} were looked at."] if limits else []


def _finding(rule: Row) -> Finding:
    warning = ""
    if (share := rule.get("top_customer_share") or 0) >= 0.5:
        warning = f"One customer accounts for {percent(share)} of these baskets."
    return Finding(
        heading=together(rule["antecedent"]),
        outcome=together(rule["consequent"]),
        tag=f"{ratio(rule['lift'])}{TIMES}",
        shares=[
            (f"With {together(rule['antecedent'])}", rule["confidence"]),
            (f"All baskets{_where(rule)}", rule["consequent_support"]),
        ],
        sentences=[
            f"Together in {counted(rule['baskets'], 'basket')}, "
            f"{rule['extra_baskets']:,.0f} more than chance would give."
        ],
        warning=warning,
    )


def _where(rule: Row) -> str:
    return f" in {group}" if (group := charts.group_of(rule)) else ""


def _oddities(audit: Row) -> list[str]:
    remarks = []
    if giants := audit["giant_baskets"]:
        remarks.append(
            f"Kept {counted(giants, 'basket')} of over ten times the typical size. "
            "Such baskets may be wholesale orders, and can make rules on their own."
        )
    if names := audit["placeholder_items"]:
        remarks.append(f"Counted as items, but perhaps placeholders: {listed(map(repr, names))}.")
    if names := audit["ubiquitous_items"]:
        remarks.append(f"In at least nine baskets out of ten: {listed(map(repr, names[:20]))}.")
    return remarks
