"""Excel and OpenDocument workbooks as records."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from linexplorer.data import limits
from linexplorer.data.records import Record
from linexplorer.feedback import UserError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_EXTENT = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: tuple[str, ...]
    height: int
    records: Iterator[Record]


def open_sheet(content: bytes, name: str | None, subject: str) -> Sheet:
    """With no name, the first visible sheet that is more than a column of notes."""
    import python_calamine as calamine

    try:
        if content.startswith(b"PK"):
            _check_size(content, subject)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        worksheets = [
            sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        names = tuple(sheet.name for sheet in worksheets)
        if name is not None and name not in names:
            raise UserError(f"{subject} has no sheet “{name}”. Its sheets are: {', '.join(names)}.")
        visible = [sheet.name for sheet in worksheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
        best = None
        for candidate in [name] if name is not None else visible or names:
            sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
            if sheet.width > 1 and sheet.height > 1:
                best = sheet
                break
            best = sheet if best is None or sheet.height > best.height else best
    except calamine.PasswordError:
        raise UserError(f"{subject} is protected by a password. Save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError):
        raise UserError(f"{subject} is damaged, or is an archive or document and not a workbook.") from None
    if best is None or not best.height:
        raise UserError(f"The sheet “{name}” is empty." if name else f"{subject} is empty.")
    return Sheet(best.name, names, best.total_height + 1, _records(best))


def _check_size(content: bytes, subject: str) -> None:
    """Before opening, since calamine allocates a sheet's whole rectangle, however few cells it holds."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        limits.refuse_above(
            limits.FILE_BYTES, sum(part.file_size for part in parts), "bytes unpacked", subject
        )
        for part in parts:
            if part.filename.startswith("xl/worksheets/"):
                with archive.open(part) as stream:
                    extent = _EXTENT.search(stream.read(4096))
                if extent:
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(extent[1][::-1]))
                    limits.refuse_above(
                        limits.SHEET_CELLS, width * int(extent[2]), "cells in a sheet", subject
                    )


def _records(sheet: Any) -> Iterator[Record]:
    for line, row in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        margin = [""] * (sheet.end[1] + 1 - len(row))
        yield Record(line, margin + [_text(value) for value in row])


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value)
