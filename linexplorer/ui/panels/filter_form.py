"""The folded controls that take rows out of the analysis."""

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.data.expression import quote
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.form import Form


def filter_form(store: Store) -> Form:
    def example(document: Document) -> str:
        return f"{quote(document.x)} > 0" if document.x else ""

    form = Form(store)
    form.condition(
        "Keep rows where",
        example,
        lambda document: document.filter.expression,
        lambda document, text: edits.set_filter(document, expression=text),
    )
    return form
