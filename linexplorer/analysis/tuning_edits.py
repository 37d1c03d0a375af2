"""Pure edits of the search, and of the training, validation and test sets."""

import re
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document, Split
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import as_category, few_values
from linexplorer.feedback import UserError

Over = Literal["lambda", "lambda-and-mix", "k", "degree"]
OVER_TITLES: dict[Over, str] = {"lambda": "λ", "lambda-and-mix": "λ and mix", "k": "k", "degree": "degree"}
SPLIT_TITLES = {"none": "None", "random": "At random", "column": "By a column", "time": "The latest"}
MOST_SET_LEVELS = 30
_USUAL_SHARE = 0.2
_SET_NAME = re.compile(r"(?<![a-z])(train(ing)?|test(ing)?|split|set|fold|partition)(?![a-z])", re.IGNORECASE)


def searched(document: Document) -> Over | None:
    """What the search is over, given what the active model has to choose."""
    spec, over = document.fit, document.search.over
    if not spec.kind.linear:
        return "k" if spec.kind.setting == "k" else None
    return over if over == "degree" or (over == "lambda-and-mix" and spec.penalty == "elastic") else "lambda"


def slider_search(document: Document) -> Over | None:
    """The search for what the sliders set, which the degree is not."""
    over = searched(document)
    return "lambda" if over == "degree" else over


def own_grid(document: Document, over: Over | None) -> tuple[float, ...]:
    """A grid of λ is no grid for k."""
    return document.search.grid if document.search.over == over else ()


def can_keep(document: Document) -> bool:
    """Whether the penalty selects terms, or they are being kept already."""
    spec = document.fit
    return spec.kind.linear and (spec.alpha > 0 or spec.keep is not None)


def set_keep(document: Document, keep: bool) -> Document:
    if keep and not document.fit.penalised:
        raise UserError("At λ = 0 no terms are selected. Raise λ first.")
    return edits.set_fit(document, keep=0 if keep else None)


def set_search(document: Document, **changes: Any) -> Document:
    return replace(document, search=replace(document.search, **changes))


def set_over(document: Document, over: str) -> Document:
    document = set_search(document, over=over, grid=())
    return edits.set_fit(document, penalty="elastic") if over == "lambda-and-mix" else document


def set_grid(document: Document, grid: tuple[float, ...]) -> Document:
    return set_search(document, over=searched(document) or "lambda", grid=grid)


def set_method(document: Document, method: str) -> Document:
    """Asking for a validation set makes one, where there is none."""
    split = document.split
    if method == "validation-set" and split.by == "none":
        document = set_split(document, by="random", validation=_USUAL_SHARE, test=0.0)
    elif method == "validation-set" and split.by != "column" and not split.validation:
        document = set_split(document, validation=min(_USUAL_SHARE, (1 - split.test) / 2))
    return set_search(document, method=method)


def set_seed(document: Document, seed: int) -> Document:
    return replace(set_search(document, seed=seed), split=replace(document.split, seed=seed))


def set_split(document: Document, **changes: Any) -> Document:
    """A validation set is there to be used, so the search turns to it as it appears, and back as it goes."""
    split = replace(document.split, **changes)
    if split.validation + split.test >= 1:
        raise UserError("The test and validation shares leave no rows to train on.")
    if wants_validation(split) and not wants_validation(document.split):
        document = set_search(document, method="validation-set")
    elif not wants_validation(split):
        split = replace(split, final=False)
        if document.search.method == "validation-set":
            document = set_search(document, method="k-fold")
    return replace(document, split=split)


def wants_validation(split: Split) -> bool:
    return split.by != "none" and bool(split.validation_levels if split.by == "column" else split.validation)


def set_split_by(document: Document, table: Dataset, by: str) -> Document:
    """Starts from the likeliest column."""
    if by in ("none", "random"):
        return set_split(document, by=by, column="")
    variables = document.variables()
    columns = [column for column in split_columns(table, by) if column.name != variables.target]
    if not columns:
        wanted = "dates or numbers to order the rows by" if by == "time" else "a few values to name the sets"
        raise UserError(f"There is no column with {wanted}.")

    def rank(column: Column) -> tuple[bool, bool, int]:
        likely = column.kind == "date" if by == "time" else _SET_NAME.search(column.name)
        return not likely, column.name in variables.predictors, len(column.levels) or MOST_SET_LEVELS

    return set_split_column(document, table, min(columns, key=rank).name, by)


def set_split_column(document: Document, table: Dataset, name: str, by: str) -> Document:
    """By a column, the test set starts as the level that is named so, or else the rarest."""
    if by == "time":
        return set_split(document, by=by, column=name)
    column = as_category(table[name])
    validation, test = (
        tuple(level for level in column.levels if level.casefold().startswith(words))
        for words in (("val", "dev"), "test")
    )
    if not test and not validation:
        counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1)[1:]
        test = (column.levels[int(np.where(counts > 0, counts, np.inf).argmin())],)
    if _SET_NAME.search(" ".join((name, *test))):
        # It is there only to name the sets, and as a predictor would have levels that the fit has never seen.
        document = edits.set_extra(document, (other for other in document.extra if other != name))
    return set_split(document, by=by, column=name, validation_levels=validation, test_levels=test)


def set_levels(document: Document, levels: list[str], field: str) -> Document:
    """A level belongs to one set."""
    other = "test_levels" if field == "validation_levels" else "validation_levels"
    rest = tuple(level for level in getattr(document.split, other) if level not in levels)
    return set_split(document, **{field: tuple(levels), other: rest})


def split_columns(table: Dataset, by: str) -> list[Column]:
    if by == "time":
        return [column for column in table.columns if column.is_numeric]
    return [column for column in table.columns if (few_values(column, MOST_SET_LEVELS) or 0) > 1]
