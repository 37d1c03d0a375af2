"""A slider with a box for the exact number."""

import math
import re
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSlider, QWidget

from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label, tooltip


@dataclass(frozen=True)
class Travel:
    """The values along a slider."""

    low: float
    high: float
    steps: int = 400
    logarithmic: bool = False
    reaches_zero: bool = False
    """The first position is 0, and the second is `low`."""
    whole: bool = False
    least: float | None = None
    most: float | None = None
    """What may be typed, where that is more than the slider reaches."""

    def value_at(self, position: int) -> float:
        if self.reaches_zero and position == 0:
            return 0.0
        share = (position - self.reaches_zero) / (self.steps - self.reaches_zero)
        if not self.logarithmic:
            return float(f"{self.low + share * (self.high - self.low):.10g}")
        value: float = self.low * (self.high / self.low) ** share
        # Rounded, so that the number in the box is the one that is fitted; the end stays past its mark.
        return round(value) if self.whole else float(f"{value * (1.005 if share == 1 else 1):.3g}")

    def position_of(self, value: float) -> int:
        if self.high <= self.low or (self.logarithmic and value <= 0):
            return 0
        share = (
            math.log(value / self.low) / math.log(self.high / self.low)
            if self.logarithmic
            else (value - self.low) / (self.high - self.low)
        )
        return self.reaches_zero + round(min(1.0, max(0.0, share)) * (self.steps - self.reaches_zero))

    @property
    def limits(self) -> tuple[float, float]:
        return self.low if self.least is None else self.least, self.high if self.most is None else self.most


class NumberSlider(QWidget):
    moved = Signal(object)
    settled = Signal()
    """The drag, or the typing, is over."""
    refused = Signal(str)

    def __init__(self, label: str, name: str, tip: str = "") -> None:
        super().__init__()
        self._label = label
        self._travel = Travel(0, 1)
        self._value: float | None = None
        self.slider = having(
            QSlider(Qt.Orientation.Horizontal), objectName=name, accessibleName=label, minimumWidth=60
        )
        self.box = having(
            QLineEdit(),
            objectName=f"{name} value",
            accessibleName=f"{label} value",
            alignment=Qt.AlignmentFlag.AlignRight,
        )
        self.setToolTip(tooltip(tip))
        layout = having(QHBoxLayout(self), spacing=6)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(plain_label(label))
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.box)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderPressed.connect(self.settled)
        self.slider.sliderReleased.connect(self.settled)
        self.box.editingFinished.connect(self._typed)
        self._apply_travel()

    def set_travel(self, travel: Travel) -> None:
        """Left alone during a drag, when the scale must not shift under the hand."""
        if travel != self._travel and not self.slider.isSliderDown():
            self._travel = travel
            self._apply_travel()

    def show_value(self, value: float) -> None:
        if value != self._value:
            self._value = value
            self.box.setText(
                f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 and value == round(value) else f"{value:.6g}"
            )
            self._place_handle()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_box()

    def _size_box(self) -> None:
        wide = self._travel.reaches_zero or self._travel.high > 1e3
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("888,888,888" if wide else "0.888") + 14)

    def _apply_travel(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, self._travel.steps)
        self.slider.setSingleStep(max(1, self._travel.steps // 100))
        self.slider.setPageStep(max(1, self._travel.steps // 10))
        self._size_box()
        self._place_handle()

    def _place_handle(self) -> None:
        if self._value is not None and self._travel.value_at(self.slider.value()) != self._value:
            with QSignalBlocker(self.slider):
                self.slider.setValue(self._travel.position_of(self._value))

    def _slid(self, position: int) -> None:
        self.moved.emit(self._travel.value_at(position))

    def _typed(self) -> None:
        if not self.box.isModified():
            return
        text, (least, most), shown = self.box.text(), self._travel.limits, self._value
        value = typed_number(text)
        self._value = None
        if least <= value <= most and (value == round(value) or not self._travel.whole):
            self.settled.emit()
            self.moved.emit(round(value) if self._travel.whole else value)
            self.settled.emit()
        else:
            span = f"from {least:g} up" if most > 1e100 else f"from {least:g} to {most:g}"
            self.refused.emit(
                f"{self._label} is a {'whole ' * self._travel.whole}number {span}, not “{text}”."
            )
        if self._value is None and shown is not None:
            self.show_value(shown)


def typed_number(text: str) -> float:
    """1,500 as the box shows it, 0,5 as much of the world writes it, or 1/8. NaN for anything else."""
    text = text.strip().replace("−", "-").replace(" ", "")
    text = text.replace(",", "" if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text) else ".")
    top, _, bottom = text.partition("/")
    try:
        return float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return math.nan
