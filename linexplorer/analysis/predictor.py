"""A fitted model apart from its rows: what predicts, whether it came from a fit or from exported parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linexplorer.analysis.intervals import interval_ends
from linexplorer.analysis.recipe import Recipe, recipe_of
from linexplorer.analysis.results import Fit, Results, fit_of
from linexplorer.arrays import Floats, Ints
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.engine.design import Design, Term
from linexplorer.engine.distance import signed_distances
from linexplorer.engine.probability import log_softmax, predicted_classes, without_cut
from linexplorer.engine.solution import LinearSolution, Solution
from linexplorer.feedback import Progress, portion, unwatched

_BLOCK_ROWS = 32_768


@dataclass(frozen=True, eq=False)
class Predictor:
    recipe: Recipe
    terms: tuple[Term, ...]
    codes: tuple[tuple[int, ...], ...]
    """For each of the recipe's predictors, what the terms call its levels."""
    solution: Solution
    fit: Fit | None = None
    """Gives the intervals, which parameters alone cannot."""


def predictor_of(dataset: Dataset, results: Results, progress: Progress = unwatched) -> Predictor:
    """Of the active fit. `dataset` is the table before its shaping."""
    fit = fit_of(results)
    recipe = recipe_of(fit, dataset, results.document.shaping, results.table, progress)
    return Predictor(recipe, fit.terms.design.terms, fit.terms.levels, fit.solution, fit)


def predictions(
    solution: Solution, design: Design, fit: Fit | None = None, progress: Progress = unwatched
) -> dict[str, Floats]:
    """Those that apply of "fitted"; "predicted" (a class's place) and "probabilities"; and the intervals' ends."""
    with np.errstate(all="ignore"):
        scores = solution.predict(design, progress=progress)
        if not solution.n_classes:
            values = {"fitted": scores}
        else:
            places = predicted_classes(scores)
            values = {"predicted": np.where(places < 0, np.nan, places)}
            if solution.has_probabilities:
                plain = without_cut(solution)
                values["probabilities"] = np.exp(
                    log_softmax(scores if plain is solution else plain.predict(design))
                )
        return values | (interval_ends(fit, design) if fit else {})


def predicted_columns(
    solution: Solution,
    classes: Sequence[str],
    design: Design,
    actual: NDArray[Any] | None,
    rows: Ints,
    progress: Progress = unwatched,
    intervals_of: Fit | None = None,
) -> list[Column]:
    """Blank outside `rows`. They have the names, and the order, of a fit's own `row_values`."""
    found: dict[str, Floats] = {}
    starts = range(0, len(rows), _BLOCK_ROWS)
    for step, start in enumerate(starts):
        progress(start / len(rows))
        part = rows[start : start + _BLOCK_ROWS]
        block = Design(tuple(source[part] for source in design.sources), design.terms)
        figures = predictions(solution, block, intervals_of, portion(progress, step, len(starts)))
        for name, values in _named(
            figures, solution, classes, block, None if actual is None else actual[part]
        ):
            if name not in found:
                found[name] = np.full(design.n_rows, np.nan)
            found[name][part] = values
    return [
        result_column(name, values, classes if name == "predicted" else ()) for name, values in found.items()
    ]


def result_column(name: str, values: Floats, labels: Sequence[str]) -> Column:
    """With labels, the values are places among them."""
    if labels:
        return Column(name, "category", np.nan_to_num(values, nan=-1).astype(np.int32), labels)
    return Column(name, "number", values)


def _named(
    figures: dict[str, Floats],
    solution: Solution,
    classes: Sequence[str],
    design: Design,
    actual: NDArray[Any] | None,
) -> Iterator[tuple[str, Floats]]:
    chances = figures.pop("probabilities", None)
    if classes:
        yield "predicted", figures.pop("predicted")
        if chances is None:
            yield "probability", np.full(design.n_rows, np.nan)
        else:
            yield "probability", chances[:, 1] if len(classes) == 2 else chances.max(axis=1)
    else:
        yield "fitted", (fitted := figures.pop("fitted"))
        if actual is not None:
            yield "residual", actual - fitted
    if isinstance(solution, LinearSolution) and (actual is not None or len(classes) == 2):
        yield "signed_distance", signed_distances(solution, design, np.empty(0) if actual is None else actual)
    if chances is not None and len(classes) > 2:
        for label, column in zip(classes, chances.T, strict=True):
            yield f"probability[{label}]", column
    yield from figures.items()
