"""Presenting, lessons and direct manipulation."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication

from linexplorer.analysis import edits, scenes
from linexplorer.analysis.document import Recipe
from linexplorer.analysis.geometry import has_plane
from linexplorer.analysis.lessons import lessons
from linexplorer.analysis.project import Project
from linexplorer.analysis.samples import open_sample, samples
from linexplorer.analysis.sources import open_source
from linexplorer.analysis.your_line import can_guess, guess_of
from linexplorer.feedback import Progress
from linexplorer.ui.canvas.gestures import Tool
from linexplorer.ui.classroom_actions import (
    can_step,
    draw_again,
    go_to_end,
    on_scene_change,
    remove_your_line,
    step_scene,
    switch_fit,
)
from linexplorer.ui.commands.command import Command
from linexplorer.ui.commands.viewing import tool_command
from linexplorer.ui.dialogs.paths import ask_open_path
from linexplorer.ui.panels.show_form import RESIDUALS, figure_choices
from linexplorer.ui.widgets.text import menu_text

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

Maker = Callable[[Progress], Project]


def commands(window: "MainWindow") -> Iterator[Command]:
    yield from _handling(window)
    yield from _showing(window)
    yield from _presenting(window)
    yield from _scenes(window)


def _made_up(take: Callable[[Maker, Callable[[], None]], None], window: "MainWindow") -> Iterator[Command]:
    """A command for each kind of generated data and each blank canvas.

    `take` gets what makes its project, and what to do once that is on show.
    """
    from linexplorer.analysis.generating import KINDS, blank_project, generated_project

    def generate(recipe: Recipe) -> None:
        take(lambda _: generated_project(recipe), lambda: None)

    def paint(classes: bool) -> None:
        take(lambda _: blank_project(classes), window.commands["tool_paint"].trigger)

    for name, kind in KINDS.items():
        yield Command(f"generate {name}", kind.title, run=partial(generate, Recipe(name)))  # type: ignore[arg-type]
    yield Command("blank classes", "A blank canvas for classes", run=partial(paint, True))
    yield Command("blank line", "A blank canvas for a line", run=partial(paint, False))


def _add_scene_of(window: "MainWindow", make: Maker, then: Callable[[], None] = lambda: None) -> None:
    store = window.store

    def add(source: Project) -> None:
        store.change_project("Add Scene", scenes.add_scene(store.project, source))
        then()

    store.run_task("Opening", make, add)


def _switch(
    window: "MainWindow",
    field: str,
    text: str,
    menu: str,
    group: int,
    enabled: Callable[[], bool] | None = None,
) -> Command:
    """For one of the display's fields that is true or false."""
    store = window.store

    def is_on() -> bool:
        return bool(getattr(store.document.display, field))

    def flip() -> None:
        store.edit(
            text.replace("&", ""), lambda document: edits.set_display(document, **{field: not is_on()})
        )

    return Command(field, text, menu, group, flip, enabled=enabled, checked=is_on)


def _handling(window: "MainWindow") -> Iterator[Command]:
    store, manipulation = window.store, window.pane.manipulation

    def has_earlier() -> bool:
        return bool(store.document.recipe and store.document.recipe.earlier)

    def clear_earlier() -> None:
        from linexplorer.analysis.draws import forget_draws

        store.edit("Clear Earlier Draws", forget_draws)

    def take(make: Maker, then: Callable[[], None]) -> None:
        if len(store.project.scenes) > 1:
            _add_scene_of(window, make, then)
        else:
            window.session.load(make, opened=then)

    def put_tool_down() -> None:
        if window.tool in (Tool.MOVE, Tool.PAINT):
            window.set_tool(Tool.PAN)

    on_scene_change(store, put_tool_down)
    yield tool_command(window, Tool.MOVE, "Mo&ve", "M", "cursor-move", "Drag a point; right-click removes it")
    yield tool_command(window, Tool.PAINT, "Paint", "A", "brush", "Click or drag to add points")
    yield Command(
        "next_brush",
        "Paint the Next &Class",
        "View",
        0,
        manipulation.next_brush,
        ["C"],
        enabled=lambda: window.tool is Tool.PAINT and bool(store.document.class_),
    )
    yield Command(
        "generate",
        "&Generate",
        "Data",
        80,
        items=lambda: _made_up(take, window),
    )
    yield Command(
        "draw_again",
        "D&raw Again",
        "Data",
        80,
        partial(draw_again, store),
        ["D"],
        enabled=lambda: store.document.recipe is not None,
    )
    yield Command(
        "forget_draws",
        "Clear Earlier Draws",
        "Data",
        80,
        clear_earlier,
        ["Shift+D"],
        enabled=has_earlier,
    )


def _showing(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    def show(label: str, **changes: Any) -> None:
        store.edit(label, partial(edits.set_display, **changes))

    def has_guess() -> bool:
        return guess_of(store.document, store.table) is not None

    def next_residuals() -> None:
        styles = [name for name, _ in RESIDUALS]
        show(
            "Change Residuals",
            residuals=styles[(styles.index(store.document.display.residuals) + 1) % len(styles)],
        )

    def figure(name: str, title: str) -> Command:
        return Command(
            f"beside {name}",
            menu_text(title),
            run=partial(show, "Change Figure", figure=name),
            checked=lambda: store.document.display.figure == name,
        )

    def figures() -> Iterator[Command]:
        choices = dict(figure_choices(store.document, store.results))
        yield from (figure(*choice) for choice in choices.items())
        if "weight-space" not in choices:
            yield Command("beside weight-space", "Weight space (needs two weights)", enabled=lambda: False)

    yield Command(
        "hide_fit",
        "&Hide the Fit",
        "View",
        30,
        partial(switch_fit, store),
        ["H"],
        checked=lambda: store.document.display.hide_fit,
    )
    yield Command(
        "your_line",
        "Yo&ur Line",
        "View",
        30,
        lambda: remove_your_line(store) if has_guess() else window.pane.manipulation.start_your_line(),
        ["Y"],
        enabled=lambda: can_guess(store.document, store.table),
        checked=has_guess,
    )
    yield Command(
        "next_residuals",
        "&Residuals: Sticks, Squares, None",
        "View",
        30,
        next_residuals,
        ["R"],
        enabled=lambda: not store.document.class_,
    )
    yield Command(
        "geometry",
        "&Geometry",
        "View",
        30,
        lambda: show("Geometry", geometry=not store.document.display.geometry),
        ["G"],
        enabled=lambda: has_plane(store.document, store.table),
        checked=lambda: store.document.display.geometry,
    )
    yield _switch(
        window, "hide_probe", "Hide the Geometry's Point", "View", 30, lambda: store.document.display.geometry
    )
    yield _switch(
        window,
        "rings",
        "Ring the Mistakes",
        "View",
        30,
        lambda: store.document.class_ not in ("", store.document.y),
    )
    yield Command(
        "beside",
        "Be&side the Plot",
        "View",
        30,
        items=figures,
    )


def _presenting(window: "MainWindow") -> Iterator[Command]:
    presenter = window.presenter

    def display(name: str, text: str) -> Command:
        return Command(
            f"display {name}",
            menu_text(text),
            run=partial(presenter.present_on, name),
            checked=lambda: presenter.screen().name() == name,
        )

    def displays() -> Iterator[Command]:
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            size = screen.size() * screen.devicePixelRatio()
            yield display(
                screen.name(),
                f"{number}: {screen.model() or screen.name()} ({size.width()} × {size.height()})",
            )

    yield Command(
        "present",
        "&Present",
        "Lessons",
        0,
        presenter.switch,
        ["F5"],
        "presentation",
        "Full screen, for a projector",
        checked=lambda: presenter.is_presenting,
    )
    yield Command("present_on", "Present &On", "Lessons", 0, items=displays)
    look = "Lessons/&While Presenting"
    yield Command(
        "high_contrast",
        "High &Contrast",
        look,
        0,
        presenter.switch_contrast,
        ["Shift+H"],
        checked=lambda: presenter.high_contrast,
    )
    yield Command("present_larger", "&Larger", look, 0, partial(presenter.change_size, 1))
    yield Command("present_smaller", "&Smaller", look, 0, partial(presenter.change_size, -1))
    yield _switch(window, "hide_penalty", "Hide the &Penalty in This Scene", look, 0)


def _scenes(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    add_scene_of = partial(_add_scene_of, window)

    def add_scene() -> None:
        store.change_project("Add Scene", scenes.add_scene(store.project))

    def add_file() -> None:
        if path := ask_open_path(window, "Add a Scene from a File", "All files (*)"):
            add_scene_of(partial(open_source, str(path), None))

    def other_data() -> Iterator[Command]:
        yield Command("scene from file", "A file…", run=add_file)
        for name, sample in samples().items():
            yield Command(
                f"scene {name}",
                menu_text(sample.title),
                run=partial(add_scene_of, partial(open_sample, name)),
            )
        yield from _made_up(add_scene_of, window)

    def edit_scenes() -> None:
        from linexplorer.ui.dialogs.scenes import edit_scenes

        edit_scenes(window)

    def bundled() -> Iterator[Command]:
        for number, (name, title) in enumerate(lessons().items(), 1):
            yield Command(
                f"lesson {name}",
                f"{number}. {menu_text(title)}",
                run=partial(window.session.open, f"lesson:{name}"),
            )

    yield Command("lessons", "Open a &Lesson", "Lessons", -10, items=bundled)
    for name, text, by, key in (("next", "&Next", 1, "N"), ("previous", "P&revious", -1, "Shift+N")):
        yield Command(
            f"{name}_scene",
            f"{text} Scene",
            "Lessons",
            10,
            partial(step_scene, store, by),
            [key],
            enabled=partial(can_step, store, by),
        )
    for name, text, towards in (("first", "&First", -1), ("last", "Las&t", 1)):
        yield Command(
            f"{name}_scene",
            f"{text} Scene",
            "Lessons",
            10,
            partial(go_to_end, store, towards),
            enabled=partial(can_step, store, towards),
        )
    yield Command(
        "add_scene",
        "&Add Scene",
        "Lessons",
        20,
        add_scene,
        ["Ctrl+Shift+A"],
        tip="A copy of this scene, after it",
    )
    yield Command("add_scene_with", "Add Scene with Other &Data", "Lessons", 20, items=other_data)
    yield Command("edit_scenes", "&Edit Scenes and Captions", "Lessons", 20, edit_scenes, ["F6"])
