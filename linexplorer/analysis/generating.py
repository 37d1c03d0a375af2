"""Tables drawn at random from a recipe, and blank ones to paint on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from linexplorer.analysis.defaults import document_for
from linexplorer.analysis.document import MOST_GENERATED_CLASSES, Display, Document, Recipe
from linexplorer.analysis.project import Project
from linexplorer.arrays import Floats, Ints
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset

CLASS_LABELS = tuple(chr(ord("A") + place) for place in range(MOST_GENERATED_CLASSES))
_PLANE = (("x1", -5.0, 5.0), ("x2", -5.0, 5.0))


@dataclass(frozen=True)
class Kind:
    title: str
    draw: Callable[[Recipe, Generator], tuple[Column, ...]]
    """The predictors, then the target."""
    extents: tuple[tuple[str, float, float], ...] = _PLANE
    """So that the axes stay still from one draw to the next."""


def _numbers(**columns: Floats) -> tuple[Column, ...]:
    return tuple(Column(name, "number", values.round(4)) for name, values in columns.items())


def _labelled(points: Floats, codes: Ints) -> tuple[Column, ...]:
    return (
        *_numbers(x1=points[0], x2=points[1]),
        Column("class", "category", codes.astype(np.int32), CLASS_LABELS),
    )


def _noise(recipe: Recipe, random: Generator) -> Floats:
    return recipe.noise * random.standard_normal(recipe.rows)


def _line(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    x = random.uniform(0, 10, recipe.rows)
    return _numbers(x=x, y=2 + 0.8 * x + _noise(recipe, random))


def _outliers(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    x, y = (column.values for column in _line(recipe, random))
    stray = np.argsort(x + random.uniform(0, 4, recipe.rows))[: max(1, recipe.rows // 10)]
    y[stray] += random.uniform(8, 14, len(stray))
    return _numbers(x=x, y=y)


def _wave(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    # One row in each equal stretch, so that even a small draw covers the whole wave.
    x = random.permutation(10 * (np.arange(recipe.rows) + random.random(recipe.rows)) / recipe.rows)
    return _numbers(x=x, y=2 + 0.6 * x + 2 * np.sin(x) + _noise(recipe, random))


def _twins(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    shared = random.standard_normal(recipe.rows)
    first, second = shared + 0.05 * random.standard_normal((2, recipe.rows))
    return _numbers(x1=first, x2=second, y=first + second + _noise(recipe, random))


def _blobs(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    codes = np.arange(recipe.rows) % recipe.classes
    angles = 2 * np.pi * codes / recipe.classes + 1.2 * np.pi
    centres = (0.6 + 0.4 * recipe.classes) * np.array([np.cos(angles), np.sin(angles)])
    return _labelled(centres + recipe.noise * random.standard_normal((2, recipe.rows)), codes)


def _separable(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    codes = np.arange(recipe.rows) % 2
    across = (2 * codes - 1) * (0.5 + 1.3 * np.abs(_noise(recipe, random)))
    along = random.uniform(-3.5, 3.5, recipe.rows)
    return _labelled(np.array([0.8 * across - 0.6 * along, 0.6 * across + 0.8 * along]), codes)


def _xor(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    corner = np.arange(recipe.rows) % 4
    sides = np.array([corner % 2, corner // 2])
    scatter = 0.7 * recipe.noise * random.standard_normal((2, recipe.rows))
    return _labelled(5 * sides - 2.5 + scatter, sides[0] ^ sides[1])


def _spreads(recipe: Recipe, random: Generator) -> tuple[Column, ...]:
    codes = np.arange(recipe.rows) % 2
    spreads = recipe.noise * np.where(codes, 2.4, 0.6)
    return _labelled(spreads * random.standard_normal((2, recipe.rows)), codes)


KINDS = {
    "line": Kind("A noisy line", _line, (("x", 0, 10), ("y", -2, 14))),
    "outliers": Kind("A line with outliers", _outliers, (("x", 0, 10), ("y", -2, 21))),
    "wave": Kind("A noisy wave", _wave, (("x", 0, 10), ("y", -2, 13))),
    "twins": Kind("Near-duplicate features", _twins, (("x1", -3.5, 3.5), ("y", -8, 8))),
    "blobs": Kind("Blobs", _blobs),
    "separable": Kind("Separable classes", _separable),
    "xor": Kind("XOR", _xor),
    "spreads": Kind("One centre, different spreads", _spreads, (("x1", -6, 6), ("x2", -6, 6))),
}


def generate(recipe: Recipe) -> Dataset:
    """The same recipe gives the same table. Noise features leave the other columns as they were."""
    kind, random = KINDS[recipe.kind], np.random.default_rng(recipe.seed)
    *predictors, target = kind.draw(recipe, random)
    noise = random.standard_normal((recipe.noise_features, recipe.rows))
    useless = _numbers(**{f"noise{number}": values for number, values in enumerate(noise, 1)})
    return Dataset(kind.title, (*predictors, *useless, target))


def generated_project(recipe: Recipe) -> Project:
    table = generate(recipe)
    document = replace(
        _first_scene(table), recipe=recipe, display=Display(extents=KINDS[recipe.kind].extents)
    )
    return Project((table,), (document,), title=table.name)


def blank_project(classes: bool) -> Project:
    nothing = np.empty((2, 0))
    columns = _labelled(nothing, np.empty(0, int)) if classes else _numbers(x=nothing[0], y=nothing[1])
    table = Dataset("Canvas", columns)
    extents = tuple((column.name, 0.0, 10.0) for column in columns[:2])
    return Project(
        (table,), (replace(_first_scene(table), display=Display(extents=extents)),), title=table.name
    )


def listed_project(columns: Mapping[str, Sequence[float | str]]) -> Project:
    """From a few values written out, the target last. A column of words is a category."""

    def column(name: str, values: Sequence[float | str]) -> Column:
        if not isinstance(values[0], str):
            return Column(name, "number", np.array(values, float))
        levels, codes = np.unique(values, return_inverse=True)
        return Column(name, "category", codes.astype(np.int32), tuple(levels.tolist()))

    table = Dataset("Points", tuple(column(*pair) for pair in columns.items()))
    return Project((table,), (_first_scene(table),), title=table.name)


def _first_scene(table: Dataset) -> Document:
    *predictors, target = table.columns
    return document_for(target.name, [column.name for column in predictors], not target.is_numeric)
