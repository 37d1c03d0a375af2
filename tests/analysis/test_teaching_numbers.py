"""Generated data, the losses and weight space, against brute force."""

from dataclasses import replace
from typing import get_args, get_type_hints

import numpy as np
import pytest
from msgspec import structs

from linexplorer.analysis import edits, scenes
from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.captions import filled_caption
from linexplorer.analysis.document import Recipe
from linexplorer.analysis.draws import redraw
from linexplorer.analysis.generating import KINDS, generate, generated_project
from linexplorer.analysis.samples import open_sample
from linexplorer.analysis.table_edits import rename_column
from linexplorer.analysis.weight_space import Pair, loss_rise
from linexplorer.analysis.your_line import contest, set_guess
from linexplorer.feedback import UserError, unwatched


def fitted_to(recipe, **changes):
    project = generated_project(recipe)
    return analyse(project.dataset, edits.set_fit(project.document, **changes))


@pytest.mark.parametrize("kind", get_args(get_type_hints(Recipe)["kind"]))
def test_a_seed_fixes_the_rows(kind):
    first, again, other = (generate(Recipe(kind, seed=seed)).columns[0].values for seed in (5, 5, 6))
    assert kind in KINDS and first.tolist() == again.tolist() != other.tolist()


def test_generated_data_is_what_it_is_called():
    assert fitted_to(Recipe("separable", 500, noise=3)).fit.linear.separation == "complete"
    twins = generate(Recipe("twins"))
    assert np.corrcoef(twins["x1"].values, twins["x2"].values)[0, 1] > 0.99
    assert fitted_to(Recipe("blobs", classes=5)).fit.n_classes == 5
    plain, robust = (
        fitted_to(Recipe("outliers", 300), model=model) for model in ("least-squares", "bisquare")
    )
    assert plain.fit.linear.weights[0, 0] < 0.4 and robust.fit.linear.weights[0, 0] == pytest.approx(
        0.8, abs=0.1
    )


def test_a_new_recipe_keeps_new_names_and_the_other_scenes_rows():
    project = scenes.add_scene(generated_project(Recipe("line", noise_features=1)))
    project = project.with_document(rename_column(project.document, project.dataset, "y", "height"))
    changed = redraw(project, noise_features=2, seed=9)
    assert analyse(changed.dataset, changed.document).fit.target.name == "height"
    assert changed.datasets[changed.scenes[0].dataset] is project.dataset
    assert scenes.remove_scene(changed).datasets == (project.dataset,)
    with pytest.raises(UserError, match="“noise1” is in use"):
        redraw(project.with_document(structs.replace(project.document, x="noise1")), noise_features=0)


@pytest.mark.parametrize("model", ["least-squares", "huber", "lad", "quantile"])
def test_no_line_beats_the_best_possible(model):
    results = fitted_to(Recipe("outliers"), model=model, tau=0.8)
    best = np.append(results.fit.linear.intercepts, results.fit.linear.weights)
    for step in ([0, 0], [0.05, 0], [-0.05, 0], [0, 0.01], [0, -0.01]):
        b, w = best + step
        match = contest(replace(results, document=set_guess(results.document, b, (w,))), Cache(), unwatched)
        assert (
            match.loss >= match.best_loss - 1e-9
            if any(step)
            else match.loss == pytest.approx(match.best_loss)
        )


@pytest.mark.parametrize(
    ("recipe", "model"),
    [
        (Recipe("twins", noise_features=2), "least-squares"),
        (Recipe("twins"), "huber"),
        (Recipe("twins"), "bisquare"),
        (Recipe("blobs"), "threshold"),
        (Recipe("blobs"), "logistic"),
        (Recipe("blobs", 5000), "logistic"),
        (Recipe("blobs", classes=4), "logistic"),
    ],
)
def test_the_contour_through_a_ridge_solution_touches_its_circle(recipe, model):
    fit = fitted_to(recipe, model=model, lam=20).fit
    function, steps = len(fit.linear.weights) - 1, np.linspace(-0.2, 0.2, 401)
    rise = loss_rise(fit, Pair(function, (0, 1)), steps, steps, unwatched)
    slopes = np.array([rise[200, 201] - rise[200, 199], rise[201, 200] - rise[199, 200]]) / 0.002
    assert slopes == pytest.approx(-2 * 20 * (fit.linear.weights * fit.linear.scales)[function, :2], rel=0.01)


def test_weight_space_holds_the_true_loss_far_from_the_solution():
    fit = fitted_to(Recipe("blobs", classes=3), lam=1).fit
    linear, steps = fit.linear, np.linspace(-2, 2, 5)
    change = np.zeros((3, 2))
    change[1] = [2, -1] / linear.scales
    moved = replace(
        linear, weights=linear.weights + change, intercepts=linear.intercepts - change @ linear.means
    )
    true_rise = fit.rows.count * (fit.solver.metrics(moved)["log_loss"] - fit.metrics["log_loss"])
    assert loss_rise(fit, Pair(1, (0, 1)), steps, steps, unwatched)[1, 4] == pytest.approx(
        true_rise, rel=1e-4
    )


@pytest.mark.parametrize(
    ("caption", "shown"),
    [
        ("{n} rows, slope {weight[x1]}", "11 rows, slope 0.5001"),
        ("{accuracy} {fit2.rmse} {fit.__class__}", "– – –"),
        ("{0} {} {rmse:>9999999} {rmse!r} {{n}} {a + b}", "– {} {rmse:>9999999} {rmse!r} {11} {a + b}"),
    ],
)
def test_a_placeholder_is_only_looked_up(caption, shown):
    project = open_sample("anscombe")
    assert (
        filled_caption(analyse(project.dataset, structs.replace(project.document, caption=caption))) == shown
    )
