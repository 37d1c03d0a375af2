"""A question that waits for its answer without stopping the event loop."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from linexplorer.ui.widgets.properties import having

Answer = tuple[str, Callable[[], object]]
_Role = QMessageBox.ButtonRole


def ask(parent: QWidget, name: str, question: str, yes: Answer, discard: Answer, neither: Answer) -> None:
    """`yes` is the default, and Escape is `neither`."""
    box = having(
        QMessageBox(parent),
        objectName=name,
        windowTitle="linexplorer",
        icon=QMessageBox.Icon.Question,
        textFormat=Qt.TextFormat.PlainText,
        text=question,
    )
    answers: Sequence[Answer] = (yes, discard, neither)
    buttons = [
        having(box.addButton(text, role), objectName=text.replace("&", ""))
        for (text, _), role in zip(
            answers, (_Role.AcceptRole, _Role.DestructiveRole, _Role.RejectRole), strict=True
        )
    ]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[2])

    def answered() -> None:
        clicked = box.clickedButton()
        box.deleteLater()
        next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), neither)[
            1
        ]()

    # Queued, so that the box has gone before the answer opens another or closes the window.
    box.finished.connect(answered, Qt.ConnectionType.QueuedConnection)
    box.open()
