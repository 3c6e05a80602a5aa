"""Make a command's options from their declaration."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import Field, fields
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import click

from basket_sql.options.declaration import Declaration

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def stack(*decorators: Decorator) -> Decorator:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def options_of(
    declaration: type[Declaration], without: Collection[str] = (), **special: dict[str, Any]
) -> Decorator:
    """One option per field. `special` holds further arguments of `click.option`, by field."""
    return stack(
        *(
            decorator
            for field in fields(declaration)
            if field.name not in without
            for decorator in _options(field, special.get(field.name, {}))
        )
    )


def _options(field: "Field[Any]", special: dict[str, Any]) -> Iterator[Decorator]:
    """An option's default is always None, so that the real one stands only in Python."""
    is_union = get_origin(field.type) in (Union, UnionType)
    types = [
        each
        for each in (get_args(field.type) if is_union else [field.type])
        if each is not NoneType
    ]
    name = field.name.replace("_", "-")
    flags, settings = field.metadata["flags"] or f"--{name}", dict(field.metadata)
    if types == [bool]:
        flags = field.metadata["flags"] or f"--{name}/--no-{name}"
    elif types in ([int], [float]):
        settings |= {"type": types[0], "metavar": settings["metavar"] or "N"}
    elif get_origin(types[0]) is Literal:
        settings["type"] = click.Choice(get_args(types[0]))
    elif any(get_origin(each) is Sequence for each in types):
        settings |= {"multiple": True, "help": f"{settings['help']} May be repeated."}
    if field.default not in (None, (), False):
        settings["help"] += f"  [default: {field.default}]"
    del settings["flags"]
    yield click.option(*flags.split(), field.name, default=None, **settings | special)
    if Literal[False] in types:
        yield click.option(f"--no-{name}", is_flag=True, default=None, help=f"Use no {flags}.")
