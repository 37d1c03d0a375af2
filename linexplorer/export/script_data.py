"""Where a script gets its table: the source file, or cleaned data beside it."""

import csv
import io
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np

from linexplorer.data.column import Column, number_text
from linexplorer.data.dataset import Dataset
from linexplorer.data.dates import MILLISECONDS_A_DAY
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import read_table
from linexplorer.export.script_language import Writer
from linexplorer.export.spreadsheet import inert
from linexplorer.feedback import Progress, UserError

ROW_HEADING = "linexplorer_row"
"""The first column of cleaned data, by which a later export knows the file for its own."""
_CELLS_AT_ONCE = 20_000


def plain_source(table: Dataset, columns: Sequence[Column], progress: Progress) -> Path | None:
    """The source, if any CSV reader finds these columns in it. They may have been edited since, and so may it."""
    path = Path(table.origin.path)
    if not table.origin.plain or path.suffix.lower() != ".csv" or not path.is_file():
        return None
    try:
        found = read_table(path, ReadOptions(), progress)
    except UserError:
        return None
    is_same = all(column.name in found and _is_same(column, found[column.name]) for column in columns)
    return path if found.origin.plain and is_same else None


def cleaned_path(script: Path, sources: Sequence[str]) -> Path:
    """A name that is free, or that an earlier export of this script took."""
    stem = f"{script.stem}_{script.suffix[1:]}_data"
    paths = (script.with_name(f"{stem}{f'_{number}' * (number > 1)}.csv") for number in count(1))
    return next(path for path in paths if _may_replace(path, sources))


def reading(write: Writer, location: str, columns: Sequence[Column], is_cleaned: bool) -> str:
    language = write.language
    heading = _guarded if is_cleaned else str
    labels = [column for column in columns if not column.is_numeric]
    kinds = write("read labels", language.texts(heading(column.name) for column in labels)) if labels else ""
    lines = [write("read", location, kinds)]
    if is_cleaned:
        guards = [write("unguard names")] * any(_guarded(column.name) != column.name for column in columns)
        for column in labels:
            if any(_guarded(level) != level for level in column.levels):
                values = write.column(column.name)
                guards.append(write("assign", values, write("unguard", values)))
        if guards:
            lines += ["# Text that a spreadsheet would run was written after an apostrophe.", *guards]
    if write.computes:
        lines.append(write("floats"))
    for values in (write.column(column.name) for column in columns if column.kind == "date"):
        lines.append(write("assign", values, write("days", values)))
    return "\n".join(lines)


def write_cleaned(file: BinaryIO, columns: Sequence[Column], progress: Progress) -> None:
    """Every row, so that row numbers, lags and whole-column statistics hold."""
    n_rows, step = len(columns[0].values), max(_CELLS_AT_ONCE // len(columns), 1)
    heading = ROW_HEADING
    while any(column.name == heading for column in columns):
        heading += "_"
    units = [_time_unit(column) for column in columns]
    text = io.TextIOWrapper(file, "utf-8", newline="")
    try:
        # In quotes, or R would trim the spaces around a name.
        csv.writer(text, quoting=csv.QUOTE_ALL).writerow([heading, *(_guarded(c.name) for c in columns)])
        writer = csv.writer(text)
        for start in range(0, n_rows, step):
            progress(start / n_rows)
            block = slice(start, start + step)
            cells = (_cells(column, block, unit) for column, unit in zip(columns, units, strict=True))
            writer.writerows(zip(range(1, n_rows + 1)[block], *cells, strict=True))
    finally:
        text.detach()


def _is_same(ours: Column, theirs: Column) -> bool:
    return (
        ours.kind == theirs.kind
        and np.array_equal(ours.values, theirs.values, equal_nan=True)
        and list(ours.levels) == list(theirs.levels)
    )


def _may_replace(path: Path, sources: Sequence[str]) -> bool:
    if not os.path.lexists(path):
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    if any(os.path.exists(source) and path.samefile(source) for source in sources):
        return False
    with path.open("rb") as file:
        return file.read(len(ROW_HEADING) + 1) == f'"{ROW_HEADING}'.encode()


def _guarded(text: str) -> str:
    """As `inert`, but so that taking away one apostrophe always gives the text back."""
    return f"'{text}" if text.startswith("'") else inert(text)


def _time_unit(column: Column) -> str:
    """One format for a whole column, as both languages expect."""
    return "ms" if column.kind == "date" and (column.values % 1 > 0).any() else "D"


def _cells(column: Column, block: slice, unit: str) -> list[str]:
    values = column.values[block]
    if column.kind == "number":
        return [number_text(value) for value in values.tolist()]
    if column.kind == "date":
        moments = np.rint(values * MILLISECONDS_A_DAY).astype("datetime64[ms]").astype(f"datetime64[{unit}]")
        return [text.replace("NaT", "").replace("T", " ") for text in np.datetime_as_string(moments).tolist()]
    texts = {code: _guarded(column.levels[code]) if code >= 0 else "" for code in set(values.tolist())}
    return [texts[code] for code in values.tolist()]
