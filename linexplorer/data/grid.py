"""The rows under the header, gathered into columns of cells that are still text."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linexplorer.arrays import Ints, Mask
from linexplorer.data import cells as cell
from linexplorer.data import limits
from linexplorer.data.blocks import Fractions, is_text, regular_table
from linexplorer.data.cells import Cells
from linexplorer.data.profile import JUDGED_COLUMNS
from linexplorer.data.read_options import Decimal
from linexplorer.data.records import Dialect, Lines, Record, records

_PARSERS = min(pa.cpu_count(), 4)
_Parsed = tuple[list[list[Cells]], int]
"""Each column's chunks, and the number of rows."""


@dataclass
class Grid:
    columns: list[Cells]
    """Some columns of a large file are Arrow arrays of floats already."""
    lines: Ints
    """Each row's line in the file."""
    short: Mask
    """The rows that ended before the last column."""
    surplus: dict[int, str]
    """By line, whatever followed the last column."""
    stray_quotes: list[int]
    was_trimmed: bool
    decimal: Decimal
    """The mark with which the columns of floats were written."""

    def row(self, index: int) -> list[str]:
        values = (column[index].as_py() for column in self.columns[:JUDGED_COLUMNS])
        return ["" if value is None else str(value) for value in values]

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
        self.small_block = max(1 << 17, 200 * width)
        self._fractions = Fractions()
        self._chunks: list[list[Cells]] = [[] for _ in range(width)]
        self._lines: list[Ints] = [np.empty(0, np.int32)]
        self._short: list[Mask] = [np.empty(0, bool)]
        self._surplus: dict[int, str] = {}
        self._stray_quotes: list[int] = []

    def add_block(self, lines: Lines, dialect: Dialect, characters: int) -> bool:
        """Whether there was one. What Arrow cannot split goes record by record, some twenty times slower."""
        block = lines.read_block(characters)
        if not block:
            return False
        if parsed := self._parsed(block, dialect):
            self._add_parsed(lines, *parsed)
            return True
        last_line = lines.count + lines.unread_block(block)
        if characters <= 2 * self.small_block:
            self.add_records(records(lines, dialect, last_line))
        while lines.count < last_line:  # so that one footnote does not slow down megabytes
            self.add_block(lines, dialect, self.small_block)
        return True

    def add_regular_blocks(
        self, lines: Lines, dialect: Dialect, characters: int, go_on: Callable[[], bool]
    ) -> None:
        """Up to the first that Arrow cannot split. Threads parse them while this one decodes the next."""
        ahead: deque[tuple[str, Future[_Parsed | None]]] = deque()
        with ThreadPoolExecutor(_PARSERS, "parser") as pool:
            while go_on():
                while len(ahead) <= _PARSERS and (block := lines.read_block(characters)):
                    ahead.append((block, pool.submit(self._parsed, block, dialect)))
                if not (ahead and (parsed := ahead[0][1].result())):
                    break
                ahead.popleft()
                self._add_parsed(lines, *parsed)
        for block, _ in reversed(ahead):
            lines.unread_block(block)

    def _parsed(self, block: str, dialect: Dialect) -> _Parsed | None:
        table = regular_table(block, dialect, self.width, self._fractions)
        if table is None and self._fractions.positions:
            table = regular_table(block, dialect, self.width, Fractions())
        return None if table is None else (self._fractions.chunks_of(table), table.num_rows)

    def _add_parsed(self, lines: Lines, columns: list[list[Cells]], n_rows: int) -> None:
        numbers = np.arange(1, n_rows + 1, dtype=np.int32) + lines.count
        lines.count += n_rows
        self._add(columns, numbers, np.zeros(n_rows, bool))

    def expect_fractions(self) -> None:
        """From now on, trust what the rows so far show."""
        self._fractions = Fractions.among([pa.concat_arrays(chunks) for chunks in self._chunks])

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
            columns = [[cell.cells_of(texts)] for texts in zip(*(row.cells for row in batch), strict=True)]
            self._add(columns, np.array([row.line for row in batch], np.int32), short)

    def finish(self) -> Grid:
        columns, was_trimmed, copied = [], False, 0
        pa.default_memory_pool().release_unused()  # the parser's working space
        for position, chunks in enumerate(self._chunks):
            join = self._fractions.joined if position in self._fractions.positions else pa.concat_arrays
            column = join(chunks or [cell.cells_of([])])
            chunks.clear()
            if (copied := copied + column.get_total_buffer_size()) > 1 << 23:  # never hold the table twice
                copied = 0
                pa.default_memory_pool().release_unused()
            bare = self._checked(column) if is_text(column) else column
            was_trimmed = was_trimmed or bare is not column
            columns.append(bare)
        lines, short = np.concatenate(self._lines), np.concatenate(self._short)
        return Grid(
            columns, lines, short, self._surplus, self._stray_quotes, was_trimmed, self._fractions.decimal
        )

    def _checked(self, cells: Cells) -> Cells:
        if cell.lengths(cells).max(initial=0) > limits.CELL_CHARACTERS:
            longest = pc.max(pc.utf8_length(cells)).as_py()
            limits.refuse_above(limits.CELL_CHARACTERS, longest, "characters", f"A cell of {self.subject}")
        if cell.held(cells, b"\xcc"):  # accents written apart from their letters, as macOS does
            composed = pc.utf8_normalize(cells, "NFC")
            cells = cells if composed.equals(cells) else composed
        return cell.trimmed(cells)

    def _add(self, columns: Sequence[list[Cells]], lines: Ints, short: Mask) -> None:
        self.n_rows += len(lines)
        limits.refuse_above(limits.CELLS, self.n_rows * self.width, "cells", self.subject)
        for chunks, column in zip(self._chunks, columns, strict=True):
            chunks.extend(column)
        self._lines.append(lines)
        self._short.append(short)
