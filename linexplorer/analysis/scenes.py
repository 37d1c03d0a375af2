"""Pure edits of a project's scenes."""

from dataclasses import replace

from msgspec import structs

from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.data.dataset import Dataset
from linexplorer.feedback import UserError


def add_scene(project: Project, source: Project | None = None) -> Project:
    """After the current scene: a copy of it without its caption, or the current scene of another project."""
    if source is None:
        scene, datasets = structs.replace(project.document, caption=""), project.datasets
    else:
        scene = structs.replace(source.document, dataset=len(project.datasets))
        datasets = (*project.datasets, source.dataset)
    place = project.current + 1
    scenes = (*project.scenes[:place], scene, *project.scenes[place:])
    return replace(project, datasets=datasets, scenes=scenes, current=place)


def remove_scene(project: Project) -> Project:
    if len(project.scenes) == 1:
        raise UserError("A project needs at least one scene.")
    scenes = (*project.scenes[: project.current], *project.scenes[project.current + 1 :])
    return _without_spare_tables(
        replace(project, scenes=scenes, current=min(project.current, len(scenes) - 1))
    )


def move_scene(project: Project, to: int) -> Project:
    scenes = list(project.scenes)
    to = min(max(to, 0), len(scenes) - 1)
    scenes.insert(to, scenes.pop(project.current))
    return replace(project, scenes=tuple(scenes), current=to)


def with_table(project: Project, document: Document, table: Dataset) -> Project:
    """The current scene becomes `document`, on a table of its own. The other scenes keep theirs."""
    scene = structs.replace(document, dataset=len(project.datasets))
    return _without_spare_tables(replace(project, datasets=(*project.datasets, table)).with_document(scene))


def _without_spare_tables(project: Project) -> Project:
    used = sorted({scene.dataset for scene in project.scenes})
    return replace(
        project,
        datasets=tuple(project.datasets[place] for place in used),
        scenes=tuple(structs.replace(scene, dataset=used.index(scene.dataset)) for scene in project.scenes),
    )
