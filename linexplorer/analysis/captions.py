"""The live numbers that a caption may name.

A placeholder is a name in braces, such as {rmse}, {test.accuracy} or {fit2.weight[bmi]}. It is only ever
looked up in the tables here, because captions come in files from strangers.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.draws import spread_of_draws
from linexplorer.analysis.equation import equation
from linexplorer.analysis.formatting import listed, readable
from linexplorer.analysis.geometry import Boundary, boundary_of, probe_of, rounded
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.statistics import HEADLINE, STATISTICS, figures
from linexplorer.analysis.tuning import tuning_of
from linexplorer.analysis.your_line import contest
from linexplorer.feedback import Progress, UserError, unwatched

MISSING = "–"
"""Stands for a number that this scene does not have."""
_PLACEHOLDER = re.compile(r"\{((?:\w{1,20}\.){0,3}\w{1,20}(?:\[[^{}\n]{1,200}\])?)\}", re.ASCII)
_GIVES_FIT_AWAY = re.compile(r"(\w+\.)?(equation|intercept|slope|crossing|kept|weight\[)")
_SETS = {"test": "test set", "validation": "validation set"}
_MOST_USED = (
    *("equation", "slope", "intercept", "crossing", "rmse", "r2", "accuracy", "log_loss", "n", "lambda", "k"),
    *("test.rmse", "test.accuracy", "validation.rmse", "validation.accuracy", "your.loss", "best.loss"),
)


@dataclass(frozen=True)
class LiveNumber:
    title: str
    text: str


Named = Iterator[tuple[str, LiveNumber]]


def fill_in(caption: str, text_of: Callable[[str], str]) -> str:
    return _PLACEHOLDER.sub(lambda match: text_of(match[1]), caption)


def misspellings(caption: str, known: list[str]) -> str:
    """A sentence on each of the first few placeholders that would show as MISSING."""
    unknown = [name for name in dict.fromkeys(_PLACEHOLDER.findall(caption)) if name not in known]
    return " ".join(
        f"This scene has no {{{name}}}."
        + "".join(f" Did you mean {{{near}}}?" for near in get_close_matches(name, known, 1))
        for name in unknown[:3]
    )


def filled_caption(results: Results, cache: Cache | None = None, progress: Progress = unwatched) -> str:
    caption = results.document.caption
    numbers = (
        live_numbers(results, cache or Cache(), progress, caption) if _PLACEHOLDER.search(caption) else {}
    )

    def text_of(name: str) -> str:
        if name not in numbers:
            return MISSING
        return (
            "?" if results.document.display.hide_fit and _GIVES_FIT_AWAY.match(name) else numbers[name].text
        )

    return fill_in(caption, text_of)


def live_numbers(
    results: Results, cache: Cache, progress: Progress = unwatched, caption: str = ""
) -> dict[str, LiveNumber]:
    """All that this scene has, the most used first. It may pass over the rows, so it belongs on a worker.

    Given a caption, it skips the numbers that need further fits unless the caption names them.
    """
    numbers: dict[str, LiveNumber] = {}
    scopes = {
        "": ("", results.fit),
        "all.": ("With the flagged rows: ", results.fit and results.fit.with_flagged),
    }
    for fit in results.fits[1:]:
        scopes[f"fit{results.document.fits.index(fit.spec) + 1}."] = (f"{fit.label}: ", fit)
    for prefix, (heading, scoped) in scopes.items():
        for name, number in _of_fit(scoped) if scoped else ():
            numbers[prefix + name] = LiveNumber(heading + number.title, number.text)
    numbers.update(_of_scene(results, cache, progress, caption))
    names = dict.fromkeys((*_MOST_USED, *numbers))
    return {name: numbers[name] for name in names if name in numbers and numbers[name].text}


def _of_fit(fit: Fit) -> Named:
    for name, value in figures(fit).items():
        yield name, LiveNumber(STATISTICS[name].title, STATISTICS[name].text(value))
    for rows, words in _SETS.items():
        for name, value in fit.scores.get(rows, {}).items():
            if name in ("n", "correct", *HEADLINE):
                figure = STATISTICS[name]
                yield f"{rows}.{name}", LiveNumber(f"{figure.title}, {words}", figure.text(value))
    yield "equation", LiveNumber("Equation", equation(fit))
    yield "terms", LiveNumber("Number of terms", readable(len(fit.terms.names)))
    if fit.spec.kind.setting == "k":
        yield "k", LiveNumber("k", readable(fit.spec.k))
    if fit.linear is not None:
        yield from _of_weights(fit)


def _lambda_text(lam: float) -> str:
    return f"{lam:,g}" if lam < 1e3 else readable(lam)


def _of_weights(fit: Fit) -> Named:
    linear, names = fit.linear, fit.terms.names
    assert linear is not None
    yield "lambda", LiveNumber("λ", _lambda_text(fit.spec.lam))
    yield "degree", LiveNumber("Degree", readable(fit.spec.degree))
    yield "weights", LiveNumber("Number of weights", readable(linear.weights.size))
    yield "nonzero", LiveNumber("Weights that are not 0", readable(int(np.count_nonzero(linear.weights))))
    kept = [names[term] for term in np.flatnonzero(linear.weights.any(axis=0))]
    yield "kept", LiveNumber("Terms that are not 0", listed(kept) or "none")
    if len(linear.weights) > 1:
        return
    intercept, weights = linear.intercepts[0], linear.weights[0]
    yield "intercept", LiveNumber("Intercept", readable(intercept))
    yield "slope", LiveNumber("Slope (the first weight)", readable(weights[0]))
    yield "norm", LiveNumber("‖w‖", readable(float(np.linalg.norm(weights))))
    if fit.n_classes and len(weights) == 1 and weights[0]:
        yield (
            "crossing",
            LiveNumber("Where the class changes", readable((linear.cut - intercept) / weights[0])),
        )
    for name, weight in zip(names, weights.tolist(), strict=True):
        yield f"weight[{name}]", LiveNumber(f"Weight of {name}", readable(weight))


def _of_scene(results: Results, cache: Cache, progress: Progress, caption: str) -> Named:
    def wanted(*prefixes: str) -> bool:
        return not caption or any(f"{{{prefix}." in caption for prefix in prefixes)

    yield "flagged", LiveNumber("Flagged rows", readable(results.rows.flagged.count))
    if wanted("draws"):
        spread = spread_of_draws(results, cache, progress)
        yield "draws.spread", LiveNumber("Spread of the fit between draws", readable(spread, 3))
    if wanted("validated") and results.fit and results.fit.linear:
        yield from _of_search(results, cache, progress)
    if wanted("your", "best") and (match := contest(results, cache, progress)):
        yield "your.loss", LiveNumber(f"Your line: {match.title}", readable(match.loss))
        yield "your.accuracy", LiveNumber("Your line: accuracy", STATISTICS["accuracy"].text(match.accuracy))
        yield "best.loss", LiveNumber(f"The best line: {match.title}", readable(match.best_loss))
    if (boundary := boundary_of(results)) and boundary.exists:
        yield from _of_boundary(boundary, results)


def _of_search(results: Results, cache: Cache, progress: Progress) -> Named:
    """A search can be long, so it is not run merely to list these."""
    lam = error = "found when used"
    if "{validated." in results.document.caption:
        try:
            search = tuning_of(results, cache, progress, "lambda")
        except UserError:
            return
        lam, error = _lambda_text(float(search.values[search.best])), readable(search.scores[search.best])
    yield "validated.lambda", LiveNumber("The λ with the least held-out error", lam)
    yield "validated.error", LiveNumber("The least held-out error", error)


def _of_boundary(boundary: Boundary, results: Results) -> Named:
    probe = probe_of(results)
    for name, title, value in (
        ("boundary.b", "Boundary: b", boundary.b),
        ("boundary.w1", "Boundary: w along X", boundary.w[0]),
        ("boundary.w2", "Boundary: w along Y", boundary.w[1]),
        ("boundary.norm", "Boundary: ‖w‖", boundary.length),
        ("boundary.distance", "Boundary: distance from the origin", abs(boundary.distance((0, 0)))),
        ("point.score", "The point: b + wᵀx", boundary.score(probe)),
        ("point.distance", "The point: signed distance", boundary.distance(probe)),
        ("point.probability", "The point: probability", boundary.probability(probe)),
    ):
        yield name, LiveNumber(title, rounded(value))
