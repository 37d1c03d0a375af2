import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linexplorer.engine.quadratic import minimise_quadratic
from linexplorer.feedback import Cancelled


def assert_optimal(hessian, linear, l1, weights):
    pull = linear - hessian @ weights
    slack = np.where(weights == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(weights)))
    assert slack.max() <= 1e-9 * np.abs(linear).max()


@settings(max_examples=300)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(2, 40),
    terms=st.integers(3, 60),
    share=st.sampled_from([0, 1e-6, 1e-3, 0.1, 0.9]),
    duplicates=st.booleans(),
    warm=st.booleans(),
)
def test_optimality_conditions_hold(seed, rows, terms, share, duplicates, warm):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, terms)) + 2 * rng.normal(size=(rows, 1))
    if duplicates:
        x[:, 1], x[:, 2] = x[:, 0], 0
    hessian, linear = x.T @ x, x.T @ rng.normal(size=rows)
    l1 = share * np.abs(linear).max() * (rng.random(terms) > 0.1)
    start = rng.normal(size=terms) if warm else None
    assert_optimal(hessian, linear, l1, minimise_quadratic(hessian, linear, l1, start))


def test_a_large_problem_is_sparse_and_optimal():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 600))
    hessian, linear, l1 = x.T @ x, x.T @ rng.normal(size=200), np.full(600, 0.5)
    weights = minimise_quadratic(hessian, linear, l1)
    assert 128 < np.count_nonzero(weights) <= 200
    assert_optimal(hessian, linear, l1, weights)


def test_orthogonal_terms_are_soft_thresholded_and_the_start_is_untouched():
    start = np.ones(3)
    weights = minimise_quadratic(np.eye(3), np.array([3.0, -2.0, 1.0]), np.ones(3), start)
    assert weights.tolist() == [2, -1, 0]
    assert start.tolist() == [1, 1, 1]


def test_it_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        minimise_quadratic(np.eye(2), np.ones(2), np.zeros(2), progress=cancel)
