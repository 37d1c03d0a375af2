import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import linear_model

from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.conventions import conventions, glmnet, ready_to_copy, scikit_learn
from linexplorer.analysis.options import Options
from linexplorer.analysis.request import configured
from linexplorer.analysis.sources import project_of
from linexplorer.data.frames import from_frame

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(2, 1, (90, 3)) * [1, 20, 0.1]
SCORE = X @ [1, -0.04, 0.5] + RANDOM.normal(size=90)
FRAME = pd.DataFrame(X, columns=list("abc")).assign(
    y=7 * SCORE + 30,
    two=np.where(SCORE > 0.5, "yes", "no"),
    three=np.array(list("pqr"))[np.digitize(SCORE, [0, 1])],
    u=RANDOM.uniform(0.5, 4, 90),
)
CASES = [
    {"y": y, "penalty": penalty, "lam": lam, **more}
    for y, lam in (("y", 30.0), ("two", 2.0), ("three", 2.0))
    for penalty in ("l2", "l1", "elastic")
    for more in ({}, {"weights": "u", "intercept": False})
] + [{"y": "two", "model": "threshold", "penalty": "elastic", "lam": 5.0}, {"y": "y"}, {"y": "two"}]


def fit_of(**options):
    project = configured(project_of(from_frame(FRAME)), Options(x=list("abc"), **options)).project
    return analyse(project.dataset, project.document).fit


def penalised_scale(fit):
    weights = FRAME.u.to_numpy() if fit.spec.weights else np.ones(len(X))
    return X / fit.linear.scales, fit.target.values, weights, fit.linear.weights * fit.linear.scales


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "options", [*CASES, {"y": "y", "model": "quantile", "tau": 0.3, "penalty": "l1", "lam": 9.0}], ids=str
)
def test_scikit_learn_reaches_the_same_weights(options):
    fit = fit_of(**options)
    x, y, weights, expected = penalised_scale(fit)
    convention = scikit_learn(fit)
    model = getattr(linear_model, convention.function)(**convention.arguments)
    tight = {"tol": 1e-10, "max_iter": 50_000}
    model.set_params(**{name: value for name, value in tight.items() if name in model.get_params()})
    assert expected.any()
    assert np.atleast_2d(model.fit(x, y, sample_weight=weights).coef_) == approx(expected, abs=2e-4)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_glmnet_reaches_the_same_weights(tmp_path):
    lines, expected = ["if (!suppressMessages(require(glmnet))) quit(status = 9)"], []
    for place, options in enumerate(CASES):
        fit = fit_of(**options)
        x, y, weights, own = penalised_scale(fit)
        np.savetxt(tmp_path / f"{place}.txt", np.column_stack([x, y, weights]))
        call = f"glmnet(d[, 1:3], d[, 4], weights = d[, 5], thresh = 1e-15, {glmnet(fit).keywords})"
        lines.append(f'd <- as.matrix(read.table("{place}.txt")); b <- c({call}$beta)')
        lines.append('cat(sapply(b, as.vector), "\\n")')
        expected.append(own.ravel())
    (tmp_path / "check.R").write_text("\n".join(lines))
    done = subprocess.run(["Rscript", "check.R"], cwd=tmp_path, capture_output=True, text=True)
    if done.returncode == 9:
        pytest.skip("glmnet is not installed")
    assert done.returncode == 0, done.stderr
    for options, line, own in zip(CASES, done.stdout.splitlines(), expected, strict=True):
        assert np.array(line.split(), float) == approx(own, abs=1e-4), options


def test_the_text_is_a_call_in_each_language():
    fit = fit_of(y="y", penalty="l1", lam=45.0, intercept=False)
    assert [ready_to_copy(convention, fit) for convention in conventions(fit)] == [
        "Lasso(alpha=0.25, fit_intercept=False)  # on standardised terms (divisor N)",
        'glmnet(x, y, family = "gaussian", alpha = 1.0, lambda = 0.25, standardize = FALSE, intercept = FALSE)'
        "  # on standardised terms (divisor N)",
    ]
    assert conventions(fit_of(y="y", model="huber", lam=1.0)) == []
