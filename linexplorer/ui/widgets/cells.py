"""Table cells, painted with one call each: asking a Python model for seven roles would cost a drag its frames."""

from abc import abstractmethod
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionButton, QStyleOptionViewItem

from linexplorer.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
PADDING = 6
HEADER_STYLE = (
    f"QHeaderView::section {{ padding: 2px {PADDING - 1}px; background: palette(window); border: 0;"
    "border-right: 1px solid palette(mid); border-bottom: 1px solid palette(mid) }"
    "QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-position: top center; width: 9px; height: 7px }"
)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_Role = QPalette.ColorRole


class Cell(NamedTuple):
    text: str = ""
    exact: str | None = None
    """What is copied or edited, where that is not the text."""
    number: bool = False
    tip: str = ""
    strong: bool = False
    muted: bool = False
    tinted: bool = False
    selected: bool = False
    ticked: bool | None = None

    @property
    def full_text(self) -> str:
        return self.text if self.exact is None else self.exact


class CellModel(QAbstractTableModel):
    @abstractmethod
    def cell(self, row: int, column: int) -> Cell: ...

    @abstractmethod
    def heading(self, column: int) -> Cell: ...

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return _in_role(self.cell(index.row(), index.column()), role) if index.isValid() else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if (
            orientation == Qt.Orientation.Horizontal
            and role in _HEADER_ROLES
            and 0 <= section < self.columnCount()
        ):
            return _in_role(self.heading(section), role)
        return None


_HEADER_ROLES = {Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.TextAlignmentRole}


def _in_role(cell: Cell, role: int) -> Any:
    match role:
        case Qt.ItemDataRole.DisplayRole:
            return cell.text
        case Qt.ItemDataRole.EditRole:
            return cell.full_text
        case Qt.ItemDataRole.ToolTipRole:
            return tooltip(cell.tip or (cell.text if len(cell.text) > 14 else "")) or None
        case Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if cell.number else LEFT
        case Qt.ItemDataRole.CheckStateRole if cell.ticked is not None:
            return Qt.CheckState.Checked if cell.ticked else Qt.CheckState.Unchecked
    return None


class CellDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        assert isinstance(model, CellModel)
        cell = model.cell(index.row(), index.column())
        rect, palette, state = option.rect, option.palette, option.state
        ink = _Role.PlaceholderText if cell.muted else _Role.Text
        if cell.selected or state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, palette.color(QPalette.ColorGroup.Active, _Role.Highlight))
            ink = _Role.HighlightedText
        elif cell.tinted:
            painter.fillRect(rect, palette.color(_Role.AlternateBase))
        painter.setPen(palette.color(ink))
        if state & QStyle.StateFlag.State_HasFocus:
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        if cell.ticked is not None:
            self._paint_box(painter, option, cell.ticked)
            return
        font = option.font
        if cell.strong:
            font = QFont(font)
            font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        rect = rect.adjusted(PADDING, 0, -PADDING, 0)
        text = painter.fontMetrics().elidedText(
            cell.text[:200].replace("\n", " "), Qt.TextElideMode.ElideRight, rect.width()
        )
        painter.drawText(rect, RIGHT if cell.number else LEFT, text)

    def editorEvent(self, *_: Any) -> bool:
        return False  # the view toggles a box itself, for a click anywhere in its cell

    def _paint_box(self, painter: QPainter, option: QStyleOptionViewItem, ticked: bool) -> None:
        box = QStyleOptionButton()
        box.palette = option.palette
        box.rect = option.rect.adjusted(0, 0, 14 - option.rect.width(), 14 - option.rect.height())
        box.rect.moveCenter(option.rect.center())
        box.state = QStyle.StateFlag.State_Enabled | (
            QStyle.StateFlag.State_On if ticked else QStyle.StateFlag.State_Off
        )
        option.widget.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter)
