"""The commands on baskets."""

from typing import TYPE_CHECKING, Any

import click

from basket_sql.cli.basket_options import basket_options, rule_options, search_options
from basket_sql.cli.common import emits_result, turned_off
from basket_sql.options.sources import Options

if TYPE_CHECKING:
    from basket_sql.baskets import Baskets
    from basket_sql.output.result import Result


def open_baskets(source: str, **options: Any) -> tuple["Baskets", dict[str, Any]]:
    """The baskets that a command's options describe, and the options left for the method."""
    from inspect import signature

    from basket_sql.baskets import Baskets

    options = turned_off(options)
    if options.get("max_consequent") == 0:
        options["max_consequent"] = None
    for_class = options.keys() & {*signature(Baskets).parameters, *vars(Options())}
    return Baskets(source, **{name: options.pop(name) for name in for_class}), options


@click.command()
@basket_options
@rule_options
@emits_result
def rules(**options: Any) -> "Result":
    """Find what sells together, as association rules.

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
    """Say what was read, what was dropped and what looks odd.

    SOURCE is a file or glob or, with --db, a table or a SELECT.
    """
    baskets, _ = open_baskets(**options)
    return baskets.summary()
