"""The part of a Python script that fits X and y, and prints the coefficients."""

from collections.abc import Iterator

from linexplorer.analysis.conventions import scikit_learn
from linexplorer.export.script_language import PYTHON
from linexplorer.export.script_recipe import M_ESTIMATES, QUANTILES, RANK_TOLERANCE, SQUARES, Recipe

_MOST_FOR_CHOLESKY = 1_000
_STATSMODELS = "import statsmodels.api as sm"


def python_fit(recipe: Recipe) -> tuple[list[str], list[str]]:
    """The imports, and paragraphs of code."""
    spec = recipe.fit.spec
    terms = recipe.terms
    if recipe.lam or spec.model in QUANTILES or recipe.fit.n_classes > 2:
        convention = recipe.convention(scikit_learn)
        imports = [f"from sklearn.linear_model import {convention.function}"]
        arguments = convention.keywords
        if precision := _precision(recipe):
            arguments = f"\n    {arguments},\n    {precision},\n"
        weights = ", sample_weight=weights" if spec.weights else ""
        fitting = [
            *[f"# {recipe.objective}"] * bool(recipe.lam),
            f"model = {convention.function}({arguments})",
            f"model.fit({terms}, y{weights})",
        ]
        if recipe.fit.n_classes > 2:
            fitting.append(
                f"intercept, slopes = model.intercept_, pd.DataFrame(model.coef_, classes, {terms}.columns)"
            )
        else:
            first = "[0]" * (spec.model == "logistic")
            fitting += [f"intercept = model.intercept_{first}"] * spec.intercept
            fitting.append(f"slopes = pd.Series(model.coef_{first}, {terms}.columns)")
    else:
        imports = [] if recipe.dependent else [_STATSMODELS]
        fitting = list(_smallest(recipe) if recipe.dependent else _unpenalised(recipe, terms))
    parts = (_scaling(recipe), fitting, _unscaling(recipe), _printing(recipe))
    return imports, [text for part in parts if (text := "\n".join(part))]


def _scaling(recipe: Recipe) -> Iterator[str]:
    spec, terms = recipe.fit.spec, "X"
    weights = ", weights=weights" if spec.weights else ""
    if recipe.rescaled:
        yield f"mean = pd.Series(np.average(X, axis=0{weights}), X.columns)"
        terms = "(X - mean)" if spec.intercept else "X"
    if recipe.scaled:
        yield f"scale = pd.Series(np.average((X - mean) ** 2, axis=0{weights}), X.columns) ** 0.5"
        if pixels := recipe.pixels:
            yield f"pixels = {'X.columns' if len(pixels) == len(recipe.fit.terms.names) else PYTHON.texts(pixels)}"
            yield "scale[pixels] = (scale[pixels] ** 2).mean() ** 0.5  # pixels share one scale"
        if not recipe.linear.deviations.all():
            yield f"scale[(X.nunique() == 1){' & ~X.columns.isin(pixels)' * bool(pixels)}] = 1"
        terms += " / scale"
    if recipe.rescaled:
        yield f"Z = {terms}"
    if recipe.left_out:
        yield f"# {recipe.why_left_out}"
        yield f"Z = {'Z' if recipe.rescaled else 'X'}.drop(columns={PYTHON.texts(recipe.left_out)})"


def _smallest(recipe: Recipe) -> Iterator[str]:
    spec, terms = recipe.fit.spec, recipe.terms
    yield "# Some terms depend exactly on others. Of the answers that fit, this is the smallest."
    yield f"design = np.column_stack([np.ones(len(y)), {terms}])" if spec.intercept else f"design = {terms}"
    if spec.weights:
        yield "design, y = design * np.sqrt(weights.to_numpy())[:, None], y * np.sqrt(weights)"
    estimates = "intercept, *slopes" if spec.intercept else "slopes"
    yield f"{estimates} = np.linalg.lstsq(design, y, rcond={RANK_TOLERANCE})[0]"
    yield f"slopes = pd.Series(slopes, {terms}.columns)"


def _unpenalised(recipe: Recipe, terms: str) -> Iterator[str]:
    spec = recipe.fit.spec
    data = f"y, sm.add_constant({terms})" if spec.intercept else f"y, {terms}"
    if spec.model in M_ESTIMATES:
        if spec.weights:
            recipe.refuse("statsmodels' RLM takes no row weights. An R script can do it")
        norm = "HuberT(1.345" if spec.model == "huber" else "TukeyBiweight(4.685"
        tolerance = 1e-11 * max(abs(recipe.linear.intercepts[0]), recipe.fit.target_deviation)
        yield "# linexplorer's scale is median|r| / 0.6745, where statsmodels divides by 0.67448975..."
        yield f"norm = sm.robust.norms.{norm} * 0.6744897501960817 / 0.6745)"
        yield f'model = sm.RLM({data}, norm).fit(conv="coefs", tol={tolerance:.0e}, maxiter=5000)'
        yield 'assert model.fit_history["iteration"] < 5000, "The fit has not converged."'
    elif spec.model in SQUARES:
        yield f"model = sm.{f'WLS({data}, weights)' if spec.weights else f'OLS({data})'}.fit()"
    else:
        weights = ", freq_weights=weights" if spec.weights else ""
        yield f"model = sm.GLM({data}, sm.families.Binomial(){weights}).fit(tol=1e-10)"
    yield (
        "intercept, slopes = model.params.iloc[0], model.params.iloc[1:]"
        if spec.intercept
        else "slopes = model.params"
    )


def _precision(recipe: Recipe) -> str:
    """The estimator's further arguments, since the defaults stop after a few digits."""
    spec = recipe.fit.spec
    if spec.model in QUANTILES:
        return ""
    if spec.model in SQUARES:
        return "tol=1e-13, max_iter=10**7" if spec.alpha else 'solver="svd"'
    if recipe.lam and spec.alpha:
        if spec.intercept and not recipe.linear.weights.any():
            recipe.refuse(
                "scikit-learn stops short of the intercept when every weight is 0. An R script can do it"
            )
        return "tol=1e-11, max_iter=10**6, random_state=0"
    method = "cholesky" if recipe.linear.weights.size <= _MOST_FOR_CHOLESKY else "cg"
    return f'solver="newton-{method}", tol=1e-12, max_iter=1000'


def _unscaling(recipe: Recipe) -> Iterator[str]:
    spec, several = recipe.fit.spec, recipe.fit.n_classes > 2
    if recipe.left_out:
        yield f"slopes = slopes.reindex({'columns=' * several}X.columns, fill_value=0.0)"
    if recipe.scaled:
        yield "slopes = slopes / scale  # back to the data's units"
    if recipe.rescaled and spec.intercept:
        yield "intercept = intercept - slopes @ mean"
    if several:
        yield "# Adding the same number to every class changes no probability. This is linexplorer's choice."
        if spec.intercept:
            yield "intercept = intercept - intercept.mean()"
        if not recipe.lam or not spec.alpha:
            yield "slopes = slopes - slopes.mean()"
        elif spec.alpha == 1:
            yield 'slopes = slopes - slopes.quantile(0.5, interpolation="lower")'


def _printing(recipe: Recipe) -> Iterator[str]:
    if recipe.fit.n_classes > 2:
        yield "for label in classes:"
        if recipe.fit.spec.intercept:
            yield '    print(label, "intercept", intercept.loc[label], sep="\\t")'
        yield '    for term, slope in slopes.loc[label].items():\n        print(label, term, slope, sep="\\t")'
        return
    if recipe.fit.spec.intercept:
        yield 'print("intercept", intercept, sep="\\t")'
    yield 'for term, slope in slopes.items():\n    print(term, slope, sep="\\t")'
