"""What sets each segment apart."""

from basket_sql.segments.analysis import Segments

__all__ = ["Segments"]
