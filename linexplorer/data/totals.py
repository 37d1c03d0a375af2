"""Rows that are sums of the other rows. A label lowers the proof needed, but is never proof itself."""

from collections.abc import Sequence

import numpy as np

from linexplorer.arrays import Floats, Mask
from linexplorer.data import cells as cell
from linexplorer.data.blocks import is_text
from linexplorer.data.cells import Cells
from linexplorer.data.column import Column

_LABEL = r"(?i)\b(?:(?:sub)?tota(?:l|ls|le|ux|al)|sum|summe|suma|(?:ins)?gesamt|all|overall)\b"
_WHOLE_LABEL = rf"(?i)^(?:grand )?{_LABEL.removeprefix('(?i)')}:?$"
_MOST_COLUMNS = 60
_MOST_SUBTOTALS = 2000


def labelled_as_total(columns: Sequence[Cells]) -> Mask:
    """In the first two columns, or further right in the last rows."""
    labelled = np.zeros(len(columns[0]), bool)
    for position, cells in enumerate(columns[:_MOST_COLUMNS]):
        start = 0 if position < 2 else max(len(cells) - 3, 0)
        if is_text(cells) and cell.held(cells[start:], b"lLmMxX"):
            labelled[start:] |= cell.matches(cells[start:], _LABEL if position < 2 else _WHOLE_LABEL)
    return labelled


def find_totals(columns: Sequence[Column], labelled: Mask) -> list[int]:
    """A labelled row may sum its section or the whole table. Without a label, only the first and last may."""
    numbers = [column.values for column in columns if column.kind == "number"][:_MOST_COLUMNS]
    n_rows = len(labelled)
    if not numbers or n_rows < 3:
        return []
    marked = np.flatnonzero(labelled).tolist()
    marked = marked if len(marked) <= _MOST_SUBTOTALS else []
    totals = []
    for before, row, after in zip([-1, *marked], marked, [*marked[1:], n_rows], strict=False):
        if any(_sums(numbers, row, part, True) for part in (slice(before + 1, row), slice(row + 1, after))):
            totals.append(row)
    for row in dict.fromkeys([n_rows - 1, 0, *marked[-3:]]):
        if row not in totals and (labelled[row] or _stands_out(columns, row)):
            others = np.ones(n_rows, bool)
            others[[row, *totals]] = False
            if _sums(numbers, row, others, bool(labelled[row]), _lacks_its_label(columns[0], row)):
                totals.append(row)
    for row in marked[-1:] if n_rows > 4 else ():
        others = np.ones(n_rows, bool)
        others[[row, *totals]] = False
        totals += _with_averages(numbers, row, others)
    return sorted(set(totals))


def _with_averages(numbers: Sequence[Floats], row: int, others: Mask) -> list[int]:
    """A total and the row of averages beside it, which would spoil its sum; or nothing."""
    for beside in (row - 1, row + 1):
        if 0 <= beside < len(others) and others[beside]:
            rest = others.copy()
            rest[beside] = False
            count = np.count_nonzero(rest)
            means = [np.where(rest, values / count, values) for values in numbers]
            if _sums(numbers, row, rest, True) and _sums(means, beside, rest, True):
                return [row, beside]
    return []


def _lacks_its_label(first: Column, row: int) -> bool:
    """The one blank in the first column, at its foot, hints at a total."""
    gaps = first.unusable
    return gaps is not None and row > 2 and bool(gaps[row]) and np.count_nonzero(gaps) == 1


def _stands_out(columns: Sequence[Column], row: int) -> bool:
    """A total has a name of its own or a gap. Among bare numbers, 1, 1, 2, 4, 8 is just data."""
    return any(
        np.isnan(column.values[row])
        if column.is_numeric
        else column.values[row] < 0 or np.count_nonzero(column.values == column.values[row]) == 1
        for column in columns[:_MOST_COLUMNS]
    )


def _sums(
    numbers: Sequence[Floats], row: int, others: slice | Mask, is_labelled: bool, is_blank: bool = False
) -> bool:
    agreeing = contradicting = most_terms = 0
    for values in numbers:
        claimed = values[row]
        if not np.isfinite(claimed) or claimed == 0:
            continue
        terms = values[others]
        terms = terms[np.isfinite(terms) & (terms != 0)]
        with np.errstate(over="ignore", invalid="ignore"):
            # Published parts are rounded, so they seldom add up exactly.
            tolerance = 1e-4 if not is_labelled else 0.02 if claimed == 100 else 5e-3
            agrees = abs(terms.sum() - claimed) <= abs(claimed) * tolerance
        if agrees and len(terms) > 1:
            agreeing += 1
            most_terms = max(most_terms, len(terms) if abs(claimed) > np.abs(terms).max() else 0)
        elif not agrees:
            contradicting += 1  # as rates and means do, even in a true totals row
    if is_labelled:
        return agreeing > 0 and 4 * agreeing >= contradicting
    fewest_terms = 3 if is_blank and not contradicting else 4 if agreeing > 1 else 8
    return 2 * agreeing >= contradicting and most_terms >= fewest_terms
