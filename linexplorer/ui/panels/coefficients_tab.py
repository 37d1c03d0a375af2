"""The Coefficients tab: every term with its inference."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.statistics import STATISTICS, coefficient_table
from linexplorer.arrays import Floats
from linexplorer.engine.inflation import variance_inflation
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label
from linexplorer.ui.widgets.text_table import TextTable, figure_cell


class CoefficientsTab(LiveWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.table, self.note = TextTable("coefficient table"), plain_label(muted=True, wrap=True)
        self.note.setContentsMargins(8, 2, 8, 2)
        self._inflation: tuple[object, Floats] | None = None
        layout = having(QVBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        self.which = Chooser("Coefficients of")
        self.which.setMinimumContentsLength(24)
        self.which.chosen.connect(self.update_now)
        footer = QHBoxLayout()
        footer.addWidget(self.which)
        footer.addWidget(self.note, 1)
        layout.addWidget(self.table)
        layout.addLayout(footer)

    def refresh(self) -> None:
        results = self.store.results
        fits = _fits_of(results)
        title = self.which.currentText() if self.which.currentText() in fits else next(iter(fits), "")
        self.which.show_choice([(name, name) for name in fits], title)
        self.which.setVisible(len(fits) > 1)
        fit = fits.get(title)
        inflation = (
            self._inflation[1] if fit and self._inflation and self._inflation[0] is fit.solver else None
        )
        table = coefficient_table(fit, inflation) if fit else None
        self.note.setText(_note(fit) if fit else results.failure)
        if fit is None or table is None:
            self.table.show_rows([], [])
            return
        labels = {"Class": table.classes, "Term": table.terms} if table.classes else {"Term": table.terms}
        texts, figures = list(labels.values()), list(table.columns.items())

        def cell(row: int, column: int) -> Cell:
            if column < len(texts):
                return Cell(texts[column][row])
            name, values = figures[column - len(texts)]
            return figure_cell(STATISTICS[name], values[row])

        headings = [
            Cell(STATISTICS[name].title, number=True, tip=STATISTICS[name].meaning) for name in table.columns
        ]
        self.table.show_cells([*map(Cell, labels), *headings], len(table.terms), cell)
        if inflation is None and len(fit.terms.names) > 1:
            solver = fit.solver
            self.compute(
                "Variance inflation",
                lambda cache, progress: (
                    solver,
                    cache.get(("inflation", solver), lambda: variance_inflation(solver, progress)),
                ),
                self._inflated,
            )

    def _inflated(self, inflation: tuple[object, Floats]) -> None:
        self._inflation = inflation
        self.update_now()


def _fits_of(results: Results) -> dict[str, Fit]:
    if results.fit is None:
        return {}
    active, *others = results.fits
    flagged = {"With the flagged rows": active.with_flagged} if active.with_flagged else {}
    groups = {f"{results.document.display.colour} = {fit.label}": fit for fit in results.groups}
    return {
        "The active fit": active,
        **flagged,
        **groups,
        **{f"{place}. {fit.label}": fit for place, fit in enumerate(others, 2)},
    }


def _note(fit: Fit) -> str:
    if fit.linear is None:
        return f"{fit.spec.kind.title} has no coefficients."
    if fit.spec.penalised and fit.spec.keep is not None:
        return "The same rows chose these terms and fitted them, so standard errors and p-values would be too small."
    if fit.spec.penalised:
        return "A penalty biases the estimates on purpose, so there are no standard errors or p-values."
    if fit.inference is None:
        return "This fit has no standard errors."
    return "The standard errors are HC3." if fit.spec.uses_hc3 else ""
