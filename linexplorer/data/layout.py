"""Where the header and the data are, judged from a table's first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from linexplorer.data.profile import Profile, content_of, filled_count, is_annotation, is_comment
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.records import Record
from linexplorer.feedback import UserError

_METADATA = re.compile(
    r"(?i).*:$|(?:source|instrument|title|author|report|export|generat|creat|download|project|file"
    r"|operator|prepared)\w*\b"
)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """As written, and one for each column."""
    header_line: int
    """0 where there is no header."""
    first_line: int
    skipped: list[Record]
    """Whatever else comes before the data."""
    profile: Profile
    has_row_names: bool
    rival_line: int | None
    """Where the header is in doubt, the other line that it may be on, or 0 if there may be none."""


def find_layout(head: Sequence[Record], options: ReadOptions) -> Layout:
    rows = [Record(row.line, [text.strip() for text in row.cells]) for row in head]
    rows = [row for row in rows if any(row.cells) and row.line <= (options.last_row or row.line)]
    start = options.first_row or (options.header_row or 0) + 1
    body = [row.cells for row in rows if row.line >= start]
    body = [cells for cells in body if not is_comment(cells)] or body
    widths = Counter(map(len, body))
    width = max(widths, key=lambda width: (widths[width] * width, width), default=0)
    start_of_table = next((at for at, cells in enumerate(body) if len(cells) <= width), 0)
    if start_of_table and all(content_of(text) == "text" for text in body[start_of_table]):
        body = body[start_of_table:]  # a title that splits into many cells says nothing of the table's width
    profile = Profile.of(body)

    header = _find_header(rows, profile, width) if options.header_row is None else _asked(rows, options)
    if header and header.line >= (options.first_row or header.line + 1):
        header = None
    header_line = header.line if header else 0
    below = [row for row in rows if row.line > header_line]
    first_line = options.first_row or _first_data_line(below, profile, header, options.header_row == 0)
    data = [row.cells for row in below if row.line >= first_line and not is_comment(row.cells)]

    names = _header_names(header.cells, width) if header else [""] * max(map(len, data), default=width)
    labels = [cells[0] for cells in data if len(cells) == width]
    has_row_names = (
        len(names) == width - 1
        and any(cells[-1] for cells in data if len(cells) == width)
        and len(set(labels)) == len(labels)
    )
    names = ["Row name", *names] if has_row_names else names + [""] * (width - len(names))
    skipped = [row for row in rows if row.line < first_line and row is not header]
    rival = _rival_line(header, skipped, profile) if header and options.header_row is None else None
    return Layout(names, header_line, first_line, skipped, profile, has_row_names, rival)


def _asked(rows: Sequence[Record], options: ReadOptions) -> Record | None:
    header = next((row for row in rows if row.line == options.header_row), None)
    if options.header_row and header is None:
        raise UserError(f"Line {options.header_row:,} is empty, so it cannot be the header.")
    return header


def _find_header(rows: Sequence[Record], profile: Profile, width: int) -> Record | None:
    plain = [row for row in rows if not is_comment(row.cells)]
    if not profile.typed:
        full = [row for row in rows if profile.is_full(row.cells) and not re.match(r"#+ ", row.cells[0])]
        full = [row for row in full if len(row.cells) >= width - 1]
        named = (row for row in full if not row.cells[0].endswith(":") or row.cells[-1].endswith(":"))
        return next(named, next(iter(full or rows), None))
    last = _last_heading(plain, profile)
    if last is not None:
        return _best_heading(plain[: last + 1], profile, width)
    first = next((row for row in plain if profile.is_full(row.cells) or profile.is_data(row.cells)), None)
    above = [row for row in rows if first is None or row.line < first.line]
    for row in reversed(above):
        names = _header_names(row.cells, width)
        if len(names) == width and profile.is_wordy(names) and 2 * filled_count(names) >= profile.used:
            return row
    return first if first and profile.tally(first.cells)[1] else None


def _last_heading(rows: Sequence[Record], profile: Profile) -> int | None:
    """The heading nearest above the main body of data. A small table or a list of settings may precede it."""
    found, data_rows = None, 0
    for at, row in enumerate(rows):
        values, words = profile.tally(row.cells)
        set_apart = at > 0 and (row.line > rows[at - 1].line + 1 or not profile.is_full(rows[at - 1].cells))
        # Under a row of groups, which repeat or leave blanks, even `<18` and `>65` are names.
        under_names = found is not None and len({"", *rows[found].cells[1:]}) >= profile.used
        if (
            words > values
            and profile.is_full(row.cells)
            and not (under_names and profile.has_remarks(row.cells))
        ):
            far_more_below = data_rows <= 20 and 4 * data_rows <= len(rows) - at
            if found is None:
                starts_table = not data_rows or (not values and (set_apart or far_more_below))
            else:
                is_new = row.cells != rows[found].cells
                starts_table = is_new and (not data_rows or (not values and set_apart and far_more_below))
        else:
            may_start = not data_rows and (found is None or set_apart) and profile.is_full(row.cells)
            starts_table = may_start and _is_numbered(rows[at : at + 8], profile)
        if starts_table:
            found, data_rows = at, 0
        elif not words and (values or profile.is_full(row.cells)) and len(row.cells) > max(profile.typed):
            data_rows += profile.is_full(row.cells) or found is not None
    return found


def _is_numbered(rows: Sequence[Record], profile: Profile) -> bool:
    """Whether the first row names its columns with years or other evenly spaced whole numbers."""
    numbers, *below = (_run(row.cells, profile) for row in rows)
    if not below or not numbers:
        return False
    first, has_label = rows[0].cells[0], content_of(rows[0].cells[0]) != "number"
    if len(numbers) == 1:  # one year is a name only over values of quite another size
        sizes = [len(re.split(r"[.,]\d\d?$", text)[0]) for row in rows[1:] for text in row.cells[1:]]
        return (
            _are_years(numbers)
            and has_label
            and profile.used == 2
            and len(below) > 1
            and max(sizes, default=4) < 4
        )
    if _are_years(numbers):
        return 2 * sum(map(_are_years, below)) < len(below)
    if not first and rows[1].cells[0] and numbers == list(range(len(numbers))):
        return True  # as pandas writes a frame without names
    return len(numbers) > 2 and not below[0] and (has_label or numbers[:2] == [0, 1])


def _run(cells: Sequence[str], profile: Profile) -> list[int]:
    """The row's numbers, if they are rising years or whole and evenly spaced."""
    texts = [cells[at] for at in profile.typed if at < len(cells) and content_of(cells[at]) == "number"]
    numbers = [int(text) for text in texts if text.isdecimal()]
    steps = {after - before for before, after in pairwise(numbers)}
    is_run = (_are_years(numbers) and min(steps, default=1) > 0) or (len(steps) == 1 and steps != {0})
    return numbers if is_run and len(numbers) == len(texts) else []


def _are_years(numbers: Sequence[int]) -> bool:
    return bool(numbers) and 1800 <= min(numbers) <= max(numbers) <= 2200


def _rival_line(header: Record, skipped: Sequence[Record], profile: Profile) -> int | None:
    if profile.typed and not profile.tally(header.cells)[1]:
        numbers = _run(header.cells, profile)
        are_close_years = _are_years(numbers) and 0 < max(numbers) - min(numbers) < 10 * len(numbers)
        return 0 if numbers and header.cells[0] and not are_close_years else None
    for row in reversed(skipped):
        is_like = row.line > header.line and filled_count(row.cells) >= filled_count(header.cells)
        if is_like and profile.is_wordy(row.cells) and not is_annotation(row.cells):
            return row.line
    return None


def _best_heading(rows: Sequence[Record], profile: Profile, width: int) -> Record:
    """Of the headings stacked on the last row, the one with the names: no title, group or units."""
    stack = [rows[-1]]
    for row in reversed(rows[:-1]):
        adjoins = row.line == stack[0].line - 1 or is_annotation(stack[0].cells)
        if not adjoins or not profile.is_wordy(row.cells):
            break
        stack.insert(0, row)
    lowest_first = profile.used == 1 or (profile.used == 2 and len(stack) > 2)

    def merit(row: Record) -> tuple[int, ...]:
        cells = row.cells
        fits = profile.is_full(cells) and not any(cells[width:])
        are_names = not is_annotation(cells) and not _METADATA.match(cells[0])
        return fits, are_names, filled_count(cells), row.line if lowest_first else -row.line

    return max(stack, key=merit)


def _first_data_line(below: Sequence[Record], profile: Profile, header: Record | None, keep_all: bool) -> int:
    """Passes over comments, and over the rows of units or questions under a header, or the titles without one."""
    for row in below:
        values, words = profile.tally(row.cells)
        if header is None:
            passed = not keep_all and not values and not profile.is_full(row.cells) and bool(row.cells[0])
        else:
            is_rule = len(row.cells) > 1 and all(re.fullmatch(r"[-–=_+: ]*", text) for text in row.cells)
            is_question = all(text.count(" ") > 2 for text in row.cells)
            described = words > 1 or is_question or not row.cells[0] or is_annotation(row.cells)
            described = described and not profile.has_remarks(row.cells)
            passed = is_rule or (words > values and described and (not values or is_annotation(row.cells)))
        if not passed and not (is_comment(row.cells) and (words or not profile.is_full(row.cells))):
            return row.line
    return (below[-1].line if below else header.line if header else 0) + 1


def _header_names(cells: Sequence[str], width: int) -> list[str]:
    """Without the mark of a header that is written as a comment. `#` and `# of rooms` are names."""
    if cells[0] == "#" and len(cells) > width:
        return list(cells[1:])
    return [re.sub(r"^#+ *+(?!of\b)(?=[^#])", "", cells[0]), *cells[1:]]
