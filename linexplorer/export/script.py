"""A Python or R script that reproduces the active fit without linexplorer."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from linexplorer import __version__
from linexplorer.analysis.atomic import replacing
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.results import Fit, Results, fit_of
from linexplorer.data.column import Column
from linexplorer.export.script_data import cleaned_path, plain_source, reading, write_cleaned
from linexplorer.export.script_language import PYTHON, Language, R, Writer
from linexplorer.export.script_python import python_fit
from linexplorer.export.script_r import r_fit
from linexplorer.export.script_recipe import Recipe, recipe_for
from linexplorer.export.script_rows import Preparation
from linexplorer.export.script_terms import terms_code
from linexplorer.feedback import Progress, UserError, portion, unwatched

_LANGUAGES = {".py": (PYTHON, python_fit), ".r": (R, r_fit)}


def write_script(
    results: Results, path: Path, sources: Iterable[str], progress: Progress = unwatched
) -> list[Path]:
    """The files written: the script, then its cleaned data where it cannot simply read the source.

    Raises UserError, and writes nothing, for a fit that the language's libraries cannot reproduce.
    """
    if path.suffix.lower() not in _LANGUAGES:
        raise UserError(f"A script's name must end in .py or .R, and “{path.name}” does not.")
    fit, table = fit_of(results), results.table
    language, fitting = _LANGUAGES[path.suffix.lower()]
    recipe = recipe_for(fit, language.name, portion(progress, 0, 3))
    imports, ending = fitting(recipe)
    write = Writer(language)
    preparation = Preparation(results, fit, write)
    columns = preparation.columns
    _check_text(recipe, language, columns)
    body = [*preparation.paragraphs, terms_code(fit, table, write), *ending]

    sources = [*sources, table.origin.path]
    source = plain_source(table, columns, portion(progress, 1, 3))
    data = source or cleaned_path(path, sources)
    is_beside = source is None or source.parent == path.absolute().parent
    location = write("beside", language.text(data.name)) if is_beside else language.text(data.as_posix())
    body.insert(0, reading(write, location, columns, is_cleaned=source is None))

    head = _heading(fit, table.name, language)
    if language is PYTHON:
        libraries = "\n".join(["import numpy as np", "import pandas as pd", *imports])
        head = "\n\n".join([head, *["from pathlib import Path"] * is_beside, libraries])
    gap = "\n\n\n" if language is PYTHON and write.helpers() else "\n\n"
    with replacing(path, sources) as script:
        script.write((gap.join([head, *write.helpers(), "\n\n".join(body)]) + "\n").encode())
        if source is None:
            with replacing(data, sources) as file:
                write_cleaned(file, columns, portion(progress, 2, 3))
    return [path] if source else [path, data]


def _heading(fit: Fit, table: str, language: Language) -> str:
    """Users' text comes after the second line, up to which Python looks for the name of an encoding."""
    what = f"{fit.label}: {fit.target.name} in {counted(fit.rows.count, 'row')} of {table}."
    return (
        f"# Reproduces a fit made in linexplorer {__version__}, and prints its coefficients in the data's units.\n"
        f"#\n{language.comment(what)}"
    )


def _check_text(recipe: Recipe, language: Language, columns: Sequence[Column]) -> None:
    unreadable = "\0\r" if language is R else "\0"
    for column in columns:
        texts = [column.name, *column.levels]
        if any(letter in text for text in texts for letter in unreadable):
            recipe.refuse(f"its CSV reader changes a control character in “{column.name}”")
    if language is R and "deparse.level" in recipe.fit.terms.names:
        recipe.refuse("cbind takes the column “deparse.level” for an option. Rename it")
