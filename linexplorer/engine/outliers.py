"""Residuals from a fit that no cluster of outliers can pull, even at high leverage."""

from dataclasses import replace

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.basis import sample_of
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.problem import Problem, Settings
from linexplorer.feedback import Progress, UserError, portion, unwatched

_SEARCHED_ROWS = 1_000
_SEARCH_WORK = 1e9
_MOST_STARTS = 500
_FINALISTS = 10
_CUTOFF = 2.5


def robust_residuals(problem: Problem, progress: Progress = unwatched) -> Floats:
    """√u·r over a robust scale for every table row, and NaN outside the fit. Beyond ±2.5 is suspect.

    The fit is least trimmed squares on just over half the rows, by Rousseeuw and Van Driessen's search from
    seeded starts, then least squares on the rows within 2.5 scales of that. Every level of a category keeps
    its own better half, or a small level would be trimmed whole and all its rows would look wrong.
    """
    plain = LeastSquares(problem)
    rank = plain.whitening(portion(progress, 0, 8)).rank
    rows = np.flatnonzero(problem.rows)
    count = len(rows)
    if count <= 2 * rank:
        raise UserError(
            f"The robust rule needs more than {2 * rank:,} rows for these terms, and there are {count:,}."
        )
    roots = 1.0 if problem.weights is None else np.sqrt(problem.weights[rows])
    # What a fit leaves of rows that lie exactly on it.
    rounding = 1e-12 * float(
        np.median(np.abs(problem.target[rows] - plain.reduction().columns.shift) * roots)
    )
    rounding = max(rounding, 1e-15 * float(np.median(np.abs(problem.target[rows]) * roots)), 1e-150)

    def residuals_from(kept: Mask, step: Progress) -> Floats:
        mask = np.zeros(len(problem.rows), dtype=bool)
        mask[rows[kept]] = True
        solution = plain.with_rows(mask).solve(Settings(), None, portion(step, 0, 2))
        fitted = solution.predict(problem.design, progress=portion(step, 1, 2))
        return np.asarray((problem.target[rows] - fitted[rows]) * roots, dtype=np.float64)

    half, groupings = (count + rank + 1) // 2, _groupings(problem, rows)
    start = plain.solve(Settings())
    assert start.centred is not None
    found = replace(start.centred, coefficients=_search(plain, rows, portion(progress, 1, 4)))
    residuals = (problem.target[rows] - replace(start, centred=found).predict(problem.design)[rows]) * roots
    kept, steps = np.zeros(count, dtype=bool), 2 if count * rank > 2e6 else 10
    for step in range(steps):
        before, kept = kept, _better_half(np.abs(residuals), half, groupings)
        if np.array_equal(before, kept):
            break
        residuals = residuals_from(kept, portion(portion(progress, 2, 4), step, steps))

    scale = _trimmed_scale(residuals, half, rank)
    for step in range(2):
        kept = np.abs(residuals) <= _CUTOFF * max(scale, rounding)
        kept |= _better_half(np.abs(residuals), half, groupings)
        residuals = residuals_from(kept, portion(progress, 6 + step, 8))
        variance = residuals[kept] @ residuals[kept] / max(np.count_nonzero(kept) - rank, 1)
        scale = float(np.sqrt(variance / _variance_within(_CUTOFF)))
    standardised = np.full(len(problem.rows), np.nan)
    standardised[rows] = residuals / max(scale, rounding)
    return standardised


def _search(plain: LeastSquares, rows: Ints, progress: Progress) -> Floats:
    """The centred coefficients with the least trimmed squares on a sample of the rows.

    Each start passes through a few random rows. Refitting to the half that lies nearest always descends.
    """
    columns, whitening = plain.reduction().columns, plain.whitening()
    rank, random = whitening.rank, np.random.default_rng(0)
    size = min(len(rows), max(_SEARCHED_ROWS, 4 * rank))
    block = columns.block(np.sort(random.choice(rows, size, replace=False)))
    matrix, target = block[:, :-1] @ whitening.root, block[:, -1]
    half = (size + rank + 1) // 2
    # A subset may miss a rare level, and a trace of ridge then leaves that level's coefficient alone.
    ridge = 1e-10 / len(rows) * np.eye(rank)

    def fit(subsets: Ints) -> Floats:
        parts = matrix[subsets]
        flipped = parts.transpose(0, 2, 1)
        return np.asarray(np.linalg.solve(flipped @ parts + ridge, flipped @ target[subsets, None])[..., 0])

    def descend(thetas: Floats, steps: int) -> tuple[Floats, Floats]:
        for step in range(steps + 1):
            squares = (target - thetas @ matrix.T) ** 2
            nearest = np.argpartition(squares, half - 1, axis=1)[:, :half]
            if step < steps:
                thetas = fit(nearest)
        return thetas, np.take_along_axis(squares, nearest, axis=1).sum(axis=1)

    work = size * max(rank, 1) ** 2
    starts = int(np.clip(_SEARCH_WORK / work, 4, _MOST_STARTS))
    batch = int(np.clip(2e7 / work, 1, 50))
    tried = []
    for done in range(0, starts, batch):
        progress(done / starts)
        subsets = np.array([random.choice(size, rank, replace=False) for _ in range(batch)])
        tried.append(descend(fit(subsets), 2))
    thetas, sums = (np.concatenate(part) for part in zip(*tried, strict=True))
    thetas = thetas[np.argsort(sums)[: min(_FINALISTS, batch)]]
    for _ in range(min(starts, 15)):
        progress(1.0)
        thetas, sums = descend(thetas, 1)
    best: Floats = thetas[sums.argmin()]
    return whitening.root @ best + whitening.level * columns.shift


def _groupings(problem: Problem, rows: Ints) -> list[Ints]:
    """Each row's level, from 0, in every category and in every column that holds only 0 and 1."""
    design, sample = problem.design, sample_of(problem.rows)
    groupings: list[Ints] = []
    for at, coded in {at: level is not None for term in design.terms for at, level in term}.items():
        source = design.sources[at]
        if coded or all(np.isin(source[part], (0, 1)).all() for part in (sample, rows)):
            codes = source[rows].astype(np.int32)
            groupings.append(codes - codes.min())
    return groupings


def _better_half(sizes: Floats, half: int, groupings: list[Ints]) -> Mask:
    """The `half` smallest, and the smaller half of any level that would be left with few or none."""
    kept: Mask = sizes <= np.partition(sizes, half - 1)[half - 1]
    for codes in groupings:
        counts = np.bincount(codes)
        for level in np.flatnonzero(4 * np.bincount(codes[kept], minlength=len(counts)) < counts):
            members = np.flatnonzero(codes == level)
            kept[members[np.argsort(sizes[members])[: len(members) // 2 + 1]]] = True
    return kept


def _trimmed_scale(residuals: Floats, half: int, rank: int) -> float:
    """The standard deviation that normal errors would need to give these smallest squares."""
    from scipy.special import ndtri

    count = len(residuals)
    squares = np.partition(residuals**2, half - 1)[:half].sum()
    reach = float(ndtri((1 + min(half / count, 0.999)) / 2))
    # With few rows, the search finds a half that fits better than it should.
    return float(np.sqrt(squares / max(half - rank, 1) / _variance_within(reach))) * (1 + 5 / (count - rank))


def _variance_within(reach: float) -> float:
    """The variance of a standard normal value, given that it lies within ±reach."""
    from scipy.special import erf

    return float(1 - reach * np.sqrt(2 / np.pi) * np.exp(-(reach**2) / 2) / erf(reach / np.sqrt(2)))
