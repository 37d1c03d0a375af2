"""A row of labelled controls under the plot, which wraps, and grows with the type when presenting."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QToolButton,
    QWidget,
)

from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label, tooltip

_MARGIN, _LEADING = 8, 4


def small_button(text: str, name: str, tip: str, press: Callable[[], object]) -> QToolButton:
    """A click leaves the focus on the plot, so that Space still steps a presentation."""
    button = having(
        QToolButton(),
        text=text,
        objectName=name,
        accessibleName=name,
        toolTip=tooltip(tip),
        focusPolicy=Qt.FocusPolicy.TabFocus,
    )
    button.clicked.connect(lambda: press())
    return button


class ControlRow(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._groups: list[QWidget] = []
        self._end: QWidget | None = None
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.FontChange:
            self.refresh()
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self.arrange()
        return handled

    def arrange(self) -> None:
        """Like words in a paragraph. Qt has no layout that wraps."""
        sizes = {group: group.sizeHint() for group in self._groups if not group.isHidden()}
        line = max((size.height() for size in sizes.values()), default=0)
        x, y, right = _MARGIN, _LEADING, self.width() - _MARGIN
        for group, size in sizes.items():
            if x > _MARGIN and x + size.width() > right:
                x, y = _MARGIN, y + line + _LEADING
            if group is self._end:
                x = max(x, right - size.width())
            group.setGeometry(x, y, size.width(), line)
            x += size.width() + self.fontMetrics().height() // 2
        self.setFixedHeight(y + line)

    def add_at_end(self, *widgets: QWidget) -> None:
        """The last controls, which keep to the right."""
        self._end = self.add("", *widgets)

    def add(self, label: str, *widgets: QWidget) -> QWidget:
        """Controls that show and hide together, after their label."""
        group = QWidget(self)
        layout = having(QHBoxLayout(group), spacing=4)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (*([plain_label(label)] if label else []), *widgets):
            layout.addWidget(widget)
        self._groups.append(group)
        return group
