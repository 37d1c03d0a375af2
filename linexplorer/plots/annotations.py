"""The words on the main plot."""

from collections.abc import Iterator

import numpy as np

from linexplorer.analysis.equation import equation, headline
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.results import Fit, Results
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import Labels, Points

_LONGEST_EQUATION = 110
MOST_LABELS = 400


def fit_notes(results: Results) -> Iterator[str]:
    fit = results.fit
    if fit is None:
        return
    if fit.with_flagged is not None and results.document.display.lines == "with":
        fit = fit.with_flagged
    shortening = (equation(fit, most_terms) for most_terms in (4, 3, 2))
    yield next((text for text in shortening if len(text) <= _LONGEST_EQUATION), equation(fit, 1))
    scores = [
        headline(fit),
        *(
            f"{name.capitalize()}: {headline(fit, fit.scores[name])}"
            for name in ("validation", "test")
            if name in fit.scores
        ),
    ]
    yield "   |   ".join(scores)


def slice_note(fit: Fit, on_axes: set[str]) -> Iterator[str]:
    others = [column for column in fit.terms.columns if column.name not in on_axes]
    if not others:
        return
    numbers = [column.name for column in others if column.is_numeric]
    parts = [
        f"{column.name} = {column.levels[int(fit.typical[column.name])]}"
        for column in others
        if not column.is_numeric
    ]
    if len(parts) > 2:
        parts = [f"{len(parts)} categories at their commonest levels"]
    if numbers:
        subject = " and ".join(numbers) if len(numbers) <= 2 else f"the other {len(numbers):,} predictors"
        parts.insert(0, f"{subject} at {'its mean' if len(numbers) == 1 else 'their means'}")
    yield f"A slice, with {' and '.join(parts)}"


def undrawable(frame: Frame, results: Results) -> str:
    """A logarithmic axis must not lose points silently."""
    lost = np.zeros(results.table.n_rows, bool)
    for placed in (frame.x, frame.y):
        if placed.axis.log:
            lost |= placed.positions <= 0
    count = np.count_nonzero(lost & results.rows.shown.mask)
    return f"Not shown on a logarithmic axis: {counted(int(count), 'row')} at or below 0" if count else ""


def point_labels(results: Results, cloud: Points, frame: Frame) -> Labels:
    """Flagged rows first, then those furthest out: where labels collide, the earlier one wins."""
    (left, right), (bottom, top) = frame.view.x, frame.view.y
    x, y = cloud.x, cloud.y
    rows = np.flatnonzero(results.rows.shown.mask & (x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    rank = np.zeros(len(rows))
    for values, placed in ((x[rows], frame.x), (y[rows], frame.y)):
        values = np.log(values) if placed.axis.log else values
        if len(rows) and (deviation := values.std()):
            rank -= ((values - values.mean()) / deviation) ** 2
    rank[results.rows.flagged.mask[rows]] = -np.inf
    first = (
        np.argpartition(rank, MOST_LABELS)[:MOST_LABELS] if len(rows) > MOST_LABELS else np.arange(len(rows))
    )
    rows = rows[first[np.argsort(rank[first], kind="stable")]]
    column = results.table[results.document.display.label]
    return Labels(x[rows], y[rows], tuple(column.text(row) for row in rows.tolist()))
