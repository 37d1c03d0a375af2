"""Where a table can be read again from, and whether that has changed since."""

from dataclasses import dataclass, replace
from pathlib import Path

from linexplorer.data.dataset import Dataset, Origin
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import raw_lines, read_table, read_text
from linexplorer.feedback import Progress, unwatched

PASTED_NAME = "Pasted cells"
Stamp = tuple[int, int]
"""A file's size, and when it was written, in milliseconds."""


@dataclass(frozen=True)
class Provenance(Origin):
    stamp: Stamp | None = None
    """Of the file as it was read."""
    pasted: str = ""
    """The text that was read, where there is no file. It is not saved."""

    @classmethod
    def of(cls, table: Dataset) -> "Provenance":
        return cls(**vars(table.origin))

    @property
    def can_be_read(self) -> bool:
        return bool(self.path or self.pasted)

    @property
    def name(self) -> str:
        return Path(self.path).name if self.path else PASTED_NAME

    def stamp_now(self) -> Stamp | None:
        try:
            status = Path(self.path).stat() if self.path else None
        except (OSError, ValueError):
            return None
        return status and (status.st_size, status.st_mtime_ns // 1_000_000)

    def has_changed(self) -> bool:
        """False for a file that is gone, as there is nothing to reload."""
        return self.stamp is not None and self.stamp_now() not in (self.stamp, None)

    def read(
        self, options: ReadOptions, progress: Progress = unwatched, most_rows: int | None = None
    ) -> Dataset:
        stamp = self.stamp_now()  # beforehand, so that a write during the reading counts as a change
        if self.path:
            table = read_table(Path(self.path), options, progress, most_rows=most_rows)
        else:
            table = read_text(self.pasted, PASTED_NAME, options, progress)
        return replace(table, origin=replace(Provenance.of(table), stamp=stamp, pasted=self.pasted))

    def first_lines(self, options: ReadOptions, count: int) -> list[str]:
        if self.path:
            return raw_lines(Path(self.path), options, count)
        return [line.rstrip("\r") for line in self.pasted.split("\n", count)[:count]]
