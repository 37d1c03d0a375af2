"""Deciding what each column of cells is. A format is chosen per column, with the others as evidence."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import get_args

import numpy as np
import pyarrow.compute as pc

from linexplorer.arrays import Floats, Mask
from linexplorer.data import cells as cell
from linexplorer.data.blocks import is_text
from linexplorer.data.cells import Cells
from linexplorer.data.column import Column, Kind
from linexplorer.data.dates import are_seasons, fitting_orders, parse_date, parse_dates
from linexplorer.data.findings import Findings
from linexplorer.data.grid import Grid
from linexplorer.data.labels import label_column, level_cells
from linexplorer.data.numbers import decimal_evidence, gaps, parse_numbers, plain_numbers, unit_signs
from linexplorer.data.profile import content_of
from linexplorer.data.read_options import ColumnOptions, Decimal, ReadOptions
from linexplorer.data.spelling import case_variants, merged
from linexplorer.feedback import Progress

_WITH_UNIT = re.compile(r"[-−]?[0-9][0-9.,]* ?((?:°|[^\W\d_])[\w/°]{0,7})")
_CODE = r"^(?:0[0-9]+|[0-9]+[Ee][0-9]{3,}|[0-9]+E[0-9]{2})$"
_FAR_FUTURE = parse_date("2040-01-01")
_LABEL_THAT_OTHERS_CONVERT = r"(?i)^(?:true|false|t|f)$"


class Inference:
    """Reads the columns of one table."""

    def __init__(self, options: ReadOptions, separator: str | None, is_sheet: bool) -> None:
        self.options, self.separator, self.is_sheet = options, separator, is_sheet
        self.is_plain = True
        self._own = {column.name: column for column in options.columns}
        self._with_units: dict[str, Cells] = {}
        self.findings = Findings(options)

    def columns(self, names: Sequence[str], grid: Grid, progress: Progress) -> tuple[Column, ...]:
        """Empties the grid as it goes, to make room."""
        by_name = dict(zip(names, grid.columns, strict=True))
        grid.columns.clear()
        written = [name for name in names if is_text(by_name[name])]
        kinds = {name: self._option(name).kind or _likely_kind(by_name[name]) for name in written}
        for name in written:
            if kinds[name] is None and (unit := _shared_unit(by_name[name])):
                self._with_units[name] = by_name[name]
                by_name[name], kinds[name] = (
                    pc.replace_substring_regex(by_name[name], rf" ?\Q{unit}\E$", ""),
                    "number",
                )
                self.findings.units[name] = unit
        progress(0.0)
        self.findings.decimals = {name: grid.decimal for name in names if name not in kinds}
        self._choose_decimals({name: by_name[name] for name in written if kinds[name] == "number"})
        self._choose_orders({name: by_name[name] for name in written if kinds[name] == "date"})
        columns = {}
        for name in sorted(
            names, key=lambda name: kinds.get(name, "number") is None
        ):  # labels need the most room
            if name in kinds:
                columns[name] = self._column(name, by_name.pop(name), kinds[name])
            else:
                self.is_plain &= grid.decimal == "."
                columns[name] = Column(name, "number", cell.to_numpy(by_name.pop(name), np.float64, np.nan))
            progress(len(columns) / len(names))
        return tuple(columns[name] for name in names)

    def _option(self, name: str) -> ColumnOptions:
        return self._own.get(name) or ColumnOptions(name)

    def _choose_decimals(self, columns: dict[str, Cells]) -> None:
        if self.is_sheet:
            columns = {name: cell.blanked(cells, _true_numbers(cells)) for name, cells in columns.items()}
        evidence = {name: decimal_evidence(cells) for name, cells in columns.items()}
        shown = [
            mark
            for mark in get_args(Decimal)
            if mark in (*evidence.values(), *self.findings.decimals.values())
        ]
        for name, found in evidence.items():
            if found == "none":
                continue
            asked = self._option(name).decimal or self.options.decimal
            if asked or found != "either":
                self.findings.decimals[name] = asked or ("," if found == "," else ".")
            elif len(shown) == 1:
                self.findings.decimals[name] = shown[0]
            else:
                has_comma = bool(cell.held(columns[name], b","))
                self.findings.decimals[name] = "," if has_comma and self.separator == ";" else "."
                if has_comma or shown or self.separator in (";", "\t"):
                    self.findings.doubtful_decimals.append(name)

    def _choose_orders(self, columns: dict[str, Cells]) -> None:
        fitting = {name: orders for name, cells in columns.items() if (orders := fitting_orders(cells))}
        shown = {orders[0] for orders in fitting.values() if len(orders) == 1}
        is_continental = self.separator == ";" or "," in self.findings.decimals.values()
        for name, orders in fitting.items():
            if asked := self._option(name).date_order or self.options.date_order:
                orders = (asked,)
            orders = tuple(order for order in orders if order in shown) or orders
            if len(orders) > 1:
                orders = ("dmy", "mdy") if is_continental and "ymd" not in orders else orders
                self.findings.doubtful_orders[name] = (orders[0], orders[1])
            self.findings.orders[name] = orders[0]

    def _column(self, name: str, cells: Cells, kind: Kind | None) -> Column:
        is_forced = self._option(name).kind is not None
        if kind == "number" and not is_forced and _are_codes(cells):
            self.findings.codes.append(name)
        elif kind in ("number", "date"):
            decimal = self.findings.decimals.get(name, ".")
            values = plain_numbers(cells) if kind == "number" and decimal == "." else None
            if values is None:
                self.is_plain = False
                order = self.findings.orders.get(name, "ymd")
                values = parse_numbers(cells, decimal) if kind == "number" else parse_dates(cells, order)
            if self.is_sheet and decimal == ",":
                values = np.where(_true_numbers(cells), parse_numbers(cells, "."), values)
            if self._accept(name, kind, cells, values, is_forced):
                self._note_doubts(name, kind, cells, values)
                return Column(name, kind, values)
            self.findings.mixed[name] = kind
        self.findings.decimals.pop(name, None)
        self.findings.orders.pop(name, None)
        self.findings.units.pop(name, None)
        return self._labels(name, self._with_units.get(name, cells), kind if is_forced else None)

    def _accept(self, name: str, kind: Kind, cells: Cells, values: Floats, is_forced: bool) -> bool:
        """Whether so few cells failed that they are faults in a column of values. If so, lists them."""
        lost = np.isnan(values)
        if np.count_nonzero(lost) == cells.null_count:
            return True
        rows = np.flatnonzero(lost & cell.filled(cells))
        is_gap = gaps(cell.taken(cells, rows))
        unread, read = rows[~is_gap], len(values) - int(np.count_nonzero(lost))
        if not is_forced and len(unread) > max(read // 20, int(read > 1)):
            # More are let pass as a few remarks, such as `<0.1`, among many different values.
            remarks = len(cell.taken(cells, unread).unique())
            if (
                2 * len(unread) > read
                or len(np.unique(values[~lost][:10_000])) < 3 * remarks + 3
                or remarks > 5
            ):
                return False
        self.findings.add_gaps(name, cells, rows[is_gap])
        if len(unread):
            self.findings.add_unread(name, kind, cells, unread)
        return True

    def _note_doubts(self, name: str, kind: Kind, cells: Cells, values: Floats) -> None:
        if kind == "date":
            late = cell.taken(cells, np.flatnonzero(values >= _FAR_FUTURE)[:1])
            if any(not re.search(r"\d{4}", text) for text in cell.texts(late)):
                self.findings.late_dates.append(name)
        elif self._option(name).kind is None and len(signs := unit_signs(cells)) > 1:
            self.findings.signs[name] = signs

    def _labels(self, name: str, cells: Cells, kind: Kind | None) -> Column:
        column = label_column(name, cells, kind)
        if self.is_plain:
            levels = level_cells(column.levels)
            self.is_plain = not (gaps(levels).any() or cell.matches(levels, _LABEL_THAT_OTHERS_CONVERT).all())
        asked = self._option(name).merge_case
        asked = self.options.merge_case if asked is None else asked
        if asked is not False and (variants := case_variants(column, words_only=asked is None)):
            self.findings.merges[name] = variants
            return merged(column, variants, kind)
        return column


def _likely_kind(cells: Cells) -> Kind | None:
    """None for labels."""
    if plain_numbers(cells[:64]) is not None and cells[:64].null_count < min(len(cells), 32):
        return "number"
    sample = cell.spread(cells, 40)
    if sum(content_of(text) == "gap" for text in sample) > 20:
        sample = cell.spread(cell.blanked(cells, gaps(cells)), 40)
    contents = Counter(map(content_of, sample))
    if max(contents["number"], contents["date"]) <= contents["text"] or are_seasons(sample):
        return None
    return "number" if contents["number"] >= contents["date"] else "date"


def _shared_unit(cells: Cells) -> str:
    """The `mm` of `39.1 mm`, `40 mm` and so on. `1A`, `2A` are codes, so it takes a space or a fraction."""
    sample = [text for text in cell.spread(cells, 40) if content_of(text) != "gap"]
    found = [_WITH_UNIT.fullmatch(text) for text in sample]
    units = {match[1] if match else "" for match in found}
    return units.pop() if len(units) == 1 and any(re.search(r"[ .,]", text) for text in sample) else ""


def _true_numbers(cells: Cells) -> Mask:
    """A sheet's own numbers reach us with a point, whatever mark the ones typed as text have."""
    return cell.matches(cells, r"^-?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?$")


def _are_codes(cells: Cells) -> bool:
    """Digits that a number would change: `00501`, `8E467`, or too many for a float to keep."""
    marks = cell.held(cells, b".,Ee")
    if b"." in marks or b"," in marks:
        return False
    lengths = cell.lengths(cells)
    first_bytes = cell.first_bytes(cells)
    are_inexact = (lengths + (first_bytes == ord("9")) > 16).any()  # 2⁵³ has 16 digits, and starts with 9
    if are_inexact and not marks and len(set(lengths[lengths > 0][:1000].tolist())) == 1:
        return all(text.isdecimal() for text in cell.spread(cells, 40))
    has_zero_first = ((first_bytes == ord("0")) & (lengths > 1)).any()
    return bool((marks or has_zero_first) and cell.matches(cells, _CODE).any())
