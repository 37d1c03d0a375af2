"""Files and pasted cells as datasets: bytes → layout and grid → tidied rows → typed columns → totals."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace as with_fields
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from linexplorer.data import limits, source, workbook
from linexplorer.data.background import watched
from linexplorer.data.dataset import Dataset, Origin
from linexplorer.data.gathering import Gathered, gather_sheet, gather_text
from linexplorer.data.inference import Inference
from linexplorer.data.layout import Layout
from linexplorer.data.names import distinct_names
from linexplorer.data.notices import details, excerpt, named
from linexplorer.data.parquet import is_parquet, parquet_columns
from linexplorer.data.read_options import ReadNotice, ReadOptions
from linexplorer.data.records import Lines
from linexplorer.data.rowset import RowSet
from linexplorer.data.tidying import tidy
from linexplorer.data.totals import find_totals, labelled_as_total
from linexplorer.feedback import Progress, UserError, portion, unwatched

_AUTOMATIC = ReadOptions()
_PREVIEW_BYTES = 1 << 24


def read_table(
    path: Path,
    options: ReadOptions = _AUTOMATIC,
    progress: Progress = unwatched,
    *,
    most_rows: int | None = None,
) -> Dataset:
    """The format is told from the content, not the name. `most_rows` gives a quick preview."""
    _check(options)
    with _refusals(f"“{path.name}”"):
        return watched(lambda report: _read_file(path, options, report, most_rows), progress)


def read_text(
    text: str, name: str, options: ReadOptions = _AUTOMATIC, progress: Progress = unwatched
) -> Dataset:
    """Cells pasted from a spreadsheet, or any other table that is already text."""
    _check(options)
    subject = "The text"
    limits.refuse_above(limits.FILE_BYTES, len(text), "characters", subject)

    def read(report: Progress) -> Dataset:
        gathered = _gather_bytes(
            io.BytesIO(text.encode(errors="replace")), "utf-8", subject, options, report, None
        )
        return _dataset(gathered, name, subject, Origin(asked=options, used=options), report, None)

    with _refusals(subject):
        return watched(read, progress)


def raw_lines(path: Path, options: ReadOptions, count: int) -> list[str]:
    """The first lines as they stand. A sheet's cells are joined by tabs, and Parquet has no lines."""
    subject = f"“{path.name}”"
    with _refusals(subject):
        content = _content(path, unwatched, is_preview=True)
        if is_parquet(content):
            return []
        if content.startswith(workbook.SIGNATURES):
            rows = workbook.open_sheet(content, options.sheet, subject).records
            return ["\t".join(row.cells).replace("\n", " ") for row in islice(rows, count)]
        encoding = options.encoding or source.detect_encoding(content, subject)
        lines = Lines(source.decoded(io.BytesIO(content), encoding))
        return [line[:-1] for line in islice(iter(lines.read, ""), count)]


def _check(options: ReadOptions) -> None:
    header, first, last = options.header_row, options.first_row, options.last_row
    if (header or 0) < 0 or any(line is not None and line < 1 for line in (first, last)):
        raise UserError("Lines are numbered from 1.")
    if header and first and first <= header:
        raise UserError("The first line of data must come after the header.")


@contextmanager
def _refusals(subject: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise UserError(f"{subject} is too large for this computer's memory.") from None
    except OSError as error:
        raise UserError(f"{subject} cannot be read: {error.strerror or error}.") from None
    except UnicodeError:
        raise UserError(f"{subject} is not in that encoding.") from None
    finally:
        pa.default_memory_pool().release_unused()


def _content(path: Path, progress: Progress, is_preview: bool) -> bytes:
    if is_preview:
        start = source.file_bytes(path, progress, _PREVIEW_BYTES)
        if not is_parquet(start) and not start.startswith(workbook.SIGNATURES):
            return start
    return source.file_bytes(path, progress)


def _read_file(path: Path, options: ReadOptions, progress: Progress, most_rows: int | None) -> Dataset:
    subject = f"“{path.name}”"
    origin = Origin(str(path.absolute()), options, options)
    content = _content(path, progress, is_preview=most_rows is not None)
    if is_parquet(content):
        return Dataset(path.name, parquet_columns(content, subject, options, progress, most_rows), origin)
    notices = []
    if content.startswith(workbook.SIGNATURES):
        sheet = workbook.open_sheet(content, options.sheet, subject)
        origin = with_fields(origin, used=replace(options, sheet=sheet.name), sheets=sheet.all_names)
        if options.sheet is None and (others := [name for name in sheet.all_names if name != sheet.name]):
            message = f"Read the sheet “{sheet.name}”. The workbook also has {named(others)}."
            notices.append(
                ReadNotice("sheets", message, (), f"Read “{others[0]}”", ReadOptions(sheet=others[0]))
            )
        gathered = gather_sheet(sheet, subject, options, portion(progress, 0, 2), most_rows)
        del sheet
    else:
        encoding = options.encoding or source.detect_encoding(content, subject)
        origin = with_fields(origin, used=replace(options, encoding=encoding), plain=encoding == "utf-8")
        if options.encoding is None and not encoding.startswith("utf"):
            message = (
                "Read as Windows-1252. If letters look wrong, choose the encoding in the import options."
            )
            notices.append(ReadNotice("encoding", message))
        with source.stream_of(path, content) as raw:
            del content  # so that at most the stream holds it
            gathered = _gather_bytes(raw, encoding, subject, options, progress, most_rows)
    return _dataset(
        gathered, path.name, subject, with_fields(origin, notices=tuple(notices)), progress, most_rows
    )


def _gather_bytes(
    raw: BinaryIO,
    encoding: str,
    subject: str,
    options: ReadOptions,
    progress: Progress,
    most_rows: int | None,
) -> Gathered:
    size = max(raw.seek(0, io.SEEK_END), 1)
    raw.seek(0)
    with source.decoded(raw, encoding) as stream:
        return gather_text(stream, subject, options, lambda: progress(raw.tell() / size / 2), most_rows)


def _dataset(
    gathered: Gathered, name: str, subject: str, origin: Origin, progress: Progress, most_rows: int | None
) -> Dataset:
    layout, grid, options = gathered.layout, gathered.grid, origin.asked
    row_notices = tidy(grid, layout, options)
    if not len(grid.lines) or not layout.names:
        raise UserError(f"{subject} has no rows of data.")
    is_whole = most_rows is None or len(grid.lines) <= most_rows
    if most_rows is not None and not is_whole:
        grid.keep(np.arange(most_rows))
    written = list(layout.names)
    while not written[-1] and grid.columns[-1].null_count == len(grid.lines):  # from trailing separators
        del written[-1], grid.columns[-1]
    names = distinct_names(written)
    labelled = labelled_as_total(grid.columns)

    inference = Inference(options, gathered.separator, is_sheet=bool(origin.sheets))
    columns = inference.columns(names, grid, portion(progress, 1, 2))
    totals = find_totals(columns, labelled) if is_whole else []

    notices = [*inference.findings.notices(), *origin.notices, *gathered.notices, *row_notices]
    notices += _header_notices(layout, written, names, options)
    is_plain = (
        origin.plain and gathered.is_plain and inference.is_plain and names == layout.names and not notices
    )
    if totals:
        lines = (
            f"Row {row + 1:,}: {excerpt([column.text(row) for column in columns[:8]])}" for row in totals
        )
        which = (
            f"Row {totals[0] + 1:,} is the total" if len(totals) == 1 else f"{len(totals):,} rows are totals"
        )
        notices.insert(0, ReadNotice("totals-row", f"{which} of other rows.", details(lines, len(totals))))
    used = replace(
        origin.used,
        separator=gathered.separator,
        header_row=layout.header_line,
        first_row=int(grid.lines[0]),
        last_row=int(grid.lines[-1]) if is_whole else options.last_row,
    )
    origin = with_fields(
        origin,
        used=inference.findings.used(used),
        notices=tuple(notices),
        totals=RowSet.of(totals),
        plain=is_plain,
    )
    return Dataset(name, columns, origin)


def _header_notices(
    layout: Layout, written: list[str], names: list[str], options: ReadOptions
) -> Iterator[ReadNotice]:
    if (rival := layout.rival_line) is not None:
        doubt = f"line {rival:,} may hold them instead" if rival else "it may be a row of data"
        yield ReadNotice(
            "ambiguous-header",
            f"Took the names from line {layout.header_line:,}, but {doubt}.",
            (),
            f"Take names from line {rival:,}" if rival else "Read it as data",
            replace(options, header_row=rival, first_row=None),
        )
    if not layout.header_line:
        if options.header_row is None:
            switch = replace(options, header_row=layout.first_line, first_row=None)
            message = "Found no header, so the columns are numbered."
            yield ReadNotice("no-header", message, (), "Take names from the first row", switch)
    elif layout.has_row_names:
        yield ReadNotice("row-names", f"The header is one name short, so “{names[0]}” holds the row names.")
    elif changed := [new for old, new in zip(written, names, strict=True) if old.split() != new.split()]:
        yield ReadNotice("renamed", f"Columns with blank or repeated names are called {named(changed)}.")
