"""A column of cells as they were written: an Arrow string array, in which an empty cell is null.

Arrays cross to and from numpy through their buffers, since pyarrow's own conversions import pandas.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linexplorer.arrays import Floats, Ints, Mask

Cells: TypeAlias = Any

_SLICE_ROWS = 1 << 16


def cells_of(texts: Sequence[str]) -> Cells:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.zeros(len(encoded) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(encoded)), out=offsets[1:])
    buffers = [_bits(offsets[1:] > offsets[:-1]), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def float_array(values: Floats) -> Any:
    """With NaN as null."""
    return pa.Array.from_buffers(pa.float64(), len(values), [_bits(~np.isnan(values)), pa.py_buffer(values)])


def to_numpy(array: Any, dtype: type[Any], gap: float = 0) -> NDArray[Any]:
    """Shares the memory of an array that has no nulls."""
    if not len(array):
        return np.empty(0, dtype)
    values = np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]
    return np.where(filled(array), values, dtype(gap)) if array.null_count else values


def to_mask(array: Any) -> Mask:
    """An Arrow array of booleans, with null as False."""
    return _unpacked(array, 1) & filled(array)


def filled(array: Any) -> Mask:
    return _unpacked(array, 0) if array.null_count else np.ones(len(array), bool)


def lengths(cells: Cells) -> Ints:
    """In bytes."""
    return np.diff(_offsets(cells))


def first_bytes(cells: Cells) -> NDArray[np.uint8]:
    """Meaningless for an empty cell."""
    text = np.frombuffer(cells.buffers()[2] or b"\0", np.uint8)
    return text.take(_offsets(cells)[:-1], mode="clip")


def matches(cells: Cells, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(cells, pattern))


def held(cells: Cells, wanted: bytes) -> bytes:
    """Which of these bytes occur anywhere. Hundreds of times faster than a pattern."""
    found: set[int] = set()
    for _, part in slices(cells):
        text = joined_bytes(part)
        found.update(byte for byte in wanted if byte in text)
    return bytes(sorted(found))


def translated(cells: Cells, table: bytes) -> Cells:
    """With ASCII characters exchanged, as by `bytes.translate`."""
    offsets = _offsets(cells)
    buffers = [
        _bits(filled(cells)),
        pa.py_buffer(offsets - offsets[0]),
        pa.py_buffer(joined_bytes(cells).translate(table)),
    ]
    return pa.Array.from_buffers(pa.string(), len(cells), buffers)


def blanked(cells: Cells, blank: Mask) -> Cells:
    buffers = [_bits(filled(cells) & ~blank), pa.py_buffer(_offsets(cells)), cells.buffers()[2]]
    return pa.Array.from_buffers(pa.string(), len(cells), buffers)


def trimmed(cells: Cells, characters: str = " \t\n\r\0\u00a0\u2007\u2009\u200b\u202f\u3000\ufeff") -> Cells:
    """The same object if there is nothing to trim."""
    if not held(cells, bytes({character.encode()[0] for character in characters})):
        return cells
    bare = pc.utf8_trim(cells, characters)
    return cells if np.array_equal(lengths(bare), lengths(cells)) else blanked(bare, lengths(bare) == 0)


def taken(cells: Cells, rows: Ints) -> Cells:
    indices = np.ascontiguousarray(rows, np.int64)
    return cells.take(pa.Array.from_buffers(pa.int64(), len(indices), [None, pa.py_buffer(indices)]))


def texts(cells: Cells) -> list[str]:
    return [text or "" for text in cells.to_pylist()]


def spread(cells: Cells, count: int) -> list[str]:
    """Up to `count` cells that are not empty, from all over the column."""
    present = cells.drop_null() if cells.null_count else cells
    if len(present) > count:
        present = taken(present, np.arange(count) * len(present) // count)
    return texts(present)


def slices(cells: Cells) -> Iterator[tuple[slice, Cells]]:
    """Parts small enough that work on one stays in the cache and never holds the GIL for long."""
    for start in range(0, len(cells), _SLICE_ROWS):
        yield slice(start, start + _SLICE_ROWS), cells.slice(start, _SLICE_ROWS)


def _offsets(cells: Cells) -> NDArray[np.int32]:
    if not len(cells):
        return np.zeros(1, np.int32)
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def joined_bytes(cells: Cells) -> bytes:
    offsets = _offsets(cells)
    return bytes(memoryview(cells.buffers()[2] or b"")[offsets[0] : offsets[-1]])


def _bits(mask: Mask) -> Any:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def _unpacked(array: Any, buffer: int) -> Mask:
    skipped, start = divmod(array.offset, 8)
    packed = np.frombuffer(array.buffers()[buffer] or b"", np.uint8)[skipped:]
    return np.unpackbits(packed, count=start + len(array), bitorder="little")[start:].view(bool)
