"""Document → Results."""

from dataclasses import replace

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.fitting import fit_label, fit_rows, score_on
from linexplorer.analysis.notices import fit_notices, table_notices
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.rows import Subset, row_states
from linexplorer.analysis.spec import FitSpec, Variables
from linexplorer.analysis.terms import categorical
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import few_values
from linexplorer.data.shaped import shaped
from linexplorer.engine.solution import LinearSolution
from linexplorer.feedback import Notice, Progress, UserError, unwatched

MOST_GROUPS = 30


def analyse(
    dataset: Dataset, document: Document, cache: Cache | None = None, progress: Progress = unwatched
) -> Results:
    """Raises UserError for a bad formula or filter. A fit that cannot be made is a `failure` in the results."""
    cache = cache or Cache()
    return with_fits(unfitted(dataset, document, cache), cache, progress)


def unfitted(dataset: Dataset, document: Document, cache: Cache) -> Results:
    """The table and its rows' states: enough to draw the points."""
    table = cache.get(("shaped", dataset, document.shaping), lambda: shaped(dataset, document.shaping))
    return Results(
        document, table, row_states(table, document, cache), notices=table_notices(table, document)
    )


def with_fits(results: Results, cache: Cache, progress: Progress = unwatched) -> Results:
    document = results.document
    try:
        fits = [_active_fit(results, cache, progress)]
    except UserError as error:
        return replace(results, failure=str(error))
    notices = [*fit_notices(fits[0], results, cache), *results.notices]
    for spec in document.fits[1:]:
        try:
            fits.append(_scored_fit(results, spec, results.rows.kept, cache, progress))
        except UserError as error:
            notices.append(Notice("overlay", f"{fit_label(spec)} is not shown. {error}"))
    groups = _group_fits(results, notices, cache, progress) if document.display.by_group else ()
    return replace(results, fits=tuple(fits), groups=groups, notices=tuple(notices))


def with_guides(results: Results, cache: Cache, progress: Progress = unwatched) -> Results:
    """Adds what only a picture or a slider needs: λ's range, and the widest margin."""
    fit = results.fit
    if fit is None or not fit.spec.kind.linear:
        return results
    settings = replace(fit.spec.settings, lam=0.0)
    span = cache.get(("range", fit.solver, settings), lambda: fit.solver.lambda_range(settings, progress))
    return replace(results, lambda_range=span, margin=_margin(fit, cache, progress))


def _margin(fit: Fit, cache: Cache, progress: Progress) -> LinearSolution | None:
    if fit.n_classes != 2 or len(fit.terms.columns) > 2 or fit.linear is None:
        return None
    if not fit.spec.penalised and fit.spec.kind.loss == "logistic":
        return fit.linear if fit.linear.separation == "complete" else None
    from linexplorer.engine.separability import widest_margin

    return cache.get(("margin", fit.solver), lambda: widest_margin(fit.solver.problem, progress))


def _active_fit(results: Results, cache: Cache, progress: Progress) -> Fit:
    document, rows = results.document, results.rows
    fit = _scored_fit(results, document.fit, rows.kept, cache, progress)
    if rows.kept.count == rows.training.count:
        return fit
    other = _scored_fit(results, document.fit, rows.training, cache, progress)
    other = replace(other, scores={**other.scores, "kept": score_on(other, rows.kept, cache, progress)})
    return replace(
        fit, with_flagged=other, scores={**fit.scores, "all": score_on(fit, rows.training, cache, progress)}
    )


def _scored_fit(results: Results, spec: FitSpec, offered: Subset, cache: Cache, progress: Progress) -> Fit:
    """With its inference, and its scores on any held-out sets."""
    fit = fit_rows(
        results.table, spec, results.document.variables(spec), offered, cache, progress, infer=True
    )
    sets, flagged = results.rows.sets, results.rows.flagged
    if sets is None:
        return fit
    held_out = cache.get(
        ("held out", sets, flagged),
        lambda: {
            name: Subset(mask & ~flagged.mask)
            for name, mask in (("validation", sets.validation & ~sets.fitted), ("test", sets.test))
        },
    )
    scores = {name: score_on(fit, rows, cache, progress) for name, rows in held_out.items() if rows.count}
    return replace(fit, scores=scores)


def _group_fits(results: Results, notices: list[Notice], cache: Cache, progress: Progress) -> tuple[Fit, ...]:
    document, kept = results.document, results.rows.kept
    name = document.display.colour
    if not name or name == document.class_:
        return ()
    if few_values(results.table[name], MOST_GROUPS) is None:
        notices.append(
            Notice("groups", f"“{name}” has more than {MOST_GROUPS} values, too many to fit one by one.")
        )
        return ()
    column = categorical(results.table[name], cache)
    whole = document.variables()
    variables = Variables(
        whole.target, tuple(other for other in whole.predictors if other != name), whole.classify
    )
    spec: FitSpec = document.fit
    groups = cache.get(
        ("groups", column, kept),
        lambda: [Subset(kept.mask & (column.values == code)) for code in range(len(column.levels))],
    )
    fits, refused = [], []
    for code, (level, rows) in enumerate(zip(column.levels, groups, strict=True)):
        try:
            if rows.count:
                fits.append(
                    replace(
                        fit_rows(results.table, spec, variables, rows, cache, progress, infer=True),
                        label=level,
                        group=code,
                    )
                )
        except UserError as error:
            refused.append(f"{level}: {error}")
    if refused:
        notices.append(Notice("groups", f"{len(refused)} of the groups could not be fitted.", tuple(refused)))
    return tuple(fits)
