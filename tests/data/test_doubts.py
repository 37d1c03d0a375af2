"""Tables that are easy to misread: each is read right, or gets a notice."""

import pytest

ROWS = "B,2,3 / C,4,5 / D,1,1"


@pytest.mark.parametrize("row", ["A,pending,pending", "A,<0.1,<0.5"])
@pytest.mark.parametrize("text", ["name,x,y / {} / " + ROWS, "name,x,y / E,7,7 /  / {} / " + ROWS])
def test_a_row_of_remarks_is_data(table, cells, notices, text, row):
    dataset = table(text.format(row))
    assert cells(dataset)["name"][-4:] == list("ABCD")
    assert cells(dataset)["x"][-4:] == [None, 2, 4, 1]
    assert "not-a-number" in notices(dataset)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",Age,Age / land,<18,>18 / A,1,2", {"land": ["A"], "<18": [1], ">18": [2]}),
        ("land,2020 / A,5.5 / B,7.1", {"land": ["A", "B"], "2020": [5.5, 7.1]}),
        (
            "land,2020,2021 / A,1900,2000 / B,2500,2600 / C,31,30",
            {"land": list("ABC"), "2020": [1900, 2500, 31], "2021": [2000, 2600, 30]},
        ),
        ("Title:,Staff /  / name,city / Ann,Oslo", {"name": ["Ann"], "city": ["Oslo"]}),
        ("Name:,City: / Ann,Oslo", {"Name:": ["Ann"], "City:": ["Oslo"]}),
        ("Operator,Ann / x,y / 1,2", {"x": [1], "y": [2]}),
        ("name,w / -,kg / A,2", {"name": ["A"], "w": [2]}),
        ("n,x,y / A,1,2 / B,3,5 / Note: rounded,see above,too", {"n": ["A", "B"], "x": [1, 3], "y": [2, 5]}),
        ("Body mass   Brain mass / 1.5   2", {"Body mass": [1.5], "Brain mass": [2]}),
        ("city       x / New York   1 / Oslo       3", {"city": ["New York", "Oslo"], "x": [1, 3]}),
        ("name score / Ann 3 / Bo 5", {"name": ["Ann", "Bo"], "score": [3, 5]}),
        ("The club as of May / age name / 3 Ann / 5 Bo", {"age": [3, 5], "name": ["Ann", "Bo"]}),
        ("the share / 5 % / 7 %", {"the share": [5, 7]}),
        ("Results / name, x / 14, red / 52, blue", {"name": [14, 52], "x": ["red", "blue"]}),
        ("room / Room 1 / Room 2", {"room": ["Room 1", "Room 2"]}),
        ("Body mass / 39.1 g / 40 g", {"Body mass": [39.1, 40]}),
        ("season,y / 2009-10,1 / 2010-11,2", {"season": ["2009-10", "2010-11"], "y": [1, 2]}),
        ("month,y / 2011-12,1 / 2012-01,2", {"month": ["2011-12-01", "2012-01-01"], "y": [1, 2]}),
        ("card / 9007199254740993", {"card": ["9007199254740993"]}),
        ("genes / AABBCC / AaBbCc", {"genes": ["AABBCC", "AaBbCc"]}),
        ("g,y / \u00e9,1 / e\u0301,2 / \u00e9\0,3", {"g": ["\u00e9"] * 3, "y": [1, 2, 3]}),
    ],
)
def test_reads_as_meant(table, cells, text, expected):
    dataset = table(text)
    assert cells(dataset) == expected
    assert cells(table(text, separator=dataset.origin.used.separator)) == expected


@pytest.mark.parametrize(
    ("text", "name", "values"),
    [
        ("A,1,2,3 / B,5,1,9 / C,2,8,4", "Column 2", [1, 5, 2]),
        ("Site,Oslo / time,volts / 1,2 / 3,5", "volts", [2, 5]),
    ],
)
def test_a_doubtful_header_offers_the_other(table, cells, notices, text, name, values):
    switch = notices(table(text))["ambiguous-header"].switch
    other = table(text, header_row=switch.header_row)
    assert cells(other)[name] == values
    assert "ambiguous-header" not in notices(other)


def test_year_first_is_offered_where_it_draws_the_dates_together(table, cells, notices):
    text = "d,y / 21/03/14,1 / 21/03/15,2"
    switch = notices(table(text))["ambiguous-date"].switch
    assert cells(table(text, columns=switch.columns))["d"] == ["2021-03-14", "2021-03-15"]
    assert not notices(table("d,y / 14/03/21,1 / 15/03/21,2"))


@pytest.mark.parametrize(
    ("rows", "codes"),
    [
        ("$5,1 / €6,2", ["mixed-units"]),
        ("€5,1 / −€6,2 / 7,3", []),
        ("3/14/55,1 / 7/21/85,2", ["two-digit-years"]),
        ("3/14/2055,1 / 7/21/1985,2", []),
    ],
)
def test_doubtful_values_are_noticed(table, notices, rows, codes):
    assert list(notices(table(f"a,b / {rows}"))) == codes


@pytest.mark.parametrize(
    ("text", "is_total"),
    [
        ("n,x,y / A,1,2 / B,2,3 / C,3,5 / ,6,10", True),
        ("n,x,y / A,1,1 / B,2,1 / C,3,5 / ,6,2", False),
        ("id,a,n,x / 1,u,A,100 / 2,v,B,200 / 3,w,C,400 / ,,Total,700", True),
        ("id,a,n,x / 1,u,A,100 / 2,v,B,200 / 3,w,C,400 / 4,z,Total Recall,700", False),
        ("n,x / A,33% / B,33% / C,33% / Total,100%", True),
    ],
)
def test_last_rows(table, text, is_total):
    assert (3 in table(text).origin.totals) == is_total
