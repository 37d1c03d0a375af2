"""Problems and checks that the classification and validation tests share."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from linexplorer.engine.design import Design
from linexplorer.engine.problem import Problem


def problem_of(x, y, **options):
    """A classification if `y` holds integers, and otherwise a regression."""
    y = np.asarray(y)
    design = Design.from_matrix(np.asarray(x, dtype=float).reshape(len(y), -1))
    options = {
        "rows": np.ones(len(y), bool),
        "n_classes": int(y.max()) + 1 if y.dtype.kind == "i" else 0,
        **options,
    }
    return Problem(design, y, **options)


def drawn(seed, rows=200, terms=4, classes=2, strength=1.0):
    """Correlated terms in assorted units, and classes drawn from a softmax model; numbers if `classes` is 0."""
    random = np.random.default_rng(seed)
    z = random.normal(size=(rows, terms)) + 0.5 * random.normal(size=(rows, 1))
    x = z * random.uniform(0.3, 5, terms) + random.normal(size=terms)
    scores = z @ random.normal(size=(terms, max(classes, 1))) * strength / np.sqrt(terms)
    if not classes:
        return x, scores[:, 0] + random.normal(size=rows)
    y = np.argmax(scores + random.gumbel(size=scores.shape), axis=1)
    y[:classes] = np.arange(classes)
    return x, y


def table(path, target):
    frame = pd.read_csv(path)
    return frame.drop(columns=target).to_numpy(float), np.unique(frame[target], return_inverse=True)[1]


def optimality_gap(problem, solution):
    """The worst breach of the optimality conditions, over the size of the terms that the gradient sums."""
    rows = np.flatnonzero(problem.rows)
    x = problem.design.block(rows)
    u = np.ones(len(rows)) if problem.weights is None else problem.weights[rows]
    misses = (
        softmax(solution.predict(problem.design, rows), axis=1)
        - np.eye(problem.n_classes)[problem.target[rows]]
    )
    misses = (misses * u[:, None])[:, -len(solution.weights) :]
    z = (x - solution.means * problem.intercept) / solution.scales
    lam, alpha, v = solution.settings.lam, solution.settings.alpha, solution.weights * solution.scales
    slope = misses.T @ z + 2 * lam * (1 - alpha) * v
    breach = np.where(v == 0, np.maximum(np.abs(slope) - lam * alpha, 0), slope + lam * alpha * np.sign(v))
    sizes = np.maximum(u @ np.abs(z), 1e-300)
    return max(np.abs(breach / sizes).max(), np.abs(misses.sum(axis=0)).max() / u.sum() * problem.intercept)
