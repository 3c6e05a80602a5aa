"""Tell from a source's headers which columns hold the basket and the item."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Role = Literal["basket", "item", "numbered item", "index"]

_ID = "(id|no|nr|num|number|key|code)?"
# For each role, patterns from the plainest down. The first that fits any header decides.
_PATTERNS: dict[Role, list[str]] = {
    "basket": [
        f"(basket|order|transaction|trans|txn|invoice|receipt|ticket|bill|cart){_ID}|tid",
    ],
    "item": [
        "lineitemname",
        f"(item|product|article|sku)(s|name|names|description|{_ID})|stockcode",
        "description|upc|ean|barcode",
    ],
    "numbered item": [r"(product|line)?(item|product|article|sku|col|column)\d+(name)?"],
    "index": [r"id|index|row|unnamed\d+"],
}


def plainly_named(role: Role, columns: Iterable[str]) -> list[str]:
    """The columns whose headers claim a role, whatever their case, accents and punctuation."""
    bare = {
        column: re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", column)).lower()
        for column in columns
    }
    # Shopify calls an order's id its Name, beside a Receipt Number that is mostly empty.
    is_shopify = role == "basket" and any(name.lower().startswith("lineitem ") for name in bare)
    for pattern in ["name"] * is_shopify + _PATTERNS[role]:
        if found := [column for column, name in bare.items() if re.fullmatch(pattern, name)]:
            return found
    return []
