"""Exported scripts are run, and what they print is compared with the fit."""

import contextlib
import io
import re
import runpy
import shutil
import subprocess
import sys
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.document import Document, Filter, Flag, LevelFilter, RangeFilter, Split
from linexplorer.analysis.spec import FitSpec
from linexplorer.data.functions import BY_NAME
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import read_table
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaping import Cell, Formula, Shaping
from linexplorer.export.script import write_script
from linexplorer.feedback import Cancelled, UserError

N = 150
HOSTILE = ['"); quit(', "=1+1", "a\nb", "back\\", "{x}'", "'é<b>`", "NA", '\\"); stop("', "@x\u2028y"]


def columns():
    random = np.random.default_rng(5)
    a, b, c = random.normal(size=(3, N)) * [[3], [40], [1]] + [[10], [0], [0]]
    g = random.choice(list("pqrst"), N)
    score = 0.3 * (a - 10) - b / 50 + (g == "q")
    return pd.DataFrame(
        {
            "a": a,
            "b": b,
            "c": c,
            "y": 5 + 4 * score + random.standard_t(3, N),
            "g": g,
            "h": np.where(np.arange(N) % 11 == 3, None, random.choice(["u", "v"], N)),
            "gappy": np.where(np.arange(N) % 7 == 2, np.nan, np.round(random.normal(size=N), 2)),
            "whole": random.integers(1, 5, N) * 100_000,
            "w": np.where(np.arange(N) == 4, 0, random.uniform(0.5, 3, N)),
            "two": np.where(score + random.logistic(size=N) > 0, "high", "low"),
            "four": np.array(list("ABCD"))[np.digitize(score + random.logistic(size=N), [-1, 0, 1])],
            "same": 0.1,
            **{f"pixel{at}": random.normal(size=N) * at for at in range(4)},
        }
    )


def awkward_columns():
    table, random = columns(), np.random.default_rng(6)
    moments = pd.Timestamp("2019-12-25") + pd.to_timedelta(random.integers(0, 10**6, N), unit="min")
    table["when"] = moments.where(np.arange(N) != 9)
    table["day"] = moments.normalize().strftime("%Y-%m-%d")
    table["label"] = random.choice(HOSTILE, N)
    return table


@dataclass
class Case:
    fit: dict = field(default_factory=dict)
    view: dict = field(default_factory=dict)
    table: str = "plain"
    reads_source: bool | None = None

    def results(self, tables):
        view = {"x": "a", "y": "y", "extra": ("b", "c")} | self.view
        return analyse(tables[self.table], Document(fits=(FitSpec(**self.fit),), **view))


def classes(name, extra=("c",)):
    return {"y": "b", "class_": name, "extra": extra}


def formulas(*expressions, table="awkward", **shaping):
    named = tuple(Formula(f"f{at}", text) for at, text in enumerate(expressions))
    view = {"shaping": Shaping(formulas=named, **shaping), "extra": tuple(formula.name for formula in named)}
    return Case({"lam": 1.0}, view, table)


def where(expression, table="plain"):
    return Case(view={"filter": Filter(expression)}, table=table, reads_source=table == "plain")


MODELS = {
    "squares": ({}, {}),
    "threshold": ({"model": "threshold"}, classes("two")),
    "logistic": ({"model": "logistic"}, classes("two")),
    "softmax": ({"model": "logistic"}, classes("four")),
    "lad": ({"model": "lad"}, {}),
    "quantile": ({"model": "quantile", "tau": 0.77}, {}),
    "huber": ({"model": "huber"}, {}),
    "bisquare": ({"model": "bisquare"}, {}),
}
PENALTIES = {
    "none": {},
    "ridge": {"lam": 3.0},
    "lasso": {"lam": 4.0, "penalty": "l1"},
    "elastic": {"lam": 4.0, "penalty": "elastic", "l1_ratio": 0.3},
}
DESIGNS = {"plain": {}, "weighted": {"weights": "w"}, "origin": {"intercept": False}}
ALLOWED = {"lad": ("none", "lasso"), "quantile": ("none", "lasso"), "huber": ("none",), "bisquare": ("none",)}
FORMULAS = {
    "arithmetic": formulas("-a ** 2 + (b - c) * 2 / (1 + a)", "a // 2 * b % 7", "2 ** -c", "a - (b - 1 / 3)"),
    "each": formulas(
        "log(a) + log10(a) * log2(a)", "log1p(gappy)", "exp(c) + sqrt(abs(b))", "sin(a) * cos(b)",
        "floor(b) * ceil(c)", "round(gappy, 1) + round(b, -1) + round(a)", "min(a, 9, b) + max(gappy, c)",
    ),
    "overall": formulas(
        "a * mean(gappy) + sd(b)", "b * median(log(gappy))", "c / sum(a)", "standardise(gappy)",
        "(a - min(a)) / max(gappy)", "lag(a) + lag(b, -2) + row", deleted=RowSet.of([0, 20]),
    ),
    "truths": formulas(
        "gappy > 0 or c > 0", "not (h == 'u' and c > 0)", "where(gappy < 1, a, 2)", "missing(gappy) + missing(h)",
        "where(c > 0, g, 'z')", "lag(h)", "(a > 9) * b", "f0 and f1",
    ),
    "dates": formulas(
        "year(when) + quarter(when) * month(when)", "day(day) * weekday(when)", "dayofyear(when + 40)",
        "hour(when) + minute(when)", "day - '2020-03-01'", "max(when, '2020-06-01') - mean(day)", "when > day + 0.5",
    ),
    "stored": formulas("g < 'r'", "gappy ** 0 + c", "mean(a) > 3", "round(c * 2)", kinds=(("f3", "category"),)),
    "big-integers": formulas("whole ** 4", "whole * whole", table="plain"),
}  # fmt: skip
CASES = {
    **{
        f"{model}-{penalty}-{design}": Case(
            fit | PENALTIES[penalty] | DESIGNS[design], view, reads_source=True
        )
        for model, (fit, view) in MODELS.items()
        for penalty in ALLOWED.get(model, PENALTIES)
        for design in DESIGNS
    },
    **{f"formulas-{name}": case for name, case in FORMULAS.items()},
    "unscaled": Case({"lam": 50.0, "penalty": "elastic", "standardize": False}),
    "spaced-name": Case(view={"shaping": Shaping(names=((0, " a "),)), "x": " a "}),
    "unscaled-origin": Case({"lam": 50.0, "standardize": False, "intercept": False}),
    "one-term": Case(PENALTIES["lasso"], {"extra": ()}),
    "one-term-origin": Case(PENALTIES["lasso"] | {"intercept": False}, {"extra": ()}),
    "terms": Case(
        {"degree": 3, "interactions": (("a", "h"), ("g", "h"), ("a", "b")), "references": (("g", "r"),)},
        {"extra": ("b", "g", "h", "gappy")},
    ),
    "constant": Case(view={"extra": ("same", "b")}),
    "constant-penalised": Case({"lam": 2.0, "model": "logistic"}, classes("four", ("same",))),
    "constant-origin": Case({"lam": 2.0, "intercept": False}, {"extra": ("same",)}),
    "dependent": Case({"weights": "w"}, formulas("a + 2").view),
    "far-from-zero": Case(view=formulas("1.7e12 + 86400000 * row").view),
    "pixels": Case({"lam": 30.0}, {"extra": tuple(f"pixel{at}" for at in range(4))}),
    "refit": Case({"lam": 200.0, "penalty": "l1", "keep": 0}),
    "positive": Case({"model": "logistic", "positive": "B"}, classes("four")),
    "numbered-classes": Case({"model": "logistic", "lam": 1.0}, classes("whole")),
    "gap-is-not-unequal": where("h != 'u'"),
    "gap-has-no-opposite": where("not (gappy > 0.5 and h in ('u', 'v')) and g not in ['p']"),
    "chained": where("5 < a <= 13 or whole in (100000, 200000) or row > 140"),
    "by-date": where("when >= '2020-02-01' and day != '2020-05-05'", "awkward"),
    "filter-parts": Case(
        view={
            "filter": Filter(
                "a > 4 or c > 0",
                (LevelFilter("h", ("",)), LevelFilter("whole", ("100000",)), LevelFilter("g", ("p", "gone"))),
                (RangeFilter("gappy", -1.5, 1.2),),
                RowSet.of([1, 5]),
            )
        },
        reads_source=True,
    ),
    "flags": Case(
        view={"flags": (Flag(RowSet.of([2, 7]), 'typo\nquit() "'),), "flag_rule": "gappy > 1 or a > 15"},
        reads_source=True,
    ),
    "many-flags": Case(view={"flags": (Flag(RowSet.of(range(110))),)}, reads_source=False),
    "random-split": Case(view={"split": Split("random", validation=0.2)}, reads_source=True),
    "time-split": Case(view={"split": Split("time", "day"), "extra": ("when", "day")}, table="awkward"),
    "column-split": Case(view={"split": Split("column", "h", validation_levels=("",), test_levels=("u",))}),
    "edited": Case(view={"shaping": Shaping(cells=(Cell(3, 0, "99"),), added_rows=2)}, reads_source=False),
    "hostile-labels": Case(
        view={"extra": ("label",), "filter": Filter(levels=(LevelFilter("label", (HOSTILE[1],)),))},
        table="awkward",
    ),
    "hostile-classes": Case({"model": "logistic", "lam": 1.0}, classes("label"), "awkward"),
    "hostile-names": Case(
        {"weights": HOSTILE[8], "name": "coding: rot13\nquit()", "degree": 2, "lam": 1.0},
        {
            "shaping": Shaping(names=tuple(enumerate(HOSTILE))),
            "x": HOSTILE[0],
            "y": HOSTILE[3],
            "extra": (*HOSTILE[1:3], *HOSTILE[4:8]),
        },
        reads_source=False,
    ),
}
ONLY_IN_R = {"huber-none-weighted", "bisquare-none-weighted"}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("the data")
    for name, table in (("plain", columns()), ("awkward", awkward_columns())):
        table.to_csv(folder / f"{name}.csv", index=False)
    return {name: read_table(folder / f"{name}.csv", ReadOptions()) for name in ("plain", "awkward")}


def check(printed, results):
    fit = results.fit
    names, values = list(fit.terms.names), fit.linear.weights
    sizes = np.append(1, np.where(fit.linear.deviations > 0, fit.linear.deviations, 1))
    if fit.spec.intercept:
        names, values = ["intercept", *names], np.column_stack([fit.linear.intercepts, values])
    labels = [f"{label}\t" for label in fit.target.classes] if fit.n_classes > 2 else [""]
    pattern = "".join(re.escape(label + name) + r"\t(\S+)\n" for label in labels for name in names)
    # R writes a round number with an exponent.
    found = re.fullmatch(pattern, re.sub(r"(?m)^(\d)e\+05", r"\g<1>00000", printed))
    assert found, printed
    theirs = np.array(found.groups(), float).reshape(values.shape)
    sizes = sizes[-len(names) :]
    assert theirs * sizes == approx(values * sizes, rel=1e-6, abs=1e-6)


def run_python(path):
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "(invalid value|divide by zero) encountered")
        runpy.run_path(str(path))
    return printed.getvalue()


@pytest.mark.parametrize("name", [name for name in CASES if name not in ONLY_IN_R])
def test_python_reproduces(name, tables, tmp_path):
    results = CASES[name].results(tables)
    written = write_script(results, tmp_path / "fit.py", [])
    check(run_python(written[0]), results)
    assert sorted(tmp_path.iterdir()) == sorted(written)
    assert CASES[name].reads_source in (None, len(written) == 1)


needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


@needs_r
def test_r_reproduces(tables, tmp_path):
    """In one process, as loading the libraries takes longer than all of the fits."""
    results = {name: case.results(tables) for name, case in CASES.items()}
    for name in CASES:
        write_script(results[name], tmp_path / f"{name}.R", [])
    driver = """for (path in list.files(commandArgs(TRUE), "[.]R$", full.names = TRUE)) capture.output(
        try(source(path, new.env()), outFile = stdout()), file = paste0(path, ".out"))"""
    subprocess.run(["Rscript", "-e", " ".join(driver.split()), tmp_path], check=True)
    failures = {}
    for name in CASES:
        try:
            check((tmp_path / f"{name}.R.out").read_text("utf-8"), results[name])
        except AssertionError as error:
            failures[name] = str(error)[:400]
    assert not failures, "\n".join(f"{name}: {why}" for name, why in failures.items())


@pytest.mark.parametrize(
    ("program", "name"), [(sys.executable, "my fit.PY"), pytest.param("Rscript", "my fit.r", marks=needs_r)]
)
def test_a_script_and_its_data_can_be_moved_and_run_from_elsewhere(program, name, tables, tmp_path):
    results = CASES["hostile-labels"].results(tables)
    (tmp_path / "first").mkdir()
    write_script(results, tmp_path / "first" / name, [])
    moved = (tmp_path / "first").rename(tmp_path / "second place")
    done = subprocess.run([program, moved / name], cwd=tmp_path, capture_output=True, check=True)
    check(done.stdout.decode(), results)


def test_every_function_is_translated(tables, tmp_path):
    written = " ".join(f.expression for case in FORMULAS.values() for f in case.view["shaping"].formulas)
    assert set(BY_NAME) <= set(re.findall(r"(\w+)\(", written))
    for name, case in FORMULAS.items():
        [script, *_] = write_script(case.results(tables), tmp_path / "fit.py", [])
        assert script.read_text("utf-8").count("The file holds") == (4 if name == "stored" else 0)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (Case({"model": "knn"}), "Nearest neighbours cannot"),
        (Case({"model": "naive-bayes"}), "Naive Bayes cannot"),
        (Case({"model": "huber", "lam": 1.0}), "Huber cannot.*penalised"),
        (Case({"model": "lad", "lam": 1.0}), "Least absolute deviations cannot.*lasso"),
        (CASES["bisquare-none-weighted"], "Bisquare cannot.*weights"),
        (Case({"model": "logistic"}, formulas("a > 10").view | classes("f0")), "separable"),
        (Case({"model": "huber"}, formulas("a + 2").view), "depend exactly"),
        (Case(PENALTIES["lasso"], formulas("a + 2").view), "depend exactly"),
        (Case({"model": "lad"}, {"x": "g", "extra": ()}), "tie"),
        (Case({"degree": 9}, formulas("a + 100").view | {"x": "f0", "extra": ()}), "depend"),
        (Case({"model": "logistic", "lam": 1e4, "penalty": "l1"}, classes("two")), "every weight is 0"),
        (Case(view={"x": "y", "extra": ()}), "two different columns"),
    ],
)
def test_what_cannot_be_reproduced_is_refused(case, words, tables, tmp_path):
    with pytest.raises(UserError, match=words):
        write_script(case.results(tables), tmp_path / "fit.py", [])
    assert not list(tmp_path.iterdir())


def test_cleaned_data_replaces_only_its_own_earlier_copy(tables, tmp_path):
    results, script = CASES["hostile-labels"].results(tables), tmp_path / "fit.py"
    unrelated = tmp_path / "fit_py_data.csv"
    unrelated.write_text("mine")
    _, data = write_script(results, script, [])
    assert unrelated.read_text() == "mine"
    assert write_script(results, script, [])[1] == data
    assert write_script(results, script, [str(data)])[1] not in (data, unrelated)
    assert not pd.read_csv(data)["label"].str.match("[=@]").any()


def test_a_source_that_has_changed_is_not_read(tmp_path):
    source = tmp_path / "table.csv"
    columns().to_csv(source, index=False)
    results = Case().results({"plain": read_table(source, ReadOptions())})
    columns().assign(a=1.5).to_csv(source, index=False)
    check(run_python(write_script(results, tmp_path / "fit.py", [])[0]), results)


@pytest.mark.parametrize(
    ("name", "words"), [("fit.txt", ".py or .R"), ("absent/fit.py", "Cannot write"), ("source.py", "source")]
)
def test_bad_paths_are_refused(name, words, tables, tmp_path):
    source = tmp_path / "source.py"
    source.write_text("a,b")
    with pytest.raises(UserError, match=words):
        write_script(CASES["edited"].results(tables), tmp_path / name, [str(source)])
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(source, "a,b")]


def test_cancelling_leaves_nothing(tables, tmp_path):
    def cancel(share):
        if share > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_script(CASES["edited"].results(tables), Path(tmp_path, "fit.R"), [], cancel)
    assert not list(tmp_path.iterdir())
