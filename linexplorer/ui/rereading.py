"""Reading the source again, with the set-up kept."""

from linexplorer.analysis.formatting import counted
from linexplorer.analysis.project import Project
from linexplorer.analysis.provenance import Provenance
from linexplorer.data.background import watched
from linexplorer.data.dataset import Dataset
from linexplorer.data.read_options import ReadOptions
from linexplorer.feedback import Progress
from linexplorer.ui.store import Store


def read_again(store: Store, options: ReadOptions, label: str, source: Provenance | None = None) -> None:
    """One undoable step. `source` is where the table is now, if it has moved."""
    old = store.project.dataset
    origin = source or Provenance.of(old)

    def carry(read: Dataset | None) -> None:
        project = store.project

        def job(_: object, progress: Progress) -> tuple[Dataset, Project]:
            from linexplorer.analysis.carrying import carried_over

            new = read or origin.read(options, progress)
            # Matching millions of rows makes no reports of its own, and must still be cancellable.
            return new, watched(lambda report: carried_over(project, old, new, report), progress)

        def done(outcome: tuple[Dataset, Project]) -> None:
            new, carried = outcome
            if store.project is project:
                store.change_project(label, carried)
                store.informed.emit(f"Read {counted(new.n_rows, 'row')} from {new.name}")
            elif old in store.project.datasets:
                carry(new)  # with the edits that were made meanwhile

        store.files.submit("reread", f"Reading {origin.name}", job, done, store.report)

    carry(None)
