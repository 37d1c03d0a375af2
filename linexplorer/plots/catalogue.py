"""Every figure beside the main plot, by name. A figure listed here is in the window, the exports and the report."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.results import Results
from linexplorer.feedback import Progress, UserError, unwatched
from linexplorer.plots.plot import Figure

# Modules of this package, each with a tuple FIGURES. They are imported on first use, to keep start-up quick.
_MODULES = ("lambda_figures", "judging_figures", "teaching_figures", "column_figures")


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    applies: Callable[[Results], bool]
    """Cheap, and false where there is no fit to draw."""
    draw: Callable[[Results, Cache, Progress], Figure]
    """Runs on a worker. Keeps in the cache whatever does not depend on λ. May raise UserError."""
    in_report: bool = True
    steady: Callable[[Results], bool] = lambda results: False
    """Whether only its marker moves with λ, so that a drag need not put off the work of drawing it."""

    def figure(self, results: Results, cache: Cache, progress: Progress = unwatched) -> Figure:
        if not self.applies(results):
            raise UserError(results.failure or f"“{self.title}” does not apply to this model.")
        return self.draw(results, cache, progress)


def catalogue() -> dict[str, Entry]:
    modules = (import_module(f"linexplorer.plots.{name}") for name in _MODULES)
    return {entry.name: entry for module in modules for entry in module.FIGURES}


def entry_named(name: str) -> Entry:
    entries = catalogue()
    if name not in entries:
        raise UserError(f"There is no figure “{name}”. There are: {', '.join(entries)}.")
    return entries[name]


def draw_figure(
    name: str, results: Results, cache: Cache | None = None, progress: Progress = unwatched
) -> Figure:
    return entry_named(name).figure(results, cache or Cache(), progress)
