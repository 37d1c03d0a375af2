"""Parameters as JSON: written at full precision, and read back to predict the same numbers."""

from collections import Counter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from linexplorer.analysis.predictor import Predictor
from linexplorer.analysis.recipe import Recipe
from linexplorer.analysis.results import Results
from linexplorer.arrays import Floats
from linexplorer.data.source import file_bytes
from linexplorer.engine.basis import Basis, CentredForm
from linexplorer.engine.design import Factor, Term
from linexplorer.engine.problem import Settings
from linexplorer.engine.solution import LinearSolution
from linexplorer.export.facts import facts_data
from linexplorer.export.summary import as_json, summary_data
from linexplorer.feedback import UserError, unwatched

FORMAT = "linexplorer-parameters"
VERSION = 1


class _Factor(Struct, omit_defaults=True):
    column: str
    level: str | None = None


class _Centred(Struct):
    """The same function about the middle of the data, where powers of years and dates lose no digits."""

    restates: list[float]
    """The intercept and coefficients that it stands for. If those are edited, this form is passed over."""
    centres: list[float]
    centred: list[bool]
    shifts: list[float]
    coefficients: list[float]


class _Prediction(Struct, omit_defaults=True):
    columns: Recipe
    terms: dict[str, list[_Factor]]
    probabilities: bool = False
    cut: float = 0.0
    centred: _Centred | None = None


class _Function(Struct, kw_only=True):
    intercept: float | None = None
    coefficients: dict[str, float] | None = None


class _Stamp(Struct):
    format: str = ""
    version: int = 0


class _Parameters(_Function):
    model: str
    classes: dict[str, _Function] = {}
    prediction: _Prediction | None = None


def parameters_json(results: Results, predictor: Predictor) -> str:
    data: dict[str, Any] = {"format": FORMAT, "version": VERSION, **summary_data(results)}
    data["fitted_to"] = facts_data(results)
    data["prediction"] = _prediction(predictor)
    return as_json(data) + "\n"


def read_parameters(path: Path) -> Predictor:
    content = file_bytes(path, unwatched)
    try:
        stamp = msgspec.json.decode(content, type=_Stamp)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        stamp = _Stamp()
    if stamp.format != FORMAT:
        raise UserError(
            f"“{path.name}” is no model. Give a .linex project, or the JSON that fit --parameters writes."
        )
    if stamp.version > VERSION:
        raise UserError(f"“{path.name}” was written by a newer linexplorer.")
    try:
        parameters = msgspec.json.decode(content, type=_Parameters)
        if parameters.prediction is None:
            raise UserError(f"The model {parameters.model} predicts from its rows. Give a saved project.")
        return _predictor(parameters, parameters.prediction)
    except KeyError as error:
        raise UserError(f"“{path.name}” is damaged: “{error.args[0]}” is missing.") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise UserError(f"“{path.name}” is damaged: {error}.") from None


def _prediction(predictor: Predictor) -> _Prediction | None:
    solution, variables = predictor.solution, predictor.recipe.predictors
    if predictor.fit is None or not isinstance(solution, LinearSolution):
        return None

    def factor(source: int, code: int | None) -> _Factor:
        variable = variables[source]
        level = None if code is None else variable.levels[predictor.codes[source].index(code)]
        return _Factor(variable.name, level)

    names = predictor.fit.terms.names
    if twice := next((name for name, count in Counter(names).items() if count > 1), None):
        raise UserError(f"Two terms are called “{twice}”. Rename the column of that name.")
    terms = {
        name: [factor(*part) for part in term] for name, term in zip(names, predictor.terms, strict=True)
    }
    centred = None
    if form := solution.centred_form:
        basis, raw = form.basis, np.append(solution.intercepts, solution.weights)
        arrays = (raw, basis.centres, basis.centred, basis.shifts, form.coefficients)
        centred = _Centred(*(array.tolist() for array in arrays))
    return _Prediction(predictor.recipe, terms, solution.has_probabilities, solution.cut, centred)


def _predictor(parameters: _Parameters, prediction: _Prediction) -> Predictor:
    recipe = prediction.columns
    factors = {
        (variable.name, level): Factor(source, None if level is None else code)
        for source, variable in enumerate(recipe.predictors)
        for code, level in enumerate(variable.levels or (None,))
    }
    if any(bool(variable.levels) == (variable.kind in ("number", "date")) for variable in recipe.predictors):
        raise ValueError("a predictor's levels do not suit its kind")
    terms = tuple(
        tuple(factors[factor.column, factor.level] for factor in term) for term in prediction.terms.values()
    )
    classes = recipe.target.levels
    if not terms or not all(terms) or len(classes) == 1:
        raise ValueError("it lacks terms or classes")
    functions = [parameters.classes[label] for label in classes] if len(classes) > 2 else [parameters]
    intercepts = np.array([function.intercept or 0.0 for function in functions])
    weights = np.array([[(one.coefficients or {})[name] for name in prediction.terms] for one in functions])
    ones = np.ones(len(terms))
    solution = LinearSolution(
        settings=Settings(),
        n_classes=len(classes),
        has_probabilities=prediction.probabilities,
        intercepts=intercepts,
        weights=weights,
        means=0 * ones,
        deviations=ones,
        scales=ones,
        cut=prediction.cut,
        centred=_centred_form(prediction, terms, intercepts, weights),
    )
    codes = tuple(tuple(range(len(variable.levels))) for variable in recipe.predictors)
    return Predictor(recipe, terms, codes, solution)


def _centred_form(
    prediction: _Prediction, terms: tuple[Term, ...], intercepts: Floats, weights: Floats
) -> CentredForm | None:
    form = prediction.centred
    if form is None or form.restates != np.append(intercepts, weights).tolist():
        return None
    sizes = {len(form.centred), len(form.shifts), len(form.coefficients) - 1}
    if sizes != {len(terms)} or len(form.centres) != len(prediction.columns.predictors):
        raise ValueError("the centred form does not match the terms")
    basis = Basis(terms, np.array(form.centres), np.array(form.centred), np.array(form.shifts))
    return CentredForm(basis, np.array(form.coefficients), intercepts, weights)
