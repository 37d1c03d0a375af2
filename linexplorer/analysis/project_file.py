"""The .linex file: a ZIP archive of one JSON description and each table's raw arrays. Nothing in it can run."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from linexplorer.analysis.atomic import replacing
from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.analysis.provenance import Provenance
from linexplorer.analysis.stored_tables import Count, StoredColumn, described, read_columns, write_columns
from linexplorer.analysis.validity import check_project
from linexplorer.data import limits
from linexplorer.data.dataset import Dataset
from linexplorer.data.rowset import RowSet
from linexplorer.feedback import Progress, UserError, portion, unwatched

VERSION = 1
MOST_DESCRIPTION_BYTES = 200_000_000
MOST_TABLE_BYTES = 8_000_000_000
MOST_SCENES = 1000
_DESCRIPTION = "project.json"
_PACKED_UP_TO = 20_000_000
"""Larger tables are stored as they are: packing measurements is slow, and gains little."""
_ENCODER = msgspec.json.Encoder(enc_hook=lambda scalar: scalar.item())  # numpy's numbers


class _Header(Struct, frozen=True):
    """What every version begins with."""

    format: Literal["linexplorer project"]
    version: Annotated[int, Meta(ge=1)]


class _Table(Struct, frozen=True, omit_defaults=True):
    name: str
    rows: Count
    columns: tuple[StoredColumn, ...]
    origin: Provenance
    deleted: RowSet = RowSet()

    @property
    def size(self) -> int:
        return sum(column.size(self.rows) for column in self.columns)


class _Description(_Header, frozen=True):
    title: str
    current: int
    scenes: tuple[Document, ...]
    tables: tuple[_Table, ...]


def save_project(project: Project, path: Path, progress: Progress = unwatched) -> None:
    """A failure, a cancellation or a kill leaves the old file whole. Writes nothing that would not load."""
    try:
        check_project(project, lambda _: progress(0.0))
    except UserError as error:
        raise UserError(f"The project cannot be saved as it stands. {error}") from error
    tables = tuple(_stored(table, path) for table in project.datasets)
    description = _Description(
        "linexplorer project", VERSION, _encodable(project.title), project.current, project.scenes, tables
    )
    text = msgspec.json.format(encoded(description), indent=0)
    _check_size(description, len(text))
    sources = [table.origin.path for table in project.datasets]
    with replacing(path, sources) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        archive.writestr(_DESCRIPTION, text, zipfile.ZIP_DEFLATED)
        for place, table in enumerate(tables):
            archive.compression = zipfile.ZIP_DEFLATED if table.size <= _PACKED_UP_TO else zipfile.ZIP_STORED
            with archive.open(f"tables/{place}", "w", force_zip64=True) as member:
                write_columns(member, project.datasets[place].columns, portion(progress, place, len(tables)))


def load_project(path: Path, progress: Progress = unwatched) -> Project:
    """Raises UserError for any file that is not a whole, consistent project of a version that we know."""
    with _opened(path) as archive:
        with faults_of(path):
            text = _description_text(archive)
            version = msgspec.json.decode(text, type=_Header).version
        if version > VERSION:
            raise UserError(
                f"“{path.name}” was saved by a newer linexplorer (format {version}, and this one reads up to "
                f"{VERSION}). Update linexplorer to open it."
            )
        with faults_of(path):
            description = msgspec.json.decode(text, type=_Description)
            _check_size(description, len(text))
            steps = len(description.tables) + 1
            datasets = tuple(
                _loaded(archive, place, table, path, portion(progress, place, steps))
                for place, table in enumerate(description.tables)
            )
            project = Project(datasets, description.scenes, description.current, description.title)
            check_project(project, portion(progress, steps - 1, steps))
    return project


def encoded(state: Struct) -> bytes:
    """JSON that is sure to read back, which a NaN or half a character would not."""
    try:
        text = _ENCODER.encode(state)
        msgspec.json.decode(text, type=type(state))
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise UserError(f"The project holds a value that cannot be saved: {error}.") from error
    return text


@contextmanager
def faults_of(path: Path) -> Iterator[None]:
    """Words whatever a mangled file makes the libraries, or our own checks, raise."""
    try:
        yield
    except UserError as error:
        raise UserError(f"“{path.name}” cannot be opened. {error}") from error
    except msgspec.ValidationError as error:
        raise UserError(f"“{path.name}” is damaged: {str(error)[:200]}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
        raise UserError(f"“{path.name}” is damaged, incomplete, or not a linexplorer project.") from error


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        if not path.is_file():
            raise UserError(f"There is no file “{path}”.")
        file = path.open("rb")
    except OSError as error:
        raise UserError(f"“{path.name}” cannot be read: {error.strerror}.") from error
    with file:
        with faults_of(path):
            archive = zipfile.ZipFile(file)
            # The other methods are unpacked with no bound on memory.
            if {item.compress_type for item in archive.infolist()} - {
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            }:
                raise zipfile.BadZipFile
        yield archive


def _description_text(archive: zipfile.ZipFile) -> bytes:
    size = archive.getinfo(_DESCRIPTION).file_size
    limits.refuse_above(MOST_DESCRIPTION_BYTES, size, "bytes of settings", "The project")
    with archive.open(_DESCRIPTION) as member:
        return member.read(size + 1)


def _check_size(description: _Description, text_bytes: int) -> None:
    tables = description.tables
    limits.refuse_above(MOST_DESCRIPTION_BYTES, text_bytes, "bytes of settings", "The project")
    limits.refuse_above(MOST_SCENES, max(len(description.scenes), len(tables)), "scenes", "The project")
    for table in tables:
        limits.refuse_above(limits.COLUMNS, len(table.columns), "columns", "A table")
        limits.refuse_above(limits.CELLS, table.rows * len(table.columns), "cells", "A table")
    limits.refuse_above(MOST_TABLE_BYTES, sum(table.size for table in tables), "bytes of data", "The project")


def _stored(table: Dataset, project_path: Path) -> _Table:
    """The source is named from the project's folder: the two can move together, and the folders above stay private."""
    source = table.origin.path
    name = Path(source).name
    if source:
        with suppress(ValueError):  # on another drive, so there is no way from one to the other
            name = Path(os.path.relpath(os.path.realpath(source), project_path.resolve().parent)).as_posix()
    origin = replace(Provenance.of(table), path=_encodable(name), pasted="")
    columns = tuple(map(described, table.columns))
    return _Table(_encodable(table.name), table.n_rows, columns, origin, table.deleted)


def _loaded(
    archive: zipfile.ZipFile, place: int, table: _Table, project_path: Path, progress: Progress
) -> Dataset:
    if archive.getinfo(f"tables/{place}").file_size != table.size:
        raise UserError("A table is not of the size that the project states.")
    with archive.open(f"tables/{place}") as member:
        columns = read_columns(member, table.columns, table.rows, progress)
    source = table.origin.path
    if PureWindowsPath(source).anchor or PurePosixPath(source).anchor:
        source = PureWindowsPath(source).name  # we write no such path, and it could name another computer
    source = source and os.path.normpath(project_path.resolve().parent / source.replace("\0", ""))
    return Dataset(table.name, columns, replace(table.origin, path=source, pasted=""), table.deleted)


def _encodable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()
