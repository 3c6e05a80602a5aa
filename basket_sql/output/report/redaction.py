"""Keep credentials and cells of the data out of the SQL and notices that a report quotes."""

import ast
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

_SECRET = r"(?:password|passwd|pwd|secret|token|credential|api_?key|access_?key|account_?key)"
_HIDDEN = [
    # In a URL: the user and password, and the query, which may be a signature.
    (r"(://)[^\s'\"/]*:[^\s'\"]*@|(://)[^\s'\"/]+@", r"\1\2***@"),
    (r"(://[^\s'\"?]*\?)[^\s'\"]+", r"\1***"),
    # A setting: password=x, password=''x y'' inside a literal, or password := 'x y'.
    (
        rf"({_SECRET}\w{{0,20}}\s*(?::=|=>|=)\s*)(?:''.+?''|'(?:[^']|'')*'|\"[^\"]*\"|{{[^}}]*}}|[^\s';]+)",
        r"\1***",
    ),
]
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# A setting, such as layout='onehot', is no cell. A condition for where= may hold one.
_SETTING_OR_QUOTED = re.compile(
    rf"\b(?!where=)\w+=(?:{_QUOTED}|\[[^\]]*\]|{{[^}}]*}})|(?<!\w)({_QUOTED})"
)


def without_cells(notice: str, names: Container[str]) -> str:
    """The notice with everything that it quotes left out, but for these names.

    Notices are written for whoever holds the data, and may quote any cell or line of it.
    """

    def hide(found: re.Match[str]) -> str:
        with suppress(SyntaxError, ValueError):
            if not found[1] or ast.literal_eval(found[1]) in names:
                return found[0]
        return "(hidden)"

    return _SETTING_OR_QUOTED.sub(hide, notice)


def column_names(queries: Iterable[str]) -> set[str]:
    """The names that these queries quote, outside their comments and text literals."""
    pattern = r"""--.*|'[^']*'|"([^"]*)"|`([^`]*)`"""
    return {a or b for query in queries for a, b in re.findall(pattern, query)}


def redacted(text: str) -> str:
    """The text without passwords, tokens or the name of the user's home folder."""
    for pattern, replacement in _HIDDEN:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return re.sub(rf"(?<=['\"]){re.escape(str(Path.home()))}(?=[/\\])", "~", text)
