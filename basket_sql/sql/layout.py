"""Indent SQL for reading. Only white space changes, so the meaning cannot."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import sqlglot

_WIDTH = 100
_SHORT_QUERY = 60
_INDENT = "  "
_CLOSER_OF = {"(": ")", "[": "]", "case": "end"}
_JOIN_WORDS = {"left", "right", "full", "inner", "cross", "outer", "semi", "anti"}
_SET_WORDS = {"union", "except", "intersect"}
_CLAUSE_WORDS = {
    *("with", "select", "from", "join", "where", "group by", "having", "window", "order by"),
    *("limit", "values", *_JOIN_WORDS, *_SET_WORDS),
}
# Where a line that is too long may break, loosest binding first.
_BREAKS = [
    {"when", "else"}, {","}, {"on"}, {"or"}, {"and"}, {"then"}, {"order by", "rows"},
    {"=", "<", ">", "<=", ">=", "<>"}, {"||"}, {"+", "-"}, {"/", "*"},
]  # fmt: skip


@dataclass
class _Node:
    """A token or, with a `closer`, a bracket and what it holds."""

    text: str
    is_spaced: bool
    comment: str
    inside: list["_Node"] = field(default_factory=list)
    closer: "_Node | None" = None

    def __post_init__(self) -> None:
        self.word = self.text.lower()

    @property
    def is_query(self) -> bool:
        return bool(self.inside) and self.inside[0].word in ("with", "select", "from", "values")


def lay_out(sql: str, dialect: str, renamed: Mapping[str, str]) -> str:
    """One query, a clause a line, with the names in `renamed` replaced."""
    return "\n".join(_query(_parse(sql, dialect, renamed), ""))


def _parse(sql: str, dialect: str, renamed: Mapping[str, str]) -> list[_Node]:
    open_nodes, end = [_Node("", False, "")], 0
    for token in sqlglot.tokenize(sql, dialect):
        if token.start < end:  # Spark's 1L comes as three tokens in one place.
            continue
        gap, text, end = sql[end : token.start], sql[token.start : token.end + 1], token.end + 1
        comment = "\n".join(line.strip() for line in gap.splitlines() if line.strip())
        node = _Node(renamed.get(text, text), bool(gap), comment)
        siblings = open_nodes[-1].inside
        before = siblings[-1].word if siblings else ""
        if before.endswith("'") and text.startswith("'"):
            # Two strings are one only across a line break.
            siblings[-1].text += gap + text
            continue
        is_name = before in (".", "as") and text.isalpha()
        if node.word == _CLOSER_OF.get(open_nodes[-1].word) and not is_name:
            open_nodes.pop().closer = node
            continue
        siblings.append(node)
        if node.word in _CLOSER_OF and not is_name:
            open_nodes.append(node)
    return open_nodes[0].inside


def _flat(nodes: list[_Node], room: int) -> str | None:
    """The nodes on one line, or None if they need more room or hold a comment or a long query."""
    line = ""
    for node in nodes:
        if node.comment and line:
            return None
        line += " " * (node.is_spaced and bool(line) and node.text != ",") + node.text
        if node.closer:
            left = room - len(line)
            inside = _flat(node.inside, min(left, _SHORT_QUERY) if node.is_query else left)
            if inside is None or (node.inside and node.inside[0].comment):
                return None
            line += (f" {inside} " if node.word == "case" else inside) + node.closer.text
        if len(line) > room:
            return None
    return line


def _query(nodes: list[_Node], indent: str) -> Iterator[str]:
    for clause in _clauses(nodes):
        keyword, *body = clause
        if keyword.word == "with":
            for number, cte in enumerate(_split(clause, {","})):
                yield from [""] * (number > 0)
                yield from _lines(cte, indent)
            yield ""
        elif (
            keyword.word in ("select", "group by", "order by", "values")
            and _flat(clause, _WIDTH - len(indent)) is None
        ):
            words = 2 if body[0].word == "distinct" else 1
            yield from _lines(clause[:words], indent)
            for column in _split(clause[words:], {","}):
                yield from _lines(column, indent + _INDENT)
        else:
            yield from _lines(clause, indent)


def _clauses(nodes: list[_Node]) -> list[list[_Node]]:
    clauses: list[list[_Node]] = []
    for place, node in enumerate(nodes):
        before = nodes[place - 1].word if place else ""
        after = nodes[place + 1] if place + 1 < len(nodes) else node
        is_function = node.word in _JOIN_WORDS and after.text == "("
        goes_on = before in (".", "as", *_JOIN_WORDS) or (before, node.word) == ("distinct", "from")
        if not clauses or (node.word in _CLAUSE_WORDS and not is_function and not goes_on):
            clauses.append([])
        clauses[-1].append(node)
    return clauses


def _split(nodes: list[_Node], words: set[str]) -> list[list[_Node]]:
    """Cut after commas, and before other words."""
    parts = [[nodes[0]]]
    for before, node in pairwise(nodes):
        is_cut = before.text == "," if "," in words else node.word in words and node.is_spaced
        if is_cut and not (node.word == "and" and parts[-1][-2:][0].word == "between"):
            parts.append([])
        parts[-1].append(node)
    return parts


def _lines(nodes: list[_Node], indent: str, hanging: str = _INDENT) -> Iterator[str]:
    """An expression or clause. If it must be cut, its later parts are indented by `hanging`."""
    if (line := _flat(nodes, _WIDTH - len(indent))) is not None:
        yield from _comment(nodes[0], indent)
        yield indent + line
        return
    for words in _BREAKS:
        first, *rest = _split(nodes, words)
        if rest:
            yield from _lines(first, indent)
            for part in rest:
                yield from _lines(part, indent + hanging)
            return
    line = ""
    for place, node in enumerate(nodes):
        if node.comment:
            yield from [indent + line] * bool(line)
            yield from _comment(node, indent)
            line = ""
        line += " " * (node.is_spaced and bool(line) and node.text != ",")
        whole = _flat([node], _WIDTH - len(indent + line) - (len(nodes) - place - 1))
        if whole is not None or not node.closer or not node.inside:
            line += whole or node.text + (node.closer.text if node.closer else "")
            continue
        yield indent + line + node.text
        deeper = indent + _INDENT
        yield from _query(node.inside, deeper) if node.is_query else _lines(node.inside, deeper, "")
        line = node.closer.text
    yield indent + line


def _comment(node: _Node, indent: str) -> Iterator[str]:
    return (indent + line for line in node.comment.splitlines())
