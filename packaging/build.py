"""Builds the app that needs no Python, checks it, and packs it: python packaging/build.py [FOLDER]."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from check import check_command

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="for the archive")
    out = parser.parse_args().folder.resolve()
    work = out / "linexplorer-build"
    shutil.rmtree(work, ignore_errors=True)

    # An environment of its own, so that nothing else that is installed finds its way in.
    venv.create(work / "venv", with_pip=True)
    python = work / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"

    def run(*words: str | Path) -> None:
        subprocess.run([python, "-m", *words], check=True, cwd=work)

    run("pip", "install", "--quiet", "build")
    run("build", "--outdir", work, ROOT)
    [wheel] = work.glob("*.whl")
    run("pip", "install", "--quiet", "--no-compile", f"{wheel}[freeze]")
    run("PyInstaller", "--log-level=WARN", HERE / "linexplorer.spec")

    app, command = assemble(work / "dist")
    check_command(command)
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    name = f"linexplorer-{wheel.name.split('-')[1]}-{system}-{platform.machine().lower()}"
    # A tar file keeps the links and the permissions, which Windows does without.
    print(shutil.make_archive(str(out / name), "zip" if os.name == "nt" else "gztar", app.parent, app.name))


def assemble(built: Path) -> tuple[Path, Path]:
    """The folder to pack, and the command in it."""
    app = built / "linexplorer"
    command = app / ("linexplorer.exe" if os.name == "nt" else "linexplorer")
    if sys.platform == "darwin":
        shutil.rmtree(app)
        app.mkdir()
        (built / "linexplorer.app").rename(app / "linexplorer.app")
        command = app / "linexplorer.app" / "Contents" / "MacOS" / "linexplorer"
    elif sys.platform == "linux":
        shutil.copytree(HERE / "linux", app / "desktop")
        shutil.copy(ROOT / "resources" / "icons" / "linexplorer.svg", app / "desktop")
    (built / "licences").rename(app / "licences")
    shutil.copy(ROOT / "LICENSE", app)
    return app, command


if __name__ == "__main__":
    main()
