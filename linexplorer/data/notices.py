"""How the reader words what it skipped or guessed."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from msgspec.structs import replace

from linexplorer.data.read_options import ColumnOptions, ReadOptions

MOST_DETAILS = 1000


def details(lines: Iterable[str], count: int) -> tuple[str, ...]:
    listed = tuple(islice(lines, MOST_DETAILS))
    return (*listed, f"… and {count - len(listed):,} more") if count > len(listed) else listed


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def named(names: Sequence[str]) -> str:
    shown = [f"“{excerpt([name])}”" for name in names[:5]]
    if len(names) > 5:
        shown.append(f"{len(names) - 5:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def excerpt(cells: Sequence[str]) -> str:
    text = " ".join(", ".join(filter(None, cells)).split())
    return (text[:79] + "…" if len(text) > 80 else text) or "(blank)"


def for_columns(options: ReadOptions, names: Sequence[str], **changes: Any) -> ReadOptions:
    """The options with these columns' own changed."""
    by_name = {column.name: column for column in options.columns}
    by_name |= {name: replace(by_name.get(name, ColumnOptions(name)), **changes) for name in names}
    return replace(options, columns=tuple(by_name.values()))
