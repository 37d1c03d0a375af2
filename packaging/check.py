"""Tries an installed or frozen linexplorer, from another folder and with nothing on the PATH.

python packaging/check.py PATH/TO/linexplorer
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Each of these is imported by name, or brings a library of its own.
MODELS = ("least-squares", "huber", "quantile", "knn", "naive-bayes")
EXPORTS = {"--plot": ("a.png", "a.svg", "a.pdf"), "--rows": ("a.csv", "a.xlsx"), "--script": ("a.py",)}
EXPORTS |= {"--report": ("a.html",), "--save": ("a.linex",), "--parameters": ("a.json",)}


def check_command(command: Path) -> None:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    with tempfile.TemporaryDirectory() as folder:

        def run(*words: str) -> str:
            done = subprocess.run(
                [command, *words],
                cwd=folder,
                env=kept | {"PATH": folder},
                capture_output=True,
                encoding="utf-8",
            )
            assert done.returncode == 0, f"linexplorer {' '.join(words)}\n{done.stderr}"
            return done.stdout

        lessons = [name for name in run("list").split() if name.startswith("lesson:")]
        assert len(lessons) == len(list(ROOT.glob("resources/lessons/*.toml"))), lessons
        run("fit", lessons[0])
        for model in MODELS:
            assert json.loads(run("fit", "sample:stackloss", "--model", model, "--json"))["n"] == 21
        run("fit", "sample:penguins", "--lambda", "cv")
        exports = [(option, name) for option, names in EXPORTS.items() for name in names]
        run("fit", "sample:stackloss", *(word for export in exports for word in export))
        assert all(Path(folder, name).stat().st_size for _, name in exports)
        Path(folder, "old.csv").write_bytes("Größe;b\n1,5;2\n2,5;3\n".encode("cp1252"))
        assert "Größe" in run("describe", "old.csv")
        for name in ("a.xlsx", "a.linex"):
            assert json.loads(run("describe", name, "--json"))["rows"] == 21
    print(f"{command} lists, fits, exports and reads.")


if __name__ == "__main__":
    check_command(Path(sys.argv[1]).absolute())
