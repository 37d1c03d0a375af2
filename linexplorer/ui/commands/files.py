"""Opening tables and samples."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from linexplorer.analysis.samples import samples
from linexplorer.ui.commands.command import Command
from linexplorer.ui.dialogs.paths import ask_open_path
from linexplorer.ui.widgets.text import menu_text

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

_Key = QKeySequence.StandardKey
TABLE_PATTERNS = "*.csv *.tsv *.txt *.dat *.data *.gz *.xlsx *.xls *.xlsm *.ods *.parquet"
OPENABLE = f"Tables and projects ({TABLE_PATTERNS} *.linex);;All files (*)"


def commands(window: "MainWindow") -> Iterator[Command]:
    session = window.session

    def choose_file() -> None:
        if path := ask_open_path(window, "Open", OPENABLE):
            session.open(str(path))

    def recent() -> Iterator[Command]:
        for path in session.recent_files():
            yield Command(
                path, menu_text(f"{Path(path).name}   ({Path(path).parent})"), run=partial(session.open, path)
            )

    def bundled() -> Iterator[Command]:
        for name, sample in samples().items():
            yield Command(
                f"sample:{name}", menu_text(sample.title), run=partial(session.open, f"sample:{name}")
            )

    yield Command(
        "open",
        "&Open…",
        "File",
        0,
        choose_file,
        [_Key.Open],
        "folder-open-outline",
        "Open a table or a project",
    )
    yield Command(
        "recent", "Open &Recent", "File", 0, items=recent, enabled=lambda: bool(session.recent_files())
    )
    yield Command("samples", "Open Sa&mple", "File", 0, items=bundled)
    yield Command("quit", "&Quit", "File", 90, window.close, [_Key.Quit, "Ctrl+Q"])
