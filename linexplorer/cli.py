"""The commands. Only the window's imports Qt."""

import atexit
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.predictor import predictor_of
from linexplorer.analysis.project import Project
from linexplorer.analysis.request import configured
from linexplorer.analysis.results import Results
from linexplorer.analysis.samples import samples
from linexplorer.analysis.sources import FIRST_SOURCE, is_table, open_source
from linexplorer.arguments import exports_of, options_of, parser_for, reading_of
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.shaped import shaped
from linexplorer.export.description import description_data, description_text
from linexplorer.export.destinations import check_destination, sources_of
from linexplorer.export.summary import aligned, as_json, notices_data, summary_data, summary_text
from linexplorer.export.wanted import SKIPPED
from linexplorer.feedback import Notice, Progress, UserError


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in _COMMANDS else ""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a Windows pipe would refuse λ
    if command and argv is None:
        # The process is ours and brief, and searching what the imports made for cycles would take a tenth of it.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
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
    gc.disable()  # it would only slow the imports, and the window collects from a timer of its own
    from linexplorer.ui.application import run

    def make(progress: Progress) -> Project:
        return configured(open_source(source, reading, progress), options, progress=progress).project

    if exports_of(arguments):
        project, results, _ = _fitted(source, arguments)
        _tell(notice for notice in results.notices if notice.code == SKIPPED)
        return run(lambda _: project, source)
    return run(make, source)


def _opened(source: str, arguments: Namespace) -> Project:
    """A reading option that had no effect is refused, so that nobody believes it was used."""
    reading = reading_of(arguments)
    project = open_source(source, reading)
    if reading != ReadOptions() and not is_table(source):
        raise UserError("Reading options are for tables, not for projects, samples or lessons.")
    for column in reading.columns:
        project.dataset[column.name]
    if reading.sheet and not project.dataset.origin.sheets:
        raise UserError(f"“{project.dataset.name}” is not a workbook, so it has no sheets.")
    return project


def _fit(arguments: Namespace) -> None:
    # The p-values will need it, and it loads while the file is read.
    Thread(target=import_module, args=("scipy.special",)).start()
    _, results, validation = _fitted(arguments.file, arguments, every_predictor=is_table(arguments.file))
    _tell(results.notices)
    search = {"validation": validation} if validation else {}
    print(as_json(summary_data(results) | search) if arguments.json else summary_text(results))


def _fitted(
    source: str, arguments: Namespace, every_predictor: bool = False
) -> tuple[Project, Results, dict[str, Any] | None]:
    """With its exports written."""
    wanted = exports_of(arguments)
    wanted.check([source])
    project = _opened(source, arguments)
    wanted.check_paths(sources_of(project))
    request = configured(project, options_of(arguments), every_predictor)
    return request.project, wanted.carried_out(request, source), request.validation


def _predict(arguments: Namespace) -> None:
    from linexplorer.analysis.scoring import read_for, score
    from linexplorer.export.model_file import read_parameters
    from linexplorer.export.rows import listing, write_csv, write_rows

    out = None if arguments.rows is None else Path(arguments.rows)
    sources = [arguments.model, arguments.file]
    project = None if is_table(arguments.model) else open_source(arguments.model)
    sources += sources_of(project) if project else ()
    if out:
        check_destination("rows", out, sources)
    predictor = (
        predictor_of(project.dataset, analyse(project.dataset, project.document))
        if project
        else read_parameters(Path(arguments.model))
    )
    scored = score(predictor, read_for(predictor.recipe, arguments.file, reading_of(arguments)))
    rows = listing(scored.results, scored.table, scored.rows)
    if out:
        write_rows(rows, out, [*sources, scored.table.origin.path])
    _tell(scored.notices)
    if arguments.json:
        counts = {"rows": len(scored.rows), "n": scored.count, "metrics": scored.metrics or None}
        print(as_json({**counts, "notices": notices_data(scored.notices)}))
    elif out:
        print(scored.summary)
    else:
        write_csv(rows, sys.stdout.buffer)


def _describe(arguments: Namespace) -> None:
    project = _opened(arguments.file, arguments)
    table = shaped(project.dataset, project.document.shaping)
    _tell(table.origin.notices, with_details=not arguments.json)
    print(as_json(description_data(table)) if arguments.json else description_text(table))


def _list(arguments: Namespace) -> None:
    if arguments.figures:
        from linexplorer.export.exporter import figure_titles

        print(aligned(list(figure_titles().items()), left=2))
        return
    from linexplorer.analysis.lessons import lessons

    print(*(f"sample:{name}" for name in samples()), *(f"lesson:{name}" for name in lessons()), sep="\n")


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
    "predict": _predict,
    "list": _list,
}
