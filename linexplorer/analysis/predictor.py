"""A fitted model apart from its rows: what predicts, whether it came from a fit or from exported parameters."""

from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.intervals import interval_ends
from linexplorer.analysis.recipe import Recipe, recipe_of
from linexplorer.analysis.results import Fit, Results
from linexplorer.arrays import Floats
from linexplorer.data.dataset import Dataset
from linexplorer.engine.design import Design, Term
from linexplorer.engine.probability import log_softmax, predicted_classes, without_cut
from linexplorer.engine.solution import Solution
from linexplorer.feedback import Progress, UserError, unwatched


@dataclass(frozen=True, eq=False)
class Predictor:
    recipe: Recipe
    terms: tuple[Term, ...]
    codes: tuple[tuple[int, ...], ...]
    """For each of the recipe's predictors, what the terms call its levels."""
    solution: Solution
    fit: Fit | None = None
    """Gives the intervals, which parameters alone cannot."""


def fit_of(results: Results) -> Fit:
    if results.fit is None:
        raise UserError(results.failure or "There is no fit yet.")
    return results.fit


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
