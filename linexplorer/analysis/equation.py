"""A fit in one line of words and numbers."""

from collections.abc import Callable

import numpy as np

from linexplorer.analysis.formatting import counted, readable
from linexplorer.analysis.results import Fit
from linexplorer.analysis.statistics import HEADLINE, statistic
from linexplorer.engine.solution import Metrics


def equation(fit: Fit, most_terms: int = 4) -> str:
    linear = fit.linear
    if linear is None:
        return f"{fit.target.name} by {fit.label[0].lower()}{fit.label[1:]}"
    if fit.n_classes > 2:
        size = counted(len(fit.terms.names), "term")
        return f"{fit.target.name}: {fit.n_classes} classes, each with a linear score of {size}"
    weights = linear.weights[0]
    used = np.flatnonzero(weights)
    # The first is the one on the x axis. After it come those that move the fit most.
    effects = np.abs(weights * linear.deviations)[used[1:]]
    shown = np.sort([*used[:1], *used[1:][np.argsort(-effects, kind="stable")]][:most_terms])
    terms = [(weights[term], _with_unit(fit, term)) for term in shown]
    text = f"{left_side(fit)} = {linear_sum(linear.intercepts[0], terms)}"
    return text + (f" + … ({len(used) - most_terms:,} more)" if len(used) > most_terms else "")


def _with_unit(fit: Fit, term: int) -> str:
    (source, _), *others = fit.terms.design.terms[term]
    is_date = fit.terms.columns[source].kind == "date" and not others
    return fit.terms.names[term] + " (days since 1970)" * is_date


def left_side(fit: Fit) -> str:
    """What b + wᵀx stands for, in a regression or with two classes."""
    if not fit.n_classes:
        return fit.target.name
    return f"{'log-odds' if fit.solution.has_probabilities else 'score'}({class_name(fit, 1)})"


def class_name(fit: Fit, place: int) -> str:
    """A label such as 1 or Y says little without its column."""
    label = fit.target.classes[place]
    return f"{fit.target.name} = {label}" if len(label) < 4 else label


def linear_sum(
    intercept: float,
    terms: list[tuple[float, str]],
    number: Callable[[float], str] = readable,
    times: str = " × ",
    minus: str = "−",
) -> str:
    parts = [(intercept, "")] if intercept or not terms else []
    parts += [(weight, times + name) for weight, name in terms]
    text = "".join(f" {minus if value < 0 else '+'} {number(abs(value))}{name}" for value, name in parts)
    return text[3:] if parts[0][0] >= 0 else minus + text[3:]


def headline(fit: Fit, metrics: Metrics | None = None) -> str:
    """Such as "RMSE 54,861   R² 0.529"."""
    metrics = fit.metrics if metrics is None else metrics
    shown = [(statistic(name, fit), metrics[name]) for name in HEADLINE if name in metrics]
    return "   ".join(f"{figure.title} {figure.text(value)}" for figure, value in shown)
