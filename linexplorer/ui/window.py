"""The main window: assembly only."""

import time
from importlib import import_module

from PySide6.QtCore import QByteArray, QCoreApplication, QEvent, QEventLoop, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QLineEdit,
    QMainWindow,
    QScrollArea,
    QSizePolicy,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis.project import Project
from linexplorer.ui.appearance import theme_of
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.canvas.gestures import Tool
from linexplorer.ui.collector import collect_on_ui_thread
from linexplorer.ui.commands.command import Commands
from linexplorer.ui.keyboard import KeyRouter
from linexplorer.ui.panels.classroom_bar import ClassroomBar
from linexplorer.ui.panels.model_panel import ModelPanel
from linexplorer.ui.panels.results_panel import ResultsPanel
from linexplorer.ui.panels.scene_bar import SceneBar
from linexplorer.ui.panels.settings_bar import SettingsBar
from linexplorer.ui.panels.tabs import Tabs
from linexplorer.ui.plot_pane import PlotPane
from linexplorer.ui.preferences import preferences
from linexplorer.ui.presenter import Presenter
from linexplorer.ui.session import Session
from linexplorer.ui.status import MessageBar, StatusBar
from linexplorer.ui.store import Store
from linexplorer.ui.table.view import RowsView
from linexplorer.ui.warm_up import warm_up
from linexplorer.ui.widgets.properties import having

# Modules of ui.commands, each with a function `commands(window)`.
_COMMAND_MODULES = (
    "files",
    "editing",
    "modelling",
    "viewing",
    "shaping",
    "tuning",
    "comparing",
    "teaching",
    "exporting",
    "helping",
)
_TOOLBAR = (
    *(
        "open",
        "save",
        "|",
        "undo",
        "redo",
        "|",
        "tool_pan",
        "tool_box",
        "tool_lasso",
        "tool_move",
        "tool_paint",
    ),
    *("|", "flag", "fit_view", " ", "present", "export"),
)
_Area = Qt.DockWidgetArea
_FIRST_SIZE = QSize(1366, 768)
_FRAME_HEIGHT = 40
_NARROW_EMS = 66


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        having(self, acceptDrops=True)
        collect_on_ui_thread()
        self.store = store = Store(project, self)
        store.set_theme(theme_of(self.palette()))
        self.session = Session(store, self)
        self.tool = Tool.PAN
        self.message, self.pane, self.settings = MessageBar(store), PlotPane(store), SettingsBar(store)
        self.canvas = self.pane.canvas
        self.model_panel, self.results_panel, self.tabs = ModelPanel(store), ResultsPanel(store), Tabs(store)
        self.table: RowsView = self.tabs.findChild(RowsView)  # type: ignore[assignment]
        centre = QWidget()
        self.centre = having(QVBoxLayout(centre), spacing=0)
        self.centre.setContentsMargins(0, 0, 0, 0)
        self.centre.addWidget(self.message)
        self.scene_bar, self.classroom = SceneBar(store, centre), ClassroomBar(store, self.pane.manipulation)
        self.centre.addWidget(self.scene_bar)
        self.centre.addWidget(self.pane, 1)
        self.centre.addWidget(self.classroom)
        self.centre.addWidget(self.settings)
        self.setCentralWidget(centre)
        self.setStatusBar(StatusBar(store))
        self.docks = {
            _Area.LeftDockWidgetArea: _dock("Model", _scrolling(self.model_panel)),
            _Area.RightDockWidgetArea: _dock("Results", _scrolling(self.results_panel)),
            _Area.BottomDockWidgetArea: _dock("Details", self.tabs),
        }
        self.presenter = Presenter(self)
        modules = (import_module(f"linexplorer.ui.commands.{name}") for name in _COMMAND_MODULES)
        self.commands = Commands(
            self, store, [command for module in modules for command in module.commands(self)]
        )
        self._build_toolbar()
        KeyRouter(self)
        self.session.replaced.connect(lambda: self.set_tool(Tool.PAN))  # or a first click might paint
        store.history.undoTextChanged.connect(
            lambda text: self.commands["undo"].setText(f"&Undo {text}".strip())
        )
        store.history.redoTextChanged.connect(
            lambda text: self.commands["redo"].setText(f"&Redo {text}".strip())
        )
        self._take_first_size()
        self.reset_layout()
        self._restore_layout()
        self.canvas.setFocus()
        warm_up(store)

    def wait_until_idle(self, timeout: float = 300.0) -> None:
        """Returns once the fit and the picture are current."""
        deadline = time.monotonic() + timeout
        heartbeat = QTimer(self, interval=5)
        heartbeat.start()
        QCoreApplication.processEvents()
        while not (self.store.is_idle and all(canvas.is_idle() for canvas in self.findChildren(Canvas))):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The window is still busy after {timeout:g} seconds.")
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QCoreApplication.processEvents()
        heartbeat.stop()
        heartbeat.setParent(None)

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.classroom.set_painting(tool is Tool.PAINT)
        for canvas in self.findChildren(Canvas):
            canvas.set_tool(tool if canvas is self.canvas or tool in (Tool.BOX, Tool.LASSO) else Tool.PAN)

    def open_tab(self, title: str) -> QWidget:
        self.docks[_Area.BottomDockWidgetArea].show()
        tab = self.tabs.open_tab(title)
        (self.table if tab.isAncestorOf(self.table) else self.tabs).setFocus()
        return tab

    def open_section(self, title: str) -> None:
        self.docks[_Area.LeftDockWidgetArea].show()
        self.docks[_Area.LeftDockWidgetArea].raise_()
        section = self.model_panel.sections[title]
        section.button.setChecked(True)
        editor = section.findChild(QLineEdit)
        (editor if editor and editor.isVisible() else section.button).setFocus()

    def reset_layout(self) -> None:
        self.setTabPosition(_Area.LeftDockWidgetArea, QTabWidget.TabPosition.North)
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        for area, dock in self.docks.items():
            # At the bottom, a title across would take a row from the table.
            sideways = QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar
            dock.setFeatures(
                dock.features() | sideways if area == _Area.BottomDockWidgetArea else dock.features()
            )
            dock.setFloating(False)
            self.addDockWidget(area, dock)
            dock.show()
        left, right, bottom = self.docks.values()
        em = self.fontMetrics().height()
        if self.width() < _NARROW_EMS * em:
            # Two side panels would leave the plot too little, so they share one side.
            self.tabifyDockWidget(left, right)
            left.raise_()
            self.resizeDocks([left], [15 * em], Qt.Orientation.Horizontal)
        else:
            self.resizeDocks([left, right], [15 * em, 18 * em], Qt.Orientation.Horizontal)
        self.resizeDocks([bottom], [round(0.29 * self.height())], Qt.Orientation.Vertical)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := next((url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()), None):
            event.acceptProposedAction()
            self.session.open(path)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "presenter"):
            self.presenter.show_theme()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.session.may_close():
            event.ignore()
            return
        self.presenter.stop()  # or the layout that is remembered would be the stripped one
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("layout", self.saveState())
        self.store.shut_down()
        for canvas in self.findChildren(Canvas):
            canvas.shut_down()
        super().closeEvent(event)
        self.closed.emit()

    def _take_first_size(self) -> None:
        room = self.screen().availableSize()
        if QGuiApplication.platformName() == "offscreen":  # whose screen has a made-up size
            room = _FIRST_SIZE * 2
        self.resize(_FIRST_SIZE.boundedTo(room))
        if room.height() < _FIRST_SIZE.height() + _FRAME_HEIGHT or room.width() <= _FIRST_SIZE.width():
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _restore_layout(self) -> None:
        for key, restore in (("geometry", self.restoreGeometry), ("layout", self.restoreState)):
            if isinstance(saved := preferences().value(key), QByteArray):
                restore(saved)

    def _build_toolbar(self) -> None:
        self.toolbar = toolbar = self.addToolBar("Tools")
        toolbar.setObjectName("toolbar")
        toolbar.setMovable(False)
        toolbar.setIconSize(QSize(18, 18))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for name in _TOOLBAR:
            if name == "|":
                toolbar.addSeparator()
            elif name == " ":
                gap = QWidget()
                gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                toolbar.addWidget(gap)
            elif action := self.commands.actions.get(name):
                action.setIconText(action.iconText())  # stays short when the menu says "Undo Flag 3 rows"
                toolbar.addAction(action)
                button = toolbar.widgetForAction(action)
                if isinstance(button, QToolButton) and action.menu():
                    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)


def _dock(title: str, content: QWidget) -> QDockWidget:
    dock = having(QDockWidget(title), objectName=title)
    dock.setWidget(content)
    return dock


def _scrolling(content: QWidget) -> QScrollArea:
    area = having(
        QScrollArea(),
        widgetResizable=True,
        frameShape=QFrame.Shape.NoFrame,
        focusPolicy=Qt.FocusPolicy.NoFocus,
    )
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    area.setMinimumWidth(12 * content.fontMetrics().height())
    return area
