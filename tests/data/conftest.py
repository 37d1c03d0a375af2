import pytest

from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import read_text


@pytest.fixture(scope="session")
def table():
    """Reads a table that is written on one line, with ` / ` between its rows."""
    return lambda text, **options: read_text(text.replace(" / ", "\n"), "table", ReadOptions(**options))


@pytest.fixture(scope="session")
def cells():
    """A dataset as {name: cells}, with numbers as floats, everything else as text, and gaps as None."""

    def cell(column, row):
        text = column.text(row)
        return None if not text else float(text) if column.kind == "number" else text

    return lambda dataset: {
        column.name: [cell(column, row) for row in range(dataset.n_rows)] for column in dataset.columns
    }


@pytest.fixture(scope="session")
def notices():
    return lambda dataset: {notice.code: notice for notice in dataset.origin.notices}
