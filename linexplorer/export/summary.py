"""A fit as `linexplorer fit` prints it: as JSON, and as text."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from linexplorer.analysis.equation import equation, headline
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.statistics import (
    STATISTICS,
    CoefficientTable,
    coefficient_table,
    figures,
    statistic,
)
from linexplorer.arrays import Floats
from linexplorer.data.column import number_text
from linexplorer.export.markup import one_line
from linexplorer.feedback import Notice


def as_json(data: object) -> str:
    """At full precision. NaN and infinities become null."""
    return msgspec.json.format(msgspec.json.encode(data, enc_hook=lambda number: number.item())).decode()


def notices_data(notices: Iterable[Notice]) -> list[dict[str, Any]]:
    return [{"code": notice.code, "message": notice.message, "details": notice.details} for notice in notices]


def summary_data(results: Results) -> dict[str, Any]:
    active, *others = results.fits
    data = fit_data(active)
    if others:
        data["overlays"] = [fit_data(fit) for fit in others]
    if results.groups:
        data["groups"] = {fit.label: fit_data(fit) for fit in results.groups}
    return {**data, "notices": notices_data(results.notices)}


def fit_data(fit: Fit) -> dict[str, Any]:
    spec, linear, inference, names = fit.spec, fit.linear, fit.inference, fit.terms.names

    def by_term(values: Floats) -> dict[str, float]:
        return dict(
            list(
                zip(
                    ("(intercept)" if "intercept" in names else "intercept", *names),
                    values.tolist(),
                    strict=True,
                )
            )[not spec.intercept :]
        )

    def function(place: int) -> dict[str, Any]:
        assert linear is not None
        return {
            "intercept": linear.intercepts[place],
            "coefficients": dict(zip(names, linear.weights[place].tolist(), strict=True)),
            "std_errors": inference and by_term(inference.std_errors[place]),
            "p_values": inference and by_term(inference.p_values[place]),
        }

    data: dict[str, Any] = {
        "model": spec.model,
        "target": fit.target.name,
        "n": fit.rows.count,
        "lambda": spec.settings.lam,
    }
    if linear is not None:
        data |= {"penalty": spec.penalty, "l1_ratio": spec.alpha}
    if spec.kind.setting:
        data[spec.kind.setting] = getattr(spec, spec.kind.setting)
    if fit.n_classes == 2:
        data["positive"] = fit.target.classes[1]
    single = linear is not None and fit.n_classes <= 2
    data |= function(0) if single else dict.fromkeys(("intercept", "coefficients", "std_errors"))
    if linear is not None and not single:
        data["classes"] = {label: function(place) for place, label in enumerate(fit.target.classes)}
    data["metrics"] = {name: value for name, value in figures(fit).items() if name != "n"}
    data["converged"] = fit.solution.converged
    if fit.scores:
        data["scores"] = fit.scores
    if fit.with_flagged:
        data["with_flagged"] = fit_data(fit.with_flagged)
    return data


def summary_text(results: Results) -> str:
    active, *others = results.fits
    parts = [_fit_text(active, ", without the flagged rows" if active.with_flagged else "")]
    if active.with_flagged:
        parts.append(_fit_text(active.with_flagged, ", with the flagged rows"))
    return "\n\n".join([*parts, *(_fit_text(fit, "") for fit in (*others, *results.groups))])


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """The first `left` columns are text, and the rest are numbers."""
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def coefficient_texts(table: CoefficientTable, exact: bool = False) -> tuple[list[Sequence[str]], int]:
    """The titles and then each row, and how many of the columns are text."""
    labels = {"Class": table.classes, "Term": table.terms} if table.classes else {"Term": table.terms}
    numbers = (
        map(number_text if exact else STATISTICS[name].text, values.tolist())
        for name, values in table.columns.items()
    )
    titles = [*labels, *(STATISTICS[name].title for name in table.columns)]
    return [titles, *zip(*labels.values(), *numbers, strict=True)], len(labels)


def _fit_text(fit: Fit, qualifier: str) -> str:
    parts = [f"{fit.label}{qualifier}\n{equation(fit)}"]
    if table := coefficient_table(fit):
        parts.append(aligned(*coefficient_texts(table)))
    parts.append(
        aligned(
            [
                (statistic(name, fit).title, statistic(name, fit).text(value))
                for name, value in figures(fit).items()
            ]
        )
    )
    parts += [
        f"{name.capitalize()} set, {fit.scores[name]['n']:,} rows: {headline(fit, fit.scores[name])}"
        for name in ("validation", "test")
        if name in fit.scores
    ]
    return "\n\n".join(parts)
