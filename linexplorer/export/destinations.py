"""Where exports may go, checked before any long work."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from linexplorer.analysis.atomic import replacing
from linexplorer.analysis.project import Project
from linexplorer.feedback import Cancelled, UserError

KINDS = {
    "plot": {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"},
    "parameters": {".json": "JSON", ".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"},
    "equation": {".txt": "Text", ".tex": "LaTeX", ".formula": "Spreadsheet formula"},
    "rows": {".csv": "CSV", ".xlsx": "Excel workbook"},
    "script": {".py": "Python script", ".R": "R script"},
    "report": {".html": "Web page"},
    "save": {".linex": "Project"},
}
"""Each export's suffixes, with their titles."""


def sources_of(project: Project) -> tuple[str, ...]:
    return tuple(dataset.origin.path for dataset in project.datasets if dataset.origin.path)


def check_destination(export: str, path: Path, sources: Iterable[str]) -> None:
    check_writable(path, sources)
    if path.suffix.lower() not in map(str.lower, KINDS[export]):
        raise UserError(f"--{export} writes {' or '.join(KINDS[export])}, and “{path}” ends otherwise.")


def check_writable(path: Path, sources: Iterable[str]) -> None:
    """Begins to write it, and leaves no trace."""
    with suppress(Cancelled), replacing(path, sources):
        raise Cancelled


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make the folder “{folder}”: {error.strerror or error}.") from error
