"""Every export of one fit, each written by its path's suffix: what the window and the command line share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import cast

from linexplorer.analysis.atomic import replacing
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.predictor import predictor_of
from linexplorer.analysis.project import Project
from linexplorer.analysis.results import Results, fit_of
from linexplorer.export import equations, parameter_tables
from linexplorer.export.destinations import check_writable, make_folder
from linexplorer.export.figure import FigureOptions, Form, render_figure
from linexplorer.export.model_file import parameters_json
from linexplorer.export.report import report_html
from linexplorer.export.rows import fitted_rows, write_rows
from linexplorer.feedback import Progress, UserError, portion, unwatched
from linexplorer.plots.catalogue import catalogue, draw_figure
from linexplorer.plots.main_plot import main_plot
from linexplorer.plots.plot import Figure, View
from linexplorer.plots.projections import PROJECTIONS

MAIN = "main"
_TABLES = {
    ".csv": parameter_tables.parameters_csv,
    ".md": parameter_tables.parameters_markdown,
    ".tex": parameter_tables.parameters_latex,
}
_EQUATIONS = {
    ".txt": equations.equation_text,
    ".tex": equations.equation_latex,
    ".formula": equations.equation_formula,
}
_IN_REPORT = FigureOptions(width=5.6, height=3.9, dpi=150, font_size=9.5)
_MAIN_IN_REPORT = FigureOptions(width=9.5, height=5.4, dpi=150)
_MOST_WORKBOOK_CELLS = 500_000
"""In an export of everything. A larger workbook is slow to write, and is made only when asked for."""


def figure_titles() -> dict[str, str]:
    """By the names that `Exporter.figure` takes."""
    pictures = {str(name): projection.title for name, projection in PROJECTIONS.items()}
    return {MAIN: "The main plot", **pictures, **{name: entry.title for name, entry in catalogue().items()}}


def write_figure(
    figure: Figure,
    view: View | None,
    options: FigureOptions,
    path: Path,
    sources: Sequence[str],
    progress: Progress = unwatched,
) -> None:
    with replacing(path, sources) as file:
        file.write(render_figure(figure, cast(Form, path.suffix.lower()[1:]), options, view))
        progress(1.0)


@dataclass(frozen=True, eq=False)
class Exporter:
    project: Project
    results: Results
    """Those of the project's current scene."""
    sources: tuple[str, ...]
    """The files that must not be overwritten."""
    look: FigureOptions = field(default_factory=FigureOptions)
    view: View | None = None
    """The part of the main plot that is on screen."""
    _cache: Cache = field(default_factory=Cache)

    def figure(self, name: str, progress: Progress = unwatched) -> Figure:
        def draw() -> Figure:
            results = self.results
            if name == MAIN:
                return main_plot(results, self._cache, self.view, progress)
            if name not in PROJECTIONS or name in catalogue():
                return draw_figure(name, results, self._cache, progress)
            projection = PROJECTIONS[name]
            if not projection.applies(fit_of(results)):
                raise UserError(f"“{projection.title}” does not apply to this model.")
            return projection.draw(results, fit_of(results), self._cache, progress)

        return self._cache.get(("exported figure", name), draw)

    def parameters_text(self, suffix: str, progress: Progress = unwatched) -> str:
        if suffix == ".json":
            return parameters_json(self.results, predictor_of(self.project.dataset, self.results, progress))
        return _TABLES[suffix](self.results)

    def equation_text(self, suffix: str, progress: Progress = unwatched) -> str:
        return _EQUATIONS[suffix](self.results)

    def plot(self, path: Path, progress: Progress = unwatched, name: str = MAIN) -> None:
        view = self.view if name == MAIN else None
        write_figure(self.figure(name, progress), view, self.look, path, self.sources, progress)

    def parameters(self, path: Path, progress: Progress = unwatched) -> None:
        self._write(path, lambda: self.parameters_text(path.suffix.lower(), progress))

    def equation(self, path: Path, progress: Progress = unwatched) -> None:
        suffix = path.suffix.lower()
        self._write(path, lambda: f"{self.equation_text(suffix)}\n{equations.remarks(self.results, suffix)}")

    def rows(self, path: Path, progress: Progress = unwatched) -> None:
        listing = self._cache.get("exported rows", lambda: fitted_rows(self.results, portion(progress, 0, 4)))
        write_rows(listing, path, self.sources, lambda share: progress(0.25 + 0.75 * share))

    def script(self, path: Path, progress: Progress = unwatched) -> list[Path]:
        """Returns the script and, where it needs one, the data file beside it."""
        from linexplorer.export.script import write_script

        return write_script(self.results, path, self.sources, progress)

    def save(self, path: Path, progress: Progress = unwatched) -> None:
        from linexplorer.analysis.project_file import save_project

        save_project(self.project, path, progress)

    def report(self, path: Path, progress: Progress = unwatched) -> None:
        def page() -> str:
            fit_of(self.results)
            titles, names = figure_titles(), self._reported()
            main = self.figure(MAIN, portion(progress, 0, len(names) + 1))
            plots: dict[str, bytes | str] = {
                "The fit": render_figure(main, "svg", _MAIN_IN_REPORT, self.view)
            }
            for step, name in enumerate(names, 1):
                progress(step / (len(names) + 1))
                try:
                    figure = self.figure(name, portion(progress, step, len(names) + 1))
                    plots[titles[name]] = render_figure(figure, "svg", _IN_REPORT)
                except UserError as error:
                    plots[titles[name]] = str(error)
            progress(1.0)
            return report_html(self.results, self.project.title or self.results.table.name, plots)

        self._write(path, page)

    def everything(self, folder: Path, progress: Progress = unwatched) -> list[str]:
        """Returns why each file that does not apply was left out. A file that cannot be written is an error."""
        fit_of(self.results)
        files = dict(self._all_files())
        make_folder(folder)
        for name in files:
            check_writable(folder / name, self.sources)
        skipped = []
        for step, (name, write) in enumerate(files.items()):
            progress(step / len(files))
            try:
                write(folder / name, portion(progress, step, len(files)))
            except UserError as error:
                if isinstance(error.__cause__, OSError):
                    raise
                skipped.append(f"{name} was left out. {error}")
        return skipped

    def _all_files(self) -> Iterator[tuple[str, Callable[[Path, Progress], object]]]:
        yield from ((f"plot.{form}", self.plot) for form in ("png", "svg", "pdf"))
        for name in self._reported():
            yield from ((f"plot-{name}.{form}", partial(self.plot, name=name)) for form in ("png", "pdf"))
        yield "parameters.json", self.parameters
        if fit_of(self.results).linear is not None:
            yield from ((f"parameters{suffix}", self.parameters) for suffix in _TABLES)
            yield from ((f"equation{suffix}", self.equation) for suffix in _EQUATIONS)
        yield from (("rows.csv", self.rows), ("rows.xlsx", self._small_workbook))
        yield from (("reproduce.py", self.script), ("reproduce.R", self.script))
        yield from (("report.html", self.report), ("project.linex", self.save))

    def _small_workbook(self, path: Path, progress: Progress) -> None:
        if self.results.rows.shown.count * len(self.results.table.columns) > _MOST_WORKBOOK_CELLS:
            raise UserError("It would be slow to write, and rows.csv holds the same.")
        self.rows(path, progress)

    def _reported(self) -> list[str]:
        return [
            name for name, entry in catalogue().items() if entry.in_report and entry.applies(self.results)
        ]

    def _write(self, path: Path, text: Callable[[], str]) -> None:
        with replacing(path, self.sources) as file:
            file.write(text().encode(errors="replace"))
