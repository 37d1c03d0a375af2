"""Parquet files, whose columns already have names and types."""

import pyarrow as pa

from linexplorer.data import limits
from linexplorer.data.column import Column
from linexplorer.data.kinds import convert
from linexplorer.data.names import distinct_names
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.typed import from_arrow
from linexplorer.feedback import Progress, UserError

SIGNATURE = b"PAR1"


def is_parquet(content: bytes) -> bool:
    return content.startswith(SIGNATURE) and (content.endswith(SIGNATURE) or b"\0" in content[:200])


def parquet_columns(
    content: bytes, subject: str, options: ReadOptions, progress: Progress, most_rows: int | None
) -> tuple[Column, ...]:
    import pyarrow.parquet

    kinds = {column.name: column.kind for column in options.columns}
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        metadata = file.metadata
        unpacked = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        limits.refuse_above(limits.FILE_BYTES, unpacked, "bytes unpacked", subject)
        limits.refuse_above(limits.COLUMNS, metadata.num_columns, "columns", subject)
        limits.refuse_above(limits.CELLS, metadata.num_columns * metadata.num_rows, "cells", subject)
        if not metadata.num_rows or not metadata.num_columns:
            raise UserError(f"{subject} has no rows of data.")
        arrays = (next(file.iter_batches(most_rows)) if most_rows else file.read()).columns
        columns = []
        for name in distinct_names(file.schema_arrow.names):
            column = from_arrow(name, arrays.pop(0))
            columns.append(convert(column, kinds.get(name) or column.kind))
            progress(len(columns) / (len(columns) + len(arrays)))
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise UserError(f"{subject} is a damaged or incomplete Parquet file.") from None
    return tuple(columns)
