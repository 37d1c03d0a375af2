"""Drawing generated data again, and the fits that earlier draws leave behind."""

from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.analyse import unfitted
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import MOST_EARLIER_DRAWS, Display, Document
from linexplorer.analysis.fitting import fit_rows
from linexplorer.analysis.generating import generate
from linexplorer.analysis.project import Project
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.scenes import with_table
from linexplorer.analysis.table_edits import columns_in_use
from linexplorer.data.rowset import RowSet
from linexplorer.feedback import Progress, UserError

SEEDS = 2**31
_TYPICAL_DRAWS = 16


def draw_again(project: Project) -> Project:
    recipe = project.document.recipe
    assert recipe is not None
    return redraw(
        project, seed=(recipe.seed + 1) % SEEDS, earlier=min(recipe.earlier + 1, MOST_EARLIER_DRAWS)
    )


def forget_draws(document: Document) -> Document:
    return replace(document, recipe=document.recipe and replace(document.recipe, earlier=0))


def redraw(project: Project, **changes: Any) -> Project:
    """New rows from a changed recipe, under the same model. Noise features join the predictors as they come."""
    document, before = project.document, project.dataset
    assert document.recipe is not None
    recipe = replace(document.recipe, **changes)
    table = generate(recipe)
    # Columns are renamed by position, and the target's position follows the noise features.
    renamed = {before.columns[place].name: name for place, name in document.shaping.names}
    names = [column.name for column in table.columns]
    gone = {renamed.get(name, name) for name in before.by_name if name not in table}
    shaping = replace(
        document.shaping,
        names=tuple((place, renamed[name]) for place, name in enumerate(names) if name in renamed),
        kinds=tuple(pair for pair in document.shaping.kinds if pair[0] not in gone),
    )
    extra = [*(name for name in document.extra if name not in gone), *(n for n in names if n not in before)]
    document = edits.set_extra(_untouched(replace(document, recipe=recipe, shaping=shaping)), extra)
    if needed := gone & columns_in_use(document):
        raise UserError(f"“{min(needed)}” is in use. Take it out of the axes, filters and formulas first.")
    return with_table(project, document, table)


def earlier_fits(results: Results, cache: Cache, progress: Progress) -> list[Fit]:
    """The model as it now stands, fitted to each earlier draw: so λ moves them all."""
    recipe = results.document.recipe
    if recipe is None:
        return []
    seeds = [(recipe.seed - back) % SEEDS for back in range(1, recipe.earlier + 1)]
    return _fits_of_draws(_untouched(results.document), seeds, cache, progress)


def typical_fits(results: Results, cache: Cache, progress: Progress) -> list[Fit]:
    """Unpenalised, to draws that are the same whatever the seed: how far a fit can be expected to stray."""
    document = results.document
    if document.recipe is None:
        return []
    document = replace(
        _untouched(document),
        dataset=0,
        recipe=replace(document.recipe, seed=0, earlier=0),
        fits=(replace(document.fit, lam=0.0),),
        display=Display(),
        caption="",
    )
    seeds = list(range(_TYPICAL_DRAWS))
    return cache.get(("typical fits", document), lambda: _fits_of_draws(document, seeds, cache, progress))


def _fits_of_draws(document: Document, seeds: list[int], cache: Cache, progress: Progress) -> list[Fit]:
    assert document.recipe is not None
    fits = []
    for seed in seeds:
        earlier = replace(document.recipe, seed=seed, earlier=0)
        try:
            draw = unfitted(cache.get(("draw", earlier), partial(generate, earlier)), document, cache)
            fits.append(
                fit_rows(draw.table, document.fit, document.variables(), draw.rows.kept, cache, progress)
            )
        except UserError:
            continue  # such as a draw of which the filter leaves one class
    return fits


def spread_of_draws(results: Results, cache: Cache, progress: Progress) -> float:
    """The standard deviation of a fitted value from draw to draw, as a root mean square over the rows."""
    fit = results.fit
    if fit is None or fit.n_classes or not (others := earlier_fits(results, cache, progress)):
        return np.nan
    values = {column.name: column.values[fit.rows.mask] for column in fit.terms.columns}
    fitted = [one.solution.predict(one.terms.at(values), progress=progress) for one in (fit, *others)]
    return float(np.sqrt(np.var(fitted, axis=0, ddof=1).mean()))


def _untouched(document: Document) -> Document:
    """Without what was done to particular rows, which means nothing for another draw."""
    shaping = replace(document.shaping, added_rows=0, cells=(), deleted=RowSet())
    return edits.set_filter(replace(document, shaping=shaping, flags=()), hidden=RowSet())
