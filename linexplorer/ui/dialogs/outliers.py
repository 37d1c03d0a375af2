"""Suggest outliers: a rule, its limit, and a preview that flags nothing until it is accepted."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QVBoxLayout, QWidget

from linexplorer.analysis import edits
from linexplorer.analysis.formatting import counted, readable
from linexplorer.analysis.outliers import RULES, outlier_sizes, rules_for
from linexplorer.arrays import Floats, Mask
from linexplorer.data.rowset import RowSet
from linexplorer.feedback import UserError
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label


def suggest_outliers(store: Store, parent: QWidget) -> None:
    dialog = parent.findChild(OutliersDialog) or OutliersDialog(store, parent)
    dialog.show()
    dialog.raise_()


class OutliersDialog(QDialog):
    """Not modal: the preview is the selection, so it shows on the plot and in the table."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        having(self, windowTitle="Suggest Outliers")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.flag_button = buttons.addButton("Flag", QDialogButtonBox.ButtonRole.AcceptRole)
        self.preview = _Preview(store, self.flag_button)
        layout = QVBoxLayout(self)
        layout.addWidget(self.preview)
        layout.addWidget(buttons)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.flag_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self.preview.flag)
        self.finished.connect(store.clear_selection)
        store.opened.connect(self.reject)  # its limit was for another table
        self.resize(340, 220)
        # Over the results, so that the plot stays in sight.
        self.move(parent.geometry().right() - 350, parent.geometry().top() + 90)


class _Preview(LiveWidget):
    def __init__(self, store: Store, flag_button: QWidget) -> None:
        super().__init__(store)
        self._flag_button = flag_button
        self._rule = ""
        self._sizes: Floats | None = None
        self._suggested: Mask | None = None
        self.rule = Chooser("Rule")
        self.limit = having(QDoubleSpinBox(), accessibleName="Limit", decimals=6, maximum=1e9)
        self.limit.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.meaning, self.count = plain_label(wrap=True, muted=True), plain_label(wrap=True)
        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addRow("Rule", self.rule)
        layout.addRow("Larger than", self.limit)
        layout.addRow(self.meaning)
        layout.addRow(self.count)
        self.rule.chosen.connect(self._choose)
        self.limit.valueChanged.connect(self._preview)

    def refresh(self) -> None:
        fit = self.store.results.fit
        rules = rules_for(fit) if fit else []
        self._wait(
            "Looking…"
            if rules
            else "Outliers are suggested for a regression, or a linear fit of two classes."
        )
        self.setEnabled(bool(rules))
        if fit is None or not rules:
            return
        if self._rule not in rules:
            self._choose(rules[0])
            return
        rule = self._rule
        self.rule.show_choice([(name, RULES[name].title) for name in rules], rule)
        self.store.extras.submit(
            id(self),
            "Finding outliers",
            lambda _, progress: outlier_sizes(fit, rule, progress),
            self._found,
            self._failed,
        )

    def flag(self) -> None:
        if self._suggested is not None:
            rows, reason = (
                RowSet.from_mask(self._suggested),
                f"{RULES[self._rule].title} above {readable(self.limit.value(), 3)}",
            )
            self.store.edit(
                f"Flag {counted(len(rows), 'row')}", lambda document: edits.flag(document, rows, reason)
            )

    def _choose(self, rule: str) -> None:
        self._rule = rule
        self.meaning.setText(RULES[rule].meaning)
        if fit := self.store.results.fit:
            limit = RULES[rule].limit(fit)
            with QSignalBlocker(self.limit):
                self.limit.setDecimals(max(2, 2 - int(np.floor(np.log10(limit)))))
                self.limit.setValue(limit)
        self.refresh()

    def _wait(self, text: str) -> None:
        self._sizes = self._suggested = None
        self._flag_button.setEnabled(False)
        self.count.setText(text)

    def _failed(self, error: Exception) -> None:
        self._wait(str(error))
        if not isinstance(error, UserError):
            self.store.report(error)

    def _found(self, sizes: Floats) -> None:
        self._sizes = sizes
        self._preview()

    def _preview(self) -> None:
        if self._sizes is not None:
            self._suggested = self._sizes > self.limit.value()
            count = int(np.count_nonzero(self._suggested))
            self.store.select(self._suggested)
            self._flag_button.setEnabled(count > 0)
            self.count.setText(
                f"{counted(count, 'row')} suggested" + (", and highlighted on the plot." if count else ".")
            )
