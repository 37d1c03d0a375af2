"""The bundled tables, with their kinds, roles and credits."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import msgspec

from linexplorer.analysis.defaults import document_for
from linexplorer.analysis.project import Project
from linexplorer.analysis.spec import FitSpec
from linexplorer.data.read_options import ColumnOptions, ReadOptions
from linexplorer.data.reader import read_table
from linexplorer.feedback import Progress, UserError, unwatched


class Sample(msgspec.Struct, frozen=True):
    title: str
    file: str
    credit: str
    terms: str
    target: str
    axes: tuple[str, ...]
    all_predictors: bool = False
    categories: tuple[str, ...] = ()
    fit: FitSpec | None = None


def resource(*parts: str) -> Path:
    return Path(str(files("linexplorer.resources").joinpath(*parts)))


def samples() -> dict[str, Sample]:
    return msgspec.toml.decode(resource("samples", "index.toml").read_bytes(), type=dict[str, Sample])


def open_sample(name: str, progress: Progress = unwatched) -> Project:
    sample = samples().get(name)
    if sample is None:
        raise UserError(f"There is no sample “{name}”. There are: {', '.join(samples())}.")
    options = ReadOptions(
        "utf-8", columns=tuple(ColumnOptions(column, "category") for column in sample.categories)
    )
    table = read_table(resource("samples", sample.file), options, progress)
    # A sample is no file of the user's, to reload or to name in a saved project.
    table = replace(table, name=name, origin=replace(table.origin, path=""))
    others = [column.name for column in table.columns if column.name not in (sample.target, *sample.axes)]
    predictors = [*sample.axes, *(others if sample.all_predictors else [])]
    document = document_for(sample.target, predictors, not table[sample.target].is_numeric)
    if sample.fit:
        document = msgspec.structs.replace(document, fits=(sample.fit,))
    return Project((table,), (document,), title=sample.title)
