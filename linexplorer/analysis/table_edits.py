"""Pure edits of the table itself: cells, rows, formulas, kinds and names."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace as replace_field
from typing import Any

from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.analysis.spec import FitSpec, Variables
from linexplorer.data.column import Kind
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import columns_used, condition, evaluate, rename_in
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaped import cell_text
from linexplorer.data.shaping import Cell, Formula
from linexplorer.feedback import UserError

_CHECKED_ROWS = 50


def own_columns(document: Document, table: Dataset) -> list[str]:
    """The names of the columns that are not formulas, by position."""
    formulas = {formula.name for formula in document.shaping.formulas}
    return [column.name for column in table.columns if column.name not in formulas]


def set_cells(document: Document, table: Dataset, row: int, typed: Mapping[str, str]) -> Document:
    """`typed` maps a column's name to what the user wrote."""
    return with_cells(document, [typed_cell(document, table, row, *entry) for entry in typed.items()])


def typed_cell(document: Document, table: Dataset, row: int, name: str, text: str) -> Cell:
    if any(formula.name == name for formula in document.shaping.formulas):
        raise UserError(f"“{name}” is a formula, so its cells cannot be changed one by one.")
    return Cell(row, table.columns.index(table[name]), cell_text(table[name], text))


def with_cells(document: Document, cells: Iterable[Cell]) -> Document:
    latest = {(cell.row, cell.column): cell for cell in (*document.shaping.cells, *cells)}
    return _shape(document, cells=tuple(latest.values()))


def add_row(document: Document, count: int = 1) -> Document:
    """An empty row at the end, whose index is the dataset's rows plus those added before."""
    return _shape(document, added_rows=document.shaping.added_rows + count)


def delete_rows(document: Document, rows: RowSet) -> Document:
    return _shape(document, deleted=document.shaping.deleted | rows)


def check_condition(text: str, table: Dataset) -> None:
    """Raises UserError for a filter or a flag rule that cannot be evaluated. Takes no time at any size."""
    if text:
        condition(text, _head(table, text))


def set_formula(
    document: Document, table: Dataset, name: str, expression: str, replacing: str = ""
) -> Document:
    """Add a formula column, or change the one named `replacing`."""
    name = name.strip()
    if replacing and name != replacing:
        changed = set_formula(document, table, replacing, expression, replacing)
        return rename_column(changed, table, replacing, name)
    if not replacing:
        _check_new_name(table, name)
    formulas = list(document.shaping.formulas)
    place = [formula.name for formula in formulas].index(name) if replacing else len(formulas)
    if later := set(columns_used(expression)) & {formula.name for formula in formulas[place:]}:
        raise UserError(
            f"A formula can use only the columns before it, and “{min(later)}” is not one of them."
        )
    evaluate(expression, _head(table, expression))
    formulas[place : place + 1] = [Formula(name, expression)]
    return _shape(document, formulas=tuple(formulas))


def remove_formula(document: Document, name: str) -> Document:
    """Its place among the predictors, colours and labels goes with it. Any other use is a reason to refuse."""
    display = document.display
    without = _shape(
        edits.set_extra(document, (other for other in document.extra if other != name)),
        formulas=tuple(formula for formula in document.shaping.formulas if formula.name != name),
        kinds=tuple(pair for pair in document.shaping.kinds if pair[0] != name),
    )
    without = edits.set_display(
        without, **{field: "" for field in ("colour", "label") if getattr(display, field) == name}
    )
    if name in columns_in_use(without):
        raise UserError(
            f"“{name}” is in use. Take it out of the axes, filters, fits and other formulas first."
        )
    return without


def set_kind(document: Document, name: str, kind: Kind) -> Document:
    """A range on the column goes, as it was in the old kind's units. A target's task follows its kind."""
    kinds = {**dict(document.shaping.kinds), name: kind}
    ranges = tuple(span for span in document.filter.ranges if span.column != name)
    document = edits.set_filter(_shape(document, kinds=tuple(kinds.items())), ranges=ranges)
    if name == document.y and document.class_ in ("", name):
        return edits.with_class(document, name if kind in ("category", "text") else "")
    return document


def rename_column(document: Document, table: Dataset, old: str, new: str) -> Document:
    """Every formula, filter and fit follows."""
    new = new.strip()
    if new == old:
        return document
    _check_new_name(table, new)
    own = own_columns(document, table)
    if old in own:
        document = _shape(
            document, names=tuple({**dict(document.shaping.names), own.index(old): new}.items())
        )
    return renamed(document, {old: new})


def renamed(document: Document, names: Mapping[str, str]) -> Document:
    """With each mention of an old name changed to the new one."""

    def name(old: str) -> str:
        return names.get(old, old)

    def in_text(text: str) -> str:
        # By way of names that no column has, in case two have traded theirs.
        changing = [old for old in columns_used(text) if old in names]
        for old in changing:
            text = rename_in(text, old, f"\0{old}")
        for old in changing:
            text = rename_in(text, f"\0{old}", names[old])
        return text

    def in_term(term: str) -> str:
        """Such as x^2, g[B] or x:g[B]."""
        olds = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return (
            re.sub(rf"(?:^|(?<=:))({olds})(?=$|[:^\[])", lambda match: names[match[1]], term)
            if names
            else term
        )

    caption = re.sub(r"(?<=weight\[)[^{}\n]+(?=\]\})", lambda match: in_term(match[0]), document.caption)
    # These only remember a column, and are ignored once it is gone, so they are no use of it.
    display, guess = document.display, document.guess
    document = edits.set_display(
        replace(
            document, caption=caption, guess=guess and replace(guess, columns=tuple(map(name, guess.columns)))
        ),
        weight_terms=tuple(map(in_term, display.weight_terms)),
        probe=tuple((name(column), value) for column, value in display.probe),
        extents=tuple((name(column), low, high) for column, low, high in display.extents),
    )
    return map_columns(document, name, in_text)


def columns_in_use(document: Document) -> set[str]:
    used = columns_named(document)

    def note(text: str) -> str:
        used.update(columns_used(text))
        return text

    map_columns(document, str, note)
    return used


def columns_named(document: Document) -> set[str]:
    """Those in use outside expressions."""
    named: set[str] = set()

    def note(name: str) -> str:
        named.add(name)
        return name

    map_columns(document, note, str)
    return named - {""}


def map_columns(document: Document, name: Callable[[str], str], in_text: Callable[[str], str]) -> Document:
    """The one list of the places where a Document uses a column."""

    def text(expression: str) -> str:
        return expression and in_text(expression)

    def fit(spec: FitSpec) -> FitSpec:
        pinned = spec.pinned
        return replace(
            spec,
            weights=name(spec.weights),
            interactions=tuple((name(first), name(second)) for first, second in spec.interactions),
            references=tuple((name(column), level) for column, level in spec.references),
            pinned=pinned
            and Variables(name(pinned.target), tuple(map(name, pinned.predictors)), pinned.classify),
        )

    shaping, filter_, display = document.shaping, document.filter, document.display
    return replace(
        document,
        x=name(document.x),
        y=name(document.y),
        class_=name(document.class_),
        extra=tuple(map(name, document.extra)),
        fits=tuple(map(fit, document.fits)),
        flag_rule=text(document.flag_rule),
        shaping=replace(
            shaping,
            kinds=tuple((name(column), kind) for column, kind in shaping.kinds),
            formulas=tuple(
                Formula(name(formula.name), text(formula.expression)) for formula in shaping.formulas
            ),
        ),
        filter=replace(
            filter_,
            expression=text(filter_.expression),
            levels=tuple(replace(ticks, column=name(ticks.column)) for ticks in filter_.levels),
            ranges=tuple(replace(span, column=name(span.column)) for span in filter_.ranges),
        ),
        split=replace(document.split, column=name(document.split.column)),
        display=replace(display, colour=name(display.colour), label=name(display.label)),
    )


def _shape(document: Document, **changes: Any) -> Document:
    return replace(document, shaping=replace(document.shaping, **changes))


def _check_new_name(table: Dataset, name: str) -> None:
    if not name:
        raise UserError("A column needs a name.")
    if name in table:
        raise UserError(f"There is a column “{name}” already.")


def _head(table: Dataset, expression: str) -> Dataset:
    """The first rows of the columns that the expression uses, or of all where it misspells one."""
    used = columns_used(expression)
    columns = (
        [table[name] for name in used] if used and all(name in table for name in used) else table.columns
    )
    return Dataset(
        table.name, tuple(replace_field(column, values=column.values[:_CHECKED_ROWS]) for column in columns)
    )
