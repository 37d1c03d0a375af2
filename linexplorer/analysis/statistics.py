"""The figures that describe a fit: their names, meanings and formats, and the tables that hold them."""

import math
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.formatting import readable
from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats


@dataclass(frozen=True)
class Statistic:
    title: str
    meaning: str
    form: str = ""
    """A format specification, where `readable` is not the right one."""

    def text(self, value: float | None) -> str:
        if value is None or math.isnan(value):
            return ""
        if self.form == "p":
            return "< 0.0001" if value < 1e-4 else f"{value:.4f}"
        return (
            format(value, self.form).replace("-", "−") if self.form and abs(value) < 1e4 else readable(value)
        )


STATISTICS = {
    "n": Statistic("Rows", "The number of rows."),
    "rmse": Statistic(
        "RMSE", "The root of the mean squared residual: a typical error, in the target's units."
    ),
    "r2": Statistic("R²", "The share of the target's variance that the fit accounts for.", ".3f"),
    "r2_uncentred": Statistic(
        "R² (uncentred)", "The share of the target's sum of squares about 0 that the fit accounts for.", ".3f"
    ),
    "accuracy": Statistic("Accuracy", "The share of rows whose class is predicted correctly.", ".1%"),
    "log_loss": Statistic("Log-loss", "The mean of −log P(true class); lower is better, and 0 is certainty."),
    "correct": Statistic("Correct", "The number of rows whose class is predicted correctly."),
    "adj_r2": Statistic("Adjusted R²", "R², reduced for the number of terms that were fitted.", ".3f"),
    "pseudo_r2": Statistic(
        "Pseudo-R²", "McFadden's: one minus the log-likelihood over that of a fit without predictors.", ".3f"
    ),
    "residual_se": Statistic("Residual SE", "Like RMSE, but divided by the rows less the coefficients."),
    "risk": Statistic("Risk", "The mean squared residual."),
    "sse": Statistic("Sum of squares", "The sum of the squared residuals."),
    "f": Statistic("F", "How much better the fit is than one without predictors, against its noise."),
    "f_p_value": Statistic("p of F", "The chance of so large an F if no predictor mattered.", "p"),
    "log_likelihood": Statistic("Log-likelihood", "The logarithm of the data's probability under the fit."),
    "aic": Statistic("AIC", "Akaike's criterion, for comparing fits to the same rows; lower is better."),
    "bic": Statistic("BIC", "Like AIC, with a higher price for each term; lower is better."),
    "estimate": Statistic("Estimate", "The coefficient, in the data's own units."),
    "std_error": Statistic("Std. error", "How much the estimate would vary from sample to sample."),
    "lower": Statistic("95% from", "The lower end of the 95% confidence interval."),
    "upper": Statistic("95% to", "The upper end of the 95% confidence interval."),
    "t": Statistic("t", "The estimate over its standard error.", ".2f"),
    "z": Statistic("z", "The estimate over its standard error.", ".2f"),
    "p_value": Statistic(
        "p", "The chance of an estimate this far from 0 if the true coefficient were 0.", "p"
    ),
    "standardised": Statistic(
        "Standardised",
        "The effect of one standard deviation of the term; in regression, in the target's standard deviations.",
    ),
    "odds_ratio": Statistic("Odds ratio", "What one more unit of the term multiplies the odds by."),
    "vif": Statistic(
        "VIF", "How many times the other terms inflate this estimate's variance; above 10 is much.", ".2f"
    ),
}
HEADLINE = ("rmse", "r2", "accuracy", "log_loss")


def statistic(name: str, fit: Fit) -> Statistic:
    return STATISTICS["r2_uncentred" if name == "r2" and not fit.solver.problem.intercept else name]


def figures(fit: Fit) -> dict[str, float]:
    """Every summary figure of a fit, in the order of `STATISTICS`."""
    known = {"n": fit.rows.count, **fit.metrics, **(fit.inference.summary if fit.inference else {})}
    return {name: known[name] for name in STATISTICS if name in known}


@dataclass(frozen=True, eq=False)
class CoefficientTable:
    terms: tuple[str, ...]
    classes: tuple[str, ...]
    """Each row's class, where there are three or more."""
    columns: dict[str, Floats]
    """By their names in `STATISTICS`. NaN is a blank."""


def coefficient_table(fit: Fit, inflation: Floats | None = None) -> CoefficientTable | None:
    """One row for the intercept and each term, class by class. None for a model that has no coefficients."""
    linear = fit.linear
    if linear is None:
        return None
    estimates = np.column_stack([linear.intercepts, linear.weights])
    columns = {"estimate": estimates}
    if inference := fit.inference:
        test = "t" if math.isfinite(inference.df) else "z"
        columns |= {"std_error": inference.std_errors, "lower": inference.lower, "upper": inference.upper}
        columns |= {test: inference.statistics, "p_value": inference.p_values}
    columns["standardised"] = (
        estimates * np.append(np.nan, linear.deviations) / (fit.target_deviation or np.nan)
    )
    if fit.n_classes == 2 and linear.has_probabilities:
        with np.errstate(over="ignore"):
            columns["odds_ratio"] = np.exp(estimates)
    if inflation is not None:
        columns["vif"] = np.broadcast_to(np.append(np.nan, inflation), estimates.shape)
    first = 0 if fit.solver.problem.intercept else 1
    terms = ("intercept", *fit.terms.names)[first:]
    classes = tuple(label for label in fit.target.classes for _ in terms) if fit.n_classes > 2 else ()
    return CoefficientTable(
        terms * len(estimates), classes, {name: values[:, first:].ravel() for name, values in columns.items()}
    )
