"""The plot on the canvas: the rows on the chosen axes, with every fit that can be drawn there."""

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.results import Results
from linexplorer.analysis.row_values import robust_weights
from linexplorer.analysis.target import MOST_CLASSES
from linexplorer.feedback import Progress, unwatched
from linexplorer.plots.annotations import fit_notes, point_labels, slice_note, undrawable
from linexplorer.plots.cloud import look_of
from linexplorer.plots.fit_layers import fit_layers
from linexplorer.plots.frame import Frame
from linexplorer.plots.framing import frame_of
from linexplorer.plots.marginals import marginals
from linexplorer.plots.plot import (
    Area,
    Axis,
    Layer,
    Plot,
    Points,
    Shading,
    View,
)
from linexplorer.plots.projections import PROJECTIONS


def main_plot(
    results: Results, cache: Cache | None = None, view: View | None = None, progress: Progress = unwatched
) -> Plot:
    """Curves and shading cover `view`, or the data where there is none."""
    cache = cache or Cache()
    document, fit = results.document, results.fit
    display = document.display
    if not document.x or not document.y or _has_too_many_classes(results):
        return Plot(Axis(visible=False), Axis(visible=False), message=results.failure)
    if fit is not None and display.picture != "slice" and PROJECTIONS[display.picture].applies(fit):
        return PROJECTIONS[display.picture].draw(results, fit, cache, progress)
    frame = frame_of(results, cache, view)
    cloud = _cloud(results, frame, cache)
    behind: list[Layer] = []
    in_front: list[Layer] = []
    notes = []
    if fit is not None and not display.hide_fit:
        for layer in fit_layers(results, frame, progress):
            (behind if isinstance(layer, Shading | Area) else in_front).append(layer)
        on_axes = {document.x, document.y, *([display.colour] if results.groups else [])}
        notes = [*fit_notes(results), *slice_note(fit, on_axes)]
        if cloud.opacity is not None:
            notes[1] += "   Fainter points count less"
    if document.guess or document.recipe or display.geometry or display.residuals != "none":
        from linexplorer.plots.classroom_layers import classroom_layers

        added = classroom_layers(results, frame, cache, progress)
        behind, in_front, notes = behind + added.behind, in_front + added.in_front, notes + added.notes
    message = results.failure
    if message and results.table.n_rows == document.shaping.added_rows:
        # A canvas that is being painted has no fit at first, and the reason must not cover the points.
        hint = message if results.rows.shown.count > 1 else "With Paint, a click or a drag adds points"
        message, notes = "", notes or ["No fit yet", hint]
    if display.marginals:
        behind += cache.get(
            ("marginals", frame.x, frame.y, results.rows.shown), lambda: list(marginals(results, frame))
        )
    if display.label:
        column = results.table[display.label]
        in_front.append(
            cache.get(("labels", cloud, column, frame.view), lambda: point_labels(results, cloud, frame))
        )
    if display.log_x or display.log_y:
        notes.append(
            cache.get(
                ("undrawable", frame.x, frame.y, results.rows.shown), lambda: undrawable(frame, results)
            )
        )
    return Plot(
        frame.x.axis,
        frame.y.axis,
        (*behind, cloud, *in_front),
        notes=tuple(filter(None, notes)),
        equal_scales=display.equal_scales,
        message=message,
    )


def _has_too_many_classes(results: Results) -> bool:
    name = results.document.class_
    return results.fit is None and bool(name) and len(results.table[name].levels) > MOST_CLASSES


def _cloud(results: Results, frame: Frame, cache: Cache) -> Points:
    look, fit = look_of(results, cache), results.fit
    x, y = frame.x.positions, frame.y.positions
    if (
        fit is None
        or results.document.display.hide_fit
        or fit.solver.robust_weights(fit.solution, slice(0, 1)) is None
    ):
        return cache.get(("cloud", frame.x, frame.y, look), lambda: look.points(x, y))
    return cache.get(
        ("cloud", frame.x, frame.y, look, fit.solution),
        lambda: look.points(x, y, 0.4 + 0.6 * np.nan_to_num(robust_weights(fit), nan=1.0)),
    )
