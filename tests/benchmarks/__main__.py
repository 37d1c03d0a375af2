"""Runs the benchmarks, each in a process of its own, and prints Markdown: python -m tests.benchmarks [WORD …]

A word selects the benchmarks whose module or name contains it.
"""

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from tests.benchmarks.timing import Timing


def benchmarks():
    for path in sorted(Path(__file__).parent.glob("bench_*.py")):
        for name in re.findall(r"^def (bench_\w+)", path.read_text(encoding="utf-8"), re.MULTILINE):
            yield f"{path.stem}.{name}"


def duration(seconds):
    if seconds is None:
        return ""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def table_row(timing):
    ratio = timing.peer_seconds / timing.seconds if timing.peer_seconds else None
    targets, met = [], True
    if timing.target_ratio and ratio:
        targets.append(
            f"{timing.target_ratio:.2g}×" if timing.target_ratio < 1 else f"{timing.target_ratio:g}×"
        )
        met = ratio >= timing.target_ratio
    if timing.target_seconds:
        targets.append(duration(timing.target_seconds))
        met = met and timing.seconds <= timing.target_seconds
    peer = f"{timing.peer}, {duration(timing.peer_seconds)}" if ratio else ""
    target = ", ".join(targets) + ("" if met else " **missed**")
    cells = timing.work, duration(timing.seconds), peer, f"{ratio:.3g}×" if ratio else "", target, timing.note
    return "| " + " | ".join(cells) + " |"


def run_here(name):
    module, function = name.split(".")
    for timing in getattr(importlib.import_module(f"tests.benchmarks.{module}"), function)():
        print(json.dumps(asdict(timing)), flush=True)


def run_apart(name):
    """Prints its table, and returns whether it ran to the end."""
    print(f"\n### {name.replace('bench_', '').replace('_', ' ').replace('.', ': ')}\n")
    print("| Work | Time | Peer | Speed-up | Target | Note |\n|---|--:|---|--:|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as private:
        environment = {**os.environ, "XDG_CONFIG_HOME": private, "XDG_DATA_HOME": private}
        if not environment.get("DISPLAY") and sys.platform == "linux":
            environment.setdefault("QT_QPA_PLATFORM", "offscreen")
        command = [sys.executable, "-m", "tests.benchmarks", "--here", name]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
            for line in child.stdout:
                print(table_row(Timing(**json.loads(line))), flush=True)
    return child.returncode == 0


if __name__ == "__main__":
    words = sys.argv[1:]
    if words[:1] == ["--here"]:
        run_here(words[1])
    else:
        chosen = [name for name in benchmarks() if not words or any(word in name for word in words)]
        failed = [name for name in chosen if not run_apart(name)]
        sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
