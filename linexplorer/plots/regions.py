"""A classifier on two axes: shaded regions, the boundaries between them, and the margin."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from contourpy import LineType, contour_generator

from linexplorer.analysis.results import Fit
from linexplorer.analysis.target import REST
from linexplorer.arrays import Floats, Ints
from linexplorer.engine.solution import LinearSolution, Solution
from linexplorer.feedback import Progress
from linexplorer.plots.axes import spread
from linexplorer.plots.frame import Frame, Pen
from linexplorer.plots.lines import curve
from linexplorer.plots.plot import Colour, Curve, Shading

_BEYOND = 0.15
_GRID = 200
_GRID_CELLS = 8_000_000
"""Grid points times terms: the grid coarsens, rather than slow a drag."""
_FAINTEST, _STRONGEST = 0.03, 0.22

Scorer = Callable[[Floats, Floats], Floats]
"""(x, y) → class scores of shape (classes, points)."""


@dataclass(frozen=True, eq=False)
class Field:
    """Class scores over a grid."""

    fit: Fit
    solution: Solution
    x: Floats
    y: Floats
    scores: Floats
    """Shape (classes, y, x)."""
    scorer: Scorer

    def winners(self) -> Ints:
        return np.asarray(
            (self.scores[1] >= self.scores[0]).view(np.int8)
            if len(self.scores) == 2
            else self.scores.argmax(axis=0)
        )


def class_colours(fit: Fit) -> tuple[Colour, ...]:
    return tuple("muted" if code == REST else code for code in fit.target.codes)


def field_of(fit: Fit, frame: Frame, progress: Progress, solution: Solution | None = None) -> Field:
    solution = solution or fit.solution

    def evaluate(x: Floats, y: Floats) -> Floats:
        return solution.predict(frame.design(fit, x, y), progress=progress).T

    side = _GRID
    if (
        isinstance(solution, LinearSolution)
        and {frame.x.column.name, frame.y.column.name} <= fit.terms.plain.keys()
    ):
        scorer = _flat(evaluate, frame)
    else:
        scorer, side = evaluate, int(np.clip(np.sqrt(_GRID_CELLS / len(fit.terms.names)), 40, _GRID))
    x, y = (
        spread(frame.x.axis, frame.x_span(_BEYOND), side),
        spread(frame.y.axis, frame.y_span(_BEYOND), side),
    )
    with np.errstate(over="ignore", invalid="ignore"):
        scores = np.ascontiguousarray(scorer(np.tile(x, side), np.repeat(y, side)))
    return Field(fit, solution, x, y, scores.reshape(-1, side, side), scorer)


def _flat(evaluate: Scorer, frame: Frame) -> Scorer:
    """Scores that are linear in both axes follow from three points, however many other terms there are."""
    (left, right), (bottom, top) = frame.view.x, frame.view.y
    corner, across, up = evaluate(np.array([left, right, left]), np.array([bottom, bottom, top])).T[
        :, :, None
    ]
    per_x, per_y = (across - corner) / (right - left), (up - corner) / (top - bottom)
    return lambda x, y: corner + per_x * (x - left) + per_y * (y - bottom)


def shading(field: Field) -> Shading:
    """Deeper where the predicted class is surer."""
    scores, solution = field.scores, field.solution
    classes = len(scores)
    if not solution.has_probabilities:
        sureness = np.full(scores.shape[1:], 0.4)
    elif isinstance(solution, LinearSolution) and classes == 2:
        sureness = np.tanh(np.abs(scores[1] + solution.cut) / 2)  # which is 2P − 1
    else:
        with np.errstate(invalid="ignore"):  # far out, every class may score −∞
            chance = 1 / np.exp(scores - scores.max(axis=0)).sum(axis=0)
        sureness = np.nan_to_num((chance - 1 / classes) / (1 - 1 / classes))
    spans = (float(field.x[0]), float(field.x[-1])), (float(field.y[0]), float(field.y[-1]))
    return Shading(
        *spans, class_colours(field.fit), field.winners(), _FAINTEST + (_STRONGEST - _FAINTEST) * sureness
    )


def boundaries(field: Field, pen: Pen) -> Curve:
    scores = field.scores
    if field.fit.spec.model == "knn":
        winners = field.winners()
        pieces = [_contour(field, (winners == place) - 0.5) for place in np.unique(winners)[:-1]]
        pen = replace(pen, width=min(pen.width, 1.8), dash="solid")  # too jagged for dashes
    elif len(scores) == 2:
        pieces = [_contour(field, scores[1] - scores[0])]
    else:
        pieces = [_where_on_top(field, first, second) for first, second in _neighbours(field.winners())]
    x, y = np.concatenate([np.empty((0, 2)), *pieces]).T
    return curve(x, y, pen)


def margins(field: Field, with_middle: bool) -> Iterator[Curve]:
    """The lines through the nearest rows of a widest-margin solution, which score ±1."""
    x, y = np.concatenate([_contour(field, field.scores[1] - level) for level in (-1, 1)]).T
    yield Curve(x, y, "muted", 1.2, "dashed", label="Widest margin")
    if with_middle:
        yield boundaries(field, Pen("muted", "dotted", 1.2))


def _contour(field: Field, values: Floats) -> Floats:
    """Where the values are 0, as vertices of shape (n, 2), with NaN after each line."""
    [lines] = contour_generator(field.x, field.y, values, line_type=LineType.ChunkCombinedNan).lines(0.0)[0]
    return np.empty((0, 2)) if lines is None else np.vstack([lines, [np.nan, np.nan]])


def _neighbours(winners: Ints) -> set[tuple[int, int]]:
    pairs = set()
    for first, second in ((winners[1:], winners[:-1]), (winners[:, 1:], winners[:, :-1])):
        differ = first != second
        pairs |= set(
            zip(
                np.minimum(first, second)[differ].tolist(),
                np.maximum(first, second)[differ].tolist(),
                strict=True,
            )
        )
    return pairs


def _where_on_top(field: Field, first: int, second: int) -> Floats:
    """The tie between two classes, cut off exactly where a third overtakes them."""
    tie = _contour(field, field.scores[first] - field.scores[second])
    drawn = np.isfinite(tie[:, 0])
    if not drawn.any():
        return tie
    scores = np.full((len(field.scores), len(tie)), np.nan)
    scores[:, drawn] = field.scorer(*tie[drawn].T)
    leads = np.delete(np.maximum(scores[first], scores[second]) - scores, [first, second], axis=0)
    inside = (leads >= 0).all(axis=0)
    cut = np.where(inside[:, None], tie, np.nan)
    ends = np.flatnonzero((inside[:-1] != inside[1:]) & drawn[:-1] & drawn[1:])
    points = []
    for at in ends:
        kept, lost = (at, at + 1) if inside[at] else (at + 1, at)
        behind = leads[:, lost] < 0
        share = (leads[behind, kept] / (leads[behind, kept] - leads[behind, lost])).min()
        points.append(tie[kept] + share * (tie[lost] - tie[kept]))
    return np.insert(cut, ends + 1, np.reshape(points, (-1, 2)), axis=0)
