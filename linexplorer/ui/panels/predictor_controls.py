"""A slider or a list for each predictor of a what-if."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QScrollArea,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis.recipe import Variable
from linexplorer.analysis.what_if import WhatIf, tidy
from linexplorer.data.column import date_text, number_text
from linexplorer.data.dates import parse_date
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.number_slider import Travel, typed_number
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import WARNING_STYLE, plain_label, tooltip

_MOST_AT_FIRST = 20
_BEYOND = 0.25
"""How far past each end of the fitted range a slider reaches, as a share of that range."""
_STEPS = 300
_NAME_WIDTH = 150


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the list must not change a value on its way.
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class _NumberControl(QWidget):
    """For a number or a date. Any value can be typed."""

    chosen = Signal(object)
    refused = Signal(str)

    def __init__(self, variable: Variable) -> None:
        super().__init__()
        name, self._variable = variable.name, variable
        self._low, self._high = low, high = variable.range or (0.0, 1.0)
        reach = _BEYOND * (high - low) or 1.0
        self._travel = Travel(max(0.0, low - reach) if low >= 0 else low - reach, high + reach, _STEPS)
        self._is_date = variable.kind == "date"
        self._text = date_text if self._is_date else number_text
        self._shown = math.nan
        self.slider = having(
            _Slider(Qt.Orientation.Horizontal),
            maximum=_STEPS,
            singleStep=_STEPS // 100,
            pageStep=_STEPS // 10,
            focusPolicy=Qt.FocusPolicy.StrongFocus,
            objectName=f"what if {name}",
            accessibleName=name,
        )
        self.box = having(
            QLineEdit(),
            objectName=f"what if {name} value",
            accessibleName=f"{name} value",
            alignment=Qt.AlignmentFlag.AlignRight,
            fixedWidth=self.fontMetrics().horizontalAdvance("8888-88-88") + 20,
        )
        self.setToolTip(tooltip(f"The fitted rows run from {self._text(low)} to {self._text(high)}."))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.box)
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)

    def show_value(self, value: float, is_outside: bool) -> None:
        if value == self._shown:
            return
        self._shown = value
        self.box.setText(self._text(value))
        self.box.setStyleSheet(WARNING_STYLE if is_outside else "")
        if not self.slider.isSliderDown() and self._value_at(self.slider.value()) != value:
            with QSignalBlocker(self.slider):
                self.slider.setValue(self._travel.position_of(value))

    def _value_at(self, position: int) -> float:
        share = position / _STEPS
        value = self._travel.low + share * (self._travel.high - self._travel.low)
        return tidy(value, self._low, self._high, self._is_date)

    def _slid(self, position: int) -> None:
        self.chosen.emit(self._value_at(position))

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        text = self.box.text().strip()
        value = float(parse_date(text) if self._is_date else typed_number(text))
        self.box.setText(self._text(self._shown))
        if math.isfinite(value):
            self.chosen.emit(value)
        else:
            kind = "a date, such as 2021-04-30" if self._is_date else "a number"
            self.refused.emit(f"{self._variable.name} takes {kind}, not “{text}”.")


class PredictorControls(QScrollArea):
    """Of many predictors the first have controls, and the others get one when asked for by name."""

    chosen = Signal(str, object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        having(
            self, widgetResizable=True, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._answer: WhatIf | None = None
        self._controls: dict[str, _NumberControl | Chooser] = {}
        self._grid = QGridLayout()

    def show_answer(self, answer: WhatIf | None) -> None:
        before, self._answer = self._answer, answer
        predictors = answer.predictors if answer else ()
        if predictors != (before.predictors if before else ()):
            self._build(predictors)
        self._show_values()

    def _show_values(self) -> None:
        if (answer := self._answer) is None:
            return
        for variable in answer.predictors:
            control, value = self._controls.get(variable.name), answer.values[variable.name]
            if isinstance(control, Chooser):
                control.show_choice([(level, level) for level in variable.levels], str(value))
            elif control:
                control.show_value(float(value), variable.name in answer.outside)

    def _build(self, predictors: Sequence[Variable]) -> None:
        page = QWidget()
        self._controls, self._grid = {}, having(QGridLayout(), verticalSpacing=3)
        self._grid.setColumnStretch(1, 1)
        layout = QVBoxLayout(page)
        layout.setContentsMargins(6, 6, 6, 4)
        layout.addLayout(self._grid)
        for variable in predictors[:_MOST_AT_FIRST]:
            self._add(variable)
        if others := {variable.name: variable for variable in predictors[_MOST_AT_FIRST:]}:
            more = Chooser("Another predictor", searchable=True)
            more.show_choice([("", "Another predictor…"), *((name, name) for name in others)], "")
            more.chosen.connect(lambda name: self._reveal(others.get(name)))
            layout.addWidget(more)
        layout.addStretch()
        self.setWidget(page)

    def _reveal(self, variable: Variable | None) -> None:
        if variable and variable.name not in self._controls:
            self._add(variable)
            self._show_values()

    def _add(self, variable: Variable) -> None:
        name = variable.name
        control: _NumberControl | Chooser
        if variable.levels:
            control = having(Chooser(name), objectName=f"what if {name}")
        else:
            control = _NumberControl(variable)
            control.refused.connect(self.refused)
        control.chosen.connect(lambda value: self.chosen.emit(name, value))
        label = plain_label(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH))
        label.setToolTip(tooltip(name))
        self._grid.addWidget(label, len(self._controls), 0)
        self._grid.addWidget(control, len(self._controls), 1)
        self._controls[name] = control
