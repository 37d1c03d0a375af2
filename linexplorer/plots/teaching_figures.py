"""Weight space and the loss functions."""

from collections.abc import Iterator

import numpy as np
from contourpy import LineType, contour_generator

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.losses import logistic_loss, residual_loss
from linexplorer.analysis.results import Results
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.tuning import path_of
from linexplorer.analysis.weight_space import MOST_ROWS, chosen_pair, is_estimated, loss_rise
from linexplorer.arrays import Floats
from linexplorer.engine.models import Loss
from linexplorer.feedback import Progress
from linexplorer.plots.axes import span_of
from linexplorer.plots.catalogue import Entry
from linexplorer.plots.plot import Area, Axis, Curve, Dash, Layer, Plot, Points, PointStyle, Rule

_GRID = 321
_CONTOURS = 18
_BALLS = {"l2": "L2 circle", "l1": "L1 diamond", "elastic": "Equal penalty"}
_REGRESSION_LOSSES: tuple[Loss, ...] = ("squared", "absolute", "huber", "bisquare")
_DASHES: tuple[Dash, ...] = ("solid", "dashed", "solid", "dotted", "dashed")


def has_weight_space(results: Results) -> bool:
    fit = results.fit
    return fit is not None and fit.linear is not None and len(fit.terms.names) > 1 and fit.spec.keep is None


def weight_space(results: Results, cache: Cache, progress: Progress) -> Plot:
    """On the penalised scale, where the penalty is a true circle or diamond."""
    fit = results.fit
    assert fit is not None and fit.linear is not None
    pair = chosen_pair(fit, results.document.display)
    terms = list(pair.terms)
    solution = (fit.linear.weights * fit.linear.scales)[pair.function, terms]
    path = path_of(results, progress).weights[:, pair.function, terms]
    # The view follows the path, which stays still while λ moves, unless the solution leaves it.
    size = float(np.abs(path).max()) or 1.0
    seen = np.vstack([path, [[-0.6 * size] * 2, [0.6 * size] * 2]])
    low, high = seen.min(axis=0) - 0.25 * size, seen.max(axis=0) + 0.25 * size
    spans = [span_of(np.array(ends)) for ends in zip(low, high, solution, strict=True)]
    reach = 1.6 * max(np.ptp(span) for span in spans)
    x, y = (np.mean(span) + np.linspace(-reach, reach, _GRID) for span in spans)
    rise = loss_rise(fit, pair, x - solution[0], y - solution[1], progress)
    layers = [
        Rule("x", 0.0, dash="solid"),
        Rule("y", 0.0, dash="solid"),
        *_contours(x, y, rise, fit.spec.penalised),
    ]
    if fit.spec.penalised and solution.any():
        across, up = _ball(fit.spec, solution)
        layers += [Area(across, up, 2, 0.18, _BALLS[fit.spec.penalty]), Curve(across, up, 2, 2.0)]
    layers.append(Curve(path[:, 0], path[:, 1], "ink", 2.0, "dotted", label="Path"))
    layers.append(Points(solution[:1], solution[1:], (PointStyle("fit", label="Solution", size=1.5),)))
    first, second = (fit.terms.names[term] for term in terms)
    whose = f" for {fit.target.classes[pair.function]}" if fit.n_classes > 2 else ""
    scale = ", scaled" if fit.spec.standardize else ""
    notes = [
        f"λ = {readable(fit.spec.lam, 3)}:  w = ({readable(solution[0], 3)}, {readable(solution[1], 3)})"
    ]
    if fit.linear.weights.size > 2:
        notes.append("The other weights are held at the fit's")
    if is_estimated(fit):
        notes.append(f"Contours are estimated from {MOST_ROWS:,} rows")
    return Plot(
        Axis(f"Weight of {first}{whose}{scale}", spans[0]),
        Axis(f"Weight of {second}{whose}{scale}", spans[1]),
        tuple(layers),
        notes=tuple(notes),
        equal_scales=True,
    )


def _contours(x: Floats, y: Floats, rise: Floats, penalised: bool) -> Iterator[Layer]:
    generator = contour_generator(x, y, rise, line_type=LineType.ChunkCombinedNan)

    def at(levels: Floats) -> tuple[Floats, Floats]:
        found = (generator.lines(level)[0][0] for level in levels)
        pieces = [np.vstack([lines, [np.nan, np.nan]]) for lines in found if lines is not None]
        across, up = np.vstack([np.empty((0, 2)), *pieces]).T
        return across, up

    # Squares of equal steps, which space a quadratic's contours evenly.
    levels = rise.min() + np.ptp(rise) * np.linspace(0, 0.85, _CONTOURS + 1)[1:] ** 2
    yield Curve(*at(levels), 0, 1.0, opacity=0.5, label="Equal loss")
    if penalised:
        yield Curve(*at(np.zeros(1)), 0, 2.2)


def _ball(spec: FitSpec, through: Floats) -> Floats:
    """The weights whose penalty equals that of `through`, of shape (2, points)."""
    angles = np.linspace(0, 2 * np.pi, 241)
    directions = np.array([np.cos(angles), np.sin(angles)])
    linear, square = spec.alpha * np.abs(directions).sum(axis=0), 1 - spec.alpha
    budget = spec.alpha * np.abs(through).sum() + square * through @ through
    return np.asarray(directions * 2 * budget / (linear + np.sqrt(linear**2 + 4 * square * budget)))


def loss_functions(results: Results, cache: Cache, progress: Progress) -> Plot:
    """Those of the task in hand, with the active model's the heaviest."""
    spec = results.document.fit
    x = np.linspace(-6, 6, 481)
    if results.document.class_:
        losses = {
            "logistic": ("Logistic", logistic_loss(x)),
            "squared": ("Squared", (1 - x) ** 2),
            "errors": ("0-1", (x < 0).astype(float)),
        }
        axes = (
            Axis("Margin: the score, signed so that right is positive", (-3.2, 4.2)),
            Axis("Loss", (-0.15, 4.2)),
        )
    else:
        names = (*_REGRESSION_LOSSES, spec.kind.loss or "squared")
        losses = {name: (name.title(), residual_loss(name, x, tau=spec.tau)) for name in names}
        axes = Axis("Residual, in units of the noise", (-6, 6)), Axis("Loss", (-0.5, 16))
    curves = (
        Curve(x, values, place, 4.0 if name == spec.kind.loss else 2.0, _DASHES[place], label=title)
        for place, (name, (title, values)) in enumerate(losses.items())
    )
    return Plot(*axes, (Rule("x", 0.0), *curves), title="What one row costs")


FIGURES = (
    Entry("weight-space", "Weight space", has_weight_space, weight_space, in_report=False),
    Entry(
        "loss-functions",
        "Loss functions",
        lambda results: results.fit is not None,
        loss_functions,
        in_report=False,
    ),
)
