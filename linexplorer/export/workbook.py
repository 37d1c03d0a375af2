"""Columns as an xlsx sheet, in which text is only ever text."""

import io
import math
from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter

from linexplorer.arrays import Ints
from linexplorer.data.column import Column, date_text, number_text
from linexplorer.feedback import Cancelled, Progress, UserError

_MOST_ROWS, _MOST_COLUMNS = 1_048_575, 16_384
_BLOCK_CELLS = 4_000
EPOCH = 25_569
"""1970-01-01, as a spreadsheet counts days."""
_FIRST_TRUE_DAY = 61
"""Before March 1900, spreadsheets disagree about the count."""


class _Archive(io.BytesIO):
    """Lets the packing of a large sheet be cancelled."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress: Progress | None = progress

    def write(self, data: Any) -> int:
        # Raises only once, as the abandoned ZipFile writes again when it is collected.
        progress, self._progress = self._progress, None
        if progress:
            progress(0.95)
        self._progress = progress
        return super().write(data)

    def close(self) -> None:
        """Stays open, for the same reason."""


def write_workbook(columns: Sequence[Column], rows: Ints, file: BinaryIO, progress: Progress) -> None:
    if len(rows) > _MOST_ROWS or len(columns) > _MOST_COLUMNS:
        raise UserError(f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. Export as CSV.")
    archive = _Archive(progress)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(archive, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet, bold = book.add_worksheet("Rows"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 1)
        for place, column in enumerate(columns):
            sheet.set_column(
                place, place, min(40, max(19 if column.kind == "date" else 11, len(column.name) + 3))
            )
            _write_text(sheet, 0, place, column.name, bold)
        writers = [_cell_writer(book, sheet, place, column) for place, column in enumerate(columns)]
        step = max(1, _BLOCK_CELLS // len(columns))
        try:
            for start in range(0, len(rows), step):
                progress(0.9 * start / len(rows))
                block = [column.values[rows[start : start + step]].tolist() for column in columns]
                for line, values in enumerate(zip(*block, strict=True), start + 1):
                    for write, value in zip(writers, values, strict=True):
                        write(line, value)
        except Cancelled:
            sheet.row_data_fh.close()
            raise
        book.close()
    file.write(archive.getvalue())


def _write_text(sheet: Any, line: int, place: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
        sheet.write_rich_string(line, place, text[0], text[1], text[2:], *style)
    elif text:
        sheet.write_string(line, place, text, *style)


def _cell_writer(book: Any, sheet: Any, place: int, column: Column) -> Callable[[int, Any], None]:
    def label(line: int, code: int) -> None:
        if code >= 0:
            _write_text(sheet, line, place, column.levels[code])

    def number(line: int, value: float) -> None:
        if math.isfinite(value):
            sheet.write_number(line, place, value)
        else:
            _write_text(sheet, line, place, number_text(value))

    if column.kind != "date":
        return number if column.is_numeric else label
    day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))

    def date(line: int, days: float) -> None:
        if _FIRST_TRUE_DAY <= days + EPOCH < math.inf:
            sheet.write_number(line, place, days + EPOCH, moment if days % 1 else day)
        else:
            _write_text(sheet, line, place, date_text(days))

    return date
