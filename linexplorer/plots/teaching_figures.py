"""Weight space and the loss functions."""

from collections.abc import Iterator

import numpy as np
from contourpy import LineType, contour_generator

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.draws import earlier_fits, typical_fits
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.losses import logistic_loss, residual_loss
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.tuning import path_of
from linexplorer.analysis.weight_space import MOST_ROWS, Pair, chosen_pair, is_estimated, loss_rise
from linexplorer.arrays import Floats
from linexplorer.engine.models import MODELS, Loss
from linexplorer.feedback import Progress
from linexplorer.plots.axes import span_of
from linexplorer.plots.catalogue import Entry
from linexplorer.plots.fit_colours import MODEL_COLOURS
from linexplorer.plots.plot import Area, Axis, Colour, Curve, Dash, Layer, Plot, Points, PointStyle, Rule

_GRID = 321
_CONTOURS = 18
_VALLEY = 25
"""The ratio of the curvatures at which a bowl counts as a valley."""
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
    [solution] = _places([fit], fit, pair)
    path = path_of(results, progress).weights[:, pair.function, terms]
    ball = _ball(fit.spec, solution) if fit.spec.penalised and solution.any() else np.empty((2, 0))
    scope = _scope(fit.spec, path, _places(typical_fits(results, cache, progress), fit, pair))
    spans = [span_of(values) for values in np.vstack([scope, ball.T, solution]).T]
    reach = 1.6 * max(np.ptp(span) for span in spans)
    x, y = (np.mean(span) + np.linspace(-reach, reach, _GRID) for span in spans)
    rise = loss_rise(fit, pair, x - solution[0], y - solution[1], progress)
    is_shown = not results.document.display.hide_fit
    floor = _valley_floor(x, y, rise) if fit.spec.kind.loss == "squared" else None
    layers = [
        Rule("x", 0.0, dash="solid"),
        Rule("y", 0.0, dash="solid"),
        *_contours(x, y, rise, fit.spec.penalised and is_shown, floor is not None),
        *([floor] if floor else []),
    ]
    if is_shown:
        if ball.size:
            across, up = ball
            layers += [Area(across, up, 2, 0.18, _BALLS[fit.spec.penalty]), Curve(across, up, 2, 2.0)]
        layers.append(Curve(path[:, 0], path[:, 1], "ink", 2.0, "dotted", label="Path"))
        if len(earlier := _places(earlier_fits(results, cache, progress), fit, pair)):
            style = PointStyle("fit", label="Earlier draws", hollow=True)
            layers.append(Points(earlier[:, 0], earlier[:, 1], (style,)))
        layers.append(Points(solution[:1], solution[1:], (PointStyle("fit", label="Solution", size=1.5),)))
    first, second = (fit.terms.names[term] for term in terms)
    whose = f" for {fit.target.classes[pair.function]}" if fit.n_classes > 2 else ""
    scale = ", scaled" if fit.spec.standardize else ""
    weights = f"({readable(solution[0], 3)}, {readable(solution[1], 3)})" if is_shown else "?"
    notes = [f"λ = {readable(fit.spec.lam, 3)}:  w = {weights}"]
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


def _places(fits: list[Fit], like: Fit, pair: Pair) -> Floats:
    """Shape (fits, 2). A draw that lacks one of the terms or classes is left out."""
    places = [
        (fit.linear.weights * fit.linear.scales)[pair.function, list(pair.terms)]
        for fit in fits
        if fit.linear and (fit.terms.names, fit.target.classes) == (like.terms.names, like.target.classes)
    ]
    return np.reshape(places, (-1, 2))


def _scope(spec: FitSpec, path: Floats, typical: Floats) -> Floats:
    """Points that the view takes in. They stay still as λ moves, and as generated data is drawn again."""
    if len(typical) > 1:
        middle, stray = typical.mean(axis=0), 2.3 * typical.std(axis=0, ddof=1)
        reach = 1.1 * np.abs(middle).sum()
        return np.array([middle - stray, middle + stray, [-reach] * 2, [reach] * 2])
    furthest = path[np.abs(path).sum(axis=1).argmax()]
    return np.vstack([path, _ball(spec, furthest if furthest.any() else np.ones(2)).T])


def _valley_floor(x: Floats, y: Floats, rise: Floats) -> Curve | None:
    """The line along which a squared loss hardly changes, if there is one. Differences of a quadratic are exact."""
    middle, step = _GRID // 2, x[1] - x[0]
    near = rise[middle - 2 : middle + 3, middle - 2 : middle + 3].T
    slopes = np.array(np.gradient(near, step))
    curvatures, directions = np.linalg.eigh(np.array(np.gradient(slopes, step, axis=(1, 2)))[:, :, 2, 2])
    if not curvatures[1] > _VALLEY * abs(curvatures[0]):
        return None
    along, across = directions.T
    lowest = np.array([x[middle], y[middle]]) - across * (across @ slopes[:, 2, 2]) / curvatures[1]
    ends = lowest + np.outer([-1, 1], along) * np.ptp(x)
    return Curve(ends[:, 0], ends[:, 1], 0, 1.5, "dashed", label="Valley floor")


def _contours(x: Floats, y: Floats, rise: Floats, penalised: bool, valley: bool) -> Iterator[Layer]:
    generator = contour_generator(x, y, rise, line_type=LineType.ChunkCombinedNan)

    def at(levels: Floats) -> tuple[Floats, Floats]:
        found = (generator.lines(level)[0][0] for level in levels)
        pieces = [np.vstack([lines, [np.nan, np.nan]]) for lines in found if lines is not None]
        across, up = np.vstack([np.empty((0, 2)), *pieces]).T
        return across, up

    # Squares of equal steps, which space a quadratic's contours evenly.
    steps = np.append([0.2, 0.5] if valley else [], np.arange(1, _CONTOURS + 1))
    levels = rise.min() + np.ptp(rise) * (0.85 * steps / _CONTOURS) ** 2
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
    colours: dict[str | None, Colour] = {
        MODELS[model].loss: colour for model, colour in MODEL_COLOURS.items()
    }
    curves = (
        Curve(
            x,
            values,
            colours.get(name, "muted"),
            4.0 if name == spec.kind.loss else 2.0,
            _DASHES[place],
            label=title,
        )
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
