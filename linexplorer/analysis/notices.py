"""What the user should know about a table or a fit, each with its remedy."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.formatting import counted, listed
from linexplorer.analysis.results import EditNotice, Fit, Results
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import few_values
from linexplorer.feedback import Notice

MOST_LISTED_ROWS = 200
SMALL_LAMBDA = 0.1


def table_notices(table: Dataset, document: Document) -> tuple[Notice, ...]:
    notices: list[Notice] = []
    for notice in table.origin.notices:
        if notice.code != "totals-row":
            notices.append(notice)
        elif not document.filter.keep_totals:
            notices.append(
                EditNotice(notice.code, notice.message, notice.details, "Restore", _restore_totals)
            )
    return tuple(notices)


def fit_notices(fit: Fit, results: Results, cache: Cache) -> Iterator[Notice]:
    yield from _solution_notices(fit)
    if fit.with_flagged:
        own = set(_solution_notices(fit))
        for notice in _solution_notices(fit.with_flagged):
            if notice not in own:
                yield Notice(notice.code, f"With the flagged rows: {notice.message}")
    if fit.rows.count < fit.offered.count:
        noun = "training row" if results.rows.sets else "row"
        yield cache.get(("missing", fit.solver), lambda: _missing_rows(fit, results.table, noun))
    if not fit.n_classes and cache.get(
        ("classlike", fit.target), lambda: _could_be_classes(fit.target.column)
    ):
        name, table = fit.target.name, results.table
        message = f"“{name}” has only a few whole values. They are fitted as numbers."
        yield EditNotice(
            "few-values",
            message,
            (),
            "Treat them as classes",
            lambda document: edits.set_class(document, table, name),
        )


def _restore_totals(document: Document) -> Document:
    return replace(document, filter=replace(document.filter, keep_totals=True))


def _solution_notices(fit: Fit) -> Iterator[Notice]:
    if not fit.solution.converged:
        yield Notice("not-converged", "The fit has not converged, so its numbers are approximate.")
    linear = fit.linear
    if linear is None:
        return
    if linear.constant:
        names = [fit.terms.names[term] for term in linear.constant]
        verb = "is constant among the fitted rows, so its" if len(names) == 1 else "are constant, so their"
        yield Notice("constant", f"{listed(names, 3)} {verb} weight is 0.", tuple(names[3:] and names))
    if linear.dependent and not fit.spec.penalised:
        names = [fit.terms.names[term] for term in linear.dependent]
        verb = "depends exactly on the other terms" if len(names) == 1 else "depend exactly on one another"
        message = f"{listed(names)} {verb}. The smallest weights that fit are shown, without standard errors."
        yield Notice("collinear", message, tuple(names[6:] and names))
    if linear.separation != "none":
        message = {
            "complete": "The classes are completely separable, so no finite fit is best without a penalty. "
            "The widest-margin boundary is shown, without probabilities or standard errors.",
            "partial": "The classes are partly separable, so some weights grow without limit unless penalised. "
            "There are no standard errors.",
        }[linear.separation]
        yield EditNotice(
            "separation",
            message,
            (),
            f"Use λ = {SMALL_LAMBDA}",
            lambda document: edits.set_fit(document, lam=SMALL_LAMBDA),
        )
    if fit.spec.penalised and fit.spec.keep is not None:
        message = (
            "The same rows chose these terms and fitted them, so p-values would be too small. None is shown."
        )
        yield EditNotice(
            "selected",
            message,
            (),
            "Back to the penalised fit",
            lambda document: edits.set_fit(document, keep=None),
        )


def _missing_rows(fit: Fit, table: Dataset, noun: str) -> Notice:
    lost = fit.offered.mask & ~fit.rows.mask
    used = (fit.target.column, *fit.terms.columns)
    gaps = {column.name: column.unusable for column in used if column.unusable is not None}
    if (weights := fit.solver.problem.weights) is not None:
        gaps[table[fit.spec.weights].name] = ~(np.isfinite(weights) & (weights > 0))
    gaps = {name: mask for name, mask in gaps.items() if (mask & lost).any()}
    count = fit.offered.count - fit.rows.count
    details = [
        f"Row {row + 1:,}: {listed([name for name, mask in gaps.items() if mask[row]])}"
        for row in np.flatnonzero(lost)[:MOST_LISTED_ROWS]
    ]
    if count > len(details):
        details.append(f"… and {count - len(details):,} more")
    fault = "a missing or infinite value" + (", or a weight of 0," if fit.spec.weights in gaps else "")
    verb = "is" if count == 1 else "are"
    message = f"{counted(count, noun)} with {fault} in {listed(list(gaps), 3)} {verb} left out."
    return Notice("missing-rows", message, tuple(details))


def _could_be_classes(column: Column) -> bool:
    count = few_values(column, 10) if column.kind == "number" else None
    if count is None or count < 2 or len(column.values) < 4 * count:
        return False
    values = column.values[np.isfinite(column.values)]
    return bool((values == np.round(values)).all())
