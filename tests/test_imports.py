"""What ruff leaves unchecked: its rule on private imports skips those within one package."""

import ast
from pathlib import Path

import basket_sql


def test_no_module_imports_a_private_name():
    private = [
        f"{file.name}: {alias.name}"
        for file in Path(basket_sql.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name.startswith("_") and not alias.name.endswith("__")
    ]
    assert private == []
