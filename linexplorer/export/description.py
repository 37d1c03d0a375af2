"""A table as `linexplorer describe` prints it."""

from dataclasses import asdict
from typing import Any

import msgspec

from linexplorer.analysis.formatting import counted, readable
from linexplorer.data.column import date_text
from linexplorer.data.dataset import Dataset
from linexplorer.data.summary import Summary, summarise
from linexplorer.export.summary import aligned, notices_data

_FIGURES = ("mean", "sd", "min", "median", "max")


def description_data(table: Dataset) -> dict[str, Any]:
    return {
        "rows": table.n_rows,
        "columns": [{**asdict(summary), **_dates(summary)} for summary in map(summarise, table.columns)],
        "read_as": table.origin.used,
        "notices": notices_data(table.origin.notices),
    }


def description_text(table: Dataset) -> str:
    used = msgspec.structs.asdict(table.origin.used)
    reading = ", ".join(
        f"{name.replace('_', ' ')} {value!r}"
        for name, value in used.items()
        if value is not None and name != "columns"
    )
    rows = [["Column", "Kind", "Count", "Missing", "Distinct", "Mean", "SD", "Min", "Median", "Max"]]
    for summary in map(summarise, table.columns):
        dates = _dates(summary)
        figures = (dates.get(name) or _number(getattr(summary, name)) for name in _FIGURES)
        rows.append(
            [
                summary.name,
                summary.kind,
                *map(_number, (summary.count, summary.missing, summary.distinct)),
                *figures,
            ]
        )
    heading = f"{table.name}: {counted(table.n_rows, 'row')}, {counted(len(table.columns), 'column')}"
    return (
        "\n".join(filter(None, [heading, reading and f"Read with {reading}"]))
        + "\n\n"
        + aligned(rows, left=2)
    )


def _number(value: float | None) -> str:
    return "" if value is None else readable(value)


def _dates(summary: Summary) -> dict[str, str]:
    if summary.kind != "date" or not summary.count:
        return {}
    return {name: date_text(getattr(summary, name)) for name in _FIGURES if name != "sd"}
