"""Another table, scored by a fitted model."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from linexplorer.analysis.formatting import counted, listed
from linexplorer.analysis.predictor import Predictor, predicted_columns
from linexplorer.analysis.recipe import Ingredients, Recipe, Variable
from linexplorer.analysis.sources import is_table, open_source
from linexplorer.analysis.statistics import HEADLINE, STATISTICS
from linexplorer.arrays import Ints, Mask
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import as_category
from linexplorer.data.labels import level_codes, recoded
from linexplorer.data.names import suggestion
from linexplorer.data.read_options import ColumnOptions, ReadOptions
from linexplorer.data.reader import read_table
from linexplorer.data.shaped import shaped
from linexplorer.engine.design import Design
from linexplorer.engine.problem import Problem
from linexplorer.engine.scoring import predicted_metrics
from linexplorer.engine.solution import Metrics
from linexplorer.feedback import Notice, Progress, UserError, portion, unwatched

_MOST_RESPELT = 2_000


@dataclass(frozen=True, eq=False)
class Scored:
    table: Dataset
    rows: Ints
    """All but the deleted."""
    results: tuple[Column, ...]
    count: int
    """Of the rows that have a prediction."""
    metrics: Metrics
    """Where the table holds the target too, with the number of rows that do as "n"."""
    notices: tuple[Notice, ...]

    @property
    def summary(self) -> str:
        text = f"Scored {self.count:,} of {counted(len(self.rows), 'row')}."
        if metrics := self.metrics:
            shown = [(STATISTICS[name], metrics[name]) for name in HEADLINE if name in metrics]
            figures = ", ".join(f"{figure.title} {figure.text(value)}" for figure, value in shown)
            text += f" On the {metrics['n']:,} with a known answer: {figures}."
        return text


def read_for(
    recipe: Recipe, source: str, reading: ReadOptions | None = None, progress: Progress = unwatched
) -> Dataset:
    """Labels are read as labels, however few. A format that the file leaves in doubt is the fitted file's."""
    if not is_table(source):
        project = open_source(source, progress=progress)
        return shaped(project.dataset, project.document.shaping)
    reading = reading or ReadOptions()

    def read(doubts: set[str]) -> Dataset:
        columns = (
            ColumnOptions(
                name,
                known.kind if known.kind in ("category", "text") else None,
                known.decimal if "ambiguous-number" in doubts else None,
                known.date_order if "ambiguous-date" in doubts else None,
                known.merge_case,
            )
            for column in recipe.inputs
            for known in [column.read_as]
            for name in {known.name, column.name}
        )
        return read_table(Path(source), replace(reading, columns=(*columns, *reading.columns)), progress)

    table = read(set())
    doubts = {notice.code for notice in table.origin.notices} & {"ambiguous-number", "ambiguous-date"}
    return read(doubts) if doubts else table


def score(predictor: Predictor, table: Dataset, progress: Progress = unwatched) -> Scored:
    """A row with a gap, or a level that the fit has not seen, gets no prediction and says why."""
    recipe, solution = predictor.recipe, predictor.solution
    ingredients = Ingredients(recipe, table)
    if lacking := ingredients.lacking(variable.name for variable in recipe.predictors):
        hint = suggestion(lacking[0], table.by_name.keys() - {column.name for column in recipe.inputs})
        raise UserError(
            f"“{table.name}” lacks the column{'s' * (len(lacking) > 1)} {listed(lacking, 12)}, "
            f"which the model needs.{hint if len(lacking) == 1 else ''}"
        )
    review = _Review(~table.deleted.mask(table.n_rows))
    sources = []
    for variable, codes in zip(recipe.predictors, predictor.codes, strict=True):
        progress(0.0)
        sources.append(review.source(variable, ingredients[variable.name], codes))
    usable = review.live & (review.reasons < 0)
    notices = tuple(review.notices(usable))
    if not usable.any():
        raise UserError(" ".join(["No row can be scored.", *(notice.message for notice in notices[:2])]))
    design = Design(tuple(sources), predictor.terms)
    actual = _actual(recipe.target, ingredients)
    results = predicted_columns(
        solution,
        recipe.target.levels,
        design,
        actual,
        np.flatnonzero(usable),
        portion(progress, 0, 2),
        predictor.fit,
    )
    results.append(Column("extrapolated", "number", np.where(usable, review.outside, np.nan)))
    if review.wordings:
        results.append(Column("not_scored", "text", review.reasons, tuple(review.wordings)))
    metrics: Metrics = {}
    if actual is not None:
        known = actual >= 0 if solution.n_classes else np.isfinite(actual)
        if (judged := usable & known & ~table.origin.totals.mask(table.n_rows)).any():
            problem = Problem(design, actual, judged, None, solution.n_classes)
            metrics = {
                "n": int(judged.sum()),
                **predicted_metrics(problem, solution, portion(progress, 1, 2)),
            }
    return Scored(
        table,
        np.flatnonzero(review.live),
        tuple(results),
        int(usable.sum()),
        metrics,
        (*notices, *table.origin.notices),
    )


class _Review:
    """Turns each predictor into a source of the design, noting the rows that cannot be trusted."""

    def __init__(self, live: Mask) -> None:
        self.live = live
        self.reasons = np.full(len(live), -1, np.int32)
        """Each row's place in `wordings`, where it cannot be scored."""
        self.wordings: list[str] = []
        self.outside = np.zeros(len(live), bool)
        self._gappy: list[str] = []
        self._gaps = np.zeros(len(live), bool)
        self._stretched: list[str] = []
        self._unseen: list[Notice] = []

    def source(self, variable: Variable, column: Column, codes: tuple[int, ...]) -> NDArray[Any]:
        name = variable.name
        if column.unusable is not None and self._refuse(column.unusable, f"no value of {name}"):
            self._gappy.append(name)
            self._gaps |= column.unusable & self.live
        if not variable.levels:
            low, high = variable.range or (-math.inf, math.inf)
            if (outside := (column.values < low) | (column.values > high)).any():
                self._stretched.append(name)
                self.outside |= outside
            return column.values
        column = as_category(column)
        places = _places(column, variable.levels)
        unseen = (places < 0) & (column.values >= 0) & self.live
        if self._refuse(unseen, f"unseen level of {name}"):
            labels = [column.levels[code] for code in np.unique(column.values[unseen])]
            message = (
                f"“{name}” has the level{'s' * (len(labels) > 1)} {listed(labels)}, which the fit has not "
                f"seen. No prediction for {counted(int(unseen.sum()), 'row')}."
            )
            self._unseen.append(Notice("unseen-level", message))
        return recoded(places, np.array(codes))

    def notices(self, usable: Mask) -> Iterator[Notice]:
        yield from self._unseen
        if self._gappy:
            rows = counted(int(self._gaps.sum()), "row")
            yield Notice("missing-rows", f"No prediction for {rows} with a gap in {listed(self._gappy)}.")
        if count := int((self.outside & usable).sum()):
            where = f"outside the fitted range of {listed(self._stretched)}"
            yield Notice("extrapolation", f"Extrapolated: {counted(count, 'row')} {where}.")

    def _refuse(self, rows: Mask, wording: str) -> bool:
        if found := bool((rows & self.live).any()):
            self.reasons[rows & (self.reasons < 0)] = len(self.wordings)
            self.wordings.append(wording)
        return found


def _places(column: Column, levels: Sequence[str]) -> Ints:
    """Each row's place among `levels`, or −1. 1.0 is 1 and MALE is Male, unless the fit told them apart."""
    places = np.array(level_codes(column.levels, levels))
    plain = [_plainly(level) for level in levels]
    for code in np.flatnonzero(places < 0)[:_MOST_RESPELT]:
        if plain.count(label := _plainly(column.levels[code])) == 1:
            places[code] = plain.index(label)
    return recoded(column.values, places)


def _plainly(label: str) -> str:
    whole, point, zeros = label.partition(".")
    if point and whole.lstrip("-").isdecimal() and not zeros.strip("0"):
        return whole
    return label.lower() if label.isalpha() and (len(label) > 2 or label.lower() == "no") else label


def _actual(target: Variable, ingredients: Ingredients) -> NDArray[Any] | None:
    """The target, where the table has it in a form that can be read."""
    if not ingredients.lacking([target.name]):
        with suppress(UserError):
            column = ingredients[target.name]
            if not target.levels:
                return column.values
            column = as_category(column)
            places = _places(column, target.levels)
            return np.where((places < 0) & (column.values >= 0), 0, places) if target.against_rest else places
    return None
