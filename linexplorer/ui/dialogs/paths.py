"""Asking for a file or a folder, starting where the user last was."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from linexplorer.export.destinations import KINDS
from linexplorer.ui.preferences import preferences
from linexplorer.ui.widgets.text import tooltip


def ask_open_path(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0])


def ask_save_path(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """`name` is the suggestion. A name typed without a suffix gets that of the chosen kind."""
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(Path(_last_folder(), name)), kinds)
    suffixes = re.findall(r"\*(\.\w+)", kind) or [Path(name).suffix]
    if chosen and Path(chosen).suffix.lower() not in re.findall(r"\*(\.\w+)", kinds.lower()):
        chosen += suffixes[0]
        # The dialog asked about another name than the one that will be written.
        question = f"“{Path(chosen).name}” exists already. Replace it?"
        if (
            Path(chosen).exists()
            and QMessageBox.question(parent, title, tooltip(question)) != QMessageBox.StandardButton.Yes
        ):
            return None
    return _remembered(chosen)


def ask_export_path(parent: QWidget, title: str, export: str, stem: str, suffix: str = "") -> Path | None:
    """For one of the exports in `KINDS`, offering `suffix` first."""
    kinds = sorted(KINDS[export].items(), key=lambda kind: kind[0] != suffix)
    filters = ";;".join(f"{name} (*{ending})" for ending, name in kinds)
    # Suggested without a suffix, so that the kind which is chosen decides it.
    return ask_save_path(parent, title, stem, filters)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, _last_folder()))


def _last_folder() -> str:
    return str(preferences().value("folder", ""))


def _remembered(chosen: str) -> Path | None:
    if not chosen:
        return None
    preferences().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)
