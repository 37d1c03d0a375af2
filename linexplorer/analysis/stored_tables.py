"""A table's cells as the bytes of a project file: each column's values, then its labels."""

from collections.abc import Iterator, Sequence
from typing import IO, Annotated, Any

import numpy as np
import pyarrow as pa
from msgspec import Meta, Struct
from numpy.typing import NDArray

from linexplorer.data import cells, limits
from linexplorer.data.column import Column, Kind
from linexplorer.data.labels import from_codes, level_cells
from linexplorer.feedback import Progress, UserError, portion

Count = Annotated[int, Meta(ge=0, le=limits.FILE_BYTES)]
_STEP_BYTES = 1 << 20
DATE_SPAN = (-719_528, 2_932_897)  # the years 0 to 9999
_VALUES, _CODES = np.dtype("<f8"), np.dtype("<i4")


class StoredColumn(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind
    levels: Count = 0
    label_bytes: Count = 0

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "date")

    def size(self, n_rows: int) -> int:
        if self.is_numeric:
            return _VALUES.itemsize * n_rows
        return _CODES.itemsize * (n_rows + self.levels) + self.label_bytes


def described(column: Column) -> StoredColumn:
    if column.is_numeric:
        return StoredColumn(column.name, column.kind)
    label_bytes = int(cells.lengths(level_cells(column.levels)).sum())
    return StoredColumn(column.name, column.kind, len(column.levels), label_bytes)


def write_columns(file: IO[bytes], columns: Sequence[Column], progress: Progress) -> None:
    for place, column in enumerate(columns):
        report = portion(progress, place, len(columns))
        for array in _arrays(column):
            for part in _parts(array, report):
                file.write(part)


def read_columns(
    file: IO[bytes], stored: Sequence[StoredColumn], n_rows: int, progress: Progress
) -> tuple[Column, ...]:
    return tuple(
        _read_column(file, column, n_rows, portion(progress, place, len(stored)))
        for place, column in enumerate(stored)
    )


def _arrays(column: Column) -> Iterator[NDArray[Any]]:
    yield np.ascontiguousarray(column.values, _VALUES if column.is_numeric else _CODES)
    if len(column.levels) and not column.is_numeric:
        labels = level_cells(column.levels)
        lengths = cells.lengths(labels)
        start = int(np.frombuffer(labels.buffers()[1], np.int32, 1, 4 * labels.offset)[0])
        yield lengths.astype(_CODES)
        yield np.frombuffer(labels.buffers()[2] or b"", np.uint8, int(lengths.sum()), start)


def _parts(array: NDArray[Any], progress: Progress) -> Iterator[memoryview]:
    raw = array.view(np.uint8).data
    for start in range(0, len(raw), _STEP_BYTES):
        progress(start / len(raw))
        yield raw[start : start + _STEP_BYTES]


def _read_column(file: IO[bytes], stored: StoredColumn, n_rows: int, progress: Progress) -> Column:
    def read(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
        array = np.empty(count, dtype)
        for part in _parts(array, progress):
            part[:] = file.read(len(part))
        return array

    if stored.is_numeric:
        values = read(n_rows, _VALUES)
        if stored.kind == "date" and ((values < DATE_SPAN[0]) | (values > DATE_SPAN[1])).any():
            raise UserError(f"“{stored.name}” holds an impossible date.")
        return Column(stored.name, stored.kind, values)
    codes, lengths = read(n_rows, _CODES), read(stored.levels, _CODES)
    text = read(stored.label_bytes, np.dtype(np.uint8))
    fits = lengths.min(initial=0) >= 0 and lengths.sum() == len(text)
    if not (fits and codes.min(initial=-1) >= -1 and codes.max(initial=-1) < stored.levels):
        raise UserError(f"The labels of “{stored.name}” do not match its cells.")
    offsets = np.append(0, lengths.cumsum()).astype(np.int32)
    labels = pa.Array.from_buffers(
        pa.string(), stored.levels, [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    )
    labels.validate(full=True)
    if len(labels.unique()) < len(labels):
        raise UserError(f"“{stored.name}” lists a label twice.")
    # Read as text, which keeps the labels in the order in which they were saved.
    return Column(stored.name, stored.kind, codes, from_codes(stored.name, "text", codes, labels).levels)
