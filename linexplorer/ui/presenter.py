"""Presentation mode: the window itself, full screen and stripped to the plot, its caption and its sliders."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPalette,
    QScreen,
    QShortcut,
)
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QSizePolicy, QSlider, QWidget

from linexplorer.plots.theme import HIGH_CONTRAST
from linexplorer.ui.appearance import theme_of
from linexplorer.ui.classroom_actions import go_to_end, step_scene, switch_fit
from linexplorer.ui.preferences import preferences
from linexplorer.ui.widgets.control_row import small_button
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

SIZES = (0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75)
_SCALE_AT_XGA = 1.5
"""Everything keeps its share of the screen, so a hall reads it alike at 1024×768 and at 4K."""
_Key = Qt.Key
_CLICKER = {_Key.Key_Right: 1, _Key.Key_PageDown: 1, _Key.Key_Left: -1, _Key.Key_PageUp: -1}
"""These step even while a slider has the focus."""
_SPARE = {_Key.Key_Down: 1, _Key.Key_Space: 1, _Key.Key_Up: -1, _Key.Key_Backspace: -1}
"""These step unless the focused control has a use for them."""


class Presenter(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.store = window, window.store
        self._before: tuple[QRect, QByteArray, Qt.WindowState] | None = None
        self._shortcuts: list[QShortcut] = []
        self._footer: QWidget | None = None

    @property
    def is_presenting(self) -> bool:
        return self._before is not None

    @property
    def high_contrast(self) -> bool:
        return bool(preferences().value("presenting/high contrast", False, bool))

    @property
    def size(self) -> float:
        return SIZES[self._size_place()]

    def screen(self) -> QScreen:
        """The chosen display while it is plugged in, and otherwise the window's."""
        name = preferences().value("presenting/display")
        return next(
            (screen for screen in QGuiApplication.screens() if screen.name() == name), self.window.screen()
        )

    def present_on(self, name: str) -> None:
        preferences().setValue("presenting/display", name)
        self.stop()
        self.start()

    def switch(self) -> None:
        self.stop() if self.is_presenting else self.start()

    def switch_contrast(self) -> None:
        preferences().setValue("presenting/high contrast", not self.high_contrast)
        self.show_theme()

    def change_size(self, by: int) -> None:
        preferences().setValue("presenting/size", min(max(self._size_place() + by, 0), len(SIZES) - 1))
        self._rescale()

    def start(self) -> None:
        window, screen = self.window, self.screen()
        self._before = window.normalGeometry(), window.saveState(), window.windowState()
        for part in (*window.findChildren(QDockWidget), window.toolbar, window.menuBar(), window.statusBar()):
            part.hide()
        self._dress(presenting=True)
        window.installEventFilter(self)
        window.setScreen(screen)
        window.setGeometry(screen.geometry())
        window.showFullScreen()
        window.pane.focus_plot()

    def stop(self) -> None:
        if self._before is None:
            return
        window, (geometry, layout, state), self._before = self.window, self._before, None
        window.removeEventFilter(self)
        self._dress(presenting=False)
        window.showNormal()
        window.setGeometry(geometry)
        window.setWindowState(state)
        window.menuBar().show()
        window.statusBar().show()
        window.restoreState(layout)

    def show_theme(self) -> None:
        stark = self.is_presenting and self.high_contrast
        theme = HIGH_CONTRAST if stark else theme_of(self.window.palette())
        palette = QPalette(QColor("#ececec"), QColor("white")) if stark else QPalette()
        if self.is_presenting:
            palette.setColor(QPalette.ColorRole.Window, QColor(theme.background))
            palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(theme.muted))
        having(self.window.centralWidget(), palette=palette, autoFillBackground=self.is_presenting)
        self.store.set_theme(theme)
        self._rescale()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._rescale()
        elif isinstance(event, QKeyEvent):
            key = _Key(event.key())
            if event.type() == QEvent.Type.ShortcutOverride and key == _Key.Key_Escape:
                event.accept()  # so that it comes as a key, and not as the Edit menu's command
            elif event.type() == QEvent.Type.KeyPress and key == _Key.Key_Escape:
                self.stop()
                self.window.commands.refresh()
            elif event.type() == QEvent.Type.KeyPress and key in (_Key.Key_Return, _Key.Key_Enter):
                self.window.pane.focus_plot()  # a box passes the key on once it has taken its number
            elif event.type() == QEvent.Type.KeyPress and key in _SPARE:
                step_scene(self.store, _SPARE[key])
        return False

    def _size_place(self) -> int:
        places = {str(place): place for place in range(len(SIZES))}
        return places.get(str(preferences().value("presenting/size")), SIZES.index(1.0))

    def _dress(self, presenting: bool) -> None:
        window = self.window
        if self._footer is None:
            self._footer = self._build_footer()
            window.centre.addWidget(self._footer)
            keys = {key: partial(step_scene, self.store, by) for key, by in _CLICKER.items()}
            keys |= {key: partial(self.change_size, 1) for key in (_Key.Key_Plus, _Key.Key_Equal)}
            keys |= {
                _Key.Key_Home: partial(go_to_end, self.store, -1),
                _Key.Key_End: partial(go_to_end, self.store, 1),
                _Key.Key_Minus: partial(self.change_size, -1),
                # What a clicker's blank-screen button sends.
                _Key.Key_Period: partial(switch_fit, self.store),
            }
            for key, action in keys.items():
                self._shortcuts.append(shortcut := QShortcut(QKeySequence(key), window))
                shortcut.activated.connect(action)
        for shortcut in self._shortcuts:
            shortcut.setEnabled(presenting)
        self._footer.setVisible(presenting)
        window.settings.set_presenting(presenting)
        # The caption gets the whole width, and the steps join the other small controls.
        (self._footer_row if presenting else window.scene_bar.row).addWidget(window.scene_bar.steps)
        window.scene_bar.steps.setVisible(len(self.store.project.scenes) > 1)
        window.canvas.keyboard_navigation = not presenting
        self.show_theme()

    def _build_footer(self) -> QWidget:
        footer = QWidget()
        footer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._footer_row = row = having(QHBoxLayout(footer), spacing=4)
        row.setContentsMargins(8, 0, 8, 4)
        for text, name, tip, press in (
            ("Leave", "Leave", "Back to the window (Esc)", self.window.commands["present"].trigger),
            ("A−", "Smaller", "Smaller type, markers and lines (−)", partial(self.change_size, -1)),
            ("A+", "Larger", "Larger type, markers and lines (+)", partial(self.change_size, 1)),
            ("Contrast", "Contrast", "For a washed-out projector (Shift+H)", self.switch_contrast),
        ):
            row.addWidget(having(small_button(text, name, tip, press), autoRaise=True))
        fit = small_button(
            "", "Hide or reveal the fit", "Hide or reveal the fit (H)", partial(switch_fit, self.store)
        )
        row.addWidget(having(fit, autoRaise=True))

        def name_fit_button() -> None:
            fit.setText("Reveal the fit" if self.store.document.display.hide_fit else "Hide the fit")

        self.store.project_changed.connect(name_fit_button)
        name_fit_button()
        hint = plain_label("  M moves points · A paints · Y your line · R residuals", muted=True)
        hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row.addWidget(hint, 1)
        return footer

    def _rescale(self) -> None:
        if self._footer is None:
            return  # it has never presented, so all is at its usual size
        window, theme = self.window, self.store.theme
        screen = min(window.width() / 1024, window.height() / 768)
        scale = _SCALE_AT_XGA * screen * self.size if self.is_presenting else 1.0
        # Controls must still fit across the screen, however large the plot's type is.
        controls = min(12 * scale, window.width() / 58)
        for widget, pixels in (
            (window.centralWidget(), controls),
            (window.pane.card, controls),
            (window.scene_bar.caption, 14.5 * scale),
            (self._footer, 13 * screen),
        ):
            font = QFont()
            if self.is_presenting:
                font.setPixelSize(max(9, round(pixels)))
            having(widget, font=font)
        half = round(controls / 4)
        gap = half if self.is_presenting else 0
        having(window.centre, spacing=gap // 2).setContentsMargins(gap, gap, gap, 0)
        style = (
            f"QSlider {{ height: {6 * half}px }}"
            f"QSlider::groove {{ height: {2 * half}px; border-radius: {half}px; background: {theme.grid} }}"
            f"QSlider::sub-page {{ border-radius: {half}px; background: {theme.point} }}"
            f"QSlider::handle {{ width: {6 * half}px; margin: {-2 * half}px 0; border-radius: {3 * half - 1}px; "
            f"background: {theme.muted} }}"
            f"QSlider::handle:focus {{ background: {theme.ink} }}"
        )
        for slider in window.settings.findChildren(QSlider):
            slider.setStyleSheet(style if self.is_presenting else "")
        window.pane.set_scale(scale)
        window.scene_bar.fit_caption()
