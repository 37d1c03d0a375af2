"""The exports that the command line or `explore` asks for."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linexplorer.analysis.analyse import analyse, with_guides
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.project import Project
from linexplorer.analysis.request import Configured
from linexplorer.analysis.results import Results, fit_of
from linexplorer.analysis.sources import is_table
from linexplorer.data.names import suggestion
from linexplorer.export.destinations import check_destination, check_writable, sources_of
from linexplorer.feedback import Notice, UserError

if TYPE_CHECKING:
    from linexplorer.export.figure import FigureOptions

SKIPPED = "not-exported"
"""The code of the notice for a file that an export of everything left out."""
_SIZE = re.compile(r"(\d*\.?\d+)\s*[x×]\s*(\d*\.?\d+)\s*(in|cm|px)?", re.IGNORECASE)
_LOOK = ("dpi", "font_size", "title", "x_label", "y_label", "background")
_ORDER = ("script", "equation", "parameters", "plot", "rows", "report", "save")
"""Those that a model may refuse come first, so that a refusal leaves little behind."""


@dataclass(frozen=True)
class Wanted:
    plot: Sequence[str] = ()
    parameters: Sequence[str] = ()
    equation: Sequence[str] = ()
    rows: Sequence[str] = ()
    script: Sequence[str] = ()
    report: Sequence[str] = ()
    save: Sequence[str] = ()
    everything: str | None = None
    figure: Sequence[str] = ()
    """What each `plot` shows: one name for all of them, or one for each."""
    size: str | None = None
    dpi: int | None = None
    font_size: float | None = None
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    background: str | None = None

    def __bool__(self) -> bool:
        return self != Wanted()

    def check_paths(self, sources: Sequence[str]) -> None:
        seen = set()
        for export, path in self._files():
            # A project may be saved over itself.
            check_destination(export, path, filter(is_table, sources) if export == "save" else sources)
            if path.resolve() in seen:
                raise UserError(f"Two exports would both be written to “{path}”.")
            seen.add(path.resolve())
        if self.everything is not None:
            folder = Path(self.everything)
            if not self.everything or os.path.isfile(folder):
                raise UserError(f"--everything takes a folder, and “{self.everything}” is not one.")
            check_writable(folder / "rows.csv" if os.path.isdir(folder) else folder, sources)

    def check(self, sources: Sequence[str]) -> None:
        """Refuses what is sure to fail. It is quick, so it can come before the work."""
        self.check_paths(sources)
        drawn = self.plot or self.everything
        if unread := [name for name in ("size", *_LOOK) if getattr(self, name) is not None and not drawn]:
            raise UserError(f"--{unread[0].replace('_', '-')} goes with --plot.")
        if self.figure and (not self.plot or len(self.figure) not in (1, len(self.plot))):
            raise UserError("--figure goes with --plot: give one for all the plots, or one for each.")
        if drawn:
            self._check_figures()

    def carried_out(self, request: Configured, source: str = "") -> Results:
        """The request's results, with the exports written. `source` is the file that was opened."""
        project = request.project
        results = analyse(project.dataset, project.document)
        fit_of(results)
        results = replace(results, notices=(*results.notices, *request.notices))
        skipped = self._write(project, results, source) if self else []
        return replace(results, notices=(*results.notices, *(Notice(SKIPPED, reason) for reason in skipped)))

    def _write(self, project: Project, results: Results, source: str) -> list[str]:
        from linexplorer.export.exporter import MAIN, Exporter

        if self.plot or self.report or self.everything:
            results = with_guides(results, Cache())
        exporter = Exporter(project, results, (source, *sources_of(project)), self._look())
        names = cycle(self.figure or [MAIN])
        for export, path in self._files():
            getattr(exporter, export)(path, **({"name": next(names)} if export == "plot" else {}))
        return exporter.everything(Path(self.everything)) if self.everything else []

    def _files(self) -> Iterator[tuple[str, Path]]:
        return ((export, Path(name)) for export in _ORDER for name in getattr(self, export))

    def _check_figures(self) -> None:
        from linexplorer.export.exporter import figure_titles
        from linexplorer.export.figure import check_options

        check_options(
            "png" if any(str(name).lower().endswith(".png") for name in self.plot) else "svg", self._look()
        )
        for name in self.figure:
            if name not in (titles := figure_titles()):
                raise UserError(
                    f"There is no figure “{name}”.{suggestion(name, titles)} See linexplorer list --figures."
                )

    def _look(self) -> "FigureOptions":
        from linexplorer.export.figure import FigureOptions

        given: dict[str, Any] = {name: value for name in _LOOK if (value := getattr(self, name)) is not None}
        look = FigureOptions(**given)
        if self.size is None:
            return look
        size = _SIZE.fullmatch(self.size.strip())
        if size is None:
            raise UserError(
                f"--size takes WxH, such as 6x4 (inches), 15x10cm or 1920x1080px, not “{self.size}”."
            )
        per_inch = units_per_inch((size[3] or "in").lower(), max(1, look.dpi))
        return replace(look, width=float(size[1]) / per_inch, height=float(size[2]) / per_inch)


def units_per_inch(unit: str, dpi: int) -> float:
    return {"in": 1.0, "cm": 2.54, "px": dpi}[unit]
