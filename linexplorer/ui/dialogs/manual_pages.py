"""The manual's pages as Markdown: those that are written, and those that are made from the app itself."""

import platform
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

import linexplorer
from linexplorer.analysis.samples import samples
from linexplorer.export.markup import markdown

_RARE_KEY = re.compile(r"F1[3-9]|F2\d|New|Open|Save|Close|Exit|Undo|Redo|Cut|Copy|Paste|Find|Help|Zoom .+")
_MOUSE = (
    ("Select a point", "Click it"),
    ("Add to the selection", "Shift and click or drag"),
    ("Switch points in or out of the selection", "{Ctrl} and click or drag"),
    ("Pan", "Drag with the Pan tool, or with the middle button"),
    ("Zoom about the pointer", "Scroll"),
    ("Show all the points", "Double-click"),
    ("Move a handle or a marker line", "Drag it"),
    ("Move a point", "Drag it with the Move tool"),
    ("Add points", "Click or drag with the Paint tool"),
    ("Remove a point", "Right-click it with the Move or Paint tool"),
    ("Pan from the keyboard", "Arrow keys"),
    ("Zoom from the keyboard", "+ and −"),
    ("Give up a box or a lasso", "Esc"),
)
_PRESENTING = (
    ("Next scene", "Right, Down, Page Down or Space"),
    ("Previous scene", "Left, Up, Page Up or Backspace"),
    ("Larger or smaller type", "+ and −"),
    ("Hide or reveal the fit", "Full stop"),
    ("Leave", "Esc"),
)


@dataclass(frozen=True)
class Page:
    name: str
    """Its path from the manual's folder, as links give it."""
    text: str

    @property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", self.text, re.MULTILINE)
        return heading[1].replace("`", "") if heading else self.name


def manual_folder() -> Path:
    """A wheel holds a copy of the pages. A checkout has them beside the package."""
    package = Path(linexplorer.__file__).parent
    return package / "manual" if (package / "manual").is_dir() else package.parent


def written_pages() -> list[Page]:
    """The README, the pages in the order of its table, and any others."""
    folder = manual_folder()
    table = re.findall(r"^\|.*", (folder / "README.md").read_text("utf-8"), re.MULTILINE)
    listed = re.findall(r"\]\(([^)#]+)", "".join(table))
    found = [path.relative_to(folder).as_posix() for path in sorted(folder.glob("docs/**/*.md"))]
    names = dict.fromkeys(["README.md", *(name for name in listed if name in found), *found, "CHANGELOG.md"])
    return [Page(name, (folder / name).read_text("utf-8")) for name in names if (folder / name).is_file()]


def shortcuts_page(bar: QMenuBar) -> Page:
    control = QKeySequence("Ctrl+A").toString(QKeySequence.SequenceFormat.NativeText)[:-1].rstrip("+")
    sections = {"On a plot": [(what, how.format(Ctrl=control)) for what, how in _MOUSE]}
    sections |= {f"{action.iconText()} menu": list(_keys(action)) for action in bar.actions()}
    sections["While presenting"] = list(_PRESENTING)
    tables = (f"## {title}\n\n{_table(('To', 'Use'), rows)}" for title, rows in sections.items() if rows)
    return Page("shortcuts", "\n\n".join(["# Shortcuts", *tables]))


def credits_page() -> Page:
    rows = [
        (f"{sample.title} (sample:{name})", sample.credit, sample.terms) for name, sample in samples().items()
    ]
    return Page("credits", f"# Data credits\n\n{_table(('Sample', 'Source', 'Terms'), rows)}")


def about_page() -> Page:
    return Page(
        "about",
        f"# About linexplorer\n\n**Version {linexplorer.__version__}**\n\n{linexplorer.__doc__}\n\n"
        f"Running on Python {platform.python_version()} and Qt {qVersion()}, on {platform.system()}. "
        "Qt and PySide6 are used under the GNU Lesser General Public License, version 3. "
        "The icons are Material Design Icons, under the Apache License 2.0. "
        "The samples have [credits of their own](credits).\n\n"
        f"## {(manual_folder() / 'LICENSE').read_text('utf-8')}",
    )


def _keys(opener: QAction, prefix: str = "") -> Iterator[tuple[str, str]]:
    menu = opener.menu()
    for action in menu.actions() if isinstance(menu, QMenu) else ():
        # Qt lists keys that few keyboards have too, such as Undo and F14.
        keys = [key for key in action.shortcuts() if not _RARE_KEY.fullmatch(key.toString())]
        if keys:
            names = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys)
            yield prefix + action.iconText(), " or ".join(names)
        yield from _keys(action, f"{prefix}{action.iconText()} › ")


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *(tuple(map(markdown, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
