"""Rows with their results, as CSV or xlsx."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from linexplorer.analysis.atomic import replacing
from linexplorer.analysis.predictor import predicted_columns, result_column
from linexplorer.analysis.results import Results
from linexplorer.analysis.row_values import row_values
from linexplorer.arrays import Floats, Ints
from linexplorer.data import cells as cell
from linexplorer.data.cells import Cells
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.dates import MILLISECONDS_A_DAY
from linexplorer.data.labels import level_cells
from linexplorer.data.names import distinct_names
from linexplorer.export.spreadsheet import delimited, inert
from linexplorer.feedback import Progress, portion, unwatched

_BLOCK_CELLS = 250_000
_THREADS = 4


@dataclass(frozen=True, eq=False)
class Listing:
    columns: tuple[Column, ...]
    rows: Ints


def listing(results: Sequence[Column], table: Dataset, rows: Ints) -> Listing:
    """`row`, the results, then the table's own columns. Of two with one name, the table's is `name (2)`."""
    columns = (Column("row", "number", np.arange(1.0, table.n_rows + 1)), *results, *table.columns)
    names = distinct_names([column.name for column in columns])
    return Listing(tuple(replace(old, name=name) for old, name in zip(columns, names, strict=True)), rows)


def fitted_rows(results: Results, progress: Progress = unwatched) -> Listing:
    """Each row that passes the filter."""
    table, states = results.table, results.rows
    rows = np.flatnonzero(states.shown.mask)
    columns = [Column("flagged", "number", states.flagged.mask.astype(float))]
    columns += _results(results, rows, progress)
    if sets := states.sets:
        codes = (sets.validation + 2 * sets.test).astype(np.int32)
        columns.append(Column("set", "category", codes, ("training", "validation", "test")))
    return listing([*columns, _flag_reasons(results)], table, rows)


def _results(results: Results, rows: Ints, progress: Progress) -> Iterator[Column]:
    fit = results.fit
    if fit and fit.linear is None:
        # Such a model predicts slowly, so one pass gives every column.
        rows, target = rows[fit.terms.predictable[rows]], fit.target
        yield from predicted_columns(
            fit.solution, target.classes, fit.terms.design, target.values, rows, progress
        )
        return
    wanted = row_values(results, with_influence=True)
    for step, value in enumerate(wanted):
        values = np.full(results.table.n_rows, np.nan)
        values[rows] = value.at(rows, portion(progress, step, len(wanted)))
        yield result_column(value.name, values, value.labels)


def _flag_reasons(results: Results) -> Column:
    document, flagged = results.document, results.rows.flagged.mask
    codes = np.where(flagged, len(document.flags), -1).astype(np.int32)
    for place, flag in enumerate(document.flags):
        codes[flag.rows.mask(len(codes)) & flagged] = place
    return Column(
        "flag_reason", "text", codes, (*(flag.reason for flag in document.flags), document.flag_rule)
    )


def write_rows(rows: Listing, path: Path, sources: Iterable[str], progress: Progress = unwatched) -> None:
    with replacing(path, sources) as file:
        if path.suffix.lower() == ".xlsx":
            from linexplorer.export.workbook import write_workbook

            write_workbook(rows.columns, rows.rows, file, progress)
        else:
            write_csv(rows, file, progress)


def write_csv(rows: Listing, file: BinaryIO, progress: Progress = unwatched) -> None:
    """UTF-8, with the shortest digits that read back as the same number."""
    names = distinct_names([inert(column.name) for column in rows.columns])
    file.write(delimited([names]).encode())
    writers = [_cells_writer(column) for column in rows.columns]
    step = max(1, _BLOCK_CELLS // len(names))

    def lines(start: int) -> bytes:
        part, text = rows.rows[start : start + step], pa.BufferOutputStream()
        batch = pa.RecordBatch.from_arrays([write(part) for write in writers], names)
        pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False, batch_size=step))
        return bytes(text.getvalue())

    # Arrow frees the GIL while it writes digits, which is nearly all of the work.
    starts = range(0, len(rows.rows), step)
    with ThreadPoolExecutor(_THREADS) as pool:
        for first in range(0, len(starts), _THREADS):
            progress(first / len(starts))
            file.writelines(pool.map(lines, starts[first : first + _THREADS]))


def _cells_writer(column: Column) -> Callable[[Ints], Any]:
    values = column.values
    if column.kind == "number":
        return lambda rows: _numbers(values[rows])
    if column.kind == "date":
        moments = np.rint(np.where(np.isfinite(values), values, np.nan) * MILLISECONDS_A_DAY)
        units = ((MILLISECONDS_A_DAY, pa.date32()), (1000, pa.timestamp("s")), (1, pa.timestamp("ms")))
        kind = next(kind for unit, kind in units if not np.nansum(moments % unit))
        return lambda rows: cell.float_array(moments[rows]).cast(pa.int64()).cast(units[-1][1]).cast(kind)
    levels = pa.concat_arrays([level_cells(column.levels), cell.cells_of([""])])
    return lambda rows: _inert(cell.taken(levels, values[rows] % len(levels)))


def _numbers(values: Floats) -> Any:
    """Whole numbers as integers, or a long ID would get an exponent."""
    present = values[~np.isnan(values)]
    is_whole = (np.abs(present) < 2**53).all() and (present == np.rint(present)).all()
    return cell.float_array(values).cast(pa.int64()) if is_whole else cell.float_array(values)


def _inert(labels: Cells) -> Cells:
    suspect = pc.match_substring_regex(labels, r"^[^\pL\pN]").fill_null(False)
    if not suspect.true_count:
        return labels
    safe = [inert(text) for text in cell.texts(labels.filter(suspect))]
    return pc.replace_with_mask(labels, suspect, cell.cells_of(safe))
