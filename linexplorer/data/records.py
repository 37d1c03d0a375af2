"""Lines of text split into cells, one record at a time. Slow, but it takes anything."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TextIO

from linexplorer.data import limits

GUTTER = re.compile(r"\s{2,}|\t")


class Record(NamedTuple):
    line: int
    """Where it starts in the file or sheet, from 1."""
    cells: list[str]
    stray_quote: bool = False


@dataclass(frozen=True)
class Dialect:
    separator: str
    """A space stands for any run of white space."""
    quote: str = '"'
    escape: str | None = None
    is_aligned: bool = False
    """It takes two spaces or a tab to separate cells, so that one space can be part of a label."""


class Lines:
    """A text stream whose lines are counted, and can be put back."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._put_back: deque[str] = deque()
        self.count = 0
        self.undecoded = 0
        """How many characters were not valid in the encoding."""

    def read(self) -> str:
        """Empty at the end."""
        line = self._put_back.popleft() if self._put_back else self._rest_of_line()
        self.count += bool(line)
        return line

    def read_block(self, characters: int) -> str:
        """Whole lines, each with its newline. The caller counts them."""
        taken = []
        while self._put_back and characters > 0:
            taken.append(self._put_back.popleft())
            characters -= len(taken[-1])
        if characters > 0:
            taken += [self._inspected(self._stream.read(characters)), self._rest_of_line()]
        block = "".join(taken)
        return block if block.endswith("\n") or not block else block + "\n"

    def has_more(self) -> bool:
        line = self.read()
        self.unread([line] if line else [])
        return bool(line)

    def unread(self, lines: Sequence[str]) -> None:
        self._put_back.extendleft(reversed(lines))
        self.count -= len(lines)

    def unread_block(self, block: str) -> int:
        """Puts back what `read_block` gave, and returns its number of lines."""
        pieces = block[:-1].split("\n")
        self._put_back.extendleft(piece + "\n" for piece in reversed(pieces))
        return len(pieces)

    def _inspected(self, text: str) -> str:
        self.undecoded += text.count("\ufffd")
        return text

    def _rest_of_line(self) -> str:
        line = self._inspected(self._stream.readline(limits.LINE_CHARACTERS + 1))
        limits.refuse_above(limits.LINE_CHARACTERS, len(line), "characters", "A line of the file")
        return line if line.endswith("\n") or not line else line + "\n"


def records(lines: Lines, dialect: Dialect, last_line: int) -> Iterator[Record]:
    """The records that start on or before `last_line`. The last may run on beyond it."""
    separator = None if dialect.separator == " " else dialect.separator
    while lines.count < last_line and (line := lines.read()):
        if dialect.is_aligned:
            yield Record(lines.count, GUTTER.split(line.strip()))
        elif dialect.quote in line:
            yield _quoted_record(line, lines, dialect)
        else:
            yield Record(lines.count, line[:-1].split(separator))


def _quoted_record(line: str, lines: Lines, dialect: Dialect) -> Record:
    number = lines.count
    further: list[str] = []

    def continued() -> Iterator[str]:
        yield line
        while following := lines.read():
            further.append(following)
            yield following

    try:
        return Record(number, _split(continued(), dialect, strict=True))
    except csv.Error:
        lines.unread(further)  # an unclosed quote must not swallow the rows after it
    limits.refuse_above(
        limits.CELL_CHARACTERS, max(map(len, line.split(dialect.quote))), "characters", "A cell"
    )
    if line.count(dialect.quote) % 2 == 0:
        return Record(number, _split(iter([line[:-1]]), dialect, strict=False))
    return Record(number, line[:-1].split(dialect.separator.strip(" ") or None), stray_quote=True)


def _split(lines: Iterator[str], dialect: Dialect, strict: bool) -> list[str]:
    if dialect.separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
        strict=strict,
    )
    return next(reader)
