"""The options of the command line and of `explore`, applied to a Document."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, get_args

from msgspec.structs import replace

from linexplorer.analysis import edits
from linexplorer.analysis.defaults import document_for, is_class_like, usable_columns
from linexplorer.analysis.document import Document, Search, Split
from linexplorer.analysis.rows import passing
from linexplorer.analysis.spec import Penalty
from linexplorer.analysis.terms import MOST_DEGREE
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import condition
from linexplorer.data.shaped import shaped
from linexplorer.data.shaping import Formula
from linexplorer.engine.models import MODELS
from linexplorer.feedback import UserError


@dataclass(frozen=True)
class Options:
    """None, or nothing, leaves the document's own choice."""

    y: str | None = None
    x: Sequence[str] = ()
    model: str | None = None
    classes: bool = False
    tau: float | None = None
    k: int | None = None
    shared_variance: bool | None = None
    threshold: float | None = None
    overlay: Sequence[str] = ()
    penalty: Penalty | None = None
    lam: float | str | None = None
    l1_ratio: float | None = None
    keep: int | None = None
    folds: int | str | None = None
    one_se: bool = False
    seed: int | None = None
    test: float | None = None
    validation: float | None = None
    time_order: str | None = None
    test_where: str | None = None
    standardize: bool | None = None
    intercept: bool | None = None
    degree: int | None = None
    interactions: Sequence[str] | None = None
    """Pairs written a:b; empty for every pair."""
    reference: Sequence[str] = ()
    weights: str | None = None
    positive: str | None = None
    hc3: bool | None = None
    where: str | None = None
    flag: str | None = None
    define: Sequence[str] = ()
    keep_totals: bool = False
    colour: str | None = None
    by_group: bool | None = None
    log_x: bool | None = None
    log_y: bool | None = None


_FIT_FIELDS = (
    *("tau", "k", "shared_variance", "threshold", "penalty", "l1_ratio", "keep"),
    *("standardize", "intercept", "degree", "weights", "positive", "hc3"),
)
_DISPLAY_FIELDS = ("colour", "by_group", "log_x", "log_y")
_TEST_COLUMN = "test set"


def apply_options(
    dataset: Dataset, document: Document, options: Options, every_predictor: bool = False
) -> Document:
    """`every_predictor` fills in `x` even where the target is left to the document.

    `lam="cv"` is for the caller to settle, as it needs fits.
    """
    _check_values(options)
    formulas = [Formula(*_assignment(text, "define", "NAME=EXPR")) for text in options.define]
    if options.test_where:
        formulas.append(Formula(_TEST_COLUMN, options.test_where))
    shaping = replace(document.shaping, formulas=(*document.shaping.formulas, *formulas))
    document = replace(document, shaping=shaping)
    table = shaped(dataset, shaping)
    for name in (options.y, *options.x, options.weights, options.colour, options.time_order):
        if name:
            table[name]
    document = _with_roles(table, _with_rows(table, document, options), options, every_predictor)
    document = _with_fit(table, document, options)
    return edits.set_display(_with_validation(document, options), **_given(options, _DISPLAY_FIELDS))


def _given(options: Options, names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _assignment(text: str, option: str, form: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise UserError(f"--{option} takes {form}, not “{text}”.")
    return name.strip("`"), value


def _check_values(options: Options) -> None:
    for name in (options.model, *options.overlay):
        if name is not None and name not in MODELS:
            raise UserError(f"There is no model “{name}”. There are: {', '.join(MODELS)}.")
    lam, folds = options.lam, options.folds
    rules: tuple[tuple[Any, Callable[[Any], bool], str], ...] = (
        (options.penalty, lambda value: value in get_args(Penalty), "The penalty is l2, l1 or elastic"),
        (
            lam,
            lambda value: value == "cv" if isinstance(value, str) else 0 <= value < math.inf,
            "λ is a number from 0 up, or cv",
        ),
        (
            folds,
            lambda value: value == "loo" if isinstance(value, str) else value >= 2,
            "The folds are a number from 2 up, or loo",
        ),
        (options.l1_ratio, lambda value: 0 <= value <= 1, "The L1 ratio is from 0 to 1"),
        (options.tau, lambda value: 0 < value < 1, "τ is between 0 and 1"),
        (options.threshold, lambda value: 0 < value < 1, "The threshold is between 0 and 1"),
        (options.test, lambda value: 0 <= value < 1, "The test share is from 0 to below 1"),
        (options.validation, lambda value: 0 <= value < 1, "The validation share is from 0 to below 1"),
        (options.k, lambda value: value >= 1, "k is 1 or more"),
        (
            options.keep,
            lambda value: value >= 0,
            "The number of terms to keep is 0 (all that were selected) or more",
        ),
        (options.seed, lambda value: value >= 0, "The seed is 0 or more"),
        (options.degree, lambda value: 1 <= value <= MOST_DEGREE, f"The degree is from 1 to {MOST_DEGREE}"),
    )
    for value, holds, rule in rules:
        if value is not None and not holds(value):
            raise UserError(f"{rule}, not “{value}”.")


def _with_rows(table: Dataset, document: Document, options: Options) -> Document:
    if options.where is not None:
        document = edits.set_filter(document, expression=options.where)
    if options.keep_totals:
        document = edits.set_filter(document, keep_totals=True)
    if options.where and not passing(table, document.filter).any():
        raise UserError(f"No row passes the filter {options.where}")
    if options.flag is not None:
        condition(options.flag, table)
        document = replace(document, flag_rule=options.flag)
    return document


def _with_roles(table: Dataset, document: Document, options: Options, every_predictor: bool) -> Document:
    old = document.variables()
    target = options.y or old.target
    if not target or (target in options.x and not options.y):
        raise UserError("Name the column to predict, with --y.")
    if target in options.x:
        raise UserError(f"“{target}” cannot be both the target and a predictor.")
    predictors = list(dict.fromkeys(options.x))
    if not predictors and (options.y or every_predictor):
        taken = (target, options.weights, options.time_order, _TEST_COLUMN)
        predictors = [
            column.name
            for column in usable_columns(table)
            if column.name not in taken and not _only_names_the_test_set(table, column, options.test_where)
        ]
        # A running number is no ID where there is nothing else to fit on.
        predictors = predictors or [
            column.name for column in table.columns if column.is_numeric and column.name not in taken
        ]
        if not predictors:
            raise UserError(f"There is no usable column to predict “{target}” from.")
    kind = MODELS[options.model] if options.model else None
    classify = old.classify if target == old.target else is_class_like(table[target])
    classify = classify or options.classes or options.positive is not None
    if kind and kind.classifies != kind.regresses:
        classify = kind.classifies
    if predictors or classify != old.classify:
        roles = document_for(target, predictors or list(old.predictors), classify)
        fits = document.fits if classify == old.classify else roles.fits
        document = replace(document, x=roles.x, y=roles.y, class_=roles.class_, extra=roles.extra, fits=fits)
    return edits.set_model(document, options.model) if options.model else document


def _only_names_the_test_set(table: Dataset, column: Column, test_where: str | None) -> bool:
    """Constant among the training rows, it could teach a fit nothing, and its test values would be unseen."""
    if not test_where or column.name not in test_where:
        return False
    values = column.values[~condition(test_where, table)]
    return bool((values == values[:1]).all())


def _with_fit(table: Dataset, document: Document, options: Options) -> Document:
    changes = _given(options, _FIT_FIELDS)
    predictors = document.variables().predictors
    if options.lam is not None and not isinstance(options.lam, str):
        changes["lam"] = float(options.lam)
    if options.l1_ratio is not None and options.penalty is None:
        changes["penalty"] = "elastic"
    if options.interactions is not None:
        pairs = {f"{a}:{b}": pair for pair in combinations(predictors, 2) for a, b in (pair, pair[::-1])}
        if unknown := [text for text in options.interactions if text not in pairs]:
            raise UserError(f"An interaction is two predictors joined by a colon, not “{unknown[0]}”.")
        changes["interactions"] = tuple(dict.fromkeys(pairs[text] for text in options.interactions or pairs))
    if options.reference:
        changes["references"] = tuple(
            _assignment(text, "reference", "COLUMN=LEVEL") for text in options.reference
        )
        for name, level in changes["references"]:
            if level not in table[name].levels:
                raise UserError(f"“{name}” has no level “{level}”.")
    document = edits.set_fit(document, **changes)
    _check_applies(document, options)
    for model in options.overlay:
        document = edits.set_overlay(document, model, True)
    return document


def _check_applies(document: Document, options: Options) -> None:
    """An option that the model would ignore is refused, so that nobody believes it was used."""
    spec = document.fit
    unread = []
    if not spec.kind.linear:
        asked: dict[str, object] = {
            "weights": options.weights,
            "penalty": options.penalty,
            "interactions": spec.interactions,
        }
        asked |= {
            "degree": spec.degree > 1,
            "no-intercept": not spec.intercept,
            "lambda": options.lam and (options.lam != "cv" or spec.kind.setting != "k"),
            "keep": options.keep is not None,
        }
        unread = [name for name, value in asked.items() if value]
    settings = {MODELS[model].setting for model in (spec.model, *options.overlay)}
    unread += [name for name in _given(options, ("tau", "k", "shared_variance")) if name not in settings]
    if options.l1_ratio is not None and spec.penalty != "elastic":
        raise UserError("--l1-ratio goes with --penalty elastic.")
    if options.hc3 and not spec.kind.has_hc3:
        unread.append("hc3")
    if not unread and options.keep is not None and not (spec.penalised or options.lam == "cv"):
        raise UserError("--keep needs a penalty to select the terms, such as --penalty l1 --lambda cv.")
    if unread:
        raise UserError(f"The model {spec.model} takes no --{unread[0].replace('_', '-')}.")


def _with_validation(document: Document, options: Options) -> Document:
    search: Search = document.search
    split: Split = document.split
    if options.test_where:
        split = Split("column", _TEST_COLUMN, test_levels=("1",))
    elif options.test is not None or options.validation is not None or options.time_order:
        split = Split(
            "time" if options.time_order else "random",
            options.time_order or "",
            options.validation or 0.0,
            options.test or 0.0,
        )
        if split.test + split.validation >= 1:
            raise UserError("The test and validation shares leave no rows to train on.")
    if options.folds == "loo":
        search = replace(search, method="leave-one-out")
    elif options.folds is not None:
        search = replace(search, method="k-fold", folds=int(options.folds))
    elif options.validation:
        search = replace(search, method="validation-set")
    if options.one_se:
        search = replace(search, rule="one-standard-error")
    if options.seed is not None:
        search, split = replace(search, seed=options.seed), replace(split, seed=options.seed)
    return replace(document, search=search, split=split)
