"""Notices, each with its details folded away and its remedy one click off."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from linexplorer.analysis.provenance import Provenance
from linexplorer.analysis.results import EditNotice
from linexplorer.data.read_options import ReadNotice
from linexplorer.feedback import Notice
from linexplorer.ui.rereading import read_again
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import menu_text, plain_label

NOTICE_STYLE = (
    "#notice { background: rgba(230, 159, 0, 36); border-left: 3px solid #e69f00; border-radius: 2px; }"
)
_MOST_SHOWN = 12


class NoticeList(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        having(self, objectName="notices")
        self.store = store
        self.notices: Sequence[Notice] = ()
        self._cards: list[QWidget] = []
        self._layout = having(QVBoxLayout(self), spacing=4)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setStyleSheet(NOTICE_STYLE)

    def show_notices(self, notices: Sequence[Notice]) -> None:
        unchanged, self.notices = notices == self.notices, notices
        if unchanged:
            return
        for card in self._cards:
            card.hide()
            card.deleteLater()
        shown = list(notices[:_MOST_SHOWN])
        if rest := notices[_MOST_SHOWN:]:
            shown.append(
                Notice("more", f"{len(rest):,} more notices.", tuple(notice.message for notice in rest))
            )
        self._cards = [self._card(place, notice) for place, notice in enumerate(shown)]
        for card in self._cards:
            self._layout.addWidget(card)

    def _card(self, place: int, notice: Notice) -> QWidget:
        card = having(QFrame(), objectName="notice")
        layout = having(QVBoxLayout(card), spacing=4)
        layout.setContentsMargins(8, 5, 5, 5)
        message = plain_label(notice.message, wrap=True)
        message.setMinimumWidth(60)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout.addWidget(message)
        buttons = QHBoxLayout()
        layout.addLayout(buttons)
        if notice.remedy and self._can_apply(notice):
            remedy = having(
                QPushButton(menu_text(notice.remedy)),
                accessibleName=notice.remedy,
                objectName=f"remedy {notice.code}",
            )
            remedy.setMinimumWidth(60)
            remedy.clicked.connect(lambda: self._apply(self.notices[place]))
            buttons.addWidget(remedy)
        if notice.details:
            details = having(
                QPlainTextEdit(),
                readOnly=True,
                maximumHeight=120,
                accessibleName="Details",
                tabChangesFocus=True,
            )
            details.setPlainText("\n".join(notice.details))
            details.hide()
            toggle = having(QPushButton("Details"), checkable=True, accessibleName="Show details")
            toggle.toggled.connect(details.setVisible)
            buttons.addWidget(toggle)
            layout.addWidget(details)
        buttons.addStretch()
        return card

    def _can_apply(self, notice: Notice) -> bool:
        """A switch reads the source again, and a sample has none."""
        return not isinstance(notice, ReadNotice) or Provenance.of(self.store.project.dataset).can_be_read

    def _apply(self, notice: Notice) -> None:
        if isinstance(notice, EditNotice) and notice.edit:
            self.store.edit(notice.remedy, notice.edit)
        elif isinstance(notice, ReadNotice) and notice.switch is not None:
            read_again(self.store, notice.switch, notice.remedy)
