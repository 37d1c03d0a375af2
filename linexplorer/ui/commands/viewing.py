"""Tools, zoom, panels and the theme."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDockWidget

from linexplorer.analysis import edits
from linexplorer.ui.appearance import SCHEMES, choose_scheme, chosen_scheme
from linexplorer.ui.canvas.gestures import Tool
from linexplorer.ui.commands.command import Command
from linexplorer.ui.panels.tabs import TABS

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

_Key = QKeySequence.StandardKey
_ZOOM = 1.5


def tool_command(window: "MainWindow", tool: Tool, text: str, key: str, icon: str, tip: str) -> Command:
    name = f"tool_{tool.name.lower()}"
    return Command(
        name,
        text,
        "View",
        0,
        partial(window.set_tool, tool),
        [key],
        icon,
        tip,
        checked=lambda: window.tool is tool,
    )


def display_command(
    window: "MainWindow", field: str, text: str, menu: str, group: int, *shortcuts: str
) -> Command:
    """Switches a yes-or-no field of the display."""
    store = window.store

    def is_on() -> bool:
        return bool(getattr(store.document.display, field))

    def switch() -> None:
        store.edit(
            text.replace("&", ""), lambda document: edits.set_display(document, **{field: not is_on()})
        )

    return Command(field, text, menu, group, switch, shortcuts, checked=is_on)


def commands(window: "MainWindow") -> Iterator[Command]:
    canvas = window.canvas

    def scheme(name: str) -> Command:
        return Command(
            f"theme_{name}",
            name.capitalize(),
            "View/&Theme",
            50,
            partial(choose_scheme, name),
            checked=lambda: chosen_scheme() == name,
        )

    def panel(dock: QDockWidget) -> Command:
        toggle = dock.toggleViewAction()
        return Command(
            f"panel {dock.windowTitle()}",
            dock.windowTitle(),
            "View/Pa&nels",
            50,
            toggle.trigger,
            checked=toggle.isChecked,
        )

    yield tool_command(
        window,
        Tool.PAN,
        "&Pan",
        "P",
        "hand-back-right-outline",
        "Drag to pan, scroll to zoom, click to select",
    )
    yield tool_command(
        window, Tool.BOX, "&Box", "B", "selection-drag", "Drag a box around points; Shift adds"
    )
    yield tool_command(window, Tool.LASSO, "&Lasso", "L", "lasso", "Draw around points; Shift adds")
    yield Command(
        "fit_view",
        "&Fit to View",
        "View",
        10,
        canvas.fit_to_view,
        ["Ctrl+0"],
        "fit-to-screen-outline",
        "Show all the points",
    )
    yield Command("zoom_in", "Zoom &In", "View", 10, partial(canvas.zoom, _ZOOM), [_Key.ZoomIn, "Ctrl+="])
    yield Command("zoom_out", "Zoom &Out", "View", 10, partial(canvas.zoom, 1 / _ZOOM), [_Key.ZoomOut])
    yield display_command(window, "log_x", "Logarithmic &X", "View", 20)
    yield display_command(window, "log_y", "Logarithmic &Y", "View", 20)
    yield display_command(window, "equal_scales", "&Equal Scales", "View", 20, "E")
    yield Command("section Show", "&More to Show…", "View", 20, partial(window.open_section, "Show"))
    for number, title in enumerate(TABS, 1):
        yield Command(
            f"tab {title}", title, "View/T&abs", 50, partial(window.open_tab, title), [f"Ctrl+{number}"]
        )
    yield from map(panel, window.docks.values())
    yield Command("reset_layout", "Reset Layout", "View/Pa&nels", 51, window.reset_layout)
    yield from map(scheme, SCHEMES)
