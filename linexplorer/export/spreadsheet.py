"""Text on its way to a spreadsheet, which must show it and never run it."""

import csv
import io
import re
from collections.abc import Iterable

_RUNNABLE = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def inert(text: str) -> str:
    """With a leading apostrophe where it could be taken for a formula. A negative number stays a number."""
    return f"'{text}" if _RUNNABLE.match(text) and not _NUMBER.fullmatch(text) else text


def delimited(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


def tab_separated(rows: Iterable[Iterable[str]]) -> str:
    return delimited(rows, "\t")
