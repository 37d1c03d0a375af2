"""What was chosen, doubted and lost in reading a table's columns, and the notices that say so."""

from collections import Counter
from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from linexplorer.arrays import Ints
from linexplorer.data import cells as cell
from linexplorer.data.cells import Cells
from linexplorer.data.column import Kind
from linexplorer.data.notices import MOST_DETAILS, counted, details, excerpt, for_columns, named
from linexplorer.data.read_options import DateOrder, Decimal, ReadNotice, ReadOptions

Format = TypeVar("Format")
_MARKS: dict[Decimal, str] = {".": "point", ",": "comma"}
_ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


class Findings:
    """Each public collection holds, or is keyed by, column names."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.decimals: dict[str, Decimal] = {}
        self.orders: dict[str, DateOrder] = {}
        self.doubtful_decimals: list[str] = []
        self.doubtful_orders: dict[str, tuple[DateOrder, DateOrder]] = {}
        """The order chosen, and the other."""
        self.late_dates: list[str] = []
        self.signs: dict[str, list[str]] = {}
        self.codes: list[str] = []
        self.units: dict[str, str] = {}
        self.mixed: dict[str, Kind] = {}
        self.merges: dict[str, list[list[str]]] = {}
        self._gap_lines: list[str] = []
        self._gap_count = 0
        self._unread: list[ReadNotice] = []

    def add_gaps(self, name: str, cells: Cells, rows: Ints) -> None:
        self._gap_count += len(rows)
        self._gap_lines += _cell_lines(name, cells, rows[: MOST_DETAILS - len(self._gap_lines)])

    def add_unread(self, name: str, kind: Kind, cells: Cells, unread: Ints) -> None:
        example = excerpt([cells[int(unread[0])].as_py()])
        message = (
            f"“{name}” has {counted(len(unread), 'cell')} that could not be read as a {kind}, "
            f"such as “{example}” in row {unread[0] + 1:,}. Each is a gap."
        )
        lines = details(_cell_lines(name, cells, unread[:MOST_DETAILS]), len(unread))
        switch = for_columns(self.options, [name], kind="text")
        self._unread.append(ReadNotice(f"not-a-{kind}", message, lines, "Read as text", switch))

    def used(self, options: ReadOptions) -> ReadOptions:
        """With the usual format as the table's, and any other as its column's own."""
        for field, chosen in (("decimal", self.decimals), ("date_order", self.orders)):
            for rank, (value, _) in enumerate(Counter(chosen.values()).most_common()):
                names = [name for name in chosen if chosen[name] == value]
                options = (
                    for_columns(options, names, **{field: value})
                    if rank
                    else replace(options, **{field: value})
                )
        return options

    def notices(self) -> Iterator[ReadNotice]:
        for mark, names in _grouped(self.doubtful_decimals, self.decimals).items():
            other: Decimal = "," if mark == "." else "."
            message = f"The numbers in {named(names)} are ambiguous. Read with a decimal {_MARKS[mark]}."
            switch = for_columns(self.options, names, decimal=other)
            yield ReadNotice("ambiguous-number", message, (), f"Use a decimal {_MARKS[other]}", switch)
        for (order, second), names in _grouped(list(self.orders), self.doubtful_orders).items():
            message = f"The dates in {named(names)} are ambiguous. Read {_ORDERS[order]}."
            switch = for_columns(self.options, names, date_order=second)
            yield ReadNotice("ambiguous-date", message, (), f"Read them {_ORDERS[second]}", switch)
        if self.late_dates:
            message = f"Two-digit years in {named(self.late_dates)} were read as 1969 to 2068, so some are far ahead."
            yield ReadNotice("two-digit-years", message)
        for name, signs in self.signs.items():
            message = f"“{name}” mixes {named(signs)}. The signs were dropped, and nothing was converted."
            switch = for_columns(self.options, [name], kind="text")
            yield ReadNotice("mixed-units", message, (), "Read as text", switch)
        yield from self._unread
        for kind, names in _grouped(list(self.mixed), self.mixed).items():
            message = f"Kept {named(names)} as labels, since too many cells are not {kind}s."
            switch = for_columns(self.options, names, kind=kind)
            yield ReadNotice("mixed-column", message, (), f"Read as {kind}s", switch)
        for unit, names in _grouped(list(self.units), self.units).items():
            message = f"Read {named(names)} as numbers, without the unit “{unit}”."
            switch = for_columns(self.options, names, kind="category")
            yield ReadNotice("units", message, (), "Keep as labels", switch)
        if self.codes:
            message = f"Kept {named(self.codes)} as written, since the digits look like codes."
            switch = for_columns(self.options, self.codes, kind="number")
            yield ReadNotice("codes", message, (), "Read as numbers", switch)
        if names := list(self.merges):
            lines = [f"“{name}”: {named(group)}" for name in names for group in self.merges[name]]
            message = f"Labels in {named(names)} that differ only by letter case were merged."
            switch = for_columns(self.options, names, merge_case=False)
            yield ReadNotice("merged-case", message, details(lines, len(lines)), "Keep them apart", switch)
        if self._gap_count:
            message = f"Read {counted(self._gap_count, 'cell')} marked as missing as gaps."
            yield ReadNotice("gap-marks", message, details(self._gap_lines, self._gap_count))


def _grouped(names: list[str], formats: dict[str, Format]) -> dict[Format, list[str]]:
    """Leaves out the columns that have no format, as they turned out to hold labels."""
    groups: dict[Format, list[str]] = {}
    for name in filter(formats.__contains__, names):
        groups.setdefault(formats[name], []).append(name)
    return groups


def _cell_lines(name: str, cells: Cells, rows: Ints) -> list[str]:
    texts = cell.texts(cell.taken(cells, rows))
    return [
        f"Row {row + 1:,}, “{name}”: {excerpt([text])}"
        for row, text in zip(rows.tolist(), texts, strict=True)
    ]
