"""Training and held-out error against the number of training rows."""

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.comparison import learning_curves
from linexplorer.analysis.results import Fit, Results
from linexplorer.engine.validation import LearningCurve
from linexplorer.feedback import Progress
from linexplorer.plots.axes import span_of
from linexplorer.plots.error_curves import error_axis, error_band
from linexplorer.plots.fit_colours import fit_colours
from linexplorer.plots.plot import Axis, Colour, Curve, Figure, Grid, Layer, Plot


def learning_figure(results: Results, cache: Cache, progress: Progress) -> Figure:
    """Fits that are scored by different losses cannot share an axis."""
    by_measure: dict[str, list[tuple[Fit, LearningCurve, Colour]]] = {}
    colours = fit_colours(results)
    for fit, curve in learning_curves(results, cache, progress):
        by_measure.setdefault(curve.measure, []).append((fit, curve, colours[fit]))
    plots = tuple(_plot(measure, curves, len(by_measure) > 1) for measure, curves in by_measure.items())
    return plots[0] if len(plots) == 1 else Grid(plots, len(plots))


def _plot(measure: str, curves: list[tuple[Fit, LearningCurve, Colour]], named: bool) -> Plot:
    named = named or len(curves) > 1
    layers: list[Layer] = []
    for fit, curve, colour in curves:
        x = curve.sizes.astype(np.float64)
        layers += error_band(x, curve.held_out, curve.errors, colour)
        layers.append(Curve(x, curve.training, colour, 1.5, "dashed", label="" if named else "Training"))
        layers.append(Curve(x, curve.held_out, colour, 2.5, label=fit.label if named else "Held out"))
    sizes, *errors = (
        np.concatenate([getattr(curve, field) for _, curve, _ in curves]).astype(np.float64)
        for field in ("sizes", "held_out", "errors", "training")
    )
    notes = ["Learning curves: solid is held out, dashed is training" if named else "Learning curve"]
    notes += dict.fromkeys(curve.note for _, curve, _ in curves if curve.note)
    across = Axis("Training rows", span_of(sizes, log=True), log=True)
    return Plot(across, error_axis(measure, *errors), tuple(layers), notes=tuple(notes))
