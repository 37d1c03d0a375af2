"""The job of the fit lane: a Document turned into results and their plot."""

from dataclasses import dataclass, replace

from linexplorer.analysis.analyse import unfitted, with_fits, with_guides
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.analysis.results import Results
from linexplorer.analysis.row_values import row_values
from linexplorer.data.dataset import Dataset
from linexplorer.feedback import Progress, UserError, unwatched
from linexplorer.plots.frame import Frame
from linexplorer.plots.framing import frame_of
from linexplorer.plots.main_plot import main_plot
from linexplorer.plots.plot import Plot, View


@dataclass(frozen=True, eq=False)
class Picture:
    dataset: Dataset
    results: Results
    plot: Plot
    frame: Frame | None
    """None unless the plot is on the document's own axes."""


def axes_of(project: Project) -> object:
    """While this stays the same, a zoomed view still means what it did."""
    document = project.document
    display = document.display
    return (
        project.dataset,
        document.x,
        document.y,
        document.class_ == document.y,
        display.log_x,
        display.log_y,
        display.picture,
    )


def points_only(
    dataset: Dataset, document: Document, cache: Cache, view: View | None = None, failure: str = ""
) -> Picture:
    return _drawn(
        dataset, replace(unfitted(dataset, document, cache), failure=failure), cache, view, unwatched
    )


def fitted_picture(
    dataset: Dataset, document: Document, view: View | None, cache: Cache, progress: Progress
) -> Picture:
    results = with_fits(unfitted(dataset, document, cache), cache, progress)
    try:
        results = with_guides(results, cache, progress)
    except UserError as error:
        results = replace(results, fits=(), groups=(), failure=str(error))
    if document.display.influence:
        row_values(results)  # prepares them here, so that the table need not
    return _drawn(dataset, results, cache, view, progress)


def _drawn(
    dataset: Dataset, results: Results, cache: Cache, view: View | None, progress: Progress
) -> Picture:
    plot = main_plot(results, cache, view, progress)
    document = results.document
    frame = frame_of(results, cache, view) if document.x and document.y else None
    return Picture(dataset, results, plot, frame if frame and frame.x.axis == plot.x else None)
