"""From a text stream or a sheet to a layout and a grid of cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TextIO

import numpy as np

from linexplorer.data import cells as cell
from linexplorer.data import limits
from linexplorer.data.dialect import declared_separator, find_dialect, shown_separator, split
from linexplorer.data.grid import Grid, GridBuilder
from linexplorer.data.layout import Layout, find_layout
from linexplorer.data.notices import counted
from linexplorer.data.read_options import ReadNotice, ReadOptions
from linexplorer.data.records import Lines, Record
from linexplorer.data.workbook import Sheet
from linexplorer.feedback import Progress, UserError

_HEAD_ROWS = 200
_WIDE = 500
"""From this many columns, each thread that parsed would keep megabytes of buffers."""
_PREVIEW_MARGIN = 20
"""Rows read beyond a preview's, in case some of its own are skipped."""


@dataclass(frozen=True)
class Gathered:
    layout: Layout
    grid: Grid
    separator: str | None = None
    is_plain: bool = False
    notices: tuple[ReadNotice, ...] = ()


def gather_text(
    stream: TextIO, subject: str, options: ReadOptions, report: Callable[[], None], most_rows: int | None
) -> Gathered:
    lines = Lines(stream)
    head = _head(lines, options)
    declared = declared_separator(head[0]) if head else None
    if declared:
        head[0] = "\n"
    if not any(map(str.strip, head)):
        raise UserError(f"{subject} is empty.")
    start = max((options.header_row or options.first_row or 1) - 1, 0)
    dialect = find_dialect(head[start:] or head, options.separator or declared)
    rows = split(head, dialect)
    limits.refuse_above(limits.COLUMNS, max(len(row.cells) for row in rows), "columns", subject)
    padded = dialect.separator != "," and _ends_in_commas(rows)
    if padded:
        rows = [Record(row.line, [*row.cells[:-1], row.cells[-1].rstrip(",")]) for row in rows if row.cells]
    layout = find_layout(rows, options)
    lines.unread(head[layout.first_line - 1 :])

    builder = GridBuilder(len(layout.names) or 1, subject)
    block_size = builder.small_block

    def go_on() -> bool:
        report()
        return _wants_more(builder, lines.count, options, most_rows)

    while go_on() and builder.add_block(lines, dialect, block_size):
        if block_size == builder.small_block and most_rows is None and lines.has_more():
            block_size = max(1 << 20, 1000 * builder.width)
            if not (options.decimal or options.columns or padded):
                builder.expect_fractions()
        if block_size > builder.small_block and builder.width < _WIDE:
            builder.add_regular_blocks(lines, dialect, block_size, go_on)
    stream.close()  # frees a packed file's bytes before the columns are joined
    grid = _finished(builder, options)

    notices = []
    if padded:
        grid.columns[-1] = cell.trimmed(grid.columns[-1], ",")
        notices.append(ReadNotice("trailing-commas", "Ignored the stray commas that end the lines."))
    if lines.undecoded:
        message = f"Could not decode {counted(lines.undecoded, 'character')}. Choose another encoding to import with."
        notices.append(ReadNotice("encoding", message))
    is_usual = dialect == replace(dialect, quote='"', escape=None) and shown_separator(dialect) in (",", None)
    is_plain = is_usual and not grid.was_trimmed and rows[0].cells == layout.names
    return Gathered(layout, grid, shown_separator(dialect), is_plain, tuple(notices))


def gather_sheet(
    sheet: Sheet, subject: str, options: ReadOptions, progress: Progress, most_rows: int | None
) -> Gathered:
    head = list(islice(sheet.records, _asked_lines(options) + _HEAD_ROWS))
    layout = find_layout(head, options)
    builder = GridBuilder(len(layout.names) or 1, subject)
    body: Iterator[Record] = (row for row in chain(head, sheet.records) if row.line >= layout.first_line)
    line = 0
    while _wants_more(builder, line, options, most_rows) and (batch := list(islice(body, 1000))):
        builder.add_records(batch)
        line = batch[-1].line
        progress(min(line / sheet.height, 1))
    return Gathered(layout, _finished(builder, options))


def _asked_lines(options: ReadOptions) -> int:
    return max(options.header_row or 0, options.first_row or 0)


def _head(lines: Lines, options: ReadOptions) -> list[str]:
    """Enough lines to judge by: fewer where they are long, and not counting comments and blanks."""
    head: list[str] = []
    rows = characters = 0
    while rows < (_HEAD_ROWS if characters < 100_000 else 25) and (line := lines.read()):
        head.append(line if head else line.removeprefix("\ufeff"))
        beyond = len(head) - _asked_lines(options)
        if beyond > 5000 or (beyond > 0 and line.strip() and not line.startswith("#")):
            rows, characters = rows + 1, characters + len(line)
    return head


def _ends_in_commas(rows: list[Record]) -> bool:
    """As when a spreadsheet took a file for comma-separated, and padded its lines on saving."""
    endings = [row.cells[-1].endswith(",") for row in rows if len(row.cells) > 1]
    return sum(endings) > 0.8 * len(endings)


def _wants_more(builder: GridBuilder, line: int, options: ReadOptions, most_rows: int | None) -> bool:
    has_enough = most_rows is not None and builder.n_rows > 2 * most_rows + _PREVIEW_MARGIN
    return not has_enough and (options.last_row is None or line < options.last_row)


def _finished(builder: GridBuilder, options: ReadOptions) -> Grid:
    grid = builder.finish()
    if options.last_row is not None:
        grid.keep(np.flatnonzero(grid.lines <= options.last_row))
    return grid
