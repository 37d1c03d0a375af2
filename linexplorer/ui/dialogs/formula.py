"""Adding or changing a formula column, with its histogram shown as it is typed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis.document import Document
from linexplorer.analysis.table_edits import set_formula
from linexplorer.data.expression import FUNCTIONS, quote
from linexplorer.data.shaping import Formula
from linexplorer.feedback import UserError
from linexplorer.plots.column_figures import formula_histogram
from linexplorer.plots.plot import Axis, Plot
from linexplorer.ui.canvas.figure_view import FigureView
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.expression_edit import ExpressionEdit
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label, tooltip

_Button = QDialogButtonBox.StandardButton
_HINT = "Use + − * / ^, comparisons, and, or, not, and the functions listed. Names are completed as you type."


class FormulaDialog(QDialog):
    def __init__(self, store: Store, parent: QWidget, replacing: str = "") -> None:
        super().__init__(parent)
        having(self, objectName="formula", windowTitle="Edit Formula" if replacing else "New Formula Column")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._replacing = store, replacing
        self.expression = ExpressionEdit("Formula", f"log({quote(store.document.x)})")
        self.expression.table = store.table
        self.name = having(QLineEdit(replacing), objectName="Formula name", accessibleName="Name")
        self.preview = having(FigureView(), accessibleName="Preview")
        self.preview.set_theme(store.theme)
        functions = having(
            QListWidget(), accessibleName="Functions", objectName="Functions", maximumWidth=170
        )
        for name, description in FUNCTIONS.items():
            item = having(
                QListWidgetItem(description.partition(":")[0], functions), toolTip=tooltip(description)
            )
            item.setData(Qt.ItemDataRole.UserRole, name)
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.ok = having(
            buttons.button(_Button.Ok), text="Change" if replacing else "Add", objectName="Keep formula"
        )
        fields, middle, layout = QFormLayout(), QHBoxLayout(), QVBoxLayout(self)
        fields.addRow(plain_label("Formula"), self.expression)
        fields.addRow(plain_label("Name"), self.name)
        middle.addWidget(self.preview, 1)
        middle.addWidget(functions)
        layout.addLayout(fields)
        layout.addLayout(middle, 1)
        layout.addWidget(buttons)
        self.resize(720, 400)
        self.expression.setText(
            next((old.expression for old in store.document.shaping.formulas if old.name == replacing), "")
        )
        self.expression.textChanged.connect(self._check)
        self.name.textChanged.connect(self._check)
        functions.itemClicked.connect(self._insert)
        buttons.accepted.connect(self._keep)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._finish)
        self._check()

    def _formula(self) -> Formula:
        expression = self.expression.text().strip()
        return Formula(self.name.text().strip() or expression.replace("`", ""), expression)

    def _changed(self, document: Document) -> Document:
        formula = self._formula()
        return set_formula(document, self._store.table, formula.name, formula.expression, self._replacing)

    def _check(self) -> None:
        store, formula = self._store, self._formula()
        results = store.results
        self.name.setPlaceholderText(formula.name or "The formula itself, if left empty")
        store.errands.withdraw("formula")
        try:
            if not formula.expression:
                raise UserError(_HINT)
            self._changed(store.document)
        except UserError as error:
            self._refuse(error)
            return
        self.ok.setEnabled(True)
        store.errands.submit(
            "formula",
            "",
            lambda *_: formula_histogram(results, formula),
            self.preview.set_figure,
            self._refuse,
        )

    def _refuse(self, error: Exception) -> None:
        self.ok.setEnabled(False)
        self.preview.set_figure(Plot(Axis(visible=False), Axis(visible=False), message=str(error)))
        self.preview.setAccessibleDescription(str(error))

    def _insert(self, item: QListWidgetItem) -> None:
        """Around the selection, if there is one."""
        self.expression.insert(f"{item.data(Qt.ItemDataRole.UserRole)}({self.expression.selectedText()})")
        self.expression.cursorBackward(False)
        self.expression.setFocus()

    def _keep(self) -> None:
        name = self._formula().name
        if self._store.edit(f"{'Change' if self._replacing else 'Add'} {name}", self._changed):
            self._store.informed.emit(f"“{name}” is now a column")
            self.accept()

    def _finish(self) -> None:
        self._store.errands.withdraw("formula")
        self.preview.shut_down()
