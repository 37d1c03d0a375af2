"""Carrying the set-up over to a table that has been read again, and listing what could not follow."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace as replace_field

from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.carrying_rows import Correspondence, Losses, with_rows_moved
from linexplorer.analysis.defaults import first_document
from linexplorer.analysis.document import Document, Split
from linexplorer.analysis.project import Project
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.table_edits import check_condition, map_columns, renamed
from linexplorer.analysis.validity import check_document
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import evaluate
from linexplorer.data.kinds import convert
from linexplorer.data.shaped import shaped
from linexplorer.feedback import Progress, UserError, unwatched


def carried_over(project: Project, old: Dataset, new: Dataset, progress: Progress = unwatched) -> Project:
    """The project with `new` in place of `old`. A notice of the new table lists what was lost."""
    pairing, losses, scenes = Correspondence(old, new), Losses(), list(project.scenes)
    for place, scene in enumerate(project.scenes):
        progress(place / len(scenes))
        if project.datasets[scene.dataset] is old:
            scene = _with_names(with_rows_moved(scene, pairing, losses), pairing, losses)
            scene, table = _with_formulas(_with_kinds(scene, pairing, losses), new, losses)
            scenes[place] = _with_choices(scene, table, losses)
            check_document(new, scenes[place], Cache())
    origin = replace_field(new.origin, notices=(*losses.notices(), *new.origin.notices))
    new = replace_field(new, origin=origin)
    datasets = tuple(new if table is old else table for table in project.datasets)
    title = new.name if project.title == old.name else project.title
    return replace_field(project, datasets=datasets, scenes=tuple(scenes), title=title)


@contextmanager
def _or_lost(losses: Losses, subject: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        losses.add("setting", f"{subject}: {error}")


def _with_names(document: Document, pairing: Correspondence, losses: Losses) -> Document:
    """The user's names stay, unless the file now has them itself. The file's names follow the file."""
    given, positions = dict(document.shaping.names), pairing.positions
    names = {positions[place]: name for place, name in given.items() if positions[place] >= 0}
    now = [names.get(position, name) for position, name in enumerate(pairing.new.by_name)]
    if len(set(now)) < len(now):
        losses.add("setting", "The names that you gave to columns: the file now has one of them itself.")
        names, now = {}, list(pairing.new.by_name)
    before = [given.get(place, name) for place, name in enumerate(pairing.old.by_name)]
    changes = {
        name: now[position]
        for name, position in zip(before, positions, strict=True)
        if position >= 0 and now[position] != name
    }
    return renamed(replace(document, shaping=replace(document.shaping, names=tuple(names.items()))), changes)


def _with_kinds(document: Document, pairing: Correspondence, losses: Losses) -> Document:
    """Where a column is now read as another kind than before, that is the later choice."""
    shaping = document.shaping
    names, wanted = dict(shaping.names), dict(shaping.kinds)
    kinds = {formula.name: wanted[formula.name] for formula in shaping.formulas if formula.name in wanted}
    for old, position in zip(pairing.old.columns, pairing.positions, strict=True):
        column = pairing.new.columns[position]
        name = names.get(position, column.name)
        if position >= 0 and name in wanted and old.kind == column.kind:
            with _or_lost(losses, f"“{name}” as {wanted[name]}"):
                kinds[name] = convert(column, wanted[name]).kind
    return replace(document, shaping=replace(shaping, kinds=tuple(kinds.items())))


def _with_formulas(document: Document, new: Dataset, losses: Losses) -> tuple[Document, Dataset]:
    """With the table that they give."""
    shaping, kinds, formulas = document.shaping, dict(document.shaping.kinds), []
    names = {formula.name for formula in shaping.formulas}
    own_kinds = tuple(pair for pair in shaping.kinds if pair[0] not in names)
    table = shaped(new, replace(shaping, kinds=own_kinds, formulas=()))
    for formula in shaping.formulas:
        with _or_lost(losses, f"Formula {formula.name} = {formula.expression}"):
            if formula.name in table:
                raise UserError("The file now has a column of that name.")
            column = evaluate(formula.expression, table, formula.name)
            column = convert(column, kinds.get(formula.name, column.kind))
            table = replace_field(table, columns=(*table.columns, column))
            formulas.append(formula)
    lost = names - {formula.name for formula in formulas}
    kept = tuple(pair for pair in shaping.kinds if pair[0] not in lost)
    return replace(document, shaping=replace(shaping, kinds=kept, formulas=tuple(formulas))), table


def _with_choices(old: Document, table: Dataset, losses: Losses) -> Document:
    """Axes, filters and fits, without the columns that are gone."""

    def present(name: str) -> str:
        if name and name not in table:
            losses.add("column", f"Column “{name}”, which was in use")
        return name if name in table else ""

    def ranged(name: str) -> bool:
        if name and not table[name].is_numeric:
            losses.add("setting", f"The range of “{name}”, which now holds labels")
        return bool(name) and table[name].is_numeric

    def condition(subject: str, text: str) -> str:
        with _or_lost(losses, f"{subject} {text}"):
            check_condition(text, table)
            return text
        return ""

    document = map_columns(old, present, str)
    filter_, split = document.filter, document.split
    document = edits.set_filter(
        document,
        expression=condition("Filter", filter_.expression),
        levels=tuple(ticks for ticks in filter_.levels if ticks.column),
        ranges=tuple(span for span in filter_.ranges if ranged(span.column)),
    )
    document = replace(
        document,
        flag_rule=condition("Flag rule", document.flag_rule),
        fits=tuple(_pruned(spec) for spec in document.fits if _has_its_columns(spec)) or (FitSpec(),),
        split=Split() if old.split.column and not split.column else split,
    )
    return _with_axes(edits.set_extra(document, filter(None, document.extra)), old, table)


def _has_its_columns(spec: FitSpec) -> bool:
    return spec.pinned is None or all((spec.pinned.target, *spec.pinned.predictors))


def _pruned(spec: FitSpec) -> FitSpec:
    return replace(
        spec,
        interactions=tuple(pair for pair in spec.interactions if all(pair)),
        references=tuple(pair for pair in spec.references if pair[0]),
    )


def _with_axes(document: Document, old: Document, table: Dataset) -> Document:
    """A lost predictor's axis takes another column. Without its target, the view starts afresh."""
    fresh = first_document(table)
    if not (document.class_ if old.class_ else document.y):
        pinned = [spec for spec in document.fits[1:] if spec.pinned]
        axes = {axis: getattr(fresh, axis) for axis in ("x", "y", "class_", "extra")}
        display = replace(document.display, picture="slice", log_x=False, log_y=False)
        return replace(document, **axes, fits=(*fresh.fits, *pinned), display=display)
    for axis in ("x", "y"):
        if not getattr(document, axis):
            taken = ("", document.x, document.y, document.class_)
            spare = (
                name for name in (*document.extra, fresh.x, fresh.y, *table.by_name) if name not in taken
            )
            document = replace(document, **{axis: next(spare, document.class_ if axis == "y" else "")})
    if not document.class_ and table[document.y].kind == "category":
        document = edits.with_class(document, document.y)
    return edits.set_extra(document, document.extra)
