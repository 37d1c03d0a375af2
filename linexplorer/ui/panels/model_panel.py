"""The left panel: the axes and the model on top, and everything else folded away."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document, Filter
from linexplorer.analysis.results import class_labels
from linexplorer.engine.models import models_for
from linexplorer.ui.icons import set_icon
from linexplorer.ui.panels.column_choices import choices_of, including
from linexplorer.ui.panels.filter_form import filter_form
from linexplorer.ui.panels.flags_form import flags_form
from linexplorer.ui.panels.show_form import overlays_form, show_form
from linexplorer.ui.panels.terms_form import predictors_form, terms_form
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Choices
from linexplorer.ui.widgets.form import Form
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.section import Section


class ModelPanel(LiveWidget):
    follows_document = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        layout = having(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(8, 8, 8, 8)
        layout.addWidget(_axes_form(store))
        layout.addSpacing(4)
        parts: tuple[tuple[str, Callable[[Store], QWidget], Callable[[Document], object]], ...] = (
            ("More predictors", predictors_form, lambda document: len(document.extra)),
            ("Terms", terms_form, _terms_summary),
            ("Overlay", overlays_form, lambda document: sum(not spec.pinned for spec in document.fits[1:])),
            ("Filter", filter_form, self._filter_summary),
            ("Flags", flags_form, lambda _: store.results.rows.flagged.count),
            ("Show", show_form, lambda _: ""),
        )
        self.sections = {title: Section(title, partial(make, store)) for title, make, _ in parts}
        self._summaries = {title: summary for title, _, summary in parts}
        for section in self.sections.values():
            layout.addWidget(section)
        layout.addStretch()

    def refresh(self) -> None:
        for title, section in self.sections.items():
            summary = self._summaries[title](self.store.document)
            section.summarise(format(summary, "," if isinstance(summary, int) else "") if summary else "")

    def _filter_summary(self, document: Document) -> str:
        if document.filter in (Filter(), Filter(keep_totals=True)):
            return ""
        return f"{self.store.results.rows.shown.count:,} rows"


def _terms_summary(document: Document) -> str:
    spec = document.fit
    parts = (
        (spec.degree > 1, f"degree {spec.degree}"),
        (spec.interactions, "interactions"),
        (spec.weights, "weighted"),
        (not spec.intercept, "no intercept"),
        (not spec.standardize, "unscaled"),
    )
    return ", ".join(text for applies, text in parts if applies and spec.kind.linear)


def _models(document: Document) -> Choices:
    return [(model.name, model.title) for model in models_for(bool(document.class_))]


def _axes_form(store: Store) -> Form:
    form = Form(store)

    def column(label: str, role: str, edit: Callable[..., Document], tip: str) -> None:
        def choices(document: Document) -> Choices:
            offered = choices_of(store.table)
            return including(offered.classes if role == "class_" else offered.axes, getattr(document, role))

        form.choice(
            label,
            choices,
            lambda document: getattr(document, role),
            lambda document, name: edit(document, store.table, name),
            tip=tip,
            searchable=True,
        )

    column("X", "x", edits.set_x, "The predictor on the horizontal axis. Type to search.")
    column(
        "Y", "y", edits.set_y, "The column on the vertical axis. Without a Class, it is the one predicted."
    )
    _add_swap_button(form)
    column(
        "Class", "class_", edits.set_class, "Choose a column with few values to predict it from both axes."
    )
    form.choice(
        "Fit", _models, lambda document: document.fit.model, edits.set_model, tip="The model that is fitted."
    )
    form.choice(
        "Positive",
        lambda document: _positive_choices(store, document),
        lambda document: _positive(store, document),
        lambda document, label: edits.set_fit(document, positive=label),
        when=lambda document: bool(document.class_) and bool(class_labels(store.results, document.class_)),
        tip="The class whose probability is modelled. Of three or more, it is fitted against the rest.",
    )
    return form


def _add_swap_button(form: Form) -> None:
    store = form.store
    button = having(
        QToolButton(),
        accessibleName="Swap axes",
        objectName="Swap axes",
        toolTip="Swap X and Y",
        autoRaise=True,
    )
    set_icon(button, "swap-vertical", store)
    button.clicked.connect(
        lambda: store.edit("Swap Axes", lambda document: edits.swap_axes(document, store.table))
    )
    form.put_beside_last(button)


def _positive(store: Store, document: Document) -> str:
    fit = store.results.fit
    return document.fit.positive or (fit.target.classes[1] if fit and fit.n_classes == 2 else "")


def _positive_choices(store: Store, document: Document) -> Choices:
    labels = class_labels(store.results, document.class_)
    return [*([("", "all classes")] if len(labels) > 2 else []), *((label, label) for label in labels)]
