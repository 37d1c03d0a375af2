"""One imagined row, and what the fit predicts for it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from linexplorer.analysis.predictor import predictions
from linexplorer.analysis.recipe import Variable
from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats
from linexplorer.feedback import Progress, unwatched

Values = Mapping[str, float | str]
"""By predictor: a number, days since 1970-01-01, or a level."""


@dataclass(frozen=True, eq=False)
class WhatIf:
    fit: Fit
    predictors: tuple[Variable, ...]
    values: Values
    """Every predictor's."""
    outside: tuple[str, ...]
    """The predictors whose values lie outside the fitted range."""
    figures: Mapping[str, float]
    """As `predictions` names them."""
    probabilities: Floats | None


def what_if(
    fit: Fit, predictors: tuple[Variable, ...], chosen: Values, progress: Progress = unwatched
) -> WhatIf:
    """A predictor that is not chosen, or whose chosen value no longer suits it, takes its typical value."""
    values: dict[str, float | str] = {}
    sources = dict(fit.typical)
    outside = []
    for variable, column, codes in zip(predictors, fit.terms.columns, fit.terms.levels, strict=True):
        name, value = variable.name, chosen.get(variable.name)
        if variable.range is None:
            if isinstance(value, str) and value in variable.levels:
                sources[name] = codes[variable.levels.index(value)]
            values[name] = column.levels[int(sources[name])]
            continue
        low, high = variable.range
        if not isinstance(value, float):
            value = _rounded(sources[name], low, high, variable.kind == "date")
        values[name] = sources[name] = value
        if not low <= value <= high:
            outside.append(name)
    found = predictions(fit.solution, fit.terms.at(sources), fit, progress)
    chances = found.pop("probabilities", None)
    figures = {name: float(value[0]) for name, value in found.items()}
    return WhatIf(fit, predictors, values, tuple(outside), figures, None if chances is None else chances[0])


def tidy(value: float, low: float, high: float, is_date: bool) -> float:
    """Rounded to about a thousandth of the range, so that the number shown is the one that is used."""
    if not 0 < high - low < math.inf:
        return value
    digits = 3 - math.floor(math.log10(high - low))
    if is_date:
        return float(round(value)) if high - low > 30 else round(value * 86_400) / 86_400
    return float(round(value, digits))


def _rounded(value: float, low: float, high: float, is_date: bool) -> float:
    return min(max(tidy(value, low, high, is_date), low), high)
