"""One self-contained HTML page: the source, the model, its plots and tables, the notices and the rows left out."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

import numpy as np

from linexplorer import __version__
from linexplorer.analysis.captions import filled_caption
from linexplorer.analysis.document import Filter
from linexplorer.analysis.equation import equation, headline
from linexplorer.analysis.formatting import counted, readable_cell
from linexplorer.analysis.results import Fit, Results, fit_of
from linexplorer.analysis.rows import passing
from linexplorer.analysis.statistics import STATISTICS, coefficient_table, figures, statistic
from linexplorer.arrays import Mask
from linexplorer.export.facts import facts, filter_text, flag_groups, row_runs
from linexplorer.export.summary import coefficient_texts

_MOST_DETAILED_ROWS = 200
_MOST_DETAILED_COLUMNS = 6
_LONG_TABLE = 60
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2129; background: #fff; max-width: 62em;
       margin: 2em auto; padding: 0 1.5em; overflow-wrap: anywhere }
h1 { font-size: 1.7em; margin-bottom: .2em }
h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid #d5dae1 }
h3 { font-size: 1em; margin-bottom: .3em }
.equation { font-size: 1.15em; font-weight: 600; margin: .4em 0 0 }
.muted, figcaption, footer, dt { color: #5a6470 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1.5em } dd { margin: 0 }
.table { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .8em; text-align: right; white-space: nowrap } .text { text-align: left }
th { border-bottom: 1px solid #8a94a0 } tbody tr:nth-child(even) { background: #f3f5f8 }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(26em, 100%), 1fr)); gap: 1.5em }
figure { margin: 1em 0 0; break-inside: avoid } img { width: 100% } figcaption { font-weight: 600 }
summary { cursor: pointer } footer { margin-top: 3em; font-size: .85em }
"""


def report_html(results: Results, title: str, plots: Mapping[str, bytes | str]) -> str:
    """`plots` has each title's SVG, or why there is none. The main plot is first."""
    fit = fit_of(results)
    main, *others = (_figure(name, plot) for name, plot in plots.items())
    said = "".join(f"<dt>{escape(name)}</dt><dd>{escape(text)}</dd>" for name, text in facts(results).items())
    sections = {
        "What was fitted": [f"<dl>{said}</dl>"],
        "Notices": list(_notices(results)),
        "Coefficients": list(_coefficients(fit)),
        "Scores": [_scores(fit)],
        "Other fits": list(_other_fits(results)),
        "Plots": ['<div class="figures">', *others, "</div>"] if others else [],
        "Rows left out": list(_left_out(results, fit)) or ["<p>None.</p>"],
    }
    caption = filled_caption(results)
    parts = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">""",
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
        f"<h1>{escape(title)}</h1>",
        caption and f"<p>{escape(caption)}</p>",
        f'<p class="equation">{escape(equation(fit, 8))}</p>',
        main,
        *("\n".join([f"<h2>{name}</h2>", *content]) for name, content in sections.items() if content),
        f"<footer>Written by linexplorer {__version__}.</footer></body></html>\n",
    ]
    return "\n".join(parts)


def _figure(title: str, plot: bytes | str) -> str:
    body = (
        f'<p class="muted">Not drawn. {escape(plot)}</p>'
        if isinstance(plot, str)
        else f'<img alt="{escape(title)}" src="data:image/svg+xml;base64,{b64encode(plot).decode()}">'
    )
    return f"<figure><figcaption>{escape(title)}</figcaption>{body}</figure>"


def _table(rows: Sequence[Sequence[str]], n_labels: int = 1) -> str:
    def line(tag: str, row: Sequence[str]) -> str:
        openings = (f'<{tag} class="text">' if place < n_labels else f"<{tag}>" for place in range(len(row)))
        cells = (f"{opening}{escape(text)}</{tag}>" for opening, text in zip(openings, row, strict=True))
        return f"<tr>{''.join(cells)}</tr>\n"

    body = "".join(line("td", row) for row in rows[1:])
    table = (
        f'<div class="table"><table><thead>{line("th", rows[0])}</thead><tbody>{body}</tbody></table></div>'
    )
    return _folded(counted(len(rows) - 1, "line"), table) if len(rows) > _LONG_TABLE else table


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{content}</details>"


def _items(texts: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>"


def _notices(results: Results) -> Iterator[str]:
    for notice in results.notices:
        yield f"<p>{escape(notice.message)}</p>"
        if notice.details:
            yield _folded("Details", _items(notice.details))


def _coefficients(fit: Fit) -> Iterator[str]:
    for heading, one in (("Without the flagged rows", fit), ("With the flagged rows", fit.with_flagged)):
        if one and (table := coefficient_table(one)):
            yield f"<h3>{heading}</h3>" if fit.with_flagged else ""
            yield _table(*coefficient_texts(table))


def _scores(fit: Fit) -> str:
    columns: dict[str, Mapping[str, float]] = {
        "Without flagged" if fit.with_flagged else "Fitted rows": figures(fit)
    }
    if fit.with_flagged:
        columns["With flagged"] = figures(fit.with_flagged)
    columns |= {
        f"{name.capitalize()} set": fit.scores[name] for name in ("validation", "test") if name in fit.scores
    }
    rows = [
        [statistic(name, fit).title, *(statistic(name, fit).text(one.get(name)) for one in columns.values())]
        for name in STATISTICS
        if any(name in one for one in columns.values())
    ]
    return _table([["", *columns], *rows])


def _other_fits(results: Results) -> Iterator[str]:
    if fits := (*results.fits[1:], *results.groups):
        rows = ([fit.label, equation(fit), headline(fit), f"{fit.rows.count:,}"] for fit in fits)
        yield _table([["Fit", "Equation", "Scores", "Rows"], *rows], 3)


def _left_out(results: Results, fit: Fit) -> Iterator[str]:
    table = results.table
    label = results.document.display.label
    shown = {column.name: column for column in (fit.target.column, *fit.terms.columns)}
    columns = list({**({label: table[label]} if label else {}), **shown}.values())[:_MOST_DETAILED_COLUMNS]
    left = ~fit.rows.mask
    for reason, mask in _reasons(results, fit):
        rows = np.flatnonzero(mask & left)
        left = left & ~mask
        if not len(rows):
            continue
        yield f"<h3>{escape(reason)} <span class=muted>({counted(len(rows), 'row')})</span></h3>"
        if len(rows) > _MOST_DETAILED_ROWS:
            yield _folded("Row numbers", f"<p>{row_runs(rows)}</p>")
        else:
            lines = (
                [str(row + 1), *(readable_cell(column, row) for column in columns)] for row in rows.tolist()
            )
            yield _table([["Row", *(column.name for column in columns)], *lines], 0)


def _reasons(results: Results, fit: Fit) -> Iterator[tuple[str, Mask]]:
    """A row is listed under the first that holds it."""
    table, states, filter_ = results.table, results.rows, results.document.filter
    yield "Deleted", table.deleted.mask(table.n_rows)
    yield "Hidden by hand", filter_.hidden.mask(table.n_rows)
    yield "A total of other rows", ~passing(table, Filter(keep_totals=filter_.keep_totals))
    yield f"Not through the filter: {filter_text(results)}", ~states.shown.mask
    for reason, mask in flag_groups(results):
        yield f"Flagged: {reason or 'no reason given'}", mask
    if states.sets:
        yield "Held out as the test set", states.sets.test
        yield "Held out as the validation set", ~states.training.mask
    for column in (fit.target.column, *fit.terms.columns):
        if column.unusable is not None:
            yield f"No usable value of {column.name}", column.unusable
    yield f"No weight above 0 in {fit.spec.weights}", ~fit.rows.mask
