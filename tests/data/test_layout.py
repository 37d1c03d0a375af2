import pytest

from linexplorer.feedback import UserError

CLEAN = {"name": ["A", "B", "C"], "x": [1, 2, 4], "y": [2.5, 3.5, 1.5]}
ROWS = "A,1,2.5 / B,2,3.5 / C,4,1.5"


@pytest.mark.parametrize(
    "text",
    [
        f"Report for May / name,x,y / {ROWS}",
        f"Report,, / ,, / Made on,2021-01-01, / name,x,y / {ROWS}",
        f"Source: lab, second floor, room B / name,x,y / {ROWS}",
        f"Station,Oslo / Height,94 /  / name,x,y / {ROWS}",
        f"# made by a tool, version 2, on Monday / name,x,y / {ROWS}",
        f"# a comment / # name,x,y / {ROWS}",
        f",Measured,  / name,x,y / {ROWS}",
        f"name,x,y / ,kg,m/s / {ROWS}",
        f"name,x,y / -,-,- / {ROWS}",
        f"name,x,y / Who are you?,How many did you see?,How far? / {{id:1}},{{id:2}},{{id:3}} / {ROWS}",
        f"name,x,y /  / (text),(kg),(m) /  / {ROWS}",
        "name,x,y / A,1,2.5 /  / ,, / B,2,3.5 / # skip, this, line / C,4,1.5",
        "name,x,y / A,1,2.5 / Second batch,, / name,x,y / B,2,3.5 / C,4,1.5",
        f"name,x,y / {ROWS} / Source: a survey,,",
        f"name,x,y / {ROWS} /  / Figures are rounded, and provisional, too / 1 See above",
        f"name,x,y / {ROWS} / (3 rows)",
    ],
)
def test_what_surrounds_the_data_is_skipped_and_listed(table, cells, notices, text):
    dataset = table(text)
    assert cells(dataset) == CLEAN
    assert notices(dataset)["skipped-lines"].details[0].startswith("Line ")


@pytest.mark.parametrize(
    "text",
    [
        "sep=; / name;x;y / A;1;2.5 / B;2;3.5 / C;4;1.5",
        "name|x|y / A|1|2.5 / B|2|3.5 / C|4|1.5",
        "name,x,y, / A,1,2.5, / B,2,3.5, / C,4,1.5,",
        "name,x,y / A,1,2.5, / B,2,3.5, / C,4,1.5,",
        'name, x, y / "A", 1, "2.5" / "B", 2, "3.5" / "C", 4, "1.5"',
        "'name','x','y' / 'A',1,2.5 / 'B',2,3.5 / 'C',4,1.5",
        "name   x    y /   A    1\t2.5 /   B    2  3.5 /   C    4  1.5",
        "name,x,y\rA,1,2.5\rB,2,3.5\rC,4,1.5\r\r",
        f"\ufeffname,x,y / {ROWS}",
    ],
)
def test_dialects_need_no_notice(table, cells, text):
    dataset = table(text)
    assert cells(dataset) == CLEAN
    assert dataset.origin.notices == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x / 1,5 / 2,25", {"x": [1.5, 2.25]}),
        ("x y / 1 100 / 2 200", {"x": [1, 2], "y": [100, 200]}),
        ("Title / Subtitle / x,y" + " / 1,2" * 50, {"x": [1] * 50, "y": [2] * 50}),
        (",0,1 / 0,5.5,3", {"Column 1": [0], "0": [5.5], "1": [3]}),
        ("who,age / What is your name,What is your age / Al,4", {"who": ["Al"], "age": [4]}),
        ("full name / Ann Lee / Bo Ek", {"full name": ["Ann Lee", "Bo Ek"]}),
        ("a,b / x,y / z,w", {"a": ["x", "z"], "b": ["y", "w"]}),
        ("1,2 / 3,5", {"Column 1": [1, 3], "Column 2": [2, 5]}),
        ("A,1,2 / B,3,5", {"Column 1": ["A", "B"], "Column 2": [1, 3], "Column 3": [2, 5]}),
        ("land,1990,2000 / A,1,2 / B,3,5", {"land": ["A", "B"], "1990": [1, 3], "2000": [2, 5]}),
        ("x,x, / 1,2,3", {"x": [1], "x (2)": [2], "Column 3": [3]}),
        ('"x" "y" / "a" 1 2 / "b" 3 5', {"Row name": ["a", "b"], "x": [1, 3], "y": [2, 5]}),
        ("#,# of rooms / 1,2", {"#": [1], "# of rooms": [2]}),
        ("# of rooms,y / 1,2", {"# of rooms": [1], "y": [2]}),
        ("colour,n / #ff0000,1 / #00ff00,2", {"colour": ["#ff0000", "#00ff00"], "n": [1, 2]}),
        ("x,y / #N/A,1 / 2,3 / 4,5", {"x": [None, 2, 4], "y": [1, 3, 5]}),
        ("g,y / A, / B,1 / C, / D,2 / E,", {"g": list("ABCDE"), "y": [None, 1, None, 2, None]}),
        ("g,y / A,oops / B,1 / C,2", {"g": list("ABC"), "y": [None, 1, 2]}),
        ("x,y / 1,2 / 2,4 / 3,", {"x": [1, 2, 3], "y": [2, 4, None]}),
        ("x,y / NA,NA / 2,4 / 3,1", {"x": [None, 2, 3], "y": [None, 4, 1]}),
        ('t,y / "two\nlines",1 / "say ""hi""",2', {"t": ["two\nlines", 'say "hi"'], "y": [1, 2]}),
        ('t,y / "say \\"hi\\" now",1 / b,2', {"t": ['say "hi" now', "b"], "y": [1, 2]}),
        (
            "a<b,R&D,$x_1_2$,<img src=x> / =1+1,1,2,3",
            {"a<b": ["=1+1"], "R&D": [1], "$x_1_2$": [2], "<img src=x>": [3]},
        ),
    ],
)
def test_small_tables(table, cells, text, expected):
    assert cells(table(text)) == expected


def test_irregular_rows_are_kept_and_listed(table, cells, notices):
    dataset = table('t,x,y / a,1,2 / b,3 / c,4,5,6 / "d,7,8 / e,9,1')
    assert cells(dataset)["y"] == [2, None, 5, 8, 1]
    found = notices(dataset)
    assert found["short-rows"].details == ("Row 2 (line 3)",)
    assert found["long-rows"].details == ("Row 3 (line 4): 6",)
    assert found["stray-quotes"].details == ("Row 4 (line 5)",)


def test_a_second_table_is_offered(table, cells, notices):
    text = "x,y / 1,2 / 3,5 / 4,4 /  / a,b / 7,8 / 9,1"
    first = table(text)
    assert cells(first) == {"x": [1, 3, 4], "y": [2, 5, 4]}
    assert cells(table(text, header_row=notices(first)["second-table"].switch.header_row))["b"] == [8, 1]


def test_options_override_the_layout(table, cells, notices):
    text = "10;20 / 1;2 / 3;5 / 6;7"
    assert notices(table(text))["no-header"].switch.header_row == 1
    assert cells(table(text, header_row=1, first_row=3, last_row=3)) == {"10": [3], "20": [5]}
    assert cells(table("x / a", header_row=0)) == {"Column 1": ["x", "a"]}
    assert cells(table("a:b / 1:2", separator=":")) == {"a": [1], "b": [2]}


@pytest.mark.parametrize(
    "options",
    [
        {"header_row": 9},
        {"header_row": -1},
        {"first_row": 9},
        {"header_row": 2, "first_row": 1},
        {"separator": "ab"},
    ],
)
def test_senseless_options_are_refused(table, options):
    with pytest.raises(UserError):
        table("x,y / 1,2", **options)


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ("A,1,2 / B,3,5 / Total,4,7", [2]),
        ("A,1,2 / B,3,5 / Total,9,9", []),
        ("A,1,2 / B,2,4 / C,3,6", []),
        ("World,11,20 / A,1,2 / B,2,4 / C,3,6 / D,5,8", [0]),
        ("A,1,2 / B,3,5 / Subtotal,4,7 / C,2,2 / D,1,6 / Subtotal,3,8 / Total,7,15", [2, 5, 6]),
        ("2001,1,2 / 2002,3,5 / 2003,3,1 / Total,7,8", [3]),
    ],
)
def test_totals_are_known_by_their_sums(table, notices, rows, totals):
    dataset = table(f"name,x,y / {rows}")
    assert [row for row in range(dataset.n_rows) if row in dataset.origin.totals] == totals
    assert ("totals-row" in notices(dataset)) == bool(totals)
