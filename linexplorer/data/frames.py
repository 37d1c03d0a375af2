"""A pandas DataFrame as a dataset."""

from typing import TYPE_CHECKING, Any

import pyarrow as pa

from linexplorer.data import limits
from linexplorer.data.cells import cells_of
from linexplorer.data.dataset import Dataset
from linexplorer.data.names import distinct_names
from linexplorer.data.typed import from_arrow
from linexplorer.feedback import UserError

if TYPE_CHECKING:
    import pandas


def from_frame(frame: "pandas.DataFrame", name: str = "DataFrame") -> Dataset:
    """A copy. An index that is named, or is not whole numbers, follows the frame's own columns."""
    limits.refuse_above(limits.COLUMNS, frame.shape[1], "columns", "The DataFrame")
    if not frame.shape[1]:
        raise UserError("The DataFrame has no columns.")
    labelled: list[tuple[Any, Any]] = list(frame.items())
    for level, label in enumerate(frame.index.names):
        index = frame.index.get_level_values(level)
        if label is not None or (index.dtype.kind not in "iu" and len(index)):
            labelled.append(("index" if label is None else label, index.to_series()))
    names = distinct_names([_name(label) for label, _ in labelled])
    columns = (from_arrow(title, _arrow(series)) for title, (_, series) in zip(names, labelled, strict=True))
    return Dataset(name, tuple(columns))


def _name(label: object) -> str:
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _arrow(series: Any) -> Any:
    if hasattr(series, "sparse"):
        series = series.sparse.to_dense()
    if str(series.dtype).startswith("period"):
        series = series.dt.to_timestamp()
    try:
        array = pa.array(series, from_pandas=True)
        if not isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType):
            return array
    except (pa.ArrowException, OverflowError, TypeError):
        pass  # mixed objects, complex numbers: labels, like intervals
    return cells_of(["" if gap else str(value) for value, gap in zip(series, series.isna(), strict=True)])
