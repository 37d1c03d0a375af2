"""The import options, with the file's first lines and a live preview of the table that they give."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from linexplorer.analysis.formatting import readable_cell
from linexplorer.analysis.provenance import Provenance
from linexplorer.data.dataset import Dataset
from linexplorer.data.read_options import ReadOptions
from linexplorer.feedback import Progress, UserError
from linexplorer.ui.dialogs.import_form import ImportForm
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import WARNING_STYLE, plain_label
from linexplorer.ui.widgets.text_table import TextTable

_LINES = 200
_ROWS = 200
_SHOWN_COLUMNS = 100
_LINE_CHARACTERS = 300
_Button = QDialogButtonBox.StandardButton


@dataclass(frozen=True)
class _Preview:
    lines: list[str]
    table: Dataset | None = None
    refusal: str = ""


class ImportDialog(QDialog):
    def __init__(
        self, store: Store, parent: QWidget, source: Provenance, accept: Callable[[ReadOptions], object]
    ) -> None:
        super().__init__(parent)
        having(self, objectName="import", windowTitle=f"Import Options — {source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._source = store, source
        self.form = ImportForm(source.asked)
        self.lines, self.table = TextTable("lines of the file"), TextTable("preview")
        self.lines.horizontalHeader().setStretchLastSection(True)
        self.table.setSelectionBehavior(TextTable.SelectionBehavior.SelectItems)
        self.remarks = having(
            QPlainTextEdit(), readOnly=True, accessibleName="Notices", tabChangesFocus=True, maximumHeight=76
        )
        self._captions = plain_label("The file"), plain_label("Reading…")
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.import_button = having(buttons.button(_Button.Ok), text="Import", objectName="Import")
        views = having(QVBoxLayout(), spacing=4)
        for widget, stretch in zip(
            (self._captions[0], self.lines, self._captions[1], self.table, self.remarks, buttons),
            (0, 2, 0, 3, 0, 0),
            strict=True,
        ):
            views.addWidget(widget, stretch)
        layout = having(QHBoxLayout(self), spacing=14)
        layout.addWidget(self.form)
        layout.addLayout(views, 1)
        self.resize(1060, 620)
        self.form.changed.connect(self._read)
        self.table.horizontalHeader().sectionClicked.connect(self.form.column.setCurrentIndex)
        self.table.clicked.connect(lambda index: self.form.column.setCurrentIndex(index.column()))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: store.files.withdraw("preview"))
        self.accepted.connect(lambda: accept(self.form.options))
        self._read()

    def _read(self) -> None:
        source, options = self._source, self.form.options
        self._store.files.submit(
            "preview",
            "Reading a preview",
            lambda _, progress: _preview(source, options, progress),
            self._show,
            self._store.report,
        )

    def _show(self, preview: _Preview) -> None:
        table, lines = preview.table, preview.lines
        self.import_button.setEnabled(table is not None)
        self.form.show_reading(table)
        used = table.origin.used if table else ReadOptions()

        def role(line: int) -> str:
            if table is None:
                return ""
            is_data = (used.first_row or 1) <= line <= (used.last_row or line)
            return "header" if line == used.header_row else "data" if is_data else "skipped"

        def line_cell(row: int, column: int) -> Cell:
            kind = role(row + 1)
            text = (str(row + 1), kind, lines[row][:_LINE_CHARACTERS].replace("\t", " → "))[column]
            return Cell(
                text, number=not column, strong=kind == "header", muted=column < 2 or kind == "skipped"
            )

        self.lines.show_cells(
            [Cell("Line", number=True), Cell("Read as"), Cell("Text")], len(lines), line_cell
        )
        for widget in (self._captions[0], self.lines):
            widget.setVisible(bool(lines))
        remarks = [notice.message for notice in table.origin.notices] if table else [preview.refusal]
        self.remarks.setPlainText("\n".join(remarks))
        self.remarks.setVisible(bool(remarks))
        self.remarks.setStyleSheet("" if table else WARNING_STYLE)
        self._show_table(table)

    def _show_table(self, table: Dataset | None) -> None:
        if table is None:
            self._captions[1].setText("No table can be read with these options")
            self.table.show_rows([], [])
            return
        columns, n_rows = table.columns[:_SHOWN_COLUMNS], min(table.n_rows, _ROWS)
        parts = [f"the first {_ROWS} rows"] * (n_rows == _ROWS)
        parts += [f"{len(columns)} of {len(table.columns):,} columns"] * (columns != table.columns)
        self._captions[1].setText(f"The table ({', '.join(parts)})" if parts else "The table")
        self.table.show_cells(
            [Cell(f"{column.name}\n{column.kind}", number=column.is_numeric) for column in columns],
            n_rows,
            lambda row, place: Cell(readable_cell(columns[place], row), number=columns[place].is_numeric),
        )


def _preview(source: Provenance, options: ReadOptions, progress: Progress) -> _Preview:
    preview = _Preview([])
    try:
        preview = _Preview(source.first_lines(options, _LINES))
        return replace(preview, table=source.read(options, progress, most_rows=_ROWS))
    except UserError as error:
        return replace(preview, refusal=str(error))
