"""Logistic and softmax fits beside scikit-learn and glmnet.

A peer is timed at the loosest of its tolerances that brings its weights within ACCURACY of ours, or else at
its tightest. The note gives the tolerance and the difference, as a share of the largest weight.
"""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from linexplorer.engine.design import Design
from linexplorer.engine.logistic import Logistic
from linexplorer.engine.path import coefficient_path, lambda_grid
from linexplorer.engine.problem import Problem, Settings
from tests.benchmarks.timing import Timing, median_time

ACCURACY = 1e-6
DIGITS = Path(__file__).parents[2] / "resources" / "samples" / "mnist_5k.csv.gz"
GLMNET = """
suppressMessages(library(glmnet))
given <- commandArgs(TRUE)
numbers <- function(name) readBin(file.path(given[1], name), "double", 1e7)
y <- numbers("y"); x <- matrix(numbers("x"), length(y))
glmnet.control(fdev = 0, devmax = 1)
seconds <- system.time(fit <- glmnet(x, y, family = given[2], lambda = numbers("lambdas") / length(y),
    standardize = FALSE, thresh = as.numeric(given[3]), maxit = 1e7))[["elapsed"]]
betas <- if (is.list(fit$beta)) fit$beta else list(fit$beta)
writeBin(c(seconds, unlist(lapply(betas, as.vector))), file.path(given[1], "answer"))
"""


def synthetic(rows, terms):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, terms))
    scores = x @ random.normal(size=terms) * 2 / np.sqrt(terms) + 0.3
    return (x - x.mean(axis=0)) / x.std(axis=0), (random.random(rows) < expit(scores)).astype(np.intp)


def digits():
    frame = pd.read_csv(DIGITS)
    return np.ascontiguousarray(frame.drop(columns="digit").to_numpy() / 255), frame["digit"].to_numpy()


def problem_of(x, y):
    return Problem(
        Design.from_matrix(x), y, np.ones(len(y), bool), n_classes=int(y.max()) + 1, standardize=False
    )


def difference(theirs, ours):
    return np.abs(theirs - ours).max() / np.abs(ours).max()


def beside_scikit_learn(work, x, y, lam, solvers, target_ratio):
    problem = problem_of(x, y)
    ours, trials = Logistic(problem).solve(Settings(lam)).weights, []
    seconds = median_time(lambda: Logistic(problem).solve(Settings(lam)))
    for solver in solvers:
        for tol in (1e-4, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10):
            peer = LogisticRegression(
                C=1 / (2 * lam) if lam else np.inf, solver=solver, tol=tol, max_iter=5000
            )
            gap = difference(peer.fit(x, y).coef_, ours)
            if gap <= ACCURACY:
                break
        taken = median_time(lambda peer=peer: peer.fit(x, y), 3)
        trials.append((gap > ACCURACY, taken, solver, f"tol={tol:g}, differs by {gap:.0e}"))
    _, taken, solver, note = min(trials)
    return Timing(work, seconds, f"scikit-learn {solver}", taken, target_ratio, note=note)


def glmnet(x, y, lambdas, thresh):
    """The seconds that the fit took, and its weights of shape (λs, functions, terms)."""
    with tempfile.TemporaryDirectory() as name:
        folder, family = Path(name), "binomial" if y.max() == 1 else "multinomial"
        for part, values in (("x", x.T), ("y", y), ("lambdas", lambdas)):
            np.ascontiguousarray(values, dtype=np.float64).tofile(folder / part)
        (folder / "fit.R").write_text(GLMNET)
        subprocess.run(
            ["Rscript", folder / "fit.R", folder, family, str(thresh)], check=True, capture_output=True
        )
        answer = np.fromfile(folder / "answer")
    return answer[0], answer[1:].reshape(-1, len(lambdas), x.shape[1]).transpose(1, 0, 2)


def beside_glmnet(work, seconds, ours, x, y, lambdas, thresholds):
    """`ours` has the weights for the last of the λs."""
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(glmnet)"], capture_output=True).returncode
    ):
        return Timing(work, seconds, note="glmnet is not installed")
    notes = []
    for thresh in thresholds:
        taken, theirs = glmnet(x, y, lambdas, thresh)
        # Softmax cannot see a shift of all the classes together, and an even number leaves the lasso free to.
        compared = [
            each - each.mean(axis=1, keepdims=True) * (y.max() > 1) for each in (theirs[-len(ours) :], ours)
        ]
        gap = difference(*compared)
        notes.append(f"thresh={thresh:g} takes {taken:.2f} s and differs by {gap:.0e}")
        if gap <= ACCURACY:
            break
    return Timing(work, seconds, "glmnet", taken, 2, note="; ".join(notes))


def bench_logistic():
    for terms in (2, 20):
        solvers = "newton-cholesky", "lbfgs", "newton-cg"
        yield beside_scikit_learn(f"Logistic, 1M × {terms}", *synthetic(1_000_000, terms), 0.0, solvers, 3)


def bench_logistic_drag():
    solver = Logistic(problem_of(*synthetic(1_000_000, 2)))
    for name, alpha in (("L2", 0.0), ("L1", 1.0)):
        solution, times = solver.solve(Settings()), []
        for lam in lambda_grid(solver, Settings(0, alpha), 60)[::-1]:
            start = time.perf_counter()
            solution = solver.solve(Settings(lam, alpha), solution)
            solver.metrics(solution)
            times.append(time.perf_counter() - start)
        yield Timing(
            f"One λ step with its metrics, {name} logistic, 1M × 2", np.mean(times), target_seconds=1 / 30
        )


def bench_logistic_path():
    x, y = synthetic(100_000, 20)
    problem, lasso = problem_of(x, y), Settings(0, 1)
    lambdas = lambda_grid(Logistic(problem), lasso)
    seconds = median_time(lambda: coefficient_path(Logistic(problem), lasso, lambdas))
    ours = coefficient_path(Logistic(problem), lasso, lambdas).weights
    yield beside_glmnet(
        "L1 logistic path of 100 λ, 100k × 20", seconds, ours, x, y, lambdas, (1e-7, 1e-10, 1e-12, 1e-14)
    )


def bench_digits():
    x, y = digits()
    yield beside_scikit_learn("Ten-class digits, 5,000 × 784, L2 at λ = 0.5", x, y, 0.5, ["newton-cg"], 2)
    problem, lasso = problem_of(x, y), Settings(1, 1)
    seconds = median_time(lambda: Logistic(problem).solve(lasso), 3)
    ours = Logistic(problem).solve(lasso).weights[None]
    # glmnet is meant to be led down to its λ. It stays at its default threshold, as tighter ones take minutes.
    yield beside_glmnet("The same, L1 at λ = 1", seconds, ours, x, y, np.geomspace(300, 1, 10), [1e-7])
    start = time.perf_counter()
    separation = Logistic(problem).solve(Settings()).separation
    yield Timing("The same, at λ = 0", time.perf_counter() - start, note=f"{separation} separation")
