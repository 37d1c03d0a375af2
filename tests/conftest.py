import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
