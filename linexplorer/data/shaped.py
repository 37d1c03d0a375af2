"""A table with the user's changes applied."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from linexplorer.data import limits
from linexplorer.data.cells import cells_of
from linexplorer.data.column import Column, date_text, number_text
from linexplorer.data.dataset import Dataset
from linexplorer.data.dates import fitting_orders, parse_date
from linexplorer.data.expression import evaluate
from linexplorer.data.kinds import convert
from linexplorer.data.labels import level_codes, with_levels
from linexplorer.data.numbers import decimal_evidence, is_gap, parse_numbers
from linexplorer.data.shaping import Shaping
from linexplorer.feedback import UserError


def shaped(dataset: Dataset, shaping: Shaping) -> Dataset:
    """Columns that nothing touches stay the same objects, so that what is cached for them holds."""
    if shaping == Shaping():
        return dataset
    if shaping.added_rows < 0:
        raise UserError("The number of added rows cannot be negative.")
    n_rows = dataset.n_rows + shaping.added_rows
    limits.refuse_above(limits.CELLS, n_rows * len(dataset.columns), "cells", "The table")
    names, kinds = dict(shaping.names), dict(shaping.kinds)
    patches: dict[int, dict[int, str]] = {}
    for patch in shaping.cells:
        if not (0 <= patch.row < n_rows and 0 <= patch.column < len(dataset.columns)):
            raise UserError(f"An edited cell, in row {patch.row + 1:,}, lies outside the table.")
        patches.setdefault(patch.column, {})[patch.row] = patch.text

    columns = []
    for position, column in enumerate(dataset.columns):
        name = names.get(position, column.name)
        column = convert(column, kinds.get(name, column.kind))
        if shaping.added_rows or position in patches:
            column = _patched(column, shaping.added_rows, patches.get(position, {}))
        columns.append(column if name == column.name else replace(column, name=name))
    _check_names([column.name for column in columns] + [formula.name for formula in shaping.formulas])

    table = replace(dataset, columns=tuple(columns), deleted=dataset.deleted | shaping.deleted)
    for formula in shaping.formulas:
        column = evaluate(formula.expression, table, formula.name)
        table = replace(
            table, columns=(*table.columns, convert(column, kinds.get(formula.name, column.kind)))
        )
    return table


def cell_text(column: Column, typed: str) -> str:
    """What the user typed into a cell, as `Column.text` would write it."""
    typed = typed.strip()
    if not column.is_numeric:
        return typed
    if is_gap(typed):
        return ""
    cells = cells_of([typed])
    if column.kind == "number":
        value = parse_numbers(cells, "," if decimal_evidence(cells) == "," else ".")[0]
        if math.isnan(value):
            raise UserError(f"“{column.name}” holds numbers, and “{typed}” is not one.")
        return number_text(value)
    readings = {date_text(parse_date(typed, order)) for order in fitting_orders(cells) or ("ymd",)}
    if len(readings) > 1 or "" in readings:
        fault = "could be either of two" if len(readings) > 1 else "is not one"
        raise UserError(f"“{column.name}” holds dates, and “{typed}” {fault}. Write it like 2021-04-30.")
    return readings.pop()


def _check_names(names: list[str]) -> None:
    seen = set()
    for name in names:
        if not name.strip():
            raise UserError("A column needs a name.")
        if name in seen:
            raise UserError(f"There is already a column “{name}”.")
        seen.add(name)


def _patched(column: Column, added_rows: int, patches: Mapping[int, str]) -> Column:
    texts = list(patches.values())
    if not column.is_numeric:
        column = with_levels(column, texts)
    gaps = np.full(added_rows, np.nan if column.is_numeric else -1, column.values.dtype)
    values = np.concatenate([column.values, gaps])
    if patches:
        # A patch made before a change of kind may no longer parse, and is then a gap like any other cell.
        if column.kind == "number":
            values[list(patches)] = parse_numbers(cells_of(texts), ".")
        elif column.kind == "date":
            values[list(patches)] = [parse_date(text) for text in texts]
        else:
            values[list(patches)] = level_codes(texts, column.levels)
    return replace(column, values=values)
