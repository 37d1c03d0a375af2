"""The covariance of unpenalised logistic and softmax coefficients, and what follows from it."""

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.blocks import block_rows_for
from linexplorer.engine.likelihood import Likelihood, summed
from linexplorer.engine.regression import sandwich
from linexplorer.engine.separability import Unpenalised
from linexplorer.engine.solution import Inference, LinearSolution
from linexplorer.feedback import Progress, portion


def covariance_root(fit: Unpenalised, hc3: bool, progress: Progress) -> Floats:
    """R of shape (any, functions, coefficients), such that RᵀR is the covariance in the fit's coordinates.

    Row weights are frequencies. Softmax coefficients are those that sum to zero over the classes.
    """
    likelihood, coefficients = fit.coordinates.likelihood, fit.descent.point.coefficients
    functions, terms = likelihood.shape
    hessian = likelihood.at(coefficients, True, portion(progress, 0, 1 + hc3)).hessian
    assert hessian is not None
    contrasts = np.linalg.svd(np.ones((1, functions)))[2][1:] if functions > 1 else np.ones((1, 1))
    free = np.kron(contrasts, np.eye(terms))
    values, vectors = np.linalg.eigh(free @ hessian @ free.T)
    root = (vectors / np.sqrt(np.maximum(values, 1e-300))).T @ free
    if hc3:
        inverse = root.T @ root
        root = sandwich(inverse, _meat(likelihood, coefficients, inverse, portion(progress, 1, 2))).T
    return np.asarray(root.reshape(-1, functions, terms))


def wald_inference(fit: Unpenalised, solution: LinearSolution, root: Floats) -> Inference:
    likelihood = fit.scaled.likelihood
    errors = np.hypot.reduce(fit.coordinates.to_units(root), axis=0)
    errors[:, ~np.append(likelihood.intercept, fit.scaled.scaling.live)] = np.nan
    estimates = np.column_stack([solution.intercepts, solution.weights])
    loss, count = fit.descent.point.loss, (likelihood.n_classes - 1) * len(likelihood.terms)
    summary = {
        "log_likelihood": -loss,
        "aic": 2 * loss + 2 * count,
        "bic": 2 * loss + count * float(np.log(likelihood.totals.sum())),
        "pseudo_r2": 1 - loss / likelihood.flat_loss(),
    }
    return Inference(estimates, errors, np.inf, summary)


def _meat(likelihood: Likelihood, coefficients: Floats, inverse: Floats, progress: Progress) -> Floats:
    """Σ u·ggᵀ over the rows' gradients, each enlarged to what one Newton step without it would leave."""
    functions, n_terms = likelihood.shape
    by_term = inverse.reshape(likelihood.shape * 2).transpose(1, 0, 2, 3).reshape(n_terms, -1)

    def work(rows: slice) -> Floats:
        terms = likelihood.terms[:, rows].T
        weights = np.ones(len(terms)) if likelihood.weights is None else likelihood.weights[rows]
        _, slopes, roots, _ = likelihood.by_row(coefficients, rows, True)
        assert roots is not None
        residuals, roots = (slopes / weights).T, (roots / np.sqrt(weights)).T
        spread = np.einsum(
            "nkjt,nt->nkj", (terms @ by_term).reshape(len(terms), functions, functions, -1), terms
        )
        # What is left out is one observation, or the whole row where it weighs less than that.
        spread *= np.minimum(weights, 1)[:, None, None]
        if functions == 1:
            enlarged = residuals / (1 - roots**2 * spread[:, 0])
        else:
            identity = np.eye(functions)
            curvature = roots[:, :, None] * (identity - roots[:, None, :])
            enlarged = np.linalg.solve(identity - curvature @ spread, residuals[:, :, None])[:, :, 0]
        enlarged *= np.sqrt(weights)[:, None]
        gradients = (enlarged[:, :, None] * terms[:, None, :]).reshape(len(terms), -1)
        return np.asarray(gradients.T @ gradients)

    return summed(work, likelihood.n_rows, block_rows_for(by_term.shape[1]), inverse.size, progress)
