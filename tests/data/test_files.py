import datetime
import gzip
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from linexplorer.data import limits
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import raw_lines, read_table
from linexplorer.feedback import Cancelled, UserError

TEXT = "Coût,ville\r\n1.5,Zürich\r\n2,Besançon\r\n"
EXPECTED = {"Coût": [1.5, 2], "ville": ["Zürich", "Besançon"]}


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="module")
def long_lines():
    """Enough for several blocks."""
    return [f"{row};{row},5;g{row % 3}" for row in range(40_000)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_and_gzip(file, cells, encoding, pack):
    path = file(pack(TEXT.encode(encoding)))
    assert cells(read_table(path)) == EXPECTED
    assert raw_lines(path, ReadOptions(), 2) == ["Coût,ville", "1.5,Zürich"]


def test_a_wrong_encoding_is_reported(file, notices):
    path = file(TEXT.encode("cp1252"))
    assert "3 characters" in notices(read_table(path, ReadOptions(encoding="utf-8")))["encoding"].message
    for encoding in ("klingon", "hex", "utf-16"):
        with pytest.raises(UserError, match="encoding"):
            read_table(path, ReadOptions(encoding=encoding))


def test_workbook(tmp_path, cells, notices):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("About").write_column(0, 0, ["Notes", "None"])
        sheet = book.add_worksheet("Data")
        sheet.write(1, 0, "A title")
        sheet.write_row(3, 0, ["when", "true", "typed", "zip"])
        sheet.write_row(4, 0, [datetime.date(2021, 3, 4), 1.234, "1,5", "00501"])
        sheet.write_row(5, 0, [datetime.datetime(2021, 3, 5, 6), 2.125, 2.125, "10001"])
        sheet.write_row(6, 0, [None, 1, "2,25", "10002"])
        sheet.write_formula(6, 1, "=1/0", None, "#DIV/0!")
    dataset = read_table(path)
    assert cells(dataset) == {
        "when": ["2021-03-04", "2021-03-05 06:00:00", None],
        "true": [1.234, 2.125, None],
        "typed": [1.5, 2.125, 2.25],
        "zip": ["00501", "10001", "10002"],
    }
    assert (dataset.origin.sheets, dataset.origin.used.header_row) == (("About", "Data"), 4)
    assert notices(dataset)["gap-marks"].details == ("Row 3, “true”: #DIV/0!",)
    assert cells(read_table(path, notices(dataset)["sheets"].switch)) == {"Notes": ["None"]}
    assert raw_lines(path, ReadOptions(), 4)[3] == "when\ttrue\ttyped\tzip"
    with pytest.raises(UserError, match="About, Data"):
        read_table(path, ReadOptions(sheet="Other"))


def test_a_sheet_with_a_far_flung_cell_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "x")
        sheet.write(60_000, 1000, 1)
    with pytest.raises(UserError, match="cells in a sheet"):
        read_table(tmp_path / "far.xlsx")


def test_opendocument(tmp_path, cells):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = [word.format("x") + word.format("y"), number.format(1.5) + number.format(2)]
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{space}:manifest:1.0"/>'
        )
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert cells(read_table(tmp_path / "book.ods")) == {"x": [1.5], "y": [2]}


def test_parquet(tmp_path, cells):
    path = tmp_path / "table.parquet"
    columns = {"n": [1, None], "d": [datetime.date(2021, 3, 4), None], "b": [True, False], "l": [[1], None]}
    pyarrow.parquet.write_table(pa.table(columns), path)
    assert cells(read_table(path)) == {
        "n": [1, None],
        "d": ["2021-03-04", None],
        "b": ["True", "False"],
        "l": ["[1]", None],
    }
    assert read_table(path, most_rows=1).n_rows == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"x,y\n", "no rows"),
        (bytes(range(256)) * 9, "not a table"),
        (gzip.compress(b"x,y\n1,2\n" * 99)[:-9], "gzip"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b"\xd0\xcf\x11\xe0 and no more", "workbook"),
        (b"PAR1\0\0\0", "Parquet"),
        (b"x," * 20_001, "20,000 columns"),
        (b"x,y\n1," + b"a" * 100_001, "100,000 characters"),
        (b'x,y\n1,"' + b"a" * 200_000 + b'"', "100,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(file, content, reason):
    with pytest.raises(UserError, match=reason):
        read_table(file(content))


def test_missing_and_oversized_files(file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(UserError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(UserError, match="not a file"):
        read_table(tmp_path)
    with pytest.raises(UserError, match="1,000 bytes,"):
        read_table(file(b"1\n" * 600))
    with pytest.raises(UserError, match="unpacked"):
        read_table(file(gzip.compress(b"1\n" * 600)))


@pytest.mark.parametrize("late", ["9;;g0", "9;NA;g0", "9;oops;g0", "9", '9;;"two\nlines"', "# note\n9;;g0"])
def test_a_late_oddity_changes_only_its_own_row(file, long_lines, late):
    lines = ["n;x;g", *long_lines[:30_000], late, *long_lines[30_000:], "", "Source: none"]
    dataset = read_table(file("\n".join(lines)))
    np.testing.assert_array_equal(dataset["x"].values, np.insert(np.arange(40_000) + 0.5, 30_000, np.nan))
    assert dataset.origin.used.last_row == 40_002 + late.count("\n")


def test_quoted_line_breaks_across_blocks(file):
    dataset = read_table(file("x,t\n" + "".join(f'{row}.5,"a\n{row},b"\n' for row in range(20_000))))
    assert list(dataset["t"].levels) == [f"a\n{row},b" for row in range(20_000)]


def test_preview_progress_and_cancelling(file, long_lines):
    path = file("\n".join(["n;x;g", *long_lines]))
    assert read_table(path, most_rows=5)["x"].values.tolist() == [0.5, 1.5, 2.5, 3.5, 4.5]
    shares = []
    assert read_table(path, progress=shares.append).n_rows == 40_000
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(path, progress=cancel)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("x,g\n1.5,a b\n,c\n", True),
        ("x;g\n1;a\n", False),
        ("x,g\n$1,a\n", False),
        ("x,g\n1, a\n", False),
        ("x, g\n1,a\n", False),
        ("x,g\n1,NA\n2,EU\n", False),
        ("x,g\n1,a,\n", False),
        ("T\nx,g\n1,a\n", False),
    ],
)
def test_plain_means_that_any_reader_agrees(file, text, plain):
    assert read_table(file(text)).origin.plain == plain


def test_the_first_sample_opens_without_pandas(samples):
    script = (
        "import pathlib, sys; from linexplorer.data.reader import read_table\n"
        "print(read_table(pathlib.Path(sys.argv[1])).n_rows, 'pandas' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, samples / "ames.csv"], text=True)
    assert printed.split() == ["2930", "False"]
