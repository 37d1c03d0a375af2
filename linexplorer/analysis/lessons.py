"""The bundled lessons: one TOML file each, a title and a list of scenes.

A scene holds the fields of a Document that differ from the scene before it. One that names its data starts
afresh, with `sample`, `blank` ("classes" or "line"), `columns`, or a `recipe` that has a `kind`.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from linexplorer.analysis.document import Document, Recipe
from linexplorer.analysis.project import Project
from linexplorer.analysis.samples import open_sample, resource
from linexplorer.feedback import Progress, UserError, unwatched


class _Lesson(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    scenes: list[dict[str, Any]]


def lessons() -> dict[str, str]:
    """Each lesson's name and title, in the order of teaching."""
    return {name: _read(path).title for name, path in _files().items()}


def open_lesson(name: str, progress: Progress = unwatched) -> Project:
    from linexplorer.analysis.generating import blank_project, generated_project, listed_project

    files = _files()
    if name not in files:
        raise UserError(f"There is no lesson “{name}”. There are: {', '.join(files)}.")
    openers: dict[str, Callable[[Any], Project]] = {
        "sample": lambda sample: open_sample(sample, progress),
        "blank": lambda task: blank_project(classes=task == "classes"),
        "columns": listed_project,
        "recipe": lambda recipe: generated_project(msgspec.convert(recipe, Recipe)),
    }
    lesson = _read(files[name])
    sources: dict[str, Project] = {}
    scenes: list[Document] = []
    for changes in lesson.scenes:
        how = next((how for how in openers if how in changes), "")
        source = changes.pop(how, None)
        follows_on = not how or (how == "recipe" and "kind" not in source)
        if how and follows_on:
            source = _merged(msgspec.to_builtins(scenes[-1].recipe), source)
        if how and repr(source) not in sources:
            sources[repr(source)] = openers[how](source)
        scene = scenes[-1] if follows_on else sources[repr(source)].document
        if how:
            recipe = sources[repr(source)].document.recipe
            scene = replace(scene, dataset=list(sources).index(repr(source)), recipe=recipe)
        scenes.append(msgspec.convert(_merged(msgspec.to_builtins(scene), changes), Document))
    datasets = tuple(source.dataset for source in sources.values())
    return Project(datasets, tuple(scenes), title=lesson.title)


def _files() -> dict[str, Path]:
    """A file's name is its place in the order, a hyphen, and the lesson's name."""
    return {path.stem.partition("-")[2]: path for path in sorted(resource("lessons").glob("*.toml"))}


def _read(path: Path) -> _Lesson:
    return msgspec.toml.decode(path.read_bytes(), type=_Lesson)


def _merged(before: Any, changes: Any) -> Any:
    """Tables are merged, and all else is replaced. TOML has no null, so `false` takes a table away."""
    if not isinstance(before, dict):
        return changes
    if changes is False:
        return None
    return {**before, **{name: _merged(before.get(name), value) for name, value in changes.items()}}
