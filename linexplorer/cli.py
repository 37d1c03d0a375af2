"""The commands. Only the window's imports Qt."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.project import Project
from linexplorer.analysis.request import configured
from linexplorer.analysis.samples import samples
from linexplorer.analysis.sources import FIRST_SOURCE, is_table, open_source
from linexplorer.arguments import options_of, parser_for, reading_of
from linexplorer.data.shaped import shaped
from linexplorer.export.description import description_data, description_text
from linexplorer.export.summary import as_json, summary_data, summary_text
from linexplorer.feedback import Notice, Progress, UserError


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in _COMMANDS else ""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a Windows pipe would refuse λ
    try:
        return _COMMANDS[command](parser_for(command).parse_args(words)) or 0
    except UserError as error:
        print("linexplorer:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except MemoryError:
        print("linexplorer: There is not enough memory for that.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _window(arguments: Namespace) -> int:
    source, reading, options = arguments.file or FIRST_SOURCE, reading_of(arguments), options_of(arguments)
    if is_table(source) and not Path(source).exists():
        raise UserError(f"There is no file or command “{source}”. See linexplorer --help.")
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise UserError("There is no screen to open the window on. linexplorer fit works without one.")
    from linexplorer.ui.application import run

    def make(progress: Progress) -> Project:
        return configured(open_source(source, reading, progress), options, progress=progress).project

    return run(make, source)


def _fit(arguments: Namespace) -> None:
    project = open_source(arguments.file, reading_of(arguments))
    request = configured(project, options_of(arguments), every_predictor=is_table(arguments.file))
    project = request.project
    results = analyse(project.dataset, project.document)
    if results.fit is None:
        raise UserError(results.failure)
    results = replace(results, notices=(*results.notices, *request.notices))
    _tell(results.notices)
    validation = {"validation": request.validation} if request.validation else {}
    print(as_json(summary_data(results) | validation) if arguments.json else summary_text(results))


def _describe(arguments: Namespace) -> None:
    project = open_source(arguments.file, reading_of(arguments))
    table = shaped(project.dataset, project.document.shaping)
    _tell(table.origin.notices, with_details=not arguments.json)
    print(as_json(description_data(table)) if arguments.json else description_text(table))


def _list(arguments: Namespace) -> None:
    for name in samples():
        print(f"sample:{name}")


def _tell(notices: Iterable[Notice], with_details: bool = False) -> None:
    for notice in notices:
        print(
            f"Notice: {notice.message}",
            *(notice.details if with_details else ()),
            sep="\n  ",
            file=sys.stderr,
        )


_COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "": _window,
    "fit": _fit,
    "describe": _describe,
    "list": _list,
}
