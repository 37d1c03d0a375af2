import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog, nnls

from linexplorer.engine import margins
from linexplorer.engine.logistic import Logistic
from linexplorer.engine.probability import probabilities
from linexplorer.engine.problem import Settings
from linexplorer.engine.scaled_terms import ScaledTerms
from linexplorer.engine.separability import separability, separating_direction, widest_margin
from linexplorer.feedback import Cancelled, unwatched
from tests.engine.classifying import drawn, problem_of, table


def leads(x, y, intercept=True):
    """The matrix from each class's coefficients to every row's lead over every rival."""
    z, identity = np.column_stack([np.ones((len(y), int(intercept))), x]), np.eye(y.max() + 1)
    return np.array(
        [
            np.kron(identity[own] - rival, row)
            for row, own in zip(z, y, strict=True)
            for rival in identity
            if not rival[own]
        ]
    )


def by_linear_programs(matrix):
    count, size = matrix.shape
    if linprog(np.zeros(size), -matrix, -np.ones(count), bounds=(None, None)).status == 0:
        return "complete"
    return (
        "partial"
        if linprog(-matrix.sum(axis=0), -matrix, np.zeros(count), bounds=(-1, 1)).fun < -1e-7
        else "none"
    )


def assert_widest(x, y, solution, intercept=True):
    """Every lead is at least 1, and the weights are a positive combination of the rows that lead by just 1."""
    matrix = leads((x - solution.means * intercept) / solution.scales, y, intercept)
    weights = solution.weights * solution.scales
    offsets = (solution.intercepts + solution.weights @ solution.means)[:, None][:, : int(intercept)]
    whole, pull = np.hstack([offsets, weights]), np.hstack([0 * offsets, weights])
    if len(whole) == 1:
        whole, pull = (np.vstack([-each, each]) / 2 for each in (whole, pull))
    lead = matrix @ whole.ravel()
    assert solution.converged
    assert lead.min() == pytest.approx(1, abs=1e-6)
    assert nnls(matrix[lead < 1 + 1e-5].T, pull.ravel(), maxiter=10**5)[1] < 1e-5 * np.linalg.norm(pull)


@examples(max_examples=120)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(4, 14),
    terms=st.integers(1, 4),
    classes=st.integers(2, 4),
    intercept=st.booleans(),
)
def test_agrees_with_linear_programs_on_small_grids_full_of_ties(seed, rows, terms, classes, intercept):
    random = np.random.default_rng(seed)
    x = random.integers(-1, 3, (rows, terms)).astype(float)
    x[0, 0] = 1
    y = np.argmax(
        x @ random.normal(size=(terms, classes)) + 0.4 * random.gumbel(size=(rows, classes)), axis=1
    )
    y[:classes] = np.arange(classes)
    problem, expected = problem_of(x, y, intercept=intercept), by_linear_programs(leads(x, y, intercept))
    solution = Logistic(problem).solve(Settings())
    assert solution.separation == separability(problem) == expected
    likelihood = ScaledTerms.of(problem, unwatched).likelihood
    assert separating_direction(likelihood, np.zeros(likelihood.shape), unwatched)[0] == expected
    assert solution.converged
    if expected == "complete":
        assert_widest(x, y, solution, intercept)
    else:
        assert widest_margin(problem) is None


def test_partial_separation_keeps_the_limiting_probabilities_and_gives_no_errors():
    solver = Logistic(problem_of([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1]))
    solution = solver.solve(Settings())
    assert solution.separation == "partial"
    assert_allclose(probabilities(solution, solver.problem.design)[:, 1], [0, 0, 0.5, 0.5, 1, 1], atol=1e-6)
    assert solver.inference(solution) is None
    assert solver.solve(Settings(0.1), solution).separation == "none"


def test_complete_separation_scores_the_nearest_rows_one_either_way():
    solver = Logistic(problem_of([1, 2, 4, 9], [0, 0, 1, 1]))
    solution = solver.solve(Settings())
    assert_allclose(solution.functions(solver.problem.design)[:, 0], [-2, -1, 1, 6], rtol=1e-7)
    assert probabilities(solution, solver.problem.design) is None
    assert solver.metrics(solution) == {"accuracy": 1.0, "correct": 4}


@pytest.mark.parametrize(("gap", "expected"), [(1e-7, "complete"), (0.0, "partial"), (-1e-7, "none")])
def test_a_hair_decides(gap, expected):
    assert separability(problem_of([0, 1, 2, 2 + gap, 3, 4], [0, 0, 0, 1, 1, 1])) == expected


@pytest.mark.parametrize("standardize", [True, False])
def test_breast_cancer_is_separable_by_a_thin_margin(samples, standardize):
    x, y = table(samples / "breast_cancer.csv", "diagnosis")
    assert_widest(x, y, widest_margin(problem_of(x, y, standardize=standardize)))


@pytest.mark.parametrize("classes", [2, 3])
def test_many_rows_need_only_a_working_set(classes):
    random = np.random.default_rng(0)
    x = random.normal(size=(6000, 3))
    y = np.argmax(x @ random.normal(size=(3, classes)), axis=1)
    assert_widest(x, y, widest_margin(problem_of(x, y)))
    x, y = drawn(0, 6000, 3, classes)
    assert separability(problem_of(x, y)) == "none"
    assert separability(problem_of(np.column_stack([x, np.arange(6000) == 77]), y)) == "partial"


@pytest.mark.parametrize(("classes", "intercept"), [(2, True), (4, True), (4, False)])
def test_more_terms_than_rows_with_and_without_a_written_matrix(monkeypatch, classes, intercept):
    x, y = drawn(1, 30, 60, classes)
    problem = problem_of(x, y, intercept=intercept)
    written = widest_margin(problem)
    assert_widest(x, y, written, intercept)
    monkeypatch.setattr(margins, "MOST_EXPLICIT", 0)
    assert_allclose(widest_margin(problem).weights, written.weights, atol=1e-7)


@pytest.mark.parametrize(("terms", "classes"), [(40, 4), (110, 10)])
def test_hundreds_of_coefficients(terms, classes):
    x, y = drawn(2, 1500, terms, classes, strength=0.3)
    assert separability(problem_of(x, y)) == "none"
    assert separability(problem_of(np.column_stack([x, np.arange(1500) == 7]), y)) == "partial"
    x[1] = x[0]
    assert separability(problem_of(x[:40], y[:40])) == "partial"


def test_the_widest_margin_is_the_limit_of_ridge():
    x = np.array([[0, 0], [1, 3], [2, 1], [4, 2], [5, 5], [3, 6]])
    problem = problem_of(x, [0, 0, 0, 1, 1, 1])
    ridge, widest = Logistic(problem).solve(Settings(1e-30)).weights[0], widest_margin(problem).weights[0]
    assert_allclose(ridge / np.linalg.norm(ridge), widest / np.linalg.norm(widest), atol=0.02)


def test_can_be_cancelled_late():
    problem, shares = problem_of(*drawn(3, 30, 60)), []
    widest_margin(problem, shares.append)
    assert 0 <= min(shares) <= max(shares) <= 1
    calls = iter(shares[:-2])

    def cancel(share):
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        widest_margin(problem, cancel)


def test_a_margin_too_large_to_widen_still_separates_and_says_so(monkeypatch):
    monkeypatch.setattr(margins, "MOST_EXPLICIT", 0)
    monkeypatch.setattr(margins, "MOST_IN_KERNEL", 1)
    solver = Logistic(problem_of(*drawn(4, 30, 60, 3)))
    solution = solver.solve(Settings())
    assert (solution.separation, solution.converged) == ("complete", False)
    assert solver.metrics(solution)["accuracy"] == 1
