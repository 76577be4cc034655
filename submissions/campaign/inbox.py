"""A campaign's files as runs for one task. Each is read once, however many steps look at it."""

from collections.abc import Iterable, Iterator

from sharedtask.submissions.campaign.entries import Entry
from sharedtask.submissions.gold_choice import Chooser
from sharedtask.submissions.run import Run
from sharedtask.tasks.errors import SharedTaskError
from sharedtask.tasks.records import Records
from sharedtask.tasks.split import Split


class Inbox:
    """Records are large, so they are kept only until their run has been checked."""

    def __init__(self, chooser: Chooser) -> None:
        self.chooser = chooser
        self._read: dict[str, Records | SharedTaskError] = {}

    def is_valid(self, entry: Entry) -> bool:
        try:
            records = self._records(entry)
            self.chooser.checked(self.chooser.split_of(records), records)
        except SharedTaskError:
            return False
        return True

    def split_for(self, entries: Iterable[Entry]) -> Split:
        return self.chooser.split_for(self._readable(entries))

    def run(self, entry: Entry, split: Split) -> Run:
        records = self._records(entry)
        del self._read[entry.file]
        return self.chooser.checked(split, records)

    def _readable(self, entries: Iterable[Entry]) -> Iterator[Records]:
        for entry in entries:
            try:
                yield self._records(entry)
            except SharedTaskError:
                continue  # `run` will raise it again.

    def _records(self, entry: Entry) -> Records:
        if entry.file not in self._read:
            try:
                self._read[entry.file] = self.chooser.records(entry.read())
            except SharedTaskError as error:
                self._read[entry.file] = SharedTaskError(*error.problems, usage=error.usage)
        records = self._read[entry.file]
        if isinstance(records, SharedTaskError):
            raise SharedTaskError(*records.problems, usage=records.usage)
        return records
