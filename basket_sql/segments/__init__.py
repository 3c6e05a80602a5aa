"""What sets each segment apart."""

from basket_sql.segments.segments import Segments

__all__ = ["Segments"]
