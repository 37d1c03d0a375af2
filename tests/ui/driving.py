"""A user's hands: real clicks and keys, each followed by a wait for the window to settle."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def control(window, name):
    """The visible widget with this object name."""
    found = [widget for widget in window.findChildren(QWidget, name) if widget.isVisible()]
    assert found, f"no visible control is named {name!r}"
    return found[0]


def click(window, name):
    widget = control(window, name)
    place = QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center()
    QTest.mouseClick(widget, LEFT, PLAIN, place)
    window.wait_until_idle()


def type_into(window, name, text):
    """Replace the text of a box or a searchable chooser, and press Return."""
    widget = control(window, name)
    widget.setFocus()
    window.wait_until_idle()
    QTest.keySequence(widget, QKeySequence.StandardKey.SelectAll)
    QTest.keyClick(widget, Qt.Key.Key_Delete)
    QTest.keyClicks(widget, text)
    QTest.keyClick(widget, Qt.Key.Key_Return)
    window.wait_until_idle()


def choose(window, name, title):
    """Pick from a drop-down list."""
    box = control(window, name)
    assert isinstance(box, QComboBox) and box.findText(title) >= 0, f"{name} does not offer {title!r}"
    box.showPopup()
    view = box.view()
    view.setCurrentIndex(box.model().index(box.findText(title), 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    window.activateWindow()
    window.wait_until_idle()


def tick(window, name, title):
    """Toggle an entry of a checklist."""
    items = control(window, name).list
    [item] = items.findItems(title, Qt.MatchFlag.MatchExactly)
    items.setCurrentItem(item)
    QTest.keyClick(items, Qt.Key.Key_Space)
    window.wait_until_idle()


def press(window, keys):
    window.canvas.setFocus()
    QTest.keySequence(window.canvas, QKeySequence(keys))
    window.wait_until_idle()


def drag(window, widget, *places, modifier=PLAIN):
    QTest.mousePress(widget, LEFT, modifier, places[0])
    for place in places[1:]:
        QTest.mouseMove(widget, place)
    QTest.mouseRelease(widget, LEFT, modifier, places[-1])
    window.wait_until_idle()


def drag_on_plot(window, *points):
    """Through points in the data's units."""
    drag(window, window.canvas.viewport(), *(window.canvas.to_pixel(*point) for point in points))


def layers(window, kind):
    return [layer for layer in window.canvas.plot_shown.layers if isinstance(layer, kind)]
