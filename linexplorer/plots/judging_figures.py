"""The figures by which a fit is judged."""

from collections.abc import Callable
from functools import partial

from linexplorer.analysis.judged import On
from linexplorer.analysis.results import Fit, Results
from linexplorer.plots import classifier_figures as classes
from linexplorer.plots import residual_figures as numbers
from linexplorer.plots.catalogue import Entry
from linexplorer.plots.learning_figure import learning_figure
from linexplorer.plots.weight_figures import weight_bars, weight_images


def _where(holds: Callable[[Fit], object]) -> Callable[[Results], bool]:
    return lambda results: results.fit is not None and bool(holds(results.fit))


def judging_figures(on: On = "training", against: str = "") -> tuple[Entry, ...]:
    """Scored on these rows, with the residuals against this column, or else the fitted values."""
    regression, classifier = _where(lambda fit: not fit.n_classes), _where(lambda fit: fit.n_classes)
    return (
        Entry("residuals", "Residuals", regression, partial(numbers.residuals, on=on, against=against)),
        Entry(
            "residual-histogram", "Histogram of the residuals", regression, partial(numbers.histogram, on=on)
        ),
        Entry("qq", "Normal Q-Q plot", regression, partial(numbers.normal_quantiles, on=on)),
        Entry("scale-location", "Scale-location plot", regression, partial(numbers.scale_location, on=on)),
        Entry(
            "leverage",
            "Leverage and Cook's distance",
            _where(lambda fit: fit.linear and fit.n_classes <= 2),
            numbers.leverage,
        ),
        Entry("confusion", "Confusion matrix", classifier, partial(classes.confusion_matrix, on=on)),
        Entry("roc", "ROC curve", classifier, partial(classes.roc, on=on)),
        Entry(
            "calibration",
            "Calibration",
            _where(lambda fit: fit.solution.has_probabilities or fit.spec.kind.loss == "logistic"),
            partial(classes.calibration, on=on),
        ),
        Entry(
            "distances",
            "Signed distances by class",
            _where(lambda fit: fit.linear and fit.n_classes),
            partial(classes.distances, on=on),
        ),
        Entry("learning-curve", "Learning curve", _where(lambda fit: True), learning_figure, in_report=False),
        Entry("weight-bars", "Weights", _where(lambda fit: fit.linear), weight_bars),
        Entry(
            "weight-images",
            "Weights as images",
            _where(lambda fit: fit.linear and fit.terms.pixels),
            weight_images,
        ),
    )


FIGURES = judging_figures()
