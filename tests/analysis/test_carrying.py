"""The set-up follows a table that is read again, and what cannot is listed."""

import pytest
from msgspec.structs import replace

from linexplorer.analysis import edits, filter_edits, table_edits
from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.carrying import carried_over
from linexplorer.analysis.document import Document
from linexplorer.analysis.provenance import Provenance
from linexplorer.analysis.sources import project_of
from linexplorer.data.read_options import ColumnOptions, ReadOptions
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaped import shaped

TEXT = "name,x,z,y\nann,1,5,2\nbob,2,3,4\ncat,3,8,7\ndan,4,1,8\neve,5,9,9\n"


def read(text, **options):
    return Provenance(pasted=text).read(ReadOptions(**options))


def carry(old, document, new):
    project = carried_over(project_of(old).with_document(document), old, new)
    results = analyse(project.dataset, project.document)
    lost = [line for notice in results.notices if notice.code == "not-carried" for line in notice.details]
    return results, lost


def test_rows_are_followed_by_their_key_through_reordered_rows_and_columns():
    old = read(TEXT)
    document = table_edits.add_row(Document(x="x", y="y"))
    document = edits.flag(edits.flag(document, RowSet.of([0]), "typo"), RowSet.of([1]), "left")
    document = filter_edits.hide_rows(table_edits.delete_rows(document, RowSet.of([2])), RowSet.of([3]))
    for row, typed in ((4, {"y": "90"}), (1, {"y": "40"}), (5, {"x": "6", "y": "12"})):
        document = table_edits.set_cells(document, old, row, typed)
    document = table_edits.rename_column(document, old, "y", "price")
    new = read("y,name,x\n9,eve,5\n8,dan,4\n0,new,0\n7,cat,3\n1,old,1\n2.5,ann,1\n")
    results, lost = carry(old, document, new)
    assert results.table["price"].values.tolist() == [90, 8, 0, 7, 1, 2.5, 12]
    assert results.rows.shown.mask.tolist() == [True, False, True, False, True, True, True]
    assert results.rows.flagged.mask.nonzero()[0].tolist() == [5]
    assert results.document.flag_reason(5) == "typo"
    assert lost == ["Flag: old row 2 (bob, 2, 3, 4), “left”", "Edit of “y” to “40”: old row 2 (bob, 2, 3, 4)"]


def test_what_used_a_lost_column_goes_and_is_listed():
    old = read(TEXT)
    document = table_edits.set_formula(Document(x="z", y="y", extra=("x",)), old, "a", "z + 1")
    document = table_edits.set_formula(document, shaped(old, document.shaping), "b", "2 * a")
    document = filter_edits.set_range(edits.set_filter(document, expression="b > 0"), "z", (0, 8))
    document = edits.set_fit(document, lam=2.0, weights="z", interactions=(("x", "z"),))
    results, lost = carry(old, document, read(TEXT.replace("z", "other")))
    assert (results.document.x, results.document.y, results.fit.spec.lam) == ("x", "y", 2.0)
    assert results.fit.rows.count == 5
    assert [line.split(":")[0] for line in lost] == [
        "Formula a = z + 1",
        "Formula b = 2 * a",
        "Column “z”, which was in use",
        "Filter b > 0",
    ]


def test_another_number_format_keeps_every_row_though_no_cell_is_equal():
    text = "x;y\n1,234;2,500\n2,345;3,100\n3,456;4,900\n"
    document = edits.flag(Document(x="x", y="y"), RowSet.of([1]))
    results, lost = carry(read(text), document, read(text, decimal="."))
    assert (results.table["x"].values[1], results.document.flags, lost) == (2345, document.flags, [])


def test_taking_a_header_renames_the_axes_and_moves_the_flags_up():
    text = "7,9\n1,2\n2,5\n3,5\n"
    document = edits.flag(Document(x="Column 2", y="Column 1", flag_rule="`Column 1` > 9"), RowSet.of([2]))
    results, lost = carry(read(text, header_row=0), document, read(text, header_row=1))
    document = results.document
    assert (document.x, document.y, document.flag_rule, lost) == ("9", "7", "`7` > 9", [])
    assert results.table["7"].values[results.rows.flagged.mask].tolist() == [2]


def test_edits_do_not_pass_to_another_table_of_the_file_with_the_same_keys():
    text = TEXT + "\n" + TEXT
    old = read(text, last_row=6)
    document = table_edits.set_cells(Document(x="x", y="y"), old, 0, {"y": "99"})
    results, lost = carry(old, document, read(text, header_row=8))
    assert results.table["y"].values[0] == 2
    assert len(lost) == 1


@pytest.mark.parametrize("column", ["x", "y", "z"])
@pytest.mark.parametrize("change", ["gone", "text", "category"])
@pytest.mark.parametrize("class_", ["", "z"])
def test_no_change_of_a_column_leaves_a_broken_document(column, change, class_):
    old = read(TEXT)
    document = edits.with_class(Document(x="x", y="y", extra=("z",)), class_)
    document = replace(filter_edits.set_range(document, column, (0, 99)), flag_rule=f"{column} + 1 > 99")
    new = (
        read(TEXT.replace(column, "q", 1))
        if change == "gone"
        else read(TEXT, columns=(ColumnOptions(column, change),))
    )
    results, lost = carry(old, document, new)
    assert lost and results.rows.shown.count == 5
    assert results.document.x and results.document.y
    assert results.fit or results.failure
