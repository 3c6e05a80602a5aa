"""What sells together."""

from basket_sql.baskets.baskets import Baskets

__all__ = ["Baskets"]
