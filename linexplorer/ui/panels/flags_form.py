"""The folded controls for flags and for finding outliers."""

from typing import Any

from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.ui.dialogs.outliers import suggest_outliers
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.form import Form

_LINES = (("both", "Both fits"), ("without", "Without flagged"), ("with", "All rows"))


def flags_form(store: Store) -> Form:
    def any_flagged(document: Document) -> bool:
        return bool(document.flags or document.flag_rule)

    def set_lines(document: Document, lines: Any) -> Document:
        return edits.set_display(document, lines=lines)

    form = Form(store)
    form.condition(
        "Flag rows where",
        lambda document: document.flag_rule,
        lambda document, text: replace(document, flag_rule=text),
    )
    form.choice("Draw", lambda _: _LINES, lambda document: document.display.lines, set_lines, any_flagged)
    form.check(
        "Influence columns",
        lambda document: document.display.influence,
        lambda document, on: edits.set_display(document, influence=on),
        lambda document: document.fit.kind.linear,
        "Add each row's leverage, studentised residual and Cook's distance to the table.",
    )
    form.button("Suggest outliers…", lambda: suggest_outliers(store, form.window()))
    form.button("Clear flags", lambda: store.edit("Clear Flags", edits.clear_flags), any_flagged)
    return form
