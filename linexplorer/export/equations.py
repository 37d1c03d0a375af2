"""The whole equation at full precision: as text, as LaTeX and as a spreadsheet formula."""

from collections import Counter
from collections.abc import Iterator, Sequence

from linexplorer.analysis.equation import class_name, left_side, linear_sum
from linexplorer.analysis.results import Fit, Results, fit_of
from linexplorer.data.column import number_text
from linexplorer.export.cell_formulas import Cells, text_literal
from linexplorer.export.facts import facts
from linexplorer.export.markup import latex, latex_number, one_line
from linexplorer.feedback import UserError

_MOST_FORMULA_CHARACTERS = 8_192


def equation_text(results: Results) -> str:
    fit = fit_of(results)
    return "\n".join(
        one_line(f"{left} = {linear_sum(intercept, terms, number_text, ' * ', '-')}")
        for left, intercept, terms in _functions(fit, fit.terms.names)
    )


def equation_latex(results: Results) -> str:
    """An align* environment, from amsmath."""
    fit = fit_of(results)

    def number(value: float) -> str:
        return latex_number(number_text(value))

    def factor(source: int, level: int | None, power: int) -> str:
        column = fit.terms.columns[source]
        name = column.name if level is None else f"{column.name}[{column.levels[level]}]"
        return rf"\text{{{latex(name)}}}" + (f"^{{{power}}}" if power > 1 else "")

    names = [
        r" \cdot ".join(factor(*part, power) for part, power in Counter(term).items())
        for term in fit.terms.design.terms
    ]
    lines = []
    for left, intercept, terms in _functions(fit, names):
        lines.append(
            rf"\text{{{latex(left)}}} &= " + linear_sum(intercept, terms[:1], number, r" \cdot ", "-")
        )
        for term in terms[1:]:
            sign = "-" if term[0] < 0 else "+"
            lines.append(rf"&\quad {sign} {number(abs(term[0]))} \cdot {term[1]}")
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def equation_formula(results: Results) -> str:
    """For row 2 of a sheet that holds the table from A1. It gives the fitted value, probability or score.

    With more than two classes, a tab parts one formula for each class's score.
    """
    fit, cells = fit_of(results), Cells(results)

    def factor(source: int, level: int | None, power: int) -> str:
        column = fit.terms.columns[source]
        if level is not None:
            return f"EXACT({cells.label(column.name)},{text_literal(column.levels[level])})"
        return cells.number(column.name) + (f"^{power}" if power > 1 else "")

    names = [
        "*".join(factor(*part, power) for part, power in Counter(term).items())
        for term in fit.terms.design.terms
    ]
    formulas = []
    for _, intercept, terms in _functions(fit, names):
        text = linear_sum(intercept, terms, lambda value: number_text(value).upper(), "*", "-")
        is_probability = fit.n_classes == 2 and fit.solution.has_probabilities
        formulas.append(f"=1/(1+EXP(-({text})))" if is_probability else f"={text}")
    if max(map(len, formulas)) > _MOST_FORMULA_CHARACTERS:
        raise UserError(
            f"The formula is longer than the {_MOST_FORMULA_CHARACTERS:,} characters that a cell takes."
        )
    return "\t".join(formulas)


def remarks(results: Results, suffix: str) -> str:
    """What was fitted, as comments to follow the equation in its file. A cell has no room for any."""
    mark = {".txt": "#", ".tex": "%"}.get(suffix)
    return (
        "".join(f"{mark} {title}: {one_line(text)}\n" for title, text in facts(results).items())
        if mark
        else ""
    )


def _functions(fit: Fit, names: Sequence[str]) -> Iterator[tuple[str, float, list[tuple[float, str]]]]:
    """Each left side with its intercept, and the terms whose weight is not 0."""
    linear = fit.linear
    if linear is None:
        raise UserError(f"{fit.spec.kind.title} has no equation.")
    for place, (intercept, weights) in enumerate(zip(linear.intercepts, linear.weights, strict=True)):
        left = f"score({class_name(fit, place)})" if fit.n_classes > 2 else left_side(fit)
        yield left, intercept, [(weight, name) for weight, name in zip(weights, names, strict=True) if weight]
