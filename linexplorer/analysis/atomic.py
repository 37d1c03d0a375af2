"""Writing a file so that a failure, or a kill, leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from linexplorer.feedback import UserError


@contextmanager
def replacing(path: Path, sources: Iterable[str] = ()) -> Iterator[BinaryIO]:
    """A file that takes `path`'s place once it is complete. Refuses any of `sources`, under whatever name."""
    try:
        target = path.resolve()
        if target.exists():
            if any(source and Path(source).exists() and target.samefile(source) for source in sources):
                raise UserError(
                    f"“{path}” is the source data, which is never overwritten. Choose another name."
                )
            if not target.is_file() or not os.access(target, os.W_OK):
                raise UserError(f"Cannot write “{path}”: it is read-only, or not an ordinary file.")
        partial = target.with_name(f".{secrets.token_hex(6)}.part")
        try:
            with partial.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write “{path}”: {error.strerror or error}.") from error
