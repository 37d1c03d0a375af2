"""The sliders under the plot: λ and the mix, k, τ and the threshold."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QWidget

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.analysis.spec import PENALTY_TITLES, FitSpec
from linexplorer.analysis.tuning_edits import OVER_TITLES, slider_search
from linexplorer.feedback import UserError
from linexplorer.ui.best import take_best
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.number_slider import NumberSlider, Travel
from linexplorer.ui.widgets.properties import having

_MOST_NEIGHBOURS = 500
_LEAST_WIDTH = 400


class SettingsBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self._presenting = store, False
        self.penalty = Chooser("Penalty")
        self.penalty.setToolTip(
            "Ridge shrinks the weights; lasso also sets some to exactly 0; elastic net mixes the two."
        )
        self.penalty.chosen.connect(
            lambda name: store.edit("Change Penalty", lambda document: edits.set_fit(document, penalty=name))
        )
        self.lam = _slider(
            store, "λ", "lambda", "lam", edits.set_fit, "The penalty's strength. At 0 there is none."
        )
        self.mix = _slider(store, "Mix", "mix", "l1_ratio", edits.set_fit, "α: 0 is ridge and 1 is lasso.")
        self.k = _slider(store, "k", "k", "k", edits.set_model_setting, "How many neighbours vote.")
        self.tau = _slider(
            store,
            "τ",
            "tau",
            "tau",
            edits.set_model_setting,
            "The share of the rows that lie below the line.",
        )
        self.threshold = threshold_slider(store, "threshold")
        self.best = having(QPushButton(), objectName="best")
        self.best.setToolTip("Take the value with the least held-out error, as set up in the Validation tab.")
        self.best.clicked.connect(lambda: take_best(store, slider_search))
        self.mix.set_travel(Travel(0, 1, steps=100))
        self.tau.set_travel(Travel(0.01, 0.99, steps=98, least=1e-6, most=1 - 1e-6))
        self.shared = having(
            QCheckBox("Same variances in every class"),
            accessibleName="Shared variances",
            objectName="shared variances",
        )
        self.shared.setToolTip("This makes the boundary of naive Bayes a straight line.")
        self.shared.clicked.connect(
            lambda on: store.edit(
                "Change Variances", lambda document: edits.set_model_setting(document, shared_variance=on)
            )
        )
        self.row = having(QHBoxLayout(self), spacing=12)
        self.row.setContentsMargins(8, 4, 8, 4)
        self.setMinimumWidth(_LEAST_WIDTH)  # many sliders at once are squeezed, and never widen the window
        for widget, stretch in (
            (self.penalty, 0),
            (self.lam, 5),
            (self.mix, 3),
            (self.k, 3),
            (self.best, 0),
            (self.tau, 3),
            (self.threshold, 3),
            (self.shared, 0),
        ):
            self.row.addWidget(widget, stretch)
        store.project_changed.connect(self._refresh)
        store.results_changed.connect(self._refresh)
        self._refresh()

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self._refresh()

    def _refresh(self) -> None:
        document, results = self.store.document, self.store.results
        spec, fit = document.fit, results.fit
        readers: dict[str, FitSpec] = {
            other.kind.setting: other
            for other in reversed(document.fits)
            if not other.pinned or other is spec
        }
        over = slider_search(document)
        if over and self.best.text() != (text := f"Best {OVER_TITLES[over]}"):
            having(self.best, text=text, accessibleName=text)
        put_away = self._presenting and document.display.hide_penalty
        has_penalty = spec.kind.linear and not put_away
        shown = {
            self.penalty: has_penalty,
            self.lam: has_penalty,
            self.mix: has_penalty and spec.penalty == "elastic",
            self.k: "k" in readers,
            self.best: over is not None and (over == "k" or not put_away),
            self.tau: "tau" in readers,
            self.threshold: has_threshold(self.store)
            and (spec.threshold != 0.5 or self.threshold.slider.hasFocus()),
            self.shared: "shared_variance" in readers and bool(document.class_),
        }
        for widget, applies in shown.items():
            widget.setVisible(applies)
        self._show_if(any(shown.values()))
        self.penalty.show_choice(tuple(PENALTY_TITLES.items()), spec.penalty)
        if results.lambda_range:
            self.lam.set_travel(
                Travel(*results.lambda_range, logarithmic=True, reaches_zero=True, least=0, most=1e300)
            )
        if fit is not None:
            most = max(2, min(fit.rows.count, _MOST_NEIGHBOURS))
            self.k.set_travel(
                Travel(
                    1,
                    most,
                    steps=min(200, 2 * most),
                    logarithmic=True,
                    whole=True,
                    most=max(most, fit.rows.count),
                )
            )
        self.lam.show_value(spec.lam)
        self.mix.show_value(spec.l1_ratio)
        self.threshold.show_value(spec.threshold)
        self.k.show_value(readers.get("k", spec).k)
        self.tau.show_value(readers.get("tau", spec).tau)
        self.shared.setChecked(readers.get("shared_variance", spec).shared_variance)

    def _show_if(self, has_controls: bool) -> None:
        is_needed = has_controls and self.store.table.n_rows > 0
        # A blank canvas keeps the room, or it would shrink under the first stroke of paint.
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(has_controls and self.store.document.guess is None)
        self.setSizePolicy(policy)
        if self.parentWidget() or not is_needed:  # without a parent it would show as a window
            self.setVisible(is_needed)


def has_threshold(store: Store) -> bool:
    fit = store.results.fit
    return store.document.fit.kind.loss == "logistic" and fit is not None and fit.n_classes == 2


def threshold_slider(store: Store, name: str) -> NumberSlider:
    tip = "The probability at which the predicted class changes."
    slider = _slider(store, "Threshold", name, "threshold", edits.set_fit, tip)
    slider.set_travel(Travel(0.01, 0.99, steps=98, least=1e-9, most=1 - 1e-9))
    return slider


def _slider(
    store: Store, label: str, name: str, field: str, edit: Callable[..., Document], tip: str
) -> NumberSlider:
    slider = NumberSlider(label, name, tip)
    slider.moved.connect(
        lambda value: store.edit(
            f"Change {label}", lambda document: edit(document, **{field: value}), gesture=name
        )
    )
    slider.settled.connect(store.end_gesture)
    slider.refused.connect(lambda reason: store.report(UserError(reason)))
    return slider
