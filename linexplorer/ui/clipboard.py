"""Cells put on the clipboard, as a spreadsheet takes them."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtGui import QGuiApplication

from linexplorer.analysis.formatting import counted
from linexplorer.export.spreadsheet import tab_separated
from linexplorer.feedback import Progress, UserError
from linexplorer.ui.store import Store

MOST_COPIED_CELLS = 5_000_000
Texts = Callable[[slice], Iterable[Iterable[str]]]
"""The cells of a run of the rows. It is called on a worker."""


def copy_cells(store: Store, titles: Sequence[str], n_rows: int, texts: Texts) -> None:
    if n_rows * len(titles) > MOST_COPIED_CELLS:
        store.report(
            UserError(f"The clipboard takes up to {MOST_COPIED_CELLS:,} cells. Export the rows instead.")
        )
        return

    def as_text(progress: Progress) -> str:
        parts = [tab_separated([titles])]
        step = max(1, 10_000 // max(1, len(titles)))
        for start in range(0, n_rows, step):
            progress(start / n_rows)
            parts.append(tab_separated(texts(slice(start, start + step))))
        return "".join(parts)

    def put(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        store.informed.emit(f"Copied {counted(n_rows, 'row')}")

    store.run_task("Copying", as_text, put)
