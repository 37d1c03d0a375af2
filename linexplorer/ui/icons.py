"""Icons, set once the window is up: loading their fonts would delay the first plot."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QGuiApplication, QIcon, QPixmap, Qt
from PySide6.QtWidgets import QAbstractButton

from linexplorer.ui.store import Store

_DELAY_MS = 50


def set_icon(target: QAction | QAbstractButton, name: str, store: Store) -> None:
    """`name` is from Material Design Icons. The icon follows the theme."""

    def paint() -> None:
        import qtawesome

        target.setIcon(qtawesome.icon(f"mdi6.{name}", color=QGuiApplication.palette().windowText().color()))

    # A blank holds the place, so that nothing shifts when the icon comes.
    blank = QPixmap(32, 32)
    blank.fill(Qt.GlobalColor.transparent)
    target.setIcon(QIcon(blank))
    timer = QTimer(target, singleShot=True, interval=_DELAY_MS)
    timer.timeout.connect(paint)
    store.theme_changed.connect(timer.start)
    timer.start()
