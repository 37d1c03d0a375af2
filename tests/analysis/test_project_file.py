"""Saving and loading projects, and refusing the files that are not whole."""

import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from linexplorer.analysis import edits, project_file
from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.autosave import Autosave
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.analysis.project_file import load_project, save_project
from linexplorer.analysis.sources import open_source
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.feedback import Cancelled, UserError
from linexplorer.ui.picture import fitted_picture

VERSION_1 = Path(__file__).parent / "fixtures" / "version_1.linex"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json")), archive.read("tables/0")


def rewritten(folder, description, cells):
    path = folder / "mangled.linex"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("project.json", json.dumps(description))
        archive.writestr("tables/0", cells)
    return path


def places(node, trail=()):
    """The way to every value in a JSON document."""
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    return [way for key, child in children for way in [(*trail, key), *places(child, (*trail, key))]]


def opens_or_is_refused(path):
    """Whatever loads can be fitted, drawn, read cell by cell and saved again."""
    try:
        project = load_project(path)
    except UserError as error:
        assert path.name in str(error)
        return
    for scene in project.scenes:
        table = fitted_picture(
            project.datasets[scene.dataset], scene, None, Cache(), lambda _: None
        ).results.table
        assert all(isinstance(column.text(row), str) for column in table.columns for row in range(24))
    save_project(project, path)
    assert load_project(path).scenes == project.scenes


def test_a_version_1_file_gives_the_fit_that_it_was_saved_with():
    project = load_project(VERSION_1)
    first, second = project.scenes
    assert (project.title, first.caption, first.flag_reason(3)) == ("Homes", "Price by size", "typo")
    assert (second.fit.penalty, second.fit.lam, second.split.seed, second.fits[1].name) == (
        "l1",
        0.5,
        3,
        "Line",
    )
    assert project.dataset["sold"].text(1) == "2021-02-02"
    rows = [row for row in range(22) if row % 3 != 1 and row not in (3, 5)]
    design = [[1, 50 + 7 * row, row % 3 == 2] for row in rows] + [[1, 100, 0]]
    prices = [20 + 14 * row + row * row * 7 % 11 for row in rows] + [130]
    fit = analyse(project.dataset, first).fit
    assert fit.terms.names == ("size", "zone[süd]")
    assert fit.linear.weights[0] == approx(sm.OLS(prices, np.array(design, float)).fit().params[1:])


@given(
    st.lists(st.floats(), min_size=3, max_size=3),
    st.lists(st.text(st.characters(codec="utf-8"), min_size=1), min_size=2, max_size=2, unique=True),
)
def test_every_number_and_label_comes_back_exactly(tmp_path, numbers, labels):
    columns = (
        Column("a", "number", np.array(numbers)),
        Column("<b>", "text", np.array([1, -1, 0], np.int32), tuple(labels)),
        Column("none", "category", np.full(3, -1, np.int32)),
    )
    document = edits.set_fit(Document(y="a"), lam=np.float64(0.1))
    save_project(Project((Dataset("t", columns),), (document,)), tmp_path / "p.linex")
    loaded = load_project(tmp_path / "p.linex")
    assert loaded.document == document
    for old, new in zip(columns, loaded.dataset.columns, strict=True):
        assert (new.name, new.kind, new.levels) == (old.name, old.kind, old.levels)
        assert new.values.tobytes() == old.values.tobytes()


def test_the_source_is_named_from_the_projects_folder_and_moves_with_it(tmp_path, table_file):
    folder = tmp_path / "private client"
    (folder / "data").mkdir(parents=True)
    source = shutil.move(table_file(x=[1, 2], y=[3, 5]), folder / "data" / "t.csv")
    save_project(open_source(str(source)), folder / "p.linex")
    description, _ = members(folder / "p.linex")
    assert description["tables"][0]["origin"]["path"] == "data/t.csv"
    assert "private" not in json.dumps(description)
    moved = folder.rename(tmp_path / "elsewhere")
    assert Path(load_project(moved / "p.linex").dataset.origin.path).samefile(moved / "data" / "t.csv")


def test_the_source_is_never_written(table_file):
    source = Path(table_file(x=[1, 2], y=[3, 5]))
    before = source.read_bytes()
    with pytest.raises(UserError, match="source data"):
        save_project(open_source(str(source)), source)
    assert source.read_bytes() == before


@pytest.mark.parametrize("stop", [Cancelled(), OSError(28, os.strerror(28))])
def test_a_save_that_stops_leaves_the_old_file_whole(tmp_path, stop):
    path = Path(shutil.copy(VERSION_1, tmp_path))

    def progress(share):
        if share > 0.5:
            raise stop

    with pytest.raises((Cancelled, UserError)):
        save_project(load_project(path), path, progress)
    assert path.read_bytes() == VERSION_1.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("change", [{"lam": np.inf}, {"weights": "gone"}])
def test_what_would_not_read_back_is_refused_at_saving(tmp_path, change):
    project = load_project(VERSION_1)
    with pytest.raises(UserError, match="cannot be saved"):
        save_project(project.with_document(edits.set_fit(project.document, **change)), tmp_path / "p.linex")


@pytest.mark.parametrize(
    ("way", "value", "words"),
    [
        (["version"], 2, "newer linexplorer"),
        (["format"], "other", "damaged"),
        (["scenes", 1, "class_"], "", "does not suit"),
        (["scenes", 0, "shaping", "added_rows"], 10**30, "which is the limit"),
        (["current"], 2, "scene"),
        (["scenes", 0, "x"], "gone", "no column “gone”"),
        (["scenes", 1, "fits", 0, "model"], "os.system", "no model"),
        (["scenes", 0, "flags", 0, "rows", "bits"], "////////", "past a table's end"),
        (["scenes", 0, "filter", "expression"], "__import__('os')", "no function"),
        (["tables", 0, "rows"], 2_000_000_000, "which is the limit"),
        (["tables", 0, "rows"], 23, "not of the size"),
    ],
)
def test_each_fault_has_its_message(tmp_path, way, value, words):
    description, cells = members(VERSION_1)
    node = description
    for key in way[:-1]:
        node = node[key]
    node[way[-1]] = value
    with pytest.raises(UserError, match=words):
        load_project(rewritten(tmp_path, description, cells))


def test_an_absolute_source_is_cut_to_its_name(tmp_path):
    description, cells = members(VERSION_1)
    description["tables"][0]["origin"]["path"] = str(tmp_path / "far" / "away.csv")
    path = load_project(rewritten(tmp_path, description, cells)).dataset.origin.path
    assert Path(path) == tmp_path.resolve() / "away.csv"


def test_an_oversized_description_is_refused_unread(monkeypatch):
    monkeypatch.setattr(project_file, "MOST_DESCRIPTION_BYTES", 100)
    with pytest.raises(UserError, match="more than 100 bytes"):
        load_project(VERSION_1)


def test_the_command_line_refuses_a_damaged_project_in_one_line(tmp_path, refusal):
    (tmp_path / "p.linex").write_bytes(VERSION_1.read_bytes()[:500])
    assert "damaged, incomplete" in refusal("fit", tmp_path / "p.linex")


@settings(max_examples=150)
@given(st.data())
def test_mangled_bytes(tmp_path, data):
    content = bytearray(VERSION_1.read_bytes())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.sampled_from([0, 1, 1, 4, 10_000]))] = data.draw(
        st.binary(max_size=4)
    )
    (tmp_path / "p.linex").write_bytes(content)
    opens_or_is_refused(tmp_path / "p.linex")


@given(st.data())
def test_mangled_cells_with_a_good_checksum(tmp_path, data):
    description, cells = members(VERSION_1)
    start = data.draw(st.integers(0, len(cells) - 4))
    cells = cells[:start] + data.draw(st.binary(min_size=4, max_size=4)) + cells[start + 4 :]
    opens_or_is_refused(rewritten(tmp_path, description, cells))


def in_full(value):
    """As JSON, with the fields that a file leaves out at their defaults."""
    if isinstance(value, msgspec.Struct) and not value.__struct_config__.array_like:
        return {name: in_full(field) for name, field in msgspec.structs.asdict(value).items()}
    return list(map(in_full, value)) if isinstance(value, tuple) else msgspec.to_builtins(value)


DESCRIPTION = {**members(VERSION_1)[0], "scenes": in_full(load_project(VERSION_1).scenes)}
WAYS = places(DESCRIPTION)
WORDS = [
    "",
    "size",
    "zone",
    "note",
    "sold",
    "price",
    "log size",
    "text",
    "date",
    "knn",
    "time",
    "column",
    "/w==",
]
VALUES = [None, True, -1, 0, 1, 3, 30, 10**30, 0.5, -1e308, 1e308, [], {}, [[]], *WORDS]


@settings(max_examples=200)
@given(st.sampled_from(WAYS), st.sampled_from([*VALUES, ...]))
def test_mangled_descriptions(tmp_path, way, value):
    description, cells = json.loads(json.dumps(DESCRIPTION)), members(VERSION_1)[1]
    node = description
    for key in way[:-1]:
        node = node[key]
    if value is ...:
        del node[way[-1]]
    else:
        node[way[-1]] = value
    opens_or_is_refused(rewritten(tmp_path, description, cells))


def test_autosave_writes_a_table_once_and_keeps_one_version(tmp_path):
    project, autosave = load_project(VERSION_1), Autosave(tmp_path)
    autosave.write(project, "")
    [tables] = tmp_path.glob("*.linex")
    written = tables.stat()
    edited = project.with_document(edits.set_fit(project.document, lam=3.0))
    autosave.write(edited, "")
    assert (tables.stat().st_ino, tables.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    assert Autosave(tmp_path).read().scenes == edited.scenes
    autosave.write(replace(edited, datasets=(replace(project.dataset, name="again"),)), "")
    assert not tables.exists()
    assert Autosave(tmp_path).read().dataset.name == "again"
