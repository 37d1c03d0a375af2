"""Columns whose source already states their type: Parquet files and DataFrames."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linexplorer.data import cells as cell
from linexplorer.data.column import Column, Kind
from linexplorer.data.dates import MILLISECONDS_A_DAY
from linexplorer.data.labels import label_column


def from_arrow(name: str, array: Any) -> Column:
    """A copy. Durations become seconds, and moments keep the clock time of their own zone."""
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    kind: Kind | None = None
    if pa.types.is_dictionary(array.type):
        array, kind = array.dictionary_decode(), "category"
    stored = array.type
    if pa.types.is_timestamp(stored) or pa.types.is_date(stored):
        local = pc.local_timestamp(array) if getattr(stored, "tz", None) else array
        milliseconds = local.cast(pa.timestamp("ms"), safe=False).cast(pa.int64())
        return Column(name, "date", _floats(milliseconds) / MILLISECONDS_A_DAY)
    if pa.types.is_duration(stored):
        per_second = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[stored.unit]
        return Column(name, "number", _floats(array.cast(pa.int64())) / per_second)
    if pa.types.is_decimal(stored):  # through text, which alone rounds correctly
        return Column(name, "number", _floats(array.cast(pa.string())))
    if kind is None and (pa.types.is_integer(stored) or pa.types.is_floating(stored)):
        return Column(name, "number", _floats(array))
    try:
        cells = array.cast(pa.string())
    except pa.ArrowException:  # lists, records and raw bytes
        cells = cell.cells_of(["" if value is None else str(value) for value in array.to_pylist()])
    if pa.types.is_boolean(stored):
        cells, kind = pc.ascii_capitalize(cells), "category"
    return label_column(name, cell.blanked(cells, cell.lengths(cells) == 0), kind)


def _floats(array: Any) -> Any:
    return cell.to_numpy(array.cast(pa.float64(), safe=False), np.float64, np.nan).copy()
