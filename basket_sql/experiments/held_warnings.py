"""Keep scikit-learn's threads away from the program's warning filters.

scikit-learn empties and refills the filters around each job. They are global, so threads that do
so at once lose the program's filters, and warn about each other's empty list.
"""

import sys
import threading
import warnings
from contextlib import ExitStack, nullcontext
from inspect import getattr_static
from typing import Any

_FALSE_ALARM = "`sklearn.utils.parallel.delayed` should be used with"


class _Holder:
    """Collects warnings under filters that may be lost, then gives them under the program's own.

    The first thread in sets the filters aside, and the last one out puts them back.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._users = 0
        self._hold = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._caught = self._hold.enter_context(warnings.catch_warnings(record=True))
                warnings.resetwarnings()
                warnings.simplefilter("always")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._hold.close()
                _give(self._caught)


def _give(caught: list[warnings.WarningMessage]) -> None:
    caught = [each for each in caught if not str(each.message).startswith(_FALSE_ALARM)]
    if not caught:
        return
    # A filter may name the module that warns, which a caught warning knows only by its file.
    modules = {
        getattr_static(module, "__file__", None): name
        for name, module in sys.modules.copy().items()
    }
    given: dict[Any, Any] = {}
    for each in caught:
        module = modules.get(each.filename, each.filename)
        warnings.warn_explicit(
            each.message, each.category, each.filename, each.lineno, module, given
        )


# Free-threaded Python gives each thread its own filters.
HELD_WARNINGS = nullcontext() if getattr(sys.flags, "context_aware_warnings", False) else _Holder()
