"""Exports, copies for the clipboard, and scoring another file."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from linexplorer.export.destinations import KINDS
from linexplorer.plots.plot import Grid
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.canvas.figure_view import FigureView
from linexplorer.ui.canvas.gestures import Tool
from linexplorer.ui.commands.command import Command
from linexplorer.ui.widgets.text import menu_text

if TYPE_CHECKING:
    from linexplorer.ui.export_tasks import ExportTasks
    from linexplorer.ui.window import MainWindow


def commands(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    def has_fit() -> bool:
        return not store.results.failure

    def is_linear() -> bool:
        return has_fit() and store.document.fit.kind.linear

    def focused() -> Canvas | FigureView:
        return _plot_around(QApplication.focusWidget()) or window.canvas

    def file(export: str, text: str) -> Command:
        enabled = {"rows": None, "equation": is_linear}.get(export, has_fit)
        return Command(
            f"export_{export}", text, group=1, run=lambda: _tasks(window).file(export), enabled=enabled
        )

    def copies(export: str) -> Iterator[Command]:
        for suffix, title in KINDS[export].items():
            copy = partial(lambda suffix: _tasks(window).copy_text(export, suffix), suffix)
            yield Command(
                f"copy_{export}{suffix}", title, run=copy, enabled=has_fit if suffix == ".json" else is_linear
            )

    def exports() -> Iterator[Command]:
        plots = _plots(window)
        for title, widget in plots:
            yield Command(f"export {title}", f"{title}…", run=partial(_export_plot, window, widget))
        yield file("parameters", "&Parameters…")
        yield file("equation", "E&quation…")
        yield file("rows", "&Rows with Results…")
        yield file("script", "&Script for Python or R…")
        yield file("report", "Rep&ort…")
        yield Command(
            "export_everything",
            "&Everything…",
            group=1,
            run=lambda: _tasks(window).everything(),
            enabled=has_fit,
        )
        for title, widget in plots:
            yield Command(f"copy {title}", f"Copy {title}", group=2, run=partial(_copy_plot, window, widget))
        yield Command("copy_parameters", "Copy Parameters as", group=2, items=partial(copies, "parameters"))
        yield Command("copy_equation", "Copy Equation as", group=2, items=partial(copies, "equation"))

    def score_file() -> None:
        window.open_tab("Predict").choose_file()  # type: ignore[attr-defined]

    for area in filter(None, (window.centralWidget(), window.tabs)):
        area.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        area.customContextMenuRequested.connect(partial(_offer_menu, window, area))

    tip = "Export or copy the plot, parameters, rows, a script or a report"
    yield Command("export", "&Export", "File", 40, icon="export-variant", tip=tip, items=exports)
    yield Command(
        "export_figure", "Export &Figure…", "File", 40, lambda: _export_plot(window, focused()), ["Ctrl+E"]
    )
    yield Command(
        "copy_plot", "Copy P&lot", "Edit", 10, lambda: _copy_plot(window, focused()), ["Ctrl+Shift+C"]
    )
    yield Command("score_file", "Score a &File…", "Model", 80, score_file, enabled=has_fit)


def _tasks(window: "MainWindow") -> "ExportTasks":
    from linexplorer.ui.export_tasks import ExportTasks

    return ExportTasks(window)


def _export_plot(window: "MainWindow", widget: Canvas | FigureView) -> None:
    _tasks(window).figure(widget)


def _copy_plot(window: "MainWindow", widget: Canvas | FigureView) -> None:
    _tasks(window).copy_plot(widget)


def _plots(window: "MainWindow") -> list[tuple[str, Canvas | FigureView]]:
    """The main plot and every other one in sight, each with its title for a menu."""
    plots: list[tuple[str, Canvas | FigureView]] = [("Main Plot", window.canvas)]
    for view in window.findChildren(FigureView):
        figure = view.figure_shown
        if view.isVisible() and figure and (isinstance(figure, Grid) or figure.layers):
            labels = () if isinstance(figure, Grid) else filter(None, (figure.y.label, figure.x.label))
            title = figure.title or " against ".join(labels) or view.accessibleName()
            plots.append((f"Plot “{menu_text(title[:50])}”", view))
    return plots


def _plot_around(widget: QWidget | None) -> Canvas | FigureView | None:
    """The outermost, so that a cell of a grid stands for the grid."""
    found = None
    while widget is not None:
        found = widget if isinstance(widget, Canvas | FigureView) else found
        widget = widget.parentWidget()
    return found


def _offer_menu(window: "MainWindow", area: QWidget, place: QPoint) -> None:
    plot = _plot_around(area.childAt(place))
    # With these tools, a right click removes a point.
    if plot is None or (plot is window.canvas and window.tool in (Tool.MOVE, Tool.PAINT)):
        return
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    commands = ("flag", "flag_reason", "keep_only", "hide_rows") * (window.store.selection is not None)
    menu.addActions([window.commands[name] for name in (*commands, *("fit_view",) * (plot is window.canvas))])
    menu.addSeparator()
    menu.addAction("&Copy Plot", partial(_copy_plot, window, plot))
    menu.addAction("&Export Figure…", partial(_export_plot, window, plot))
    menu.popup(area.mapToGlobal(place))
