"""The rows of controls under the plot for painting, for generated data and for a line of the user's own."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis.document import (
    MOST_GENERATED_CLASSES,
    MOST_GENERATED_ROWS,
    MOST_NOISE_FEATURES,
)
from linexplorer.analysis.geometry import boundary_of
from linexplorer.analysis.your_line import guess_of
from linexplorer.feedback import UserError
from linexplorer.ui.classroom_actions import draw_again
from linexplorer.ui.manipulation import Manipulation
from linexplorer.ui.panels.line_row import LineRow
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.control_row import ControlRow, small_button
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label


class ClassroomBar(QWidget):
    """Each row is built when it first applies, and shown only while it does."""

    def __init__(self, store: Store, manipulation: Manipulation) -> None:
        super().__init__()
        self.store, self._painting = store, False
        self._makers = (
            partial(_BrushRow, store, manipulation),
            partial(_RecipeRow, store),
            partial(LineRow, store),
        )
        self._rows: dict[int, ControlRow] = {}
        self._layout = having(QVBoxLayout(self), spacing=0)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for signal in (store.project_changed, store.results_changed, manipulation.brush_changed):
            signal.connect(self._refresh)
        self._refresh()

    def set_painting(self, painting: bool) -> None:
        self._painting = painting
        self._refresh()

    def _refresh(self) -> None:
        document, results = self.store.document, self.store.results
        display = document.display
        has_line = (
            display.hide_fit
            or guess_of(document, results.table)
            or (display.geometry and boundary_of(results))
        )
        for place, applies in enumerate((self._painting, document.recipe, has_line)):
            if applies and place not in self._rows:
                self._rows[place] = self._makers[place]()
                self._layout.addWidget(self._rows[place])
            if applies:
                self._rows[place].refresh()
                self._rows[place].arrange()
            if place in self._rows:
                self._rows[place].setVisible(bool(applies))


class _BrushRow(ControlRow):
    def __init__(self, store: Store, manipulation: Manipulation) -> None:
        self.manipulation = manipulation
        super().__init__(store)

    def build(self) -> None:
        self._chooser = having(
            Chooser("Paint class"), toolTip="The class of new points. C takes the next one."
        )
        self._chooser.chosen.connect(self.manipulation.choose_brush)
        self._group = self.add("Paint class", self._chooser)
        self.add("", plain_label("Click or drag to add points. Right-click removes one.", muted=True))

    def refresh(self) -> None:
        classes = self.manipulation.classes()
        self._group.setVisible(bool(classes))
        self._chooser.show_choice([(label, label) for label in classes], self.manipulation.brush)


class _RecipeRow(ControlRow):
    def build(self) -> None:
        self._boxes: dict[str, tuple[QDoubleSpinBox, QWidget]] = {}
        for field, label, least, most, tip in (
            ("rows", "Rows", 2, MOST_GENERATED_ROWS, "How many rows are drawn."),
            ("noise", "Noise", 0, 100, "How widely the points scatter."),
            ("classes", "Classes", 2, MOST_GENERATED_CLASSES, "How many blobs there are."),
            (
                "noise_features",
                "Noise features",
                0,
                MOST_NOISE_FEATURES,
                "More predictors, of no use at all.",
            ),
            ("seed", "Seed", 0, 2**31 - 1, "The same seed always gives the same rows."),
        ):
            box = having(
                QDoubleSpinBox(),
                decimals=2 * (field == "noise"),
                singleStep={"rows": 10, "noise": 0.25}.get(field, 1),
                minimum=least,
                maximum=most,
                objectName=label,
                accessibleName=label,
                toolTip=tip,
                keyboardTracking=False,
                minimumWidth=40,
            )
            box.valueChanged.connect(partial(self._change, field, label))
            self._boxes[field] = box, self.add(label, box)
        tip = "New rows from the next seed. The earlier fits stay, faintly. (D)"
        self.add_at_end(small_button("Draw again", "Draw again", tip, partial(draw_again, self.store)))

    def refresh(self) -> None:
        recipe = self.store.document.recipe
        if recipe is None:
            return
        for field, (box, _) in self._boxes.items():
            if box.value() != (value := getattr(recipe, field)):
                with QSignalBlocker(box):
                    box.setValue(value)
            box.setFixedWidth(
                self.fontMetrics().horizontalAdvance("8" * max(2, len(box.cleanText())) + "8") + 24
            )
        self._boxes["classes"][1].setVisible(recipe.kind == "blobs")

    def _change(self, field: str, label: str, value: float) -> None:
        from linexplorer.analysis.draws import redraw

        changes = {field: value if field == "noise" else int(value), "earlier": 0}
        try:
            self.store.change_project(f"Change {label}", redraw(self.store.project, **changes))
        except UserError as error:
            self.store.report(error)
        self.refresh()
