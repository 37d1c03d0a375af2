"""The expression language's grammar: text in, a tree out. Nothing here or in the tree can run code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, NoReturn

from linexplorer.data import limits
from linexplorer.feedback import UserError


@dataclass(frozen=True)
class Number:
    """Also True and False, which are 1 and 0."""

    value: float


@dataclass(frozen=True)
class Text:
    value: str


@dataclass(frozen=True)
class Name:
    """A column, or `row` where no column has that name."""

    name: str


@dataclass(frozen=True)
class Unary:
    operator: str
    """`-` or `not`."""
    operand: "Node"


@dataclass(frozen=True)
class Binary:
    operator: str
    """One of `+ - * / // % ** and or`."""
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Compare:
    """`a < b <= c` has three operands and two operators, from `== != < <= > >=`."""

    operands: tuple["Node", ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Within:
    """`value in (options)`. `not in` is this under a `not`."""

    value: "Node"
    options: tuple["Node", ...]


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]


Node = Number | Text | Name | Unary | Binary | Compare | Within | Call


class Token(NamedTuple):
    kind: str
    """number, text, name, function, symbol or end."""
    value: str
    start: int
    stop: int


KEYWORDS = ("and", "or", "not", "in", "True", "False")
NAME = r"[^\W\d]\w*(?:\.\w+)*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>{NAME})
    |(?P<quoted>`(?:[^`]|``)*`)
    |(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”)
    |(?P<symbol>\*\*|//|[<>=!]=|<>|&&|\|\||[-+*/%^<>=&|~!(),\[\]−×≤≥≠])
    |(?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)
_SYNONYMS = {
    "^": "**",
    "=": "==",
    "<>": "!=",
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
    "~": "not",
    "!": "not",
    "−": "-",
    "×": "*",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_NOT, _COMPARE, _SIGN = 3, 4, 7
_BINDING = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "//": 6, "%": 6, "**": 8}
_BINDING |= dict.fromkeys((*_COMPARISONS, "in", "not"), _COMPARE)


def tokens(text: str) -> Iterator[Token]:
    limits.refuse_above(limits.EXPRESSION_CHARACTERS, len(text), "characters", "The expression")
    for found in _TOKEN.finditer(text):
        kind, value = str(found.lastgroup), found[0]
        if kind == "stray":
            fault = "is never closed" if value in "`\"'“" else "has no meaning in an expression"
            raise UserError(f"The {value} at position {found.start() + 1} {fault}.")
        if kind == "quoted":
            kind, value = "name", value[1:-1].replace("``", "`")
        elif kind == "text":
            value = re.sub(r"""\\([\\"'n])""", lambda escape: escape[1].replace("n", "\n"), value[1:-1])
        elif kind == "symbol" or value in KEYWORDS:
            kind, value = "symbol", _SYNONYMS.get(value, value)
        elif kind == "name" and text[found.end() :].lstrip().startswith("("):
            kind = "function"
        yield Token(kind, value, *found.span())


@lru_cache(256)
def parse(text: str) -> Node:
    """Checks the grammar alone. Names and kinds are checked when the tree meets a table."""
    if not text.strip():
        raise UserError("The expression is empty.")
    parser = _Parser(text)
    tree = parser.expression()
    if parser.next.kind != "end":
        parser.refuse()
    level, depth = [tree], 0
    while level:  # a long chain of sums is deep without any nesting
        level, depth = [child for node in level for child in children(node)], depth + 1
    limits.refuse_above(limits.EXPRESSION_DEPTH, depth, "levels", "The expression")
    return tree


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Unary(_, operand):
            return (operand,)
        case Binary(_, left, right):
            return left, right
        case Compare(operands, _) | Call(_, operands):
            return operands
        case Within(value, options):
            return value, *options
    return ()


class _Parser:
    """Precedence climbing, with Python's order. `&` and `|` bind as loosely as `and` and `or`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.ahead = [Token("end", "", len(text), len(text)), *reversed(list(tokens(text)))]
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.ahead[-1]

    @property
    def symbol(self) -> str:
        return self.next.value if self.next.kind == "symbol" else ""

    def accept(self, *symbols: str) -> str:
        return self.ahead.pop().value if self.symbol in symbols else ""

    def expect(self, *symbols: str) -> str:
        return self.accept(*symbols) or self.refuse(f"“{symbols[0]}”")

    def refuse(self, wanted: str = "an operator") -> NoReturn:
        token = self.next
        if token.kind == "end":
            raise UserError(f"The expression ends where {wanted} should follow.")
        hint = (
            " Put a name with spaces in backticks: `like this`." if token.kind in ("name", "function") else ""
        )
        written = " ".join(self.text[token.start : token.stop].split())
        raise UserError(f"Expected {wanted} at position {token.start + 1}, not “{written}”.{hint}")

    def expression(self, floor: int = 0) -> Node:
        self.depth += 1
        limits.refuse_above(limits.EXPRESSION_DEPTH, self.depth, "levels", "The expression")
        left = self.operand()
        while _BINDING.get(self.symbol, 0) > floor:
            if self.symbol in _COMPARISONS:
                left = self.comparison(left)
            elif self.symbol in ("in", "not"):
                left = self.membership(left)
            else:
                operator = self.ahead.pop().value
                left = Binary(
                    operator, left, self.expression(_SIGN if operator == "**" else _BINDING[operator])
                )
        self.depth -= 1
        return left

    def comparison(self, first: Node) -> Node:
        operands, operators = [first], []
        while operator := self.accept(*_COMPARISONS):
            operators.append(operator)
            operands.append(self.expression(_COMPARE))
        return Compare(tuple(operands), tuple(operators))

    def membership(self, value: Node) -> Node:
        negated = self.accept("not")
        self.expect("in")
        within = Within(value, self.listed())
        return Unary("not", within) if negated else within

    def listed(self) -> tuple[Node, ...]:
        closing = ")" if self.expect("(", "[") == "(" else "]"
        items = []
        while not self.accept(closing):
            items.append(self.expression())
            if not self.accept(","):
                self.expect(closing)
                break
        return tuple(items)

    def operand(self) -> Node:
        if self.accept("not"):
            return Unary("not", self.expression(_NOT))
        if sign := self.accept("-", "+"):
            operand = self.expression(_SIGN)
            return Unary("-", operand) if sign == "-" else operand
        if truth := self.accept("True", "False"):
            return Number(float(truth == "True"))
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self.next.kind in ("symbol", "end"):
            self.refuse("a value")
        kind, value, _, _ = self.ahead.pop()
        if kind == "function":
            return Call(value, self.listed())
        return Number(float(value)) if kind == "number" else Text(value) if kind == "text" else Name(value)
