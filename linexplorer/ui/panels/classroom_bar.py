"""The rows of controls under the plot for painting, for generated data and for a line of the user's own."""

import math
import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis import edits
from linexplorer.analysis.document import (
    MOST_GENERATED_CLASSES,
    MOST_GENERATED_ROWS,
    MOST_NOISE_FEATURES,
    Document,
)
from linexplorer.analysis.geometry import boundary_of, probe_of, set_probe
from linexplorer.analysis.your_line import guess_of, set_guess
from linexplorer.feedback import UserError
from linexplorer.ui.manipulation import Manipulation
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.number_slider import typed_number
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label, tooltip


def switch_fit(store: Store) -> None:
    hidden = store.document.display.hide_fit
    store.edit(f"{'Reveal' if hidden else 'Hide'} the Fit", partial(edits.set_display, hide_fit=not hidden))


def remove_your_line(store: Store) -> None:
    store.edit(
        "Remove Your Line", lambda document: edits.set_display(replace(document, guess=None), hide_fit=False)
    )


def draw_again(store: Store) -> None:
    from linexplorer.analysis import draws

    store.change_project("Draw Again", draws.draw_again(store.project))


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


class ClassroomBar(QWidget):
    """Each row is built when it first applies, and shown only while it does."""

    def __init__(self, store: Store, manipulation: Manipulation) -> None:
        super().__init__()
        self.store, self._manipulation, self._painting = store, manipulation, False
        self._rows: dict[type[_Row], _Row] = {}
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
        document = self.store.document
        has_line = guess_of(document, self.store.table) or (
            document.display.geometry and boundary_of(self.store.results)
        )
        for kind, applies in (
            (_BrushRow, self._painting),
            (_RecipeRow, document.recipe),
            (_LineRow, has_line),
        ):
            if applies and kind not in self._rows:
                self._rows[kind] = kind(self.store, self._manipulation)
                self._layout.addWidget(self._rows[kind])
            if applies:
                self._rows[kind].refresh()
            if kind in self._rows:
                self._rows[kind].setVisible(bool(applies))


class _Row(QWidget):
    def __init__(self, store: Store, manipulation: Manipulation) -> None:
        super().__init__()
        self.store, self.manipulation = store, manipulation
        self.row = having(QHBoxLayout(self), spacing=6)
        self.row.setContentsMargins(8, 4, 8, 0)
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def add(self, label: str, *widgets: QWidget) -> QWidget:
        """Controls that show and hide together, after their label."""
        group = QWidget()
        layout = having(QHBoxLayout(group), spacing=4)
        layout.setContentsMargins(0, 0, 4, 0)
        for widget in (*([plain_label(label)] if label else []), *widgets):
            layout.addWidget(widget)
        self.row.addWidget(group)
        return group


class _BrushRow(_Row):
    def build(self) -> None:
        self._chooser = having(
            Chooser("Paint class"), toolTip="The class of new points. C takes the next one."
        )
        self._chooser.chosen.connect(self.manipulation.choose_brush)
        self._group = self.add("Paint class", self._chooser)
        self.row.addWidget(
            plain_label("Click or drag to add points. Right-click removes one.", muted=True), 1
        )

    def refresh(self) -> None:
        classes = self.manipulation.classes()
        self._group.setVisible(bool(classes))
        self._chooser.show_choice([(label, label) for label in classes], self.manipulation.brush)


class _RecipeRow(_Row):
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
        self.row.addStretch()
        tip = "New rows from the next seed. The earlier fits stay, faintly. (D)"
        self.row.addWidget(small_button("Draw again", "Draw again", tip, partial(draw_again, self.store)))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.refresh()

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


class _LineRow(_Row):
    """b and w of the user's line or, under Geometry, of the fit: changing those starts a line of their own."""

    def build(self) -> None:
        store = self.store
        self._boxes = [
            self._box(place, name) for place, name in enumerate(("b", "w1", "w2", "Point X", "Point Y"))
        ]
        b, w1, w2, x, y = self._boxes
        self.add("b", b, small_button(" ± ", "Flip b", "Flip the sign of b.", partial(self._flip, -1, 1)))
        self.add(
            "w", w1, w2, small_button(" ± ", "Flip w", "Flip the signs of w.", partial(self._flip, 1, -1))
        )
        self._probe = self.add("Point", x, y)
        self.row.addStretch()
        self._reveal = small_button("", "Reveal", "Show or hide the fit. (H)", partial(switch_fit, store))
        self._remove = small_button(
            "Remove", "Remove your line", "Back to the fit alone.", partial(remove_your_line, store)
        )
        self.row.addWidget(self._reveal)
        self.row.addWidget(self._remove)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.refresh()

    def refresh(self) -> None:
        document, results = self.store.document, self.store.results
        is_yours = guess_of(document, self.store.table) is not None
        values = dict(enumerate(self._coefficients()))
        has_probe = document.display.geometry and boundary_of(results) is not None
        values |= enumerate(probe_of(results), 3) if has_probe else ()
        for place, box in enumerate(self._boxes):
            box.setVisible(place in values)
            box.setFixedWidth(
                self.fontMetrics().horizontalAdvance("-8.888e-88" if place < 3 else "888888") + 8
            )
            if place in values and not box.isModified():
                box.setText(f"{values[place]:.{4 if abs(values[place]) < 1e3 else 7}g}")
                box.setCursorPosition(0)
        self._probe.setVisible(has_probe)
        self._reveal.setText("Reveal the best" if document.display.hide_fit else "Hide the best")
        self._reveal.setVisible(is_yours and results.rows.shown.count > 1)
        self._remove.setVisible(is_yours)

    def _coefficients(self) -> list[float]:
        if guess := guess_of(self.store.document, self.store.table):
            return [guess.intercept, *guess.weights]
        boundary = boundary_of(self.store.results)
        return [boundary.b, *boundary.w] if boundary else []

    def _box(self, place: int, name: str) -> QLineEdit:
        box = having(QLineEdit(), objectName=name, accessibleName=name, alignment=Qt.AlignmentFlag.AlignRight)
        box.setToolTip("A number, a fraction such as 1/2, or a root such as sqrt(3).")
        box.editingFinished.connect(partial(self._typed, place))
        return box

    def _typed(self, place: int) -> None:
        box = self._boxes[place]
        if not box.isModified():
            return
        box.setModified(False)

        def change(document: Document) -> Document:
            value = _number(box.text())
            if not abs(value) < 1e100:
                raise UserError(
                    f"{box.accessibleName()} is a number such as −1.5, 1/2 or sqrt(3), not “{box.text()}”."
                )
            if place >= 3:
                x, y = probe_of(self.store.results)
                return set_probe(document, (value, y) if place == 3 else (x, value))
            b, *w = (value if at == place else old for at, old in enumerate(self._coefficients()))
            return set_guess(document, b, tuple(w))

        if self._coefficients():
            self.store.edit(f"Change {box.accessibleName()}", change)
        self.refresh()

    def _flip(self, b_sign: int, w_sign: int) -> None:
        b, *w = self._coefficients()
        self.store.edit(
            "Flip a Sign", lambda document: set_guess(document, b_sign * b, tuple(w_sign * x for x in w))
        )


def _number(text: str) -> float:
    root = re.fullmatch(r"\s*([-−]?)\s*(?:√|sqrt)\s*\(?([^()]+)\)?\s*", text)
    if root is None:
        return typed_number(text)
    square = typed_number(root[2])
    return (-1 if root[1] else 1) * math.sqrt(square) if square >= 0 else math.nan
