"""A source and its options, made into a Project: what the command line and `explore` share."""

from dataclasses import dataclass
from typing import Any

from linexplorer.analysis.options import Options, apply_options
from linexplorer.analysis.project import Project
from linexplorer.feedback import Notice, Progress, unwatched


@dataclass(frozen=True)
class Configured:
    project: Project
    validation: dict[str, Any] | None = None
    """The search behind `lam="cv"`, as `fit --json` prints it."""
    notices: tuple[Notice, ...] = ()


def configured(
    project: Project, options: Options, every_predictor: bool = False, progress: Progress = unwatched
) -> Configured:
    if options == Options() and not every_predictor:
        return Configured(project)
    document = apply_options(project.dataset, project.document, options, every_predictor)
    return Configured(project.with_document(document))
