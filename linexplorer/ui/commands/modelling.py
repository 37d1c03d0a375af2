"""The model, its axes and its terms."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from linexplorer.analysis import edits
from linexplorer.analysis.spec import PENALTY_TITLES
from linexplorer.engine.models import models_for
from linexplorer.ui.commands.command import Command

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow


def commands(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    def option(name: str, text: str, field: str, value: str) -> Command:
        change = (
            partial(edits.set_model, model=value)
            if field == "model"
            else partial(edits.set_fit, penalty=value)
        )
        return Command(
            name,
            text,
            run=lambda: store.edit(f"Change {field.title()}", change),
            checked=lambda: getattr(store.document.fit, field) == value,
        )

    def models() -> Iterator[Command]:
        return (
            option(model.name, model.title, "model", model.name)
            for model in models_for(bool(store.document.class_))
        )

    def penalties() -> Iterator[Command]:
        return (option(name, title, "penalty", name) for name, title in PENALTY_TITLES.items())

    def swap() -> None:
        store.edit("Swap Axes", lambda document: edits.swap_axes(document, store.table))

    yield Command("models", "&Fit", "Model", 0, items=models)
    yield Command(
        "penalties", "&Penalty", "Model", 0, items=penalties, enabled=lambda: store.document.fit.kind.linear
    )
    yield Command(
        "focus_lambda",
        "Set &λ",
        "Model",
        0,
        window.settings.lam.slider.setFocus,
        ["Ctrl+L"],
        enabled=lambda: store.document.fit.kind.linear,
    )
    yield Command("swap", "&Swap Axes", "Model", 10, swap, ["Ctrl+T"])
    for title, text in (
        ("More predictors", "&More Predictors…"),
        ("Terms", "&Terms…"),
        ("Overlay", "&Overlay…"),
    ):
        yield Command(f"section {title}", text, "Model", 10, partial(window.open_section, title))
    yield Command("refit", "Fit &Again", "Model", 90, store.refit, enabled=lambda: store.results.fit is None)
    yield Command(
        "filter", "&Filter Rows…", "Data", 30, partial(window.open_section, "Filter"), ["Ctrl+Shift+L"]
    )
