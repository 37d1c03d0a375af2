"""One fit's penalty, as scikit-learn and glmnet would be asked for it.

Both are to be given the terms on the penalised scale (each divided by `fit.linear.scales`), and the row
weights as they are. N below is the sum of those weights.
"""

import math
from dataclasses import dataclass

from linexplorer.analysis.results import Fit
from linexplorer.analysis.solver_memory import remembered
from linexplorer.engine.scoring import target_moments

Arguments = dict[str, float | str | bool]


@dataclass(frozen=True)
class Convention:
    library: str
    function: str
    """A class of `sklearn.linear_model`, or "glmnet"."""
    arguments: Arguments
    """Those that define the objective. Tolerances are the caller's business."""

    @property
    def keywords(self) -> str:
        """The arguments in the library's own language, at full precision."""
        in_r = self.library == "glmnet"
        equals = " = " if in_r else "="
        return ", ".join(name + equals + _literal(value, in_r) for name, value in self.arguments.items())

    @property
    def text(self) -> str:
        return f"{self.function}({'x, y, ' * (self.library == 'glmnet')}{self.keywords})"


def scikit_learn(fit: Fit) -> Convention | None:
    """None where it has no estimator with this objective."""
    spec = fit.spec
    lam, alpha = spec.lam, spec.alpha
    strength, l1_ratio = lam * (2 - alpha), alpha / (2 - alpha)
    arguments: Arguments
    if spec.kind.loss == "logistic":
        function, arguments = "LogisticRegression", {"C": 1 / strength if lam else math.inf}
        if lam and alpha:
            arguments |= {"l1_ratio": l1_ratio, "solver": "saga"}
    elif spec.model in ("lad", "quantile") and (alpha == 1 or not lam):
        function = "QuantileRegressor"
        arguments = {"quantile": 0.5 if spec.model == "lad" else spec.tau, "alpha": lam / (2 * _total(fit))}
    elif spec.kind.loss != "squared":
        return None
    elif not lam:
        function, arguments = "LinearRegression", {}
    elif alpha == 0:
        function, arguments = "Ridge", {"alpha": lam}
    elif alpha == 1:
        function, arguments = "Lasso", {"alpha": lam / (2 * _total(fit))}
    else:
        function, arguments = "ElasticNet", {"alpha": strength / (2 * _total(fit)), "l1_ratio": l1_ratio}
    return Convention(
        "scikit-learn", function, arguments | ({} if spec.intercept else {"fit_intercept": False})
    )


def glmnet(fit: Fit) -> Convention | None:
    """None where it has no family with this loss."""
    spec = fit.spec
    if spec.kind.loss == "logistic":
        family, l1, l2 = "binomial" if fit.n_classes == 2 else "multinomial", spec.alpha, 2 * (1 - spec.alpha)
    elif spec.kind.loss == "squared":
        # glmnet divides y and λ by y's spread, which leaves the L1 part as it was and weakens the L2 part.
        mean, variance = remembered(fit.solver, "moments", lambda: target_moments(fit.solver.problem))
        spread = math.sqrt(variance if spec.intercept else variance + mean**2) or 1.0
        family, l1, l2 = "gaussian", spec.alpha / 2, (1 - spec.alpha) * spread
    else:
        return None
    arguments: Arguments = {
        "family": family,
        "alpha": l1 / (l1 + l2),
        "lambda": spec.lam * (l1 + l2) / _total(fit),
        "standardize": False,
    }
    return Convention("glmnet", "glmnet", arguments | ({} if spec.intercept else {"intercept": False}))


LIBRARIES = {"scikit-learn": scikit_learn, "glmnet": glmnet}


def conventions(fit: Fit) -> list[Convention]:
    return [found for convert in LIBRARIES.values() if (found := convert(fit))]


def ready_to_copy(convention: Convention, fit: Fit) -> str:
    """The call, with a comment that says what it must be given."""
    if not fit.spec.standardize:
        given = "the terms in their own units"
    elif fit.terms.pixels:
        given = "standardised terms (divisor N), the pixels all divided by the root of their mean variance"
    else:
        given = "standardised terms (divisor N)"
    return f"{convention.text}  # on {given}{', with the row weights' * bool(fit.spec.weights)}"


def _total(fit: Fit) -> float:
    weights = fit.solver.problem.weights
    if weights is None:
        return float(fit.rows.count)
    return remembered(fit.solver, "total weight", lambda: float(weights.sum(where=fit.rows.mask)))


def _literal(value: float | str | bool, in_r: bool) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, bool):
        return str(value).upper() if in_r else str(value)
    return 'float("inf")' if value == math.inf else repr(float(value))
