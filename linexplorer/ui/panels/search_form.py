"""What is searched for, on which folds, and by which rule."""

from PySide6.QtWidgets import QLineEdit, QWidget

from linexplorer.analysis import tuning_edits as tuning
from linexplorer.analysis.document import Document
from linexplorer.ui.best import can_refine, refine, take_best
from linexplorer.ui.panels.grid_text import grid_text, typed_grid
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.form import Form
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.side_panel import side_by_side, titled_button

_OVER = (("lambda", "λ"), ("lambda-and-mix", "λ and mix"), ("degree", "Degree"))
_METHODS = (("k-fold", "k-fold"), ("leave-one-out", "Leave-one-out"), ("validation-set", "Validation set"))
_RULES = (("minimum", "Least error"), ("one-standard-error", "One standard error"))
_EXAMPLES = {"k": "1, 3 … 25", "degree": "1 … 6"}


class SearchForm(Form):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.choice(
            "Choose",
            lambda _: _OVER,
            lambda document: tuning.searched(document) or "",
            tuning.set_over,
            lambda document: document.fit.kind.linear,
            "What to search for. λ and the elastic net's mix are tried together, in random pairs.",
        )
        self.choice(
            "Score by",
            lambda _: _METHODS,
            lambda document: document.search.method,
            tuning.set_method,
            tip="How rows are held out to score each value. Test rows are never used.",
        )
        self.whole_number(
            "Folds",
            2,
            100,
            lambda document: document.search.folds,
            lambda document, folds: tuning.set_search(document, folds=folds),
            lambda document: document.search.method == "k-fold",
            "Each fold is scored by a fit to the others, or to the earlier ones in time order.",
        )
        self.grid = having(QLineEdit(), objectName="Grid", accessibleName="Grid")
        self.grid.editingFinished.connect(self._take_grid)
        self._shown = ""
        tip = "The values to try, such as 0.1, 1, 10. An ellipsis doubles, or goes on as the two values before it do."
        self.add("Grid", self.grid, self._show_grid, _searches, tip)
        self.choice(
            "Rule",
            lambda _: _RULES,
            lambda document: document.search.rule,
            lambda document, rule: tuning.set_search(document, rule=rule),
            lambda document: _searches(document) and document.search.method != "validation-set",
            "One standard error takes the simplest model whose error is that close to the least.",
        )
        take = titled_button(
            "Take the best", "Set the fit to the value that the rule picks.", lambda: take_best(store)
        )
        closer = titled_button(
            "Refine", "Try a finer grid around the value with the least error.", lambda: refine(store)
        )
        buttons = side_by_side(QWidget(), (take, 3), (closer, 2), spacing=4)
        self.add("", buttons, lambda document: closer.setVisible(can_refine(document)), _searches)

    def _show_grid(self, document: Document) -> None:
        over = tuning.searched(document)
        self.grid.setPlaceholderText(f"auto, or {_EXAMPLES.get(over or '', '1/8 … 8')}")
        if (text := grid_text(tuning.own_grid(document, over))) != self._shown:
            self._shown = text
            self.grid.setText(text)
            self.grid.setCursorPosition(0)

    def _take_grid(self) -> None:
        """A faulty grid stays in its box, to be mended."""
        text, over = self.grid.text(), tuning.searched(self.store.document)
        if self.grid.isModified() and over:
            self.grid.setModified(False)
            self.store.edit("Change Grid", lambda document: tuning.set_grid(document, typed_grid(text, over)))


def _searches(document: Document) -> bool:
    return tuning.searched(document) is not None
