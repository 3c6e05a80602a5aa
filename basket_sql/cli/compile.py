"""The `compile` commands: each takes the options of the command that it is named for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from basket_sql.cli import baskets, decisions
from basket_sql.cli.common import given, turned_off, write_script
from basket_sql.cli.offers import offers
from basket_sql.cli.segments import segments
from basket_sql.options.sources import Options

# These need a connection, or a look at the data.
_LEFT_OUT = {
    *vars(Options()).keys() - {"macros", "timezone"},
    *("output", "to_table", "replace", "sql", "plot", "chart", "quiet"),
    *("layout", "max_segments", "table", "values", "max_itemsets", "max_rules"),
    *("significance", "cart"),
}
_BASKET_COMMANDS = [
    *(baskets.rules, baskets.itemsets, decisions.check, decisions.compare),
    *(decisions.substitutes, decisions.preview, decisions.evaluate),
]
_OFFER_TABLES = [
    *("daily", "spend", "sensitivity", "targets"),
    *("profile-features", "portfolio-features", "training-set"),
]
_SCRIPT_OPTIONS = [
    click.Option(
        ["--dialect"],
        type=click.Choice(["duckdb", "postgres", "spark"]),
        help="The engine that will run the script.  [default: duckdb]",
    ),
    click.Option(["--into"], metavar="TABLE", help="End by storing the rows as this new table."),
    click.Option(["-o", "--output"], metavar="FILE", help="Write the script to a file."),
]


@click.group("compile")
def compile_group() -> None:
    """Print an analysis as a SQL script, with no connection.

    A script cannot look at the data, so spell out columns, thresholds, attributes and bins.
    Sources are table names or SELECTs or, for DuckDB, Parquet files.

    \b
    basket-sql compile rules orders --basket order_id --item product \\
        --quantity quantity --min-support 0.01 --max-len 3 --dialect postgres
    """


@compile_group.group("offers")
def compile_offers() -> None:
    """A script for a feature table. Name the portfolio, profile and transcript."""


def _emit(table: str, output: str | None, **options: Any) -> None:
    from basket_sql.scripts.compiler import OTHER_SOURCES, compile

    context = click.get_current_context()
    context.meta["command"] = context.command
    options = turned_off(given(**options))
    sources = [options.pop("source")] if "source" in options else options.pop("sources", ())
    if options.get("max_consequent") == 0:
        options["max_consequent"] = None
    script = compile(table, *sources, **options)
    if not output or output == "-":
        click.echo(script, nl=False)
        return
    sources = [*sources, *(options[name] for name in OTHER_SOURCES if name in options)]
    write_script(script, Path(output), sources)


def _mirror(
    group: click.Group, command: click.Command, table: str | None, *own: click.Option
) -> None:
    """Add a command that compiles `table` or, if that is None, the one that --table names."""
    callback: Callable[..., None] = partial(_emit, table=table) if table else _emit
    shared = [each for each in command.params if each.name not in _LEFT_OUT]
    group.add_command(
        click.Command(
            command.name,
            callback=callback,
            params=[*shared, *own, *_SCRIPT_OPTIONS],
            help=command.get_short_help_str(limit=100),
        )
    )


_lists = click.Option(["--lists"], is_flag=True, default=None, help="The item column holds lists.")
for _command in _BASKET_COMMANDS:
    _mirror(compile_group, _command, _command.name, _lists)
_mirror(
    compile_group,
    decisions.recommend,
    "recommend",
    _lists,
    click.Option(["--cart-quantity"], metavar="COLUMN", help="As --quantity, for the carts."),
    click.Option(
        ["--no-cart-quantity"], is_flag=True, default=None, help="The carts have no such column."
    ),
)
_mirror(
    compile_group,
    segments,
    None,
    click.Option(
        ["--table"],
        type=click.Choice(["divergence", "distribution"]),
        default="divergence",
        show_default=True,
    ),
)
_mirror(compile_offers, offers.commands["summary"], "offer_summary")
for _name in _OFFER_TABLES:
    _mirror(compile_offers, offers.commands[_name], _name.replace("-", "_"))
