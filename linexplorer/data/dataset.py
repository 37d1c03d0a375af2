"""A table in memory."""

from dataclasses import dataclass, field
from functools import cached_property

from linexplorer.data.column import Column
from linexplorer.data.names import suggestion
from linexplorer.data.read_options import ReadNotice, ReadOptions
from linexplorer.data.rowset import RowSet
from linexplorer.feedback import UserError


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and how it was read."""

    path: str = ""
    """Empty for a table that was pasted, generated or passed from Python."""
    asked: ReadOptions = field(default_factory=ReadOptions)
    used: ReadOptions = field(default_factory=ReadOptions)
    sheets: tuple[str, ...] = ()
    notices: tuple[ReadNotice, ...] = ()
    totals: RowSet = field(default_factory=RowSet)
    """Rows that are sums of the others."""
    plain: bool = False
    """Whether any CSV reader, with no options, finds the same names, rows and values."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns of equal length with distinct names. Index 0 is the row that users know as row 1."""

    name: str
    columns: tuple[Column, ...]
    origin: Origin = field(default_factory=Origin)
    deleted: RowSet = field(default_factory=RowSet)

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __contains__(self, name: str) -> bool:
        return name in self.by_name

    def __getitem__(self, name: str) -> Column:
        if name in self.by_name:
            return self.by_name[name]
        raise UserError(f"There is no column “{name}”.{suggestion(name, self.by_name)}")
