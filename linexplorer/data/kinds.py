"""Changing a column's kind, and cheap questions about what it holds."""

import re
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.data import cells as cell
from linexplorer.data.column import Column, Kind, date_text, number_text
from linexplorer.data.dates import fitting_orders, parse_date, parse_dates
from linexplorer.data.labels import from_codes, level_cells, natural_order
from linexplorer.data.numbers import decimal_evidence, parse_numbers
from linexplorer.feedback import UserError

_TRUTHS = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_ID_NAME = re.compile(
    r"(?i:^(?:id|index|idx|key|row|row[ _.]?(?:names?|number|num)|obs|no\.?|nr\.?|#|unnamed: \d+)$"
    r"|[ _.-](?:id|key)$|^id[ _.-])|[a-z](?:Id|ID)$"
)
_SPREADSHEET_EPOCH = -25_569

# Caches downstream key on a column's identity, so the same question must get the same object.
_conversions: WeakKeyDictionary[Column, dict[Kind, Column]] = WeakKeyDictionary()


def convert(column: Column, kind: Kind) -> Column:
    """Cells that make no sense as the new kind become gaps. If none makes sense, that is a UserError."""
    if kind == column.kind:
        return column
    known = _conversions.setdefault(column, {})
    if kind not in known:
        known[kind] = _to_values(column, kind) if kind in ("number", "date") else _to_labels(column, kind)
    return known[kind]


def as_category(column: Column) -> Column:
    return convert(column, "category")


def few_values(column: Column, most: int = 30) -> int | None:
    """How many distinct values there are besides gaps, or None where there are more than `most`."""
    values = column.values
    head = values[: 2 * most + 2].tolist()
    lowest = -np.inf if column.is_numeric else 0
    seen = {value for value in head if value >= lowest}
    start = len(head)
    while len(seen) <= most and start < len(values):
        block = values[start : start + min(16 * start, 1 << 16)]
        seen.update(np.unique(block[block >= lowest]).tolist())
        start += len(block)
    return len(seen) if len(seen) <= most else None


def looks_like_id(column: Column) -> bool:
    """Whether it names rows and measures nothing: free text, a key by its name, or a count of the rows."""
    if column.kind != "number":
        return column.kind == "text"
    head = column.values[:200]
    if not len(head) or not np.array_equal(head, np.floor(head)):
        return False
    if _ID_NAME.search(column.name):
        return 2 * len(set(head.tolist())) > len(head) or column.name.lower().endswith("id")
    # In a short table, or under a name of its own, 1, 2, 3 … is as likely a dose or a day.
    n_rows = len(column.values)
    counts_rows = (
        head[0] in (0, 1) and column.values[-1] == head[0] + n_rows - 1 and (np.diff(head) == 1).all()
    )
    return bool(counts_rows) and (column.name == "Column 1" or (n_rows > 100 and len(column.name) > 1))


def sort_keys(column: Column) -> Floats:
    if column.is_numeric:
        return column.values
    ranks = np.arange(len(column.levels))
    if column.kind == "text":
        ranks[natural_order(level_cells(column.levels))] = ranks.copy()
    keys: Floats = np.append(ranks, np.nan)[column.values]
    return keys


def _to_labels(column: Column, kind: Kind) -> Column:
    if not column.is_numeric:
        if kind == "text":
            return replace(column, kind=kind)
        return from_codes(column.name, kind, column.values, level_cells(column.levels))
    distinct = np.unique(column.values)
    distinct = distinct[~np.isnan(distinct)] + 0.0  # −0 is labelled 0
    codes = np.searchsorted(distinct, column.values).astype(np.int32)
    codes[codes == len(distinct)] = -1
    write = date_text if column.kind == "date" else number_text
    return Column(column.name, kind, codes, tuple(map(write, distinct.tolist())))


def _to_values(column: Column, kind: Kind) -> Column:
    if column.kind == "date":
        return replace(column, kind=kind)
    if column.kind == "number":
        values = _numbers_as_dates(column.values)
    else:
        values = np.append(_level_values(column, kind), np.nan)[column.values]
    gaps = 0 if column.unusable is None else column.unusable.sum()
    if gaps < len(values) and np.isnan(values).all():
        raise UserError(f"“{column.name}” holds nothing that reads as a {kind}.")
    return Column(column.name, kind, values)


def _level_values(column: Column, kind: Kind) -> Floats:
    levels = cell.trimmed(level_cells(column.levels))
    if kind == "date":
        return parse_dates(levels, (*fitting_orders(levels), "ymd")[0])
    if all(level.lower() in _TRUTHS for level in column.levels):
        return np.array([_TRUTHS[level.lower()] for level in column.levels])
    return parse_numbers(levels, "," if decimal_evidence(levels) == "," else ".")


def _numbers_as_dates(values: Floats) -> Floats:
    """By their size, they are years, a spreadsheet's days, YYYYMMDD, or Unix seconds or milliseconds."""
    finite = np.where(np.isfinite(values), values, np.nan)
    low, high = np.fmin.reduce(finite, initial=np.inf), np.fmax.reduce(finite, initial=-np.inf)
    if 1000 <= low <= high < 3000 or 1000_01_01 <= low <= high < 3000_01_01:
        distinct, codes = np.unique(finite, return_inverse=True)
        digits = (number_text(value) + ("0101" if high < 3000 else "") for value in distinct)
        return np.array([parse_date(f"{text[:4]}-{text[4:6]}-{text[6:]}") for text in digits], float)[codes]
    if 3000 <= low <= high < 100_000:
        return finite + _SPREADSHEET_EPOCH
    if 1e8 <= low <= high < 1e13:
        return finite / (86_400 if high < 1e10 else 86_400_000)
    return np.full(len(values), np.nan)
