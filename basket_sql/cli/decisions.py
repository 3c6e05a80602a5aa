"""The commands that check, compare and act on baskets."""

from typing import TYPE_CHECKING, Any

import click

from basket_sql.cli import basket_options as shared
from basket_sql.cli.baskets import open_baskets
from basket_sql.cli.common import emits_result

if TYPE_CHECKING:
    from basket_sql.output.result import Result

_groups = click.option(
    "--groups", nargs=2, metavar="FIRST SECOND", help="The two groups, if --by makes more."
)


@click.command()
@shared.basket_options
@shared.rule_options
@_groups
@emits_result
def check(**options: Any) -> "Result":
    """See whether one period's rules hold in a later one.

    \b
    basket-sql check orders.csv --by ordered_on --period 2026-04-01
    """
    baskets, settings = open_baskets(**options)
    return baskets.check(**settings)


@click.command()
@shared.basket_options
@shared.sifting_options
@shared.max_consequent
@_groups
@emits_result
def compare(**options: Any) -> "Result":
    """Find the rules that differ most between two groups.

    \b
    basket-sql compare orders.csv --by store --groups Harbour Hill
    """
    baskets, settings = open_baskets(**options)
    return baskets.compare(**settings)


@click.command()
@shared.basket_options
@click.option(
    "--min-expected",
    type=float,
    metavar="N",
    help="Look at pairs that chance would put in this many baskets: 5 by default.",
)
@click.option("--max-lift", type=float, metavar="RATIO", help="The greatest lift, as in 0.5.")
@shared.significance
@shared.focus_options
@emits_result
def substitutes(**options: Any) -> "Result":
    """Find pairs bought together less than chance predicts."""
    baskets, settings = open_baskets(**options)
    return baskets.substitutes(**settings)


@click.command()
@shared.basket_options
@click.option(
    "--support",
    "supports",
    type=float,
    metavar="SHARE",
    multiple=True,
    help="A support to try; may be repeated.",
)
@shared.max_itemsets
@emits_result
def preview(**options: Any) -> "Result":
    """Count the items and pairs that each support would give."""
    baskets, settings = open_baskets(**options)
    return baskets.preview(**settings)


@click.command()
@shared.basket_options
@click.option("--cart", metavar="ITEM", multiple=True, help="An item in the cart; may be repeated.")
@click.option("--carts", metavar="SOURCE", help="Many carts, with the same columns as SOURCE.")
@shared.sifting_options
@shared.rank_by
@emits_result
def recommend(cart: tuple[str, ...] = (), carts: str | None = None, **options: Any) -> "Result":
    """Suggest items for carts, from the baskets in SOURCE.

    \b
    basket-sql recommend orders.csv --cart pasta --cart beer --top-k 3
    """
    if bool(cart) == bool(carts):
        raise click.UsageError("Give either --cart, once for each item, or --carts with a file.")
    baskets, settings = open_baskets(**options)
    return baskets.recommend(carts or cart, **settings)


@click.command()
@shared.basket_options
@click.option("--holdout", type=float, metavar="SHARE", help="The baskets to test on: 0.2.")
@click.option("--seed", type=int, help="Which baskets and items are drawn.")
@shared.sifting_options
@shared.rank_by
@emits_result
def evaluate(**options: Any) -> "Result":
    """Score recommendations beside best sellers. Uses held-out baskets."""
    baskets, settings = open_baskets(**options)
    return baskets.evaluate(**settings)
