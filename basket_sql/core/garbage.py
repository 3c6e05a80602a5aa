"""Keep Python's garbage collector out of the way of work that makes many objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def garbage_collection_paused() -> Iterator[None]:
    """The collector would walk the new lists again and again while they are being made."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # Files the lists under the oldest generation without a walk.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
