"""The Help menu."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from linexplorer.ui.commands.command import Command, Shortcut

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow


def commands(window: "MainWindow") -> Iterator[Command]:
    def show(page: str) -> None:
        from linexplorer.ui.dialogs.manual import show_manual

        show_manual(window, page)

    keys: list[Shortcut] = ["F1", QKeySequence.StandardKey.HelpContents]
    yield Command("manual", "&Manual", "Help", 0, partial(show, ""), keys, "help-circle-outline")
    yield Command("shortcuts", "&Shortcuts", "Help", 0, partial(show, "shortcuts"), ["Ctrl+/"])
    yield Command("credits", "Data &Credits", "Help", 10, partial(show, "credits"))
    yield Command("about", "&About linexplorer", "Help", 10, partial(show, "about"))
