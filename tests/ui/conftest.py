import pytest
from PySide6.QtCore import QSettings

import linexplorer


@pytest.fixture(autouse=True)
def private_state(tmp_path, monkeypatch):
    """No test sees the user's settings, or another test's."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "state"))


@pytest.fixture
def explore(qtbot):
    """`linexplorer.explore`, returning once the window is active and idle."""
    windows = []

    def open_window(*args, **options):
        window = linexplorer.explore(*args, **options)
        windows.append(window)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.wait_until_idle()
        return window

    yield open_window
    for window in windows:
        window.store.history.setClean()
        window.close()
        window.deleteLater()
