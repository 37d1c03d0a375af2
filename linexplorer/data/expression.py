"""Formulas and conditions over a table's columns."""

import re
from collections.abc import Callable
from functools import reduce

import numpy as np

from linexplorer.arrays import Floats, Mask
from linexplorer.data import operands
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.functions import BY_NAME
from linexplorer.data.names import suggestion
from linexplorer.data.operands import Quoted, Truth, computed, days, numbers, truths
from linexplorer.data.syntax import (
    KEYWORDS,
    NAME,
    Binary,
    Call,
    Compare,
    Name,
    Node,
    Number,
    Text,
    Unary,
    Within,
    parse,
    tokens,
)
from linexplorer.feedback import UserError

__all__ = ["FUNCTIONS", "columns_used", "condition", "evaluate", "literal", "parse", "quote", "rename_in"]

FUNCTIONS = {name: f"{function.usage}: {function.meaning}" for name, function in BY_NAME.items()}

_ARITHMETIC: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "//": np.floor_divide,
    "%": np.mod,
    "**": lambda base, power: np.where(np.isnan(base) | np.isnan(power), np.nan, base**power),  # NaN⁰ is 1
}
_LAST_DAY = 2_932_896  # 9999-12-31


def evaluate(text: str, dataset: Dataset, name: str = "") -> Column:
    """A formula's column, named after the formula unless `name` is given. A comparison gives 0 and 1."""
    result = _result(text, dataset)
    values = result.values if len(result.values) == dataset.n_rows else result.values.repeat(dataset.n_rows)
    return Column(name or text.strip(), result.kind, values, result.levels)


def condition(text: str, dataset: Dataset) -> Mask:
    """The rows where it holds. Where a gap leaves that unknown, it does not, and nor does its opposite."""
    return np.broadcast_to(truths(_result(text, dataset)) == 1, dataset.n_rows).copy()


def columns_used(text: str) -> tuple[str, ...]:
    """In order of first use. Includes `row`, which is a column only where the table has one of that name."""
    return tuple(dict.fromkeys(token.value for token in tokens(text) if token.kind == "name"))


def rename_in(text: str, old: str, new: str) -> str:
    for token in reversed(list(tokens(text))):
        if token.kind == "name" and token.value == old:
            text = text[: token.start] + quote(new) + text[token.stop :]
    return text


def quote(name: str) -> str:
    """A column's name as an expression writes it."""
    return name if re.fullmatch(NAME, name) and name not in KEYWORDS else "`" + name.replace("`", "``") + "`"


def literal(label: str) -> str:
    """A label as an expression writes it."""
    return '"' + label.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _result(text: str, dataset: Dataset) -> Column:
    with np.errstate(all="ignore"):  # log(−1) is a gap and 1/0 an infinity, which a fit counts and reports
        return _value(parse(text), dataset)


def _value(node: Node, dataset: Dataset) -> Column:
    match node:
        case Number(number):
            return Column(f"{number:g}", "number", np.array([number]))
        case Text(text):
            return operands.quoted(text)
        case Name("row") if "row" not in dataset:
            return Column("row", "number", np.arange(1.0, dataset.n_rows + 1))
        case Name(name):
            return dataset[name]
        case Unary("not", operand):
            return Truth("", "number", 1 - truths(_value(operand, dataset)))
        case Unary(_, operand):
            return computed(0 - numbers(_value(operand, dataset)))
        case Binary(symbol, left, right):
            return _combined(symbol, _value(left, dataset), _value(right, dataset))
        case Compare(nodes, symbols):
            sides = [_value(side, dataset) for side in nodes]
            return Truth(
                "", "number", reduce(operands.both, map(operands.compare, symbols, sides, sides[1:]))
            )
        case Within(value, options):
            choices = [_value(option, dataset) for option in options]
            return Truth("", "number", operands.within(_value(value, dataset), choices))
        case Call():
            return _called(node, dataset)


def _combined(symbol: str, left: Column, right: Column) -> Column:
    if symbol in ("and", "or"):
        join = operands.both if symbol == "and" else operands.either
        return Truth("", "number", join(truths(left), truths(right)))
    if symbol == "+" and right.kind == "date":
        left, right = right, left
    if symbol == "-" and (right.kind == "date" or (left.kind == "date" and isinstance(right, Quoted))):
        return computed(days(left) - days(right))
    if symbol in ("+", "-") and left.kind == "date":
        moved = _ARITHMETIC[symbol](left.values, numbers(right))
        return computed(np.where(np.abs(moved) <= _LAST_DAY, moved, np.nan), "date")
    return computed(_ARITHMETIC[symbol](numbers(left), numbers(right)))


def _called(call: Call, dataset: Dataset) -> Column:
    function = BY_NAME.get(call.function)
    if function is None:
        hint = suggestion(call.function.rpartition(".")[2], BY_NAME)
        raise UserError(f"There is no function “{call.function}”.{hint}")
    if not function.least <= len(call.arguments) <= function.most:
        raise UserError(f"{call.function} is written {function.usage}.")
    arguments = [_value(argument, dataset) for argument in call.arguments]
    return function.apply(~dataset.deleted.mask(dataset.n_rows), *arguments)
