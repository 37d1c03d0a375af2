"""Acting on a search: taking its best value, or looking more closely around it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from linexplorer.analysis.document import Document
from linexplorer.analysis.results import Results
from linexplorer.analysis.tuning_edits import OVER_TITLES, Over, searched, set_grid
from linexplorer.ui.store import Store

if TYPE_CHECKING:
    from linexplorer.analysis.tuning import Tuning

Which = Callable[[Document], Over | None]


def take_best(store: Store, which: Which = searched) -> None:
    def take(tuning: "Tuning") -> None:
        store.edit(f"Best {OVER_TITLES[tuning.over]}", tuning.applied)
        store.informed.emit(f"{tuning.verdict(store.document.search.rule)} {tuning.note}".strip())

    _after_search(store, which, take)


def refine(store: Store) -> None:
    from linexplorer.analysis.tuning_grids import refined

    def narrow(tuning: "Tuning") -> None:
        grid = refined(tuning.values, float(tuning.values[tuning.best]), whole=tuning.over == "k")
        store.edit("Refine the Grid", lambda document: set_grid(document, grid))

    _after_search(store, searched, narrow)


def can_refine(document: Document) -> bool:
    return searched(document) not in (None, "degree")


def _after_search(store: Store, which: Which, then: Callable[["Tuning"], None]) -> None:
    from linexplorer.analysis.tuning import tuning_of

    def start(results: Results) -> None:
        asked, dataset = results.document, store.project.dataset

        def done(tuning: "Tuning") -> None:
            now = replace(store.document, display=asked.display, caption=asked.caption)
            if now == asked and store.project.dataset is dataset:
                then(tuning)
            else:
                store.informed.emit("The model changed during the search, so its answer was not used.")

        store.extras.submit(
            "best",
            "Validating",
            lambda cache, progress: tuning_of(results, cache, progress, which(asked)),
            done,
            store.report,
        )

    store.when_current(start)
