"""The paths that only a large table takes give what the plain ones would."""

import numpy as np
import pyarrow as pa
import pytest

from linexplorer.data import fingerprints
from linexplorer.data.cells import cells_of
from linexplorer.data.labels import label_column

ROWS = 120_000


@pytest.mark.parametrize("step", [ROWS, 500, 2])
def test_keys_are_encoded_as_arrow_encodes_them(step):
    keys = [f"é{row}" * (1 + row % 4) for row in range(ROWS)]
    for row in range(20_000, ROWS - 1, step) if step < ROWS else ():
        keys[row], keys[row + 1] = keys[row // 3], "" if step > 2 else keys[7]
    column = label_column("key", cells_of(keys))
    expected = pa.array([key or None for key in keys]).dictionary_encode()
    assert list(column.levels) == expected.dictionary.to_pylist()
    assert column.values.tolist() == expected.indices.fill_null(-1).to_pylist()


def test_a_fingerprint_depends_on_every_byte_and_on_no_neighbour():
    texts = ["a" * size for size in range(1, 40)] + ["a" * at + "b" + "a" * (30 - at) for at in range(31)]
    hashes = fingerprints.of_cells(cells_of(texts))
    assert len(set(hashes.tolist())) == len(texts)
    assert np.array_equal(fingerprints.of_cells(cells_of(["x", *texts[::-1]])[1:]), hashes[::-1])


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("   ", ".")])
def test_late_gaps_and_words_among_fractions(table, notices, separator, mark):
    rows = [[f"No {row}", f"{row}{mark}5", f"{row}{mark}25"] for row in range(ROWS)]
    rows[50_000][1], rows[-9][2] = "NA", "oops"
    dataset = table("\n".join(map(separator.join, [["name", "x", "y"], *rows])))
    expected = np.arange(ROWS) + np.array([[0.5], [0.25]])
    expected[0, 50_000] = expected[1, -9] = np.nan
    np.testing.assert_array_equal([dataset["x"].values, dataset["y"].values], expected)
    assert dataset["name"].text(ROWS - 1) == f"No {ROWS - 1}"
    assert notices(dataset)["not-a-number"].details == (f"Row {ROWS - 8:,}, “y”: oops",)
