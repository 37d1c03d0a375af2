"""The coefficient path and the validation curves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.tuning import Tuning, path_of, tuning_of
from linexplorer.analysis.tuning_edits import OVER_TITLES, Over, searched
from linexplorer.arrays import Floats
from linexplorer.engine.path import Path
from linexplorer.feedback import Progress
from linexplorer.plots.axes import span_of, spread
from linexplorer.plots.catalogue import Entry
from linexplorer.plots.error_curves import error_axis, error_band
from linexplorer.plots.plot import Axis, Curve, Layer, Plot, Points, PointStyle, Rule, Shading
from linexplorer.plots.setting_marker import LAMBDA_AND_MIX, marked
from linexplorer.plots.weight_figures import scale_note

_NAMED_TERMS = 10
_NAMED_LONG_TERMS = 7
"""As many as a low plot can list in one column, once their names are too long for one line."""
_LEGEND_LETTERS = 50
_MOST_CURVES = 150
_MAP_CELLS = 160


def _path(results: Results, cache: Cache, progress: Progress) -> Plot:
    fit, path = results.fits[0], path_of(results, progress)
    return marked(cache.get(("path plot", path), lambda: _path_plot(fit, path)), "lam", fit.spec)


def _path_plot(fit: Fit, path: Path) -> Plot:
    several = fit.n_classes > 2
    weights = np.hypot.reduce(path.weights, axis=1) if several else path.weights[:, 0]
    sizes = np.abs(weights).max(axis=0)
    order = list(path.order) if fit.spec.alpha else [int(term) for term in np.argsort(-sizes) if sizes[term]]
    is_brief = sum(len(fit.terms.names[term]) for term in order[:_NAMED_TERMS]) <= _LEGEND_LETTERS
    count = _NAMED_TERMS if is_brief else _NAMED_LONG_TERMS
    named, others = order[:count], sorted(order[count:], key=lambda term: -sizes[term])
    layers: list[Layer] = [Rule("y", 0.0, dash="solid")]
    layers += [
        Curve(path.lambdas, weights[:, term], colour, 1.8, label=fit.terms.names[term])
        for term, colour in _term_colours(named).items()
    ]
    if drawn := others[:_MOST_CURVES]:
        x = np.tile(np.append(path.lambdas, np.nan), len(drawn))
        y = np.vstack([weights[:, drawn], np.full(len(drawn), np.nan)]).T.ravel()
        label = f"{len(drawn):,} more" if drawn == others else f"{len(drawn):,} of {len(others):,} more"
        layers.append(Curve(x, y, "muted", 1.0, opacity=0.3, label=label))
    # Unnamed terms that swing wide at a tiny λ must not flatten the named ones.
    reach = 1.5 * sizes[named].max(initial=0.0)
    notes = (
        scale_note(fit, "Each term's weights, as a length over the classes," if several else "Weights"),
        "Refitted without the penalty" * (fit.spec.keep is not None),
        "Some of the fits did not converge" * (not path.converged),
    )
    return Plot(
        Axis("λ", span_of(path.lambdas, log=True), log=True),
        Axis("Weight", span_of(np.append(weights.clip(-reach, reach), 0.0))),
        tuple(layers),
        notes=tuple(filter(None, notes)),
    )


def _term_colours(terms: list[int]) -> dict[int, int]:
    """By the term's place in the model, so that it keeps its colour under another penalty."""
    colours: dict[int, int] = {}
    for term in sorted(terms):
        wanted = ((term + step) % _NAMED_TERMS for step in range(_NAMED_TERMS))
        colours[term] = next(colour for colour in wanted if colour not in colours.values())
    return {term: colours[term] for term in terms}


def _validation(results: Results, cache: Cache, progress: Progress, over: Over | None = None) -> Plot:
    tuning, rule = tuning_of(results, cache, progress, over), results.document.search.rule

    def draw() -> Plot:
        plot = _curve_plot(tuning) if tuning.mixes is None else _map_plot(tuning, tuning.mixes)
        return replace(plot, notes=tuple(filter(None, (tuning.verdict(rule), tuning.note))))

    setting = {"lambda": "lam", "lambda-and-mix": LAMBDA_AND_MIX}.get(tuning.over, tuning.over)
    return marked(cache.get(("tuning plot", tuning, rule), draw), setting, results.fits[0].spec)


def _curve_plot(tuning: Tuning) -> Plot:
    order = np.argsort(tuning.values)
    zero, order = order[tuning.values[order] == 0], order[tuning.values[order] > 0]
    x, scores, errors = tuning.values[order], tuning.scores[order], tuning.errors[order]
    log = tuning.over != "degree"
    layers: list[Layer] = [
        *error_band(x, scores, errors, "fit"),
        *(Rule("y", float(tuning.scores[at]), "fit", dash="dotted", label="λ = 0") for at in zero),
        Curve(x, tuning.training[order], 0, 1.8, "dashed", label="Training"),
        Curve(x, scores, "fit", label="Held out ± SE" if np.isfinite(errors).any() else "Held out"),
        *([Points(x, scores, (PointStyle("fit", size=0.6),))] if len(x) <= 30 else []),
        *_choices(tuning, tuning.scores),
    ]
    return Plot(
        Axis(OVER_TITLES[tuning.over].replace("degree", "Degree"), span_of(x, log=log), log),
        error_axis(tuning.measure, tuning.scores, tuning.errors, tuning.training),
        tuple(layers),
    )


def _choices(tuning: Tuning, heights: Floats) -> Iterator[Points]:
    if tuning.simplest != tuning.best:
        style = PointStyle("ink", "diamond", "One-SE rule", 1.2, hollow=True)
        yield Points(tuning.values[[tuning.simplest]], heights[[tuning.simplest]], (style,))
    yield Points(
        tuning.values[[tuning.best]], heights[[tuning.best]], (PointStyle("ink", "star", "Least", 1.5),)
    )


def _map_plot(tuning: Tuning, mixes: Floats) -> Plot:
    """Each place takes the shade of the nearest pair that was tried: the stronger, the better its rank."""
    x, y = Axis("λ", span_of(tuning.values, log=True), log=True), Axis("Mix", (-0.05, 1.05))
    across = np.log(spread(x, x.span, _MAP_CELLS)[:, None] / tuning.values) / np.log(x.span[1] / x.span[0])
    up = spread(y, y.span, _MAP_CELLS // 2)[:, None] - mixes
    nearest = ((2 * across) ** 2 + up[:, None] ** 2).argmin(axis=2)
    merit = 1 - np.argsort(np.argsort(tuning.scores)) / len(mixes)
    tried = (PointStyle("muted", label="Tried (stronger shade: less error)", size=0.5),)
    layers: tuple[Layer, ...] = (
        Shading(x.span, y.span, (2,), np.zeros_like(nearest), 0.85 * merit[nearest] ** 2, smooth=False),
        Points(tuning.values, mixes, tried),
        *_choices(tuning, mixes),
    )
    return Plot(x, y, layers)


def _has_penalty(results: Results) -> bool:
    return results.fit is not None and results.fit.spec.kind.linear


FIGURES = (
    Entry("path", "Coefficient path", _has_penalty, _path, steady=lambda results: True),
    Entry(
        "validation",
        "Validation curve",
        lambda results: results.fit is not None and searched(results.document) is not None,
        _validation,
        steady=lambda results: searched(results.document) != "degree",
    ),
    Entry(
        "validation-map",
        "Map of λ and the mix",
        lambda results: _has_penalty(results) and results.document.fit.penalty == "elastic",
        lambda results, cache, progress: _validation(results, cache, progress, "lambda-and-mix"),
        in_report=False,
        steady=lambda results: True,
    ),
)
