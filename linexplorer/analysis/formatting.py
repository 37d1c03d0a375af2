"""Numbers as people read them."""

import math
import re

from linexplorer.data.column import Column

_YEAR_NAME = re.compile(r"year|yr|jahr|ann[eé]e|año", re.IGNORECASE)


def readable(value: float, digits: int = 4) -> str:
    """About `digits` significant digits, with thousands separators and a true minus. Blank for NaN."""
    if math.isnan(value):
        return ""
    size = abs(value)
    if math.isinf(value):
        text = "∞"
    elif size == 0 or (size < 1e15 and size == int(size)):
        text = f"{size:,.0f}"
    elif 1e-4 <= size < 1e15:
        text = f"{size:,.{max(0, digits - 1 - math.floor(math.log10(size)))}f}"
    else:
        mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
        text = f"{mantissa}e{int(exponent)}".replace("-", "−")
    return f"−{text}" if value < 0 else text


def is_named_like_a_year(column: Column) -> bool:
    return bool(_YEAR_NAME.search(column.name))


def readable_cell(column: Column, row: int) -> str:
    """A cell of the user's own, rounded only where it is long. A column of years is not grouped."""
    if column.kind != "number":
        return column.text(row)
    value = float(column.values[row])
    if not 1e-4 <= abs(value) < 1e6:
        return readable(value)
    is_year = 1e3 <= value < 1e4 and is_named_like_a_year(column)
    return format(value, ".7g" if is_year else ",.7g" if abs(value) >= 1e4 else ",.6g").replace("-", "−")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], most: int = 6) -> str:
    """“a”, “b” and “c”, cut short where there are many."""
    quoted = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        quoted.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
