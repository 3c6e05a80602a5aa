"""Check where a file is to go, and put it there whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from basket_sql.errors import InputError


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs under any name."""
    target = path.expanduser().resolve()
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {str(path.parent)!r} to write {path.name!r} in.")
    if target.exists() and not target.is_file():
        raise InputError(f"{str(path)!r} is not a file. Name a file to write.")
    if target.exists() and any(each.exists() and target.samefile(each) for each in inputs):
        raise InputError(f"{str(path)!r} is an input of this analysis. Write to another file.")
    if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
        raise InputError(f"You have no permission to write {str(path)!r}.")


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block ends well."""
    check_destination(path, inputs)
    target = path.expanduser().resolve()
    draft = target.with_name(f".basket_sql_{secrets.token_hex(4)}.part")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"{str(path)!r} could not be written, and is as it was: {error.strerror or error}."
        ) from None
    finally:
        draft.unlink(missing_ok=True)
