"""linexplorer from Python."""

import os
import warnings
from dataclasses import fields
from typing import TYPE_CHECKING, Any, get_args

from PySide6.QtWidgets import QApplication

from linexplorer.analysis.options import Options
from linexplorer.analysis.request import configured
from linexplorer.analysis.sources import FIRST_SOURCE, open_source, project_of
from linexplorer.data.column import Kind
from linexplorer.data.frames import from_frame
from linexplorer.data.read_options import ColumnOptions, ReadOptions
from linexplorer.export.destinations import KINDS, sources_of
from linexplorer.export.wanted import SKIPPED, Wanted
from linexplorer.feedback import UserError
from linexplorer.ui.application import create_application, show_window
from linexplorer.ui.window import MainWindow

if TYPE_CHECKING:
    import pandas

_LISTS = ("x", "define", "overlay", "reference", "interactions")


def explore(
    data: "pandas.DataFrame | str | os.PathLike[str]" = FIRST_SOURCE,
    x: Any = None,
    y: Any = None,
    **options: Any,
) -> MainWindow:
    """Show the window on a DataFrame, a file, "sample:NAME" or "lesson:NAME", and return it.

    The options are those of the command line, with `lam` for --lambda and `intercept=False` or
    `no_intercept=True` for --no-intercept. Blocks until the window closes only if there was no QApplication.
    Exports, such as `plot="fit.pdf"`, are written before the window shows.
    Raises `linexplorer.feedback.UserError` for bad input.
    """
    reading = _reading(options)
    wanted = _exports({field.name: options.pop(field.name, None) for field in fields(Wanted)})
    chosen = _options({**options, "x": x, "y": y})
    source = os.fspath(data) if isinstance(data, str | os.PathLike) else ""
    project = (
        open_source(source, reading) if isinstance(data, str | os.PathLike) else project_of(from_frame(data))
    )
    if not source and reading != ReadOptions():
        raise UserError("Reading options are for files. A DataFrame's kinds follow its dtypes.")
    wanted.check([source, *sources_of(project)])
    request = configured(project, chosen)
    project = request.project
    for notice in wanted.carried_out(request, source).notices if wanted else ():
        if notice.code == SKIPPED:
            warnings.warn(notice.message, stacklevel=2)
    application = None if QApplication.instance() else create_application()
    window = show_window(project, source)
    if application:
        application.exec()
    return window


def _reading(options: dict[str, Any]) -> ReadOptions:
    """Takes its own keywords out of `options`."""
    given = {name: options.pop(name) for name in ReadOptions.__struct_fields__ if name in options}
    for name, kind in (options.pop("kind", None) or {}).items():
        if kind not in get_args(Kind):
            raise UserError(f"A column's kind is number, category, text or date, not “{kind}”.")
        given["columns"] = (*given.get("columns", ()), ColumnOptions(name, kind))
    return ReadOptions(**given)


def _exports(given: dict[str, Any]) -> Wanted:
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() & {*KINDS, "figure"}:
        value = given[name]
        given[name] = [os.fspath(entry) for entry in (value if isinstance(value, list | tuple) else [value])]
    if "everything" in given:
        given["everything"] = os.fspath(given["everything"])
    if isinstance(given.get("size"), list | tuple):
        given["size"] = "x".join(map(str, given["size"]))
    return Wanted(**given)


def _options(given: dict[str, Any]) -> Options:
    given = {name: value for name, value in given.items() if value is not None}
    for name in ("intercept", "standardize"):
        if given.pop(f"no_{name}", False):
            given[name] = False
    if unknown := given.keys() - {field.name for field in fields(Options)}:
        raise TypeError(f"explore() got an unexpected keyword argument {min(unknown)!r}")
    for name in given.keys() & _LISTS:
        value = given[name]
        if isinstance(value, dict):
            value = [f"{key}={entry}" for key, entry in value.items()]
        given[name] = [str(entry) for entry in ([value] if isinstance(value, str | int) else value)]
    for name in given.keys() & {"y", "positive", "weights", "colour"}:
        given[name] = str(given[name])
    return Options(**given)
