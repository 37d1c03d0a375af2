"""A line above the plot that says when the source file has changed on disk."""

from collections.abc import Callable

from PySide6.QtCore import QFileSystemWatcher
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QToolButton

from linexplorer.analysis.provenance import Provenance
from linexplorer.ui.panels.notices import NOTICE_STYLE
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label


class SourceWatch(QFrame):
    def __init__(self, store: Store, reload: Callable[[], object]) -> None:
        super().__init__()
        having(self, objectName="notice", accessibleName="The source has changed", styleSheet=NOTICE_STYLE)
        self._store = store
        self._dismissed: Provenance | None = None
        self._watcher = QFileSystemWatcher(self)
        self.label = plain_label(wrap=True)
        button = having(QPushButton("Reload"), objectName="reload changed", accessibleName="Reload")
        dismiss = having(QToolButton(), text="✕", autoRaise=True, accessibleName="Dismiss")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 3, 4, 3)
        layout.addWidget(self.label, 1)
        layout.addWidget(button)
        layout.addWidget(dismiss)
        self.hide()
        button.clicked.connect(lambda: reload())
        dismiss.clicked.connect(self._dismiss)
        store.opened.connect(self.check)
        self._watcher.fileChanged.connect(self.check)
        # A network drive sends no word of changes, so look again whenever the user comes back.
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self.check)

    def check(self) -> None:
        source = Provenance.of(self._store.project.dataset)
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        if source.stamp_now():
            self._watcher.addPath(source.path)  # afresh, as an editor saves by replacing the file
        self.label.setText(f"“{source.name}” has changed on disk since it was read.")
        self.setVisible(source.has_changed() and source != self._dismissed)

    def _dismiss(self) -> None:
        self._dismissed = Provenance.of(self._store.project.dataset)
        self.hide()
