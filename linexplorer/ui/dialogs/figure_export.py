"""Export a figure: its exact size and look, with a preview."""

from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from linexplorer.export.destinations import KINDS, sources_of
from linexplorer.export.exporter import write_figure
from linexplorer.export.figure import FigureOptions, render_figure
from linexplorer.export.wanted import units_per_inch
from linexplorer.feedback import UserError
from linexplorer.plots.plot import Figure, Plot, View
from linexplorer.ui.dialogs.paths import ask_export_path
from linexplorer.ui.plot_copies import copy_figure
from linexplorer.ui.preferences import preferences
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import WARNING_STYLE, plain_label

PRESETS = {
    "Standard": ("in", FigureOptions()),
    "Paper, one column": ("cm", FigureOptions(8.5 / 2.54, 6.5 / 2.54, 600, 7)),
    "Paper, full width": ("cm", FigureOptions(17.5 / 2.54, 10.5 / 2.54, 600, 9)),
    "Slide, 16:9": ("px", FigureOptions(1920 / 144, 1080 / 144, 144, 20)),
}
_CUSTOM = "Custom"
_UNITS = [("cm", "centimetres"), ("in", "inches"), ("px", "pixels")]
_BACKGROUNDS = [("white", "White"), ("dark", "Dark"), ("transparent", "Transparent")]
_SIZE_FIELDS = ("width", "height", "dpi", "font_size")


class _Choices(msgspec.Struct):
    """What is remembered from one figure to the next."""

    options: FigureOptions = FigureOptions()
    unit: str = "in"
    suffix: str = ".png"


def last_choices() -> _Choices:
    try:
        return msgspec.json.decode(str(preferences().value("figure", "{}")), type=_Choices)
    except msgspec.DecodeError:
        return _Choices()


class _Preview(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        having(self, accessibleName="Preview", objectName="preview", minimumWidth=420, minimumHeight=300)
        self.picture = QPixmap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().mid())
            if not self.picture.isNull():
                page = self.rect().adjusted(10, 10, -10, -10)
                page.setSize(self.picture.size().scaled(page.size(), Qt.AspectRatioMode.KeepAspectRatio))
                page.moveCenter(self.rect().center())
                painter.fillRect(page, QColor("white"))
                painter.fillRect(page, QBrush(QColor("silver"), Qt.BrushStyle.DiagCrossPattern))
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawPixmap(page, self.picture)


class FigureDialog(QDialog):
    def __init__(self, store: Store, figure: Figure, view: View | None, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        having(self, windowTitle="Export Figure", objectName="figure dialog")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._store, self._figure, self._view, self._name = store, figure, view, name
        last = last_choices()
        self.options, self._unit, self._suffix = last.options, last.unit, last.suffix
        self._client = object()
        self.preview, self.note = _Preview(), having(plain_label(wrap=True), objectName="figure note")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy_button = having(
            buttons.addButton("&Copy", buttons.ButtonRole.ActionRole), objectName="copy figure"
        )
        self.save_button = having(
            buttons.addButton("&Save…", buttons.ButtonRole.AcceptRole), objectName="save figure"
        )
        side, layout = QVBoxLayout(), QHBoxLayout(self)
        side.addLayout(self._form())
        # The note must not resize the preview, which would draw it again and so replace the note.
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        side.addWidget(having(self.note, alignment=Qt.AlignmentFlag.AlignTop, minimumHeight=60), 1)
        side.addWidget(buttons)
        layout.addLayout(side)
        layout.addWidget(self.preview, 1)
        buttons.rejected.connect(self.reject)
        buttons.accepted.connect(self._save)
        self.copy_button.clicked.connect(self._copy)
        self.preview.resized.connect(self._draw)
        store.complained.connect(self._complain)
        self.save_button.setDefault(True)
        self._format.setFocus()
        self.resize(980, 520)
        self._show()

    def done(self, result: int) -> None:
        self._store.errands.withdraw(self._client)
        plain = replace(self.options, title=None, x_label=None, y_label=None)
        if self.save_button.isEnabled():
            choices = _Choices(plain, self._unit, self._suffix)
            preferences().setValue("figure", msgspec.json.encode(choices).decode())
        super().done(result)

    def _form(self) -> QFormLayout:
        self._preset, self._units = Chooser("Preset"), Chooser("Units")
        self._background, self._format = Chooser("Background"), Chooser("Format")
        self._width, self._height = (having(QDoubleSpinBox(), maximum=99_999) for _ in range(2))
        self._dpi = having(QSpinBox(), minimum=10, maximum=2400, singleStep=50, suffix=" dpi")
        self._font = having(QDoubleSpinBox(), minimum=2, maximum=200, decimals=1, suffix=" pt")
        rows: dict[str, QWidget] = {"&Format": self._format, "&Preset": self._preset, "&Units": self._units}
        rows |= {
            "&Width": self._width,
            "&Height": self._height,
            "&Resolution": self._dpi,
            "F&ont size": self._font,
        }
        texts = {"&Title": ("title", self._figure.title)}
        if isinstance(self._figure, Plot):
            texts |= {
                "&X label": ("x_label", self._figure.x.label),
                "&Y label": ("y_label", self._figure.y.label),
            }
        for label, (name, text) in texts.items():
            rows[label] = editor = having(QLineEdit(text), minimumWidth=190)
            editor.textEdited.connect(lambda text, name=name: self._change(**{name: text}))
        rows["&Background"] = self._background
        form = QFormLayout()
        for label, widget in rows.items():
            form.addRow(
                label,
                having(widget, accessibleName=label.replace("&", ""), objectName=label.replace("&", "")),
            )
        if isinstance(whole := self._figure, Plot) and whole.notes:
            notes = having(
                QCheckBox("&Notes above the plot"),
                checked=True,
                objectName="Notes",
                accessibleName="Notes above the plot",
            )
            notes.toggled.connect(lambda on: self._take_figure(whole if on else replace(whole, notes=())))
            form.addRow("", notes)
        for box in (self._width, self._height, self._dpi, self._font):
            box.setKeyboardTracking(False)
        self._preset.chosen.connect(self._take_preset)
        self._units.chosen.connect(self._take_unit)
        self._format.chosen.connect(self._take_format)
        self._background.chosen.connect(lambda value: self._change(background=value))
        self._width.valueChanged.connect(lambda value: self._change(width=value / self._per_inch))
        self._height.valueChanged.connect(lambda value: self._change(height=value / self._per_inch))
        self._font.valueChanged.connect(lambda value: self._change(font_size=value))
        self._dpi.valueChanged.connect(self._take_dpi)
        return form

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Return in a box enters its number, to be seen in the preview before anything is saved.
        is_return = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_return and isinstance(self.focusWidget(), QAbstractSpinBox | QLineEdit)):
            super().keyPressEvent(event)

    @property
    def _per_inch(self) -> float:
        return units_per_inch(self._unit, self.options.dpi)

    def _take_preset(self, name: str) -> None:
        if name in PRESETS:
            self._unit, preset = PRESETS[name]
            self._change(**{field: getattr(preset, field) for field in _SIZE_FIELDS})

    def _take_figure(self, figure: Figure) -> None:
        self._figure = figure
        self._draw()

    def _take_unit(self, unit: str) -> None:
        self._unit = unit
        self._show()

    def _take_format(self, suffix: str) -> None:
        self._suffix = suffix
        self._change()

    def _take_dpi(self, dpi: int) -> None:
        """The size stays as it is written, so in pixels the inches give way."""
        shrink = self.options.dpi / dpi if self._unit == "px" else 1.0
        self._change(dpi=dpi, width=self.options.width * shrink, height=self.options.height * shrink)

    def _change(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._show()
        self._draw()

    def _show(self) -> None:
        options = self.options
        matching = (
            name
            for name, (_, preset) in PRESETS.items()
            if all(getattr(preset, field) == getattr(options, field) for field in _SIZE_FIELDS)
        )
        self._preset.show_choice([(name, name) for name in (*PRESETS, _CUSTOM)], next(matching, _CUSTOM))
        self._units.show_choice(_UNITS, self._unit)
        self._format.show_choice(list(KINDS["plot"].items()), self._suffix)
        self._background.show_choice(_BACKGROUNDS, options.background)
        for box, inches in ((self._width, options.width), (self._height, options.height)):
            with QSignalBlocker(box):
                in_pixels = self._unit == "px"
                having(box, decimals=0 if in_pixels else 2, singleStep=50 if in_pixels else 0.5)
                having(box, suffix=f" {self._unit}", value=inches * self._per_inch)
        with QSignalBlocker(self._dpi), QSignalBlocker(self._font):
            self._dpi.setValue(options.dpi)
            self._font.setValue(options.font_size)

    def _draw(self) -> None:
        figure, view, options = self._figure, self._view, self.options
        room = self.preview.size() * self.devicePixelRatioF()
        fitting = min(room.width() / max(options.width, 0.5), room.height() / max(options.height, 0.5))
        small = replace(options, dpi=max(10, min(options.dpi, round(1.5 * fitting))))
        self._store.errands.submit(
            self._client,
            "Drawing the preview",
            lambda *_: render_figure(figure, "png", small, view),
            self._drawn,
            self._undrawn,
        )

    def _drawn(self, png: bytes) -> None:
        options = self.options
        self.preview.picture.loadFromData(png)
        across, down = (round(side * options.dpi) for side in (options.width, options.height))
        vector = "Text stays text. The resolution is that of shading and of large clouds."
        self._say(f"{across:,} × {down:,} pixels" if self._suffix == ".png" else vector, is_ready=True)

    def _undrawn(self, error: Exception) -> None:
        self.preview.picture = QPixmap()
        self._say(str(error), is_ready=False)
        if not isinstance(error, UserError):
            self._store.report(error)

    def _say(self, text: str, is_ready: bool) -> None:
        self.note.setText(text)
        self.note.setStyleSheet("" if is_ready else WARNING_STYLE)
        self.save_button.setEnabled(is_ready)
        self.copy_button.setEnabled(is_ready)
        self.preview.update()

    def _complain(self, text: str) -> None:
        self.note.setText(text)
        self.note.setStyleSheet(WARNING_STYLE)

    def _copy(self) -> None:
        copy_figure(self._store, self._figure, self._view, self.options)
        self.accept()

    def _save(self) -> None:
        path = ask_export_path(self, "Export Figure", "plot", self._name, self._suffix)
        if path is None:
            return
        store, sources = self._store, sources_of(self._store.project)
        job = partial(write_figure, self._figure, self._view, self.options, path, sources)

        def written(_: None) -> None:
            store.informed.emit(f"Wrote {path}")
            if isValid(self):  # it may have been closed meanwhile
                self.accept()

        self._say(f"Writing “{path.name}”…", is_ready=True)
        store.run_task(f"Writing {path.name}", job, written)
