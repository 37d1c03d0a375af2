"""What if: set the predictors with sliders or by clicking the plot, and read the prediction."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.equation import class_name
from linexplorer.analysis.formatting import listed
from linexplorer.analysis.recipe import predictors_of
from linexplorer.analysis.statistics import Statistic
from linexplorer.analysis.what_if import WhatIf, what_if
from linexplorer.data.column import number_text
from linexplorer.feedback import Progress
from linexplorer.plots.what_if_marks import answer_text, target_text, values_at, what_if_marks
from linexplorer.ui.panels.predictor_controls import PredictorControls
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import WARNING_STYLE, plain_label, tooltip
from linexplorer.ui.widgets.text_table import TextTable, figure_cell

_INTERVALS = {
    "prediction": ("95% for one new row", "Where the value of one new row like this will probably lie."),
    "confidence": ("95% for the mean", "Where the mean of all rows like this probably lies."),
}
_PROBABILITY = Statistic("Probability", "The chance of this class, for a row like this.", ".1%")
_HINT = "Move a slider, or click the plot."


class WhatIfPage(LiveWidget):
    """Like the selection, the chosen values are outside undo."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.answer: WhatIf | None = None
        self._chosen: dict[str, float | str] = {}
        self.controls, self.table = PredictorControls(), TextTable("prediction details")
        self.headline = having(plain_label(), objectName="prediction", accessibleName="Prediction")
        self.headline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.headline.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        font = self.font()
        font.setPointSizeF(1.35 * font.pointSizeF())
        font.setBold(True)
        self.headline.setFont(font)
        self.note = having(plain_label(wrap=True, muted=True), objectName="prediction note")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.reset = having(QPushButton("Reset"), objectName="reset what if", accessibleName="Reset")
        self.reset.setToolTip(tooltip("Put each predictor at its mean, or its commonest level."))
        top, readout = QHBoxLayout(), having(QVBoxLayout(), spacing=3)
        top.addWidget(self.headline, 1)
        top.addWidget(self.reset)
        readout.addLayout(top)
        readout.addWidget(self.note)
        readout.addWidget(self.table, 1)
        readout.setContentsMargins(8, 4, 6, 4)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.controls, 6)
        layout.addLayout(readout, 5)
        self.controls.chosen.connect(lambda name, value: self._choose({name: value}))
        self.controls.refused.connect(store.complained)
        self.reset.clicked.connect(self._forget)
        store.opened.connect(self._forget)
        store.plot_clicked.connect(self._take_click)
        store.picture_changed.connect(self._mark)

    def refresh(self) -> None:
        results, before, chosen = self.store.results, self.answer, dict(self._chosen)
        fit = results.fit
        is_same = fit is not None and before is not None and before.fit.solver is fit.solver
        known = before.predictors if before and is_same else None
        if not is_same:
            self._clear(results.failure or "Fitting…")
        if fit is None:
            self.store.errands.withdraw(id(self))
            self.controls.show_answer(None)
            return

        def job(cache: Cache, progress: Progress) -> WhatIf:
            predictors = known or cache.get(("predictors", fit.solver), lambda: predictors_of(fit, progress))
            return what_if(fit, predictors, chosen, progress)

        self.store.errands.submit(id(self), "Predicting", job, self._show, self._fail, interrupt=not is_same)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.store.errands.withdraw(id(self))
        self.store.set_marks(())

    def _choose(self, values: dict[str, float | str]) -> None:
        self._chosen |= values
        self.update_now()

    def _forget(self) -> None:
        self._chosen = {}
        self.update_now()

    def _take_click(self, x: float, y: float) -> None:
        if self.isVisible() and self.answer and (frame := self.store.picture.frame):
            self._choose(values_at(self.answer, frame, x, y))

    def _clear(self, reason: str) -> None:
        self.answer = None
        self.headline.clear()
        self._say(reason)
        self.table.show_rows([], [])
        self._mark()

    def _fail(self, error: Exception) -> None:
        self._clear("No prediction was made.")
        self.store.report(error)

    def _show(self, answer: WhatIf) -> None:
        self.answer = answer
        self.controls.show_answer(answer)
        self.headline.setText(f"{answer.fit.target.name} = {answer_text(answer) or '?'}")
        rows = _class_rows(answer) if answer.fit.n_classes else _interval_rows(answer)
        self.table.show_rows([Cell()] * len(rows[0]), rows)
        if answer.outside:
            self._say(f"Extrapolation: outside the fitted range of {listed(list(answer.outside), 3)}.", True)
        else:
            self._say(_HINT)
        self._mark()

    def _say(self, text: str, warns: bool = False) -> None:
        if text != self.note.text():
            self.note.setText(text)
            self.note.setStyleSheet(WARNING_STYLE if warns else "")
            roles = QPalette.ColorRole
            self.note.setForegroundRole(roles.WindowText if warns else roles.PlaceholderText)

    def _mark(self) -> None:
        if self.isVisible():
            answer, frame = self.answer, self.store.picture.frame
            is_drawn = not self.store.results.document.display.hide_fit
            self.store.set_marks(tuple(what_if_marks(answer, frame)) if answer and frame and is_drawn else ())


def _interval_rows(answer: WhatIf) -> list[list[Cell]]:
    def cell(name: str) -> Cell:
        value = answer.figures[name]
        return Cell(target_text(answer, value), number_text(value), number=True)

    rows = [
        [Cell(title, tip=meaning), cell(f"{name}_lower"), Cell("to", muted=True), cell(f"{name}_upper")]
        for name, (title, meaning) in _INTERVALS.items()
        if f"{name}_lower" in answer.figures
    ]
    why = "A penalised fit has" if answer.fit.spec.penalised else "This fit has"
    return rows or [[Cell(f"{why} no intervals.", muted=True)]]


def _class_rows(answer: WhatIf) -> list[list[Cell]]:
    chances, figures = answer.probabilities, answer.figures
    if chances is None:
        return [[Cell("This fit gives no probabilities.", muted=True)]]
    rows = []
    for place in [1, 0] if len(chances) == 2 else np.argsort(-chances, kind="stable").tolist():
        strong = place == figures["predicted"]
        row = [Cell(f"P({class_name(answer.fit, place)})", strong=strong)]
        row.append(figure_cell(_PROBABILITY, chances[place], strong))
        if "confidence_lower" in figures:
            ends = np.array([figures["confidence_lower"], figures["confidence_upper"]])
            low, high = ends if place else 1 - ends[::-1]
            tip = "The 95% confidence interval of the probability."
            row.append(Cell(f"95% interval: {low:.1%} to {high:.1%}", tip=tip, muted=True))
        rows.append(row)
    return rows
