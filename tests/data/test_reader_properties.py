import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import read_text
from linexplorer.feedback import UserError

WORDS = ["red", "dark blue", "Zürich", "a, b", "c;d", 'say "hi"', "it's", "two\nlines", "x|y", "東京"]
VALUES = {
    "whole": st.integers(-(10**9), 10**9),
    "fraction": st.floats(allow_nan=False, allow_infinity=False),
    "money": st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    "date": st.dates().filter(lambda day: day.year > 999).map(str),
    "word": st.sampled_from(WORDS),
}


def written(value, kind, decimal):
    if value is None or kind in ("date", "word"):
        return value
    text = f"${value:,.2f}" if kind == "money" else f"{value:.17e}" if kind == "fraction" else str(value)
    return text.translate(str.maketrans(".,", ",.")) if decimal == "," else text


@settings(max_examples=150)
@given(st.data())
def test_random_tables_in_random_dialects(cells, data):
    draw = data.draw
    kinds = ["whole", *draw(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=4))]
    n_rows = draw(st.integers(3, 10))
    table = {}
    for position, kind in enumerate(kinds):
        values = draw(st.lists(VALUES[kind], min_size=n_rows, max_size=n_rows))
        if position and draw(st.booleans()):
            values[draw(st.integers(0, n_rows - 1))] = None
        table[f"{kind} {'abcde'[position]}"] = values
    decimal, line_end = draw(st.sampled_from(".,")), draw(st.sampled_from(["\n", "\r\n"]))
    stream = io.StringIO()
    writer = csv.writer(
        stream,
        delimiter=draw(st.sampled_from(",;\t|")),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        lineterminator=line_end,
    )
    writer.writerows(draw(st.sampled_from([[], [["Yearly figures"], []], [["# exported"]]])))
    trailing = [""] * draw(st.integers(0, 1))
    writer.writerow([*table, *trailing])
    for row in zip(*table.values(), strict=True):
        writer.writerow(
            [*(written(value, kind, decimal) for value, kind in zip(row, kinds, strict=True)), *trailing]
        )
    writer.writerows(draw(st.sampled_from([[], [[], ["Source: made up"]]])))

    assert cells(read_text(stream.getvalue(), "table")) == table


PIECES = [*",;\t \n\n\n\"'#\\-.$%(\0\x1f²", "1", "2.5", "007", "x", "NA", "Total", "1/2/03", "sep=", "1e999"]
LINES = st.none() | st.integers(0, 4)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), LINES, LINES, LINES)
def test_any_text_is_read_or_refused(text, header_row, first_row, last_row):
    for options in (
        ReadOptions(),
        ReadOptions(header_row=header_row, first_row=first_row, last_row=last_row),
    ):
        try:
            dataset = read_text(text, "table", options)
        except UserError as refusal:
            assert "\n" not in str(refusal)
        else:
            assert {len(column.values) for column in dataset.columns} == {dataset.n_rows} != {0}
            assert len(dataset.by_name) == len(dataset.columns)
