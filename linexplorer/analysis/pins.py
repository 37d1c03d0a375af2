"""Pure edits of the pinned fits. A place is one in `Document.fits`."""

from itertools import count
from typing import Any

from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.defaults import document_for
from linexplorer.analysis.document import Document
from linexplorer.analysis.fitting import fit_label
from linexplorer.analysis.spec import FitSpec
from linexplorer.feedback import UserError


def pin(document: Document) -> Document:
    """A copy of the active fit, which keeps its columns and settings from now on."""
    pinned = _unnamed(replace(document.fit, pinned=document.variables()))
    if same := next((spec for spec in document.fits[1:] if _unnamed(spec) == pinned), None):
        raise UserError(f"This fit is pinned already, as “{fit_label(same)}”.")
    marks = (f"#{number} " for number in count(1))
    mark = next(mark for mark in marks if not any(spec.name.startswith(mark) for spec in document.fits))
    return replace(document, fits=(*document.fits, replace(pinned, name=mark + fit_label(pinned))))


def change(document: Document, place: int, **changes: Any) -> Document:
    fits = list(document.fits)
    fits[place] = replace(fits[place], **changes)
    return replace(document, fits=tuple(fits))


def remove(document: Document, place: int) -> Document:
    return replace(document, fits=document.fits[:place] + document.fits[place + 1 :])


def remove_pins(document: Document) -> Document:
    return replace(document, fits=(document.fit, *(spec for spec in document.fits[1:] if not spec.pinned)))


def make_active(document: Document, place: int) -> Document:
    """A pinned fit is copied, with its columns, and stays pinned. An overlay trades places with the active fit."""
    spec, old = document.fits[place], document.variables()
    if spec.pinned is None:
        fits = list(document.fits)
        fits[0], fits[place] = _unnamed(spec), fits[0]
        return replace(document, fits=tuple(fits))
    target, predictors, classify = spec.pinned.target, spec.pinned.predictors, spec.pinned.classify
    if spec.pinned != old:
        roles = document_for(target, list(predictors), classify)
        document = replace(edits.with_class(document, roles.class_), x=roles.x, y=roles.y, extra=roles.extra)
    active = _unnamed(replace(spec, pinned=None))
    return edits.set_fit(
        replace(document, fits=(active, *document.fits[1:])),
        **{name: getattr(active, name) for name in edits.SHARED_WITH_OVERLAYS},
    )


def _unnamed(spec: FitSpec) -> FitSpec:
    return replace(spec, name="", drawn=True)
