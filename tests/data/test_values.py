import math

import pytest

from linexplorer.data.reader import read_text


@pytest.fixture
def column(cells):
    def read(*written):
        text = "key\tv\n" + "".join(f"k\t{value}\n" for value in written)
        return cells(read_text(text, "table"))["v"]

    return read


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f234\u00a0567,5", 1234567.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("1.234.567", 1234567),
        ("($5.00)", -5),
        ("$(5.00)", -5),
        ("-$5", -5),
        ("5,5 €", 5.5),
        ("EUR 12", 12),
        ("$ -", 0),
        ("75.8%", 75.8),
        ("−3.5", -3.5),
        ("3.5-", -3.5),
        ("+.5", 0.5),
        ("1,5E-03", 0.0015),
        ("−1e−3", -0.001),
        ("-Inf", -math.inf),
        ("2.2250738585072011e-308", 2.2250738585072011e-308),
        ("$9,007,199,254,740,993.0001", 9007199254740994),
        *[(mark, None) for mark in ("NA", "n/a", "?", "-", "***", "#DIV/0!", "#N/A", "NULL", "..")],
    ],
)
def test_numbers(column, written, value):
    assert column(7, written, 8) == [7, value, 8]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[
            (text, "2021-03-14")
            for text in ("2021-03-14", "2021/3/14", "14/03/2021", "3/14/21", "14.03.2021")
        ],
        *[
            (text, "2021-03-14")
            for text in ("14-Mar-21", "March 14th, 2021", "14. März 2021", "2021年3月14日")
        ],
        ("Sun, 14 Mar 2021", "2021-03-14"),
        ("2021-03", "2021-03-01"),
        ("Mar 2021", "2021-03-01"),
        ("2021Q2", "2021-04-01"),
        ("3/14/2021 1:05 PM", "2021-03-14 13:05:00"),
        ("2021-03-14T10:00:00.250", "2021-03-14 10:00:00.250"),
        ("2021-03-14T10:00:00+02:00", "2021-03-14 08:00:00"),
    ],
)
def test_dates(column, written, value):
    assert column(written, written) == [value, value]


@pytest.mark.parametrize(
    "labels",
    [
        ("00501", "10001"),
        ("8E467", "12345"),
        ("12345678901234567890", "12345678901234567891"),
        ("NA", "None", "EU"),
        ("AA", "Aa", "aa"),
        ("mW", "MW", "kWh"),
        ("1-105", "18-429"),
        ("1.2.3", "1.2.10"),
        ("1", "2", "3+", "1", "3+"),
    ],
)
def test_labels_stay_as_written(column, labels):
    assert column(*labels) == list(labels)


def test_the_rest_of_the_file_settles_a_format(table, cells):
    assert cells(table("a;b / 0,125;1,5 / 2,750;3")) == {"a": [0.125, 2.75], "b": [1.5, 3]}
    for text, first in [
        ("a;b / 1.250;1,5", 1250),
        ("a;b / 1,250;1.5", 1250),
        ("a;b / 1,250;1,5", 1.25),
        ("a,b / 1.250,2", 1.25),
        ("a,b / 03/04/2021,13/04/2021", "2021-04-03"),
    ]:
        assert cells(table(text))["a"] == [first]
        assert table(text).origin.notices == ()


@pytest.mark.parametrize(
    ("text", "code", "guess", "switched"),
    [
        ('a,b\n"1,234",1\n', "ambiguous-number", [1234], [1.234]),
        ("a;b\n1,234;1\n", "ambiguous-number", [1.234], [1234]),
        ("a,b\n03/04/2021,1\n", "ambiguous-date", ["2021-03-04"], ["2021-04-03"]),
        ("a\n1\nx\n1\n2\ny\n", "mixed-column", list("1x12y"), [1, None, 1, 2, None]),
        ("a,b\n1.5 kg,1\n2 kg,2\n", "units", [1.5, 2], ["1.5 kg", "2 kg"]),
        ("a,b\n007,1\n", "codes", ["007"], [7]),
        ("a,b\nMale,1\n male ,2\nMale,3\n", "merged-case", ["Male"] * 3, ["Male", "male", "Male"]),
        ("a,b\n1,1\n<2,2\n3,3\n", "not-a-number", [1, None, 3], ["1", "<2", "3"]),
    ],
)
def test_a_guess_names_its_column_and_can_be_switched(cells, notices, text, code, guess, switched):
    dataset = read_text(text, "table")
    notice = notices(dataset)[code]
    assert cells(dataset)["a"] == guess
    assert "“a”" in notice.message
    assert notice.remedy
    again = read_text(text, "table", notice.switch)
    assert cells(again)["a"] == switched
    assert code not in notices(again)


def test_cells_that_are_not_numbers_are_listed_by_row(table, notices):
    found = notices(table("Title / x,y / 1,2 / 2,NA / 3,1O / 4,5"))
    assert found["gap-marks"].details == ("Row 2, “y”: NA",)
    assert found["not-a-number"].details == ("Row 3, “y”: 1O",)
