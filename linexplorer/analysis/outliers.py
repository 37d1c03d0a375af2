"""Rules that suggest rows to flag."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from linexplorer.analysis.results import Fit
from linexplorer.analysis.row_values import has_influence, influence_measure
from linexplorer.arrays import Floats
from linexplorer.feedback import Progress, UserError


@dataclass(frozen=True)
class Rule:
    title: str
    meaning: str
    limit: Callable[[Fit], float]
    """The customary size above which a row is suggested."""
    measure: str = ""
    """A field of the influence measures; empty for the robust residual."""


RULES = {
    "robust": Rule(
        "Robust residual",
        "Distance from a fit that ignores up to half the rows, in robust standard deviations. "
        "It finds clusters of outliers that hide one another from the other rules.",
        lambda fit: _rare_deviation(fit.rows.count),
    ),
    "studentised": Rule(
        "Studentised residual",
        "The residual over its standard error, estimated without the row itself.",
        lambda fit: max(3.0, _rare_deviation(fit.rows.count)),
        "studentised",
    ),
    "cooks": Rule(
        "Cook's distance",
        "How far the fit moves when the row is left out.",
        lambda fit: 4 / fit.rows.count,
        "cooks",
    ),
    "leverage": Rule(
        "Leverage",
        "How unusual the row's predictors are, whatever its target.",
        lambda fit: min(0.99, 3 * (len(fit.terms.names) + 1) / fit.rows.count),
        "leverage",
    ),
}


def rules_for(fit: Fit) -> list[str]:
    return [
        name
        for name, rule in RULES.items()
        if (fit.linear is not None and fit.n_classes <= 2 if rule.measure else not fit.n_classes)
    ]


def outlier_sizes(fit: Fit, rule: str, progress: Progress) -> Floats:
    """Each row's size by the rule; NaN for a row that is not in the fit."""
    if measure := RULES[rule].measure:
        if not has_influence(fit):
            raise UserError(f"{RULES[rule].title} is undefined for this fit.")
        return np.abs(influence_measure(fit, measure, slice(None), progress))
    from linexplorer.engine.outliers import robust_residuals

    return np.abs(robust_residuals(fit.solver.problem, progress))


def _rare_deviation(n_rows: int) -> float:
    """What one normal value in 4n exceeds, so that clean data of any size gets few suggestions."""
    return max(2.5, round(-NormalDist().inv_cdf(1 / (8 * n_rows)), 1))
