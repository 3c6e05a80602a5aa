"""Options and output that all commands share."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from basket_sql.result import Result

Command = Callable[..., Any]


def stack(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


# One for each key of basket_sql.options.Options.
source_options = stack(
    click.option("--db", "con", metavar="DATABASE", help="A DuckDB file or PostgreSQL URL."),
    click.option("--memory-limit", metavar="SIZE", help="Bound the embedded engine, as in 2GB."),
    click.option("--threads", type=int, help="Threads for the embedded engine."),
    click.option("--macros", metavar="FOLDER", help="A folder of macros that replace ours."),
)


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that defaults stand once, in the Python interface."""
    return {name: value for name, value in options.items() if value not in (None, ())}


def emits_result(command: Callable[..., "Result"]) -> Command:
    """Add the output options to a command that returns a result, and send the result there."""

    @click.option(
        "-o", "--output", metavar="FILE", help="Write a file; the extension sets the format."
    )
    @wraps(command)
    def run(output: str | None, **options: Any) -> None:
        from basket_sql.outputs import write_csv

        result = command(**given(**options))
        if output:
            result.write(output)
        elif sys.stdout.isatty():
            click.echo(repr(result))
        else:
            write_csv(result, sys.stdout.buffer)

    return run
