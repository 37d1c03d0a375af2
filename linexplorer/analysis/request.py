"""A source and its options, made into a Project: what the command line and `explore` share."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Display, Document
from linexplorer.analysis.options import Options, apply_options
from linexplorer.analysis.project import Project
from linexplorer.analysis.tuning_edits import slider_search
from linexplorer.feedback import Notice, Progress, portion, unwatched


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
    if options.lam == "cv":
        return _validated(project, document, progress)
    return Configured(project.with_document(document))


def _validated(project: Project, document: Document, progress: Progress) -> Configured:
    from linexplorer.analysis.tuning import tuning_of

    # Some penalty spares this first fit the search for separation. The search does not depend on how much.
    start = replace(document, fits=(replace(document.fit, lam=1.0, k=1),), display=Display())
    cache = Cache()
    results = analyse(project.dataset, start, cache, portion(progress, 0, 10))
    tuning = tuning_of(results, cache, progress, slider_search(document))
    validation = {
        "ks" if tuning.over == "k" else "lambdas": tuning.values.astype(
            int if tuning.over == "k" else float
        ).tolist(),
        **({} if tuning.mixes is None else {"l1_ratios": tuning.mixes.tolist()}),
        "scores": tuning.scores.tolist(),
        "std_errors": tuning.errors.tolist(),
        "training": tuning.training.tolist(),
        "measure": tuning.measure,
        "method": tuning.method,
        "rule": document.search.rule,
    }
    notices = (Notice("validation", tuning.note),) if tuning.note else ()
    return Configured(project.with_document(tuning.applied(document)), validation, notices)
