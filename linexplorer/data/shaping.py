"""The user's changes to a table, kept apart from it so that undo and scenes share its arrays."""

from msgspec import Struct

from linexplorer.data.column import Kind
from linexplorer.data.rowset import RowSet


class Cell(Struct, frozen=True, array_like=True):
    row: int
    column: int
    """The position among the table's own columns."""
    text: str
    """As `Column.text` writes it."""


class Formula(Struct, frozen=True):
    name: str
    expression: str


class Shaping(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    names: tuple[tuple[int, str], ...] = ()
    """New names of the table's own columns, by position. The fields below use the new names."""
    kinds: tuple[tuple[str, Kind], ...] = ()
    added_rows: int = 0
    cells: tuple[Cell, ...] = ()
    deleted: RowSet = RowSet()
    formulas: tuple[Formula, ...] = ()
    """In order: each may use those before it."""
