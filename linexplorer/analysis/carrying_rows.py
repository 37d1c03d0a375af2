"""Which rows and columns of a table read again are the old ones, and the flags and edits that follow them."""

from dataclasses import replace as replace_field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document, Flag
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.provenance import Provenance
from linexplorer.arrays import Ints
from linexplorer.data.dataset import Dataset
from linexplorer.data.matching import match_rows
from linexplorer.data.notices import MOST_DETAILS, details, excerpt
from linexplorer.data.read_options import ReadNotice
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaping import Cell


class Losses:
    """What could not follow. The same loss in several scenes is told once."""

    def __init__(self) -> None:
        self._lines: dict[str, tuple[str, int]] = {}

    def add(self, thing: str, line: str, count: int = 1) -> None:
        self._lines[line] = (thing, count)

    def notices(self) -> list[ReadNotice]:
        counts: dict[str, int] = {}
        for thing, count in self._lines.values():
            counts[thing] = counts.get(thing, 0) + count
        what = ", ".join(counted(count, thing) for thing, count in counts.items())
        message = f"The file as it now reads has no place for {what}."
        return [ReadNotice("not-carried", message, details(self._lines, len(self._lines)))] if counts else []


class Correspondence:
    """The same bytes read another way correspond by position; a changed file, by name and by key or content."""

    def __init__(self, old: Dataset, new: Dataset) -> None:
        self.old, self.new = old, new
        before, after = Provenance.of(old), Provenance.of(new)
        first, second = before.used, after.used
        same_bytes = (before.stamp, before.pasted) == (after.stamp, after.pasted) != (None, "")
        start = max(first.first_row or 0, second.first_row or 0)
        overlap = start <= min(first.last_row or 0, second.last_row or 0)
        self.is_related = first.sheet == second.sheet and (overlap or not same_bytes)
        """Another sheet, or another table of the file, may have the same keys, but its rows are other rows."""
        reread = same_bytes and self.is_related
        self._same_rows = reread and (old.n_rows, first.first_row) == (new.n_rows, second.first_row)
        by_name = {name: place for place, name in enumerate(new.by_name)}
        self.positions = [
            place if reread and len(old.columns) == len(new.columns) else by_name.get(name, -1)
            for place, name in enumerate(old.by_name)
        ]
        """Each old column's position in the new table, or −1."""

    def rows(self, rows: Ints) -> Ints:
        """Each row's index in the new table, or −1. Rows that the user added stay after the file's."""
        if self._same_rows or not len(rows):
            return rows
        if not self.is_related:
            return np.full(len(rows), -1)
        added = rows - self.old.n_rows
        return np.where(added >= 0, self.new.n_rows + added, self._matches.take(rows, mode="clip"))

    @cached_property
    def _matches(self) -> Ints:
        shared = tuple(
            replace_field(column, name=self.new.columns[position].name)
            for column, position in zip(self.old.columns, self.positions, strict=True)
            if position >= 0
        )
        return match_rows(Dataset("", shared or self.old.columns), self.new, np.arange(self.old.n_rows + 1))


def with_rows_moved(document: Document, pairing: Correspondence, losses: Losses) -> Document:
    old, shaping, cells = pairing.old, document.shaping, []

    def described(row: int) -> str:
        own = [column.text(row) for column in old.columns[:8]] if row < old.n_rows else ["added"]
        return f"old row {row + 1:,} ({excerpt(own)})"

    def moved(rows: RowSet, thing: str, reason: str = "") -> RowSet:
        indices = np.flatnonzero(rows.mask(8 * len(rows.bits)))
        found = pairing.rows(indices)
        missing, why = indices[found < 0], reason and f", “{reason}”"
        for row in missing[:MOST_DETAILS].tolist():
            losses.add(thing, f"{thing.capitalize()}: {described(row)}{why}")
        if (rest := len(missing) - MOST_DETAILS) > 0:
            losses.add(thing, f"{counted(rest, f'more {thing}')}{why}", rest)
        mask = np.zeros(found.max(initial=-1) + 1, bool)
        mask[found[found >= 0]] = True
        return RowSet.from_mask(mask)

    flags = [Flag(moved(flag.rows, "flag", flag.reason), flag.reason) for flag in document.flags]
    rows = pairing.rows(np.array([cell.row for cell in shaping.cells], int)).tolist()
    for cell, row in zip(shaping.cells, rows, strict=True):
        if min(row, position := pairing.positions[cell.column]) >= 0:
            cells.append(Cell(row, position, cell.text))
        else:
            name = old.columns[cell.column].name
            losses.add("edited cell", f"Edit of “{name}” to “{cell.text}”: {described(cell.row)}")
    shaping = replace(
        shaping,
        cells=tuple(cells),
        deleted=moved(shaping.deleted, "deleted row"),
        added_rows=shaping.added_rows * pairing.is_related,
    )
    document = replace(document, shaping=shaping, flags=tuple(flag for flag in flags if flag.rows))
    return edits.set_filter(document, hidden=moved(document.filter.hidden, "hidden row"))
