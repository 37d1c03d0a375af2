import io
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from linexplorer.cli import main


@pytest.fixture
def run(capsys):
    def run(*words):
        capsys.readouterr()
        status = main(list(map(str, words)))
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed

    return run


@pytest.fixture
def mixed(table_file):
    random = np.random.default_rng(1)
    x, day = random.uniform(1, 9, 90), np.datetime64("2019-01-01") + random.integers(0, 900, 90)
    group = random.choice(["007", "8", "b c"], 90)
    y = x + (group == "8") + random.normal(size=90)
    grade = np.digitize(y + random.normal(size=90), [4, 7])
    return table_file(x=x, day=day, group=group, y=y, grade=np.array(["low", "mid", "top"])[grade])


@pytest.mark.parametrize(
    "words",
    [
        "--y y --x x day group --degree 5 --interactions x:group --reference group=8",
        "--y y --x x group --no-intercept --penalty l1 --lambda 3",
        "--y y --x x day --model huber --flag y>8",
        "--y y --x z w --define u=log(x)-mean(log(x)) --define z=standardise(u*x) --define w=day-min(day)",
        "--y grade --x x day group",
        "--y grade --x x group --positive top --threshold 0.2",
        "--y grade --x x --positive low --model threshold",
        "--y grade --x x group --model knn",
        "--y y --x x group --model naive-bayes",
    ],
)
def test_a_few_rows_alone_get_what_the_fit_gave_them(words, mixed, run, tmp_path):
    model, project, rows, few = (tmp_path / name for name in ("m.json", "m.linex", "rows.csv", "few.csv"))
    run("fit", mixed, *words.split(), "--parameters", model, "--save", project, "--rows", rows)
    frame = pd.read_csv(mixed, dtype=str)
    chosen = frame.index[frame.group == "007"][:7]
    frame.loc[chosen, frame.columns[::-1]].to_csv(few, index=False)
    known = pd.read_csv(rows).loc[chosen]
    for source in [project, model][: 1 if "knn" in words or "bayes" in words else 2]:
        scored = pd.read_csv(io.StringIO(run("predict", source, few).out))
        for name in known.columns.intersection(["fitted", "residual", "probability", "signed_distance"]):
            assert scored[name].tolist() == approx(known[name].tolist(), rel=1e-12, abs=1e-13, nan_ok=True)
        assert "fitted" in known or scored.predicted.tolist() == known.predicted.tolist()


def test_parameters_predict_the_very_same_numbers(mixed, run, tmp_path):
    model, rows, again = tmp_path / "m.json", tmp_path / "rows.csv", tmp_path / "again.csv"
    run("fit", mixed, "--y", "y", "--x", "day", "--degree", 7, "--parameters", model, "--rows", rows)
    summary = json.loads(run("predict", model, mixed, "--rows", again, "--json").out)
    assert pd.read_csv(again).fitted.tolist() == pd.read_csv(rows).fitted.tolist()
    assert summary["metrics"]["rmse"] == approx(json.loads(model.read_text())["metrics"]["rmse"])


def test_an_edited_coefficient_counts(table_file, run, tmp_path):
    model = tmp_path / "m.json"
    run("fit", table_file(x=[1, 2, 4], y=[2, 3, 7]), "--y", "y", "--parameters", model)
    model.write_text(json.dumps(json.loads(model.read_text()) | {"intercept": 1, "coefficients": {"x": 10}}))
    assert pd.read_csv(io.StringIO(run("predict", model, table_file(x=[3])).out)).fitted.tolist() == [31]


def test_a_project_gives_intervals(mixed, table_file, run, tmp_path):
    run("fit", mixed, "--y", "y", "--x", "x", "--degree", 2, "--save", tmp_path / "m.linex")
    scored = pd.read_csv(io.StringIO(run("predict", tmp_path / "m.linex", table_file(x=[5, 20])).out))
    known = smf.ols("y ~ x + I(x**2)", pd.read_csv(mixed)).fit().get_prediction(pd.DataFrame({"x": [5, 20]}))
    assert scored[["confidence_lower", "confidence_upper"]].to_numpy() == approx(known.conf_int())
    assert scored[["prediction_lower", "prediction_upper"]].to_numpy() == approx(known.conf_int(obs=True))
    assert scored.extrapolated.tolist() == [0, 1]


def test_an_unseen_level_and_a_missing_column_are_named(mixed, table_file, run, refusal, tmp_path):
    model = tmp_path / "m.json"
    run("fit", mixed, "--y", "y", "--x", "z", "group", "--define", "z=log(x)", "--parameters", model)
    printed = run("predict", model, table_file(x=[2, 2, None, 2], group=["8.0", "Mars", "8", "7"]))
    scored = pd.read_csv(io.StringIO(printed.out))
    assert scored.fitted.notna().tolist() == [True, False, False, False]
    assert scored.not_scored[1:3].tolist() == ["unseen level of group", "no value of z"]
    assert "“group” has the levels “7” and “Mars”" in printed.err
    assert "the column “x”, which the model needs. Did you mean “X”?" in refusal(
        "predict", model, table_file(X=[1, 2], group=["8", "8"])
    )
    assert "“Mars”" in refusal("predict", model, table_file(x=[1], group=["Mars"]))


def test_a_doubtful_date_is_read_as_in_the_fitted_file(table_file, run, tmp_path):
    fitted = table_file(day=["01/01/2021", "21/01/2021", "31/01/2021"], y=[0, 20, 30])
    run("fit", fitted, "--y", "y", "--parameters", tmp_path / "m.json")
    scored = run("predict", tmp_path / "m.json", table_file(day=["05/01/2021", "01/02/2021"])).out
    assert pd.read_csv(io.StringIO(scored)).fitted.tolist() == approx([4, 31])


def test_what_is_no_model_is_refused(mixed, run, refusal, tmp_path):
    model = tmp_path / "m.json"
    assert "is no model" in refusal("predict", mixed, mixed)
    run("fit", mixed, "--y", "y", "--x", "x", "--model", "knn", "--parameters", model)
    assert "saved project" in refusal("predict", model, mixed)
    run("fit", mixed, "--y", "y", "--x", "x", "--parameters", model)
    whole = json.loads(model.read_text())
    for change, reason in (
        ({"version": 2}, "newer"),
        ({"coefficients": {}}, "“x” is missing"),
        ({"intercept": "one"}, "damaged"),
    ):
        model.write_text(json.dumps(whole | change))
        assert reason in refusal("predict", model, mixed)


def test_neither_the_scored_file_nor_the_projects_is_overwritten(mixed, table_file, run, refusal, tmp_path):
    run("fit", mixed, "--y", "y", "--x", "x", "--save", tmp_path / "m.linex")
    other = table_file(x=[1, 2])
    for out in (mixed, other):
        assert "never overwritten" in refusal("predict", tmp_path / "m.linex", other, "--rows", out)
