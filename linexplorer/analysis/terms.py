"""Predictor columns turned into named terms."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.pixels import pixel_places
from linexplorer.analysis.rows import Subset
from linexplorer.analysis.spec import FitSpec
from linexplorer.arrays import Mask
from linexplorer.data.column import Column
from linexplorer.data.kinds import as_category, few_values
from linexplorer.engine.design import Design, Factor, Term
from linexplorer.engine.scaling import MAX_CELLS, MAX_TERMS
from linexplorer.feedback import UserError

MOST_LEVELS = 500
MOST_DEGREE = 15


@dataclass(frozen=True, eq=False)
class Terms:
    columns: tuple[Column, ...]
    """The design's sources: numbers, dates and categories."""
    levels: tuple[tuple[int, ...], ...]
    """For each category the codes among the fitted rows, the reference first. Empty for the rest."""
    design: Design

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self._name(term) for term in self.design.terms)

    @cached_property
    def places(self) -> dict[str, int]:
        """Each column's place among the sources."""
        return {column.name: place for place, column in enumerate(self.columns)}

    @cached_property
    def plain(self) -> dict[str, int]:
        """The numeric columns that are a term and take part in no other, each with that term's place."""
        terms = self.design.terms
        tangled = {factor.source for term in terms if len(term) > 1 for factor in term}
        return {
            self.columns[term[0].source].name: place
            for place, term in enumerate(terms)
            if term[0].level is None and term[0].source not in tangled
        }

    @cached_property
    def pixels(self) -> dict[int, tuple[int, int]]:
        """The terms that are pixels, each with its row and column in the image."""
        return {self.plain[name]: place for name, place in pixel_places(list(self.plain)).items()}

    @cached_property
    def predictable(self) -> Mask:
        """The rows with no gap, and no level that the fit has not seen."""
        mask = np.ones(self.design.n_rows, bool)
        for column, levels in zip(self.columns, self.levels, strict=True):
            if 0 < len(levels) < len(column.levels):
                mask &= np.isin(column.values, levels, kind="table")
            elif column.unusable is not None:
                mask &= ~column.unusable
        return mask

    def at(self, values: Mapping[str, ArrayLike]) -> Design:
        """The same terms at other values, one entry for each column: numbers, or a category's codes."""
        arrays: list[NDArray[Any]] = [
            np.asarray(values[column.name], column.values.dtype) for column in self.columns
        ]
        rows = max(array.size for array in arrays)
        sources = (array if array.shape == (rows,) else np.full(rows, array) for array in arrays)
        return Design(tuple(sources), self.design.terms)

    def _name(self, term: Term) -> str:
        parts = []
        for (source, level), power in Counter(term).items():
            column = self.columns[source]
            suffix = f"[{column.levels[level]}]" if level is not None else f"^{power}" if power > 1 else ""
            parts.append(column.name + suffix)
        return ":".join(parts)


def categorical(column: Column, cache: Cache) -> Column:
    return (
        column if column.kind == "category" else cache.get(("category", column), lambda: as_category(column))
    )


def codes_present(column: Column, rows: Subset, cache: Cache) -> tuple[int, ...]:
    def find() -> tuple[int, ...]:
        seen = np.zeros(len(column.levels), bool)
        seen[column.values[rows.mask]] = True
        return tuple(np.flatnonzero(seen).tolist())

    return cache.get(("codes", column, rows), find)


def terms_for(predictors: tuple[Column, ...], rows: Subset, spec: FitSpec, cache: Cache) -> Terms:
    """Levels are those among `rows`, so that a row left out has no say in the terms."""
    columns = tuple(column if column.is_numeric else categorical(column, cache) for column in predictors)
    references = dict(spec.references)
    levels = tuple(
        () if column.is_numeric else _reference_first(column, codes_present(column, rows, cache), references)
        for column in columns
    )
    degree, interactions = (spec.degree, spec.interactions) if spec.kind.linear else (1, ())
    degrees = tuple(degree if degree > 1 and _can_curve(column, rows, cache) else 1 for column in columns)
    key = ("terms", columns, levels, degrees, interactions)
    return cache.get(key, lambda: _build(columns, levels, degrees, interactions))


def _can_curve(column: Column, rows: Subset, cache: Cache) -> bool:
    """A column of two values has no curve to give."""

    def varies(among: slice) -> bool:
        return few_values(replace(column, values=column.values[among][rows.mask[among]]), 2) is None

    return column.is_numeric and cache.get(
        ("curves", column, rows), lambda: varies(slice(1000)) or varies(slice(None))
    )


def _reference_first(column: Column, codes: tuple[int, ...], references: dict[str, str]) -> tuple[int, ...]:
    if len(codes) > MOST_LEVELS:
        raise UserError(
            f"“{column.name}” has {len(codes):,} levels, and a predictor may have {MOST_LEVELS}. "
            "Group them, or leave the column out."
        )
    return tuple(sorted(codes, key=lambda code: column.levels[code] != references.get(column.name)))


def _build(
    columns: tuple[Column, ...],
    levels: tuple[tuple[int, ...], ...],
    degrees: tuple[int, ...],
    interactions: tuple[tuple[str, str], ...],
) -> Terms:
    factors: dict[str, list[Factor]] = {}
    terms: list[Term] = []
    for source, (column, codes) in enumerate(zip(columns, levels, strict=True)):
        # A lone level stays as a constant term, which the notices then name.
        own = [Factor(source)] if column.is_numeric else [Factor(source, code) for code in codes[1:] or codes]
        factors[column.name] = own
        terms += [(factor,) * power for factor in own for power in range(1, degrees[source] + 1)]
    for first, second in interactions:
        if len(terms) <= MAX_TERMS:
            terms += product(factors.get(first, []), factors.get(second, []))
    _check_size(columns, terms)
    return Terms(columns, levels, Design(tuple(column.values for column in columns), tuple(terms)))


def _check_size(columns: tuple[Column, ...], terms: list[Term]) -> None:
    n_rows = len(columns[0].values)
    if len(terms) > MAX_TERMS or len(terms) * n_rows > MAX_CELLS:
        [(source, count)] = Counter(factor.source for term in terms for factor in set(term)).most_common(1)
        raise UserError(
            f"{counted(len(terms), 'term')} on {counted(n_rows, 'row')} is too large: the limits are "
            f"{MAX_TERMS:,} terms and {MAX_CELLS:,} values. “{columns[source].name}” is in {count:,} of the terms."
        )
