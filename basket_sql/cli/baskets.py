"""The commands on baskets."""

from typing import TYPE_CHECKING, Any

import click

from basket_sql.cli.common import emits_result, source_options, stack
from basket_sql.options import Options

if TYPE_CHECKING:
    from basket_sql.baskets import Baskets
    from basket_sql.result import Result

basket_options = stack(
    click.argument("source"),
    click.option(
        "--basket",
        metavar="COLUMN",
        multiple=True,
        help="The basket's id; repeat for a key of several columns.",
    ),
    click.option("--item", metavar="COLUMN", help="The item."),
    click.option(
        "--layout",
        type=click.Choice(["long", "rows", "onehot"]),
        help="A line a row (the default), a basket a row, or a column an item.",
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
    source_options,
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
    click.option("--max-itemsets", type=int, metavar="N", help="Refuse a search that finds more."),
)

rule_options = stack(
    search_options,
    click.option(
        "--min-confidence", type=float, metavar="SHARE", help="The least confidence, as in 0.25."
    ),
    click.option("--min-lift", type=float, metavar="RATIO", help="The least lift, as in 1.5."),
    click.option(
        "--max-consequent",
        type=int,
        metavar="N",
        help="The most items on the right: 1 by default, 0 for any number.",
    ),
    click.option("--max-rules", type=int, metavar="N", help="Refuse a search that finds more."),
)


def open_baskets(source: str, **options: Any) -> tuple["Baskets", dict[str, Any]]:
    """The baskets that a command's options describe, and the options left for the method."""
    from inspect import signature

    from basket_sql.baskets import Baskets

    if options.pop("no_quantity", False):
        options["quantity"] = False
    if options.get("max_consequent") == 0:
        options["max_consequent"] = None
    for_class = options.keys() & {*signature(Baskets).parameters, *Options.__optional_keys__}
    return Baskets(source, **{name: options.pop(name) for name in for_class}), options


@click.command()
@basket_options
@rule_options
@emits_result
def rules(**options: Any) -> "Result":
    """Find what sells together, as rules with support, confidence and lift.

    SOURCE is a file or glob or, with --db, a table or a SELECT.

    \b
    basket-sql rules orders.csv --basket order_id --item product --min-support 0.01
    """
    baskets, settings = open_baskets(**options)
    return baskets.rules(**settings)


@click.command()
@basket_options
@search_options
@click.option(
    "--kind",
    type=click.Choice(["all", "closed", "maximal", "generators"]),
    help="Which itemsets to keep: all by default.",
)
@emits_result
def itemsets(**options: Any) -> "Result":
    """Find the sets of items that many baskets hold.

    SOURCE is a file or glob or, with --db, a table or a SELECT.
    """
    baskets, settings = open_baskets(**options)
    return baskets.itemsets(**settings)


@click.command()
@basket_options
@emits_result
def summary(**options: Any) -> "Result":
    """Count baskets, items and lines, and say what was dropped or looks odd.

    SOURCE is a file or glob or, with --db, a table or a SELECT.
    """
    baskets, _ = open_baskets(**options)
    return baskets.summary()
