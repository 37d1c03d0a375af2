"""The tabs under the plot. Each is imported and built when it is first opened."""

from importlib import import_module

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having

TABS = {
    "Data": "table.data_tab.DataTab",
    "Columns": "panels.columns_tab.ColumnsTab",
    "Coefficients": "panels.coefficients_tab.CoefficientsTab",
    "λ path": "panels.path_tab.PathTab",
    "Validation": "panels.validation_tab.ValidationTab",
    "Diagnostics": "panels.diagnostics_tab.DiagnosticsTab",
    "Compare": "panels.compare_tab.CompareTab",
    "Predict": "panels.predict_tab.PredictTab",
}


class Tabs(QTabWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        having(self, documentMode=True, objectName="tabs", accessibleName="Details")
        self._store = store
        self._pages = {title: QWidget() for title in TABS}
        self._built: dict[str, QWidget] = {}
        self.currentChanged.connect(lambda place: self.tab(list(TABS)[place]))
        for title, page in self._pages.items():
            self.addTab(page, title)

    def tab(self, title: str) -> QWidget:
        if title not in self._built:
            module, name = f"linexplorer.ui.{TABS[title]}".rsplit(".", 1)
            self._built[title] = getattr(import_module(module), name)(self._store)
            layout = QVBoxLayout(self._pages[title])
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(self._built[title])
        return self._built[title]

    def open_tab(self, title: str) -> QWidget:
        self.setCurrentIndex(list(TABS).index(title))
        return self.tab(title)
