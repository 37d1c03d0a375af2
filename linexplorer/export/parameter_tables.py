"""The coefficients as a CSV, Markdown or LaTeX table, at full precision and with what was fitted."""

from collections.abc import Callable, Sequence

from linexplorer.analysis.results import Results, fit_of
from linexplorer.analysis.statistics import CoefficientTable, coefficient_table
from linexplorer.data.column import number_text
from linexplorer.export.facts import facts
from linexplorer.export.markup import latex, latex_number, markdown
from linexplorer.export.spreadsheet import delimited
from linexplorer.export.summary import coefficient_texts
from linexplorer.feedback import UserError

_FOR_A_PAGE = ("estimate", "std_error", "p_value")
"""At full precision, no more fit across one."""


def parameters_csv(results: Results) -> str:
    """One plain table. What was fitted stands in the last columns of its first row."""
    table = _table(results)
    (titles, first, *others), n_labels = _texts(results, table)
    said = facts(results)
    names = [*("class", "term")[-n_labels:], *table.columns, "estimate_with_flagged"][: len(titles)]
    names += [title.lower().replace(" ", "_").replace("λ", "lambda") for title in said]
    return delimited([names, [*first, *said.values()], *([*row, *[""] * len(said)] for row in others)])


def parameters_markdown(results: Results) -> str:
    rows, n_labels = _texts(results, _table(results))
    titles, *body = _escaped(rows, n_labels, markdown, str)
    rule = [":--" if place < n_labels else "--:" for place in range(len(titles))]
    lines = [f"| {' | '.join(row)} |" for row in (titles, rule, *body)]
    lines += ["", *(f"- **{title}:** {markdown(text)}" for title, text in facts(results).items())]
    return "\n".join(lines) + "\n"


def parameters_latex(results: Results) -> str:
    """A table to \\input, which needs no package."""
    table = _table(results)
    columns = {name: values for name, values in table.columns.items() if name in _FOR_A_PAGE}
    rows, n_labels = _texts(results, CoefficientTable(table.terms, table.classes, columns))
    titles, *body = _escaped(rows, n_labels, latex, lambda number: number and f"${latex_number(number)}$")
    notes = [rf"\textit{{{latex(title)}:}} {latex(text)}\par" for title, text in facts(results).items()]
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\scriptsize\renewcommand{\arraystretch}{1.25}",
        rf"\begin{{tabular}}{{{'l' * n_labels}{'r' * (len(titles) - n_labels)}}}",
        r"\hline",
        " & ".join(titles) + r" \\",
        r"\hline",
        *(" & ".join(row) + r" \\" for row in body),
        r"\hline",
        r"\end{tabular}",
        r"\par\medskip\raggedright",
        *notes,
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _table(results: Results) -> CoefficientTable:
    fit = fit_of(results)
    table = coefficient_table(fit)
    if table is None:
        raise UserError(f"{fit.spec.kind.title} has no coefficients. Save the project to predict with it.")
    return table


def _texts(results: Results, table: CoefficientTable) -> tuple[list[Sequence[str]], int]:
    """With a last column for the fit that keeps the flagged rows, where that has the same terms."""
    rows, n_labels = coefficient_texts(table, exact=True)
    other = fit_of(results).with_flagged
    beside = other and coefficient_table(other)
    if beside and (beside.terms, beside.classes) == (table.terms, table.classes):
        column = ("Estimate with flagged", *map(number_text, beside.columns["estimate"]))
        rows = [(*row, text) for row, text in zip(rows, column, strict=True)]
    return rows, n_labels


def _escaped(
    rows: list[Sequence[str]], n_labels: int, text: Callable[[str], str], number: Callable[[str], str]
) -> list[list[str]]:
    titles, *body = rows
    return [
        [*map(text, titles)],
        *([*map(text, row[:n_labels]), *map(number, row[n_labels:])] for row in body),
    ]
