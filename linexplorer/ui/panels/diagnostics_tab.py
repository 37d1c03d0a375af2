"""The Diagnostics tab: a few figures at a time, side by side."""

from typing import cast

from linexplorer.analysis.judged import ON_TITLES, On, rows_on_offer
from linexplorer.plots.catalogue import Entry
from linexplorer.plots.judging_figures import judging_figures
from linexplorer.ui.commands.comparing import DIAGNOSTICS
from linexplorer.ui.panels.column_choices import choices_of
from linexplorer.ui.panels.confusion_table import ConfusionTable
from linexplorer.ui.panels.settings_bar import has_threshold, threshold_slider
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Choices, Chooser
from linexplorer.ui.widgets.figure_pane import FigurePane
from linexplorer.ui.widgets.form import Form
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.side_panel import SidePanel, side_by_side

_SCORED = {"residuals", "scale-location", "confusion", "roc", "distances"}
_FITTED = ("", "Fitted values")


class DiagnosticsTab(LiveWidget):
    follows_document = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._wanted = {"Diagnostic": "", "Rows": "training", "Against": ""}
        self._variant: tuple[On, str] | None = None
        self._entries: dict[str, Entry] = {}
        self.form = Form(store)
        self._choosers = {
            "Diagnostic": self._chooser("Diagnostic", "Which figures to show."),
            "Rows": self._chooser(
                "Rows", "The rows to score. Out of fold, each is predicted by a fit to the other folds."
            ),
            "Against": self._chooser(
                "Against", "A pattern against a column shows what the fit has missed.", True
            ),
        }
        self.threshold = threshold_slider(store, "diagnostics threshold")
        self.matrix = ConfusionTable(store)
        self.panes = [FigurePane(store, "residuals") for _ in range(3)]
        side_by_side(
            self,
            (SidePanel(12.5, self.form, self.threshold), 0),
            (self.matrix, 5),
            *((pane, 3) for pane in self.panes),
        )
        for part in (self.matrix, *self.panes):
            part.hide()

    def show_page(self, title: str) -> None:
        self._want("Diagnostic", title)

    def refresh(self) -> None:
        store, results = self.store, self.store.results
        self.threshold.show_value(store.document.fit.threshold)
        if results.fit is None:
            # The pages stay as they were, and say why they are empty.
            if self.matrix.isHidden():
                self.panes[0].show()
            return
        on = cast(On, self._offer("Rows", [(on, ON_TITLES[on]) for on in rows_on_offer(results)]))
        against = self._offer("Against", [_FITTED, *choices_of(results.table).axes])
        if (on, against) != self._variant:
            self._variant = on, against
            self._entries = {entry.name: entry for entry in judging_figures(on, against)}
        applying = [name for name, entry in self._entries.items() if entry.applies(results)]
        pages = {title: names for title, names in DIAGNOSTICS.items() if names[0] in applying}
        page = pages[self._offer("Diagnostic", [(title, title) for title in pages])]
        names = [name for name in page if name in applying and name != "confusion"]
        self.matrix.score_on(on)
        self.matrix.setVisible("confusion" in page)
        if "confusion" in page and results.fit.n_classes > 3:
            names = []  # the matrix needs the room
        for place, pane in enumerate(self.panes):
            if place < len(names):
                pane.show_entry(self._entries[names[place]])
            pane.setVisible(place < len(names))
        self.form.rows.setRowVisible(self._choosers["Rows"], page[0] in _SCORED)
        self.form.rows.setRowVisible(self._choosers["Against"], "residuals" in page)
        self.threshold.setVisible(has_threshold(store) and page[0] in _SCORED)

    def _chooser(self, label: str, tip: str, searchable: bool = False) -> Chooser:
        chooser = Chooser(label, searchable)
        chooser.chosen.connect(lambda value: self._want(label, value))
        chooser.setToolTip(tip)
        self.form.rows.addRow(label.replace("Diagnostic", "Show"), chooser)
        return chooser

    def _want(self, label: str, value: str) -> None:
        self._wanted[label] = value
        self.update_now()

    def _offer(self, label: str, choices: Choices) -> str:
        """The user's choice while it is on offer, and else the first."""
        value = self._wanted[label] if self._wanted[label] in dict(choices) else choices[0][0]
        self._choosers[label].show_choice(choices, value)
        return value
