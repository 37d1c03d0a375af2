"""The Validation tab: held-out error against λ, k or the degree, and the rows that are held out."""

from PySide6.QtWidgets import QWidget

from linexplorer.ui.panels.search_form import SearchForm
from linexplorer.ui.panels.split_form import SplitForm
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.figure_pane import FigurePane
from linexplorer.ui.widgets.side_panel import SidePanel, side_by_side


class ValidationTab(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.pane = FigurePane(store, "validation")
        search, sets = SidePanel(13, SearchForm(store)), SidePanel(13, SplitForm(store))
        side_by_side(self, (search, 0), (self.pane, 1), (sets, 0))
