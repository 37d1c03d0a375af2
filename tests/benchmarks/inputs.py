"""Tables of any size: a plain one, and kinds that nothing was tuned to."""

import numpy as np
import pandas as pd

KINDS = ("plain", "sorted", "heavy-tailed", "correlated", "wide", "category-heavy", "gappy", "many classes")


def table(rows, kind="plain", predictors=8):
    """Predictors x0, x1 …, a number y and a label."""
    random = np.random.default_rng(len(kind))
    if kind == "wide":
        predictors = min(2000, 50_000_000 // rows)
    x = (
        random.standard_t(2, (predictors, rows))
        if kind == "heavy-tailed"
        else random.standard_normal((predictors, rows))
    )
    if kind == "correlated":
        x[1:] = x[0] + 0.02 * x[1:]
    if kind == "sorted":
        x[0].sort()
    signal = random.normal(size=min(predictors, 10)) @ x[:10] / 3 + x[0]
    noise = random.standard_cauchy(rows) if kind == "heavy-tailed" else random.standard_normal(rows)
    columns = {f"x{place}": values for place, values in enumerate(x)}
    classes = 12 if kind == "many classes" else 2
    score = signal + random.logistic(size=rows)
    codes = np.searchsorted(np.quantile(score, np.linspace(0, 1, classes + 1)[1:-1]), score)
    if kind == "category-heavy":
        for place in range(2, 6):
            columns[f"x{place}"] = pd.Categorical.from_codes(
                random.integers(0, 12, rows), [f"level {n}" for n in range(12)]
            )
    if kind == "gappy":
        for values in x:
            values[random.random(rows) < 0.03] = np.nan
    label = pd.Categorical.from_codes(codes, [f"class {n}" for n in range(classes)])
    return pd.DataFrame({**columns, "label": label, "y": signal + noise}, copy=False)


def predictors_of(frame):
    return [name for name in frame.columns if name.startswith("x")]
