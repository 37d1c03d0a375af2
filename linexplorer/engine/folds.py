"""Ways to hold rows out: folds, one validation set, and a three-way split."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.problem import Problem
from linexplorer.feedback import UserError


@dataclass(frozen=True)
class Shuffled:
    """Each fold is scored by a fit to all the others. Classes are spread evenly over the folds."""

    folds: int = 5
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Forward:
    """The rows, in time order, make folds + 1 runs. Each but the first is scored by a fit to those before."""

    times: Floats
    """One for each row of the table. Rows at one time stay together, and rows without one go unused."""
    folds: int = 5


@dataclass(frozen=True)
class LeaveOneOut:
    pass


@dataclass(frozen=True, eq=False)
class Holdout:
    """`rows` are scored, whether or not they are among the problem's, by a fit to the problem's others."""

    rows: Mask


Scheme = Shuffled | Forward | LeaveOneOut | Holdout


class Split(NamedTuple):
    train: Mask
    validation: Mask
    test: Mask


@dataclass(frozen=True, eq=False)
class Folds:
    labels: Ints
    """The fold that scores each row of the table, from 0; −1 for none."""
    count: int
    always: Mask
    """The rows that every fit has, and no fold scores."""
    forward: bool = False
    note: str = ""
    """Any adjustment to what was asked for."""

    def __iter__(self) -> Iterator[tuple[Mask, Mask]]:
        """Each fold's training rows and held-out rows."""
        for fold in range(self.count):
            others = self.labels < fold if self.forward else self.labels != fold
            yield self.always | (others & (self.labels >= 0)), self.labels == fold


def folds_of(problem: Problem, scheme: Scheme) -> Folds:
    """Every training set has every class, and at least two rows."""
    if isinstance(scheme, Holdout):
        return _held_out(problem, scheme.rows)
    count = int(np.count_nonzero(problem.rows))
    if count < 3:
        raise UserError(
            f"Validation needs at least 3 rows, and there {'is 1' if count == 1 else f'are {count}'}."
        )
    if not isinstance(scheme, LeaveOneOut) and scheme.folds < 2:
        raise UserError("Cross-validation needs at least 2 folds.")
    if isinstance(scheme, Forward):
        return _forward(problem, scheme)
    sizes = np.bincount(problem.target[problem.rows]) if problem.n_classes else np.array([count])
    always, notes = np.zeros(len(problem.rows), dtype=bool), []
    if (sizes == 1).any():
        always = problem.rows & np.isin(problem.target, np.flatnonzero(sizes == 1))
        notes.append("A class with only one row is kept in every fit, and is never held out.")
    scored, count = problem.rows & ~always, int(sizes[sizes > 1].sum())
    if not count:
        raise UserError("Every class has only one row, so none can be held out.")
    labels = np.full(len(scored), -1, dtype=np.int32)
    if isinstance(scheme, LeaveOneOut):
        labels[scored] = np.arange(count)
        return Folds(labels, count, always, note=" ".join(notes))
    folds, rarest = min(scheme.folds, count), int(sizes[sizes > 1].min())
    if len(sizes) == 1 and count == 3:
        folds = 3  # two would leave a fit with one row
    if folds != scheme.folds:
        notes.append(f"With only {count} rows to hold out, there are {folds} folds and not {scheme.folds}.")
    elif rarest < folds:
        notes.append(f"The rarest class has {rarest} rows, so some of the {folds} folds hold out none of it.")
    dealt = np.tile(np.arange(folds, dtype=np.int32), count // folds + 1)[:count]
    random = np.random.default_rng(scheme.seed % 2**64)
    for hand in np.split(dealt, np.cumsum(sizes[sizes > 1])[:-1]):
        random.shuffle(hand)
    labels[_by_class(np.flatnonzero(scored), problem.target) if problem.n_classes else scored] = dealt
    return Folds(labels, folds, always, note=" ".join(notes))


def split_rows(
    rows: Mask,
    validation: float,
    test: float,
    seed: int = 0,
    classes: Ints | None = None,
    times: Floats | None = None,
) -> Split:
    """Hold out these shares of `rows`: the latest by `times`, or else at random, and evenly over `classes`."""
    if min(validation, test) < 0 or not validation + test < 1:
        raise UserError("The validation and test shares must leave some rows for training.")
    order = evenly_mixed(rows, seed, classes) if times is None else _in_time(rows, times)
    ends = np.array([len(order) - round(len(order) * share) for share in (validation + test, test)])
    if times is not None:
        ends = _between_times(times[order], ends)
    parts = np.split(order, ends)
    if any(share and not len(part) for part, share in zip(parts, (1, validation, test), strict=True)):
        things = "rows" if times is None else "different times"
        raise UserError(f"There are too few {things} to give each part of the split one.")
    masks = np.zeros((3, len(rows)), dtype=bool)
    for mask, part in zip(masks, parts, strict=True):
        mask[part] = True
    return Split(*masks)


def evenly_mixed(rows: Mask, seed: int, classes: NDArray[Any] | None = None) -> Ints:
    """The rows in a random order in which any run has each class's share. One of each class comes first."""
    order: Ints = np.flatnonzero(rows)
    np.random.default_rng(seed % 2**64).shuffle(order)
    if classes is None or not len(order):
        return order
    order = _by_class(order, classes)
    sizes = np.bincount(classes[order] - classes[order[0]])
    places = [np.append(0.0, np.arange(1.5, size) / size) for size in sizes if size]
    return order[np.argsort(np.concatenate(places), kind="stable")]


def _by_class(rows: Ints, classes: NDArray[Any]) -> Ints:
    codes = classes[rows] - classes[rows].min()
    # Narrow integers sort in linear time.
    return rows[np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")]


def _in_time(rows: Mask, times: Floats) -> Ints:
    dated = np.flatnonzero(rows & ~np.isnan(times))
    return dated[np.argsort(times[dated])]


def _between_times(times: Floats, ends: Ints) -> Ints:
    """Each of `ends` moved to the nearest place where the sorted `times` change."""
    if not len(times):
        return ends
    at = times[np.minimum(ends, len(times) - 1)]
    before, after = np.searchsorted(times, at, "left"), np.searchsorted(times, at, "right")
    return np.where(ends - before <= after - ends, before, after)


def _forward(problem: Problem, scheme: Forward) -> Folds:
    order = _in_time(problem.rows, scheme.times)
    runs = min(scheme.folds, len(order)) + 1
    ends = np.unique(_between_times(scheme.times[order], len(order) * np.arange(1, runs) // runs))
    needed = 2
    if problem.n_classes and len(order):
        classes = problem.target[order]
        present = np.bincount(classes, minlength=problem.n_classes).all()
        needed = (
            max(int(np.argmax(classes == code)) for code in range(problem.n_classes)) + 1
            if present
            else len(order)
        )
    ends = ends[(ends >= needed) & (ends < len(order))]
    if not len(ends):
        lacking = "some class appears too late" if problem.n_classes else "there are too few different times"
        raise UserError(f"The folds cannot run forward in time, as {lacking}.")
    labels, always = np.full(len(problem.rows), -1, dtype=np.int32), np.zeros(len(problem.rows), dtype=bool)
    first, *later = np.split(order, ends)
    always[first] = True
    for fold, part in enumerate(later):
        labels[part] = fold
    notes = []
    if len(later) < scheme.folds:
        reason = "rows at one time stay together, and the first fit needs "
        reason += "every class" if problem.n_classes else "two rows"
        notes.append(f"Only {len(later)} of the {scheme.folds} folds could be made, as {reason}.")
    if len(order) < np.count_nonzero(problem.rows):
        notes.append("Rows without a time are left out.")
    return Folds(labels, len(later), always, True, " ".join(notes))


def _held_out(problem: Problem, rows: Mask) -> Folds:
    training = problem.rows & ~rows
    if not rows.any():
        raise UserError("The validation set has no rows.")
    if np.count_nonzero(training) < 2:
        raise UserError("The validation set leaves too few rows to fit.")
    if problem.n_classes and not np.bincount(problem.target[training], minlength=problem.n_classes).all():
        raise UserError("One of the classes has rows only in the validation set, so it cannot be learnt.")
    return Folds(rows.astype(np.int32) - 1, 1, training)
