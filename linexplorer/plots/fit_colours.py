"""Where fits are compared, each model has its own colour, the same in every figure."""

from itertools import count

from linexplorer.analysis.results import Fit, Results
from linexplorer.plots.plot import Colour

MODEL_COLOURS: dict[str, Colour] = {
    "least-squares": "fit",
    "threshold": "fit",
    "logistic": "ink",
    "huber": 2,
    "bisquare": 3,
    "lad": 7,
    "quantile": 8,
    "knn": 6,
    "naive-bayes": 5,
}


def fit_colours(results: Results, lone: Colour = "fit") -> dict[Fit, Colour]:
    """Of the active fit and the drawn ones. A colour that the points or an earlier fit have is replaced."""
    document, (active, *others) = results.document, results.fits
    fits = [active, *(fit for fit in others if fit.spec.drawn)]
    if len(fits) == 1 and document.display.figure != "loss-functions":
        return {active: lone}
    groups = results.table[document.display.colour].levels if document.display.colour else ()
    of_points = active.target.codes if active.n_classes else range(len(groups))
    colours: dict[Fit, Colour] = {}
    for fit in fits:
        taken = {0, 1, *of_points, *colours.values()}
        own = MODEL_COLOURS[fit.spec.model]
        colours[fit] = own if own not in taken else next(place for place in count() if place not in taken)
    return colours
