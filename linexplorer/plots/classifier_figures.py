"""How well a classifier ranks, how honest its probabilities are, and how far its rows lie from the boundary."""

from dataclasses import replace
from functools import partial

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.comparison import rivals
from linexplorer.analysis.equation import class_name
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.judged import Judged, On, judge, tally
from linexplorer.analysis.results import Results
from linexplorer.analysis.row_values import distances as distances_of
from linexplorer.engine import judging
from linexplorer.engine.probability import sigmoid
from linexplorer.feedback import Progress, UserError, portion
from linexplorer.plots.axes import JITTER, jitter, widened
from linexplorer.plots.fit_colours import fit_colours
from linexplorer.plots.plot import Axis, Colour, Curve, Labels, Layer, Plot, Points, PointStyle, Rule, Shading
from linexplorer.plots.projections import rows_plot
from linexplorer.plots.regions import class_colours

_SHARES = (-0.03, 1.03)
_DIAGONAL = Curve(np.array([0.0, 1.0]), np.array([0.0, 1.0]), "muted", 1.0, "dotted")


def confusion_matrix(results: Results, cache: Cache, progress: Progress, on: On) -> Plot:
    counted = tally(results, results.fits[0], on, cache, progress)
    counts, size = counted.confusion.counts[::-1], len(counted.classes)
    span, (up, across) = (-0.5, size - 0.5), np.nonzero(counts)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    texts = tuple(readable(count) for count in counts[up, across])
    layers = (
        Shading(
            span, span, ("fit", 0), np.eye(size, dtype=np.intp)[::-1], 0.55 * np.sqrt(shares), smooth=False
        ),
        Labels(across.astype(float), up.astype(float), texts, anchor="centre"),
    )
    return Plot(
        Axis("Predicted", span, levels=counted.classes),
        Axis("Actual", span, levels=counted.classes[::-1]),
        layers,
        f"Confusion matrix, {counted.judged.caption}",
    )


def roc(results: Results, cache: Cache, progress: Progress, on: On) -> Plot:
    """Of two classes, a curve for each drawn fit. Of more, one for each class against the rest."""
    fit = results.fits[0]
    judged = judge(results, fit, on, cache, progress)

    def curve(scored: Judged, code: int) -> judging.Roc | None:
        progress(code / fit.n_classes)
        two = fit.n_classes == 2
        ranks = scored.scores[:, 1] - scored.scores[:, 0] if two else scored.log_probabilities[:, code]
        return judging.roc(scored.actual == code, ranks, scored.weights)

    def cached(scored: Judged, code: int) -> judging.Roc | None:
        return cache.get(("roc", scored, code), partial(curve, scored, code))

    marks: list[Layer] = []
    curves: list[tuple[str, Colour, judging.Roc | None]]
    if fit.n_classes == 2:
        others = [other for other in rivals(results, fit)[1:] if other.spec.drawn]
        colours = fit_colours(results)
        curves = [(fit.label if others else "", colours[fit], cached(judged, 1))]
        for step, other in enumerate(others):
            scored = judge(results, other, on, cache, portion(progress, step, len(others)))
            curves.append((other.label, colours[other], cached(scored, 1)))
        recall = tally(results, fit, on, cache, progress).confusion.recall
        marks.append(Points(1 - recall[:1], recall[1:], (PointStyle("accent", label="Threshold"),)))
    else:
        each = (cached(judged, code) for code in range(fit.n_classes))
        curves = list(zip(fit.target.classes, class_colours(fit), each, strict=True))
    layers = [
        Curve(
            found.false_positive_rates,
            found.true_positive_rates,
            colour,
            1.8,
            label=f"{found.auc:.3f} {name}" if name else f"AUC {found.auc:.3f}",
        )
        for name, colour, found in curves
        if found
    ]
    if not layers:
        raise UserError(f"The {judged.caption} are all of one class, so there is no ROC curve.")
    axes = Axis("False positive rate", _SHARES), Axis("True positive rate", _SHARES)
    subject = "ROC and AUC" if len(curves) > 1 else "ROC"
    title = f"{subject}{', each class against the rest' * (fit.n_classes > 2)}, {judged.caption}"
    return Plot(*axes, (_DIAGONAL, *layers, *marks), title)


def calibration(results: Results, cache: Cache, progress: Progress, on: On) -> Plot:
    """Of the positive class's probability; with more classes, of the predicted one's."""
    fit = results.fits[0]
    judged = judge(results, fit, on, cache, progress)
    if not judged.has_probabilities:
        raise UserError("This fit gives no probabilities to calibrate.")

    def measure() -> judging.Calibration:
        logs = judged.log_probabilities
        codes = np.ones(len(logs), np.intp) if fit.n_classes == 2 else logs.argmax(axis=1)
        given = np.exp(logs[np.arange(len(logs)), codes])
        return judging.calibration(judged.actual == codes, given, judged.weights)

    found = cache.get(("calibration", judged), measure)
    sizes = np.sqrt(found.counts / found.counts.max())
    styles = tuple(PointStyle("fit", size=0.5 + 0.9 * size) for size in sizes.tolist())
    layers = (
        _DIAGONAL,
        Curve(found.predicted, found.observed, width=1.5, label=f"Brier score {found.brier:.3f}"),
        Points(found.predicted, found.observed, styles, np.arange(len(styles))),
    )
    event = class_name(fit, 1) if fit.n_classes == 2 else "predicted class"
    axes = Axis(f"P({event})", _SHARES), Axis("Observed share", _SHARES)
    return Plot(*axes, layers, f"Calibration, {judged.caption}")


def distances(results: Results, cache: Cache, progress: Progress, on: On) -> Plot:
    """The classes along the signed distance. Each fold has its own boundary, so folds are not shown."""
    fit, n_rows = results.fits[0], results.table.n_rows
    linear, standardised = fit.linear, results.document.display.standardised_distance
    assert linear is not None
    if not linear.weights.any():
        raise UserError("Every weight is 0, so there is no boundary to measure from.")
    judged = judge(results, fit, "training" if on == "folds" else on, cache, portion(progress, 0, 2))
    x = judged.over_table(distances_of(fit, standardised, judged.rows, portion(progress, 1, 2)), n_rows)
    has_curve = fit.n_classes == 2 and linear.has_probabilities
    scatter = JITTER / 2.5 if has_curve else JITTER
    y = cache.get(("strips", fit.target, scatter), lambda: fit.target.values + scatter * jitter(n_rows))
    sense = f"towards {class_name(fit, 1)}" if fit.n_classes == 2 else "negative if misclassified"
    plot = rows_plot(
        results, cache, (f"Signed distance{', standardised' * standardised} ({sense})", x), ("", y)
    )
    axis = Axis(fit.target.name, (-0.5, fit.n_classes - 0.5), levels=fit.target.classes)
    layers: list[Layer] = [*plot.layers, Rule("x", 0.0, "ink", 1.5)]
    if has_curve:
        steepness = np.linalg.norm(linear.weights * (linear.deviations if standardised else 1.0))
        along = np.linspace(*widened(plot.x, plot.x.span, 0.5), 600)
        layers.append(Curve(along, sigmoid(steepness * along + linear.cut)))
        axis = Axis(f"P({class_name(fit, 1)})", (-0.14, 1.14), ticked=(0, 1))
    return replace(plot, y=axis, layers=tuple(layers), title=f"Distances, {judged.caption}")
