"""What a table's rows usually hold, against which any one row is a heading, a note or data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from linexplorer.data.dates import is_date
from linexplorer.data.numbers import is_gap, is_number

Content = Literal["gap", "number", "date", "text"]
JUDGED_COLUMNS = 100
"""Rows are judged by this many of their first cells."""
_ANNOTATION = re.compile(
    r"[\[({].*[\])}]|.*\?|[%‰°$€£].{0,4}|(?!\d+/\d)[^\s/]{1,5}/[^\s/]{1,5}"
    r"|[kcmµunMG]?(?:[mgslLVAWJN]|Pa|Hz|Wh|mol|bar)[23²³]?|h|K|ha|ft|in|lbs?|min|sec|yrs?|years|days|pp[mb]|USD|EUR"
    r"|(?i:units?|text|string|int|integer|float|double|numeric"
    r"|(?:kilo|centi|milli)?(?:gram|met(?:er|re)|lit(?:er|re))s|dollars|euros|inches|pounds)"
)
_BOUND = re.compile(r"[<>≤≥~]=? ?[-.\d]")


@lru_cache(8192)
def content_of(text: str) -> Content:
    if is_gap(text):
        return "gap"
    if len(text) > 60 or not re.search(r"[\d∞]|^.?inf|[-–]$|^[-–]", text, re.IGNORECASE):
        return "text"
    return "number" if is_number(text) else "date" if is_date(text) else "text"


def filled_count(cells: Sequence[str]) -> int:
    return sum(map(bool, cells[:JUDGED_COLUMNS]))


def is_comment(cells: Sequence[str]) -> bool:
    first = cells[0] if cells else ""
    is_spreadsheet_error = first.strip("#") and is_gap(first)
    return first.startswith(("#", "//")) and not is_spreadsheet_error


def is_annotation(cells: Sequence[str]) -> bool:
    """Whether most cells are a unit, a question, an ID or a type: what is written under a name."""
    written = [text for text in cells if text.strip("-–")]
    return 2 * sum(bool(_ANNOTATION.fullmatch(text)) for text in written) > len(written)


@dataclass(frozen=True)
class Profile:
    typed: dict[int, Content]
    """The columns that hold numbers or dates."""
    used: int
    """How many columns hold anything."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "Profile":
        """From the last rows that hold values, since whatever is not data comes first."""
        fullest = max(map(filled_count, rows), default=0)
        valued: list[list[Content]] = []
        for row in reversed(rows):
            contents = [content_of(text) for text in row[:JUDGED_COLUMNS]]
            if ("number" in contents or "date" in contents) and (filled_count(row) > 1 or fullest <= 2):
                valued.append(contents)
            if len(valued) == 40:
                break
        typed: dict[int, Content] = {}
        for position in range(max(map(len, valued), default=0)):
            counts = Counter(contents[position] for contents in valued if position < len(contents))
            commonest: Content = "number" if counts["number"] >= counts["date"] else "date"
            if counts[commonest] >= max(counts["text"], 1):
                typed[position] = commonest
        with_text = [row for row in rows if any(row)]
        mostly_words = len(valued) < 40 and len(valued) < (len(with_text) - 8) / 4
        return cls({} if mostly_words else typed, fullest)

    def tally(self, cells: Sequence[str]) -> tuple[int, int]:
        """How many values, and how many words, the row has in the typed columns."""
        pairs = [(content_of(cells[at]), usual) for at, usual in self.typed.items() if at < len(cells)]
        words = sum(found == "text" or (found, usual) == ("date", "number") for found, usual in pairs)
        return sum(found != "gap" for found, _ in pairs) - words, words

    def is_full(self, cells: Sequence[str]) -> bool:
        count = filled_count(cells)
        return 2 * count > self.used or (count == self.used - 1 > 0 and not cells[0])

    def is_wordy(self, cells: Sequence[str]) -> bool:
        values, words = self.tally(cells)
        return words > values

    def has_remarks(self, cells: Sequence[str]) -> bool:
        """Whether its words stand in for values, as in `Ann,absent,absent` or `S1,<0.1,<0.5`."""
        words = [cells[at] for at in self.typed if at < len(cells) and content_of(cells[at]) == "text"]
        if not words or 0 in self.typed or not cells[0] or is_annotation(words):
            return False
        return all(map(_BOUND.match, words)) or (len(words) > 1 and len(set(words)) == 1)

    def is_data(self, cells: Sequence[str]) -> bool:
        values, words = self.tally(cells)
        return values > words if self.typed else self.is_full(cells)
