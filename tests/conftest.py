import csv
import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from linexplorer.cli import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """The folder that holds reference/ and messy/, which are not ours to ship."""
    folder = os.environ.get("LINEXPLORER_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("LINEXPLORER_TEST_DATA does not name the folder of outside test data")
    return Path(folder)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parents[1] / "resources" / "samples"


@pytest.fixture
def table_file(tmp_path):
    """Writes columns, given as keywords or a dict, to a CSV. None is a gap."""

    def write(columns=None, /, **more):
        columns = {**(columns or {}), **more}
        path = tmp_path / f"table{len(list(tmp_path.glob('table*.csv')))}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return str(path)

    return write


@pytest.fixture
def fit_json(capsys):
    """What `linexplorer fit … --json` prints."""

    def run(*words):
        capsys.readouterr()
        status = main(["fit", *map(str, words), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return run


@pytest.fixture
def refusal(capsys):
    """The one line that a refused command prints."""

    def run(*words):
        capsys.readouterr()
        assert main(list(map(str, words))) == 2
        printed = capsys.readouterr()
        assert printed.out == ""
        [line] = printed.err.splitlines()
        return line

    return run
