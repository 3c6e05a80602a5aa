"""The `basket-sql` command. Its modules import an analysis only when a command runs."""

from typing import Any

import click

from basket_sql.cli import baskets
from basket_sql.cli.offers import offers
from basket_sql.cli.segments import segments
from basket_sql.errors import BasketSQLError


class _BadInput(click.ClickException):
    exit_code = 2


class _Group(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BasketSQLError as error:
            raise _BadInput(str(error)) from None


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="basket-sql")
def main() -> None:
    """What sells together, what sets a segment apart, and which coupon to send to whom."""


main.add_command(baskets.rules)
main.add_command(baskets.itemsets)
main.add_command(baskets.summary)
main.add_command(offers)
main.add_command(segments)
