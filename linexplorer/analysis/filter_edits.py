"""Pure edits of the filter: ticked levels, ranges and hidden rows."""

import sys
from collections.abc import Iterable

from msgspec.structs import replace

from linexplorer.analysis.document import Document, Filter, LevelFilter, RangeFilter
from linexplorer.analysis.edits import set_filter
from linexplorer.data.rowset import RowSet

OPEN = (-sys.float_info.max, sys.float_info.max)
"""The ends of a range that stops nothing. Unlike infinities, they can be saved as JSON."""


def filtered_columns(document: Document) -> list[str]:
    return [ticks.column for ticks in document.filter.levels] + [
        span.column for span in document.filter.ranges
    ]


def excluded_levels(document: Document, column: str) -> tuple[str, ...]:
    return next((ticks.excluded for ticks in document.filter.levels if ticks.column == column), ())


def range_of(document: Document, column: str) -> tuple[float, float]:
    return next(((span.low, span.high) for span in document.filter.ranges if span.column == column), OPEN)


def exclude_levels(document: Document, column: str, labels: Iterable[str]) -> Document:
    """The empty label stands for gaps."""
    levels = {ticks.column: ticks.excluded for ticks in document.filter.levels} | {column: tuple(labels)}
    return set_filter(document, levels=tuple(LevelFilter(*entry) for entry in levels.items() if entry[1]))


def set_range(document: Document, column: str, ends: tuple[float, float]) -> Document:
    ranges = {span.column: (span.low, span.high) for span in document.filter.ranges} | {column: ends}
    return set_filter(
        document, ranges=tuple(RangeFilter(name, *span) for name, span in ranges.items() if span != OPEN)
    )


def unfilter(document: Document, column: str) -> Document:
    return set_range(exclude_levels(document, column, ()), column, OPEN)


def hide_rows(document: Document, rows: RowSet) -> Document:
    return set_filter(document, hidden=document.filter.hidden | rows)


def show_hidden(document: Document) -> Document:
    return set_filter(document, hidden=RowSet())


def clear_filter(document: Document) -> Document:
    """A totals row stays as it is: it has its own switch."""
    return replace(document, filter=Filter(keep_totals=document.filter.keep_totals))


def is_filtered(document: Document) -> bool:
    return document != clear_filter(document)
