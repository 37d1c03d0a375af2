"""The controls of a line of the user's own, of the geometry, and of a hidden fit."""

import math
import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QLineEdit,
)

from linexplorer.analysis.document import (
    Document,
)
from linexplorer.analysis.geometry import boundary_of, probe_of, set_probe
from linexplorer.analysis.your_line import guess_of, set_guess
from linexplorer.feedback import UserError
from linexplorer.ui.classroom_actions import remove_your_line, switch_fit
from linexplorer.ui.widgets.control_row import ControlRow, small_button
from linexplorer.ui.widgets.number_slider import typed_number
from linexplorer.ui.widgets.properties import having


class LineRow(ControlRow):
    """b and w of the user's line or, under Geometry, of the fit: changing those starts a line of their own."""

    def build(self) -> None:
        store = self.store
        self._boxes = [
            self._box(place, name) for place, name in enumerate(("b", "w1", "w2", "Point X", "Point Y"))
        ]
        b, w1, w2, x, y = self._boxes
        self._b = self.add(
            "b", b, small_button(" ± ", "Flip b", "Flip the sign of b.", partial(self._flip, -1, 1))
        )
        self._w = self.add(
            "w", w1, w2, small_button(" ± ", "Flip w", "Flip the signs of w.", partial(self._flip, 1, -1))
        )
        self._probe = self.add("Point", x, y)
        self._reveal = small_button("", "Reveal", "Show or hide the fit. (H)", partial(switch_fit, store))
        self._remove = small_button(
            "Remove", "Remove your line", "Back to the fit alone.", partial(remove_your_line, store)
        )
        self.add_at_end(self._reveal, self._remove)

    def refresh(self) -> None:
        document, results = self.store.document, self.store.results
        is_yours = guess_of(document, self.store.table) is not None
        values = dict(enumerate(self._coefficients()))
        display = document.display
        has_probe = display.geometry and not display.hide_probe and boundary_of(results) is not None
        values |= enumerate(probe_of(results), 3) if has_probe else ()
        for place, box in enumerate(self._boxes):
            box.setVisible(place in values)
            box.setFixedWidth(
                self.fontMetrics().horizontalAdvance("-8.888e-88" if place < 3 else "888888") + 8
            )
            if place in values and not box.isModified():
                box.setText(f"{values[place]:.{4 if abs(values[place]) < 1e3 else 7}g}")
                box.setCursorPosition(0)
        for group, place in ((self._b, 0), (self._w, 1), (self._probe, 3)):
            group.setVisible(place in values)
        hidden = document.display.hide_fit
        self._reveal.setText(f"{'Reveal' if hidden else 'Hide'} the {'best' if is_yours else 'fit'}")
        self._reveal.setVisible(hidden or (is_yours and results.rows.shown.count > 1))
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
