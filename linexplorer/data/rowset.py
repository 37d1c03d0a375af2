"""A set of rows that can be hashed, compared and saved."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from linexplorer.arrays import Mask


class RowSet(Struct, frozen=True):
    """One bit for each row from index 0, without trailing zeros, so that appending rows changes nothing."""

    bits: bytes = b""

    @classmethod
    def from_mask(cls, mask: Mask) -> "RowSet":
        return cls(np.packbits(mask).tobytes().rstrip(b"\0"))

    @classmethod
    def of(cls, rows: Iterable[int]) -> "RowSet":
        indices = np.fromiter(rows, np.int64)
        mask = np.zeros(indices.max(initial=-1) + 1, bool)
        mask[indices] = True
        return cls.from_mask(mask)

    def mask(self, n_rows: int) -> Mask:
        if not self.bits:
            return np.zeros(n_rows, bool)
        return np.unpackbits(np.frombuffer(self.bits, np.uint8), count=n_rows).view(bool)

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __len__(self) -> int:
        return self._number().bit_count()

    def __contains__(self, row: int) -> bool:
        return row // 8 < len(self.bits) and bool(self.bits[row // 8] & (128 >> row % 8))

    def __or__(self, other: "RowSet") -> "RowSet":
        return self._from_number(self._number() | other._number())

    def __sub__(self, other: "RowSet") -> "RowSet":
        return self._from_number(self._number() & ~other._number())

    def _number(self) -> int:
        return int.from_bytes(self.bits, "little")

    @classmethod
    def _from_number(cls, number: int) -> "RowSet":
        return cls(number.to_bytes((number.bit_length() + 7) // 8, "little"))
