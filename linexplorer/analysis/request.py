"""A source and its options, made into a Project: what the command line and `explore` share."""

from linexplorer.analysis.options import Options, apply_options
from linexplorer.analysis.project import Project
from linexplorer.feedback import Progress, unwatched


def configured(
    project: Project, options: Options, every_predictor: bool = False, progress: Progress = unwatched
) -> Project:
    if options == Options() and not every_predictor:
        return project
    document = apply_options(project.dataset, project.document, options, every_predictor)
    return project.with_document(document)
