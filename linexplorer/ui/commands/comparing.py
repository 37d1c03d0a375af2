"""Judging a fit, and pinning fits to compare them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from linexplorer.analysis import pins
from linexplorer.analysis.fitting import fit_label
from linexplorer.feedback import UserError
from linexplorer.ui.commands.command import Command
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.text import menu_text

if TYPE_CHECKING:
    from linexplorer.ui.panels.compare_tab import CompareTab
    from linexplorer.ui.panels.diagnostics_tab import DiagnosticsTab
    from linexplorer.ui.window import MainWindow

DIAGNOSTICS = {
    "Residuals": ("residuals", "residual-histogram", "qq"),
    "Spread and leverage": ("scale-location", "leverage"),
    "Confusion matrix": ("confusion", "roc"),
    "ROC and calibration": ("roc", "calibration"),
    "Distances": ("distances", "leverage"),
    "Learning curve": ("learning-curve",),
    "Weights": ("weight-bars",),
    "Weight images": ("weight-images",),
}
"""The pages of the Diagnostics tab, each with its figures. A page is offered where its first one applies."""
_PINS = "Model/Pi&nned Fits"


def commands(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    def has_others() -> bool:
        return len(store.document.fits) > 1

    def pin_and_show() -> None:
        if pin(store):
            window.open_tab("Compare")

    def rename(place: int) -> None:
        cast("CompareTab", window.open_tab("Compare")).start_renaming(place)

    def is_drawn(place: int) -> bool:
        return store.document.fits[place].drawn

    def each_fit(run: Callable[[int], object], ticked: bool = False) -> Iterator[Command]:
        for place, spec in enumerate(store.document.fits[1:], 1):
            checked = partial(is_drawn, place) if ticked else None
            yield Command(
                f"fit {place}", menu_text(fit_label(spec)), run=partial(run, place), checked=checked
            )

    def show_page(title: str) -> None:
        cast("DiagnosticsTab", window.open_tab("Diagnostics")).show_page(title)

    def pages() -> Iterator[Command]:
        from linexplorer.plots.judging_figures import FIGURES

        applying = {entry.name for entry in FIGURES if entry.applies(store.results)}
        for title, names in DIAGNOSTICS.items():
            if names[0] in applying:
                yield Command(f"diagnostics {title}", title, run=partial(show_page, title))

    def has_fit() -> bool:
        return store.results.fit is not None

    yield Command("diagnostics", "Dia&gnostics", "Model", 30, items=pages, enabled=has_fit)
    yield Command("pin", "P&in This Fit", "Model", 30, pin_and_show, ["Ctrl+K"], enabled=has_fit)
    for name, text, items in (
        ("pin_activate", "Make &Active", partial(each_fit, partial(make_active, store))),
        ("pin_draw", "&Draw", partial(each_fit, partial(toggle_drawn, store), ticked=True)),
        ("pin_rename", "Re&name", partial(each_fit, rename)),
        ("pin_remove", "&Remove", partial(each_fit, partial(remove, store))),
    ):
        yield Command(name, text, _PINS, 30, items=items, enabled=has_others)
    yield Command(
        "pins_clear",
        "Remove All &Pins",
        _PINS,
        30,
        lambda: store.edit("Remove All Pins", pins.remove_pins),
        enabled=lambda: any(spec.pinned for spec in store.document.fits),
    )


def pin(store: Store) -> bool:
    if store.results.failure:
        store.report(UserError(f"There is no fit to pin. {store.results.failure}"))
        return False
    return store.edit("Pin Fit", pins.pin)


def make_active(store: Store, place: int) -> None:
    store.edit("Make Fit Active", lambda document: pins.make_active(document, place))


def toggle_drawn(store: Store, place: int) -> None:
    drawn = not store.document.fits[place].drawn
    store.edit(
        "Draw Fit" if drawn else "Hide Fit", lambda document: pins.change(document, place, drawn=drawn)
    )


def remove(store: Store, place: int) -> None:
    store.edit("Remove Fit", lambda document: pins.remove(document, place))
