"""Training, validation and test sets."""

from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.document import Split
from linexplorer.arrays import Floats, Mask
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import as_category, sort_keys
from linexplorer.engine.folds import split_rows


@dataclass(frozen=True, eq=False)
class Sets:
    training: Mask
    validation: Mask
    test: Mask
    final: bool
    order: Floats | None = None
    """Each row's time, where the sets and the folds run forward."""

    @property
    def fitted(self) -> Mask:
        return self.training | self.validation if self.final else self.training


def part_rows(table: Dataset, shown: Mask, split: Split) -> Sets | None:
    """The sets depend on neither the model nor the flags, so all fits are judged on the same rows."""
    if split.by == "none":
        return None
    if split.by == "column":
        column = as_category(table[split.column])
        validation, test = (
            shown & np.array([level in chosen for level in (*column.levels, "")])[column.values]
            for chosen in (split.validation_levels, split.test_levels)
        )
        return Sets(shown & ~validation & ~test, validation & ~test, test, split.final)
    order = sort_keys(table[split.column]) if split.by == "time" else None
    return Sets(*split_rows(shown, split.validation, split.test, split.seed, times=order), split.final, order)
