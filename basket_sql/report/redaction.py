"""Keep credentials out of the SQL and notices that a report quotes."""

import re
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


def redacted(text: str) -> str:
    """The text without passwords, tokens or the name of the user's home folder."""
    for pattern, replacement in _HIDDEN:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return re.sub(rf"(?<=['\"]){re.escape(str(Path.home()))}(?=[/\\])", "~", text)
