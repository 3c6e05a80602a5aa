"""Options and output that all commands share."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from basket_sql.cli.console import reporting
from basket_sql.cli.declared import Command, options_of, stack
from basket_sql.options.sources import Options

if TYPE_CHECKING:
    from basket_sql.output.result import Result

_ROWS_ON_TERMINAL = 30


def _start_reporting(context: click.Context, _option: click.Parameter, quiet: bool) -> None:
    context.meta["command"] = context.command
    context.find_root().with_resource(reporting(context.command, quiet=quiet))


source_options = stack(
    options_of(Options),
    click.option(
        "-q",
        "--quiet",
        is_flag=True,
        expose_value=False,
        callback=_start_reporting,
        help="Print no notices and no progress.",
    ),
)


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that defaults stand once, in the Python interface."""
    return {name: value for name, value in options.items() if value not in (None, ())}


def check_output(output: str, options: dict[str, Any]) -> None:
    """Refuse, before any work, a file that cannot be written or that the command reads."""
    from basket_sql.core.destinations import check_destination
    from basket_sql.sources.files import matching_paths

    sources = [options["source"]] if "source" in options else options["sources"]
    check_destination(
        Path(output), [path for each in sources if each for path in matching_paths(each)]
    )


def emits_result(command: Callable[..., "Result"]) -> Command:
    """Add the output options to a command that returns a result, and send the result there."""

    @click.option(
        "-o",
        "--output",
        metavar="FILE",
        help="Write a .csv, .tsv, .parquet, .json, .jsonl or .xlsx file.",
    )
    @click.option("--to-table", metavar="NAME", help="Store the result in the database of --db.")
    @click.option("--replace", is_flag=True, help="Let --to-table write over a table.")
    @click.option("--sql", is_flag=True, help="Print the SQL that ran, instead of the rows.")
    @click.option("--plot", metavar="FILE", help="Draw a .png, .svg or .pdf, instead of the rows.")
    @click.option("--chart", metavar="KIND", help="Which chart --plot draws, as in network.")
    @wraps(command)
    def run(
        output: str | None, to_table: str | None, replace: bool, sql: bool, **options: Any
    ) -> None:
        from basket_sql.output.display import as_text
        from basket_sql.output.files import format_of, write_csv

        if output and output != "-":
            format_of(Path(output))
            check_output(output, options)
        if to_table and not options.get("con"):
            raise click.UsageError("--to-table needs a database. Give one with --db.")
        if replace and not to_table:
            raise click.UsageError("--replace goes with --to-table.")
        plot, chart = options.pop("plot"), options.pop("chart")
        if plot:
            check_output(plot, options)
        elif chart:
            raise click.UsageError("--chart goes with --plot.")

        result = command(**given(**options))
        if plot:
            from basket_sql.output import plots

            plots.save(result, Path(plot), chart)
        if to_table:
            result.to_table(to_table, replace=replace)
        if output and output != "-":
            result.write(output)
        is_printed = not (output or to_table or plot)
        if sql or (is_printed and sys.stdout.isatty()):
            text = result.sql if sql else as_text(result, _ROWS_ON_TERMINAL)
            # Progress would share the line, so it ends first.
            click.get_current_context().find_root().close()
            click.echo(text)
        elif is_printed or output == "-":
            write_csv(result, sys.stdout.buffer)

    return run
