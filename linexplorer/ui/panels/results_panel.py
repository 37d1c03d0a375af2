"""The right panel: scores, coefficients and notices."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtWidgets import QVBoxLayout

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.equation import equation, headline
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.results import Fit
from linexplorer.analysis.statistics import HEADLINE, STATISTICS, figures, statistic
from linexplorer.engine.solution import Metrics
from linexplorer.feedback import Progress, UserError
from linexplorer.ui.panels.notices import NoticeList
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.section import Section
from linexplorer.ui.widgets.text import plain_label
from linexplorer.ui.widgets.text_table import TextTable, figure_cell

_MOST_COEFFICIENTS = 12
_SEPARABILITY = {
    "none": "The classes are not linearly separable in these terms.",
    "partial": "The classes are partly separable in these terms: a linear boundary splits off some rows without error.",
    "complete": "The classes are linearly separable in these terms.",
}


class ResultsPanel(LiveWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.title, self.separability = plain_label(wrap=True), plain_label(wrap=True, muted=True)
        font = self.title.font()
        font.setBold(True)
        self.title.setFont(font)
        self.scores, self.coefficients = TextTable("scores", snug=True), TextTable("coefficients", snug=True)
        self.others, self.more = TextTable("other fits", snug=True), TextTable("more statistics", snug=True)
        self.more_section = Section("More statistics", lambda: self.more)
        self.more_section.unfolded.connect(self.update_now)
        self.notices = NoticeList(store)
        self._tested: object = None
        layout = having(QVBoxLayout(self), spacing=8)
        layout.setContentsMargins(8, 8, 8, 8)
        for widget in (
            self.title,
            self.notices,
            self.scores,
            self.coefficients,
            self.others,
            self.separability,
            self.more_section,
        ):
            layout.addWidget(widget)
        layout.addStretch()

    def refresh(self) -> None:
        results = self.store.results
        is_hidden = results.document.display.hide_fit
        fit = None if is_hidden else results.fit
        reason = "The fit is hidden. H reveals it." if is_hidden else results.failure or "Fitting…"
        self.title.setText(
            _title(fit) if fit else reason if results.table.n_rows else "There are no rows yet."
        )
        self.notices.show_notices(results.notices)
        others = [*results.fits[1:], *results.groups] if fit else []
        for widget, applies in (
            (self.notices, results.notices),
            (self.scores, fit),
            (self.more_section, fit),
            (self.coefficients, fit and fit.linear and fit.n_classes <= 2),
            (self.others, others),
            (self.separability, fit and fit.n_classes and fit.linear),
        ):
            widget.setVisible(bool(applies))
        if fit is None:
            return
        fits = [fit, fit.with_flagged] if fit.with_flagged else [fit]
        sides = [
            Cell(text, number=True)
            for text in (("Without\nflagged", "All\nrows") if fit.with_flagged else ("",))
        ]
        self.scores.show_rows([Cell(), *sides], list(_score_rows(fits)))
        if not self.coefficients.isHidden():
            self._show_coefficients(fits)
        if others:
            self._show_others(others)
        if self.more.isVisible():
            names = [name for name in figures(fit) if name not in ("n", *HEADLINE)]
            rows = list(_figure_rows(fit, names, [figures(side) for side in fits]))
            if fit.with_flagged:
                rows.append([Cell("On all rows", muted=True)])
                rows += _figure_rows(fit, HEADLINE, [fit.scores["all"], fit.with_flagged.metrics])
            self.more.show_rows([Cell(), *sides], rows)
        if not self.separability.isHidden():
            self._test_separability(fit)

    def _show_coefficients(self, fits: list[Fit]) -> None:
        fit, estimate = fits[0], STATISTICS["estimate"]
        assert fit.linear is not None
        weights, names = fit.linear.weights[0], fit.terms.names
        places = np.arange(len(names))
        if len(names) > _MOST_COEFFICIENTS:
            places = np.sort(
                np.argsort(-np.abs(weights * fit.linear.deviations), kind="stable")[:_MOST_COEFFICIENTS]
            )
        rows = []
        for place in [*([-1] if fit.spec.intercept else []), *places]:
            name = names[place] if place >= 0 else "intercept"
            cells = [
                Cell(name),
                *(figure_cell(estimate, _coefficient(side, name if place >= 0 else None)) for side in fits),
            ]
            if len(fits) == 1 and fit.inference:
                cells.append(figure_cell(STATISTICS["std_error"], fit.inference.std_errors[0, place + 1]))
            rows.append(cells)
        titles = (
            ["Without", "All rows"] if len(fits) == 2 else ["Estimate", *(["± SE"] if fit.inference else [])]
        )
        term = "Term" if len(places) == len(names) else f"Largest {len(places)} of {len(names):,}"
        self.coefficients.show_rows([Cell(term), *(Cell(title, number=True) for title in titles)], rows)

    def _show_others(self, fits: list[Fit]) -> None:
        names = [name for name in HEADLINE if name in fits[0].metrics]
        headings = [
            Cell("Other fits"),
            *(Cell(STATISTICS[name].title, number=True, tip=STATISTICS[name].meaning) for name in names),
        ]
        rows = [
            [
                Cell(fit.label, tip=f"{equation(fit)}\n{headline(fit)}"),
                *(figure_cell(STATISTICS[name], fit.metrics.get(name)) for name in names),
            ]
            for fit in fits
        ]
        self.others.show_rows(headings, rows)

    def _test_separability(self, fit: Fit) -> None:
        assert fit.linear is not None
        solver = fit.solver
        if fit.spec.kind.loss == "logistic" and not fit.spec.penalised:
            self._tested = solver
            self.separability.setText(_SEPARABILITY[fit.linear.separation])
        elif self._tested is not solver:
            self._tested = solver
            self.separability.setText("Testing whether the classes are separable…")

            def test(cache: Cache, progress: Progress) -> str:
                from linexplorer.engine.separability import separability

                return _SEPARABILITY[separability(solver.problem, progress)]

            def answer(text: str) -> None:
                if self._tested is solver:
                    self.separability.setText(text)

            def fail(error: Exception) -> None:
                answer("Separability was not tested.")
                if not isinstance(error, UserError):
                    self.store.report(error)

            self.store.extras.submit("separability", "Testing separability", test, answer, fail)


def _title(fit: Fit) -> str:
    if fit.linear is None or not fit.spec.penalised or not fit.spec.alpha:
        return fit.label
    used = np.count_nonzero(fit.linear.weights.any(axis=0))
    return f"{fit.label}: {used:,} of {counted(len(fit.terms.names), 'term')}"


def _coefficient(fit: Fit, term: str | None) -> float | None:
    assert fit.linear is not None
    if term is None:
        return float(fit.linear.intercepts[0])
    return (
        float(fit.linear.weights[0, fit.terms.names.index(term)])
        if term in fit.terms.names and fit.n_classes <= 2
        else None
    )


def _figure_rows(
    fit: Fit, names: Sequence[str], sides: Sequence[Metrics], strong: bool = False
) -> Iterator[list[Cell]]:
    for name in names:
        if any(name in side for side in sides):
            figure = statistic(name, fit)
            cells = [figure_cell(figure, side.get(name), strong and name != "n") for side in sides]
            yield [Cell(figure.title, tip=figure.meaning), *cells]


def _score_rows(fits: list[Fit]) -> Iterator[list[Cell]]:
    fit = fits[0]
    yield from _figure_rows(
        fit, ("n", *HEADLINE), [{"n": side.rows.count, **side.metrics} for side in fits], strong=True
    )
    if other := fit.with_flagged:
        tip = "Both fits scored on the same rows, which is the fair comparison."
        yield [Cell("On unflagged rows", tip=tip, muted=True)]
        yield from _figure_rows(fit, HEADLINE, [fit.metrics, other.scores["kept"]])
    for name in ("validation", "test"):
        if name in fit.scores:
            yield [Cell(f"{name.capitalize()} set", muted=True)]
            yield from _figure_rows(fit, ("n", *HEADLINE), [side.scores.get(name, {}) for side in fits])
