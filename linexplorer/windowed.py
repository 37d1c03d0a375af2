"""`linexplorer-gui`, which on Windows has no console to print a refusal to."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout

from linexplorer import cli


def main() -> int:
    if sys.stdout is not None and sys.stderr is not None:
        return cli.main()
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            status = cli.main()
        except SystemExit as stop:  # from argparse
            status = int(stop.code or 0)
    if status and printed.getvalue():
        _show(printed.getvalue().strip().splitlines()[-1].removeprefix("linexplorer: "))
    return status


def _show(message: str) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    from linexplorer.ui.application import create_application

    if QApplication.instance() is None:
        create_application()
    box = QMessageBox(QMessageBox.Icon.Warning, "linexplorer", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
