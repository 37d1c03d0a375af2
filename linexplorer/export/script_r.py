"""The part of an R script that fits X and y, and prints the coefficients."""

from collections.abc import Iterator

import numpy as np

from linexplorer.analysis.conventions import glmnet
from linexplorer.export.script_language import R
from linexplorer.export.script_recipe import M_ESTIMATES, QUANTILES, RANK_TOLERANCE, SQUARES, Recipe

_NNET_PRECISION = "reltol = 0, abstol = 0, maxit = 1e5, MaxNWts = 1e6, trace = FALSE"


def r_fit(recipe: Recipe) -> tuple[list[str], list[str]]:
    """The imports, of which R needs none, and paragraphs of code."""
    spec = recipe.fit.spec
    terms = recipe.terms
    fitting = [f"# {recipe.objective}"] * bool(recipe.lam)
    if recipe.lam and recipe.fit.n_classes > 2 and not spec.alpha:
        fitting += _softmax_ridge(recipe)
    elif recipe.lam and (spec.model == "logistic" or (spec.model in SQUARES and spec.alpha)):
        fitting += _glmnet(recipe, terms)
    elif recipe.lam or recipe.dependent or spec.model in (*QUANTILES, *M_ESTIMATES):
        fitting.append(f"design <- {f'cbind(1, {terms})' if spec.intercept else terms}")
        fitting += _quantile(recipe) if spec.model in QUANTILES else _by_matrix(recipe)
    else:
        fitting += _by_formula(recipe, f"y ~ {'0 + ' * (not spec.intercept)}{terms}")
    parts = (_scaling(recipe), fitting, _unscaling(recipe), _printing(recipe))
    return [], [text for part in parts if (text := "\n".join(part))]


def _scaling(recipe: Recipe) -> Iterator[str]:
    spec, terms = recipe.fit.spec, "X"
    average = "apply({}, 2, weighted.mean, weights)" if spec.weights else "colMeans({})"
    if recipe.rescaled:
        yield f"means <- {average.format('X')}"
        terms = "sweep(X, 2, means)" if spec.intercept else "X"
    if recipe.scaled:
        yield f"scales <- sqrt({average.format('sweep(X, 2, means)^2')})"
        if pixels := recipe.pixels:
            yield f"pixels <- {'colnames(X)' if len(pixels) == len(recipe.fit.terms.names) else R.texts(pixels)}"
            yield "scales[pixels] <- sqrt(mean(scales[pixels]^2))  # pixels share one scale"
        if not recipe.linear.deviations.all():
            others = " & !colnames(X) %in% pixels" * bool(pixels)
            yield f"scales[apply(X, 2, function(x) all(x == x[1])){others}] <- 1"
        terms = f'sweep({terms}, 2, scales, "/")'
    if recipe.rescaled:
        yield f"Z <- {terms}"
    if recipe.left_out:
        yield f"# {recipe.why_left_out}"
        yield f"left_out <- colnames(X) %in% {R.texts(recipe.left_out)}"
        yield f"Z <- {'Z' if recipe.rescaled else 'X'}[, !left_out, drop = FALSE]"


def _glmnet(recipe: Recipe, terms: str) -> Iterator[str]:
    fit, spec = recipe.fit, recipe.fit.spec
    if not spec.intercept and np.count_nonzero(recipe.linear.deviations == 0) > len(recipe.left_out):
        recipe.refuse("glmnet leaves out constant terms, even without an intercept")
    if (
        fit.n_classes
        and spec.model not in SQUARES
        and np.bincount(fit.target.values[fit.rows.mask]).min() < 2
    ):
        recipe.refuse("glmnet needs two rows of each class")
    if not fit.target_deviation:
        recipe.refuse("glmnet needs a target that varies")
    is_lone = len(fit.terms.names) - len(recipe.left_out) == 1
    yield "model <- glmnet::glmnet(" + "  # which needs two columns" * is_lone
    weights = "weights = weights, " * bool(spec.weights)
    yield f"    {f'cbind({terms}, 0)' if is_lone else terms}, y, {weights}thresh = 1e-20, maxit = 1e8,"
    yield f"    {recipe.convention(glmnet).keywords}\n)"
    yield 'if (model$jerr != 0) stop("The fit has not converged.")'
    estimates = "sapply(coef(model), as.numeric)" if fit.n_classes > 2 else "as.matrix(coef(model))"
    unwanted = ["1"] * (not spec.intercept) + ["3"] * is_lone
    rows = f"[-{R.listing(unwanted)}, , drop = FALSE]" if unwanted else ""
    yield f"estimates <- {estimates}{rows}"


def _softmax_ridge(recipe: Recipe) -> Iterator[str]:
    """glmnet takes minutes over what this does in a second."""
    spec, terms = recipe.fit.spec, recipe.terms
    yield f"penalised <- rep(c(FALSE, rep(TRUE, ncol({terms}))), length(classes))"
    options = " weights = weights," * bool(spec.weights) + " mask = penalised," * (not spec.intercept)
    yield f"model <- nnet::nnet(\n    {terms}, nnet::class.ind(y),{options}"
    yield f"    size = 0, skip = TRUE, softmax = TRUE, rang = 0, decay = {recipe.lam!r} * penalised,"
    yield f"    {_NNET_PRECISION}\n)"
    yield f"estimates <- matrix(model$wts, ncol = length(classes)){'[-1, , drop = FALSE]' * (not spec.intercept)}"


def _penalty_rows(recipe: Recipe, size: str) -> str:
    rows = f"diag({size}, ncol(design))"
    return f"penalty <- {rows}[-1, , drop = FALSE]" if recipe.fit.spec.intercept else f"penalty <- {rows}"


def _quantile(recipe: Recipe) -> Iterator[str]:
    if recipe.fit.spec.weights:
        yield "design <- design * weights\ny <- y * weights"
    if recipe.lam:
        yield "# The loss on a pair of made-up rows is a term's lasso penalty."
        yield _penalty_rows(recipe, f"{recipe.lam!r} / 2")
        yield "design <- rbind(design, penalty, -penalty)\ny <- c(y, numeric(2 * nrow(penalty)))"
    yield f"model <- quantreg::rq.fit(design, y, tau = {recipe.tau!r})"
    yield "estimates <- cbind(coef(model))"


def _by_matrix(recipe: Recipe) -> Iterator[str]:
    spec = recipe.fit.spec
    if spec.model in M_ESTIMATES:
        weights = ', weights = weights, wt.method = "case"' * bool(spec.weights)
        yield f"model <- MASS::rlm(design, y{weights}, psi = MASS::psi.{spec.model}, acc = 1e-11, maxit = 5000)"
        yield 'if (!model$converged) stop("The fit has not converged.")'
    elif spec.weights:
        yield "design <- design * sqrt(weights)\ny <- y * sqrt(weights)"
    if recipe.dependent:
        yield "# Some terms depend exactly on others. Of the answers that fit, this is the smallest."
        yield f"estimates <- MASS::ginv(design, tol = {RANK_TOLERANCE}) %*% y"
        return
    if recipe.lam:
        yield "# The squared error on a made-up row is a term's ridge penalty."
        yield _penalty_rows(recipe, f"sqrt({recipe.lam!r})")
        yield "model <- lm.fit(rbind(design, penalty), c(y, numeric(nrow(penalty))), tol = 0)"
    yield "estimates <- cbind(coef(model))"


def _by_formula(recipe: Recipe, formula: str) -> Iterator[str]:
    weights = ", weights = weights" * bool(recipe.fit.spec.weights)
    if recipe.fit.n_classes > 2:
        yield f"model <- nnet::multinom(\n    {formula}{weights},"
        yield f"    {_NNET_PRECISION}\n)"
        yield "estimates <- cbind(0, t(coef(model)))"
        return
    if recipe.fit.spec.model in SQUARES:
        yield f"model <- lm({formula}{weights}{', tol = 0' * recipe.rescaled})"
    else:
        family = "quasibinomial" if weights else "binomial"  # which takes weights that are not whole
        yield f"model <- glm({formula}, {family}{weights}, epsilon = 1e-12, maxit = 100)"
    yield "estimates <- cbind(coef(model))"


def _unscaling(recipe: Recipe) -> Iterator[str]:
    spec = recipe.fit.spec
    slopes = "estimates[-1, , drop = FALSE]" if spec.intercept else "estimates"
    if spec.intercept:
        yield "intercept <- estimates[1, ]"
    if recipe.left_out:
        yield f"slopes <- matrix(0, ncol(X), ncol(estimates))\nslopes[!left_out, ] <- {slopes}"
    else:
        yield f"slopes <- {slopes}"
    if recipe.scaled:
        yield "slopes <- slopes / scales  # back to the data's units"
    if recipe.rescaled and spec.intercept:
        yield "intercept <- intercept - colSums(slopes * means)"
    if recipe.fit.n_classes > 2:
        yield "# Adding the same number to every class changes no probability. This is linexplorer's choice."
        if spec.intercept:
            yield "intercept <- intercept - mean(intercept)"
        if not recipe.lam or not spec.alpha:
            yield "slopes <- slopes - rowMeans(slopes)"
        elif spec.alpha == 1:
            yield "slopes <- slopes - apply(slopes, 1, quantile, 0.5, type = 1)"


def _printing(recipe: Recipe) -> Iterator[str]:
    names, values = "colnames(X)", "slopes"
    if recipe.fit.spec.intercept:
        names, values = f'c("intercept", {names})', "rbind(intercept, slopes)"
    if recipe.fit.n_classes > 2:
        yield f"terms <- {names}"
        yield f'cat(sprintf("%s\\t%s\\t%.17g\\n", rep(classes, each = length(terms)), terms, {values}), sep = "")'
    else:
        yield f'cat(sprintf("%s\\t%.17g\\n", {names}, {values}), sep = "")'
