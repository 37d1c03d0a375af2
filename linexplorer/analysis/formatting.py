"""Numbers as people read them."""

import math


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str], most: int = 6) -> str:
    """“a”, “b” and “c”, cut short where there are many."""
    quoted = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        quoted.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
