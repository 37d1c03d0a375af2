"""FILE → Project: a table, a saved project, a sample or a lesson."""

from pathlib import Path

import numpy as np

from linexplorer.analysis.defaults import first_document
from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.analysis.provenance import Provenance
from linexplorer.analysis.samples import open_sample
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.read_options import ReadOptions
from linexplorer.feedback import Progress, unwatched

FIRST_SOURCE = "sample:ames"
PROJECT_SUFFIX = ".linex"


def is_table(source: str) -> bool:
    return not source.startswith(("sample:", "lesson:")) and not is_project(source)


def is_project(source: str) -> bool:
    return Path(source).suffix.lower() == PROJECT_SUFFIX


def open_source(source: str, reading: ReadOptions | None = None, progress: Progress = unwatched) -> Project:
    if is_table(source):
        return project_of(Provenance(str(Path(source))).read(reading or ReadOptions(), progress))
    scheme, _, name = source.partition(":")
    if scheme == "sample":
        return open_sample(name, progress)
    if scheme == "lesson":
        from linexplorer.analysis.lessons import open_lesson

        return open_lesson(name, progress)
    from linexplorer.analysis.project_file import load_project

    return load_project(Path(source), progress)


def project_of(table: Dataset) -> Project:
    return Project((table,), (first_document(table),), title=table.name)


def placeholder() -> Project:
    """What the window shows while its first file is being read."""
    return Project((Dataset("", (Column("…", "number", np.empty(0)),)),), (Document(),))
