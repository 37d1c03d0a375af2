"""A file's bytes, and its bytes as text."""

import gzip
import io
import stat
import zlib
from pathlib import Path
from typing import BinaryIO

from linexplorer.data import limits
from linexplorer.feedback import Progress, UserError

_GZIP = b"\x1f\x8b"
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def file_bytes(path: Path, progress: Progress, most: int = -1) -> bytes:
    """Unpacked, if the file is gzipped. All of it, or just the first `most` bytes."""
    subject = f"“{path.name}”"
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UserError(f"{subject} is not a file.")
        limits.refuse_above(limits.FILE_BYTES, status.st_size, "bytes", subject)
        with path.open("rb", buffering=0) as file:
            is_packed = file.read(2) == _GZIP
            file.seek(0)
            if not is_packed:
                return file.read(most)
            return (
                gzip.GzipFile(fileobj=file).read(most)
                if most >= 0
                else _unpacked(file.read(), subject, progress)
            )
    except FileNotFoundError:
        raise UserError(f"There is no file “{path}”.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UserError(f"{subject} is a damaged or incomplete gzip file.") from None
    except OSError as error:
        raise UserError(f"{subject} cannot be read: {error.strerror}.") from None


def stream_of(path: Path, content: bytes) -> BinaryIO:
    """From the disk again where it can be, so that the bytes need not stay in memory beside the table."""
    with path.open("rb") as file:
        is_packed = file.read(2) == _GZIP
    return io.BytesIO(content) if is_packed else path.open("rb")


def detect_encoding(content: bytes, subject: str) -> str:
    import chardet

    encoding = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise UserError(f"{subject} is not a table: it holds neither text, a workbook nor Parquet.")
    return encoding.lower().replace("ascii", "utf-8")


def decoded(raw: BinaryIO, encoding: str) -> io.TextIOWrapper:
    """Every kind of line end reads as a newline."""
    try:
        return io.TextIOWrapper(raw, encoding, errors="replace")
    except LookupError:
        raise UserError(f"There is no text encoding “{encoding}”.") from None


def _unpacked(packed: bytes, subject: str, progress: Progress) -> bytes:
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(packed)) as stream:
        while part := stream.read(1 << 22):
            unpacked.write(part)
            # A file that swells this much is believed about its size, which refuses it at once.
            stated_size = int.from_bytes(packed[-4:], "little") if unpacked.tell() > 50 * len(packed) else 0
            limits.refuse_above(
                limits.FILE_BYTES, max(unpacked.tell(), stated_size), "bytes unpacked", subject
            )
            progress(0.0)
    return unpacked.getvalue()
