import pandas as pd
import pytest

import basket_sql as bs

LINES = pd.DataFrame({"basket": 1, "item": ["jam", "tea"], "amount": [3, 4], "cost": 1})


@pytest.mark.parametrize(
    ("value", "expected"),
    [("AMOUNT", 7), ("-amount", -7), ("amount - cost", 5), ("amount / 2 / cost", 3.5)],
)
def test_an_expression_is_not_taken_for_a_column_with_a_like_name(value, expected):
    lines = LINES.assign(amount_cost=100)
    rules = bs.Baskets(lines, value=value).rules(min_count=1).df()
    assert list(rules["value"]) == [expected] * 2
