"""Published results, and faults that other tools have shipped, through the command line."""

import json
import math

import pytest
from pytest import approx

COLLEGE_CREEK = (
    'Neighborhood == "CollgCr" and SalePrice < 400000 and GrLivArea < 3000 and SaleCondition == "Normal"'
)


def codes(result):
    return [notice["code"] for notice in result["notices"]]


def parameters(result):
    return [result["intercept"], *result["coefficients"].values()]


@pytest.fixture
def ames(outside_data):
    return outside_data / "reference" / "ames_1379.csv"


def test_ames_with_and_without_the_largest_homes(ames, fit_json):
    result = fit_json(ames, "--y", "SalePrice", "--x", "GrLivArea", "--flag", "GrLivArea > 4500")
    assert result["n"] == 1377
    assert parameters(result) == approx([7343.194, 116.485140], rel=1e-7)
    assert result["metrics"]["rmse"] == approx(53414.87, abs=0.01)
    whole = result["with_flagged"]
    assert parameters(whole) == approx([20042.428, 107.798398], rel=1e-7)
    assert whole["metrics"]["rmse"] == approx(55773.78, abs=0.01)
    assert whole["metrics"]["r2"] == approx(0.501508, abs=1e-6)


def test_ames_one_neighbourhood(ames, fit_json):
    result = fit_json(ames, "--y", "SalePrice", "--x", "GrLivArea", "--where", COLLEGE_CREEK)
    assert result["n"] == 127
    assert result["coefficients"]["GrLivArea"] == approx(96.721479, abs=1e-6)
    assert result["metrics"]["rmse"] == approx(23499.85, abs=0.01)


def test_ames_good_homes(ames, fit_json):
    result = fit_json(
        ames,
        "--define",
        "good=OverallQual >= 7",
        "--y",
        "good",
        "--x",
        "GrLivArea",
        "SalePrice",
        "--where",
        COLLEGE_CREEK,
    )
    assert result["model"] == "logistic"
    assert parameters(result) == approx([-13.3186836, 0.00161871993, 0.0000621118719], rel=1e-7)
    assert result["metrics"]["correct"] == 118


NIST = [
    "Norris",
    "Pontius",
    "NoInt1",
    "NoInt2",
    "Filip",
    "Longley",
    *(f"Wampler{number}" for number in range(1, 6)),
]


@pytest.mark.parametrize("name", NIST)
def test_nist_to_eleven_digits(name, outside_data, fit_json):
    folder = outside_data / "reference" / "nist"
    known = json.loads((folder / "certified.json").read_text())[name]
    words = ["--y", "y", "--x", *known["predictors"], "--degree", known["degree"]]
    result = fit_json(folder / known["file"], *words, *([] if known["intercept"] else ["--no-intercept"]))
    assert parameters(result)[not known["intercept"] :] == approx(
        [float(text) for text in known["coefficients"]], rel=1e-11, abs=0
    )
    errors = [float(text) for text in known["standard_errors"]]
    assert list(result["std_errors"].values()) == approx(errors, rel=1e-9, abs=0 if any(errors) else 1e-9)


def test_heart_disease_table(outside_data, fit_json):
    known = json.loads((outside_data / "reference" / "esl_expected.json").read_text())["saheart"]
    result = fit_json(outside_data / "reference" / "saheart.csv", "--y", "chd", "--x", *known["terms"][1:])
    assert parameters(result) == approx(known["computed"]["coef"], rel=1e-6)
    assert list(result["std_errors"].values()) == approx(known["computed"]["se"], rel=1e-6)


@pytest.mark.parametrize(
    ("model", "known"),
    [
        ("huber", [-41.0265, 0.8294, 0.9261, -0.1278]),
        ("bisquare", [-42.2853, 0.9276, 0.6507, -0.1123]),
        ("lad", [-39.6899, 0.8319, 0.5739, -0.0609]),
    ],
)
def test_stackloss(model, known, fit_json):
    assert parameters(fit_json("sample:stackloss", "--model", model)) == approx(known, abs=6e-5)


def test_timestamps_keep_their_slope(table_file, fit_json):
    result = fit_json(
        table_file(x=[1.7e12 + 86_400_000 * day for day in range(5)], y=[1, 3, 5, 7, 9]), "--y", "y"
    )
    assert result["coefficients"]["x"] == approx(2 / 86_400_000, rel=1e-12, abs=0)
    assert result["metrics"]["r2"] == approx(1)


def test_a_small_predictor_beside_a_huge_one(table_file, fit_json):
    path = table_file(a=[1e7 * n for n in range(1, 7)], b=[0, 1, 0, 1, 1, 0], y=[2, 8, 4, 10, 11, 7])
    assert parameters(fit_json(path, "--y", "y")) == approx([1, 1e-7, 5], rel=1e-10, abs=0)


def test_dependent_columns(table_file, fit_json):
    result = fit_json(table_file(x=range(1, 6), z=range(3, 8), y=[2, 4, 5, 4, 5]), "--y", "y")
    assert parameters(result) == approx([0.5333, -0.2333, 0.8333], abs=1e-4)
    [notice] = result["notices"]
    assert notice["code"] == "collinear" and "“x” and “z”" in notice["message"]
    assert result["std_errors"] is None


def test_a_constant_column(table_file, fit_json):
    result = fit_json(table_file(x=[2, 2, 2], y=[1, 2, 3]), "--y", "y")
    assert parameters(result) == approx([2, 0])
    assert codes(result) == ["constant"]
    assert None not in result["metrics"].values()


def test_zero_is_a_value(table_file, fit_json):
    assert parameters(fit_json(table_file(x=[0, 1, 2, 3], y=[5, 1, 2, 3]), "--y", "y")) == approx([3.5, -0.5])


@pytest.mark.parametrize(("penalty", "lam", "slope"), [("l2", 4, 1), ("l1", 8, 1), ("l1", 16, 0)])
def test_the_intercept_is_never_penalised(penalty, lam, slope, table_file, fit_json):
    result = fit_json(
        table_file(x=[-1, -1, 1, 1], y=[98, 98, 102, 102]), "--y", "y", "--penalty", penalty, "--lambda", lam
    )
    assert parameters(result) == approx([100, slope], rel=1e-12, abs=0)
    assert result["std_errors"] is None


@pytest.mark.parametrize(
    ("penalty", "lam", "slope"), [("l2", 0, 1.098612), ("l2", 0.4, 0.736876), ("l1", 1, 0.510826)]
)
def test_logistic_slopes_and_the_positive_class(penalty, lam, slope, table_file, fit_json):
    words = (
        table_file(x=[-1] * 4 + [1] * 4, y=[0, 0, 0, 1, 0, 1, 1, 1]),
        "--y",
        "y",
        "--penalty",
        penalty,
        "--lambda",
        lam,
    )
    usual, flipped = fit_json(*words), fit_json(*words, "--positive", "0")
    assert (usual["positive"], usual["coefficients"]["x"]) == ("1", approx(slope, abs=1e-6))
    assert (flipped["positive"], flipped["coefficients"]["x"]) == ("0", approx(-slope, abs=1e-6))


def test_partial_separation(table_file, fit_json):
    result = fit_json(table_file(x=[1, 2, 3, 3, 4, 5], y=[0, 0, 0, 1, 1, 1]), "--y", "y")
    assert "separation" in codes(result)
    assert result["std_errors"] is None


def test_complete_separation_gives_the_widest_margin(table_file, fit_json):
    result = fit_json(table_file(x=[1, 2, 6, 9], y=["a", "a", "b", "b"]), "--y", "y")
    assert codes(result) == ["separation"]
    assert parameters(result) == approx([-2, 0.5])
    assert "log_loss" not in result["metrics"]


@pytest.mark.parametrize("model", ["huber", "bisquare", "lad"])
def test_robust_fits_with_a_zero_scale(model, table_file, fit_json):
    result = fit_json(
        table_file(x=range(1, 9), y=[2, 4, 6, 8, 10, 12, 14, 100]), "--y", "y", "--model", model
    )
    assert result["coefficients"]["x"] == approx(2, abs=1e-6)


def test_the_reference_level_is_the_first_that_is_present(table_file, fit_json):
    path = table_file(g="AABBCC", y=[1, 2, 3, 5, 8, 10])
    filtered = fit_json(path, "--y", "y", "--x", "g", "--where", 'g != "A"')
    assert (filtered["intercept"], filtered["coefficients"]) == (approx(4), {"g[C]": approx(5)})
    flagged = fit_json(path, "--y", "y", "--x", "g", "--flag", 'g == "A"')
    assert flagged["coefficients"] == approx(filtered["coefficients"])
    assert flagged["with_flagged"]["coefficients"] == approx({"g[B]": 2.5, "g[C]": 7.5})


def test_gaps_and_infinities_are_left_out_and_counted(table_file, fit_json):
    result = fit_json(table_file(x=[1, 2, 3, math.inf, 5], y=[2, None, 6, 1, 10]), "--y", "y")
    assert (result["n"], parameters(result)) == (3, approx([0, 2], abs=1e-12))
    [notice] = [notice for notice in result["notices"] if notice["code"] == "missing-rows"]
    assert notice["details"] == ["Row 2: “y”", "Row 4: “x”"]
