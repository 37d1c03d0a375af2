"""How a text file separates and quotes its cells: whichever way makes the best table of its first lines."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from linexplorer.data.profile import content_of, is_annotation
from linexplorer.data.records import Dialect, Lines, Record, records
from linexplorer.feedback import UserError

_NO_SEPARATOR = "\x1f"
_CANDIDATES = (",", "\t", ";", "|", " ", _NO_SEPARATOR)
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)
_UNSPLIT = re.compile(r'[;\t|]|,\S|^"|"$|\d +-?\d| {3}')


def declared_separator(first_line: str) -> str | None:
    found = _DECLARATION.match(first_line)
    return found[1] if found else None


def find_dialect(head: Sequence[str], separator: str | None) -> Dialect:
    text = "".join(head)
    lines = [line for line in head if line.strip() and not line.startswith("#")] or head
    if separator is not None:
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise UserError(f"“{separator}” cannot be the separator. Give one character, such as ; or a tab.")
        return _with_spacing(lines, _with_quoting(text, separator))
    present = [candidate for candidate in _CANDIDATES if candidate in text or candidate == _NO_SEPARATOR]
    dialects = [_with_spacing(lines, _with_quoting(text, candidate)) for candidate in present]
    best = max(dialects, key=lambda dialect: _score(split(lines, dialect), dialect.separator))
    # One name above 1,5 and 2,25 heads one column, though each line splits neatly in two.
    values = [content_of(line.strip()) for line in lines[1:]]
    is_one_column = best.separator not in lines[0] and "number" in values and "text" not in values
    return dialects[-1] if is_one_column else best


def shown_separator(dialect: Dialect) -> str | None:
    """None for a file of one column."""
    return None if dialect.separator == _NO_SEPARATOR else dialect.separator


def split(head: Sequence[str], dialect: Dialect) -> list[Record]:
    return list(records(Lines(io.StringIO("".join(head))), dialect, len(head)))


def _with_quoting(text: str, separator: str) -> Dialect:
    edge = re.escape(separator) + r"\n"
    quote = '"'
    if "'" in text and '"' not in text and separator != "'":
        opened = len(re.findall(f"[{edge}]'", "\n" + text))
        closed = len(re.findall(f"[{edge}]'(?:[^'\\n]|''|\\\\')*'(?=[{edge}])", "\n" + text))
        quote = "'" if 0 < opened <= closed else quote
    escaped = f"\\{quote}" in text and re.search(rf"\\{quote}[^{edge}{quote}]", text)
    return Dialect(separator, quote, "\\" if escaped else None)


def _with_spacing(lines: Sequence[str], dialect: Dialect) -> Dialect:
    """Aligned, if that gives more lines one width than splitting at every space does. Labels settle a tie."""
    if dialect.separator != " " or any(dialect.quote in line for line in lines):
        return dialect

    def regular_lines(candidate: Dialect) -> int:
        widths = Counter(len(row.cells) for row in split(lines, candidate) if len(row.cells) > 1)
        return max(widths.values(), default=0)

    aligned, text = replace(dialect, is_aligned=True), "".join(lines)
    if "  " not in text:
        return dialect
    has_spaced_labels = re.search(r"[^\W\d] \w", text) and not re.search(r"\d [-.\d]", text)
    return max((aligned, dialect) if has_spaced_labels else (dialect, aligned), key=regular_lines)


def _score(rows: Sequence[Record], separator: str) -> float:
    """The share of rows that have the usual width, times how much their cells look like single values."""
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: widths[width] * width, default=1)
    if width == 1 and separator != _NO_SEPARATOR:
        return 0.0
    usual = [row for row in rows if len(row.cells) == width]
    cells = [text.strip() for row in usual[:: len(usual) // 20 + 1] for text in row.cells[:30]]
    # A row of another width that is split all the same is a sign of this separator. Any prose has spaces.
    split_otherwise = sum(count for other, count in widths.items() if other not in (1, width))
    has_names = width > 1 and _has_names_over_values(usual)
    titles = min(sum(row.line < usual[0].line for row in rows), len(usual) // 2) if has_names else 0
    regular = len(usual) + split_otherwise / 2 * (separator != " ")
    regularity = min(regular / max(len(rows) - titles, 1), 1)
    plausibility = sum(_plausibility(text, separator) for text in cells) / max(len(cells), 1)
    return regularity * plausibility * (1 if separator != " " else 0.97 if has_names else 0.85)


def _has_names_over_values(rows: Sequence[Record]) -> bool:
    """A number followed by a unit, or by the same word in every row, is one value."""
    first, *below = ([content_of(text) for text in row.cells[:30]] for row in rows[:10])
    kinds = [set(column) - {"gap"} for column in zip(*below, strict=True)]
    endings = [row.cells[-1] for row in rows[1:]]
    has_unit = kinds == [{"number"}, {"text"}] and (len(set(endings)) == 1 or is_annotation(endings))
    return set(first) == {"text"} and ({"number"} in kinds or {"date"} in kinds) and not has_unit


def _plausibility(text: str, separator: str) -> float:
    if content_of(text) == "number" and separator == _NO_SEPARATOR and re.search(r",|\d +\d", text):
        return 0.5
    if content_of(text) != "text":
        return 1.0
    if _UNSPLIT.search(text) or text.endswith(","):
        return 0.15
    return 0.5 if "," in text else 0.8
