"""The comparison of a document's fits, as cells."""

import math
from collections.abc import Sequence

from linexplorer.analysis.comparison import Compared
from linexplorer.analysis.document import Document
from linexplorer.analysis.fitting import fit_label
from linexplorer.analysis.formatting import counted, listed
from linexplorer.analysis.spec import Variables
from linexplorer.analysis.statistics import HEADLINE, Statistic, statistic
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.text_table import figure_cell

DRAW_COLUMN = 0
_TERMS = Statistic("Terms", "The number of terms that have a weight.")
_ROWS = Statistic("Rows", "The rows that every fit of this target can use. Each fit is refitted to them.")
_HELD_OUT = {
    "squared error": Statistic(
        "Held-out RMSE",
        "The RMSE on held-out rows, by the Validation tab's method; lower is better.",
    ),
    "log-loss": Statistic(
        "Held-out log-loss", "The log-loss on held-out rows, by the Validation tab's method; lower is better."
    ),
}
_ERROR = Statistic("± SE", "The standard error of the held-out score, from the spread of the folds.")


def comparison_cells(document: Document, compared: Sequence[Compared]) -> tuple[list[Cell], list[list[Cell]]]:
    """The headings, and a row for each of the document's fits. The least held-out error of a target is stressed."""
    found = {id(one.fit.spec): one for one in compared}
    figures = {id(one): _figures(one) for one in compared}
    order = [_ROWS, _TERMS, *_HELD_OUT.values(), _ERROR]
    present = dict.fromkeys(column for own in figures.values() for column in own)
    columns = sorted(present, key=lambda column: order.index(column) if column in order else len(order))
    rows = []
    for place, spec in enumerate(document.fits):
        one = found.get(id(spec))
        row = [
            Cell("", str(int(spec.drawn)), ticked=spec.drawn) if place else Cell("active", muted=True),
            Cell(fit_label(spec), strong=not place),
        ]
        for column in columns:
            value = figures[id(one)].get(column) if one else None
            peers = [
                figures[id(other)].get(column) for other in compared if one and other.ground is one.ground
            ]
            scores = [peer for peer in peers if peer is not None]
            least = column in _HELD_OUT.values() and len(scores) > 1 and value == min(scores)
            row.append(figure_cell(column, value, strong=least)._replace(tinted=least))
        rows.append([*row, _columns_cell(document.variables(spec))])
    return [Cell("Draw"), Cell("Fit"), *map(_heading, columns), Cell("Columns")], rows


def comparison_note(document: Document, compared: Sequence[Compared]) -> str:
    first = compared[0]
    notes = []
    if first.validation:
        notes.append(f"Held out: {first.ground.plan.title(first.validation.folds).lower()}.")
    if len(document.fits) == 1:
        notes.append("Pin this fit, change the model, and see the two side by side.")
    elif len({one.ground for one in compared}) > 1:
        notes.append("Only fits of the same target share their rows and folds, and can be compared.")
    else:
        notes.append("Every fit has the same rows and folds.")
    if any(one.ground.rows.count < one.fit.rows.count for one in compared):
        notes.append("Rows that some fit cannot use are left out of all.")
    if len({one.fit.spec.weights * one.fit.spec.kind.linear for one in compared}) > 1:
        notes.append("Each fit's scores use its own row weights.")
    if len(compared) < len(document.fits):
        notes.append("A fit without figures could not be made: see the notices.")
    return " ".join(
        dict.fromkeys(filter(None, [*notes, first.ground.plan.note, *(one.problem for one in compared)]))
    )


def _columns_cell(variables: Variables) -> Cell:
    names = variables.predictors
    brief = names[0] if len(names) == 1 else counted(len(names), "column")
    whole = f"{variables.target} on {listed(list(names), 30)}"
    return Cell(f"{variables.target} on {brief}", whole, tip=whole, muted=True)


def _heading(column: Statistic) -> Cell:
    text = column.title if column is _ERROR else column.title.replace(" ", "\n", 1)
    return Cell(text, column.title, number=True, tip=column.meaning)


def _figures(one: Compared) -> dict[Statistic, float]:
    figures: dict[Statistic, float | None] = {_ROWS: one.ground.rows.count, _TERMS: one.terms}
    if found := one.validation:
        score, error = float(found.scores[0]), float(found.errors[0])
        if found.measure == "squared error":
            # In the target's units, like the training and test errors beside it.
            score, error = math.sqrt(score), error / (2 * math.sqrt(score) or 1.0)
        figures |= {_HELD_OUT[found.measure]: score, _ERROR: error}
    for rows, metrics in (("Training", one.training or {}), ("Test", one.test or {})):
        for name in HEADLINE:
            plain = statistic(name, one.fit)
            title = plain.title.lower() if one.fit.n_classes else plain.title
            figures[Statistic(f"{rows} {title}", plain.meaning, plain.form)] = metrics.get(name)
    return {column: value for column, value in figures.items() if value is not None and not math.isnan(value)}
