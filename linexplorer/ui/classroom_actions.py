"""What the classroom's menus, keys and buttons all do."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.ui.store import Store


def can_step(store: Store, by: int) -> bool:
    return 0 <= store.project.current + by < len(store.project.scenes)


def step_scene(store: Store, by: int) -> None:
    if can_step(store, by):
        store.go_to_scene(store.project.current + by)


def go_to_end(store: Store, towards: int) -> None:
    """The first scene for −1, and the last for 1."""
    if can_step(store, towards):
        store.go_to_scene(0 if towards < 0 else len(store.project.scenes) - 1)


def on_scene_change(store: Store, then: Callable[[], None]) -> None:
    """Unlike `store.opened`, not for a new draw within a scene."""
    place = store.project.current, len(store.project.scenes)

    def check() -> None:
        nonlocal place
        before, place = place, (store.project.current, len(store.project.scenes))
        if place != before:
            then()

    store.project_changed.connect(check)


def switch_fit(store: Store) -> None:
    hidden = store.document.display.hide_fit
    store.edit(f"{'Reveal' if hidden else 'Hide'} the Fit", partial(edits.set_display, hide_fit=not hidden))


def remove_your_line(store: Store) -> None:
    store.edit(
        "Remove Your Line", lambda document: edits.set_display(replace(document, guess=None), hide_fit=False)
    )


def draw_again(store: Store) -> None:
    from linexplorer.analysis import draws

    store.change_project("Draw Again", draws.draw_again(store.project))
