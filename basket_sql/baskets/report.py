"""The report on baskets."""

from collections import Counter
from dataclasses import replace
from typing import Any

from basket_sql.baskets.arguments import as_list, plain
from basket_sql.baskets.encoded import Encoded
from basket_sql.baskets.mining import Miner
from basket_sql.options.baskets import ItemsetOptions, Ranking, ReportOptions
from basket_sql.output.plots import baskets as charts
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
    "expected_confidence": ("Expected confidence", ".1%"),
    "adjusted_lift": ("Adjusted lift", ",.2f"),
    "lift": ("Plain lift", ",.2f"),
    "baskets": ("Baskets", ","),
    "extra_baskets": ("Extra baskets", "z,.0f"),
    "support": ("Support", lambda share: f"{share:.2%}" if share >= 0.001 else percent(share)),
    "customers": ("Customers", ","),
    "top_customer_share": ("Top customer", ".0%"),
    "value": ("Value", ",.0f"),
    "extra_value": ("Extra value", "z,.0f"),
    "consequent_value": ("Value on the right", ",.0f"),
}
_NOT_SHOWN = {
    *("antecedent_support", "consequent_support", "leverage", "conviction", "fisher_p"),
    *("expected", "adjusted_p", "rule_place", "all_rules"),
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
_EXTRA_VALUE = "The part of the value of a rule's items that lies in its extra baskets."


def compose(miner: Miner, summary: Result, options: ReportOptions) -> Page:
    options = replace(options, **plain(vars(options)))
    measures: list[Any] = [*as_list(options.measures), "adjusted_lift", "extra_baskets"]
    measures += ["extra_value"] * bool(miner.encoded.line_values)
    asked = replace(options, rank_by=options.rank_by or "extra_baskets", measures=measures)
    rules = miner.mine(asked)
    asked = replace(asked, **{name: rules.settings[name] for name in ("min_support", "min_count")})
    [audit] = all_rows(summary)
    name = "Rules" if options.redundant else "Non-redundant rules"
    tables = [_table("Significant rules" if options.significance else name, rules, options.rank_by)]
    # The best few of the sifted rules are no part of the best few of all.
    if (options.significance or not options.redundant) and not options.top_k:
        tables.append(_all_rules(miner, asked, options.rank_by))
    # Whatever the table holds, only a rule that passes the test is called a link.
    links = rules
    if not options.significance:
        links = miner.mine(replace(asked, significance=ReportOptions.significance))
    leading = _unlike_each_other(links)
    alike = _alike(miner.encoded)
    with miner.new_plan() as plan:
        items = plan.fetch(plan.macros._mined_items(miner.encoded))
    unsold = [item for item, is_product in items if not is_product]

    pictures = []
    if leading:
        pictures += [picture(charts.network, links, wide=True), picture(charts.strongest, links)]
    if tables[0].total:
        pictures += [picture(charts.scatter, rules), picture(charts.heatmap, rules)]
    if audit["items"]:
        products = miner.mine(ItemsetOptions(min_count=1, max_len=1, exclude=unsold))
        pictures += [picture(charts.commonest, products)]
    return Page(
        title="What sells together",
        answer=_answer(leading, audit, tables[-1].total, alike),
        summary=_summary(rules, tables, options, alike) if audit["items"] else [],
        figures={
            "Baskets": f"{audit['baskets']:,}",
            "Different items": f"{len(items) - len(unsold):,}",
            "Items in a typical basket": f"{audit['median_basket_size'] or 0:g}",
            tables[0].name: f"{tables[0].total:,}",
        },
        findings_title="The links that matter most",
        findings_note="Bars show how often the item after the arrow is bought, and "
        f"{TIMES} how many times as often as expected that is.",
        findings=[_finding(rule, alike) for rule in leading],
        pictures=pictures,
        tables_title="The rules",
        tables=tables,
        read=f"{counted(audit['lines'], 'line')} in {counted(audit['baskets'], 'basket')}",
        dropped={reason: audit[column] for column, reason in _DROPPED.items()},
        remarks=_oddities(audit, miner.encoded)
        + [_UNCHECKED] * any("customers" not in rule for rule in leading),
        names={str(item) for item, _ in items},
        terms=_terms(miner.encoded),
        results={tables[0].name: rules, "What was read and dropped": summary},
    )


def _alike(encoded: Encoded) -> str:
    """What compared baskets have in common, as in "about the same size and the same store"."""
    shared = ["about the same size"] * encoded.by_size
    shared += [f"the same {column}" for column in encoded.adjust_for]
    return listed(shared) if shared else ""


def _all_rules(miner: Miner, asked: ReportOptions, rank_by: Ranking | None) -> Table:
    """Like-for-like figures are costly, so only the rules that a table has room for get them."""
    every = replace(asked, significance=None, redundant=True, rank_by=rank_by or "baskets")
    first = miner.mine(replace(every, top_k=MOST_ROWS))
    total = miner.count_rows(every) if len(first) >= MOST_ROWS else 0
    among = f"those that lead by {rank_by.replace('_', ' ')}" if rank_by else "the commonest"
    return _table("All rules", first, rank_by, total, f"chosen from {among}")


def _table(name: str, result: Result, rank_by: str | None, total: int = 0, kept: str = "") -> Table:
    """`total` and `kept` describe a result that is only a part of the rules."""
    rows = rows_of(result, "_table_rules", rank_by, MOST_ROWS)
    rows = [row | {"expected_confidence": _expected_confidence(row)} for row in rows]
    measure = rank_by or "adjusted_lift"
    asked = {measure, *as_list(result.settings.get("measures"))}
    columns = dict(_COLUMNS)
    for place, column in enumerate(rows[0] if rows else ()):
        if column not in _COLUMNS and (column in asked or column not in _NOT_SHOWN):
            more = {column: (column.replace("_", " ").capitalize(), plainly)}
            columns = columns | more if place else more | columns
    kept = kept or f"those that lead by {measure.replace('_', ' ')} or by extra baskets"
    return table(name, "rule", rows, columns, total or (rows[0]["all_rules"] if rows else 0), kept)


def _expected_confidence(rule: Row) -> float:
    """The share of the baskets with the left side that would hold the right without any link."""
    return float(rule["confidence"] / rule["adjusted_lift"])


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


def _answer(leading: list[Row], audit: Row, rules: int, alike: str) -> str:
    if not audit["items"]:
        return "No basket holds an item, so there is nothing to report."
    if not rules:
        return "No items were found to sell together."
    if not leading:
        return "No link between items stands out from chance."
    rule = leading[0]
    left, right = listed(rule["antecedent"]), listed(rule["consequent"])
    expected = percent(_expected_confidence(rule))
    matched = f" {_matched(rule)} of {left}" * (len(rule["antecedent"]) > 1)
    return (
        f"The biggest link: {percent(rule['confidence'])} of baskets with {left} also hold "
        f"{right}, against {expected} of {_compared(rule, alike)}{matched}."
    )


def _summary(rules: Result, tables: list[Table], options: ReportOptions, alike: str) -> list[str]:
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
        floors.append(f"a plain lift of {settings['min_lift']:g}")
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
    comparison = (
        "Nothing was adjusted for, so items may seem linked just because large baskets hold both."
    )
    if alike:
        comparison = f"Baskets are compared only with similar ones, which have {alike}."
    sentences = [text, *_scope(options), comparison]
    if not kept:
        return [*sentences, "More baskets, broader categories or lower thresholds may show links."]
    if not options.significance:
        sentences.append(
            "The table includes rules that may be luck, but none of those is called a link."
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


def _finding(rule: Row, alike: str) -> Finding:
    extra = f"{rule['extra_baskets']:,.0f} more than expected"
    if rule.get("extra_value") is not None:
        extra += f", worth {rule['extra_value']:z,.0f}"
    text = f"Together in {counted(rule['baskets'], 'basket')}: {extra}."
    if len(rule["antecedent"]) > 1:
        text += f" The baskets compared are {_matched(rule)} of the items before the arrow."
    compared = _compared(rule, alike)
    warning = ""
    if (share := rule.get("top_customer_share") or 0) >= 0.5:
        warning = f"One customer accounts for {percent(share)} of these baskets."
    return Finding(
        heading=together(rule["antecedent"]),
        outcome=together(rule["consequent"]),
        tag=f"{ratio(rule['adjusted_lift'])}{TIMES}",
        shares=[
            (f"With {together(rule['antecedent'])}", rule["confidence"]),
            (compared[0].upper() + compared[1:], _expected_confidence(rule)),
        ],
        sentences=[f"{text} Plain lift is {ratio(rule['lift'])}."],
        warning=warning,
    )


def _compared(rule: Row, alike: str) -> str:
    """The baskets that give a rule its expected confidence."""
    kind = "similar" if alike else "comparable" if len(rule["antecedent"]) > 1 else "all"
    return f"{kind} baskets" + (f" in {group}" if (group := charts.group_of(rule)) else "")


def _matched(rule: Row) -> str:
    """How much of a longer rule's left side those baskets must hold."""
    return f"matched on {'just one' if len(rule['antecedent']) == 2 else 'all but one'}"


def _terms(encoded: Encoded) -> dict[str, str]:
    alike = _alike(encoded)
    similar = f"Baskets that have {alike}."
    similar += " A date stands for its week." * bool(encoded.adjust_for)
    similar += " Size matters because large baskets hold a bit of everything." * encoded.by_size
    return {
        "Rule": "Baskets that hold the items on the left tend to hold the item on the right.",
        "Confidence": "Of the baskets with the left side, the share that also hold the right.",
        **({"Similar baskets": similar} if alike else {}),
        "Expected confidence": f"The share of {'similar' if alike else 'all'} baskets that hold "
        "the right side. With several items on the left, each is tested among the baskets that "
        "hold the others, and the weakest counts.",
        "Adjusted lift": "Confidence divided by expected confidence. 1 is what chance would give.",
        "Plain lift": "Confidence divided by the share of all baskets that hold the right side. "
        "It is often above 1 without any link.",
        "Extra baskets": "The baskets that hold both sides, less those expected.",
        **({"Extra value": _EXTRA_VALUE} if encoded.line_values else {}),
        "Support": "The share of all baskets that hold both sides.",
        "Significant": "Unlikely to be luck, even allowing for how many rules were searched.",
        "Redundant": "A rule with fewer items on the left predicts the same at least as well.",
    }


def _oddities(audit: Row, encoded: Encoded) -> list[str]:
    remarks = []
    if encoded.by_size and audit["items"] and audit["min_basket_size"] == audit["max_basket_size"]:
        remarks.append(
            "All baskets have the same size, so none has as many other items as one with a rule's "
            "left side, and no link can show. Set adjust_for=False to compare with all baskets."
        )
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
