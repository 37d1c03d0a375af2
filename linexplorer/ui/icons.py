"""Icons, which arrive once the window is up: loading their fonts would delay the first plot."""

from PySide6.QtGui import QAction, QGuiApplication, QIcon, QPixmap, Qt
from PySide6.QtWidgets import QAbstractButton

from linexplorer.ui.store import Store


def set_icon(target: QAction | QAbstractButton, name: str, store: Store) -> None:
    """`name` is from Material Design Icons. The icon is painted each time that the theme is announced."""

    def paint() -> None:
        import qtawesome

        target.setIcon(qtawesome.icon(f"mdi6.{name}", color=QGuiApplication.palette().windowText().color()))

    # A blank holds the place, so that nothing shifts when the icon comes.
    blank = QPixmap(32, 32)
    blank.fill(Qt.GlobalColor.transparent)
    target.setIcon(QIcon(blank))
    store.theme_changed.connect(paint)
