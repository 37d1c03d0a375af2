"""Pictures of a fit with many predictors that, unlike a slice, show every row where the fit puts it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Picture
from linexplorer.analysis.equation import class_name
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.row_values import distances, fitted
from linexplorer.arrays import Floats
from linexplorer.engine.projection import added_variable, covariance, remaining_direction
from linexplorer.feedback import Progress
from linexplorer.plots.annotations import fit_notes
from linexplorer.plots.axes import span_of, widened
from linexplorer.plots.cloud import look_of
from linexplorer.plots.plot import Area, Axis, Curve, Layer, Plot, Rule
from linexplorer.plots.regions import class_colours


@dataclass(frozen=True)
class Projection:
    title: str
    applies: Callable[[Fit], bool]
    draw: Callable[[Results, Fit, Cache, Progress], Plot]


def rows_plot(results: Results, cache: Cache, x: tuple[str, Floats], y: tuple[str, Floats]) -> Plot:
    """Two labelled values of every row, looking as they do on the canvas and sharing its selection."""
    shown = results.rows.shown.mask
    across, up = (Axis(label, span_of(values, shown)) for label, values in (x, y))
    return Plot(across, up, (look_of(results, cache).points(x[1], y[1]),))


def _dressed(plot: Plot, results: Results, note: str, behind: list[Layer], in_front: list[Layer]) -> Plot:
    display = results.document.display
    if display.hide_fit:
        return plot
    layers = (*behind, *plot.layers, *in_front)
    return Plot(plot.x, plot.y, layers, notes=(*fit_notes(results), note), equal_scales=display.equal_scales)


def _line_through_origin(plot: Plot, slope: float) -> Curve:
    x = np.array(widened(plot.x, plot.x.span, 20))
    return Curve(x, slope * x, width=2.5)


def _actual_against_fitted(results: Results, fit: Fit, cache: Cache, progress: Progress) -> Plot:
    name = fit.target.name
    plot = cache.get(
        ("actual", fit.solution, look_of(results, cache)),
        lambda: rows_plot(
            results, cache, (f"Fitted {name}", fitted(fit, progress=progress)), (name, fit.target.values)
        ),
    )
    return _dressed(
        plot, results, "A perfect fit would put every row on the line", [], [_line_through_origin(plot, 1.0)]
    )


def _added_variable(results: Results, fit: Fit, cache: Cache, progress: Progress) -> Plot:
    source = fit.terms.places.get(results.document.x, 0)
    term = next(place for place, factors in enumerate(fit.terms.design.terms) if factors[0].source == source)
    name = fit.terms.names[term]

    def draw() -> tuple[Plot, float]:
        x, y, slope = added_variable(fit.solver.problem, term, progress)
        x = np.where(fit.terms.predictable, x, np.nan)
        given = ", given the other terms"
        return rows_plot(results, cache, (name + given, x), (fit.target.name + given, y)), slope

    plot, slope = cache.get(("added", fit.solver, term, look_of(results, cache)), draw)
    note = f"The line's slope, {readable(slope)}, is the unpenalised least-squares coefficient of {name}"
    return _dressed(plot, results, note, [], [_line_through_origin(plot, slope)])


def _distance_from_boundary(results: Results, fit: Fit, cache: Cache, progress: Progress) -> Plot:
    linear, standardised = fit.linear, results.document.display.standardised_distance
    assert linear is not None
    spread = cache.get(
        ("covariance", fit.solver), lambda: covariance(fit.solver.problem, linear.means, progress)
    )

    def draw() -> Plot:
        along = remaining_direction(fit.terms.design, linear, spread, progress)
        label = f"Signed distance{', standardised' * standardised} (towards {class_name(fit, 1)})"
        away = distances(fit, standardised, progress=progress)
        return rows_plot(results, cache, ("Main remaining direction, standardised", along), (label, away))

    plot = cache.get(("distance", fit.solution, standardised, look_of(results, cache)), draw)
    left, right = widened(plot.x, plot.x.span, 20)
    reach = 20 * max(map(abs, plot.y.span))
    sides: list[Layer] = [
        Area(np.array([left, right, right, left]), np.array([0, 0, far, far]), colour, 0.12)
        for far, colour in zip((-reach, reach), class_colours(fit), strict=True)
    ]
    note = (
        "Seen edge on, the boundary is exact"
        if linear.weights.any()
        else "Every weight is 0, so there is no boundary"
    )
    return _dressed(plot, results, note, sides, [Rule("y", 0.0, "ink", 2.5, "solid")])


PROJECTIONS: dict[Picture, Projection] = {
    "actual": Projection("Actual against fitted", lambda fit: not fit.n_classes, _actual_against_fitted),
    "added": Projection(
        "Added-variable plot",
        lambda fit: not fit.n_classes and fit.linear is not None and len(fit.terms.names) > 1,
        _added_variable,
    ),
    "distance": Projection(
        "Distance from the boundary",
        lambda fit: fit.n_classes == 2 and fit.linear is not None and len(fit.terms.names) > 1,
        _distance_from_boundary,
    ),
}
