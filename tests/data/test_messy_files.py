import json

import numpy as np
import pytest

from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import read_table

TOTALS = {"olympics_duplicate_headers.csv": [146], "egypt_thousands_arabic.csv": [28], "cps_percent.csv": [0]}


@pytest.mark.parametrize("position", range(19))
def test_published_file_reads_right(outside_data, position, cells, notices):
    expected = json.loads((outside_data / "messy/expected.json").read_text("utf-8"))[position]
    path = outside_data / "messy" / expected["file"]
    dataset = read_table(path)
    if "GBK" in expected["awkward"]:
        assert "encoding" in notices(dataset)
        dataset = read_table(path, ReadOptions(encoding="gbk"))

    assert dataset.n_rows == expected["rows"]
    for check in expected["checks"]:
        column = dataset.columns[check["index"]]
        assert column.kind == "number"
        assert check["name"] in (None, column.name)
        assert np.isfinite(column.values).sum() == check["count"]
        assert np.nansum(column.values) == pytest.approx(check["sum"])
    assert np.flatnonzero(dataset.origin.totals.mask(dataset.n_rows)).tolist() == TOTALS.get(path.name, [])
    assert cells(read_table(path, dataset.origin.used)) == cells(dataset)
