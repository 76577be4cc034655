"""One running site: the edition in force, and the two threads that watch the files and compute the tests."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django import db
from django.utils import timezone

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.files import PathLike
from sharedtask.server.live.adopting import adopt, last_adopted
from sharedtask.server.live.boards import LiveBoards
from sharedtask.server.records.admitting import is_published
from sharedtask.server.records.results import build_results
from sharedtask.server.rules.definition import read_definition
from sharedtask.server.rules.edition import Edition
from sharedtask.tasks.catalog import file_of, files_to_keep, load, tasks_in
from sharedtask.tasks.data.store import SPLITS_FILE, task_folder

SECONDS_BETWEEN_LOOKS = 0.5
Stamps = dict[Path, tuple[int, int, int] | None]
logger = logging.getLogger(__name__)


class Site:
    """`fault` says why the files on disk are not in force, if they are not. `address` is how people reach the site."""

    def __init__(self, source: PathLike | None, address: str = "") -> None:
        self.source = source
        self.address = address
        self.fault = ""
        self.is_reading = False
        self.on_new_edition: Callable[[Edition], None] = lambda edition: None
        self._watched = {Path(source)} if source else set()
        self._read: Stamps = {}
        self._seen: Stamps = {}
        self._news = threading.Event()
        try:
            edition = self._adopted(None)
        except SharedTaskError as error:
            if (last := last_adopted()) is None:
                raise
            self.fault = error.message.terminal
            edition = last
        self.boards = LiveBoards(edition)
        self.boards.counter.refresh()

    @property
    def edition(self) -> Edition:
        return self.boards.edition

    def start(self) -> None:
        """Begin the work between requests."""
        for step, wake in [(self._look_at_the_files, threading.Event()), (self._compute, self._news)]:
            threading.Thread(target=_repeat, args=(step, wake), daemon=True).start()

    def changed(self) -> None:
        """Say that a board may be out of date. Changes by other processes are found a moment later."""
        self._news.set()

    def read_again(self) -> None:
        """Try the files anew, though they have not changed."""
        self._read = {}

    def _stamps(self) -> Stamps:
        stamps: Stamps = dict.fromkeys(self._watched)
        for path in stamps:
            with suppress(OSError):
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
        return stamps

    def _adopted(self, earlier: Edition | None) -> Edition:
        if self.source is None:
            raise refuse("the server was not told where they are", "To edit them, start it with --task", code="no-task")
        self._read = self._stamps()
        self._watched = {file_of(self.source)} | (self._watched - {Path(self.source)})
        self._read = self._stamps()
        loaded = load(self.source)
        self._watched |= {*files_to_keep(loaded), *(task_folder(task) / SPLITS_FILE for task in tasks_in(loaded))}
        self._read = self._stamps() | self._read
        # It is loaded again, since some of its files have only now been stamped and may have changed before that.
        edition = Edition(read_definition(self.source))
        if earlier and self._stamps() != self._read:
            raise refuse("the files changed while they were read", code="files-changing")
        adopt(edition, earlier)
        return edition

    def _look_at_the_files(self) -> None:
        """Files are read once they have changed and then stood still, since one may be half written."""
        before, self._seen = self._seen, self._stamps()
        if self._seen == self._read or self._seen != before:
            return
        self.is_reading = True
        try:
            self._switch_to(self._adopted(self.edition))
        except SharedTaskError as error:
            self.fault = error.message.terminal
            logger.error("The site keeps its last good files: %s", self.fault)
        except Exception:
            self.fault = "the files could not be taken into force; the server's log has the cause"
            raise
        finally:
            self.is_reading = False

    def _switch_to(self, edition: Edition) -> None:
        boards = LiveBoards(edition, self.boards)
        boards.counter.refresh()
        self.boards = boards
        self.fault = ""
        self.on_new_edition(edition)
        self.changed()

    def _compute(self) -> None:
        build_results(self.edition)
        self.boards.test_outdated(timezone.now(), published=is_published())


def _repeat(step: Callable[[], None], wake: threading.Event) -> None:
    """Whatever goes wrong in one round, the next is tried. An error that lasts is logged once."""
    last_error = ""
    while True:
        wake.clear()
        try:
            db.close_old_connections()
            step()
            last_error = ""
        except Exception as error:
            if str(error) != last_error:
                logger.error("Work between requests failed: %s", error, exc_info=not isinstance(error, db.Error))
            last_error = str(error)
        wake.wait(SECONDS_BETWEEN_LOOKS)
