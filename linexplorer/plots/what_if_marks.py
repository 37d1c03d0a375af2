"""A what-if on the main plot: its point, its interval and its value."""

from collections.abc import Iterator

import numpy as np

from linexplorer.analysis.formatting import readable
from linexplorer.analysis.what_if import WhatIf, tidy
from linexplorer.data.column import date_text
from linexplorer.plots.axes import Placed
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import Curve, Labels, Layer, Points, PointStyle


def answer_text(answer: WhatIf) -> str:
    """The predicted value, date or class."""
    fit, figures = answer.fit, answer.figures
    if not fit.n_classes:
        return target_text(answer, figures["fitted"])
    return "" if np.isnan(figures["predicted"]) else fit.target.classes[int(figures["predicted"])]


def target_text(answer: WhatIf, value: float) -> str:
    is_date = answer.fit.target.column.kind == "date" and abs(value) < 1e6
    return date_text(round(value * 1440) / 1440) if is_date else readable(value)


def values_at(answer: WhatIf, frame: Frame, x: float, y: float) -> dict[str, float | str]:
    """The values of the predictors on the axes, at a place on the plot."""
    values: dict[str, float | str] = {}
    variables = {variable.name: variable for variable in answer.predictors}
    for placed, position in ((frame.x, x), (frame.y, y)):
        if (variable := variables.get(placed.column.name)) is None:
            continue
        if variable.range is None:
            values[variable.name] = placed.column.levels[int(placed.values_at(np.array([position]))[0])]
        else:
            span = (0.0, position) if placed.axis.log else variable.range
            values[variable.name] = tidy(position, *span, placed.axis.dates)
    return values


def what_if_marks(answer: WhatIf, frame: Frame) -> Iterator[Layer]:
    """Hollow, and labelled so, where it extrapolates."""
    fit, figures = answer.fit, answer.figures
    x, y = _position(answer, frame.x), _position(answer, frame.y)
    text = answer_text(answer)
    if answer.probabilities is not None and text:
        text += f" ({answer.probabilities[int(figures['predicted'])]:.0%})"
    if frame.y.column.name == fit.target.name:
        y = _height(answer)
        interval = next((name for name in ("prediction", "confidence") if f"{name}_lower" in figures), "")
        if interval:
            ends = np.array([figures[f"{interval}_lower"], figures[f"{interval}_upper"]])
            yield Curve(np.array([x, x]), ends, "accent", 2.5)
    at = np.array([x]), np.array([y])
    if np.isfinite(at).all():
        yield Points(*at, (PointStyle("background", "diamond", size=2.0),))
        yield Points(*at, (PointStyle("accent", "diamond", size=1.5, hollow=bool(answer.outside)),))
        on_right = x > sum(frame.view.x) / 2
        text += ", extrapolated" * bool(answer.outside)
        yield Labels(
            *at, (f"{text}   " if on_right else f"   {text}",), "accent", "right" if on_right else "left"
        )


def _position(answer: WhatIf, placed: Placed) -> float:
    value = answer.values.get(placed.column.name, np.nan)
    if not isinstance(value, str):
        return value
    return placed.axis.levels.index(value) if value in placed.axis.levels else np.nan


def _height(answer: WhatIf) -> float:
    if not answer.fit.n_classes:
        return answer.figures["fitted"]
    if answer.probabilities is None:
        return answer.figures["predicted"] if answer.fit.n_classes == 2 else 1.0
    return float(answer.probabilities[1] if answer.fit.n_classes == 2 else answer.probabilities.max())
