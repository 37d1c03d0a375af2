"""Icons, which arrive once the window is up: loading their fonts would delay the first plot."""

from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction, QGuiApplication, QIcon, QPixmap, Qt
from PySide6.QtWidgets import QAbstractButton

from linexplorer.ui.store import Store


def set_icon(target: QAction | QAbstractButton, name: str, store: Store) -> None:
    """`name` is from Material Design Icons. The icon is painted each time that the theme is announced."""

    def paint() -> None:
        target.setIcon(
            _icon_font().icon(f"mdi6.{name}", color=QGuiApplication.palette().windowText().color())
        )

    # A blank holds the place, so that nothing shifts when the icon comes.
    blank = QPixmap(32, 32)
    blank.fill(Qt.GlobalColor.transparent)
    target.setIcon(QIcon(blank))
    store.theme_changed.connect(paint)


@cache
def _icon_font() -> Any:
    """`qtawesome.icon` would load all twelve of its fonts, and hold up the window for 100 ms."""
    import qtawesome

    folder = Path(qtawesome.__file__).with_name("fonts")
    font, charmap = (next(folder.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, charmap, str(folder)))
