"""The folded controls for what the plot shows."""

from collections.abc import Callable
from typing import Any

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.engine.models import MODELS
from linexplorer.plots.projections import PROJECTIONS
from linexplorer.ui.panels.column_choices import choices_of
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Choices
from linexplorer.ui.widgets.form import Form, Read, always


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
    return form
