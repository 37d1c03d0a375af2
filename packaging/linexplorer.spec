# PyInstaller's folder build, for Linux, Windows and macOS. build.py runs it, with the wheel installed.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

import linexplorer

sys.path.insert(0, SPECPATH)
from notices import write_notices

ICON = str(Path(linexplorer.__file__).parent / "resources" / "icons" / "linexplorer.png")
UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("Network", "DBus", "Qml", "Quick", "Sql", "Test", "UiTools", "PrintSupport")),
    *(f"pyarrow.{name}" for name in ("flight", "_flight", "substrait", "_substrait", "tests")),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "tkinter", "setuptools", "pip"),
    "readline",  # under the GPL
]
# What the hooks bring for those modules, for devices without a desktop and for other image formats.
UNUSED_FILES = re.compile(
    r"Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglFS|EglFs|WlShell)"
    r"|PySide6/(Qt/)?translations/|opengl32sw"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|plugins/.*q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|gtk3|tvirtualkeyboard|pdf|tga|tiff|wbmp|webp)"
    r"|libwl-shell-plugin|arrow_(python_)?flight|pyarrow/(include|includes|src|tests)/"
    r"|mpl-data/sample_data/"
)

analysis = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    hiddenimports=collect_submodules("linexplorer") + collect_submodules("chardet"),  # many are imported by name
    datas=collect_data_files("linexplorer") + collect_data_files("chardet"),
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


binaries, datas = used(analysis.binaries), used(analysis.datas)
if sys.platform == "linux":
    # A system library stays only if something that is left needs it, which rids us of GTK.
    from PyInstaller.depend.bindepend import get_imports

    own = [entry for entry in binaries if entry[2] != "BINARY" or "site-packages" in entry[1] or "libpython" in entry[0]]
    needed = {name for _, source, _ in own for name, _ in get_imports(source)}
    binaries = [entry for entry in binaries if entry in own or entry[0] in needed]

modules = PYZ(analysis.pure)


def program(name, **options):
    icon = None if sys.platform == "linux" else ICON
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, icon=icon, **options)


# Windows gives a program a console or none, so there are two. A Mac's bundle starts the first.
programs = [program("linexplorer", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("linexplorer-gui", console=False, argv_emulation=sys.platform == "darwin"))
folder = COLLECT(*programs, binaries, datas, name="linexplorer")
write_notices(Path(DISTPATH, "licences"), [source for _, source, _ in (*analysis.pure, *binaries, *datas)])

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="linexplorer.app",
        icon=ICON,
        bundle_identifier="org.linexplorer.linexplorer",
        version=linexplorer.__version__,
        info_plist={
            "LSBackgroundOnly": False,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "linexplorer project",
                    "CFBundleTypeExtensions": ["linex"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
