"""Opening, importing, reloading and saving."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QPushButton

from linexplorer.analysis.provenance import Provenance
from linexplorer.analysis.samples import samples
from linexplorer.analysis.sources import project_of
from linexplorer.data.read_options import ReadOptions
from linexplorer.feedback import UserError
from linexplorer.ui.commands.command import Command
from linexplorer.ui.dialogs.paths import ask_open_path
from linexplorer.ui.rereading import read_again
from linexplorer.ui.source_watch import SourceWatch
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import menu_text

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

_Key = QKeySequence.StandardKey
TABLE_PATTERNS = "*.csv *.tsv *.txt *.dat *.data *.gz *.xlsx *.xls *.xlsm *.xlsb *.ods *.parquet"
TABLES = f"Tables ({TABLE_PATTERNS});;All files (*)"
OPENABLE = f"Tables and projects ({TABLE_PATTERNS} *.linex);;All files (*)"


def clipboard_text() -> str:
    text = QGuiApplication.clipboard().text()
    if not text.strip():
        raise UserError("The clipboard holds no cells. Copy some in a spreadsheet first.")
    return text


def paste_as_table(window: "MainWindow") -> None:
    _open(window, Provenance(pasted=clipboard_text()), ReadOptions())


def commands(window: "MainWindow") -> Iterator[Command]:
    yield from _opening(window)
    yield from _rereading(window)
    session = window.session
    yield Command(
        "save",
        "&Save",
        "File",
        10,
        session.save,
        [_Key.Save],
        "content-save-outline",
        "Save the data and the set-up as a project",
    )
    yield Command("save_as", "Save &As…", "File", 10, session.save_as, [_Key.SaveAs, "Ctrl+Shift+S"])
    yield Command("quit", "&Quit", "File", 90, window.close, [_Key.Quit, "Ctrl+Q"])


def _opening(window: "MainWindow") -> Iterator[Command]:
    session = window.session

    def choose_file() -> None:
        if path := ask_open_path(window, "Open", OPENABLE):
            session.open(str(path))

    def import_file(path: str) -> None:
        source = Provenance(path)
        _ask_options(window, source, partial(_open, window, source))

    def choose_import() -> None:
        if path := ask_open_path(window, "Import", TABLES):
            import_file(str(path))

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

    _offer_on_refusal(window, import_file)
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
    yield Command("import", "Open &with Options…", "File", 0, choose_import, ["Ctrl+Shift+O"])
    yield Command(
        "paste_table", "&New from Clipboard", "File", 0, partial(paste_as_table, window), ["Ctrl+Shift+V"]
    )


def _rereading(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    def source() -> Provenance:
        return Provenance.of(store.project.dataset)

    def located() -> Provenance | None:
        """A project opened on another machine may have to be told where its source is."""
        known = source()
        if not known.path or known.stamp_now():
            return known
        path = ask_open_path(window, f"Where is {known.name} now?", TABLES)
        return replace(known, path=str(path)) if path else None

    def reload() -> None:
        if found := located():
            read_again(store, found.asked, "Reload", found)

    def change_options() -> None:
        if found := located():
            _ask_options(window, found, lambda options: read_again(store, options, "Import Options", found))

    def read_sheet(name: str) -> None:
        if name != source().used.sheet and (found := located()):
            read_again(store, ReadOptions(sheet=name), f"Read “{name}”", found)

    def sheet(name: str) -> Command:
        return Command(
            f"sheet {name}",
            menu_text(name),
            run=partial(read_sheet, name),
            checked=lambda: source().used.sheet == name,
        )

    watch = SourceWatch(store, reload)
    window.centre.insertWidget(0, watch)
    watch.check()
    yield Command(
        "reload", "Re&load Source", "File", 5, reload, ["Ctrl+R"], enabled=lambda: bool(source().path)
    )
    yield Command(
        "import_options", "&Import Options…", "File", 5, change_options, enabled=lambda: source().can_be_read
    )
    yield Command(
        "sheets",
        "S&heet",
        "File",
        5,
        items=lambda: map(sheet, source().sheets),
        enabled=lambda: len(source().sheets) > 1,
    )


def _open(window: "MainWindow", source: Provenance, options: ReadOptions) -> None:
    window.session.load(lambda progress: project_of(source.read(options, progress)), source.path)


def _ask_options(window: "MainWindow", source: Provenance, accept: Callable[[ReadOptions], object]) -> None:
    from linexplorer.ui.dialogs.importing import ImportDialog

    ImportDialog(window.store, window, source, accept).open()


def _offer_on_refusal(window: "MainWindow", import_file: Callable[[str], None]) -> None:
    """A button beside the reason, for as long as that is the message."""
    button = having(
        QPushButton("Import Options…"), objectName="import refused", accessibleName="Import options"
    )
    layout, refused = window.message.layout(), [""]
    assert isinstance(layout, QHBoxLayout)
    layout.insertWidget(1, button)
    button.hide()

    def offer(path: str) -> None:
        refused[0] = path
        button.show()

    window.store.complained.connect(button.hide)
    window.session.refused.connect(offer)
    button.clicked.connect(lambda: import_file(refused[0]))
