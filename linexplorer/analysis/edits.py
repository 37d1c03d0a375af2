"""Pure edits of the axes, the fits, the filter and the flags: a Document in, a consistent Document out."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from linexplorer.analysis.defaults import is_class_like, numeric_columns
from linexplorer.analysis.document import Document, Flag
from linexplorer.analysis.spec import FitSpec
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import condition
from linexplorer.data.rowset import RowSet

# Overlays exist to be compared with the active fit, so they see the data as it does.
SHARED_WITH_OVERLAYS = {"weights", "positive", "references", "standardize"}


def set_x(document: Document, table: Dataset, name: str) -> Document:
    if name == document.y:
        return swap_axes(document, table)
    if name == document.class_:
        document = set_class(document, table, "")
    return _replace_axes(document, x=name)


def set_y(document: Document, table: Dataset, name: str) -> Document:
    if name == document.x:
        return swap_axes(document, table)
    return _with_y(_replace_axes(document, y=name), document, table)


def swap_axes(document: Document, table: Dataset) -> Document:
    display = replace(document.display, log_x=document.display.log_y, log_y=document.display.log_x)
    return _with_y(replace(document, x=document.y, y=document.x, display=display), document, table)


def set_class(document: Document, table: Dataset, name: str) -> Document:
    """An empty name goes back to a regression. An axis that loses its column takes another number column."""
    if name and name == document.x:
        document = _replace_axes(document, x=_spare_column(document, table))
    elif not name and document.y and not table[document.y].is_numeric:
        document = _replace_axes(document, y=_spare_column(document, table))
    return with_class(document, name)


def set_extra(document: Document, names: Iterable[str]) -> Document:
    taken = (document.x, document.y, document.class_)
    return replace(document, extra=tuple(name for name in dict.fromkeys(names) if name not in taken))


def set_fit(document: Document, **changes: Any) -> Document:
    """Change fields of the active fit."""
    shared = {name: value for name, value in changes.items() if name in SHARED_WITH_OVERLAYS}
    others = (spec if spec.pinned else replace(spec, **shared) for spec in document.fits[1:])
    return replace(document, fits=(replace(document.fit, **changes), *others))


def set_model(document: Document, model: str) -> Document:
    return set_fit(set_overlay(document, model, False), model=model, keep=None, threshold=0.5)


def set_overlay(document: Document, model: str, shown: bool) -> Document:
    active = document.fit
    others = tuple(spec for spec in document.fits[1:] if spec.pinned or spec.model != model)
    added = FitSpec(
        model, tau=active.tau, k=active.k, **{name: getattr(active, name) for name in SHARED_WITH_OVERLAYS}
    )
    return replace(document, fits=(active, *others, *([added] if shown else [])))


def set_model_setting(document: Document, **changes: Any) -> Document:
    """Change τ, k or the shared variances, for the active fit and the overlays alike."""
    return replace(
        document, fits=tuple(spec if spec.pinned else replace(spec, **changes) for spec in document.fits)
    )


def set_display(document: Document, **changes: Any) -> Document:
    return replace(document, display=replace(document.display, **changes))


def set_filter(document: Document, **changes: Any) -> Document:
    return replace(document, filter=replace(document.filter, **changes))


def flag(document: Document, rows: RowSet, reason: str = "") -> Document:
    """Rows that were flagged already take the new reason, if there is one."""
    by_reason = {old.reason: old.rows for old in document.flags}
    for old, flagged in by_reason.items():
        if reason:
            by_reason[old] = flagged - rows
        else:
            rows -= flagged
    by_reason[reason] = by_reason.get(reason, RowSet()) | rows
    return replace(document, flags=tuple(Flag(flagged, why) for why, flagged in by_reason.items() if flagged))


def unflag(document: Document, table: Dataset, rows: RowSet) -> Document:
    if document.flag_rule:
        by_rule = RowSet.from_mask(condition(document.flag_rule, table))
        if by_rule - rows != by_rule:
            # The rule no longer describes the flags, so it becomes the reason of those that stay.
            for old in document.flags:
                by_rule -= old.rows
            document = flag(replace(document, flag_rule=""), by_rule, document.flag_rule)
    remaining = (Flag(old.rows - rows, old.reason) for old in document.flags)
    return replace(document, flags=tuple(kept for kept in remaining if kept.rows))


def clear_flags(document: Document) -> Document:
    return replace(document, flags=(), flag_rule="")


def _replace_axes(document: Document, **axes: str) -> Document:
    """A predictor that moves onto an axis trades places with the one there, so that the model stays."""
    [(axis, name)] = axes.items()
    old = getattr(document, axis)
    was_predictor = old in document.variables().predictors
    extra = [old if other == name and was_predictor else other for other in document.extra]
    return set_extra(replace(document, **axes), extra)


def _with_y(document: Document, before: Document, table: Dataset) -> Document:
    """Where Y is the target, its kind decides between a regression and a probability curve."""
    if before.class_ and before.class_ != before.y:
        return document
    return with_class(document, document.y if is_class_like(table[document.y]) else "")


def with_class(document: Document, name: str) -> Document:
    if name == document.class_:
        return document
    active = document.fit
    if not (active.kind.classifies if name else active.kind.regresses):
        # λ is on another scale under another loss.
        active = replace(active, model="logistic" if name else "least-squares", lam=0.0, keep=None)
    same_task = bool(name) == bool(document.class_)
    others = tuple(spec for spec in document.fits[1:] if spec.pinned or same_task)
    display = replace(document.display, picture="slice")
    document = replace(document, class_=name, fits=(active, *others), display=display)
    return set_fit(set_extra(document, document.extra), positive="", threshold=0.5)


def _spare_column(document: Document, table: Dataset) -> str:
    taken = (document.x, document.y, document.class_)
    candidates = (*document.extra, *(column.name for column in numeric_columns(table)))
    return next((name for name in candidates if name not in taken and table[name].is_numeric), "")
