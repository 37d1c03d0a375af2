"""What is remembered from one run to the next."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def preferences() -> QSettings:
    # Named here, since `explore` may run inside somebody else's application.
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "linexplorer", "linexplorer")


def state_folder() -> Path:
    """For the log and for recovery files."""
    folder = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "linexplorer"
    )
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder
