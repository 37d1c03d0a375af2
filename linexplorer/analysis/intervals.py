"""How sure a prediction is."""

import numpy as np

from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats
from linexplorer.engine.design import Design
from linexplorer.engine.probability import sigmoid


def half_widths(fit: Fit, design: Design) -> tuple[Floats | None, Floats | None]:
    """Half the 95% confidence interval of b + wᵀx, and half the prediction interval of a new row of weight 1.

    None where the fit has no such interval.
    """
    if fit.inference is None or fit.n_classes > 2:
        return None, None
    errors = fit.solver.function_errors(fit.solution, design, fit.spec.hc3)
    if errors is None:
        return None, None
    errors = errors.reshape(design.n_rows)
    critical = fit.inference.critical
    noise = None if fit.n_classes else fit.inference.summary.get("residual_se")
    return critical * errors, None if noise is None else critical * np.hypot(errors, noise)


def interval_ends(fit: Fit, design: Design) -> dict[str, Floats]:
    """Those that the fit has of confidence_lower and _upper, and prediction_lower and _upper.

    For a classifier the confidence interval is that of the positive class's probability.
    """
    linear = fit.linear
    if linear is None or (fit.n_classes and not linear.has_probabilities):
        return {}
    ends: dict[str, Floats] = {}
    middle = linear.functions(design)[:, 0]
    for name, width in zip(("confidence", "prediction"), half_widths(fit, design), strict=True):
        if width is not None:
            ends |= {f"{name}_lower": middle - width, f"{name}_upper": middle + width}
    return {name: sigmoid(end) if fit.n_classes else end for name, end in ends.items()}
