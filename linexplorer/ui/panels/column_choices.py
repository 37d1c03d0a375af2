"""The lists that the column choosers offer, made once for each table."""

from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import few_values
from linexplorer.ui.widgets.chooser import Choices

NONE = ("", "none")
_MOST_CLASS_VALUES = 30
_PROBE_ROWS = 5_000


class ColumnChoices:
    def __init__(self, table: Dataset) -> None:
        self._columns = table.columns

    @cached_property
    def axes(self) -> Choices:
        return [
            (column.name, column.name)
            for column in self._columns
            if column.kind != "text" or len(column.levels) <= 500
        ]

    @cached_property
    def classes(self) -> Choices:
        few = (column for column in self._columns if column.kind == "category" or _seems_few(column))
        return [NONE, *((column.name, column.name) for column in few)]

    @cached_property
    def numbers_or_none(self) -> Choices:
        return [NONE, *((column.name, column.name) for column in self._columns if column.kind == "number")]

    @cached_property
    def any_or_none(self) -> Choices:
        return [NONE, *((column.name, column.name) for column in self._columns)]


def _seems_few(column: Column) -> bool:
    """From evenly spaced rows, as this runs on the UI thread. The fit itself counts them all."""
    probe = replace(column, values=column.values[:: len(column.values) // _PROBE_ROWS + 1])
    return bool(few_values(probe, _MOST_CLASS_VALUES))


_KNOWN: WeakKeyDictionary[Dataset, ColumnChoices] = WeakKeyDictionary()


def choices_of(table: Dataset) -> ColumnChoices:
    if table not in _KNOWN:
        _KNOWN[table] = ColumnChoices(table)
    return _KNOWN[table]


def including(choices: Choices, name: str) -> Choices:
    """The command line may choose a column that the list would not offer."""
    return choices if (name, name) in choices or not name else [*choices, (name, name)]
