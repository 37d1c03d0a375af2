"""A formula's tree as Python or R that gives the same values, gaps included."""

import math
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

import numpy as np

from linexplorer.data.column import Column, date_text
from linexplorer.data.dataset import Dataset
from linexplorer.data.dates import parse_date
from linexplorer.data.expression import evaluate
from linexplorer.data.kinds import convert
from linexplorer.data.syntax import Binary, Call, Compare, Name, Node, Number, Text, Unary, Within
from linexplorer.export.script_language import PYTHON, Writer

_OR, _AND, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(8)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "//": _PRODUCT, "%": _PRODUCT, "**": _POWER}
_OVERALL = ("mean", "sd", "median", "sum", "min", "max")
_DATE_PARTS = ("year", "quarter", "month", "day", "dayofyear", "weekday", "hour", "minute")
_ALWAYS_FINITE = ("abs", "sin", "cos", "floor", "ceil")
_MOST_DIGITS = 15


class Untranslatable(Exception):
    """The other language would differ, so the values are to be written out instead."""


@dataclass(frozen=True)
class Code:
    text: str
    kind: Literal["number", "date", "label", "truth"] = "number"
    gappy: bool = False
    """Whether it may hold a gap or an infinity."""
    binding: int = _ATOM
    scalar: bool = False
    constant: float | str | None = None
    column: Column | None = None

    def within(self, binding: int = _ATOM) -> str:
        """As an operand of something that binds this tightly."""
        return self.text if self.binding >= binding else f"({self.text})"


class Translator:
    def __init__(self, write: Writer, table: Dataset) -> None:
        self.write, self.table = write, table
        self.is_python = write.language is PYTHON

    def values(self, node: Node) -> str:
        code = self._code(node)
        if code.scalar:
            raise Untranslatable
        return (self._number(code) if code.kind == "truth" else code).text

    def condition(self, node: Node) -> Code:
        """True or false in every row: false where a gap leaves it unknown."""
        code = self._truth(self._code(node))
        return Code(self.write("holds", code.within()), "truth") if code.gappy else code

    def level(self, column: Column, label: str) -> str:
        """The value that the script's copy of the column holds where its label is this."""
        if column.kind == "date":
            return self.write("days", self.write.language.text(label))
        return (
            self.write.language.number(float(label)) if column.is_numeric else self.write.language.text(label)
        )

    def _code(self, node: Node) -> Code:
        self.write.computes |= isinstance(node, Call) or (
            isinstance(node, Binary) and node.operator in _BINDING
        )
        match node:
            case Number(value):
                return self._constant(value)
            case Text(text) if text:
                return Code(self.write.language.text(text), "label", scalar=True, constant=text)
            case Name("row") if "row" not in self.table:
                return Code(self.write("row"))
            case Name(name):
                column = self.table[name]
                code = Code(self.write.column(name), "label", column.unusable is not None, column=column)
                return replace(code, kind=column.kind) if column.kind in ("number", "date") else code
            case Unary("not", operand):
                code = self._truth(self._code(operand))
                return Code(self.write("not", code.within()), "truth", code.gappy, _COMPARISON)
            case Unary(_, operand):
                code = self._number(self._code(operand))
                if isinstance(code.constant, float):
                    return self._constant(0 - code.constant)
                return Code(f"-{code.within(_POWER)}", "number", code.gappy, _SIGN, code.scalar)
            case Binary("and" | "or" as word, left, right):
                return _joined(word, self._truth(self._code(left)), self._truth(self._code(right)))
            case Binary(symbol, left, right):
                return self._arithmetic(symbol, self._code(left), self._code(right))
            case Compare(operands, symbols):
                sides = [self._code(operand) for operand in operands]
                tests = map(self._compared, symbols, sides, sides[1:])
                return reduce(lambda left, right: _joined("and", left, right), tests)
            case Within(value, options) if options:
                return self._within(self._code(value), [self._code(option) for option in options])
            case Call(function, arguments):
                return self._called(function, [self._code(argument) for argument in arguments])
        raise Untranslatable

    def _constant(self, value: float) -> Code:
        binding = _SIGN if value < 0 else _ATOM
        text = self.write.language.number(value)
        return Code(text, "number", math.isinf(value), binding, scalar=True, constant=value)

    def _number(self, code: Code) -> Code:
        if code.kind in ("number", "date"):
            return code
        if code.kind == "label" and not (code.column and _holds_plain_numbers(code.column)):
            raise Untranslatable
        return Code(self.write("as number", code.within()), "number", code.gappy)

    def _date(self, code: Code) -> Code:
        if not isinstance(code.constant, str):
            return code
        text = self.write.language.text(date_text(parse_date(code.constant)))
        return Code(self.write("days", text), "date", scalar=True)

    def _truth(self, code: Code) -> Code:
        return code if code.kind == "truth" else self._compared("==", code, self._constant(1.0))

    def _alike(self, *codes: Code) -> list[Code]:
        kinds = {code.kind for code in codes}
        if "date" in kinds:
            return [self._date(code) for code in codes]
        return list(codes) if kinds == {"label"} else [self._number(code) for code in codes]

    def _compared(self, symbol: str, left: Code, right: Code) -> Code:
        left, right = self._alike(left, right)
        # Each language has its own alphabetical order.
        if (left.scalar and right.scalar) or (left.kind == "label" and symbol not in ("==", "!=")):
            raise Untranslatable
        text = f"{left.within(_SUM)} {symbol} {right.within(_SUM)}"
        gappy = [side.text for side in (left, right) if side.gappy]
        if gappy and self.is_python:
            return Code(self.write("known", ", ".join([text, *gappy])), "truth", True)
        return Code(text, "truth", bool(gappy), _COMPARISON)

    def _within(self, value: Code, options: list[Code]) -> Code:
        if value.scalar or any(option.constant is None for option in options):
            tests = (self._compared("==", value, option) for option in options)
            return reduce(lambda left, right: _joined("or", left, right), tests)
        value, *options = self._alike(value, *options)
        text = self.write("in", value.within(), self.write.language.listing(code.text for code in options))
        return Code(
            self.write("known", f"{text}, {value.text}") if value.gappy else text, "truth", value.gappy
        )

    def _arithmetic(self, symbol: str, left: Code, right: Code) -> Code:
        dates = [left.kind, right.kind].count("date")
        if dates and symbol == "-" and (right.kind == "date" or isinstance(right.constant, str)):
            left, right, dates = self._date(left), self._date(right), 0
        left, right = self._number(left), self._number(right)
        binding = _BINDING[symbol]
        # R's %% and %/% bind more tightly than a product, and a power groups to the right.
        least = (_ATOM, _ATOM) if symbol in ("//", "%", "**") else (binding, binding + 1)
        spelt = self.write.language.phrases.get(symbol, symbol)
        text = f"{left.within(least[0])} {spelt} {right.within(least[1])}"
        if isinstance(left.constant, float) and isinstance(right.constant, float):
            if left.gappy or right.gappy:
                raise Untranslatable
            value = float(evaluate(f"({left.constant}) {symbol} ({right.constant})", self.table).values[0])
            if not abs(value) < 2**53:  # where Python would raise, or count in integers of any size
                raise Untranslatable
            return Code(text, binding=binding, scalar=True, constant=value)
        gappy, divisor = left.gappy or right.gappy, right.constant
        if symbol == "**":
            # In both languages, a gap to the power 0 is 1, and so is 1 to the power of a gap.
            if (left.gappy and not divisor) or (right.gappy and left.constant in (None, 1)):
                raise Untranslatable
            gappy |= divisor not in (2, 3)
        elif symbol in ("/", "//", "%"):
            gappy |= not divisor
        return Code(text, "date" if dates else "number", gappy, binding, left.scalar and right.scalar)

    def _called(self, function: str, arguments: list[Code]) -> Code:
        write, (first, *others) = self.write, arguments
        if function in ("min", "max") and others:
            codes = [self._number(code) for code in self._alike(*arguments)]
            phrase = "least" if function == "min" else "greatest"
            text = reduce(lambda left, right: write(phrase, left, right), (code.text for code in codes))
            gappy, scalar = any(code.gappy for code in codes), all(code.scalar for code in codes)
            return Code(text, codes[0].kind, gappy, scalar=scalar)
        if function == "where":
            test, (yes, no) = self._truth(first), self._alike(*others)
            text = write("where", test.text, yes.text, no.text)
            text = write("as number", text) if self.is_python and yes.kind != "label" else text
            return Code(text, yes.kind, test.gappy or yes.gappy or no.gappy)
        if function in write.language.phrases and function not in (*_OVERALL, *_DATE_PARTS, "lag", "missing"):
            return self._of_each(function, self._number(first), others)
        if first.scalar:
            raise Untranslatable
        if function == "missing":
            return Code(write("missing", first.within()), "truth")
        if function == "lag":
            first = self._number(first) if first.kind == "truth" else first
            return Code(write("lag", first.within(), _whole(others, 1, self.table.n_rows)), first.kind, True)
        if function in _DATE_PARTS:
            write("dates")
            return Code(write(function, first.text), "number", first.gappy)
        return self._overall(function, self._number(first))

    def _of_each(self, function: str, x: Code, others: list[Code]) -> Code:
        if function == "round":
            text = self.write("round", x.text, _whole(others, 0, _MOST_DIGITS))
            return Code(text, "number", x.gappy, scalar=x.scalar)
        return Code(
            self.write(function, x.text), "number", x.gappy or function not in _ALWAYS_FINITE, scalar=x.scalar
        )

    def _overall(self, function: str, x: Code) -> Code:
        if function == "standardise":
            centred = self._arithmetic("-", x, self._overall("mean", x))
            return self._arithmetic("/", centred, self._overall("sd", x))
        if function not in _OVERALL:
            raise Untranslatable
        values = self.write("finite", x.text) if x.gappy else x.within()
        return Code(self.write(function, values), x.kind, x.gappy, scalar=True)


def _joined(word: str, left: Code, right: Code) -> Code:
    symbol, binding = ("&", _AND) if word == "and" else ("|", _OR)
    text = f"{left.text if left.binding == binding else left.within()} {symbol} {right.within()}"
    return Code(text, "truth", left.gappy or right.gappy, binding)


def _whole(given: list[Code], default: int, most: int) -> int:
    value = given[0].constant if given else float(default)
    if not isinstance(value, float) or abs(value) > most:
        raise Untranslatable
    return int(value)


def _holds_plain_numbers(column: Column) -> bool:
    if not all(
        level.isascii() and level.lstrip("-").replace(".", "", 1).isdigit() for level in column.levels
    ):
        return False
    values = np.array([*map(float, column.levels), np.nan])[column.values]
    return np.array_equal(values, convert(column, "number").values, equal_nan=True)
