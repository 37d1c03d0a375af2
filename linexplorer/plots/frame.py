"""The stretch of the plane that the main plot covers, and a fit evaluated across it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats
from linexplorer.engine.design import Design
from linexplorer.plots.axes import Placed, spread, widened
from linexplorer.plots.plot import Colour, Dash, Span, View

_CURVE_POINTS = 900


@dataclass(frozen=True)
class Pen:
    """How one fit is told from the others."""

    colour: Colour = "fit"
    dash: Dash = "solid"
    width: float = 2.5
    label: str = ""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Frame:
    x: Placed
    y: Placed
    view: View

    def x_span(self, beyond: float) -> Span:
        """Wider than the view, so that a pan finds something drawn until the next plot arrives."""
        return widened(self.x.axis, self.view.x, beyond)

    def y_span(self, beyond: float) -> Span:
        return widened(self.y.axis, self.view.y, beyond)

    @cached_property
    def along_x(self) -> Floats:
        """Where to evaluate a curve. A category gets a separate step at each level."""
        if self.x.codes is None:
            return spread(self.x.axis, self.x_span(1.0), _CURVE_POINTS)
        return (np.arange(len(self.x.codes))[:, None] + [-0.38, 0.38, np.nan]).ravel()

    def design(
        self, fit: Fit, x: Floats, y: Floats | None = None, fixed: Mapping[str, float] | None = None
    ) -> Design:
        """The fit's terms at these places, with the predictors that are on no axis at their typical values."""
        values: dict[str, ArrayLike] = {**fit.typical, **(fixed or {})}
        values[self.x.column.name] = self.x.values_at(np.nan_to_num(x))
        if y is not None:
            values[self.y.column.name] = self.y.values_at(y)
        return fit.terms.at(values)

    def drawable_x(self, fit: Fit) -> Floats:
        """`along_x`, with NaN at the levels that the fit has not seen."""
        if self.x.codes is None:
            return self.along_x
        seen = fit.terms.levels[fit.terms.places[self.x.column.name]]
        return np.where(np.isin(self.x.values_at(np.nan_to_num(self.along_x)), seen), self.along_x, np.nan)
