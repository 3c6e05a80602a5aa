"""Load the macros in queries/, supplying the little that they use of dbt."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import jinja2
import jinja2.ext
from jinja2.bccache import Bucket

from basket_sql.core.errors import BasketSQLError, InputError, LimitError

Macro = Callable[..., Any]

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it beside the package.
QUERIES = next(
    folder / "queries"
    for folder in (_PACKAGE, _PACKAGE.parent)
    if (folder / "queries" / "dbt_project.yml").exists()
)
_FOLDERS = ("macros", "python_only")
_DEFINITION = re.compile(r"{%-?\s*macro\s+(\w+)")
# A comment that says what a row is, and the head of the macro below it.
_ROW_NOTE = re.compile(r"{#\s*((?:A|One) row[ :][^#]*?)\s*#}\n({% macro [^%]*)-%}")

# In Python a plan is an object, and these macros of plan.sql are its methods.
_PLAN_METHODS: dict[str, Macro] = {
    "_step": lambda plan, name, sql: plan.step(name, sql),
    "_row_count": lambda plan, relation: plan.row_count(relation),
    "_fetch": lambda plan, sql: plan.fetch(sql),
    "_release": lambda plan, relations: plan.release(relations),
    "_column_names": lambda plan, source: plan.column_names(source),
}


class _Return(Exception):
    """Carries the value of dbt's `return` out of a macro."""


def _return(value: Any) -> NoReturn:
    raise _Return(value)


def _refuse(error: type[BasketSQLError], message: str) -> NoReturn:
    raise error(" ".join(message.split()))


def _returning(macro: Macro) -> Macro:
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return macro(*args, **kwargs)
        except _Return as returned:
            return returned.args[0]

    return call


def _with_row_notes(text: str) -> str:
    """Have each SELECT begin with its macro's comment, for those who read `Result.sql`."""

    def note(found: re.Match[str]) -> str:
        lines = found[1].split("\n\n")[0].splitlines()
        comment = "".join(f"-- {line.strip()}\n" for line in lines)
        return f"{found[0]}{{{{ {comment!r} -}}}}"

    return _ROW_NOTE.sub(note, text)


class _OptionalCache(jinja2.BytecodeCache):
    """Compiled macros in the temporary folder, which may be full, gone or another user's."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, RuntimeError):
            jinja2.FileSystemBytecodeCache().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, RuntimeError):
            jinja2.FileSystemBytecodeCache().dump_bytecode(bucket)


class Macros:
    """The `basket_sql` namespace for one dialect. A file is compiled when it is first needed."""

    def __init__(self, dialect: str, overrides: str | Path | None = None) -> None:
        if overrides is not None and not Path(overrides).is_dir():
            raise InputError(f"There is no folder {str(overrides)!r} to take macros from.")
        self._engine_name = dialect
        files = [file for folder in _FOLDERS for file in sorted((QUERIES / folder).rglob("*.sql"))]
        theirs = [] if overrides is None else sorted(Path(overrides).rglob("*.sql"))
        sources = {str(file): file.read_text(encoding="utf-8") for file in files + theirs}
        self._overridden = {
            name for file in theirs for name in _DEFINITION.findall(sources[str(file)])
        }
        self._file_of = {
            name: file for file, text in sources.items() for name in _DEFINITION.findall(text)
        }
        self._environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(lambda file: _with_row_notes(sources[file])),
            extensions=[jinja2.ext.do, jinja2.ext.loopcontrols],
            undefined=jinja2.StrictUndefined,
            bytecode_cache=_OptionalCache(),
        )
        self._environment.globals.update(
            {
                "basket_sql": self,
                "return": _return,
                "adapter": SimpleNamespace(dispatch=self._dispatch),
                "exceptions": SimpleNamespace(raise_compiler_error=partial(_refuse, InputError)),
            }
        )
        vars(self).update(_PLAN_METHODS, _too_large=partial(_refuse, LimitError))

    def __getattr__(self, name: str) -> Macro:
        if name not in self._file_of:
            raise AttributeError(f"There is no macro {name!r}.")
        file = self._file_of[name]
        template = self._environment.get_template(file)
        # A template's module would hide the macros whose names begin with an underscore.
        context = template.new_context()
        list(template.root_render_func(context))
        for defined, macro in context.vars.items():
            if self._file_of.get(defined) == file:
                vars(self).setdefault(defined, _returning(macro))
        loaded: Macro = vars(self)[name]
        return loaded

    def __dir__(self) -> list[str]:
        return list(self._file_of)

    def _dispatch(self, name: str, _package: str) -> Macro:
        """As in dbt, any macro of the user's comes before ours, and then the engine's own."""
        specific, default = f"{self._engine_name}__{name}", f"default__{name}"
        known = self._overridden if default in self._overridden else self._file_of
        macro: Macro = getattr(self, specific if specific in known else default)
        return macro


_built_in = cache(Macros)


def load_macros(dialect: str, overrides: str | Path | None = None) -> Macros:
    """The macros for a dialect; those defined in the folder `overrides` replace ours."""
    return _built_in(dialect) if overrides is None else Macros(dialect, overrides)
