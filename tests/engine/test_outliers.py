import numpy as np
import pandas as pd
import pytest

from linexplorer.engine.design import Design, Factor
from linexplorer.engine.outliers import robust_residuals
from linexplorer.engine.problem import Problem
from linexplorer.feedback import UserError


def residuals_of(x, y, **options):
    design = x if isinstance(x, Design) else Design.from_matrix(np.array(x, float).reshape(len(y), -1))
    return robust_residuals(Problem(design, np.array(y, float), np.isfinite(y), **options))


def test_the_giant_stars_are_unmasked(samples):
    stars = pd.read_csv(samples / "starsCYG.csv")
    residuals = residuals_of(stars["log.Te"], stars["log.light"])
    assert sorted(np.argsort(-residuals)[:4] + 1) == [11, 20, 30, 34]
    assert np.sort(residuals)[-4] > 5
    assert np.sum(np.abs(residuals) > 2.5) <= 6
    assert np.array_equal(residuals, residuals_of(stars["log.Te"], stars["log.light"]))


@pytest.mark.parametrize("rows", [200, 20_000])
def test_a_large_far_cluster_is_found_and_the_rest_look_normal(rows):
    rng = np.random.default_rng(0)
    x, weights = rng.normal(size=(rows, 4)), rng.uniform(0.1, 10, rows)
    y = x.sum(axis=1) + rng.normal(size=rows) / np.sqrt(weights)
    bad = np.arange(rows) < 0.3 * rows
    x[bad] += 20
    y[-1] = np.nan
    residuals = residuals_of(x, y, weights=weights)
    assert np.abs(residuals[bad]).min() > 5
    assert np.nanstd(residuals[~bad]) == pytest.approx(1, abs=0.15)
    assert np.flatnonzero(np.isnan(residuals)).tolist() == [rows - 1]


@pytest.mark.parametrize("rows", [300, 20_000])
def test_small_levels_are_not_taken_for_outliers(rows):
    rng = np.random.default_rng(1)
    x, codes = rng.normal(size=rows), rng.integers(3, 8, rows)
    codes[:12] = [0] * 5 + [1] * 6 + [2]
    y = x + 50 * rng.normal(size=8)[codes] + rng.normal(size=rows)
    y[[5, 100]] += 30
    design = Design((x, codes), ((Factor(0),), *((Factor(1, level),) for level in range(1, 8))))
    assert np.flatnonzero(np.abs(residuals_of(design, y)) > 5).tolist() == [5, 100]


@pytest.mark.parametrize("y", [[2, 4, 6, 8, 10, 12, 14, 100], [0, 0, 0, 0, 0, 0, 0, 100]])
def test_an_exact_fit_singles_out_the_row_off_it(y):
    residuals = residuals_of(range(8), y)
    assert np.isfinite(residuals).all()
    assert np.flatnonzero(np.abs(residuals) > 2.5).tolist() == [7]


def test_too_few_rows_are_refused():
    with pytest.raises(UserError, match="more than 4 rows"):
        residuals_of([1, 2, 3], [1, 3, 2])
