"""Makes the pictures in docs/: python -m tests.screenshots"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

import linexplorer
from linexplorer.ui.application import create_application

DOCS = Path(__file__).parents[1] / "docs"
SHOTS = {
    "window": ("sample:ames", {"flag": "LivingArea > 4500"}, "Data"),
    "classes": ("sample:penguins", {"lam": 0.5}, "Diagnostics"),
    "path": ("sample:diabetes", {"penalty": "l1", "lam": 2000}, "λ path"),
}


def main():
    with tempfile.TemporaryDirectory() as private:
        os.environ.update(XDG_CONFIG_HOME=private, XDG_DATA_HOME=private, QT_QPA_PLATFORM="offscreen")
        application = create_application()
        for name, (source, options, tab) in SHOTS.items():
            window = linexplorer.explore(source, **options)
            window.resize(1366, 768)
            window.reset_layout()
            window.open_tab(tab)
            QTest.qWait(500)  # for the icons
            window.wait_until_idle()
            window.grab().save(str(DOCS / f"{name}.png"))
            window.close()
        application.quit()


if __name__ == "__main__":
    main()
