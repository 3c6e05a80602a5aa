"""Tell from a source's headers which columns hold the basket, the item and the quantity."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Role = Literal["basket", "item", "numbered item", "quantity", "index"]

_ID = "(id|no|nr|num|number|key|code)?"
# For each role, patterns from the plainest down. The first that fits any header decides.
_PATTERNS: dict[Role, list[str]] = {
    "basket": [
        f"(basket|order|transaction|trans|txn|invoice|receipt|ticket|bill|cart){_ID}|tid",
    ],
    "item": [
        f"(item|product|article|sku)(s|name|names|description|{_ID})|stockcode",
        "description|upc|ean|barcode",
    ],
    "numbered item": [r"(item|product|article|sku|col|column)\d+"],
    "quantity": [
        "(order|item|line|sales?|product)?(quantity|qty)(ordered|sold|purchased)?"
        "|menge|quantite|cantidad|quantita|quantidade",
    ],
    "index": [r"id|index|row|unnamed\d+"],
}


def plainly_named(role: Role, columns: Iterable[str]) -> list[str]:
    """The columns whose headers claim a role, whatever their case, accents and punctuation."""
    bare = {
        column: re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", column)).lower()
        for column in columns
    }
    for pattern in _PATTERNS[role]:
        if found := [column for column, name in bare.items() if re.fullmatch(pattern, name)]:
            return found
    return []
