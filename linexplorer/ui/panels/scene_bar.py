"""Above the plot: the scene's caption with its live numbers, and the way to the other scenes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from linexplorer.ui.classroom_actions import can_step, step_scene
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.control_row import small_button
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

_MOST_LINES = 8
_MOST_LETTERS = 2_000


class SceneBar(QWidget):
    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self.store = store
        self._template: str | None = None
        self.caption = having(plain_label(wrap=True), objectName="caption", accessibleName="Caption")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.steps = QWidget()
        self._count = having(
            plain_label(muted=True), objectName="scene number", alignment=Qt.AlignmentFlag.AlignCenter
        )
        self._back = small_button("◀", "Previous scene", "The previous scene", lambda: step_scene(store, -1))
        self._on = small_button("▶", "Next scene", "The next scene", lambda: step_scene(store, 1))
        steps = having(QHBoxLayout(self.steps), spacing=6)
        steps.setContentsMargins(0, 0, 0, 0)
        for widget in (self._back, self._count, self._on):
            steps.addWidget(widget)
        self.row = having(QHBoxLayout(self), spacing=12)
        self.row.setContentsMargins(10, 5, 8, 5)
        self.row.addWidget(self.caption, 1)
        self.row.addWidget(self.steps)
        store.opened.connect(self._forget)
        store.project_changed.connect(self._refresh)
        store.results_changed.connect(self._fill_in)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_caption()

    def fit_caption(self, least: int = 0) -> None:
        label = self.caption
        label.setMinimumHeight(0)  # which would count in the next line
        most = _MOST_LINES * label.fontMetrics().lineSpacing()
        label.setFixedHeight(min(most, max(least, label.heightForWidth(label.width()))))

    def _forget(self) -> None:
        self._template = None

    def _refresh(self) -> None:
        project, template = self.store.project, self.store.document.caption
        self.setVisible(bool(template) or len(project.scenes) > 1)
        self.steps.setVisible(len(project.scenes) > 1)
        self._count.setText(f"{project.current + 1} / {len(project.scenes)}")
        self._back.setEnabled(can_step(self.store, -1))
        self._on.setEnabled(can_step(self.store, 1))
        if template != self._template:
            self._template = template
            self._await_numbers()
            self.fit_caption()

    def _await_numbers(self) -> None:
        self.store.errands.withdraw("caption")
        text = self.store.document.caption
        if text:
            from linexplorer.analysis.captions import fill_in

            text = fill_in(text, lambda _: "…")
        self.caption.setText(text[:_MOST_LETTERS])

    def _fill_in(self) -> None:
        store, results = self.store, self.store.results
        if not store.document.caption or results.document.caption != store.document.caption:
            return
        if store.picture.dataset is not store.project.dataset or not (results.fit or results.failure):
            self._await_numbers()
            return
        from linexplorer.analysis.captions import filled_caption

        store.errands.submit(
            "caption",
            "",
            lambda cache, progress: filled_caption(results, cache, progress),
            self._show,
            store.report,
            False,
        )

    def _show(self, text: str) -> None:
        self.caption.setText(text[:_MOST_LETTERS])
        # Within a scene it only grows, or the plot would shake as the numbers change their lengths.
        self.fit_caption(least=self.caption.height())
