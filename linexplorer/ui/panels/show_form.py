"""The folded controls for what the plot shows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.analysis.geometry import has_plane
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.weight_space import chosen_pair
from linexplorer.engine.models import MODELS
from linexplorer.plots.catalogue import catalogue
from linexplorer.plots.projections import PROJECTIONS
from linexplorer.ui.panels.column_choices import choices_of
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Choices
from linexplorer.ui.widgets.form import Form, Read, always

RESIDUALS = (("none", "Hidden"), ("sticks", "Sticks"), ("squares", "Squares"))


def figure_choices(document: Document, results: Results) -> Choices:
    entries = catalogue().values()
    offered = (entry for entry in entries if entry.name == document.display.figure or entry.applies(results))
    return [("", "Nothing"), *((entry.name, entry.title) for entry in offered)]


def overlays_form(store: Store) -> Form:
    def offered(document: Document) -> Choices:
        others = [model for model in MODELS.values() if model.name != document.fit.model]
        if not document.class_:
            return [(model.name, model.title) for model in others if model.regresses]
        line = [("least-squares", "Line of Y on X")] if document.class_ != document.y else []
        return [*((model.name, model.title) for model in others if model.classifies), *line]

    def overlaid(document: Document) -> list[str]:
        return [spec.model for spec in document.fits[1:] if not spec.pinned]

    def choose(document: Document, models: list[str]) -> Document:
        for model in sorted(set(models) ^ set(overlaid(document))):
            document = edits.set_overlay(document, model, model in models)
        return document

    form = Form(store)
    form.checklist("overlays", offered, overlaid, choose)
    return form


def show_form(store: Store) -> Form:
    form = Form(store)

    def read(field: str) -> Callable[[Document], Any]:
        return lambda document: getattr(document.display, field)

    def write(field: str) -> Callable[[Document, Any], Document]:
        return lambda document, value: edits.set_display(document, **{field: value})

    def switch(label: str, field: str, tip: str, when: Read[bool] = always) -> None:
        form.check(label, read(field), write(field), when, tip)

    def column(label: str, field: str, tip: str, when: Read[bool] = always) -> None:
        form.choice(
            label,
            lambda _: choices_of(store.table).any_or_none,
            read(field),
            write(field),
            when,
            tip,
            searchable=True,
        )

    def pictures(_: Document) -> Choices:
        fit = store.results.fit
        return [
            ("slice", "The chosen axes"),
            *((name, view.title) for name, view in PROJECTIONS.items() if fit and view.applies(fit)),
        ]

    def on_axes(document: Document) -> bool:
        return document.display.picture == "slice"

    def is_number(name: str) -> bool:
        return bool(name) and store.table[name].kind == "number"

    def has_errors(document: Document) -> bool:
        fit = store.results.fit
        one_axis = document.class_ in ("", document.y)
        return (
            on_axes(document)
            and one_axis
            and fit is not None
            and fit.inference is not None
            and fit.n_classes <= 2
        )

    def linear(document: Document) -> bool:
        return document.fit.kind.linear

    form.choice(
        "Plot",
        pictures,
        read("picture"),
        write("picture"),
        lambda document: len(pictures(document)) > 1,
        "Other pictures show every row where the fit puts it.",
    )
    column("Colour", "colour", "Colour the points by a column.", lambda document: not document.class_)
    switch(
        "A fit for each colour",
        "by_group",
        "Fit each group separately too.",
        lambda document: bool(document.display.colour) and not document.class_,
    )
    column("Label", "label", "Write a column's values beside the points.", on_axes)
    switch(
        "Logarithmic X",
        "log_x",
        "Changes the picture, never the fit.",
        lambda document: on_axes(document) and is_number(document.x),
    )
    switch(
        "Logarithmic Y",
        "log_y",
        "Changes the picture, never the fit.",
        lambda document: on_axes(document) and is_number(document.y) and document.y != document.class_,
    )
    switch("Equal scales", "equal_scales", "One unit is as long on both axes, so right angles look right.")
    switch(
        "Geometry",
        "geometry",
        "The boundary's normal, its positive side, and its distance from the origin and from a point.",
        lambda document: has_plane(document, store.table),
    )
    form.choice(
        "Residuals",
        lambda _: RESIDUALS,
        read("residuals"),
        write("residuals"),
        lambda document: on_axes(document) and not document.class_,
        "Each row's error as a stick, or as the square that least squares adds up.",
    )
    switch("Marginal histograms", "marginals", "Each axis's distribution, along its edge.", on_axes)
    switch("Confidence band", "confidence", "Where the true line lies, with 95% confidence.", has_errors)
    switch(
        "Prediction band",
        "prediction",
        "Where 95% of new rows would fall.",
        lambda document: has_errors(document) and document.fit.model == "least-squares",
    )
    switch(
        "Shade the regions",
        "shading",
        "Deeper where the class is surer.",
        lambda document: on_axes(document) and document.class_ not in ("", document.y),
    )
    switch(
        "Standardised distances",
        "standardised_distance",
        "Measure signed distances in standard deviations.",
        linear,
    )
    form.choice(
        "Beside",
        lambda document: figure_choices(document, store.results),
        read("figure"),
        write("figure"),
        tip="A second figure, beside the plot and in presentations.",
    )
    switch(
        "In place of the plot",
        "figure_alone",
        "The second figure takes all the room.",
        lambda document: bool(document.display.figure),
    )
    _add_weight_axes(form)
    return form


def _add_weight_axes(form: Form) -> None:
    store = form.store

    def applies(document: Document) -> bool:
        return document.display.figure == "weight-space" and catalogue()["weight-space"].applies(
            store.results
        )

    def fit() -> Fit:
        assert store.results.fit is not None
        return store.results.fit

    def terms(document: Document) -> list[str]:
        return [fit().terms.names[term] for term in chosen_pair(fit(), document.display).terms]

    def choose_term(axis: int, document: Document, name: str) -> Document:
        old = terms(document)
        pair = [old[axis] if other == name else other for other in old]
        pair[axis] = name
        return edits.set_display(document, weight_terms=tuple(pair))

    def add_term(axis: int, label: str) -> None:
        form.choice(
            label,
            lambda _: [(name, name) for name in fit().terms.names],
            lambda document: terms(document)[axis],
            partial(choose_term, axis),
            applies,
            "The term whose weight is on this axis of weight space.",
            searchable=True,
        )

    add_term(0, "Across")
    add_term(1, "Up")
    form.choice(
        "Of class",
        lambda _: [(label, label) for label in fit().target.classes],
        lambda document: fit().target.classes[chosen_pair(fit(), document.display).function],
        lambda document, label: edits.set_display(document, weight_class=label),
        lambda document: applies(document) and fit().n_classes > 2,
        "Each class has weights of its own.",
    )
