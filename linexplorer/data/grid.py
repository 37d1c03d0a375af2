"""The rows under the header, gathered into columns of cells that are still text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from linexplorer.arrays import Ints, Mask
from linexplorer.data import cells as cell
from linexplorer.data import limits
from linexplorer.data.cells import Cells
from linexplorer.data.profile import JUDGED_COLUMNS
from linexplorer.data.records import Dialect, Lines, Record, records


@dataclass
class Grid:
    columns: list[Cells]
    lines: Ints
    """Each row's line in the file."""
    short: Mask
    """The rows that ended before the last column."""
    surplus: dict[int, str]
    """By line, whatever followed the last column."""
    stray_quotes: list[int]
    was_trimmed: bool

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() or "" for column in self.columns[:JUDGED_COLUMNS]]

    def keep(self, rows: Ints) -> None:
        is_prefix = not len(rows) or rows[-1] == len(rows) - 1
        for position, column in enumerate(self.columns):
            self.columns[position] = column[: len(rows)] if is_prefix else cell.taken(column, rows)
        self.lines, self.short = self.lines[rows], self.short[rows]


class GridBuilder:
    def __init__(self, width: int, subject: str) -> None:
        limits.refuse_above(limits.COLUMNS, width, "columns", subject)
        self.width, self.subject = width, subject
        self.n_rows = 0
        self._chunks: list[list[Cells]] = [[] for _ in range(width)]
        self._lines: list[Ints] = [np.empty(0, np.int32)]
        self._short: list[Mask] = [np.empty(0, bool)]
        self._surplus: dict[int, str] = {}
        self._stray_quotes: list[int] = []

    def add_block(self, block: str, lines: Lines, dialect: Dialect) -> None:
        """Arrow splits a regular block, which is some twenty times faster than going record by record."""
        table = _regular_table(block, dialect, self.width)
        if table is None:
            lines.put_back.extend(line + "\n" for line in block[:-1].split("\n"))
            self.add_records(records(lines, dialect))
            return
        numbers = np.arange(1, table.num_rows + 1, dtype=np.int32) + lines.count
        lines.count += table.num_rows
        self._add([column.chunk(0) for column in table.columns], numbers, np.zeros(len(numbers), bool))

    def add_records(self, rows: Iterable[Record]) -> None:
        width, remaining = self.width, iter(rows)
        while batch := list(islice(remaining, max(100_000 // width, 100))):
            short = np.array([len(row.cells) < width for row in batch])
            for line, texts, stray_quote in batch:
                if extra := " ".join(texts[width:]).strip():
                    self._surplus[line] = extra
                if stray_quote:
                    self._stray_quotes.append(line)
                texts[width:] = [""] * (width - len(texts))
            columns = [cell.cells_of(texts) for texts in zip(*(row.cells for row in batch), strict=True)]
            self._add(columns, np.array([row.line for row in batch], np.int32), short)

    def finish(self) -> Grid:
        columns, was_trimmed = [], False
        for chunks in self._chunks:
            column = chunks[0] if len(chunks) == 1 else pa.concat_arrays([cell.cells_of([]), *chunks])
            chunks.clear()  # so that the table is never in memory twice
            if cell.lengths(column).max(initial=0) > limits.CELL_CHARACTERS:
                longest = pc.max(pc.utf8_length(column)).as_py()
                limits.refuse_above(
                    limits.CELL_CHARACTERS, longest, "characters", f"A cell of {self.subject}"
                )
            columns.append(cell.trimmed(column))
            was_trimmed = was_trimmed or columns[-1] is not column
        lines, short = np.concatenate(self._lines), np.concatenate(self._short)
        return Grid(columns, lines, short, self._surplus, self._stray_quotes, was_trimmed)

    def _add(self, columns: Sequence[Cells], lines: Ints, short: Mask) -> None:
        self.n_rows += len(lines)
        limits.refuse_above(limits.CELLS, self.n_rows * self.width, "cells", self.subject)
        for chunks, column in zip(self._chunks, columns, strict=True):
            chunks.append(column)
        self._lines.append(lines)
        self._short.append(short)


def _regular_table(block: str, dialect: Dialect, width: int) -> Any:
    """None unless each line is one row of the full width."""
    separator, is_quoted = dialect.separator, dialect.quote in block
    if separator == " " and not is_quoted:
        block = "\n".join([" ".join(line.split()) for line in block.split("\n")])
    elif is_quoted and (f"{separator} " if separator == " " else f"{separator} {dialect.quote}") in block:
        return None
    content = block.encode(errors="replace")
    names = [str(position) for position in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(content),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if is_quoted or dialect.escape:
        ends_in_open_quote = (table.columns[-1][-1].as_py() or "").endswith("\n")
        if ends_in_open_quote or table.num_rows != content.count(b"\n"):
            return None
    return table.combine_chunks()
