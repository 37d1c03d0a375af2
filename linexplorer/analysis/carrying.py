"""Carrying the set-up over to a table that has been read again, and listing what could not follow."""

from collections.abc import Callable
from dataclasses import replace as replace_field

import numpy as np
from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.defaults import first_document
from linexplorer.analysis.document import Document, Flag, Split
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.project import Project
from linexplorer.analysis.provenance import Provenance
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.table_edits import check_condition, columns_in_use, map_columns
from linexplorer.analysis.validity import check_document
from linexplorer.arrays import Ints
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import evaluate, rename_in
from linexplorer.data.kinds import convert
from linexplorer.data.matching import match_rows
from linexplorer.data.notices import MOST_DETAILS, details, excerpt
from linexplorer.data.read_options import ReadNotice
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaped import shaped
from linexplorer.data.shaping import Cell
from linexplorer.feedback import Progress, UserError, unwatched


def carried_over(project: Project, old: Dataset, new: Dataset, progress: Progress = unwatched) -> Project:
    """The project with `new` in place of `old`. A notice of the new table lists what was lost."""
    move = _Move(old, new)
    place, scenes = project.datasets.index(old), []
    for scene in project.scenes:
        progress(len(scenes) / len(project.scenes))
        scenes.append(move.document(scene) if scene.dataset == place else scene)
    if move.lost:
        origin = replace_field(new.origin, notices=(move.notice(), *new.origin.notices))
        new = replace_field(new, origin=origin)
    datasets = tuple(new if table is old else table for table in project.datasets)
    title = new.name if project.title == old.name else project.title
    return replace_field(project, datasets=datasets, scenes=tuple(scenes), title=title)


class _Move:
    def __init__(self, old: Dataset, new: Dataset) -> None:
        self.old, self.new = old, new
        self.lost: dict[str, int] = {}
        """How many of each thing, such as "flag"."""
        self._lines: dict[str, None] = {}
        before, after = Provenance.of(old), Provenance.of(new)
        first, second = before.used, after.used
        same_bytes = (before.stamp, before.pasted) == (after.stamp, after.pasted) != (None, "")
        overlap = max(first.first_row or 0, second.first_row or 0) <= min(
            first.last_row or 0, second.last_row or 0
        )
        # Another sheet, or another table of the file, may have the same keys, but its rows are other rows.
        self._related = first.sheet == second.sheet and (overlap or not same_bytes)
        reread = same_bytes and self._related
        self._same_rows = reread and (old.n_rows, first.first_row) == (new.n_rows, second.first_row)
        by_name = {name: place for place, name in enumerate(new.by_name)}
        self._positions = {
            place: place if reread and len(old.columns) == len(new.columns) else by_name.get(name, -1)
            for place, name in enumerate(old.by_name)
        }
        self._places: Ints | None = None

    def notice(self) -> ReadNotice:
        what = ", ".join(counted(count, thing) for thing, count in self.lost.items())
        lines = details(self._lines, max(len(self._lines), sum(self.lost.values())))
        return ReadNotice(
            "not-carried", f"Could not be carried over to the table as it is now: {what}.", lines
        )

    def document(self, old: Document) -> Document:
        document = self._with_columns(self._with_rows(old))
        table = shaped(self.new, document.shaping)
        document = self._with_choices(document, table)
        check_document(self.new, document, Cache())
        return document

    def _lose(self, thing: str, line: str) -> None:
        if line not in self._lines:
            self.lost[thing] = self.lost.get(thing, 0) + 1
            self._lines[line] = None

    def _found(self, rows: Ints) -> Ints:
        """Each row's index in the new table, or −1. Rows that the user added stay after the file's."""
        if self._same_rows or not len(rows):
            return rows
        if not self._related:
            return np.full(len(rows), -1)
        if self._places is None:
            shared = tuple(
                replace_field(self.old.columns[place], name=self.new.columns[position].name)
                for place, position in self._positions.items()
                if position >= 0
            )
            known = Dataset("", shared or self.old.columns)
            self._places = match_rows(known, self.new, np.arange(self.old.n_rows + 1))
        added = rows - self.old.n_rows
        return np.where(added >= 0, self.new.n_rows + added, self._places.take(rows, mode="clip"))

    def _row_text(self, row: int) -> str:
        own = [column.text(row) for column in self.old.columns[:8]] if row < self.old.n_rows else ["added"]
        return f"old row {row + 1:,} ({excerpt(own)})"

    def _moved(self, rows: RowSet, thing: str, note: str = "") -> RowSet:
        indices = np.flatnonzero(rows.mask(8 * len(rows.bits)))
        found = self._found(indices)
        missing = indices[found < 0]
        for row in missing[:MOST_DETAILS].tolist():
            self._lose(thing, f"{thing.capitalize()}: {self._row_text(row)}{note and f', “{note}”'}")
        if len(missing) > MOST_DETAILS:
            self.lost[thing] += len(missing) - MOST_DETAILS
        mask = np.zeros(found.max(initial=-1) + 1, bool)
        mask[found[found >= 0]] = True
        return RowSet.from_mask(mask)

    def _with_rows(self, document: Document) -> Document:
        shaping, cells = document.shaping, []
        flags = [Flag(self._moved(flag.rows, "flag", flag.reason), flag.reason) for flag in document.flags]
        found = self._found(np.array([cell.row for cell in shaping.cells], int)).tolist()
        for cell, row in zip(shaping.cells, found, strict=True):
            if min(row, position := self._positions[cell.column]) >= 0:
                cells.append(Cell(row, position, cell.text))
            else:
                name = self.old.columns[cell.column].name
                self._lose("edited cell", f"Edit of “{name}” to “{cell.text}”: {self._row_text(cell.row)}")
        shaping = replace(
            shaping,
            cells=tuple(cells),
            deleted=self._moved(shaping.deleted, "deleted row"),
            added_rows=shaping.added_rows * self._related,
        )
        document = replace(document, shaping=shaping, flags=tuple(flag for flag in flags if flag.rows))
        return edits.set_filter(document, hidden=self._moved(document.filter.hidden, "hidden row"))

    def _with_columns(self, document: Document) -> Document:
        """Names, kinds and formulas. The user's names stay, and the file's follow the file."""
        own = {self._positions[place]: name for place, name in document.shaping.names}
        # A name that the file now has itself cannot be given to a second column.
        names = {
            position: name
            for position, name in own.items()
            if position >= 0 and (name not in self.new or self._is_renamed(name, own))
        }
        given = dict(document.shaping.names)
        columns: dict[str, Column] = {
            names.get(position, column.name): column for position, column in enumerate(self.new.columns)
        }
        now = list(columns)
        if len(now) < len(self.new.columns):
            names, columns, now = {}, dict(self.new.by_name), list(self.new.by_name)
        before = {
            given.get(place, column.name): (place, column) for place, column in enumerate(self.old.columns)
        }
        used = columns_in_use(document)
        document = _renamed(
            document,
            {
                name: now[position]
                for name, (place, _) in before.items()
                if name in used and (position := self._positions[place]) >= 0 and now[position] != name
            },
        )
        was = {
            now[self._positions[place]]: old.kind
            for place, old in before.values()
            if self._positions[place] >= 0
        }
        kinds = {
            name: kind
            for name, kind in document.shaping.kinds
            # Where it is now read as another kind, that is the later choice.
            if name in columns
            and was.get(name) == columns[name].kind
            and self._survives(f"“{name}” as {kind}", convert, columns[name], kind)
        }
        shaping = replace(
            document.shaping, names=tuple(names.items()), kinds=tuple(kinds.items()), formulas=()
        )
        table, formulas, old_kinds = shaped(self.new, shaping), [], dict(document.shaping.kinds)

        def append(name: str, expression: str) -> None:
            nonlocal table
            if name in table:
                raise UserError("The file now has a column of that name.")
            column = evaluate(expression, table, name)
            table = replace_field(
                table, columns=(*table.columns, convert(column, old_kinds.get(name, column.kind)))
            )

        for formula in document.shaping.formulas:
            if self._survives(
                f"Formula {formula.name} = {formula.expression}", append, formula.name, formula.expression
            ):
                formulas.append(formula)
                kinds |= {formula.name: old_kinds[formula.name]} if formula.name in old_kinds else {}
        return replace(
            document, shaping=replace(shaping, kinds=tuple(kinds.items()), formulas=tuple(formulas))
        )

    def _is_renamed(self, name: str, names: dict[int, str]) -> bool:
        return self.new.columns.index(self.new[name]) in names

    def _survives(self, subject: str, attempt: Callable[..., object], *arguments: object) -> bool:
        try:
            attempt(*arguments)
        except UserError as error:
            self._lose("setting", f"{subject}: {error}")
            return False
        return True

    def _with_choices(self, document: Document, table: Dataset) -> Document:
        """Axes, filters and fits, without the columns that are gone."""

        def present(name: str) -> str:
            if name and name not in table:
                self._lose("column", f"Column “{name}”, which was in use")
            return name if name in table else ""

        def ranged(name: str) -> bool:
            if name and not table[name].is_numeric:
                self._lose("setting", f"The range of “{name}”, which now holds labels")
            return bool(name) and table[name].is_numeric

        def condition(subject: str, text: str) -> str:
            return text if self._survives(f"{subject} {text}", check_condition, text, table) else ""

        old, document = document, map_columns(document, present, str)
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


def _renamed(document: Document, names: dict[str, str]) -> Document:
    def in_text(text: str) -> str:
        # By way of names that no column has, in case two have traded theirs.
        for old in names:
            text = rename_in(text, old, f"\0{old}")
        for old, new in names.items():
            text = rename_in(text, f"\0{old}", new)
        return text

    return map_columns(document, lambda name: names.get(name, name), in_text)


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
