"""Read a skops file as inert records, without importing or building any type that it names."""

import io
import json
import zipfile
from types import SimpleNamespace
from typing import Any

from basket_sql.portable.archive import read_array


class Record(SimpleNamespace):
    """An object's attributes, its class's name as `kind`, and its constructor's `arguments`."""


def kind_of(value: Any) -> str:
    """The name of the class of an object, or of the object that a record stands for."""
    return str(value.kind) if isinstance(value, Record) else type(value).__name__


def records(packed: bytes) -> Any:
    """The file's contents, with a list for every sequence and a `Record` for every object."""
    seen: dict[int, Any] = {}

    def read(node: Any) -> Any:
        if isinstance(node, list):
            return [read(each) for each in node]
        if not isinstance(node, dict):
            return node
        if "__loader__" not in node or isinstance(node["__loader__"], dict):
            return {name: read(each) for name, each in node.items()}
        if "__id__" not in node:
            return build(node)
        # skops too takes the first of the nodes that share an id.
        if node["__id__"] not in seen:
            seen[node["__id__"]] = build(node)
        return seen[node["__id__"]]

    def build(node: dict[str, Any]) -> Any:
        loader = node["__loader__"]
        if loader == "JsonNode":
            return json.loads(node["content"])
        if loader == "NdArrayNode" and node["type"] == "numpy":
            return read_array(archive, node["file"])[()]
        content = read(node.get("content"))
        if loader in ("DictNode", "ListNode", "TupleNode", "SetNode", "NdArrayNode"):
            return content
        attributes = content if isinstance(content, dict) else {"content": content}
        arguments = read(node.get("__reduce__", {}).get("args"))
        kind = "Tree" if loader == "TreeNode" else node["__class__"]
        return Record(**attributes | {"kind": kind, "arguments": arguments})

    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return read(json.loads(archive.read("schema.json")))
