"""How a fit's columns are made from a file's, so that they can be made again from another file."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from msgspec import Struct

from linexplorer.analysis.results import Fit
from linexplorer.analysis.target import REST
from linexplorer.data.column import Column, Kind
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import columns_used, evaluate, parse, quote
from linexplorer.data.kinds import convert
from linexplorer.data.read_options import ColumnOptions
from linexplorer.data.shaping import Shaping
from linexplorer.data.syntax import Call, tokens
from linexplorer.feedback import Progress, unwatched

_OF_WHOLE_COLUMN = ("mean", "sd", "median", "sum", "min", "max", "standardise")


class Input(Struct, frozen=True):
    name: str
    kind: Kind
    read_as: ColumnOptions
    """Its name, kind and format in the file, before the user changed any."""


class Derived(Struct, frozen=True):
    name: str
    kind: Kind
    expression: str


class Constant(Struct, frozen=True):
    """A statistic such as mean(x), which must stay what it was in the fitted table."""

    name: str
    kind: Kind
    value: float | None


class Variable(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    """A predictor's, the reference first; or the target's classes."""
    range: tuple[float, float] | None = None
    """Over the fitted rows."""
    against_rest: bool = False
    """The first class is every label but the second."""


class Recipe(Struct, frozen=True, omit_defaults=True):
    target: Variable
    predictors: tuple[Variable, ...]
    inputs: tuple[Input, ...]
    formulas: tuple[Derived, ...] = ()
    constants: tuple[Constant, ...] = ()


def predictors_of(fit: Fit, progress: Progress = unwatched) -> tuple[Variable, ...]:
    variables: list[Variable] = []
    for column, codes in zip(fit.terms.columns, fit.terms.levels, strict=True):
        progress(len(variables) / len(fit.terms.columns))
        if column.is_numeric:
            values = column.values[fit.rows.mask]
            span = float(values.min()), float(values.max())
            variables.append(Variable(column.name, column.kind, range=span))
        else:
            variables.append(Variable(column.name, "category", tuple(column.levels[code] for code in codes)))
    return tuple(variables)


def recipe_of(
    fit: Fit, dataset: Dataset, shaping: Shaping, table: Dataset, progress: Progress = unwatched
) -> Recipe:
    """`table` is `dataset` with its `shaping`."""
    target = fit.target
    needed = {target.name, *fit.terms.places}
    constants: dict[str, Constant] = {}
    formulas: list[Derived] = []
    for formula in reversed(shaping.formulas):
        if formula.name in needed:
            expression = frozen(formula.expression, table, constants)
            formulas.insert(0, Derived(formula.name, table[formula.name].kind, expression))
            needed.update(columns_used(expression))
    return Recipe(
        Variable(target.name, target.column.kind, target.classes, against_rest=REST in target.codes),
        predictors_of(fit, progress),
        tuple(
            Input(column.name, column.kind, _read_as(original, dataset))
            for original, column in zip(dataset.columns, table.columns, strict=False)
            if column.name in needed
        ),
        tuple(formulas),
        tuple(constant for constant in constants.values() if constant.name in needed),
    )


class Ingredients:
    """A recipe's columns, made from another table when asked for."""

    def __init__(self, recipe: Recipe, table: Dataset) -> None:
        self._table = table
        self._makers: dict[str, Callable[[], Column]] = {}
        self._lacking: dict[str, list[str]] = {}
        for constant in recipe.constants:
            self._offer(Column(constant.name, constant.kind, np.array([constant.value], float)))
        for source in recipe.inputs:
            if name := next((name for name in (source.read_as.name, source.name) if name in table), ""):
                self._offer(table[name], source.name, source.kind)
            else:
                self._lacking[source.name] = [source.read_as.name]
        for formula in recipe.formulas:
            self._derive(formula)

    def __getitem__(self, name: str) -> Column:
        return self._makers[name]()

    def lacking(self, names: Iterable[str]) -> list[str]:
        """The columns that the table would need, to make these."""
        wanted = ([] if name in self._makers else self._lacking.get(name, [name]) for name in names)
        return list(dict.fromkeys(name for group in wanted for name in group))

    def _offer(self, column: Column, name: str = "", kind: Kind | None = None) -> None:
        def make() -> Column:
            converted = convert(column, kind or column.kind)
            return Column(name or column.name, converted.kind, converted.values, converted.levels)

        self._makers[name or column.name] = cache(make)

    def _derive(self, formula: Derived) -> None:
        known = self._makers.keys() | self._lacking.keys()
        used = [name for name in columns_used(formula.expression) if name != "row" or name in known]

        def make() -> Column:
            # The first column, which no expression can name, gives the number of rows.
            columns = (Column("\0", "number", np.empty(self._table.n_rows)), *(self[name] for name in used))
            table = Dataset("", columns, deleted=self._table.deleted)
            return convert(evaluate(formula.expression, table, formula.name), formula.kind)

        if not (lacking := self.lacking(used)):
            self._makers[formula.name] = cache(make)
        elif formula.name in self._table:
            self._offer(self._table[formula.name], kind=formula.kind)
        else:
            self._lacking[formula.name] = lacking


def _read_as(column: Column, dataset: Dataset) -> ColumnOptions:
    used = dataset.origin.used
    own = next((options for options in used.columns if options.name == column.name), ColumnOptions(""))
    return ColumnOptions(
        column.name,
        column.kind,
        own.decimal or used.decimal if column.kind == "number" else None,
        own.date_order or used.date_order if column.kind == "date" else None,
        used.merge_case if own.merge_case is None and not column.is_numeric else own.merge_case,
    )


def frozen(expression: str, table: Dataset, constants: dict[str, Constant]) -> str:
    """With each statistic of a whole column replaced by the name of a constant, added to `constants`."""

    def constant(call: str) -> str:
        value, name = evaluate(call, table), call
        while name in table:
            name += "'"
        number = float(value.values[0])
        constants[name] = Constant(name, value.kind, number if np.isfinite(number) else None)
        return quote(name)

    words = list(tokens(expression))
    for place, word in enumerate(words):
        if word.kind != "function" or word.value not in _OF_WHOLE_COLUMN:
            continue
        rest = [token for token in words[place + 1 :] if token.kind == "symbol" and token.value in "()"]
        depths = np.cumsum([1 if token.value == "(" else -1 for token in rest])
        close = rest[int(np.argmin(depths > 0))]
        call, inside = expression[word.start : close.stop], expression[rest[0].stop : close.start]
        tree = parse(call)
        if not isinstance(tree, Call) or len(tree.arguments) > 1:
            continue
        if word.value == "standardise":
            centre, spread = constant(f"mean({inside})"), constant(f"sd({inside})")
            call = f"((({frozen(inside, table, constants)}) - {centre}) / {spread})"
        else:
            call = constant(call)
        return expression[: word.start] + call + frozen(expression[close.stop :], table, constants)
    return expression
