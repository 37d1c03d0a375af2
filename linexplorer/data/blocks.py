"""Arrow's parser, for blocks of lines in which each line is one row of the full width."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from linexplorer.data import cells as cell
from linexplorer.data.cells import Cells
from linexplorer.data.numbers import decimal_evidence, marks_swapped, plain_numbers
from linexplorer.data.read_options import Decimal
from linexplorer.data.records import GUTTER, Dialect


@dataclass(frozen=True)
class Fractions:
    """The columns of a large file whose first rows settle that they are numbers, and with which mark.

    Parsing these straight to floats halves the time and the memory.
    """

    positions: frozenset[int] = frozenset()
    decimal: Decimal = "."

    @classmethod
    def among(cls, columns: Sequence[Cells]) -> "Fractions":
        evidence = [decimal_evidence(cells) for cells in columns]
        mark: Decimal = "," if evidence.count(",") > evidence.count(".") else "."
        shown = (at for at, found in enumerate(evidence) if found == mark)
        return cls(frozenset(at for at in shown if cls(decimal=mark)._floats(columns[at]) is not None), mark)

    def joined(self, chunks: Sequence[Any]) -> Any:
        """One array of floats. If some cell is no number after all, it is cells like any other column."""
        parts = [self._floats(chunk) for chunk in chunks]
        if all(part is not None for part in parts):
            return cell.float_array(np.concatenate(parts))
        return pa.concat_arrays([self._text(chunk) for chunk in chunks])

    def chunks_of(self, table: Any) -> list[list[Any]]:
        """Each column's. The floats share one matrix, since an Arrow array apiece is heavy in a wide table."""
        parsed = [at for at in self.positions if table.field(at).type != pa.string()]
        matrix = np.empty((len(parsed), table.num_rows))
        start = 0
        for batch in table.select(parsed).to_batches() if parsed else ():
            tensor = batch.to_tensor(null_to_nan=True, row_major=False)
            matrix[:, start : start + len(batch)] = tensor.to_numpy().T
            start += len(batch)
        floats = dict(zip(parsed, matrix, strict=True))
        return [[floats[at]] if at in floats else table.column(at).chunks for at in range(table.num_columns)]

    def _floats(self, chunk: Any) -> Any:
        return chunk if isinstance(chunk, np.ndarray) else plain_numbers(self._marked(chunk))

    def _text(self, chunk: Any) -> Cells:
        if isinstance(chunk, np.ndarray):
            return self._marked(cell.float_array(chunk).cast(pa.string()))
        return chunk

    def _marked(self, cells: Cells) -> Cells:
        return marks_swapped(cells) if self.decimal == "," else cells


def is_text(column: Any) -> bool:
    return bool(column.type == pa.string())


def regular_table(block: str, dialect: Dialect, width: int, fractions: Fractions) -> Any:
    """None if the block is not regular, or a cell among the fractions is not a number."""
    separator, is_quoted = dialect.separator, dialect.quote in block
    if dialect.is_aligned:
        if is_quoted:
            return None
        separator, block = "\t", "\n".join([GUTTER.sub("\t", line.strip()) for line in block.split("\n")])
    elif separator == " " and not is_quoted:
        block = "\n".join([" ".join(line.split()) for line in block.split("\n")])
    elif is_quoted and f"{separator} {dialect.quote * (separator != ' ')}" in block:
        return None  # Arrow does not see quotes after a space
    content = block.encode(errors="replace")
    types = {str(at): pa.float64() if at in fractions.positions else pa.string() for at in range(width)}
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(content),
            arrow_csv.ReadOptions(
                column_names=list(types), block_size=max(1 << 19, 2500 * width), use_threads=False
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=is_quoted,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types=types,
                null_values=[""],
                strings_can_be_null=True,
                decimal_point=fractions.decimal,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if is_quoted or dialect.escape:
        if table.num_rows != content.count(b"\n"):
            return None
        if str(table.column(width - 1)[-1].as_py()).endswith("\n"):  # the block ends inside quotes
            return None
    return table
