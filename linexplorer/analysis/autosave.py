"""Unsaved work, kept in a folder. The tables are written once; an edit rewrites only a small description."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec

from linexplorer.analysis.atomic import replacing
from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.analysis.project_file import encoded, faults_of, load_project, save_project
from linexplorer.analysis.validity import check_project
from linexplorer.data.dataset import Dataset
from linexplorer.feedback import Progress, unwatched

STATE = "state.json"


class State(msgspec.Struct, frozen=True):
    tables: Annotated[str, msgspec.Meta(pattern=r"^\w+\.linex$")]
    title: str
    current: int
    scenes: tuple[Document, ...]
    path: str
    """Of the project file that the work belongs in, if it has one."""


class Autosave:
    """Used by one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._written: tuple[tuple[Dataset, ...], str] = ((), "")

    def write(self, project: Project, path: str, progress: Progress = unwatched) -> None:
        """At every moment the folder holds one whole version."""
        if project.datasets != self._written[0]:
            name = f"{secrets.token_hex(4)}.linex"
            save_project(Project(project.datasets, (Document(),)), self.folder / name, progress)
            self._written = (project.datasets, name)
        state = State(self._written[1], project.title, project.current, project.scenes, path)
        with replacing(self.folder / STATE) as file:
            file.write(encoded(state))
        for tables in self.folder.glob("*.linex"):
            if tables.name != state.tables:
                tables.unlink()

    def withdraw(self, datasets: tuple[Dataset, ...]) -> None:
        """There is nothing to recover. Tables that are still open stay, ready for the next edit."""
        (self.folder / STATE).unlink(missing_ok=True)
        if datasets != self._written[0]:
            self._written = ((), "")
            for tables in self.folder.glob("*.linex"):
                tables.unlink()

    def state(self) -> State:
        with faults_of(self.folder / STATE):
            return msgspec.json.decode((self.folder / STATE).read_bytes(), type=State)

    def read(self, progress: Progress = unwatched) -> Project:
        state = self.state()
        tables = load_project(self.folder / state.tables, progress)
        project = replace(tables, scenes=state.scenes, current=state.current, title=state.title)
        with faults_of(self.folder / STATE):
            check_project(project)
        self._written = (project.datasets, state.tables)
        return project
