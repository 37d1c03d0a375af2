"""What validation curves and learning curves share."""

from collections.abc import Iterator

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.plots.axes import span_of
from linexplorer.plots.plot import Area, Axis, Colour

_LOGARITHMIC_FROM = 20
_MOST_RATIO = 1e4


def error_band(x: Floats, scores: Floats, errors: Floats, colour: Colour) -> Iterator[Area]:
    known = np.isfinite(scores) & np.isfinite(errors)
    if known.any():
        x, low, high = x[known], (scores - errors)[known], (scores + errors)[known]
        yield Area(np.append(x, x[::-1]), np.append(low, high[::-1]), colour, 0.16)


def error_axis(measure: str, scores: Floats, errors: Floats, training: Floats) -> Axis:
    """Logarithmic where the held-out error explodes, which would flatten the part that matters."""
    label = "Mean squared error" if measure == "squared error" else measure.capitalize()
    finite, errors = scores[np.isfinite(scores)], np.nan_to_num(errors)
    least = float(finite.min()) if len(finite) else 0.0
    values = np.concatenate([scores + errors, np.maximum(scores - errors, least / 2), training])
    if measure != "error rate" and least > 0 and finite.max() > _LOGARITHMIC_FROM * least:
        return Axis(label, span_of(values.clip(least / 10, least * _MOST_RATIO), log=True), log=True)
    return Axis(label, span_of(values))
