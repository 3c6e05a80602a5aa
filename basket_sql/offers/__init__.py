"""Which coupon to send to whom: features in SQL, and models on them."""

from basket_sql.offers.offers import Offers

__all__ = ["Offers"]
