"""Notices and progress, as standard logging."""

import logging

# Warnings, so that Python prints them to standard error unless the program says otherwise.
notices = logging.getLogger("basket_sql.notices")
# One debug record as each step starts.
progress = logging.getLogger("basket_sql.progress")
