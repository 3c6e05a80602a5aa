"""Check where a file is to go, and put it there whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from basket_sql.core.errors import InputError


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
        if target.exists():
            draft.touch(0o600)
            _copy_access(target, draft)
        else:
            draft.touch()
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


def _copy_access(old: Path, new: Path) -> None:
    """Give the new file the owner, group, mode and access list of the old one, or less."""
    was = old.stat()
    if sys.platform == "linux":
        # The folder may have handed down an access list of its own.
        with suppress(OSError):
            os.removexattr(new, "system.posix_acl_access")
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, was.st_gid)
            os.chown(new, was.st_uid, -1)
    shutil.copystat(old, new)
    if new.stat().st_gid != was.st_gid:
        new.chmod(was.st_mode & 0o707)
