import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog
from pytest import approx

from linexplorer.analysis import edits
from linexplorer.analysis.formatting import readable
from linexplorer.plots.plot import Labels
from tests.ui.driving import choose, click, control, drag_on_plot, type_into


def opened(window):
    tab = window.open_tab("Predict")
    window.wait_until_idle()
    return tab


def test_a_what_if_agrees_with_statsmodels(explore, samples):
    window = explore("sample:ames", x=["LivingArea", "CentralAir"])
    opened(window)
    type_into(window, "what if LivingArea value", "2,000")
    choose(window, "what if CentralAir", "N")
    model = smf.ols("SalePrice ~ LivingArea + CentralAir", pd.read_csv(samples / "ames.csv")).fit()
    known = model.get_prediction(pd.DataFrame({"LivingArea": [2000], "CentralAir": ["N"]}))
    assert control(window, "prediction").text() == f"SalePrice = {readable(known.predicted_mean[0])}"
    assert [row[1::2] for row in control(window, "prediction details").texts()] == [
        list(map(readable, known.conf_int(obs=obs)[0])) for obs in (True, False)
    ]
    assert "Extrapolation" not in control(window, "prediction note").text()

    QTest.keyClick(control(window, "what if LivingArea"), Qt.Key.Key_End)
    window.wait_until_idle()
    assert "outside the fitted range of “LivingArea”" in control(window, "prediction note").text()
    assert any("extrapolated" in mark.texts[0] for mark in window.store.marks if isinstance(mark, Labels))
    type_into(window, "what if LivingArea value", "big")
    assert "takes a number" in window.message.label.text()
    click(window, "reset what if")
    assert control(window, "what if LivingArea value").text() == "1500"
    window.open_tab("Data")
    assert not window.store.marks


def test_a_click_on_the_plot_gives_probabilities_that_follow_lambda(explore):
    window = explore("sample:penguins", y="sex", x=["bill_length_mm", "bill_depth_mm"])
    page = opened(window).what_if
    drag_on_plot(window, (55, 14))
    assert list(page.answer.values.values()) == approx([55, 14], abs=0.1)
    for lam in (0.0, 100.0):
        window.store.edit("λ", lambda document, lam=lam: edits.set_fit(document, lam=lam))
        window.wait_until_idle()
        linear = window.store.results.fit.linear
        odds = np.exp(linear.intercepts[0] + linear.weights[0] @ list(page.answer.values.values()))
        assert page.table.texts()[0][:2] == ["P(male)", f"{odds / (1 + odds):.1%}"]


def test_a_date_is_typed_as_one(explore, table_file):
    window = explore(
        table_file(day=["2021-01-01", "2021-01-21", "2021-03-02"], y=[0, 20, 60]), x="day", y="y"
    )
    page = opened(window).what_if
    type_into(window, "what if day value", "2021-02-01")
    assert page.answer.figures["fitted"] == approx(31)


def test_any_of_many_predictors_can_be_set(explore):
    window = explore("sample:digits_8x8", model="knn")
    page = opened(window).what_if
    last = page.answer.predictors[-2].name
    type_into(window, "Another predictor", last)
    type_into(window, f"what if {last} value", "3")
    assert page.answer.values[last] == 3
    assert len(page.table.texts()) == 10


def test_another_file_is_scored_and_saved(explore, table_file, tmp_path, monkeypatch):
    window = explore(table_file(x=[-1, -1, 1, 1], g=list("abab"), y=[98, 98, 102, 102]), x=["x", "g"], y="y")
    paths = [table_file(g=["a"]), table_file(x=[2, 0], g=["a", "Mars"])]
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (paths.pop(0), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    opened(window)
    click(window, "Another file")
    click(window, "choose file")
    assert "lacks the column “x”" in control(window, "scoring summary").text()
    click(window, "choose file")
    assert "“Mars”" in control(window, "scoring summary").text()
    window.store.edit("λ", lambda document: edits.set_fit(document, lam=4.0))
    window.wait_until_idle()
    assert float(control(window, "scored rows").texts()[0][1]) == 102
    click(window, "save scored")
    assert pd.read_csv(tmp_path / "out.csv").fitted.tolist() == approx([102, np.nan], nan_ok=True)
