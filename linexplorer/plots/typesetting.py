"""Making text fit."""

from bisect import bisect_right

from linexplorer.plots.marks import Font, Look

_NARROWEST_LETTER = 0.15
"""In font sizes. It bounds how much of a huge text has to be measured."""


def _fitting(text: str, ending: str, width: float, font: Font, look: Look) -> int:
    """How many of the first letters fit, with the ending."""
    most = min(len(text), max(0, int(width / (font.size * _NARROWEST_LETTER))))
    if look.width_of(text[:most] + ending, font) <= width:
        return most
    return bisect_right(range(1, most), width, key=lambda count: look.width_of(text[:count] + ending, font))


def _one_line(text: str) -> str:
    # Control characters would break a line, or the XML of an SVG file.
    return text if text.isprintable() else "".join(" " if letter < " " else letter for letter in text)


def elided(text: str, width: float, font: Font, look: Look) -> str:
    text = _one_line(text)
    if len(text) * font.size * _NARROWEST_LETTER <= width and look.width_of(text, font) <= width:
        return text
    return text[: _fitting(text, "…", width, font, look)].rstrip() + "…" if text else ""


def wrapped(text: str, width: float, most_lines: int, font: Font, look: Look) -> list[str]:
    """Broken between words, or better still before the sign of an equation's term."""
    text = _one_line(text)
    lines: list[str] = []
    while len(lines) < most_lines - 1 and (count := _fitting(text, "", width, font, look)) < len(text):
        sign = max(text.rfind(" + ", 0, count + 2), text.rfind(" − ", 0, count + 2))
        space = text.rfind(" ", 0, count + 1)
        cut = sign if sign > count / 2 else space if space > 0 else max(count, 1)
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return [*lines, elided(text, width, font, look)]
