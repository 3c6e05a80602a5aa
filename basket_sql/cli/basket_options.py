"""The options of the commands on baskets."""

from collections.abc import Callable

import click

from basket_sql.cli.common import source_options
from basket_sql.cli.declared import Command, stack
from basket_sql.cli.segments import parse_bins


def _repeated(*names: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, metavar=metavar, multiple=True, help=f"{help}; may be repeated.")


_line_options = stack(
    click.argument("source"),
    click.option(
        "--basket",
        metavar="COLUMN",
        multiple=True,
        help="The basket's id; repeat for a key of several columns.",
    ),
    _repeated("--item", metavar="COLUMN", help="The item"),
    click.option("--no-item", is_flag=True, default=None, help="Mine the attributes alone."),
    click.option(
        "--layout",
        type=click.Choice(["long", "rows", "onehot"]),
        help="One row per line (the default), one row per basket, or one column per item.",
    ),
    click.option("--sep", metavar="TEXT", help="Split the item column at this text."),
    click.option("--where", metavar="SQL", help="Keep only the lines that meet this condition."),
    click.option("--quantity", metavar="COLUMN", help="Lines with 0 or less here are no purchase."),
    click.option("--no-quantity", is_flag=True, default=None, help="Use no quantity column."),
    click.option(
        "--ignore",
        metavar="ITEM",
        multiple=True,
        help="A placeholder to leave out; may be repeated.",
    ),
    click.option(
        "--fold-case",
        is_flag=True,
        default=None,
        help="Count items that differ only in case as one.",
    ),
    _repeated(
        "--order-field",
        "order_fields",
        metavar="COLUMN",
        help="A column that stands on one line of a basket and holds for all",
    ),
    click.option(
        "--no-order-fields", is_flag=True, default=None, help="Take every blank cell as it is."
    ),
)

_detail_options = stack(
    click.option("--customer", metavar="COLUMN", help="Who bought: adds each rule's customers."),
    click.option("--value", metavar="COLUMN", help="A line's revenue or margin, to sum by rule."),
    click.option("--by", metavar="COLUMN", help="Give each store, segment or period its own N."),
    click.option(
        "--period",
        metavar="UNIT|DATE",
        help="For dates in --by: day, week, month, quarter, year, or a date to cut at.",
    ),
    _repeated("--attribute", "attributes", metavar="COLUMN", help="Make items such as age=55+"),
    click.option(
        "--bins",
        metavar="COLUMN=RULE",
        multiple=True,
        callback=parse_bins,
        help="Bin an attribute, as in age=30,50 or ordered_on=month.",
    ),
    click.option("--products", metavar="SOURCE", help="A lookup table of products."),
    click.option("--product-id", metavar="COLUMN", help="The lookup's column of items."),
    click.option("--names", metavar="COLUMN", help="The lookup's column to show for an item."),
    _repeated("--level", metavar="COLUMN", help="The lookup's column to mine at, finest first"),
)

basket_options = stack(_line_options, _detail_options, source_options)

max_itemsets = click.option(
    "--max-itemsets", type=int, metavar="N", help="Refuse a search that finds more."
)

focus_options = stack(
    _repeated("--require", metavar="ITEM", help="Keep rows with any of these items"),
    _repeated("--exclude", metavar="ITEM", help="Drop rows with any of these items"),
    click.option("--top-k", type=int, metavar="N", help="Keep the best N, of each group or cart."),
    max_itemsets,
)

significance = click.option(
    "--significance", type=float, metavar="LEVEL", help="Drop what chance explains, as in 0.05."
)

search_options = stack(
    click.option(
        "--min-support",
        type=float,
        metavar="SHARE",
        help="The least share of baskets, as in 0.01. By default one is chosen.",
    ),
    click.option(
        "--min-count",
        type=int,
        metavar="N",
        help="The least number of baskets, instead of a share.",
    ),
    click.option("--max-len", type=int, metavar="N", help="The most items in an itemset or rule."),
    focus_options,
)

sifting_options = stack(
    search_options,
    click.option(
        "--min-confidence", type=float, metavar="SHARE", help="The least confidence, as in 0.25."
    ),
    click.option("--min-lift", type=float, metavar="RATIO", help="The least lift, as in 1.5."),
    significance,
    click.option(
        "--redundant/--no-redundant",
        default=None,
        help="Whether to keep a rule when a simpler one is as confident.",
    ),
    click.option("--min-customers", type=int, metavar="N", help="The least distinct customers."),
    *(
        _repeated(f"--{verb}-{side}", metavar="ITEM", help=f"As --{verb}, for the {place} side")
        for verb in ("require", "exclude")
        for side, place in {"antecedent": "left", "consequent": "right"}.items()
    ),
    click.option("--max-rules", type=int, metavar="N", help="Refuse a search that finds more."),
)

max_consequent = click.option(
    "--max-consequent",
    type=int,
    metavar="N",
    help="The most items on the right: 1 by default, 0 for any number.",
)

rank_by = click.option("--rank-by", metavar="MEASURE", help="The measure to sort by.")

rule_options = stack(
    sifting_options,
    max_consequent,
    rank_by,
    _repeated("--measure", "measures", metavar="NAME", help="A further measure, or all"),
)
