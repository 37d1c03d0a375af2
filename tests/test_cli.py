import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from linexplorer.analysis.lessons import lessons
from linexplorer.arguments import parser_for
from linexplorer.cli import main
from linexplorer.engine.models import MODELS


def test_fit_prints_a_table_without_importing_qt():
    script = "import sys; from linexplorer.cli import main; main(['fit', 'sample:ames'])"
    script += "; assert 'PySide6' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True)
    assert "SalePrice = 13,290 + 111.7 × LivingArea" in done.stdout


def test_every_listed_sample_is_described(capsys):
    assert main(["list"]) == 0
    names = [line for line in capsys.readouterr().out.splitlines() if line.startswith("sample:")]
    assert len(names) == 10
    for name in names:
        assert main(["describe", name, "--json"]) == 0
        described = json.loads(capsys.readouterr().out)
        assert all(0 < column["count"] <= described["rows"] for column in described["columns"])


def test_the_lessons_are_listed_too(capsys):
    assert main(["list"]) == 0
    listed = [line for line in capsys.readouterr().out.splitlines() if not line.startswith("sample:")]
    assert listed == [f"lesson:{name}" for name in lessons()] != []


def test_every_option_is_in_the_manual():
    manual = (Path(__file__).parents[1] / "docs" / "command-line.md").read_text(encoding="utf-8")
    helps = "".join(parser_for(command).format_usage() for command in ("", "fit", "predict", "list"))
    assert set(re.findall(r"--[\w-]+", helps)) - set(re.findall(r"--[\w-]+", manual)) == set()


def test_without_x_every_usable_column_but_the_id_is_a_predictor(samples, fit_json):
    terms = fit_json(samples / "ames.csv", "--y", "SalePrice")["coefficients"]
    assert {"LivingArea", "LotFrontage", "CentralAir[Y]"} <= terms.keys()
    assert "Id" not in terms


@pytest.mark.parametrize("hc3", [False, True])
def test_terms_and_inference_agree_with_statsmodels(hc3, samples, fit_json):
    words = "--y body_mass_g --x flipper_length_mm species --degree 2 --interactions"
    words += " --reference species=Gentoo --weights bill_depth_mm"
    result = fit_json("sample:penguins", *words.split(), *["--hc3"] * hc3)
    frame = (
        pd.read_csv(samples / "penguins.csv")
        .dropna(subset="body_mass_g")
        .rename(columns={"flipper_length_mm": "f"})
    )
    frame = frame.assign(a=(frame.species == "Adelie") * 1.0, c=(frame.species == "Chinstrap") * 1.0)
    model = smf.wls("body_mass_g ~ f + I(f**2) + a + c + I(f*a) + I(f*c)", frame, weights=frame.bill_depth_mm)
    known = model.fit(cov_type="HC3" if hc3 else "nonrobust")
    assert list(result["coefficients"])[1::2] == [
        "flipper_length_mm^2",
        "species[Chinstrap]",
        "flipper_length_mm:species[Chinstrap]",
    ]
    assert [result["intercept"], *result["coefficients"].values()] == approx(known.params.tolist(), rel=1e-6)
    assert list(result["std_errors"].values()) == approx(known.bse.tolist(), rel=1e-6)
    assert result["metrics"]["adj_r2"] == approx(known.rsquared_adj)


@pytest.mark.parametrize(
    ("model", "target"),
    [
        (name, target)
        for name, kind in MODELS.items()
        for target, can in (("body_mass_g", kind.regresses), ("sex", kind.classifies))
        if can
    ],
)
def test_flagging_equals_filtering_in_every_model(model, target, fit_json):
    words = (
        "sample:penguins",
        "--model",
        model,
        "--y",
        target,
        "--x",
        "bill_length_mm",
        "bill_depth_mm",
        "island",
    )
    flagged = fit_json(*words, "--flag", 'island == "Biscoe"')
    filtered = fit_json(*words, "--where", 'island != "Biscoe"')
    assert flagged["n"] == filtered["n"] < flagged["with_flagged"]["n"]
    assert flagged["metrics"] == approx(filtered["metrics"])


def test_three_classes_and_one_against_the_rest(fit_json):
    softmax = fit_json("sample:penguins")
    assert softmax["intercept"] is None
    assert sum(entry["intercept"] for entry in softmax["classes"].values()) == approx(0, abs=1e-9)
    alone = fit_json("sample:penguins", "--positive", "Chinstrap")
    assert alone["positive"] == "Chinstrap" and "classes" not in alone


def test_a_few_whole_values_are_regressed_with_an_offer(samples, fit_json):
    words = samples / "digits_8x8.csv", "--y", "digit", "--lambda", 1
    regressed = fit_json(*words)
    assert regressed["model"] == "least-squares"
    assert "few-values" in [notice["code"] for notice in regressed["notices"]]
    assert len(fit_json(*words, "--classes")["classes"]) == 10


def test_more_terms_than_rows(table_file, fit_json):
    values = np.random.default_rng(0).normal(size=(21, 6))
    result = fit_json(table_file({f"c{place}": column for place, column in enumerate(values)}), "--y", "c0")
    assert len(result["coefficients"]) == 20
    assert result["metrics"]["rmse"] == approx(0, abs=1e-9)


def test_a_fit_for_each_group(fit_json):
    words = "sample:penguins", "--y", "bill_depth_mm", "--x", "bill_length_mm"
    result = fit_json(*words, "--colour", "species", "--by-group")
    assert result["coefficients"]["bill_length_mm"] < 0
    assert result["groups"]["Gentoo"]["coefficients"] == approx(
        fit_json(*words, "--where", 'species == "Gentoo"')["coefficients"]
    )


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--x", "livingarea"], "Did you mean “LivingArea”?"),
        (["--where", "LivingArea >"], "expression"),
        (["--where", "__import__('os').getcwd()"], ""),
        (["--where", "LivingArea < 0"], "No row passes"),
        (["--where", "Id == 1"], "Too few rows"),
        (["--y", "CentralAir", "--x", "LotArea", "--where", 'CentralAir == "Y"'], "only one class"),
        (["--y", "CentralAir", "--x", "LotArea", "--positive", "yes"], "no class “yes”"),
        (["--y", "Neighborhood", "--x", "LotArea", "--model", "huber"], "holds labels"),
        (["--model", "forest"], "no model “forest”"),
        (["--model", "knn", "--weights", "LotArea"], "takes no --weights"),
        (["--tau", "0.9"], "takes no --tau"),
        (["--lambda", "-1"], "λ is a number"),
        (["--lambda", "nan"], "λ is a number"),
        (["--lambda", "big"], "--lambda"),
        (["--define", "oops"], "NAME=EXPR"),
        (["--weights", "Neighborhood"], "cannot be the weights"),
        (["--kind", "x=colour"], "COLUMN=KIND"),
        (
            ["--define", "z=log(LotArea)", "--y", "z", "--x", "Id", "--model", "logistic"],
            "holds measurements",
        ),
        (["--sheet", "2"], "are for tables"),
        (["--frobnicate"], "--frobnicate"),
    ],
)
def test_refusals(words, reason, refusal):
    assert reason in refusal("fit", "sample:ames", *words)


def test_unreadable_files_are_refused(tmp_path, refusal):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "binary.csv").write_bytes(np.random.default_rng(0).bytes(4000))
    for name in ("empty.csv", "binary.csv", "absent.csv"):
        assert name in refusal("fit", tmp_path / name)


def test_a_category_with_thousands_of_levels_is_named(table_file, refusal):
    path = table_file(
        code=[f"k{row // 3}" for row in range(9000)], y=np.random.default_rng(0).normal(size=9000)
    )
    assert "“code” has 3,000 levels" in refusal("fit", path, "--y", "y", "--x", "code")


def test_a_test_row_has_no_say_in_which_powers_are_fitted(table_file, fit_json):
    path = table_file(x=[0, 1, 0, 1, 0, 2], y=[1, 3, 2, 5, 1, 9])
    assert list(fit_json(path, "--y", "y", "--degree", 2, "--test-where", "x == 2")["coefficients"]) == ["x"]


@pytest.mark.parametrize("footer", [("Average", "Total"), ("Total", "Average")])
def test_a_row_of_averages_does_not_hide_the_total(footer, table_file, fit_json):
    x, y = [1, 4, 2, 8, 5], [3, 9, 4, 15, 12]
    ends = {"Average": np.mean, "Total": np.sum}
    path = table_file(
        name=[*"abcde", *footer],
        x=[*x, *(ends[end](x) for end in footer)],
        y=[*y, *(ends[end](y) for end in footer)],
    )
    result = fit_json(path, "--y", "y", "--x", "x")
    assert result["n"] == 5 and "totals-row" in [notice["code"] for notice in result["notices"]]


def test_a_reading_option_without_effect_is_refused(samples, refusal):
    assert "no column “zz”" in refusal("describe", samples / "mammals.csv", "--kind", "zz=number")
    assert "no sheets" in refusal("describe", samples / "mammals.csv", "--sheet", "One")
