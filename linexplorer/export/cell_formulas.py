"""A table's columns as a spreadsheet refers to them: by cell, or for a formula column by its formula."""

from linexplorer.analysis.recipe import Constant, frozen
from linexplorer.analysis.results import Results
from linexplorer.data.column import number_text
from linexplorer.data.dates import is_date, parse_date
from linexplorer.data.syntax import Binary, Call, Compare, Name, Node, Number, Text, Unary, Within, parse
from linexplorer.feedback import UserError

_EPOCH = "DATE(1970,1,1)"
_SAME_NAME = ("log10", "exp", "sqrt", "abs", "sin", "cos", "min", "max")
_DATE_PARTS = ("year", "month", "day", "hour", "minute")
_FUNCTIONS = {
    **{name: f"{name.upper()}({{}})" for name in _SAME_NAME},
    **{name: f"{name.upper()}({{}}+{_EPOCH})" for name in _DATE_PARTS},
    "weekday": f"WEEKDAY({{}}+{_EPOCH},2)",
    "quarter": f"INT((MONTH({{}}+{_EPOCH})+2)/3)",
    "log": "LN({})",
    "log2": "LOG({},2)",
    "log1p": "LN(1+{})",
    "floor": "INT({})",
    "ceil": "(-INT(-{}))",
    "where": "IF({})",
}
_OPERATORS = {"**": "({}^{})", "%": "MOD({},{})", "//": "INT({}/{})", "and": "AND({},{})", "or": "OR({},{})"}


def text_literal(text: str) -> str:
    quoted = '"' + text.replace('"', '""') + '"'
    # Pasted, these would end the cell, and what follows would be a formula of its own.
    for code in (9, 10, 13):
        quoted = quoted.replace(chr(code), f'"&CHAR({code})&"')
    return quoted


class Cells:
    """The table's own columns are A2, B2 and so on. Dates are days since 1970-01-01, as in the fit."""

    def __init__(self, results: Results) -> None:
        self._table = results.table
        self._formulas = {one.name: one.expression for one in results.document.shaping.formulas}
        self._constants: dict[str, Constant] = {}

    def number(self, name: str) -> str:
        is_own_date = name not in self._formulas and self._table[name].kind == "date"
        return f"({self.label(name)}-{_EPOCH})" if is_own_date else self.label(name)

    def label(self, name: str) -> str:
        if name in self._formulas:
            return self._written(parse(frozen(self._formulas[name], self._table, self._constants)))
        from xlsxwriter.utility import xl_col_to_name

        return f"{xl_col_to_name(list(self._table.by_name).index(name))}2"

    def _written(self, node: Node) -> str:
        match node:
            case Number(value):
                return f"({number_text(value).upper()})" if value < 0 else number_text(value).upper()
            case Text(text):
                return self._written(Number(parse_date(text))) if is_date(text) else text_literal(text)
            case Name(name) if name in self._constants:
                fixed = self._constants[name].value
                return "NA()" if fixed is None else self._written(Number(fixed))
            case Name(name):
                return self.number(name) if name in self._table else "(ROW()-1)"
            case Unary("not", operand):
                return f"(1*NOT({self._written(operand)}))"
            case Unary(_, operand):
                return f"(-{self._written(operand)})"
            case Binary(symbol, left, right):
                text = _OPERATORS.get(symbol, f"({{}}{symbol}{{}})").format(
                    *map(self._written, (left, right))
                )
                return f"(1*{text})" if symbol in ("and", "or") else text
            case Compare(sides, symbols):
                return f"(1*{'*'.join(map(self._compared, symbols, sides, sides[1:]))})"
            case Within(tested, options):
                return f"(1*OR({','.join(self._compared('==', tested, option) for option in options)}))"
            case Call(function, arguments):
                if function not in _FUNCTIONS:
                    raise UserError(
                        f"A formula column uses {function}(), which has no spreadsheet formula here."
                    )
                return _FUNCTIONS[function].format(",".join(map(self._written, arguments)))

    def _compared(self, symbol: str, left: Node, right: Node) -> str:
        first, second = self._written(left), self._written(right)
        if symbol in ("==", "!=") and '"' in (first[0], second[0]):  # as = ignores case
            return f"EXACT({first},{second})" if symbol == "==" else f"NOT(EXACT({first},{second}))"
        return f"({first}{symbol.replace('==', '=').replace('!=', '<>')}{second})"
