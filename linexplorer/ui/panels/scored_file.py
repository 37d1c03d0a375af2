"""Another file, scored by the current fit and kept up with it."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout

from linexplorer.analysis.formatting import readable, readable_cell
from linexplorer.analysis.predictor import Predictor, predictor_of
from linexplorer.analysis.results import Results
from linexplorer.analysis.scoring import Scored, read_for, score
from linexplorer.data.dataset import Dataset
from linexplorer.export.destinations import sources_of
from linexplorer.export.rows import Listing, listing, write_rows
from linexplorer.feedback import Cancelled, Progress, UserError, portion
from linexplorer.ui.commands.files import OPENABLE
from linexplorer.ui.dialogs.paths import ask_export_path, ask_open_path
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label, tooltip
from linexplorer.ui.widgets.text_table import TextTable

_INVITATION = "Choose a file that has the model's columns, to predict each of its rows."


@dataclass(frozen=True, eq=False)
class _Outcome:
    predictor: Predictor
    scored: Scored
    listing: Listing


def _outcome(
    dataset: Dataset, results: Results, path: Path, last: _Outcome | None, progress: Progress
) -> _Outcome:
    """The file is read again only if the model now reads it differently."""
    predictor = predictor_of(dataset, results, portion(progress, 0, 3))
    if last and last.predictor.recipe.inputs == predictor.recipe.inputs:
        table = last.scored.table
    else:
        table = read_for(predictor.recipe, str(path), progress=portion(progress, 1, 3))
    scored = score(predictor, table, portion(progress, 2, 3))
    return _Outcome(predictor, scored, listing(scored.results, table, scored.rows))


class ScoredFile(LiveWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.path: Path | None = None
        self._last: _Outcome | None = None
        choose = having(QPushButton("Choose File…"), objectName="choose file", accessibleName="Choose a file")
        self.save_button = having(
            QPushButton("Save…"), objectName="save scored", accessibleName="Save the rows"
        )
        self.save_button.setToolTip(tooltip("Write the file's rows with their predictions, as CSV or xlsx."))
        self.summary = having(
            plain_label(wrap=True), objectName="scoring summary", alignment=Qt.AlignmentFlag.AlignTop
        )
        self.table = TextTable("scored rows")
        scroll = having(
            QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame, widget=self.summary
        )
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setAccessibleName("Summary")
        buttons, side, layout = QHBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        buttons.addWidget(choose)
        buttons.addWidget(self.save_button)
        side.addLayout(buttons)
        side.addWidget(scroll, 1)
        side.setContentsMargins(6, 4, 2, 2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(side, 1)
        layout.addWidget(self.table, 2)
        choose.clicked.connect(self.choose_file)
        self.save_button.clicked.connect(self.save)
        store.opened.connect(self._forget_file)

    def choose_file(self) -> None:
        if path := ask_open_path(self, "Score a File", OPENABLE):
            self.path, self._last = path, None
            self.store.extras.withdraw(id(self))
            self.update_now()

    def _forget_file(self) -> None:
        self.path = self._last = None

    def refresh(self) -> None:
        path, last, picture = self.path, self._last, self.store.picture
        dataset, results = picture.dataset, picture.results
        if path is None or results.fit is None:
            self.store.extras.withdraw(id(self))
            self._say(_INVITATION if path is None else results.failure or "Fitting…")
            return
        if last and last.predictor.fit and last.predictor.fit.solver is results.fit.solver:
            self.table.setEnabled(False)  # greyed, until it has caught up with λ
        else:
            self._say(f"Scoring “{path.name}”…")
        self.compute(
            f"Scoring {path.name}",
            lambda _, progress: _outcome(dataset, results, path, last, progress),
            self._show,
            self._fail,
        )

    def save(self) -> None:
        store, source, last = self.store, self.path, self._last
        if source is None or not (
            path := ask_export_path(self, "Save Scored Rows", "rows", f"{source.stem} scored")
        ):
            return

        def start(results: Results) -> None:
            dataset, sources = store.project.dataset, (str(source), *sources_of(store.project))

            def job(progress: Progress) -> None:
                outcome = _outcome(dataset, results, source, last, portion(progress, 0, 2))
                protected = (*sources, outcome.scored.table.origin.path)
                write_rows(outcome.listing, path, protected, portion(progress, 1, 2))

            store.run_task(f"Writing {path.name}", job, lambda _: store.informed.emit(f"Wrote {path}"))

        store.when_current(start)

    def _say(self, text: str) -> None:
        self.summary.setText(text)
        self.table.show_rows([], [])
        self.save_button.setEnabled(False)

    def _fail(self, error: Exception) -> None:
        self._say("Cancelled." if isinstance(error, Cancelled) else str(error))
        if not isinstance(error, UserError):
            self.store.report(error)

    def _show(self, outcome: _Outcome) -> None:
        self._last = outcome
        scored, columns, rows = outcome.scored, outcome.listing.columns, outcome.listing.rows
        self.summary.setText(
            "\n".join([scored.table.name, scored.summary, *(n.message for n in scored.notices)])
        )

        def cell(line: int, place: int) -> Cell:
            column, row = columns[place], int(rows[line])
            is_result = place <= len(scored.results)
            is_figure = is_result and column.kind == "number"
            text = readable(column.values[row]) if is_figure else readable_cell(column, row)
            return Cell(text, column.text(row), number=column.is_numeric, tinted=is_result)

        self.table.show_cells(
            [Cell(column.name, number=column.is_numeric) for column in columns], len(rows), cell
        )
        self.table.setEnabled(outcome.predictor.fit is self.store.results.fit)
        self.save_button.setEnabled(True)
