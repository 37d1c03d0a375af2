"""Tables, and the scenes that look at them."""

from dataclasses import dataclass, replace

from linexplorer.analysis.document import Document
from linexplorer.data.dataset import Dataset


@dataclass(frozen=True)
class Project:
    datasets: tuple[Dataset, ...]
    scenes: tuple[Document, ...]
    current: int = 0
    title: str = ""

    @property
    def document(self) -> Document:
        return self.scenes[self.current]

    @property
    def dataset(self) -> Dataset:
        """The current scene's table, before its shaping."""
        return self.datasets[self.document.dataset]

    def with_document(self, document: Document) -> "Project":
        return replace(
            self, scenes=(*self.scenes[: self.current], document, *self.scenes[self.current + 1 :])
        )
