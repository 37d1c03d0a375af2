"""One page of Markdown, set for reading."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QByteArray, QEvent, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from linexplorer.ui.dialogs.manual_pages import Page, manual_folder
from linexplorer.ui.widgets.properties import having

_MARGIN = 20
_LANGUAGE = QTextFormat.Property.BlockCodeLanguage
_MATCH, _CURRENT_MATCH = "#ffe58a", "#ffa733"


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        having(self, objectName="page", accessibleName="Page", openLinks=False)
        self.page = Page("", "")
        self.matches: list[QTextCursor] = []
        self._images: dict[str, QImage] = {}

    def show_page(self, page: Page) -> None:
        self.page, self.matches = page, []
        self._images.clear()
        self.setExtraSelections([])
        self.setMarkdown(page.text)
        self.document().setDocumentMargin(_MARGIN)
        self._set_type()
        self._fit_images()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def headings(self) -> dict[str, QTextBlock]:
        """By the names that GitHub gives them, which Qt does not."""
        blocks = [block for block in self._blocks() if block.blockFormat().headingLevel()]
        return {
            re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-"): block for block in blocks[::-1]
        }

    def scroll_to(self, heading: str) -> None:
        if block := self.headings().get(heading):
            self.setTextCursor(QTextCursor(block))
            top = self.document().documentLayout().blockBoundingRect(block).top()
            self.verticalScrollBar().setValue(round(top) - _MARGIN // 2)

    def mark(self, words: str, current: int = 0) -> None:
        """Highlights each match, and scrolls to the current one."""
        self.matches, found = [], QTextCursor(self.document())
        while words and not (found := self.document().find(words, found)).isNull():
            self.matches.append(found)
        selections = []
        for place, match in enumerate(self.matches):
            selection = QTextEdit.ExtraSelection()
            selection.cursor = match
            colour = QColor(_CURRENT_MATCH if place == current else _MATCH)
            selection.format = having(QTextCharFormat(), background=colour, foreground=QColor("black"))
            selections.append(selection)
        self.setExtraSelections(selections)
        if 0 <= current < len(self.matches):
            self.setTextCursor(
                having(QTextCursor(self.document()), position=self.matches[current].position())
            )
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + self.cursorRect().top() - self.viewport().height() // 3)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage | QByteArray:
        return self._image(QUrl(name).toString())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_images()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            place = self.verticalScrollBar().value()
            self.show_page(self.page)
            self.verticalScrollBar().setValue(place)

    def _image(self, name: str) -> QImage:
        if name not in self._images:
            self._images[name] = QImage((manual_folder() / self.page.name).parent / name)
        return self._images[name]

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def _runs(self) -> list[tuple[QTextCursor, QTextCharFormat]]:
        """Each stretch of text that has one format, selected."""
        runs = []
        for block in self._blocks():
            for run in block.textFormats():
                cursor = having(QTextCursor(block), position=block.position() + run.start)
                cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
                runs.append((cursor, QTextCharFormat(run.format)))
        return runs

    def _set_type(self) -> None:
        palette, em = self.palette(), self.fontMetrics().height()
        editing = QTextCursor(self.document())
        editing.beginEditBlock()
        for block in self._blocks():
            layout = block.blockFormat()
            if layout.headingLevel():
                having(layout, topMargin=em * bool(block.position()), bottomMargin=em / 2)
            elif (language := layout.property(_LANGUAGE)) is not None:
                if block.next().blockFormat().property(_LANGUAGE) != language:
                    layout.setBottomMargin(em / 2)
                having(layout, background=palette.alternateBase(), nonBreakableLines=False)
            QTextCursor(block).setBlockFormat(layout)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).families()
        for cursor, style in self._runs():
            if style.isAnchor():
                cursor.mergeCharFormat(having(QTextCharFormat(), foreground=palette.link()))
            if style.fontFixedPitch():
                cursor.mergeCharFormat(having(QTextCharFormat(), fontFamilies=fixed))
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style_of_table = having(
                    table.format(),
                    border=1,
                    borderCollapse=True,
                    borderStyle=QTextFrameFormat.BorderStyle.BorderStyle_Solid,
                    borderBrush=palette.mid(),
                    cellSpacing=0,
                    cellPadding=5,
                    topMargin=em / 3,
                    bottomMargin=em / 2,
                )
                if self.page.name == "shortcuts":
                    half = QTextLength(QTextLength.Type.PercentageLength, 50)
                    style_of_table.setColumnWidthConstraints([half, half])
                table.setFormat(style_of_table)
                for column in range(table.columns()):
                    cell = table.cellAt(0, column)
                    cell.setFormat(having(cell.format(), background=palette.alternateBase()))
        editing.endEditBlock()

    def _fit_images(self) -> None:
        """Scaled here, as Qt's own scaling makes a screenshot's text ragged."""
        room, density = self.viewport().width() - 2 * _MARGIN - 4, self.devicePixelRatioF()
        for cursor, style in self._runs() if "![" in self.page.text else ():
            picture = style.toImageFormat()
            if style.isImageFormat() and not (image := self._image(picture.name())).isNull():
                width = max(min(image.width(), room), 1)
                scaled = image.scaledToWidth(
                    round(width * density), Qt.TransformationMode.SmoothTransformation
                )
                self.document().addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), scaled
                )
                cursor.setCharFormat(having(picture, width=width, height=scaled.height() / density))
