"""The weights as bars, and as images where the terms are pixels."""

from dataclasses import replace

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.losses import row_weights
from linexplorer.analysis.results import Fit, Results
from linexplorer.arrays import Floats
from linexplorer.engine.solution import LinearSolution, Solution
from linexplorer.feedback import Progress, portion
from linexplorer.plots.axes import span_of
from linexplorer.plots.marks import boxes
from linexplorer.plots.plot import Area, Axis, Colour, Labels, Layer, Plot, Rule, Shading
from linexplorer.plots.regions import class_colours

_MOST_BARS = 10
_CLASSES_IN_A_ROW = 13
_SIGNS: tuple[Colour, Colour] = (0, "fit")
_SIDE = 0.92
"""Of an image, which stands in a cell of side 1."""


def scale_note(fit: Fit, subject: str = "Weights") -> str:
    unit = "per standard deviation" if fit.spec.standardize else "in the data's own units"
    return f"{subject} on the penalised scale ({'shared by the pixels' if fit.terms.pixels else unit})"


def weight_bars(results: Results, cache: Cache, progress: Progress) -> Plot:
    fit = results.fits[0]
    assert fit.linear is not None
    weights = fit.linear.weights * fit.linear.scales
    sizes = np.hypot.reduce(weights, axis=0, initial=0.0)
    terms = np.argsort(-sizes, kind="stable")[:_MOST_BARS][::-1]
    shown, places, depth = weights[:, terms], np.arange(len(terms), dtype=np.float64), 0.8 / len(weights)

    def bars(slot: int, lengths: Floats, colour: Colour, label: str = "") -> Area:
        top = places + 0.4 - slot * depth
        return Area(*boxes(np.zeros(len(terms)), top, lengths, top - depth), colour, 0.85, label)

    if len(weights) == 1:
        layers = [bars(0, np.minimum(shown[0], 0), _SIGNS[0]), bars(0, np.maximum(shown[0], 0), _SIGNS[1])]
    else:
        layers = list(map(bars, range(len(shown)), shown, class_colours(fit), fit.target.classes))
    note = f"{np.count_nonzero(sizes):,} of {len(sizes):,} terms have a weight"
    return Plot(
        Axis(scale_note(fit, "Weight"), span_of(np.append(shown, 0.0))),
        Axis("", (-0.6, len(terms) - 0.4), levels=tuple(_level_first(fit, term) for term in terms)),
        (*layers, Rule("x", 0.0, dash="solid")),
        notes=(note + f"; the {len(terms)} largest are shown" * (len(terms) < len(sizes)),),
    )


def _level_first(fit: Fit, term: int) -> str:
    """A bar's label is cut short at its end, where one column's indicators differ."""
    (source, level), *others = fit.terms.design.terms[term]
    column = fit.terms.columns[source]
    return fit.terms.names[term] if level is None or others else f"{column.levels[level]} ({column.name})"


def weight_images(results: Results, cache: Cache, progress: Progress) -> Plot:
    """A column for each class: its average, and its weights under each penalty at the present λ."""
    fit = results.fits[0]
    pixels = list(fit.terms.pixels)
    averages = cache.get(("class averages", fit.solver), lambda: _averages(fit, portion(progress, 0, 10)))
    strips = {"Average": averages}
    mixes = {"L2": 0.0, "L1": 1.0} if fit.spec.penalised else {"No penalty": fit.spec.alpha}
    for step, (name, alpha) in enumerate(mixes.items()):
        solution = _with_mix(fit, alpha, cache, portion(progress, step, len(mixes)))
        weights = (solution.weights * solution.scales)[:, pixels]
        strips[name] = np.vstack([-weights, weights]) if fit.n_classes == 2 else weights
    titles = fit.target.classes or (fit.target.name,)
    columns = min(len(titles), _CLASSES_IN_A_ROW)
    row, column = np.divmod(np.arange(len(titles)), columns)
    # With the whole window to itself it is short of width, so the strips are named from above.
    headroom = 0.36 * results.document.display.figure_alone
    pitch = 1 + headroom
    tops = -row * (len(strips) * pitch + 0.5)
    layers: list[Layer] = [Labels(column + _SIDE / 2, tops + 0.2, titles, anchor="centre")]
    for depth, (name, strip) in enumerate(strips.items()):
        # A few extreme pixels would wash out the rest.
        sizes = np.abs(strip[strip != 0])
        strip = strip / (np.quantile(sizes, 0.98) if len(sizes) else 1.0)
        colours = _SIGNS if depth else (_SIGNS[0], "ink")
        layers += [
            _image(fit, *cell, colours)
            for cell in zip(strip, column, tops - depth * pitch - headroom, strict=True)
        ]
        heights = np.unique(tops) - depth * pitch - (0.55 * headroom or _SIDE / 2)
        names = (name,) * len(heights)
        layers.append(Labels(np.zeros(len(heights)), heights, names, anchor="left" if headroom else "right"))
    penalty = f"λ = {readable(fit.spec.lam, 3)}" if fit.spec.penalised else "Raise λ to compare L2 with L1"
    return Plot(
        Axis(span=(-0.05 if headroom else -1.6, columns), visible=False),
        Axis(span=(float(tops.min()) - len(strips) * pitch, 0.45), visible=False),
        tuple(layers),
        notes=(penalty, f"{scale_note(fit)}: orange is positive, blue negative"),
        equal_scales=True,
    )


def _with_mix(fit: Fit, alpha: float, cache: Cache, progress: Progress) -> LinearSolution:
    settings, start = replace(fit.spec.settings, alpha=alpha), ("start", fit.solver, alpha)
    warm: Solution | None = cache.recall(start)
    solution = fit.solution
    if settings != fit.spec.settings:
        solution = cache.get(
            ("mixed", fit.solver, settings), lambda: fit.solver.solve(settings, warm, progress)
        )
    assert isinstance(solution, LinearSolution)
    return cache.remember(start, solution)


def _averages(fit: Fit, progress: Progress) -> Floats:
    """Shape (classes, pixels); a regression has one class."""
    rows, design = np.flatnonzero(fit.rows.mask), fit.terms.design
    classes = fit.target.values[rows] if fit.n_classes else np.zeros(len(rows), np.intp)
    weights = row_weights(fit)
    sums: list[Floats] = []
    for term in fit.terms.pixels:
        progress(len(sums) / len(fit.terms.pixels))
        sums.append(
            np.bincount(classes, weights * design.sources[design.terms[term][0].source][rows]).astype(float)
        )
    return np.asarray((np.array(sums) / np.bincount(classes, weights)).T)


def _image(fit: Fit, values: Floats, left: float, top: float, colours: tuple[Colour, ...]) -> Shading:
    down, across = np.array(list(fit.terms.pixels.values())).T
    image = np.zeros((down.max() + 1, across.max() + 1))
    image[down.max() - down, across] = values
    height, width = _SIDE * np.array(image.shape) / max(image.shape)
    spans = (float(left), float(left + width)), (float(top - height), float(top))
    return Shading(*spans, colours, (image > 0).astype(np.intp), np.abs(image).clip(0.03, 1), smooth=False)
