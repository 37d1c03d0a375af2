"""Numbers as people write them. Arrow converts the digits, with correct rounding."""

import re
from functools import lru_cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linexplorer.arrays import Floats, Mask
from linexplorer.data import cells as cell
from linexplorer.data.cells import Cells
from linexplorer.data.read_options import Decimal

Evidence = Literal[".", ",", "either", "none"]
"""The decimal mark that a column shows: "either" for `1,234` alone, and "none" where it has none."""

# Each pattern serves both Python's `re` and Arrow's RE2.
_GAP = (
    r"(?i)^(?:n\.?[ /]?[ad]\.?|-?nan|nat|<na>|null|\(null\)|none|nil|missing|unknown|not available"
    r"|\\N|k\.a\.|[-–—−.…*?_:#]+|#[a-z/0]+[!?]|#n/a|#nv|err:[0-9]+)$"
)
_SPACES = " \u00a0\u2009\u202f"
_GROUP_MARKS = _SPACES + "'’"
_SIGNS = "-+−–"
_SYMBOLS = "$€£¥₹₩₽₺₪₫₱¢"
_CURRENCY_WORDS = ("USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "kr", "zł", "Kč")
_DOLLAR_PREFIXES = ("US", "R", "A", "C", "CA", "AU", "NZ", "HK")
_DECORATION = _SPACES + _SIGNS + _SYMBOLS + "()%'" + "".join(_CURRENCY_WORDS + _DOLLAR_PREFIXES)
_SPACE = f"[{_SPACES}]*"
_CURRENCY = rf"(?:[{_SYMBOLS}]|(?:{'|'.join(_DOLLAR_PREFIXES)})\$|{'|'.join(_CURRENCY_WORDS)})"
_ZERO = f"^(?:{_CURRENCY}{_SPACE}[-–]|[-–]{_SPACE}{_CURRENCY})$"
_NEGATIVE = "^[^0-9]*[-−–(]|-$"
_INFINITY = "(?i)^[-+−]?(?:inf|infinity|∞)$"
_SURELY_A_FRACTION = re.compile(r"-?(0?[.,]\d+|\d+[.,](\d\d?|\d{4,}))$")
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


def _number_pattern(decimal: Decimal) -> str:
    point, group = re.escape(decimal), "," if decimal == "." else r"\."
    thousands = f"[1-9][0-9]{{0,2}}(?:[{group}{_GROUP_MARKS}][0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}" if decimal == "." else thousands
    digits = f"(?:(?:{thousands}|{lakhs}|[0-9]+)(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+−]?[0-9]+)?"
    before, after, sign = f"(?:{_CURRENCY}{_SPACE})?", f"(?:{_SPACE}(?:{_CURRENCY}|%))?", f"[{_SIGNS}]"
    signed = f"(?:{sign}{_SPACE}{before}|{before}{sign}?){digits}{after}"
    bracketed = rf"{before}\({_SPACE}{before}{digits}{after}{_SPACE}\){after}"
    return f"^'?(?:{signed}|{bracketed}|{before}{digits}-)$"


_NUMBER: dict[Decimal, str] = {".": _number_pattern("."), ",": _number_pattern(",")}
_is_gap = re.compile(_GAP).match


def is_gap(text: str) -> bool:
    """Whether a cell of a number column says that there is no value."""
    return not text or bool(_is_gap(text))


def gaps(cells: Cells) -> Mask:
    return ~cell.filled(cells) | cell.matches(cells, _GAP)


@lru_cache(4096)
def is_number(text: str) -> bool:
    if text.isascii() and text.removeprefix("-").replace(".", "", 1).isdigit():
        return True
    return any(re.match(pattern, text) for pattern in (*_NUMBER.values(), _ZERO, _INFINITY))


def decimal_evidence(cells: Cells) -> Evidence:
    marks = cell.held(cells, b".,")
    if not marks:
        return "none"
    if len(marks) == 1 and any(map(_SURELY_A_FRACTION.match, cell.texts(cells[:8]))):
        return "." if marks == b"." else ","
    votes, undecided = 0, False
    for _, part in cell.slices(cells):
        point, comma = (cell.matches(part, pattern) for pattern in _NUMBER.values())
        votes += int(point.sum()) - int(comma.sum())
        if votes:
            return "." if votes > 0 else ","
        undecided = undecided or bool((cell.matches(part, "[.,]") & (point | comma)).any())
    return "either" if undecided else "none"


def parse_numbers(cells: Cells, decimal: Decimal) -> Floats:
    """NaN for each cell that is not a number. The cells are already trimmed."""
    values = np.empty(len(cells))
    for rows, part in cell.slices(cells):
        values[rows] = _parse(marks_swapped(part) if decimal == "," else part)
    return values


def unit_signs(cells: Cells) -> list[str]:
    """The currency and per cent signs that occur."""
    if not cell.held(cells, b"$%\xc2\xe2"):  # the first bytes of them all
        return []
    signs = [sign for sign in _SYMBOLS + "%" if cell.held(cells, sign.encode()[-1:])]
    return [sign for sign in signs if pc.any(pc.match_substring(cells, sign)).as_py()]


def marks_swapped(cells: Cells) -> Cells:
    return cell.translated(cells, _SWAP_MARKS)


def plain_numbers(cells: Cells) -> Floats | None:
    """None unless every cell is empty or a number as a program writes it."""
    try:
        if len(cells) > 1000:
            _cast(cells[:64])  # a cast that fails is slow, so find out on a few
        return _cast(cells)
    except pa.ArrowInvalid:
        return None


def _parse(cells: Cells) -> Floats:
    if (values := plain_numbers(cells)) is not None:
        return values
    cells = cell.blanked(cells, gaps(cells))
    if (values := plain_numbers(cells)) is not None:
        return values
    digits = pc.utf8_trim(cell.blanked(cells, ~cell.matches(cells, _NUMBER["."])), _DECORATION)
    for mark, plain in {**dict.fromkeys("," + _GROUP_MARKS, ""), "−": "-"}.items():
        if cell.held(digits, mark.encode()[-1:]):
            digits = pc.replace_substring(digits, mark, plain)
    values = _cast(digits).copy()
    if np.isnan(values).sum() > cells.null_count:
        values[cell.matches(cells, _INFINITY)] = np.inf
        values[cell.matches(cells, _ZERO)] = 0
    return np.where(cell.matches(cells, _NEGATIVE), 0 - values, values)


def _cast(cells: Cells) -> Floats:
    return cell.to_numpy(cells.cast(pa.float64()), np.float64, np.nan)
