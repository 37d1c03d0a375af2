"""Choosing λ."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from linexplorer.analysis import tuning_edits as tuning
from linexplorer.analysis.conventions import LIBRARIES, ready_to_copy
from linexplorer.analysis.document import Document
from linexplorer.analysis.results import Results
from linexplorer.feedback import UserError
from linexplorer.ui.best import can_refine, refine, take_best
from linexplorer.ui.commands.command import Command
from linexplorer.ui.store import Store

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

_MENU = "Model/&Validation"


def commands(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    def holds(test: Callable[[Document], object]) -> Callable[[], bool]:
        return lambda: bool(test(store.document))

    def switch(
        name: str,
        text: str,
        menu: str,
        read: Callable[[Document], bool],
        write: Callable[[Document, bool], Document],
        enabled: Callable[[Document], object],
    ) -> Command:
        def flip() -> None:
            store.edit(text.replace("&", ""), lambda document: write(document, not read(document)))

        return Command(name, text, menu, 20, flip, enabled=holds(enabled), checked=holds(read))

    def best_degree() -> None:
        take_best(store, lambda _: "degree")

    def splits() -> Iterator[Command]:
        for by, title in tuning.SPLIT_TITLES.items():
            yield Command(f"split {by}", title, run=partial(hold_out, by), checked=partial(is_split, by))

    def is_split(by: str) -> bool:
        return store.document.split.by == by

    def hold_out(by: str) -> None:
        if store.edit("Hold Out Rows", lambda document: tuning.set_split_by(document, store.table, by)):
            window.open_tab("Validation")

    is_linear = holds(lambda document: document.fit.kind.linear)
    best = partial(take_best, store, tuning.slider_search)
    yield Command(
        "best_lambda", "&Best λ or k", "Model", 20, best, ["Ctrl+B"], enabled=holds(tuning.searched)
    )
    yield Command("best_degree", "Best &Degree", "Model", 20, best_degree, enabled=is_linear)
    yield switch(
        "keep_terms",
        "&Keep the Selected Terms",
        "Model",
        lambda document: document.fit.keep is not None,
        tuning.set_keep,
        tuning.can_keep,
    )
    yield Command("hold_out", "&Hold Out Rows", _MENU, 20, items=splits)
    yield switch(
        "final_refit",
        "&Final Refit on Training and Validation",
        _MENU,
        lambda document: document.split.final,
        lambda document, final: tuning.set_split(document, final=final),
        lambda document: tuning.wants_validation(document.split),
    )
    yield switch(
        "one_standard_error",
        "&One-Standard-Error Rule",
        _MENU,
        lambda document: document.search.rule != "minimum",
        lambda document, on: tuning.set_search(document, rule="one-standard-error" if on else "minimum"),
        tuning.searched,
    )
    yield Command(
        "refine", "&Refine Around the Best", _MENU, 20, partial(refine, store), enabled=holds(can_refine)
    )
    for library in LIBRARIES:
        copy = partial(copy_convention, store, library)
        yield Command(f"copy λ {library}", library, "Model/&Copy λ For", 20, copy, enabled=is_linear)


def copy_convention(store: Store, library: str) -> None:
    def copy(results: Results) -> None:
        convention = LIBRARIES[library](results.fit) if results.fit else None
        if convention is None:
            store.report(UserError(results.failure or f"{library} has no model with this loss and penalty."))
            return
        QGuiApplication.clipboard().setText(ready_to_copy(convention, results.fits[0]))
        store.informed.emit(f"Copied {convention.text}")

    store.when_current(copy)
