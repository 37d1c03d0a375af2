"""What the user can override in how a file is read."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from linexplorer.data.column import Kind
from linexplorer.feedback import Notice

Decimal = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]


class ColumnOptions(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    merge_case: bool | None = None


class ReadOptions(Struct, frozen=True, omit_defaults=True):
    """None leaves a choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    """One character; a space stands for any run of white space."""
    sheet: str | None = None
    header_row: int | None = None
    """The header's line in the file, from 1; 0 where there is no header."""
    first_row: int | None = None
    last_row: int | None = None
    """The first and last lines of the file that hold data."""
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    merge_case: bool | None = None
    columns: tuple[ColumnOptions, ...] = ()


@dataclass(frozen=True)
class ReadNotice(Notice):
    switch: ReadOptions | None = None
    """Reading the file again with these options is the remedy."""
