"""Files and pasted cells as datasets."""

from pathlib import Path

import pyarrow as pa
import pyarrow.csv as arrow_csv

from linexplorer.data.dataset import Dataset, Origin
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.typed import from_arrow
from linexplorer.feedback import Progress, UserError, unwatched

_AUTOMATIC = ReadOptions()


def read_table(
    path: Path,
    options: ReadOptions = _AUTOMATIC,
    progress: Progress = unwatched,
    *,
    most_rows: int | None = None,
) -> Dataset:
    try:
        table = arrow_csv.read_csv(path).slice(0, most_rows)
    except (OSError, pa.ArrowException) as error:
        raise UserError(f"“{path.name}” cannot be read: {error}") from error
    columns = tuple(map(from_arrow, table.column_names, table.columns))
    return Dataset(path.name, columns, Origin(str(path), options, options, plain=True))


def read_text(
    text: str, name: str, options: ReadOptions = _AUTOMATIC, progress: Progress = unwatched
) -> Dataset:
    parsing = arrow_csv.ParseOptions(delimiter="\t" if "\t" in text else ",")
    table = arrow_csv.read_csv(pa.py_buffer(text.encode()), parse_options=parsing)
    return Dataset(name, tuple(map(from_arrow, table.column_names, table.columns)))


def raw_lines(path: Path, options: ReadOptions, count: int) -> list[str]:
    return path.read_text(errors="replace").splitlines()[:count]
