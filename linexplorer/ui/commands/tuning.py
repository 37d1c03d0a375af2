"""Choosing λ."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from linexplorer.ui.commands.command import Command

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow


def commands(window: "MainWindow") -> Iterator[Command]:
    yield from ()
