"""One command, and the menus and toolbar built from a table of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from linexplorer.feedback import UserError
from linexplorer.ui.icons import set_icon
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import tooltip

Shortcut = str | QKeySequence.StandardKey
_DURING_DRAG_MS = 150
MENUS = ("&File", "&Edit", "&Data", "&Model", "&View", "&Lessons", "&Help")


@dataclass(frozen=True)
class Command:
    name: str
    """The action's object name."""
    text: str
    menu: str = ""
    """Such as "File", or "File/Export" for a submenu."""
    group: int = 0
    """Menus list their commands by group, with a line between groups."""
    run: Callable[[], object] = lambda: None
    shortcuts: Sequence[Shortcut] = ()
    icon: str = ""
    tip: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    items: Callable[[], Iterable["Command"]] | None = None
    """With this it is a submenu, filled each time it opens."""


class Commands(QObject):
    """Builds the window's actions, and keeps them enabled and ticked as the state changes."""

    def __init__(self, window: QMainWindow, store: Store, commands: Iterable[Command]) -> None:
        super().__init__(window)
        self.actions: dict[str, QAction] = {}
        self._store = store
        self._commands = sorted(commands, key=lambda command: command.group)
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        self._groups: dict[str, int] = {}
        self._later = QTimer(self, singleShot=True, interval=_DURING_DRAG_MS)
        self._later.timeout.connect(self.refresh)
        for command in self._commands:
            action = self.actions[command.name] = self._action(command, window)
            self._menu_for(command.menu, command.group).addAction(action)
            window.addAction(action)  # so that its shortcut works while the menu bar is hidden
        for signal in (
            store.project_changed,
            store.results_changed,
            store.selection_changed,
            store.history.indexChanged,
        ):
            signal.connect(self._state_changed)
        for menu in self._menus.values():
            menu.aboutToShow.connect(self.refresh)
        self.refresh()

    def __getitem__(self, name: str) -> QAction:
        return self.actions[name]

    def refresh(self) -> None:
        for command in self._commands:
            if command.enabled:
                self.actions[command.name].setEnabled(command.enabled())
            if command.checked:
                self.actions[command.name].setChecked(command.checked())

    def _state_changed(self) -> None:
        if not self._store.history.in_gesture or self._store.results.fit is None:
            self.refresh()
        elif not self._later.isActive():
            self._later.start()

    def _menu_for(self, path: str, group: int) -> QMenu:
        if path not in self._menus:
            parent, title = path.rsplit("/", 1)
            self._menus[path] = self._menu_for(parent, group).addMenu(title)
        if self._groups.get(path, group) != group:
            self._menus[path].addSeparator()
        self._groups[path] = group
        return self._menus[path]

    def _action(self, command: Command, parent: QMainWindow | QMenu) -> QAction:
        action = having(
            QAction(command.text, parent), objectName=command.name, checkable=command.checked is not None
        )
        keys = [
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            for key in command.shortcuts
        ]
        action.setShortcuts(list({key.toString(): key for group in keys for key in group}.values()))
        hint = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tooltip((command.tip or action.iconText()) + (f" ({hint})" if hint else "")))
        if command.icon:
            set_icon(action, command.icon, self._store)
            action.setIconVisibleInMenu(command.checked is None)
        if command.items:
            menu, items = QMenu(parent), command.items
            menu.aboutToShow.connect(lambda: self._fill(menu, items()))
            action.setMenu(menu)
        else:
            action.triggered.connect(lambda: self._run(command))
        return action

    def _fill(self, menu: QMenu, commands: Iterable[Command]) -> None:
        menu.clear()
        group = None
        for command in commands:
            if group not in (None, command.group):
                menu.addSeparator()
            group = command.group
            action = self._action(command, menu)
            action.setEnabled(command.enabled() if command.enabled else True)
            action.setChecked(command.checked() if command.checked else False)
            menu.addAction(action)

    def _run(self, command: Command) -> None:
        try:
            command.run()
        except UserError as error:
            self._store.report(error)
        self.refresh()
