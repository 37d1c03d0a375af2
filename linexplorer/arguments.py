"""The command line's grammar."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NoReturn

import msgspec

from linexplorer import __version__
from linexplorer.analysis.options import Options
from linexplorer.data.read_options import ReadOptions
from linexplorer.engine.models import MODELS
from linexplorer.export.destinations import KINDS
from linexplorer.export.wanted import Wanted
from linexplorer.feedback import UserError

_FILE = "a table, a .linex project, sample:NAME or lesson:NAME"
_COMMANDS = """\
commands:
  linexplorer [FILE] [options]     open the window
  linexplorer fit FILE [options]   fit and print, without a screen
  linexplorer describe FILE        how the file was read, and each column's summary
  linexplorer predict MODEL FILE   score FILE with a project or exported parameters
  linexplorer list                 name the samples and lessons"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}. See {self.prog} --help.")


def parser_for(command: str) -> argparse.ArgumentParser:
    """The command is empty for the window."""
    parser = _Parser(
        f"linexplorer {command}".strip(),
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if not command:
        parser.description = f"Fit lines and boundaries to a table, and watch them move.\n\n{_COMMANDS}"
        parser.add_argument("--version", action="version", version=f"linexplorer {__version__}")
    if command == "list":
        parser.add_argument("--figures", action="store_true", help="name the figures for --figure instead")
        return parser
    if command == "predict":
        parser.add_argument(
            "model", metavar="MODEL", help="a .linex project, or the JSON of fit --parameters"
        )
        parser.add_argument(
            "--rows",
            metavar="OUT.csv|xlsx",
            help="write the scored rows here (default: CSV on standard output)",
        )
    parser.add_argument("file", metavar="FILE", nargs=None if command else "?", help=_FILE)
    if command:
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    if command in ("", "fit"):
        _add_model_options(parser)
        _add_export_options(parser)
    _add_reading_options(parser)
    return parser


def options_of(arguments: argparse.Namespace) -> Options:
    return Options(**_given(arguments, Options))


def exports_of(arguments: argparse.Namespace) -> Wanted:
    return Wanted(**_given(arguments, Wanted))


def _given(arguments: argparse.Namespace, kind: type[Options | Wanted]) -> dict[str, Any]:
    return {
        field.name: value for field in fields(kind) if (value := getattr(arguments, field.name)) is not None
    }


def reading_of(arguments: argparse.Namespace) -> ReadOptions:
    given = {name: getattr(arguments, name) for name in ReadOptions.__struct_fields__ if name != "columns"}
    kinds = (text.rpartition("=") for text in arguments.kind or ())
    columns = [{"name": name, "kind": kind} for name, _, kind in kinds]
    try:
        return msgspec.convert({**given, "columns": columns}, ReadOptions)
    except msgspec.ValidationError:
        raise UserError(
            "--kind takes COLUMN=KIND, where the kind is number, category, text or date."
        ) from None


def _word_or(word: str, number: Callable[[str], float]) -> Callable[[str], float | str]:
    def value(text: str) -> float | str:
        return word if text.lower() == word else number(text)

    return value


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    on: dict[str, Any] = {"action": "store_const", "const": True}
    off = {**on, "const": False}
    add = parser.add_argument_group("model").add_argument
    add("--y", metavar="COL", help="the target")
    add(
        "--x",
        metavar="COL",
        nargs="+",
        action="extend",
        help="the predictors (default: all other usable columns)",
    )
    add("--model", metavar="NAME", help=", ".join(MODELS))
    add("--classes", **on, help="treat a target of whole numbers as classes")
    add(
        "--positive",
        metavar="LABEL",
        help="the positive class; of three or more, it is fitted against the rest",
    )
    add("--tau", type=float, help="the quantile (default 0.5)")
    add("--k", type=int, help="the number of neighbours (default 5)")
    add("--shared-variance", **on, help="naive Bayes: the same variances in every class")
    add("--threshold", type=float, help="the probability at the boundary (default 0.5)")
    add("--overlay", metavar="NAME", nargs="+", help="other models to fit and draw")
    add("--hc3", **on, help="standard errors that allow for uneven noise")

    add = parser.add_argument_group("terms").add_argument
    add("--degree", type=int, metavar="K", help="add each number's powers up to K")
    add("--interactions", metavar="A:B", nargs="*", help="products of two predictors (default: every pair)")
    add("--reference", metavar="COL=LEVEL", action="append", help="a category's reference level")
    add("--weights", metavar="COL", help="row weights")
    add("--no-intercept", dest="intercept", **off, help="fit through the origin")
    add("--no-standardize", dest="standardize", **off, help="penalise the terms in their own units")

    add = parser.add_argument_group("penalty and validation").add_argument
    add("--penalty", choices=("l2", "l1", "elastic"), help="ridge (the default), lasso or elastic net")
    add(
        "--lambda",
        dest="lam",
        type=_word_or("cv", float),
        metavar="NUMBER|cv",
        help="the penalty's strength (default 0)",
    )
    add("--l1-ratio", type=float, metavar="A", help="the elastic net's L1 share (default 0.5)")
    add(
        "--keep",
        type=int,
        nargs="?",
        const=0,
        metavar="N",
        help="refit without a penalty on the selected terms, or the top N",
    )
    add("--folds", type=_word_or("loo", int), metavar="K|loo", help="for --lambda cv (default 5)")
    add("--one-se", **on, help="take the largest λ within one standard error of the best")
    add("--test", type=float, metavar="SHARE", help="hold out this share of the rows as a test set")
    add("--validation", type=float, metavar="SHARE", help="hold out this share as a validation set")
    add("--time-order", metavar="COL", help="hold out the latest rows, and run the folds forward")
    add("--test-where", metavar="EXPR", help="the test set is the rows that meet this")
    add("--seed", type=int, help="for the sets and the folds (default 0)")

    add = parser.add_argument_group("rows and columns").add_argument
    add("--where", metavar="EXPR", help='keep only these rows, such as: Area > 4500 and Zone == "A"')
    add("--flag", metavar="EXPR", help="fit both without and with these rows")
    add("--define", metavar="NAME=EXPR", action="append", help="add a formula column")
    add("--keep-totals", **on, help="keep a row that is the sum of the others")

    add = parser.add_argument_group("picture").add_argument
    add("--colour", "--color", metavar="COL", help="colour the points by a column")
    add("--by-group", **on, help="fit each colour separately too")
    add("--log-x", **on, help="a logarithmic horizontal axis")
    add("--log-y", **on, help="a logarithmic vertical axis")


def _add_export_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("exports (each file option may be repeated)").add_argument
    for export, meaning in {
        "rows": "each row that passes the filter, with its results",
        "parameters": "the coefficients; predict reads the JSON back",
        "equation": "the equation as text, LaTeX or a spreadsheet formula",
        "script": "a script that reproduces the fit",
        "report": "one page with the model, plots, tables and the rows left out",
        "save": "the project",
        "plot": "a figure",
    }.items():
        add(
            f"--{export}",
            metavar="OUT" + "|".join(KINDS[export]).replace("|.", "|"),
            action="append",
            help=meaning,
        )
    add("--everything", metavar="FOLDER", help="all of those")
    add("--figure", metavar="NAME", action="append", help="what --plot shows; see linexplorer list --figures")
    add("--size", metavar="WxH", help="in inches (default 7x4.5), or such as 15x10cm or 1920x1080px")
    add("--dpi", type=int, metavar="N", help="dots per inch (default 200)")
    add("--font-size", type=float, metavar="POINTS", help="(default 10)")
    add("--title", metavar="TEXT", help="the figure's title")
    add("--x-label", metavar="TEXT", help="the horizontal axis's label")
    add("--y-label", metavar="TEXT", help="the vertical axis's label")
    add("--background", choices=("white", "dark", "transparent"))


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading (each is worked out from the file unless given)").add_argument
    add("--encoding", help="such as utf-8, cp1252 or gbk")
    add(
        "--separator",
        "--sep",
        type=lambda text: {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text),
        help="one character, tab or space",
    )
    add("--sheet", help="a workbook's sheet")
    add("--header-row", type=int, metavar="LINE", help="the line of the names, from 1; 0 for none")
    add("--first-row", type=int, metavar="LINE", help="the first line of data")
    add("--last-row", type=int, metavar="LINE", help="the last line of data")
    add("--decimal", choices=(".", ","), metavar=".|,", help="the decimal mark")
    add("--date-order", choices=("dmy", "mdy", "ymd"))
    add(
        "--merge-case",
        action=argparse.BooleanOptionalAction,
        help="whether labels that differ only by case are one",
    )
    add("--kind", metavar="COL=KIND", action="append", help="number, category, text or date")
