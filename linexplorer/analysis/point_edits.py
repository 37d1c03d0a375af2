"""Points that are dragged or painted, as edits of the table's cells."""

from collections.abc import Mapping

import numpy as np

from linexplorer.analysis.document import Document
from linexplorer.analysis.results import Results
from linexplorer.analysis.table_edits import add_row, columns_in_use, own_columns, set_cells
from linexplorer.data.dataset import Dataset
from linexplorer.feedback import UserError

_MOST_SEARCHED = 50_000
_OTHER_CLASS = 10
"""Further than any two rows of one class can be apart."""


def move_point(document: Document, table: Dataset, row: int, cells: Mapping[str, str]) -> Document:
    """A point slides along one axis where the other is a formula."""
    own = own_columns(document, table)
    return set_cells(document, table, row, {name: cells[name] for name in cells if name in own} or cells)


def add_point(document: Document, results: Results, row: int, cells: Mapping[str, str]) -> Document:
    """`row` is the next free index. `cells` holds the axes, and the class where there is one.

    The other columns that the fit or the filter reads are copied from the nearest row, of the same class
    if there is one: with gaps there, the new point would be left out.
    """
    table = results.table
    own = own_columns(document, table)
    if formulas := [name for name in {document.x, document.y} - {document.class_} if name not in own]:
        raise UserError(f"“{formulas[0]}” is a formula, so points cannot be painted along it.")
    others = (columns_in_use(document) - {document.display.label}).intersection(own) - cells.keys()
    copied = {}
    if others and results.rows.shown.count:
        nearest = _nearest_row(results, cells)
        copied = {name: table[name].text(nearest) for name in sorted(others)}
    return set_cells(add_row(document), table, row, copied | {n: cells[n] for n in cells if n in own})


def _nearest_row(results: Results, cells: Mapping[str, str]) -> int:
    step = results.rows.shown.count // _MOST_SEARCHED + 1  # this runs on the UI thread, at every dab
    rows = np.flatnonzero(results.rows.shown.mask)[::step]
    remoteness = np.zeros(len(rows))
    for name, text in cells.items():
        column = results.table[name]
        values = column.values[rows]
        if not column.is_numeric:
            remoteness += _OTHER_CLASS * (
                values != (column.levels.index(text) if text in column.levels else -1)
            )
        elif column.kind == "number" and text:
            offsets = np.abs(values - float(text))
            known = np.isfinite(offsets)
            shares = np.where(known, offsets / (offsets.max(initial=0, where=known) or 1), 1)
            remoteness += _OTHER_CLASS * (shares > 0) if name == results.document.class_ else shares
    return int(rows[remoteness.argmin()])
