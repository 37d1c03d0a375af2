"""Reading the source file again, with the set-up kept."""

from dataclasses import replace
from pathlib import Path

from linexplorer.data.dataset import Dataset
from linexplorer.data.read_options import ReadOptions
from linexplorer.data.reader import read_table
from linexplorer.ui.store import Store


def read_again(store: Store, options: ReadOptions, label: str) -> None:
    old = store.project.dataset

    def swap(new: Dataset) -> None:
        datasets = tuple(new if table is old else table for table in store.project.datasets)
        store.change_project(label, replace(store.project, datasets=datasets))

    store.run_task("Reading", lambda progress: read_table(Path(old.origin.path), options, progress), swap)
