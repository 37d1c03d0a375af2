"""Every scene of every lesson is presented in the real window, and each lesson's claims are checked."""

import itertools
import re

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linexplorer.analysis import edits
from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.captions import MISSING, filled_caption
from linexplorer.analysis.comparison import learning_curves
from linexplorer.analysis.draws import draw_again, spread_of_draws
from linexplorer.analysis.geometry import boundary_of, probe_of
from linexplorer.analysis.lessons import lessons, open_lesson
from linexplorer.analysis.point_edits import move_point
from linexplorer.analysis.project import Project
from linexplorer.analysis.row_values import distances, fitted, residuals
from linexplorer.analysis.tuning import path_of, tuning_of
from linexplorer.analysis.validity import check_project
from linexplorer.feedback import unwatched
from tests.ui.driving import press

CLAIMS = {}


def claims(check):
    CLAIMS[check.__name__.replace("_", "-")] = check


def weights(fit):
    return fit.linear.weights[0]


def slope(fit):
    return weights(fit)[0]


def crossing(fit):
    return (fit.linear.cut - fit.linear.intercepts[0]) / slope(fit)


def held_out(fit, name="accuracy", rows="test"):
    return fit.scores[rows][name]


def spread(results):
    return spread_of_draws(results, Cache(), unwatched)


def redrawn_weights(results, times=10):
    project = Project((results.table,), (replace(results.document, dataset=0),))
    for _ in range(times):
        project = draw_again(project)
        yield weights(analyse(project.dataset, project.document).fit)


@claims
def house_prices(scenes):
    whole, flagged, near = scenes[2].fit, scenes[4], scenes[5].fit
    area, price = (scenes[0].table[name].values for name in ("LivingArea", "SalePrice"))
    assert slope(whole) == pytest.approx(np.polyfit(area, price, 1)[0])
    sizes = np.abs(residuals(whole))
    assert sizes[area > 2000].mean() > 2 * sizes[area < 1200].mean()
    assert flagged.rows.flagged.count == 3 and (residuals(whole)[flagged.rows.flagged.mask] < -3e5).all()
    assert slope(flagged.fit) > 1.05 * slope(whole)
    assert near.metrics["rmse"] < 0.5 * whole.metrics["rmse"] and near.metrics["r2"] > whole.metrics["r2"]


@claims
def always_plot(scenes):
    *apart, together = scenes
    assert {scene.document.y for scene in apart} == {"y1", "y2", "y3", "y4"} and len(together.groups) == 4
    for axis in "xy":
        sets = [apart[0].table[f"{axis}{number}"].values for number in range(1, 5)]
        assert (together.table[axis].values == np.concatenate(sets)).all()
    for fit in (*(scene.fit for scene in scenes), *together.groups):
        assert (fit.linear.intercepts[0], slope(fit), fit.metrics["r2"]) == pytest.approx(
            (3, 0.5, 2 / 3), abs=3e-3
        )
    assert analyse(scenes[1].table, edits.set_fit(scenes[1].document, degree=2)).fit.metrics["r2"] > 0.9999


@claims
def robust_fits(scenes):
    squares = residuals(scenes[0].fit) ** 2
    assert squares.max() > squares.sum() / 2
    for fit in (scenes[1].fit, scenes[2].fit, scenes[2].fits[2]):
        assert np.sort(np.abs(residuals(fit)))[-2] < 0.02
    assert all(slope(fit) < 0 for fit in (scenes[3].fit, *scenes[4].fits))
    assert (
        np.abs(residuals(scenes[4].fit))[scenes[5].rows.flagged.mask].max()
        < 2 * scenes[4].fit.metrics["rmse"]
    )
    temperatures = scenes[5].table["log.Te"].values
    leverage_order = np.argsort(-np.abs(temperatures - temperatures.mean()))
    assert scenes[5].rows.flagged.mask[leverage_order[:4]].all()
    assert scenes[5].rows.flagged.count == 4 and slope(scenes[5].fit) > 2


@claims
def transform_first(scenes):
    raw, logs = scenes[1].fit, scenes[4].fit
    names = [scenes[1].table["species"].text(row) for row in np.flatnonzero(scenes[1].rows.flagged.mask)]
    assert sorted(names) == ["African elephant", "Asian elephant"]
    assert raw.metrics["r2"] < 0.5 * raw.with_flagged.metrics["r2"]
    assert slope(raw) > 1.25 * slope(raw.with_flagged)
    assert slope(logs) == pytest.approx(slope(logs.with_flagged), rel=0.01)


@claims
def flexibility(scenes):
    line, nearest, several = (scene.fit for scene in scenes[:3])
    assert nearest.metrics["rmse"] == 0
    assert held_out(several, "rmse") < min(held_out(line, "rmse"), held_out(nearest, "rmse"))
    assert 3 * spread(scenes[3]) < min(spread(scenes[4]), spread(scenes[5]))
    assert spread(analyse(scenes[5].table, edits.set_fit(scenes[5].document, lam=1))) < spread(scenes[5]) / 2
    assert held_out(scenes[6].fit, "rmse") > 1.1 * held_out(scenes[6].fits[1], "rmse")
    line, neighbours, bayes = (fit.solution.predict(fit.terms.at({"x": [14, 18]})) for fit in scenes[7].fits)
    assert (
        line[1] > line[0] + 2
        and neighbours[0] == pytest.approx(neighbours[1])
        and bayes == pytest.approx(line)
    )


@claims
def classify_with_a_line(scenes):
    near, far = scenes[0].fit, scenes[1].fit
    distant = ~near.rows.mask
    assert (fitted(near)[distant, 1] > 0).all() and near.target.values[distant].all()
    assert crossing(far) > 1.35 * crossing(near) and far.metrics["accuracy"] < near.metrics["accuracy"]
    assert crossing(scenes[4].fit) == pytest.approx(crossing(scenes[3].fit), rel=1e-6)
    assert scenes[3].fit.metrics["accuracy"] == near.metrics["accuracy"]
    assert scenes[4].fit.metrics["accuracy"] > far.metrics["accuracy"] + 0.1
    last = scenes[4]
    for row in np.flatnonzero(distant):
        logistic, line = analyse(
            last.table, move_point(last.document, last.table, int(row), {"hours": "43"})
        ).fits
        assert crossing(line) > crossing(far) + 0.9
        assert crossing(logistic) == pytest.approx(crossing(last.fit), rel=1e-6)


@claims
def signed_distance(scenes):
    boundaries = [boundary_of(scene) for scene in scenes]
    assert {(line.b, line.w[0]) for line in boundaries[:4]} == set(itertools.product((12, -12), (1, -1)))
    for line in boundaries:
        assert line.w[1] / line.w[0] == pytest.approx(3**0.5)
        assert line.distance((0, 0)) == pytest.approx(6 * np.sign(line.b))
    assert boundaries[0].nearest_to((0, 0)) == pytest.approx(boundaries[2].nearest_to((0, 0)))
    assert [scene.document.display.hide_probe for scene in scenes] == [True] * 4 + [False] * 2
    steep, gentle, point = *boundaries[4:], probe_of(scenes[4])
    assert steep.distance(point) == pytest.approx(gentle.distance(point))
    assert 0.5 < gentle.probability(point) < steep.probability(point)
    assert steep.probability(point) == pytest.approx(1 / (1 + np.exp(-2 * steep.distance(point))))


@claims
def good_homes(scenes):
    boundary, line = scenes[3].fits
    good = boundary.target.values == 1
    assert (good == (scenes[3].table["OverallQuality"].values >= 7)).all()
    assert boundary.metrics["accuracy"] > 0.9
    assert line.target.name == "SalePrice" and slope(line) > 0 > -weights(boundary)[0] / weights(boundary)[1]
    assert boundary.linear.separation == "none"
    assert np.median(distances(boundary, False)[good & boundary.rows.mask]) > 0


@claims
def separability(scenes):
    assert scenes[0].fit.metrics["accuracy"] < 0.6 and scenes[1].fit.metrics["accuracy"] == 1
    labellings = {tuple(scene.fit.target.values ^ flip) for scene in scenes[2:5] for flip in (0, 1)}
    assert len(labellings) == 2**3 - 2
    assert all(scene.fit.linear.separation == "complete" for scene in scenes[2:6])
    slight, firm = scenes[6].fit, scenes[7].fit
    assert path_of(scenes[6]).lambdas.min() < slight.spec.lam and (slight.linear.scales == 1).all()
    assert np.linalg.norm(weights(slight)) > 5 * np.linalg.norm(weights(firm))
    assert slight.metrics["log_loss"] < 0.01 and firm.metrics["accuracy"] == 1


@claims
def ridge_and_lasso(scenes):
    plain, ridge, lasso, many = (weights(scene.fit) for scene in scenes[:4])
    assert ((ridge > 0) & (ridge < plain)).all() and lasso[0] > 0 and lasso[1] == 0
    assert 0 < np.count_nonzero(many) < len(many)
    assert weights(analyse(scenes[3].table, edits.set_fit(scenes[3].document, penalty="l2")).fit).all()
    plain, ridge, lasso = (np.array(list(redrawn_weights(scene))) for scene in scenes[4:])
    assert plain[:, 0].std() > 10 * ridge[:, 0].std()
    assert weights(scenes[5].fit)[0] == pytest.approx(weights(scenes[5].fit)[1], rel=0.1)
    assert (lasso == 0).any(axis=0).all() and lasso.all(axis=1).any()


@claims
def choosing_lambda(scenes):
    assert held_out(scenes[0].fit, "rmse", "validation") > 3 * scenes[0].fit.metrics["rmse"]
    for scene in scenes[1:3]:
        search = tuning_of(scene, Cache())
        assert scene.document.fit.lam == pytest.approx(search.values[search.best], rel=0.1)
        elsewhere = analyse(scene.table, edits.set_fit(scene.document, lam=1))
        assert f"λ = {search.values[search.best]:g}." in filled_caption(elsewhere)
        assert search.scores[search.best] < 0.7 * min(search.scores[0], search.scores[-1])
    assert held_out(scenes[3].fit, "rmse") < held_out(scenes[0].fit, "rmse") / 2
    real, *noise = np.abs(weights(scenes[4].fit) * scenes[4].fit.linear.scales)
    assert 0 < np.count_nonzero(noise) < 10 and real > 5 * max(noise)
    lasso, everything = scenes[5].fits
    assert np.count_nonzero(weights(lasso)) <= 5
    assert held_out(lasso, "rmse") == pytest.approx(held_out(everything, "rmse"), rel=0.02)


@claims
def many_classes(scenes):
    assert scenes[0].fit.n_classes == 3
    assert scenes[0].fit.metrics["accuracy"] > 0.95 > scenes[1].fit.metrics["accuracy"]
    ridge, lasso = scenes[2].fit, scenes[3].fit
    assert np.count_nonzero(lasso.linear.weights) < np.count_nonzero(ridge.linear.weights) / 5
    assert held_out(ridge) > 0.95 and held_out(lasso) > 0.9


@claims
def growing_data(scenes):
    logistic, bayes, neighbours = (curve.held_out for _, curve in learning_curves(scenes[1], Cache()))
    assert all(curve[-1] < curve[0] / 2 for curve in (logistic, bayes, neighbours))
    assert max(logistic[-1], neighbours[-1]) < bayes[-1] == pytest.approx(bayes[-3], abs=0.01)
    assert held_out(scenes[1].fits[1]) < min(held_out(scenes[1].fit), held_out(scenes[1].fits[2]))
    clean, noisy = ([held_out(fit) for fit in scene.fits] for scene in scenes[2:])
    assert clean[1] < 0.65 and min(clean[0], clean[2]) > 0.8
    assert noisy[0] > max(noisy[1:]) + 0.15 and noisy[2] < clean[2] - 0.15
    bayes, *others = (curve.held_out[-1] for _, curve in learning_curves(scenes[3], Cache()))
    assert bayes < min(others)


def test_there_are_thirteen_lessons_and_each_has_its_claims():
    assert list(lessons()) == list(CLAIMS) and len(CLAIMS) == 13


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_presents_every_scene_and_tells_the_truth(explore, name):
    check_project(open_lesson(name))
    window = explore(f"lesson:{name}")
    store, complaints, scenes = window.store, [], []
    store.complained.connect(complaints.append)
    press(window, "F5")
    for place, scene in enumerate(store.project.scenes):
        assert store.project.current == place and store.results.document == scene
        caption = window.scene_bar.caption.text()
        assert caption and not set(caption) & {"{", "…", MISSING}, caption
        assert not re.search(r"\d[.,]\d|\d\d|\d%", re.sub(r"\{.*?\}", "", scene.caption)), "a typed number"
        assert len(store.results.fits) == len(scene.fits) * bool(store.table.n_rows)
        assert window.canvas.plot_shown.message == ""
        if scene.display.figure:
            figure = window.pane.beside.view.figure_shown
            assert window.pane.beside.isVisible() and figure.layers and not figure.message
        has_penalty = scene.fit.kind.linear and store.table.n_rows > 0 and not scene.display.hide_penalty
        assert window.settings.lam.isVisible() == has_penalty
        assert has_penalty or "λ" not in caption
        scenes.append(store.results)
        QTest.keyClick(window, Qt.Key.Key_PageDown)
        window.wait_until_idle()
    assert not complaints and store.history.isClean()
    CLAIMS[name](scenes)
