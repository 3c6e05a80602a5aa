"""Messages in the macros show values as Python does."""

import pytest

from basket_sql.sql.macros import load_macros


@pytest.mark.parametrize(
    "value",
    ["tea", "", "it's", "'a' \"b\"", "a\\b\n\t", 2, -0.5, True, None, [], ["a", [1]], {"a": [3]}],
)
def test_a_value_is_shown_as_its_repr(value):
    assert load_macros("duckdb")._shown(value) == repr(value)


@pytest.mark.parametrize("number", [0, 999, 1000, -123456, 1234567.125, 0.00025, 1e20, 2.5e-7])
def test_thousands_are_separated_by_commas(number):
    assert load_macros("duckdb")._thousands(number) == f"{number:,}"
