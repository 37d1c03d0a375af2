"""Which rows are in the analysis, which are flagged, and which are held out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document, Filter, Flag
from linexplorer.analysis.splits import Sets, part_rows
from linexplorer.arrays import Mask
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import condition
from linexplorer.data.kinds import as_category
from linexplorer.data.rowset import RowSet


@dataclass(frozen=True, eq=False)
class Subset:
    """A mask over the table's rows. Cached, so that later stages can key on its identity."""

    mask: Mask

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.mask))


@dataclass(frozen=True, eq=False)
class RowStates:
    shown: Subset
    """Not deleted, and through the filter."""
    flagged: Subset
    """Among those shown."""
    sets: Sets | None
    training: Subset
    """The shown rows that a fit may learn from, flagged or not."""
    kept: Subset
    """Those, without the flagged ones."""


def row_states(table: Dataset, document: Document, cache: Cache) -> RowStates:
    split, flags, rule = document.split, document.flags, document.flag_rule
    shown = cache.get(("shown", table, document.filter), lambda: Subset(passing(table, document.filter)))
    sets = cache.get(("sets", shown, split), lambda: part_rows(table, shown.mask, split))
    training = shown if sets is None else cache.get(("training", sets), lambda: Subset(sets.fitted))
    flagged = cache.get(
        ("flagged", shown, flags, rule), lambda: Subset(flag_mask(table, flags, rule) & shown.mask)
    )
    kept = training
    if flagged.count:
        kept = cache.get(("kept", training, flagged), lambda: Subset(training.mask & ~flagged.mask))
    return cache.get(("rows", kept, flagged), lambda: RowStates(shown, flagged, sets, training, kept))


def passing(table: Dataset, filter_: Filter) -> Mask:
    out = table.deleted | filter_.hidden | (RowSet() if filter_.keep_totals else table.origin.totals)
    mask = ~out.mask(table.n_rows)
    if filter_.expression:
        mask &= condition(filter_.expression, table)
    for ticks in filter_.levels:
        column = as_category(table[ticks.column])
        # A gap has the code −1, so it reads the last entry, whose label is empty.
        mask &= np.array([level not in ticks.excluded for level in (*column.levels, "")])[column.values]
    for span in filter_.ranges:
        values = table[span.column].values
        mask &= (values >= span.low) & (values <= span.high)
    return mask


def flag_mask(table: Dataset, flags: tuple[Flag, ...], rule: str) -> Mask:
    mask = sum_of(flags).mask(table.n_rows)
    return mask | condition(rule, table) if rule else mask


def sum_of(flags: tuple[Flag, ...]) -> RowSet:
    rows = RowSet()
    for flag in flags:
        rows |= flag.rows
    return rows
