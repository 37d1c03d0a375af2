"""The part of a script that makes the terms X, the target y and the row weights."""

from collections import Counter
from itertools import groupby

from linexplorer.analysis.results import Fit
from linexplorer.data.dataset import Dataset
from linexplorer.engine.design import Term
from linexplorer.export.script_expression import Translator
from linexplorer.export.script_language import Writer

MOST_SPELT_OUT = 3
"""More plain columns or levels in a row than this share one line."""


def terms_code(fit: Fit, table: Dataset, write: Writer) -> str:
    language, level = write.language, Translator(write, table).level
    columns, terms = fit.terms.columns, fit.terms.design.terms

    write.computes |= bool(fit.spec.weights) or any(len(term) > 1 for term in terms)

    def values(term: Term) -> str:
        parts = []
        for (source, code), power in Counter(term).items():
            name = columns[source].name
            if code is not None:
                test = f"{write.column(name)} == {level(table[name], columns[source].levels[code])}"
                parts.append(test if len(term) == 1 else f"({test})")
            else:
                parts.append(write.column(name) + f" {write('**')} {power}" * (power > 1))
        return " * ".join(parts)

    def family(named: tuple[str, Term]) -> tuple[str, int]:
        (source, code), *others = named[1]
        return ("product", 0) if others else ("column", 0) if code is None else ("level", source)

    entries: list[str] = []
    for (kind, source), members in groupby(zip(fit.terms.names, terms, strict=True), family):
        run = dict(members)
        if kind == "product" or len(run) <= MOST_SPELT_OUT:
            entries += [write("term", language.text(name), values(term)) for name, term in run.items()]
        elif kind == "column":
            entries.append(write("several terms", write("matrix", language.texts(run))))
        else:
            levels = language.texts(columns[source].levels[term[0].level or 0] for term in run.values())
            indicators = write("indicators", language.text(columns[source].name), levels)
            entries.append(write("several terms", indicators))
    matrix = write("terms", ",\n".join(entries).replace("\n", "\n    "))
    if len(fit.terms.plain) == len(terms) and all(len(term) == 1 for term in terms):
        matrix = write("matrix", language.texts(fit.terms.names))

    lines = [
        language.comment(f"{column.name} is measured against {column.levels[codes[0]]}.")
        for column, codes in zip(columns, fit.terms.levels, strict=True)
        if codes
    ]
    lines.append(write("assign", "X", matrix))
    target, classes = write.column(fit.target.name), fit.target.classes
    if len(classes) == 2:
        target = write("as number", f"({target} == {level(table[fit.target.name], classes[1])})")
    elif classes:
        levels = language.listing(level(table[fit.target.name], label) for label in classes)
        lines.append(write("assign", "classes", levels))
        target = write("class numbers", target)
    lines.append(write("assign", "y", target))
    if fit.spec.weights:
        lines.append(write("assign", "weights", write.column(fit.spec.weights)))
    return "\n".join(lines)
