"""The marker that shows λ, k or the degree on a plot, and can be dragged to change it.

Its layers are the plot's last, from the handle on. The handle's name is the field that it sets.
"""

from dataclasses import replace

import numpy as np

from linexplorer.analysis.formatting import readable
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.terms import MOST_DEGREE
from linexplorer.plots.axes import widened
from linexplorer.plots.plot import Figure, Handle, Labels, Layer, Plot, Rule

LAMBDA_AND_MIX = "lam and l1_ratio"
SETTING_TITLES = {"lam": "λ", "k": "k", "degree": "Degree", LAMBDA_AND_MIX: "λ and Mix"}
_INSET = 0.012
"""A value beyond the axis is shown this far inside its end."""


def marker(plot: Plot, setting: str, spec: FitSpec) -> tuple[Layer, ...]:
    low, high = widened(plot.x, plot.x.span, -_INSET)
    if setting == LAMBDA_AND_MIX:
        return (Handle(setting, min(max(spec.lam, low), high), spec.l1_ratio),)
    value = getattr(spec, setting)
    at, top = min(max(value, low), high), widened(plot.y, plot.y.span, -0.07)[1]
    text = f" {SETTING_TITLES[setting]} = {readable(value, 3)} "
    return (
        Rule("x", at, "accent", 2.0, "solid", handle=setting),
        Labels(np.array([at]), np.array([top]), (text,), "accent"),
    )


def marked(plot: Plot, setting: str, spec: FitSpec) -> Plot:
    return replace(plot, layers=(*plot.layers, *marker(plot, setting, spec)))


def without_marker(figure: Figure) -> tuple[Plot, str] | None:
    """The rest of the plot and the marker's setting, if it has one."""
    if isinstance(figure, Plot):
        for place, layer in enumerate(figure.layers):
            name = (
                layer.handle if isinstance(layer, Rule) else layer.name if isinstance(layer, Handle) else ""
            )
            if name in SETTING_TITLES:
                return replace(figure, layers=figure.layers[:place]), name
    return None


def dragged_to(plot: Plot, setting: str, x: float, y: float) -> dict[str, float]:
    """The fields of the fit for a marker at this place. The left end of λ's axis stands for 0."""
    if setting in ("k", "degree"):
        most = MOST_DEGREE if setting == "degree" else int(widened(plot.x, plot.x.span, -1 / 22)[1] + 0.5)
        return {setting: max(min(round(x), most), 1)}
    at_end = plot.x.span[0] / 1.001 <= x <= widened(plot.x, plot.x.span, -_INSET)[0]
    lam = 0.0 if at_end else float(f"{x:.3g}")
    return {"lam": lam} | ({} if setting == "lam" else {"l1_ratio": round(min(max(y, 0.0), 1.0), 2)})
