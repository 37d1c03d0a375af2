"""What was fitted: the source, rows, filter, flags, λ and its convention. Every export of parameters says it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from linexplorer import __version__
from linexplorer.analysis.conventions import conventions, ready_to_copy
from linexplorer.analysis.filter_edits import OPEN
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.results import Fit, Results, fit_of
from linexplorer.arrays import Ints, Mask
from linexplorer.data.column import date_text, number_text
from linexplorer.data.expression import literal, quote
from linexplorer.data.rowset import RowSet

_MOST_RUNS = 20


def facts(results: Results) -> dict[str, str]:
    """By title, in words. Those that would say nothing are left out, but for the filter and the flags."""
    fit, document, table = fit_of(results), results.document, results.table
    spec, sheet = fit.spec, table.origin.used.sheet
    flags = [
        f"{'row' if np.count_nonzero(mask) == 1 else 'rows'} {row_runs(np.flatnonzero(mask), _MOST_RUNS)}"
        + (reason and f" ({reason})")
        for reason, mask in flag_groups(results)
    ]
    dates = [column.name for column in (fit.target.column, *fit.terms.columns) if column.kind == "date"]
    found = {
        "Data": _source(results) + (f", sheet {sheet}" if sheet else ""),
        "Edited cells": f"{len(document.shaping.cells):,}" if document.shaping.cells else "",
        "Model": fit.label,
        "Target": fit.target.name,
        "Positive class": fit.target.classes[1] if fit.n_classes == 2 else "",
        "Threshold": number_text(spec.threshold) if spec.threshold != 0.5 and fit.n_classes == 2 else "",
        "Rows": f"{fit.rows.count:,} fitted, of {counted(table.n_rows - len(table.deleted), 'row')}",
        "Filter": filter_text(results) or "none",
        "Flagged and left out": "; ".join(flags) or "none",
        "Held out": _held_out(results),
        "Weights": spec.weights if spec.kind.linear else "",
        "Formulas": "; ".join(f"{quote(one.name)} = {one.expression}" for one in document.shaping.formulas),
        "Reference levels": ", ".join(
            f"{column.name} = {column.levels[codes[0]]}"
            for column, codes in zip(fit.terms.columns, fit.terms.levels, strict=True)
            if codes and fit.linear
        ),
        "Dates": f"{', '.join(dates)} in days since 1970-01-01" if dates else "",
        "Standard errors": "HC3" if spec.uses_hc3 and fit.inference else "",
    }
    if fit.linear is not None:
        found["λ"] = number_text(spec.lam) + ("" if spec.lam else " (no penalty)")
        found["Convention"] = convention(fit)
        found |= {f"In {library}": call for library, call in _elsewhere(fit).items()}
    return {title: text for title, text in found.items() if text}


def facts_data(results: Results) -> dict[str, Any]:
    fit, document, table = fit_of(results), results.document, results.table
    return {
        "program": f"linexplorer {__version__}",
        "source": _source(results),
        "table_rows": table.n_rows - len(table.deleted),
        "rows": fit.rows.count,
        "filter": filter_text(results),
        "flags": [
            {"reason": reason, "rows": (np.flatnonzero(mask) + 1).tolist()}
            for reason, mask in flag_groups(results)
        ],
        "split": document.split,
        "formulas": document.shaping.formulas,
        "settings": fit.spec,
        "lambda_convention": convention(fit) if fit.linear else None,
        "lambda_elsewhere": _elsewhere(fit),
    }


def convention(fit: Fit) -> str:
    spec = fit.spec
    terms = "standardised terms (divisor N)" if spec.standardize else "terms in their own units"
    refit = spec.penalised and spec.keep is not None
    return (
        f"Minimises Σ loss + λ(α‖w‖₁ + (1 − α)‖w‖₂²), with α = {number_text(spec.alpha)}. The loss is summed, "
        f"with no ½. The penalty is on {terms}, and spares the intercept. "
        + "It only selected the terms, which were then fitted without it. " * refit
        + "Coefficients are in the data's own units."
    )


def filter_text(results: Results) -> str:
    filter_ = results.document.filter
    parts = [filter_.expression] if filter_.expression else []
    for ticks in filter_.levels:
        parts.append(f"{quote(ticks.column)} not in ({', '.join(map(literal, ticks.excluded))})")
    for span in filter_.ranges:
        is_date = results.table[span.column].kind == "date"
        for end, sign in ((span.low, ">="), (span.high, "<=")):
            if end not in OPEN:
                parts.append(
                    f"{quote(span.column)} {sign} {literal(date_text(end)) if is_date else number_text(end)}"
                )
    text = " and ".join(f"({part})" for part in parts) if len(parts) > 1 else "".join(parts)
    hidden = f"{counted(len(filter_.hidden), 'row')} hidden by hand" if filter_.hidden else ""
    return "; ".join(filter(None, [text, hidden]))


def flag_groups(results: Results) -> Iterator[tuple[str, Mask]]:
    """Each reason, with the shown rows that were flagged for it."""
    document = results.document
    left = results.rows.flagged.mask
    by_reason: dict[str, RowSet] = {}
    for flag in document.flags:
        by_reason[flag.reason] = by_reason.get(flag.reason, RowSet()) | flag.rows
    for reason, rows in by_reason.items():
        if (mask := rows.mask(len(left)) & left).any():
            left = left & ~mask
            yield reason, mask
    if left.any():
        yield document.flag_rule, left


def row_runs(rows: Ints, most: int | None = None) -> str:
    """Ascending indices as the numbers that users know: "1–3, 7"."""
    breaks = np.flatnonzero(np.diff(rows) > 1)
    firsts, lasts = rows[np.append(0, breaks + 1)][:most] + 1, rows[np.append(breaks, -1)][:most] + 1
    runs = [str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts.tolist(), lasts.tolist(), strict=True)]
    more = len(rows) - int((lasts - firsts + 1).sum())
    return ", ".join(runs) + (f" and {more:,} more" if more else "")


def _source(results: Results) -> str:
    """Without its folder, which a published file should not give away."""
    return Path(results.table.origin.path).name or results.table.name


def _held_out(results: Results) -> str:
    sets, split = results.rows.sets, results.document.split
    if sets is None:
        return ""
    unflagged = ~results.rows.flagged.mask
    counts = {
        "validation": np.count_nonzero(sets.validation & ~sets.fitted & unflagged),
        "test": np.count_nonzero(sets.test & unflagged),
    }
    held = " and ".join(counted(int(count), f"{name} row") for name, count in counts.items() if count)
    how = {"random": f"at random with seed {split.seed}", "time": f"the latest by {split.column}"}
    scored = sum(fit_of(results).scores.get(name, {}).get("n", 0) for name in counts)
    unscored = int(sum(counts.values()) - scored)
    gaps = f"; {unscored:,} of them cannot be scored, for a gap or an unseen level" if unscored else ""
    return held and f"{held}, {how.get(split.by, f'by {split.column}')}{gaps}"


def _elsewhere(fit: Fit) -> dict[str, str]:
    return {one.library: ready_to_copy(one, fit) for one in conventions(fit)} if fit.spec.penalised else {}
