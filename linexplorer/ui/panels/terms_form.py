"""The folded controls for the predictors and the terms made from them."""

from itertools import combinations

from PySide6.QtWidgets import QHBoxLayout, QWidget

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.analysis.terms import MOST_DEGREE
from linexplorer.data.kinds import looks_like_id
from linexplorer.ui.panels.column_choices import choices_of
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Choices, Chooser
from linexplorer.ui.widgets.form import Form, Read, always
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

_MOST_PAIRED = 30


def predictors_form(store: Store) -> Form:
    def offered(document: Document) -> Choices:
        taken, table = (document.x, document.y, document.class_), store.table
        return [
            (column.name, column.name)
            for column in table.columns
            if column.name not in taken and (not looks_like_id(column) or column.name in document.extra)
        ]

    form = Form(store)
    form.checklist("predictors", offered, lambda document: document.extra, edits.set_extra, rows=9)
    return form


def terms_form(store: Store) -> Form:
    def linear(document: Document) -> bool:
        return document.fit.kind.linear

    def switch(label: str, field: str, tip: str, when: Read[bool] = linear) -> None:
        form.check(
            label,
            lambda document: getattr(document.fit, field),
            lambda document, on: edits.set_fit(document, **{field: on}),
            when,
            tip,
        )

    form = Form(store)
    form.whole_number(
        "Degree",
        1,
        MOST_DEGREE,
        lambda document: document.fit.degree,
        lambda document, degree: edits.set_fit(document, degree=degree),
        linear,
        "Add each number's powers up to this one, which curves the line or the boundary.",
    )
    form.choice(
        "Weights",
        lambda _: choices_of(store.table).numbers_or_none,
        lambda document: document.fit.weights,
        lambda document, name: edits.set_fit(document, weights=name),
        linear,
        "How much each row counts.",
        searchable=True,
    )
    switch("Intercept", "intercept", "Without one, the fit passes through the origin.")
    switch(
        "Standardise terms",
        "standardize",
        "Divide each term by its standard deviation before penalising it or finding neighbours.",
        always,
    )
    switch(
        "HC3 standard errors",
        "hc3",
        "Standard errors that stay valid where the noise is uneven.",
        lambda document: document.fit.kind.has_hc3,
    )
    _add_references(form)

    def can_interact(document: Document) -> bool:
        return linear(document) and 2 <= len(document.variables().predictors) <= _MOST_PAIRED

    def pairs(document: Document) -> list[tuple[tuple[str, str], str]]:
        chosen = document.fit.interactions
        ordered = (
            (b, a) if (b, a) in chosen else (a, b)
            for a, b in combinations(document.variables().predictors, 2)
        )
        return [(pair, " × ".join(pair)) for pair in ordered]

    form.add("", plain_label("Interactions"), when=can_interact)
    form.checklist(
        "interactions",
        pairs,
        lambda document: document.fit.interactions,
        lambda document, chosen: edits.set_fit(document, interactions=tuple(chosen)),
        can_interact,
        rows=5,
    )
    return form


def _add_references(form: Form) -> None:
    store = form.store
    column, level, pair = Chooser("Reference column"), Chooser("Reference level"), QWidget()
    layout = having(QHBoxLayout(pair), spacing=4)
    layout.setContentsMargins(0, 0, 0, 0)
    for chooser in (column, level):
        chooser.setMinimumContentsLength(4)
        layout.addWidget(chooser)

    def categories() -> dict[str, list[str]]:
        """Each one's levels, the reference first."""
        fit = store.results.fit
        both = zip(fit.terms.columns, fit.terms.levels, strict=True) if fit and fit.spec.kind.linear else ()
        return {source.name: [source.levels[code] for code in codes] for source, codes in both if codes}

    def show(_: object = None) -> None:
        known = categories()
        name = column.currentText() if column.currentText() in known else next(iter(known))
        column.show_choice([(other, other) for other in known], name)
        level.show_choice([(label, label) for label in sorted(known[name])], known[name][0])

    def choose(label: str) -> None:
        references = {**dict(store.document.fit.references), column.currentText(): label}
        store.edit(
            "Change Reference", lambda document: edits.set_fit(document, references=tuple(references.items()))
        )

    column.chosen.connect(show)
    level.chosen.connect(choose)
    tip = "The level that the category's other levels are compared with."
    form.add("", plain_label("Reference level"), when=lambda _: bool(categories()), tip=tip)
    form.add("", pair, show, lambda _: bool(categories()), tip)
