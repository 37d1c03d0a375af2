"""Keeping unsaved work on disk, and offering it back after a crash.

Each window has a folder of its own and holds a lock beside it. A folder whose lock can be taken has no owner.
"""

import secrets
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDateTime, QLockFile, QObject, QTimer

from linexplorer.feedback import UserError
from linexplorer.ui.dialogs.questions import ask
from linexplorer.ui.preferences import state_folder
from linexplorer.ui.worker import Lane

if TYPE_CHECKING:
    from linexplorer.ui.session import Session

_DELAY_MS = 1000


class _Claim:
    def __init__(self, folder: Path) -> None:
        from linexplorer.analysis.autosave import Autosave

        self.autosave = Autosave(folder)
        self.lock = QLockFile(str(folder.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # stale only once its process is gone, however old

    def discard(self) -> None:
        shutil.rmtree(self.autosave.folder, ignore_errors=True)
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session, self._store = session, session.store
        self.lane = Lane("autosave", self)
        """Apart from the store's lanes: it shows no progress, and Escape does not cancel it."""
        self._claim: _Claim | None = None
        self._has_warned = False
        self._timer = QTimer(self, interval=_DELAY_MS, singleShot=True)
        self._timer.timeout.connect(self.keep)
        self._store.project_changed.connect(self._schedule)
        self._store.history.cleanChanged.connect(self._schedule)

    def keep(self) -> None:
        """Bring the folder up to date with the window."""
        self._timer.stop()
        project, is_saved = self._store.project, self._store.history.isClean()
        if is_saved and self._claim is None:
            return
        try:
            autosave, path = self._own_claim().autosave, str(self._session.path or "")
        except OSError as error:
            self._warn(error)
            return
        self.lane.submit(
            "autosave",
            "",
            lambda _, progress: (
                autosave.withdraw(project.datasets) if is_saved else autosave.write(project, path, progress)
            ),
            lambda _: None,
            self._warn,
            interrupt=is_saved,
        )

    def offer(self) -> None:
        """Ask about the latest work that a crashed window left, if there is any."""
        try:
            folders = sorted(_home().glob("*/"), key=lambda folder: -folder.stat().st_mtime)
        except OSError:
            return  # another window is tidying up, or there is nowhere that work could have been kept
        for folder in filter(Path.is_dir, folders):
            claim = _Claim(folder)
            if claim.lock.tryLock(0):
                if any(folder.glob("*.json")):
                    self._ask_about(claim)
                    return
                claim.discard()

    def shut_down(self) -> None:
        """The window closes with the user's consent, so nothing is left to recover."""
        self._timer.stop()
        self.lane.shut_down()
        if self._claim:
            self._claim.discard()
            self._claim = None

    def _schedule(self) -> None:
        # Not restarted by each edit, or steady work would put it off for ever.
        if not self._timer.isActive():
            self._timer.start()

    def _own_claim(self) -> _Claim:
        if self._claim is None:
            claim = _Claim(_home() / secrets.token_hex(8))
            claim.lock.tryLock(0)
            claim.autosave.folder.mkdir(mode=0o700)
            self._claim = claim
        return self._claim

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._store.complained.emit(
                f"Unsaved work could not be recovered after a crash, so save often. {error}"
            )

    def _ask_about(self, claim: _Claim) -> None:
        autosave = claim.autosave
        try:
            state = autosave.state()
        except UserError:
            title, path = "a table", None  # recovering it says what is wrong
        else:
            path = Path(state.path) if state.path else None
            title = f"“{path.name if path else state.title}”"
        moment = QDateTime.fromSecsSinceEpoch(int(autosave.folder.stat().st_mtime))

        def adopt() -> None:
            own, self._claim = self._claim, claim
            if own:
                self.lane.withdraw("autosave")
                self.lane.submit("tidy", "", lambda *_: None, lambda _: own.discard(), self._warn)
            self._session.path = path
            self._store.history.resetClean()

        def discard() -> None:
            claim.discard()
            self.offer()

        ask(
            self._session.window,
            "recovery",
            f"linexplorer stopped with unsaved work on {title}, from "
            f"{moment.toString('d MMMM')} at {moment.toString('HH:mm')}. Recover it?",
            ("&Recover", lambda: self._session.load(autosave.read, failed=claim.lock.unlock, opened=adopt)),
            ("&Discard", discard),
            ("&Later", claim.lock.unlock),
        )


def _home() -> Path:
    folder = state_folder() / "recovery"
    folder.mkdir(exist_ok=True, mode=0o700)
    return folder
