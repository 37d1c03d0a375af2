"""A sensible first view of a table that nobody has described."""

import numpy as np

from linexplorer.analysis.document import Document
from linexplorer.analysis.formatting import is_named_like_a_year
from linexplorer.analysis.spec import FitSpec
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import few_values, looks_like_id

_TARGET_NAMES = {"y", "target", "outcome", "response", "class", "label", "digit"}
_MOST_CODES = 20
_PROBE_ROWS = 2_000
_PROBE_COLUMNS = 300


def is_class_like(column: Column) -> bool:
    """Whether, as a target, it is classified by default: it holds labels, or only 0 and 1."""
    if not column.is_numeric:
        return True
    values = column.values
    return few_values(column, 2) == 2 and bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def usable_columns(table: Dataset) -> list[Column]:
    """Those that could predict something: no free text, no IDs, and not empty."""
    return [
        column
        for column in table.columns
        if column.kind != "text" and not looks_like_id(column) and few_values(column, 0) is None
    ]


def numeric_columns(table: Dataset) -> list[Column]:
    return [column for column in usable_columns(table) if column.is_numeric]


def default_target(table: Dataset) -> Column | None:
    """The column that is named like a target; failing that, the last measurement, or a last column of 0 and 1."""
    usable = [column for column in usable_columns(table) if few_values(column, 1) is None]
    named = [column for column in usable if column.name.casefold() in _TARGET_NAMES]
    numbers = [column for column in usable if column.kind == "number"]
    measured = [
        column
        for column in numbers
        if _is_measured(column) or (column is numbers[-1] and is_class_like(column))
    ]
    candidates = named or measured or numbers or usable or table.columns
    return candidates[-1] if candidates else None


def first_document(table: Dataset) -> Document:
    target = default_target(table)
    if target is None:
        return Document()
    others = [column for column in usable_columns(table) if column is not target]
    numbers = [column for column in others if column.is_numeric]
    if numbers and target.is_numeric and table.n_rows:
        numbers = sorted(numbers[:_PROBE_COLUMNS], key=lambda column: -_likeness(column, target))
    predictors = numbers or others or [column for column in table.columns if column is not target]
    names = [column.name for column in predictors]
    return document_for(target.name, names[: 2 if is_class_like(target) else 1], is_class_like(target))


def document_for(target: str, predictors: list[str], classify: bool) -> Document:
    """The first predictors go on the axes."""
    x, *rest = predictors or [""]
    if not classify:
        return Document(x=x, y=target, extra=tuple(rest))
    y, *extra = rest or [target]
    return Document(x=x, y=y, class_=target, extra=tuple(extra), fits=(FitSpec("logistic"),))


def _is_measured(column: Column) -> bool:
    """As against a year, a month or a code."""
    return (
        not is_named_like_a_year(column)
        and few_values(column, min(_MOST_CODES, len(column.values) // 4)) is None
    )


def _likeness(column: Column, target: Column) -> float:
    """|correlation| on evenly spaced rows, discounted for gaps."""
    step = max(1, len(column.values) // _PROBE_ROWS)
    pairs = np.array([column.values[::step], target.values[::step]])
    complete = np.isfinite(pairs).all(axis=0)
    if complete.sum() < 2:
        return -1.0
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(abs(np.corrcoef(pairs[:, complete])[0, 1]) * complete.mean(), nan=-0.5))
