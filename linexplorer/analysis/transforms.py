"""One-click transforms: a formula column that takes the original's place in the model."""

from dataclasses import dataclass

from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.analysis.table_edits import set_formula
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import quote
from linexplorer.data.shaping import Formula


@dataclass(frozen=True)
class Transform:
    title: str
    pattern: str
    meaning: str

    def formula(self, column: str) -> Formula:
        return Formula(self.pattern.format(column), self.pattern.format(quote(column)))


TRANSFORMS = (
    Transform("Log", "log({})", "The natural logarithm pulls in a long right tail."),
    Transform("Square root", "sqrt({})", "The square root is gentler than the logarithm, and allows 0."),
    Transform("Reciprocal", "1/{}", "One over the value turns a time into a rate, and reverses the order."),
    Transform("Standardise", "standardise({})", "Standardising gives mean 0 and standard deviation 1."),
)


def transformed(document: Document, table: Dataset, column: str, transform: Transform) -> Document:
    formula = transform.formula(column)
    if formula not in document.shaping.formulas:
        document = set_formula(document, table, formula.name, formula.expression)
    if column == document.class_ or formula.name in (document.x, document.y, document.class_):
        return document

    def swapped(name: str) -> str:
        return formula.name if name == column else name

    display = document.display
    document = edits.set_display(
        document, log_x=display.log_x and document.x != column, log_y=display.log_y and document.y != column
    )
    pairs = tuple((swapped(first), swapped(second)) for first, second in document.fit.interactions)
    document = replace(
        edits.set_fit(document, interactions=pairs), x=swapped(document.x), y=swapped(document.y)
    )
    return edits.set_extra(document, map(swapped, document.extra))
