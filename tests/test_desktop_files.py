"""The desktop files, as their installer leaves them, pass their validators and agree with the app."""

import configparser
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from linexplorer import __version__
from linexplorer.ui.application import APPLICATION_ID

TOOLS = ("desktop-file-validate", "appstreamcli", "update-mime-database")
pytestmark = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason="the validators are not installed")


def run(*words, **environment):
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def share(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a share")
    installer = Path(__file__).parents[1] / "packaging" / "linux" / "install-desktop-files"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert run(installer, XDG_DATA_HOME=str(folder), PATH=path) == ""
    return folder


def test_the_menu_entry_starts_the_app_for_its_projects(share):
    path = share / "applications" / f"{APPLICATION_ID}.desktop"
    assert run("desktop-file-validate", path) == ""
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path)
    entry = parser["Desktop Entry"]
    assert Path(entry["Exec"].split('"')[1]).is_file()
    assert (share / "icons" / "hicolor" / "scalable" / "apps" / f"{entry['Icon']}.svg").is_file()
    assert f":{entry['MimeType'].split(';')[0]}:*.linex\n" in (share / "mime" / "globs2").read_text()


def test_the_metadata_describes_this_version(share):
    path = share / "metainfo" / f"{APPLICATION_ID}.metainfo.xml"
    run("appstreamcli", "validate", "--no-net", path)
    component = ElementTree.parse(path)
    assert component.findtext("id") == APPLICATION_ID
    assert component.find("releases/release").get("version") == __version__
