import csv
import json
import re
import shutil
import subprocess
import sys
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.image import imread
from pytest import approx

from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.sources import open_source
from linexplorer.export.exporter import Exporter
from linexplorer.export.markup import latex, markdown
from linexplorer.feedback import Cancelled

LABELS = ["=1+1", "<script>", "a_b & c%", '"); quit(', "-3", "<r>&</r>"]


@pytest.fixture
def awkward(table_file):
    return table_file(
        {
            "=x": [-1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, None, 12, 13.25, 14],
            "<img src=x>": [*LABELS, *LABELS, "-3", "-3"],
            "fitted": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 70],
            "when": [f"2021-03-{day:02}" for day in range(1, 15)],
            "row": range(123456789012, 123456789026),
        }
    )


@pytest.fixture
def exported(awkward, fit_json, tmp_path):
    """The file that one option writes, and what the fit printed."""

    def export(option, name):
        words = [
            "--y",
            "fitted",
            "--x",
            "=x",
            "<img src=x>",
            "--flag",
            "fitted > 50",
            "--where",
            "`=x` != 3 or missing(`=x`)",
        ]
        return tmp_path / name, fit_json(awkward, *words, option, tmp_path / name)

    return export


def lines_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_rows_agree_with_statsmodels(samples, fit_json, tmp_path):
    fit_json("sample:ames", "--where", "Id > 10", "--rows", tmp_path / "rows.csv")
    rows, data = pd.read_csv(tmp_path / "rows.csv"), pd.read_csv(samples / "ames.csv").query("Id > 10")
    known = smf.ols("SalePrice ~ LivingArea", data).fit()
    assert list(rows)[:5] == ["row", "flagged", "fitted", "residual", "signed_distance"]
    assert list(rows)[-data.shape[1] :] == list(data)
    assert rows.row.tolist() == (data.index + 1).tolist()
    assert rows.residual.tolist() == approx(known.resid.tolist())
    assert rows.cooks_distance.tolist() == approx(known.get_influence().cooks_distance[0].tolist())


def test_rows_keep_text_as_text_and_names_apart(exported):
    lines = lines_of(exported("--rows", "rows.csv")[0])
    assert list(lines[0])[-5:] == ["'=x", "<img src=x>", "fitted (2)", "when", "row (2)"]
    assert list(lines[0].values())[-5:] == ["-1.5", "'=1+1", "3", "2021-03-01", "123456789012"]
    assert {line["<img src=x>"] for line in lines} == {"'=1+1", *LABELS[1:]}
    assert [(line["row"], line["flag_reason"]) for line in lines if line["flagged"] == "1"] == [
        ("14", "fitted > 50")
    ]
    assert [line["row"] for line in lines if not line["fitted"]] == ["11"]


def test_a_workbook_holds_no_formula(exported):
    path, _ = exported("--rows", "rows.xlsx")
    names, *lines = pd.read_excel(path, header=None, engine="calamine").to_numpy().tolist()
    assert names[-5] == "=x" and lines[0][-5] == -1.5 and lines[0][-2] == pd.Timestamp("2021-03-01")
    assert {line[-4] for line in lines} == set(LABELS)
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_parameter_tables_are_exact_and_say_what_was_fitted(exported):
    path, printed = exported("--parameters", "p.csv")
    exact, lines = [printed["intercept"], *printed["coefficients"].values()], lines_of(path)
    assert [float(line["estimate"]) for line in lines] == exact
    assert float(lines[0]["estimate_with_flagged"]) == printed["with_flagged"]["intercept"]
    assert lines[1]["term"] == "'=x"
    assert lines[0]["flagged_and_left_out"] == "row 14 (fitted > 50)"
    for name, write in (("p.md", markdown), ("p.tex", latex)):
        text = exported("--parameters", name)[0].read_text(encoding="utf-8")
        assert repr(exact[1]) in text and "11 fitted, of 14 rows" in text and write("`=x` != 3") in text
        assert "<script" not in text and "a_b & c%" not in text


def test_json_says_what_was_fitted(exported):
    path, printed = exported("--parameters", "p.json")
    data = json.loads(path.read_text(encoding="utf-8"))
    assert data.items() >= printed.items()
    assert data["fitted_to"]["flags"] == [{"reason": "fitted > 50", "rows": [14]}]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs a TeX engine")
def test_latex_compiles(exported, tmp_path):
    exported("--parameters", "p.tex"), exported("--equation", "e.tex")
    page = r"\documentclass{article}\usepackage{amsmath}\begin{document}\input{e}\input{p}\end{document}"
    (tmp_path / "page.tex").write_text(page)
    done = subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]


def test_the_equation_in_each_form(table_file, fit_json, tmp_path):
    path = table_file(y=[1, 4, 2, 8, 5, 9], g=['a"', "b", 'a"', "b", "b", 'a"'], x=[1, 2, 3, 4, 5, 7])
    words = [word for suffix in ("txt", "formula") for word in ("--equation", tmp_path / f"e.{suffix}")]
    printed = fit_json(
        path, "--y", "y", "--x", "z", "g", "--define", "z=log(x)", "--reference", "g=b", *words
    )
    b, (z, g) = printed["intercept"], printed["coefficients"].values()
    equation, *remarks = (tmp_path / "e.txt").read_text(encoding="utf-8").splitlines()
    assert equation == f'y = {b} + {z} * z - {-g} * g[a"]' and "# Formulas: z = log(x)" in remarks
    assert (tmp_path / "e.formula").read_text() == f'={b} + {z}*LN(C2) - {-g}*EXACT(B2,"a""")\n'


def test_the_report_stands_alone_and_gives_each_reason(exported):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes)))

        def handle_data(self, data):
            texts.append(data.strip())

    tags, texts = [], []
    Page().feed(exported("--report", "r.html")[0].read_text(encoding="utf-8"))
    images = [attributes["src"] for tag, attributes in tags if tag == "img"]
    assert len(images) > 2 and all(source.startswith("data:image/svg") for source in images)
    assert not {"script", "link", "r"} & {tag for tag, _ in tags}
    assert "<img src=x>[<script>]" in texts
    left_out = "|".join(filter(None, texts[texts.index("Rows left out") :]))
    for reason, row in (
        ("Not through the filter", 3),
        ("Flagged: fitted > 50", 14),
        ("No usable value of =x", 11),
    ):
        assert re.search(rf"{reason}[^|]*\|\(1 row\)\|Row\|fitted\|=x\|<img src=x>\|{row}\|", left_out)


def test_figures_by_name_and_size(fit_json, tmp_path):
    png, svg = tmp_path / "a.png", tmp_path / "b.svg"
    words = "--plot", png, "--figure", "main", "--plot", svg, "--figure", "qq"
    fit_json("sample:stackloss", *words, "--size", "5x3", "--dpi", 80, "--x-label", "Mine")
    assert imread(png).shape[:2] == (240, 400)
    assert ">Mine<" in svg.read_text(encoding="utf-8") and "Q-Q" in svg.read_text(encoding="utf-8")
    fit_json("sample:stackloss", "--plot", png, "--size", "801x601px")
    assert imread(png).shape[:2] == (601, 801)


def test_everything_says_what_does_not_apply(fit_json, tmp_path):
    printed = fit_json("sample:stackloss", "--model", "knn", "--everything", tmp_path / "all", "--dpi", 40)
    names = {path.name for path in (tmp_path / "all").iterdir()}
    assert {"plot.pdf", "parameters.json", "rows.csv", "rows.xlsx", "report.html", "project.linex"} <= names
    assert not {"equation.txt", "parameters.csv"} & names
    skipped = {
        notice["message"].split()[0] for notice in printed["notices"] if notice["code"] == "not-exported"
    }
    assert {"reproduce.py", "reproduce.R"} <= names | skipped and not names & skipped


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("--rows nowhere/rows.csv", "Cannot write “nowhere/rows.csv”"),
        ("--rows .", "not an ordinary file"),
        ("--plot a.jpg", ".png or .svg or .pdf"),
        ("--rows a.csv --parameters ./a.csv", "Two exports"),
        ("--plot a.png --size big", "--size takes WxH"),
        ("--plot a.png --size 0x4", "between 0.5 and 100"),
        ("--plot a.png --figure residual", "Did you mean “residuals”?"),
        ("--dpi 300", "goes with --plot"),
        ("--everything nowhere/all", "Cannot write"),
    ],
)
def test_outputs_are_checked_before_the_file_is_read(words, reason, refusal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert reason in refusal("fit", "absent.csv", *words.split())
    assert not list(tmp_path.iterdir())


def test_the_source_is_never_overwritten(awkward, fit_json, refusal, tmp_path):
    before, project = Path(awkward).read_bytes(), tmp_path / "p.linex"
    fit_json(awkward, "--y", "fitted", "--x", "=x", "--save", project)
    fit_json(project, "--save", project)
    (tmp_path / "all").mkdir()
    (tmp_path / "all" / "rows.csv").hardlink_to(awkward)
    for words in (["--rows", awkward], ["--parameters", awkward], ["--everything", tmp_path / "all"]):
        for source in (awkward, project):
            assert "never overwritten" in refusal("fit", source, *words)
    assert Path(awkward).read_bytes() == before


@pytest.mark.parametrize(("name", "share"), [("rows.csv", 0.25), ("rows.xlsx", 0.3), ("rows.xlsx", 0.95)])
def test_a_cancelled_export_leaves_the_old_file(name, share, tmp_path):
    def progress(done):
        if done >= share:
            raise Cancelled

    project, path = open_source("sample:penguins"), tmp_path / name
    path.write_text("old")
    with pytest.raises(Cancelled):
        Exporter(project, analyse(project.dataset, project.document), ()).rows(path, progress)
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


def test_numbers_and_moments_read_back_exactly(table_file, fit_json, tmp_path):
    values = np.random.default_rng(0).normal(size=40) * 10.0 ** np.arange(-20, 20)
    moments = [f"1969-12-31 23:59:{second:02}.250" for second in range(40)]
    fit_json(
        table_file(x=values, t=moments, y=range(40)), "--y", "y", "--x", "x", "--rows", tmp_path / "r.csv"
    )
    lines = lines_of(tmp_path / "r.csv")
    assert [float(line["x"]) for line in lines] == values.tolist()
    assert [line["t"] for line in lines] == moments


def test_only_figures_import_matplotlib(tmp_path):
    words = ["fit", "sample:stackloss", "--rows", "r.csv", "--parameters", "p.json"]
    script = f"import sys; from linexplorer.cli import main; assert main({words}) == 0"
    script += "; assert not {'PySide6', 'matplotlib'} & sys.modules.keys()"
    script += f"; assert main({[*words, '--plot', 'p.svg']}) == 0 and 'PySide6' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True).returncode == 0
