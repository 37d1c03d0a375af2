import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import ElasticNet, LinearRegression, Ridge
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from linexplorer.analysis import edits, pins, tuning_edits
from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.comparison import compare
from linexplorer.analysis.judged import judge, tally
from linexplorer.analysis.options import Options
from linexplorer.analysis.request import configured
from linexplorer.analysis.sources import project_of
from linexplorer.analysis.tuning import path_of, tuning_of
from linexplorer.analysis.tuning_grids import refined
from linexplorer.data.frames import from_frame
from linexplorer.engine.folds import Shuffled, folds_of
from linexplorer.feedback import UserError
from linexplorer.plots import judging_figures, lambda_figures
from linexplorer.plots.catalogue import draw_figure
from linexplorer.plots.plot import Curve, Points, Shading

N = 120
RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=(N, 4)) * [1, 10, 0.1, 3]
Y = X[:, 0] + X[:, 0] ** 2 - 0.1 * X[:, 1] + RANDOM.normal(size=N)
FRAME = pd.DataFrame(X, columns=list("abcd")).assign(
    y=Y, up=np.where(Y > 1, "high", "low"), g=RANDOM.choice(list("pqr"), N), t=RANDOM.permutation(N) * 1.5
)


def results_of(*changes, frame=FRAME, **options):
    project = configured(
        project_of(from_frame(frame)), Options(**{"y": "y", "x": list("abcd"), **options})
    ).project
    document = project.document
    for change in changes:
        document = change(document)
    return analyse(project.dataset, document)


def searching(**changes):
    return lambda document: tuning_edits.set_search(document, **changes)


def out_of_fold(results, model_for, x=X):
    """By scikit-learn, on the product's folds. `model_for` gets the number of training rows."""
    predictions = np.full(N, np.nan)
    for training, held in folds_of(results.fit.solver.problem, Shuffled()):
        model = make_pipeline(StandardScaler(), *model_for(training.sum()))
        predictions[held] = model.fit(x[training], Y[training]).predict(x[held])
    return predictions


def held_out_error(results, model_for, x=X):
    return np.nanmean((out_of_fold(results, model_for, x) - Y) ** 2)


def elastic_net(lam, alpha):
    return lambda n: [ElasticNet(lam * (2 - alpha) / (2 * n), l1_ratio=alpha / (2 - alpha), tol=1e-12)]


def test_an_own_grid_is_scored_as_refits_would():
    results = results_of(searching(grid=(0.0, 2.0, 50.0)))
    expected = [held_out_error(results, lambda _, lam=lam: [Ridge(lam)]) for lam in (0, 2, 50)]
    assert tuning_of(results, Cache()).scores == approx(expected)


def test_the_random_search_scores_pairs_and_sets_both():
    results = results_of(searching(over="lambda-and-mix"), penalty="elastic")
    tuning = tuning_of(results, Cache())
    spec = tuning.applied(results.document).fit
    assert held_out_error(results, elastic_net(spec.lam, spec.l1_ratio)) == approx(tuning.scores.min())
    assert np.ptp(tuning.mixes) > 0.9


def test_the_same_folds_choose_the_degree():
    results = results_of(searching(over="degree"), x=["a"])
    tuning = tuning_of(results, Cache())
    expected = [
        held_out_error(results, lambda _, k=k: [PolynomialFeatures(k), LinearRegression()], X[:, :1])
        for k in (1, 2, 3)
    ]
    assert tuning.scores[:3] == approx(expected)
    assert tuning.values[tuning.simplest] == 2
    with pytest.raises(UserError, match="no powers"):
        tuning_of(results_of(searching(over="degree"), x=["g"]), Cache())


def test_cv_chooses_k_for_nearest_neighbours(table_file, fit_json):
    printed = fit_json(
        table_file(FRAME[[*"abcd", "y"]].to_dict("list")), *["--y", "y", "--model", "knn", "--lambda", "cv"]
    )
    ks, scores = printed["validation"]["ks"], printed["validation"]["scores"]
    assert printed["k"] == ks[np.argmin(scores)]
    assert min(scores) == approx(held_out_error(results_of(), lambda _: [KNeighborsRegressor(printed["k"])]))


def test_keeping_terms_repeats_the_selection_in_each_fold():
    results = results_of(
        searching(grid=(60.0,)), lambda document: edits.set_fit(document, keep=0), penalty="l1"
    )
    squares = 0
    for training, held in folds_of(results.fit.solver.problem, Shuffled()):
        [lasso] = elastic_net(60, 1)(training.sum())
        kept = X[:, lasso.fit(StandardScaler().fit_transform(X[training]), Y[training]).coef_ != 0]
        assert 0 < kept.shape[1] < 4
        squares += np.sum(
            (LinearRegression().fit(kept[training], Y[training]).predict(kept[held]) - Y[held]) ** 2
        )
    assert tuning_of(results, Cache()).scores == approx([squares / N])


@pytest.mark.parametrize("target", ["y", "up"])
@pytest.mark.parametrize(
    "words",
    [
        "--test .25",
        "--test .2 --validation .2",
        "--test .25 --time-order t",
        "--test-where t>140 --one-se --keep",
    ],
)
def test_test_rows_never_influence_scaling_levels_or_lambda(target, words, table_file, fit_json):
    def fitted(frame):
        model = f"--y {target} --x a b c d g --degree 2 --penalty elastic --lambda cv {words}"
        return fit_json(table_file(frame.to_dict("list")), *model.split())

    options = {"test": 0.25, "time_order": "t"} if "time" in words else {"test": 0.25}
    options = {"test": 0.2, "validation": 0.2} if "validation" in words else options
    test = (FRAME.t > 140).to_numpy() if "where" in words else results_of(**options).rows.sets.test
    spoilt = FRAME.copy()
    spoilt.loc[test, [*"abcd", "y"]] = spoilt.loc[test, [*"abcd", "y"]] * 1000 + 5000
    # Levels that would sort first, and so become the reference.
    spoilt.loc[np.flatnonzero(test)[::2], ["g", "up"]] = "a new level"
    before, after = fitted(FRAME), fitted(spoilt)
    assert after["lambda"] == before["lambda"] > 0
    assert after["validation"]["lambdas"] == before["validation"]["lambdas"]
    assert after["validation"]["scores"] == approx(before["validation"]["scores"], rel=1e-9)
    assert after["coefficients"] == approx(before["coefficients"], rel=1e-9)
    assert after["scores"]["test"] != before["scores"]["test"]


def test_the_final_refit_adds_the_validation_rows_and_leaves_the_curve():
    options = {"test": 0.2, "validation": 0.3, "lam": 3.0}
    first, final = (
        results_of(**options),
        results_of(lambda d: tuning_edits.set_split(d, final=True), **options),
    )
    sets = final.rows.sets
    model = make_pipeline(StandardScaler(), Ridge(3.0)).fit(X[~sets.test], Y[~sets.test])
    assert final.fit.scores["test"]["risk"] == approx(
        np.mean((model.predict(X[sets.test]) - Y[sets.test]) ** 2)
    )
    tuning = tuning_of(final, Cache())
    assert tuning.scores == approx(tuning_of(first, Cache()).scores)
    model = make_pipeline(StandardScaler(), Ridge(tuning.values[40])).fit(X[sets.training], Y[sets.training])
    assert tuning.scores[40] == approx(np.mean((model.predict(X[sets.validation]) - Y[sets.validation]) ** 2))


def test_in_time_order_even_leave_one_out_runs_forward():
    tuning = tuning_of(results_of(time_order="t", test=0.2, folds="loo"), Cache())
    assert tuning.method == "5 folds, forward in time"
    assert "future" in tuning.note


def test_small_tables_get_a_stated_adjustment_or_a_refusal(table_file, fit_json, refusal):
    few = table_file(x=[1, 2, 3, 5], y=[2, 4, 7, 9])
    [notice] = fit_json(few, "--y", "y", "--lambda", "cv")["notices"]
    assert "4 folds and not 5" in notice["message"]
    rare = table_file(x=[value % 7 + value / 9 for value in range(20)], y=["a"] * 18 + ["b"] * 2)
    assert "rarest class has 2 rows" in str(fit_json(rare, "--y", "y", "--lambda", "cv")["notices"])
    assert "at least 3 rows" in refusal("fit", table_file(x=[1, 3], y=[2, 5]), "--y", "y", "--lambda", "cv")
    assert "takes no --lambda" in refusal("fit", few, "--y", "y", "--model", "naive-bayes", "--lambda", "cv")
    assert "needs a penalty" in refusal("fit", few, "--y", "y", "--keep")


def test_refining_narrows_and_can_pass_the_end_of_a_grid():
    grid = 2.0 ** np.arange(-3, 4)
    assert (min(inner := refined(grid, 1.0, False)), max(inner), 1.0 in inner) == (0.5, 2.0, True)
    assert max(refined(grid, 8.0, False)) == 16
    assert refined(np.array([1.0, 5, 9]), 5, True)[:3] == (1, 2, 3)


def test_prostate_gives_the_published_table(outside_data, fit_json):
    path = outside_data / "reference" / "prostate.csv"
    expected = json.loads((path.parent / "esl_expected.json").read_text())["prostate"]
    names, frame = expected["terms"][1:], pd.read_csv(path)

    def standardised(*words):
        printed = fit_json(path, "--y", "lpsa", "--test-where", 'train == "F"', *words)
        weights = pd.Series(printed["coefficients"])
        assert (list(weights.index), printed["n"]) == (names, 67)
        return printed, [
            printed["intercept"] + weights @ frame[names].mean(),
            *(weights * frame[names].std()),
        ]

    printed, weights = standardised()
    assert weights == approx(expected["computed_ls"]["coef"])
    assert printed["scores"]["test"]["risk"] == approx(expected["computed_ls"]["test_mse"])
    _, weights = standardised("--penalty", "l1", "--lambda", 2 * 67 * expected["lasso_match"]["alpha"])
    assert weights == approx(expected["published_table_3_3"]["lasso"], abs=1e-3)
    formulas = [f"--define=z_{name}={name}/{float(frame[name].std())!r}" for name in names]
    words = ["--x", *(f"z_{name}" for name in names), "--no-standardize", "--lambda", 24.25]
    ridge = fit_json(path, "--y", "lpsa", "--test-where", 'train == "F"', *formulas, *words)
    assert list(ridge["coefficients"].values()) == approx(
        expected["published_table_3_3"]["ridge"][1:], abs=2e-3
    )


def test_cleveland_gives_the_known_test_errors(outside_data, fit_json):
    words = [outside_data / "reference" / "cleveland_next_day.csv", "--y", "Cleveland_next_day"]
    words += ["--x", *pd.read_csv(words[0], nrows=0).columns[2:], "--test-where", 'date >= "2012-01-01"']
    assert fit_json(*words)["scores"]["test"]["rmse"] == approx(4.3906, abs=5e-5)
    lasso = fit_json(*words, "--penalty", "l1", "--lambda", 2000)
    assert np.count_nonzero(list(lasso["coefficients"].values())) == 17
    assert lasso["scores"]["test"]["rmse"] == approx(4.7237, abs=5e-5)


def test_the_path_is_made_once_and_enters_terms_as_the_lasso_does():
    results = results_of(penalty="l1", lam=5.0)
    path = path_of(results)
    assert path_of(results) is path
    [lasso] = elastic_net(path.lambdas[20], 1)(N)
    assert path.weights[20, 0] == approx(lasso.fit(StandardScaler().fit_transform(X), Y).coef_, abs=1e-8)
    assert path.order[0] == np.abs(np.corrcoef(X.T, Y)[-1, :-1]).argmax()


def test_pinned_fits_are_compared_on_the_rows_that_all_can_use():
    gappy = FRAME.assign(d=FRAME.d.where(np.arange(N) >= 20))
    results = results_of(pins.pin, lambda document: edits.set_extra(document, ["b"]), frame=gappy)
    active, pinned = compare(results, Cache())
    assert (active.fit.rows.count, active.ground.rows.count, pinned.ground is active.ground) == (N, 100, True)
    same_rows = results_of(frame=gappy)
    for one, x in ((active, X[:, :2]), (pinned, X)):
        assert one.validation.scores[0] == approx(
            held_out_error(same_rows, lambda _: [LinearRegression()], x)
        )
        assert one.training["r2"] == approx(LinearRegression().fit(x[20:], Y[20:]).score(x[20:], Y[20:]))


def test_a_pin_of_another_task_brings_its_columns_back():
    results = results_of(pins.pin, y="up", lam=2.0)
    document = edits.set_y(edits.set_class(results.document, results.table, ""), results.table, "y")
    back = pins.make_active(document, 1)
    assert (back.variables(), back.fit) == (results.document.variables(), results.document.fit)
    with pytest.raises(UserError, match="pinned already"):
        pins.pin(back)


def test_out_of_fold_predictions_are_those_of_refits():
    results = results_of(lam=4.0)
    assert judge(results, results.fit, "folds", Cache()).scores == approx(
        out_of_fold(results, lambda _: [Ridge(4)])
    )


def test_the_matrix_and_the_roc_curve_follow_the_threshold_on_test_rows():
    results = results_of(y="up", test=0.4, threshold=0.7)
    fit, test = results.fit, results.rows.sets.test
    chances = 1 / (1 + np.exp(-fit.linear.intercepts[0] - X[test] @ fit.linear.weights[0]))
    low = FRAME.up[test] == "low"
    expected = confusion_matrix(low, chances >= 0.7)
    assert tally(results, fit, "test", Cache()).confusion.counts.tolist() == expected.tolist()
    [entry] = [entry for entry in judging_figures.judging_figures("test") if entry.name == "roc"]
    _, curve, point = entry.figure(results, Cache()).layers
    assert curve.label == f"AUC {roc_auc_score(low, chances):.3f}"
    assert (point.x[0], point.y[0]) == approx(expected[:, 1] / expected.sum(axis=1))


def test_the_probability_curve_passes_through_each_rows_probability():
    results = results_of(y="up", threshold=0.8)
    cloud, _, curve = draw_figure("distances", results).layers
    linear = results.fit.linear
    expected = 1 / (1 + np.exp(-linear.intercepts[0] - X @ linear.weights[0]))
    assert np.interp(cloud.x, curve.x, curve.y) == approx(expected, abs=1e-3)


def test_leverage_and_its_contours_agree_with_statsmodels():
    import statsmodels.api as sm

    expected = sm.OLS(Y, sm.add_constant(X)).fit().get_influence()
    layers = draw_figure("leverage", results_of()).layers
    [cloud] = [layer for layer in layers if isinstance(layer, Points)]
    assert (cloud.x, cloud.y) == (
        approx(expected.hat_matrix_diag),
        approx(expected.resid_studentized_internal),
    )
    contour = next(layer for layer in layers if isinstance(layer, Curve))
    outside = np.abs(cloud.y) > np.interp(cloud.x, contour.x[:120], contour.y[:120])
    assert outside.any() and outside.tolist() == (expected.cooks_distance[0] > 4 / N).tolist()


def test_weight_images_put_each_pixel_in_its_place():
    pixels = np.random.default_rng(0).uniform(0, 0.3, (N, 4))
    pixels[:, 1] += FRAME.up == "low"
    names = ["pixel_0_0", "pixel_0_1", "pixel_1_0", "pixel_1_1"]
    frame = pd.DataFrame(pixels, columns=names).assign(up=FRAME.up)
    plot = draw_figure("weight-images", results_of(frame=frame, y="up", x=names, lam=20.0))
    _, average, _, ridge, _, lasso = (layer for layer in plot.layers if isinstance(layer, Shading))
    assert all(image.opacity[1, 1] == image.opacity.max() for image in (average, ridge, lasso))
    assert np.count_nonzero(lasso.colour_of) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"model": "huber", "flag": "a > 1.5", "weights": "t", "test": 0.2, "validation": 0.2, "lam": 1.0},
        {"model": "knn", "overlay": ["naive-bayes", "least-squares"]},
        {"y": "up", "model": "threshold", "overlay": ["logistic"], "penalty": "l1", "lam": 1e9},
        {"y": "up", "x": ["y"]},
        {"y": "g", "x": ["a", "up"], "time_order": "t", "test": 0.1, "intercept": False},
        {"x": ["a"], "where": "t < 4"},
        {"y": "twice", "x": ["a"], "define": ["twice=2*a"]},
        {"y": "flat", "x": ["a"], "define": ["flat=0*a+3"], "penalty": "elastic"},
    ],
    ids=str,
)
def test_every_figure_draws_or_says_why_not(options):
    results, cache, drawn = results_of(**options), Cache(), 0
    entries = [
        *lambda_figures.FIGURES[:2],
        *judging_figures.FIGURES,
        *judging_figures.judging_figures("folds", "g"),
    ]
    for entry in entries:
        try:
            figure = entry.figure(results, cache)
        except UserError:
            continue
        drawn += 1
        for plot in getattr(figure, "plots", [figure]):
            assert np.isfinite([plot.x.span, plot.y.span]).all() and plot.y.span[0] < plot.y.span[1], (
                entry.name
            )
    assert drawn >= 8
