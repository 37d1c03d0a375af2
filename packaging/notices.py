"""The licences of whatever went into the frozen app."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def write_notices(folder: Path, bundled: Iterable[str | None]) -> None:
    """`bundled` are the paths that the app's files came from."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(Path(__file__).parent / "licences", folder)
    sources = {Path(source) for source in bundled if source}
    lines = []
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = {Path(file.locate()): file for file in package.files or ()}
        if not sources.isdisjoint(files):
            terms = package.metadata.get("License-Expression", "see its folder")
            lines.append(f"{package.name} {package.version}: {terms}")
            for path, file in files.items():
                if _LICENCE.search(str(file)) and path.suffix not in (".py", ".pyc"):
                    _copy(path, folder / package.name / Path(*file.parts[1:]))
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(path for place in places if (path := place / "LICENSE.txt").exists())
    _copy(python, folder / "Python" / python.name)
    lines.append(f"Python {sys.version.split()[0]}: PSF-2.0")
    for name in _system_packages(sources):
        _copy(Path("/usr/share/doc", name, "copyright"), folder / "system" / f"{name}.txt")
        lines.append(f"{name}: see system/{name}.txt")
    with (folder / "README.txt").open("a", encoding="utf-8") as index:
        index.writelines(f"  {line}\n" for line in lines)


def _system_packages(sources: set[Path]) -> list[str]:
    """Those of Debian or Ubuntu that own a bundled library."""
    libraries = [path for path in sources if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")]
    patterns = [f"*/{path.name}" for path in libraries if ".so." in path.name]
    if not patterns or not shutil.which("dpkg-query"):
        return []
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    return sorted({line.partition(":")[0] for line in found.stdout.splitlines()})


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
