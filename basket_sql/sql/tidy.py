"""Tidy what the templates wrote. Only white space changes, so the meaning cannot."""

import re
from collections.abc import Iterator, Mapping

import sqlglot

_WIDTH = 116
_CLAUSE = re.compile(
    r"--|(with|select|from|(\w+ )?join|where|group|having|order|limit|union)\b|\w+ as \("
)
_PLACE_TO_WRAP = re.compile(r"(?<=,) +| +(?=(?:and|or|when|then|else|from|join|on|where|[|+]+) )")


def tidy(sql: str, dialect: str, renamed: Mapping[str, str]) -> str:
    """The query indented, without blank lines, and with the names in `renamed` replaced."""
    masked, hidden, end = "", "", 0
    for token in sqlglot.tokenize(sql, dialect):
        if token.start < end:  # Spark's 1L comes as three tokens in one place.
            continue
        gap, text, end = sql[end : token.start], sql[token.start : token.end + 1], token.end + 1
        # Quoted text is hidden meanwhile, so that its spaces and brackets stay as they are.
        if re.search(r"['\"`$]", text):
            hidden, text = hidden + text, "\0" * len(text)
        masked += gap + renamed.get(text, text)
    masked = masked.replace("(-- ", "(\n-- ")
    lines = (part for line in masked.split("\n") if line.strip() for part in _wrapped(line.strip()))
    characters = iter(hidden)
    return re.sub("\0", lambda _: next(characters), "\n".join(_indented(lines)))


def _wrapped(line: str) -> Iterator[str]:
    while len(line) > _WIDTH and "--" not in line:
        places = [*_PLACE_TO_WRAP.finditer(line)]
        if not places:
            break
        place = next((each for each in reversed(places) if each.start() <= _WIDTH), places[0])
        yield line[: place.start()]
        line = line[place.end() :]
    yield line


def _indented(lines: Iterator[str]) -> Iterator[str]:
    # For each open bracket or CASE: the depth of the line that opened it, and if it holds a query.
    opened = [(-1, True)]
    for line in lines:
        depth, is_query = opened[-1]
        if not re.match(r"\)|end\b", line):
            depth += 2 if is_query and not _CLAUSE.match(line) else 1
        yield "  " * depth + line
        for word in re.findall(r"[()]|\b(?:case|end|select)\b", line.partition("--")[0]):
            if word == "select":
                opened[-1] = (opened[-1][0], True)
            elif word in ("(", "case"):
                opened.append((depth, False))
            elif len(opened) > 1:
                opened.pop()
