"""Taking out the rows of a grid that are not data, and saying which they were."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from linexplorer.arrays import Mask
from linexplorer.data import cells as cell
from linexplorer.data.blocks import is_text
from linexplorer.data.grid import Grid
from linexplorer.data.layout import Layout
from linexplorer.data.notices import counted, details, excerpt
from linexplorer.data.profile import JUDGED_COLUMNS, content_of, filled_count, is_comment
from linexplorer.data.read_options import ReadNotice, ReadOptions

_NOTE = re.compile(
    r"(?i)(?:sources?|notes?|footnotes?|quelle)\b.*:|[*†‡©¹²³\x1a]|[-_=]{3}|\(?\d+ (?:rows|records)|[\[(]\w[\])] "
    r"|copyright\b|end of\b|(?:generated|exported|downloaded|printed) |(?:\S+ ){7}"
)
_MOST_EXAMINED = 500


def tidy(grid: Grid, layout: Layout, options: ReadOptions) -> list[ReadNotice]:
    """Changes the grid in place."""
    counts = np.zeros(len(grid.lines), np.int16)
    for column in grid.columns:
        counts += cell.filled(column)
    repeats = _repeated_headers(grid, layout)
    skip = (counts == 0) | repeats | _notes(grid, layout, counts == 1, repeats)
    notices, end = [], len(skip)
    if options.last_row is None:
        end = _second_table(grid, layout, skip)
        if end < len(skip):
            line = int(grid.lines[end])
            message = f"Another table starts on line {line:,}. Only the first was read."
            switch = replace(options, header_row=line, first_row=None)
            notices.append(ReadNotice("second-table", message, (), "Read that table", switch))
        end = _footer(grid, layout, skip, end)
    # Blank lines at the very start or end of the file are not worth a notice.
    written = np.flatnonzero(counts)
    skip[end:] = True
    listed = np.flatnonzero(skip[: written[-1] + 1 if len(written) else 0])
    if count := len(layout.skipped) + len(listed):
        above = ((row.line, row.cells) for row in layout.skipped)
        below = ((int(grid.lines[index]), grid.row(index)) for index in listed.tolist())
        lines = (f"Line {line:,}: {excerpt(cells)}" for line, cells in chain(above, below))
        message = f"Skipped {counted(count, 'line')} with no data, such as titles, units, notes and blanks."
        notices.append(ReadNotice("skipped-lines", message, details(lines, count)))
    if skip.any():
        grid.keep(np.flatnonzero(~skip))
    return [*notices, *_irregular_rows(grid)]


def _repeated_headers(grid: Grid, layout: Layout) -> Mask:
    names = layout.names[:JUDGED_COLUMNS]
    probes = [at for at in (*layout.profile.typed, *range(1, len(names))) if at < len(names) and names[at]]
    repeats = np.zeros(len(grid.lines), bool)
    if (
        probes
        and all(map(is_text, grid.columns[:JUDGED_COLUMNS]))
        and any(content_of(name) == "text" for name in names)
    ):
        probe = pc.equal(grid.columns[probes[0]], cell.cells_of([names[probes[0]]])[0])
        candidates = np.flatnonzero(cell.to_mask(probe))
        for name, column in zip(names, grid.columns, strict=False):
            if len(candidates):
                candidates = candidates[np.array(cell.texts(cell.taken(column, candidates)), object) == name]
        repeats[candidates] = True
    return repeats


def _notes(grid: Grid, layout: Layout, lone: Mask, repeats: Mask) -> Mask:
    """Comments, and titles between rows. A label whose values are all missing is neither."""
    notes = np.zeros(len(lone), bool)
    position = next((at for at, column in enumerate(grid.columns) if column.null_count < len(column)), 0)
    lead, is_typed = grid.columns[position], position in layout.profile.typed
    if not is_text(lead):
        return notes
    lone = lone & (layout.profile.used > 1)
    marked = cell.first_bytes(lead) == ord("#")
    candidates = np.flatnonzero(cell.filled(lead) & (lone | marked))
    usual = cell.spread(cell.blanked(lead, lone), 20) if len(candidates) else []
    for index, text in zip(candidates.tolist(), cell.texts(cell.taken(lead, candidates)), strict=True):
        if is_comment([text]):
            is_remark = text.startswith("# ") and not layout.profile.is_data(grid.row(index))
            notes[index] = is_typed or grid.short[index] or is_remark
        elif lone[index] and (content_of(text) == "text" or _NOTE.match(text)):
            heads_block = repeats[index + 1 : index + 3].any()
            is_prose = bool(_NOTE.match(text)) and not any(map(_NOTE.match, usual))
            notes[index] = is_typed or grid.short[index] or heads_block or is_prose
    return notes


def _second_table(grid: Grid, layout: Layout, skip: Mask) -> int:
    """The row of a different header after a break, or the number of rows."""
    after_break = np.flatnonzero(skip[:-2] & ~skip[1:-1] & ~skip[2:]) + 1
    for index in after_break[:_MOST_EXAMINED].tolist():
        row, following = grid.row(index), grid.row(index + 1)
        all_words = all(content_of(text) == "text" for text in row if text) and filled_count(row) > 1
        has_values = any(content_of(text) in ("number", "date") for text in following)
        is_heading = layout.profile.is_wordy(row) and not layout.profile.has_remarks(row)
        if all_words and has_values and is_heading and not _NOTE.match(row[0]):
            return int(index)
    return len(skip)


def _footer(grid: Grid, layout: Layout, skip: Mask, end: int) -> int:
    """Of the last rows that are not data, everything from the first break or note on."""
    profile, start = layout.profile, end
    for index in range(end - 1, max(end - _MOST_EXAMINED, 0), -1):
        if not skip[index]:
            row = grid.row(index)
            values, words = profile.tally(row)
            is_split = words > 0 and not values and not profile.has_remarks(row)  # by the note's own commas
            is_note = bool(_NOTE.match(row[0])) and (0 in profile.typed or grid.short[index] or is_split)
            is_note = is_note and content_of(row[0]) == "text"
            is_sparse = grid.short[index] and not profile.is_full(row)
            if profile.is_data(row) and not is_note and not is_sparse:
                break
            is_prose = 0 in profile.typed and content_of(row[0]) == "text" and not values
            if not is_note and not (is_prose and profile.used > 1):
                continue
        start = index
    return start


def _irregular_rows(grid: Grid) -> Iterator[ReadNotice]:
    def rows_of(lines: list[int]) -> list[int]:
        return list(np.flatnonzero(np.isin(grid.lines, lines)).tolist()) if lines else []

    def place(row: int) -> str:
        return f"Row {row + 1:,} (line {grid.lines[row]:,})"

    if rows := rows_of(list(grid.surplus)):
        lines = (f"{place(row)}: {excerpt([grid.surplus[int(grid.lines[row])]])}" for row in rows)
        message = (
            f"Left out cells past the last column in {counted(len(rows), 'row')}. "
            "A separator inside a value may have moved the cells before them."
        )
        yield ReadNotice("long-rows", message, details(lines, len(rows)))
    if rows := np.flatnonzero(grid.short).tolist():
        message = f"Too few cells in {counted(len(rows), 'row')}. The last columns have gaps there."
        yield ReadNotice("short-rows", message, details(map(place, rows), len(rows)))
    if rows := rows_of(grid.stray_quotes):
        message = f"A quotation mark is never closed in {counted(len(rows), 'row')}, and was read as text."
        yield ReadNotice("stray-quotes", message, details(map(place, rows), len(rows)))
