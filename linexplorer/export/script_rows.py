"""The part of a script that computes the formula columns and chooses the rows."""

from collections.abc import Iterable, Iterator

import numpy as np

from linexplorer.analysis.results import Fit, Results
from linexplorer.arrays import Mask
from linexplorer.data.column import Column
from linexplorer.data.expression import columns_used, condition, evaluate, parse
from linexplorer.data.kinds import as_category
from linexplorer.export.script_expression import Translator, Untranslatable
from linexplorer.export.script_language import Writer

MOST_LISTED_ROWS = 100
MOST_REASONS = 10


class Preparation:
    """`paragraphs` of code, and the `columns` that they and the fit need from a file."""

    def __init__(self, results: Results, fit: Fit, write: Writer) -> None:
        self._results, self._fit, self._write = results, fit, write
        self._table, self._language = results.table, write.language
        self._translator = Translator(write, results.table)
        self._needed = {fit.target.name, *fit.terms.places}
        self._marks: list[Column] = []
        deleted = list(self._deleted())
        choice = [list(part) for part in (self._filter(), self._flags(), self._held_out(), self._gaps())]
        formulas = self._formulas()
        self.columns = [column for column in self._table.columns if column.name in self._needed] + self._marks

        numbered = [write("row numbers")] * ("row" in write.used)
        kept = ["keep", "flagged", "held_out", "usable"]
        tests = [
            write("not", name) if name in ("flagged", "held_out") else name
            for name, lines in zip(kept, choice, strict=True)
            if lines
        ]
        taking = [write("take", " & ".join(tests))] * bool(tests) + [write("count", fit.rows.count)]
        self.paragraphs = [
            "\n".join(part) for part in (numbered + deleted, formulas, *choice, taking) if part
        ]

    def _deleted(self) -> Iterator[str]:
        if self._table.deleted:
            self._write("row")
            yield self._write(
                "assign", "deleted", self._among(self._table.deleted.mask(self._table.n_rows), "deleted")
            )
            yield self._write("delete")

    def _formulas(self) -> list[str]:
        """From the last, as each may need those before it."""
        lines: list[str] = []
        changed = dict(self._results.document.shaping.kinds)
        for formula in reversed(self._results.document.shaping.formulas):
            if formula.name not in self._needed:
                continue
            try:
                kind = changed.get(formula.name)
                if kind and kind != evaluate(formula.expression, self._table).kind:
                    raise Untranslatable
                values = self._translator.values(parse(formula.expression))
            except Untranslatable:
                lines.append(self._language.comment(f"The file holds {formula.name} = {formula.expression}"))
                continue
            self._needed.remove(formula.name)
            self._needed.update(columns_used(formula.expression))
            lines.append(self._write("assign", self._write.column(formula.name), values))
        return ["# Formula columns", *reversed(lines)] if lines else []

    def _filter(self) -> Iterator[str]:
        write, filter_, table = self._write, self._results.document.filter, self._table
        tests = [self._condition(filter_.expression, "passes")] if filter_.expression else []
        for ticks in filter_.levels:
            tests += [write("not", test) for test in self._has_level(ticks.column, ticks.excluded)]
        for span in filter_.ranges:
            self._needed.add(span.column)
            values, number = write.column(span.column), self._language.number
            test = f"(({values} >= {number(span.low)}) & ({values} <= {number(span.high)}))"
            tests.append(test if table[span.column].unusable is None else write("holds", test))
        for name, rows in (("hidden", filter_.hidden), ("total", table.origin.totals)):
            if rows and not (name == "total" and filter_.keep_totals):
                tests.append(write("not", self._among(rows.mask(table.n_rows), name)))
        yield from self._gathered("The filter", "keep", "&", tests)

    def _flags(self) -> Iterator[str]:
        document = self._results.document
        tests = [self._condition(document.flag_rule, "flagged")] if document.flag_rule else []
        masks = [flag.rows.mask(self._table.n_rows) for flag in document.flags]
        if np.any(masks):
            tests.append(self._among(np.any(masks, axis=0), "flagged"))
        reasons = list(dict.fromkeys(flag.reason for flag in document.flags if flag.reason))
        why = f": {'; '.join(reasons[:MOST_REASONS])}" if reasons else ""
        yield from self._gathered(f"Flagged rows{why}", "flagged", "|", tests)

    def _held_out(self) -> Iterator[str]:
        split, rows = self._results.document.split, self._results.rows
        if split.by == "column":
            levels = split.test_levels + (() if split.final else split.validation_levels)
            yield from self._gathered("Held-out rows", "held_out", "|", self._has_level(split.column, levels))
        elif rows.training.count < rows.shown.count:
            how = (
                f"at random with the seed {split.seed}" if split.by == "random" else f"last by {split.column}"
            )
            test = self._among(rows.shown.mask & ~rows.training.mask, "held_out")
            yield from self._gathered(f"The rows that linexplorer held out, {how}", "held_out", "|", [test])

    def _gaps(self) -> Iterator[str]:
        write, fit = self._write, self._fit
        columns = [self._table[name] for name in dict.fromkeys([fit.target.name, *fit.terms.places])]
        tests = [
            write("is finite", write.column(column.name))
            if column.is_numeric
            else write("not", write("missing", write.column(column.name)))
            for column in columns
            if column.unusable is not None
        ]
        if fit.spec.weights:
            self._needed.add(fit.spec.weights)
            weights = write.column(fit.spec.weights)
            tests.append(f"{write('is finite', weights)} & ({weights} > 0)")
        yield from self._gathered("Rows with every value that the model needs", "usable", "&", tests)

    def _gathered(self, title: str, name: str, symbol: str, tests: Iterable[str]) -> Iterator[str]:
        for place, test in enumerate(tests):
            if place:
                yield self._write("update", name, symbol, test)
            else:
                yield self._language.comment(title)
                yield self._write("assign", name, test)

    def _condition(self, expression: str, name: str) -> str:
        """Always first among its tests, so it needs no brackets."""
        try:
            code = self._translator.condition(parse(expression))
        except Untranslatable:
            return self._marked(condition(expression, self._table), name)
        self._needed.update(columns_used(expression))
        return code.text

    def _has_level(self, name: str, labels: tuple[str, ...]) -> list[str]:
        """Tests of which any may hold. The empty label is a gap's."""
        write, column = self._write, self._table[name]
        self._needed.add(name)
        present = set(as_category(column).levels)
        levels = [self._translator.level(column, label) for label in labels if label in present]
        tests = [write("in", write.column(name), self._language.listing(levels))] if levels else []
        return tests + [write("missing", write.column(name))] * ("" in labels)

    def _among(self, mask: Mask, name: str) -> str:
        if np.count_nonzero(mask) > MOST_LISTED_ROWS:
            return self._marked(mask, name)
        rows = self._language.listing(map(str, np.flatnonzero(mask) + 1))
        return self._write("in", self._write("row"), rows)

    def _marked(self, mask: Mask, name: str) -> str:
        while name in self._table or any(mark.name == name for mark in self._marks):
            name += "_"
        self._marks.append(Column(name, "number", mask.astype(float)))
        return f"({self._write.column(name)} == 1)"
