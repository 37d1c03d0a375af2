"""What a Project from outside must satisfy before the window may hold it.

A fit that merely cannot be made is no fault here: the analysis says why, and the user can mend it.
"""

from collections.abc import Iterator

from linexplorer.analysis.analyse import unfitted
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.table_edits import columns_named
from linexplorer.analysis.terms import MOST_DEGREE
from linexplorer.data.dataset import Dataset
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaped import shaped
from linexplorer.engine.models import MODELS
from linexplorer.feedback import Progress, UserError, unwatched

Rules = Iterator[tuple[object, str]]
"""Whether each rule holds, and what to say if not. Each may rely on those before it."""
_MOST_COUNT = 2**31 - 1


def check_project(project: Project, progress: Progress = unwatched) -> None:
    """Raises UserError at the first fault."""
    cache = Cache()
    _require(_project_rules(project))
    for place, scene in enumerate(project.scenes):
        progress(place / len(project.scenes))
        check_document(project.datasets[scene.dataset], scene, cache)


def check_document(dataset: Dataset, document: Document, cache: Cache) -> None:
    table = cache.get(("shaped", dataset, document.shaping), lambda: shaped(dataset, document.shaping))
    _require(_row_rules(dataset, document))
    for name in sorted(columns_named(document)):
        table[name]
    _require(_choice_rules(table, document))
    for spec in document.fits:
        _require(_fit_rules(spec, document))
    unfitted(dataset, document, cache)


def _require(rules: Rules) -> None:
    for holds, fault in rules:
        if not holds:
            raise UserError(fault)


def _project_rules(project: Project) -> Rules:
    yield 0 <= project.current < len(project.scenes), "The scene that it opens on is missing."
    for scene in project.scenes:
        yield 0 <= scene.dataset < len(project.datasets), "A scene's table is missing."
    for table in project.datasets:
        yield table.columns, "A table has no columns."
        yield len(table.by_name) == len(table.columns), "Two columns have one name."
        yield all(name.strip() for name in table.by_name), "A column has no name."
        yield _within(table.deleted | table.origin.totals, table.n_rows), "It names rows past a table's end."


def _row_rules(dataset: Dataset, document: Document) -> Rules:
    shaping = document.shaping
    for rows in (shaping.deleted, document.filter.hidden, *(flag.rows for flag in document.flags)):
        yield _within(rows, dataset.n_rows + shaping.added_rows), "It names rows past a table's end."
    for position, _ in shaping.names:
        yield 0 <= position < len(dataset.columns), "It renames a column that the table lacks."


def _choice_rules(table: Dataset, document: Document) -> Rules:
    split, search, filter_ = document.split, document.search, document.filter
    yield document.fits, "A scene has no fit."
    yield all(document.extra), "A predictor has no name."
    for ticks in filter_.levels:
        yield ticks.column, "A filter names no column."
    for span in filter_.ranges:
        yield table[span.column].is_numeric, f"“{span.column}” is filtered by range, but holds labels."
    yield split.by in ("none", "random") or split.column, "The split names no column."
    yield 0 <= split.test <= 1 and 0 <= split.validation <= 1, "A share of the rows is not from 0 to 1."
    yield split.seed >= 0 and search.seed >= 0, "A seed is negative."
    yield 2 <= search.folds <= _MOST_COUNT, "The number of folds is out of range."
    yield all(value >= 0 for value in search.grid), "A value to search is negative."


def _fit_rules(spec: FitSpec, document: Document) -> Rules:
    yield spec.model in MODELS, f"There is no model “{spec.model}”."
    suits = spec.kind.classifies if document.variables(spec).classify else spec.kind.regresses
    yield suits, f"The model {spec.model} does not suit its target."
    yield spec.lam >= 0, "λ is negative."
    yield 0 <= spec.l1_ratio <= 1, "The L1 ratio is not from 0 to 1."
    yield 0 < spec.tau < 1 and 0 < spec.threshold < 1, "τ or the threshold is not between 0 and 1."
    yield 1 <= spec.k <= _MOST_COUNT, "The number of neighbours is out of range."
    yield 1 <= spec.degree <= MOST_DEGREE, f"The degree is not from 1 to {MOST_DEGREE}."
    yield 0 <= (spec.keep or 0) <= _MOST_COUNT, "The number of terms to keep is out of range."


def _within(rows: RowSet, n_rows: int) -> bool:
    return rows == RowSet.from_mask(rows.mask(n_rows))
