"""Declare options, from which signatures are checked and help texts and docs are made."""

from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields
from functools import wraps
from inspect import cleandoc, signature
from textwrap import fill
from typing import Any, ParamSpec, Self, TypeVar

from basket_sql.core.errors import InputError, unknown

P = ParamSpec("P")
T = TypeVar("T")


class UnknownOptionError(InputError, TypeError):
    """A keyword that the method does not take."""


def option(
    default: Any, help: str, *, metavar: str | None = None, flags: str = "", off: str = ""
) -> Any:
    """A field of a `Declaration`.

    `flags` names it on the command line, if not as in Python. `off` says what False means for an
    option that otherwise takes a value, which gives the command a flag such as --no-quantity.
    """
    metadata = {"help": help, "metavar": metavar, "flags": flags, "off": off}
    return field(default=default, metadata=metadata)


def described(option: "Field[Any]") -> str:
    """An option's help, as docstrings and macro docs give it."""
    text, off = option.metadata["help"], option.metadata["off"]
    return f"{text} False means: {off[0].lower()}{off[1:]}" if off else str(text)


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """A set of options, each made by `option`."""

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        """These options from among a method's arguments, as `locals()` gives them."""
        names = {each.name for each in fields(cls)}
        return cls(**{name: value for name, value in arguments.items() if name in names})


def takes(*declarations: type[Declaration]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Document a method's options, and suggest the nearest name for one that is misspelt."""
    helps = {each.name: described(each) for kind in declarations for each in fields(kind)}

    def decorate(method: Callable[P, T]) -> Callable[P, T]:
        names = [name for name in signature(method).parameters if name != "self"]

        @wraps(method)
        def checked(*args: P.args, **kwargs: P.kwargs) -> T:
            for name in kwargs.keys() - names:
                raise UnknownOptionError(*unknown("option", name, names).args)
            return method(*args, **kwargs)

        lines = [
            fill(f"{name}: {helps[name]}", 96, initial_indent=" " * 4, subsequent_indent=" " * 8)
            for name in names
            if name in helps
        ]
        checked.__doc__ = "\n".join([cleandoc(method.__doc__ or ""), "", "Args:", *lines])
        vars(checked)["declarations"] = declarations
        return checked

    return decorate
