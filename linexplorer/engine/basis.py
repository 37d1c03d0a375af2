"""Terms rewritten about the middle of the data, so that years, dates and their powers lose no digits.

With c near the middle of x, the columns 1, x − c and (x − c)² span the same functions as 1, x and x², and
are far from dependent. Coefficients on such columns are "centred"; those on the terms themselves are "raw".
Both have the intercept first.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import comb, prod
from typing import Any

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask, Rows
from linexplorer.engine.design import Design, Factor, Term

_SAMPLE_ROWS = 129


@dataclass(frozen=True, eq=False)
class Conversion:
    """A linear map of coefficients: the identity, but for the intercept and the terms that powers mix."""

    offsets: Floats
    mixed: Ints
    mixing: Floats

    def __call__(self, coefficients: Floats) -> Floats:
        """Apply it to shape (1 + terms,) or (1 + terms, k)."""
        converted = coefficients.copy()
        converted[0] += self.offsets @ coefficients[1:]
        if len(self.mixed):
            converted[self.mixed] = self.mixing @ coefficients[self.mixed]
        return converted

    def after(self, columns: Floats) -> Floats:
        """`columns @ map`, for shape (k, 1 + terms): the columns that the map's inputs multiply."""
        converted = columns.copy()
        converted[:, self.mixed] = columns[:, self.mixed] @ self.mixing
        converted[:, 1:] += np.outer(columns[:, 0], self.offsets)
        return converted


@dataclass(frozen=True, eq=False)
class Basis:
    terms: tuple[Term, ...]
    centres: Floats
    """For each source, a value near its middle; 0 for a category."""
    centred: Mask
    """The products whose factors are centred first, which takes all their lower terms in the design."""
    shifts: Floats
    """What is subtracted from each of the other terms. It makes a constant term exactly 0."""

    @classmethod
    def about(cls, design: Design, rows: Mask, intercept: bool) -> "Basis":
        """Centre on the medians of a sample of the rows. Without an intercept nothing may move."""
        size = len(design.terms)
        centres, centred = np.zeros(len(design.sources)), np.zeros(size, dtype=bool)
        if not intercept:
            return cls(design.terms, centres, centred, np.zeros(size))
        sample = sample_of(rows)
        for at in {at for term in design.terms for at, level in term if level is None}:
            centres[at] = middle(design.sources[at][sample])
        values = design.block(sample)
        shifts = middle(values)
        varying = (values != shifts).any(axis=0)
        present = {_key(term) for term, varies in zip(design.terms, varying, strict=True) if varies} | {()}
        for index, term in enumerate(design.terms):
            if not varying[index]:
                continue
            if all(level is not None for _, level in term):
                shifts[index] = 0.0
            elif len(term) > 1 and all(lower in present for lower, _ in _lower_terms(term, centres.tolist())):
                centred[index], shifts[index] = True, 0.0
        return cls(design.terms, centres, centred, shifts)

    def block(self, design: Design, rows: Rows, spare: int = 0) -> Floats:
        """Column-major, of shape (rows, 1 + terms + spare): ones, the terms, then columns left unfilled."""
        sources = [source[rows] for source in design.sources]
        block = np.empty((len(sources[0]), 1 + len(self.terms) + spare), order="F")
        block[:, 0] = 1.0
        columns = zip(block.T[1:], self.terms, self.centred.tolist(), self.shifts.tolist(), strict=False)
        for column, term, centred, shift in columns:
            if len(term) == 1 and term[0].level is None:
                np.subtract(sources[term[0].source], shift, out=column)
                continue
            factors = {
                (at, level): sources[at] == level
                if level is not None
                else (sources[at] - self.centres[at] if centred else sources[at])
                for at, level in term
            }
            value = factors[term[0]]
            for factor in term[1:]:
                value = np.multiply(value, factors[factor], out=column)
            np.subtract(value, shift, out=column)
        return block

    @cached_property
    def to_raw(self) -> Conversion:
        return self._conversion(-self.centres, -self.shifts)

    @cached_property
    def from_raw(self) -> Conversion:
        return self._conversion(self.centres, self.shifts)

    def adopt(self, coefficients: Floats, other: "Basis") -> Floats:
        """The same function's coefficients here, given those on another basis of the same terms."""
        if other is self:
            return coefficients
        if np.array_equal(other.centred, self.centred):
            return self._conversion(self.centres - other.centres, self.shifts - other.shifts)(coefficients)
        return self.from_raw(other.to_raw(coefficients))

    def expansion(self, moves: Sequence[Any]) -> Iterator[tuple[int, int, Any]]:
        """(lower, term, multiple) for each lower term in each centred product, once `moves` are added to
        the sources. Positions count the intercept as 0, and multiples have the type of `moves`."""
        if not self.centred.any():
            return
        position = {_key(term): index for index, term in reversed(list(enumerate(self.terms, 1)))} | {(): 0}
        for index in np.flatnonzero(self.centred).tolist():
            for lower, multiple in _lower_terms(self.terms[index], moves):
                yield position[lower], index + 1, multiple

    def _conversion(self, moves: Floats, offsets: Floats) -> Conversion:
        entries = list(self.expansion(moves.tolist()))
        mixed = sorted({index for entry in entries for index in entry[:2]} - {0})
        place = {index: at for at, index in enumerate(mixed)}
        offsets, mixing = offsets.copy(), np.eye(len(mixed))
        for lower, index, multiple in entries:
            if lower:
                mixing[place[lower], place[index]] = multiple
            else:
                offsets[index - 1] = multiple
        return Conversion(offsets, np.array(mixed, dtype=np.intp), mixing)


@dataclass(frozen=True, eq=False)
class CentredForm:
    """One linear function in a form that evaluates without cancellation."""

    basis: Basis
    coefficients: Floats
    intercepts: Floats
    weights: Floats
    """The very arrays of the solution that this restates. A copy given other ones ignores this form."""


def sample_of(rows: Mask) -> Ints:
    """Evenly spread rows from those in the mask."""
    kept = np.flatnonzero(rows)
    return kept[:: -(-len(kept) // _SAMPLE_ROWS)]


def middle(values: Floats) -> Floats:
    """A median down the first axis that is one of the values, so that subtracting it gives exact zeros."""
    return np.array(np.sort(values, axis=0)[len(values) // 2], dtype=np.float64)


def _key(factors: Sequence[Factor]) -> Term:
    return tuple(sorted(factors, key=lambda factor: (factor.source, factor.level is None, factor.level)))


def _lower_terms(term: Term, moves: Sequence[Any]) -> Iterator[tuple[Term, Any]]:
    """The binomial expansion of Π(x + move), without its leading term."""
    indicators = [factor for factor in term if factor.level is not None]
    powers = Counter(factor for factor in term if factor.level is None)
    for kept in product(*(range(power + 1) for power in powers.values())):
        pairs = list(zip(powers.items(), kept, strict=True))
        lower = indicators + [factor for (factor, _), count in pairs for _ in range(count)]
        if len(lower) < len(term):
            multiples = (
                comb(power, count) * prod([moves[factor.source]] * (power - count))
                for (factor, power), count in pairs
            )
            yield _key(lower), prod(multiples)
