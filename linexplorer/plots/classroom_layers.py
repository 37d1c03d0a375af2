"""What teaching adds to the main plot: earlier draws, residuals, the user's own line, and the geometry."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Guess
from linexplorer.analysis.draws import earlier_fits
from linexplorer.analysis.geometry import boundary_of, has_plane
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.row_values import fitted
from linexplorer.analysis.your_line import contest, guess_of, guessed
from linexplorer.feedback import Progress
from linexplorer.plots import regions
from linexplorer.plots.fit_layers import fit_curves
from linexplorer.plots.frame import Frame, Pen
from linexplorer.plots.geometry_layers import geometry_layers, geometry_notes, measured_points
from linexplorer.plots.guess_layers import guess_layers, guess_notes, guess_shading
from linexplorer.plots.plot import Area, Colour, Layer, Squares
from linexplorer.plots.residual_marks import MOST_RESIDUALS, residual_layer

_BEST = Pen("alternate", "dashed", 2.0, "Best straight fit")


@dataclass
class Additions:
    behind: list[Layer] = field(default_factory=list)
    """The points."""
    in_front: list[Layer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def classroom_layers(results: Results, frame: Frame, cache: Cache, progress: Progress) -> Additions:
    document, fit = results.document, results.fit
    display, guess = document.display, guess_of(document, results.table)
    added = Additions()
    colours = regions.class_colours(fit) if fit is not None and fit.n_classes == 2 else (0, 1)
    if fit is not None and not display.hide_fit:
        faint = Pen("muted" if fit.n_classes else "fit", width=1.4, label="Earlier draws", opacity=0.4)
        for earlier in earlier_fits(results, cache, progress):
            key = ("earlier", earlier.solution, frame.view, frame.x.axis, frame.y.axis)
            added.behind += cache.get(key, partial(fit_curves, earlier, results, frame, faint, progress))
    if guess is not None:
        _add_guess(added, guess, results, frame, colours, cache, progress)
    if display.residuals != "none" and not document.class_:
        if results.rows.shown.count > MOST_RESIDUALS:
            added.notes.append(f"Residuals are drawn for up to {MOST_RESIDUALS:,} rows")
        else:
            added.behind += _residuals(guess, results, frame, progress)
    if display.geometry and has_plane(document, results.table):
        boundary = boundary_of(results)
        added.notes += geometry_notes(boundary, results) if boundary or fit else ()
        for layer in geometry_layers(boundary, results, frame, colours[1]) if boundary else ():
            (added.behind if isinstance(layer, Area | Squares) else added.in_front).append(layer)
    return added


def _add_guess(
    added: Additions,
    guess: Guess,
    results: Results,
    frame: Frame,
    colours: tuple[Colour, ...],
    cache: Cache,
    progress: Progress,
) -> None:
    document, fit = results.document, results.fit
    display, match = document.display, contest(results, cache, progress)
    if len(guess.weights) == 2 and display.shading and (display.hide_fit or fit is None):
        added.behind.append(guess_shading(guess, frame, colours))
    if match and fit and not display.hide_fit and not _is_best(fit, match.best):
        added.in_front += fit_curves(match.best, results, frame, _BEST, progress)
    boundary = boundary_of(results) if display.geometry else None
    feet = (
        [boundary.nearest_to(point) for point in measured_points(results)]
        if boundary and boundary.exists
        else []
    )
    added.in_front += guess_layers(guess, document, frame, feet)
    added.notes += guess_notes(guess, document, match)
    if fit is not None and fit.n_classes > 2:
        added.notes.append("One boundary parts two classes: choose a Positive class to have it scored")


def _is_best(fit: Fit, best: Fit) -> bool:
    spec = fit.spec
    plain = spec.intercept and not spec.penalised and spec.threshold == 0.5
    return plain and spec.model == best.spec.model and fit.terms.names == best.terms.names


def _residuals(guess: Guess | None, results: Results, frame: Frame, progress: Progress) -> Iterator[Layer]:
    """From the user's line where there is one."""
    display, fit = results.document.display, results.fit
    rows = np.flatnonzero(results.rows.kept.mask)
    colour: Colour
    if guess is not None:
        values, colour = guessed(guess, results)[rows], "accent"
    elif fit is None or display.hide_fit:
        return
    elif fit.with_flagged is not None and display.lines == "with":
        rows = np.flatnonzero(results.rows.training.mask)
        values, colour = fitted(fit.with_flagged, rows, progress), "alternate"
    else:
        values, colour = fitted(fit, rows, progress), "fit"
    yield residual_layer(frame, rows, values, colour, display.residuals == "squares")
