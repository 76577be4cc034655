"""An intake's files as runs for one task. Each is read once, however many steps look at it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.core.progress import track
from sharedtask.reading.archives import is_paperwork
from sharedtask.reading.cells import fold
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.names import mentions
from sharedtask.reading.reader import Source
from sharedtask.reading.source import Blob
from sharedtask.submissions.intake.claims import Claim
from sharedtask.submissions.intake.entries import Entry, public_reason
from sharedtask.submissions.intake.names import is_called_answers, is_data_name, is_run_name, stem_of
from sharedtask.submissions.run import Run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.data.parts import part_named
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.split import Split

LIST_PUNCTUATION = re.compile(r"""[\s,;|\[\](){}'"]+""")
"""What stands between and around the labels of an answer that has several."""


class Arrival(NamedTuple):
    """A valid run. `mapping` is the label map that it was read by, if it needed one.

    It may have the very bytes of a gold file, or the column of parts that participants never get.
    """

    run: Run
    mapping: dict[str, str]
    has_golds_bytes: bool = False
    has_parts: bool = False


class Delivery(NamedTuple):
    """What became of an intake's entries. `problems` are those of the invalid ones, in full."""

    valid: dict[Entry, Arrival]
    excluded: list[Entry]
    problems: list[Problem]


class Likeness(NamedTuple):
    """How near an invalid file comes to a run for one task. The greater of two is the nearer.

    Having the task's items counts first. `soundness` is 0 for a valid run, and falls with each thing that is wrong.
    """

    has_our_items: bool
    soundness: int


class Inbox:
    """Reads and checks entries as runs for one task.

    Records are large, so they are kept only until their run has been checked or sent to another subtask.
    """

    def __init__(self, finder: SplitFinder, gold_files: Sequence[Path] = ()) -> None:
        self.finder = finder
        self.task = finder.task
        self._gold_files = [path for path in gold_files if path.is_file()]
        self._read: dict[str, Records | SharedTaskError] = {}
        self._arrived: dict[str, Arrival] = {}
        self._faults: dict[str, SharedTaskError] = {}
        self._gold_copies: set[str] = set()

    def is_valid(self, entry: Entry) -> bool:
        """Whether the entry is a valid run for the split that it seems to be for."""
        return not self._problems(entry)

    def likeness(self, entry: Entry) -> Likeness:
        """A key by which to choose the subtask that a file was meant for, if it is valid for none."""
        try:
            split = self.finder.split_of(self._records(entry))
            has_our_items = self._is_for(split, entry)
        except SharedTaskError:
            has_our_items = False
        problems = self._problems(entry)
        faulty_lines = sum(len(problem.lines) for problem in problems)
        faults = len(problems) + faulty_lines
        return Likeness(has_our_items, soundness=-faults)

    def split_for(self, entries: Iterable[Entry]) -> Split:
        """The split to score on, which those of the entries that can be read may have to decide."""
        entries = list(entries)
        if any(entry.file in self._arrived for entry in entries) and (split := self.finder.at_hand(None)):
            return split
        return self.finder.split_for(self._readable(entries))

    def hold(self, entry: Entry, source: Source, claim: Claim) -> None:
        """Take what was read from the entry's `source`, or from a portion of it, and what is wrong with that."""
        self._notice_gold(entry, source)
        if claim.records and claim.run and claim.split is self.finder.at_hand(None):
            self._arrived[entry.file] = self._arrival(entry, claim.run, claim.records)
            return
        if claim.records is not None:
            self._read[entry.file] = claim.records
        if claim.error is not None:
            self._faults[entry.file] = claim.error
            self._read.setdefault(entry.file, claim.error)

    def forget(self, entry: Entry) -> None:
        """Free the entry's records. They are read again if they are needed."""
        self._read.pop(entry.file, None)

    def arrival(self, entry: Entry, split: Split) -> Arrival:
        """The entry as a run for the split. An invalid one is an error."""
        if entry.file in self._arrived:
            return self._arrived[entry.file]
        records = self._records(entry)
        run = self.finder_of(entry).checked(split, records)
        if fault := self._faults.get(entry.file):  # One that only the other tasks could show.
            raise SharedTaskError(*fault.problems, usage=fault.usage)
        return self._arrival(entry, run, records)

    def _arrival(self, entry: Entry, run: Run, records: Records) -> Arrival:
        mapping = {str(theirs): str(ours) for theirs, ours in self.finder_of(entry).reading.mapping.items()}
        if not _uses(mapping, records):
            mapping = {}
        return Arrival(run, mapping, has_golds_bytes=entry.file in self._gold_copies, has_parts=_has_parts(records))

    def deliver(self, entries: Sequence[Entry], split: Split) -> Delivery:
        """Check every entry that no rule has excluded. An invalid run stops nothing."""
        delivery = Delivery({}, [], [])
        for entry in track(entries, "Reading runs"):
            try:
                if entry.reason:
                    delivery.excluded.append(entry)
                else:
                    delivery.valid[entry] = self.arrival(entry, split)
            except SharedTaskError as error:
                if error.usage and entry.reading.get("mapping"):
                    # The map in the manifest is at fault, and the team is not.
                    problems = [replace(problem, file=entry.file) for problem in error.problems]
                    raise SharedTaskError(*problems) from error
                if self._is_for_another_phase(entry, split):
                    delivery.excluded.append(entry.of_another_phase())
                else:
                    is_stray = not self._is_meant_as_a_run(entry, split)
                    delivery.excluded.append(entry.excluded(public_reason(error), private=is_stray))
                    delivery.problems.extend(error.problems)
            self.forget(entry)
        return delivery

    def _is_for_another_phase(self, entry: Entry, split: Split) -> bool:
        """Whether a run that no list puts in a phase has exactly the items that another phase scores."""
        others = [name for name in self.task.scored_splits if name != split.name]
        if entry.phase or entry.sent or not others or split.given:
            return False
        try:
            ids = set(self._records(entry).ids or ())
            splits = [self.finder.at_hand(name) for name in others]
        except SharedTaskError:
            return False
        return ids != set(split.ids) and any(other and ids == set(other.ids) for other in splits)

    def _is_meant_as_a_run(self, entry: Entry, split: Split) -> bool:
        """Whether an invalid file is a team's attempt, and not something else that lay in the folder."""
        if entry.named_by in ("list", "pattern") and not entry.archive:
            return True
        stem = stem_of(entry.file)
        if is_paperwork(entry.file) or is_data_name(entry.team, self.task.name):
            return False
        is_named_as_gold = is_called_answers(stem) or mentions(stem, "private")
        if entry.named_by == "stem" and is_named_as_gold:
            return False
        is_named_as_a_run = is_run_name(stem) or mentions(stem, self.task.name)
        if entry.named_by == "folder" and is_named_as_a_run:
            return True
        member_stems = [stem_of(path) for path in entry.members()]
        holds_runs = any(is_run_name(member) or mentions(member, "run") for member in member_stems)
        return holds_runs or self._is_for(split, entry)

    def _is_for(self, split: Split, entry: Entry) -> bool:
        """Whether a file has answers, and some of the split's ids if it has any."""
        try:
            records = self._records(entry)
        except SharedTaskError:
            return False
        if records.ids and not split.numbered:
            return split.index.shares_any(IdIndex(records.ids))
        if records.misses:
            return False
        return len(records.table) > len(split) / 2

    def _problems(self, entry: Entry) -> Sequence[Problem]:
        try:
            records = self._records(entry)
            self.finder_of(entry).checked(self.finder.split_of(records), records)
        except SharedTaskError as error:
            return error.problems
        return ()

    def _readable(self, entries: Iterable[Entry]) -> Iterator[Records]:
        for entry in entries:
            try:
                yield self._records(entry)
            except SharedTaskError:
                continue  # `arrival` will raise it again.

    def finder_of(self, entry: Entry) -> SplitFinder:
        """The finder that reads by the entry's own options, if its row in the manifest has any."""
        if not entry.reading:
            return self.finder
        return self.finder.reading_by(replace(self.finder.reading, **entry.reading))

    def _records(self, entry: Entry) -> Records:
        """An error is remembered too, as a copy, since a traceback would keep the file's bytes alive."""
        if entry.file not in self._read:
            try:
                self._read[entry.file] = self._read_records(entry)
            except SharedTaskError as error:
                self._read[entry.file] = SharedTaskError(*error.problems, usage=error.usage)
        records = self._read[entry.file]
        if isinstance(records, SharedTaskError):
            raise SharedTaskError(*records.problems, usage=records.usage)
        return records

    def _read_records(self, entry: Entry) -> Records:
        source = entry.read()
        self._notice_gold(entry, source)
        return self.finder_of(entry).records(source)

    def _notice_gold(self, entry: Entry, source: Source) -> None:
        if isinstance(source, Blob) and self._is_gold_file(source):
            self._gold_copies.add(entry.file)

    def _is_gold_file(self, blob: Blob) -> bool:
        alike = (path for path in self._gold_files if path.stat().st_size == len(blob.data))
        return any(path.read_bytes() == blob.data for path in alike)


def _uses(mapping: dict[str, str], records: Records) -> bool:
    """Whether any of the run's answers, or any item of its lists, is one that the map translates."""
    if not mapping:
        return False
    if records.layout.label is None:
        answers = {records.layout.names[column] for column in records.layout.flags}
    else:
        answers = set(records.table.columns[records.layout.label])
    pieces = set(answers)
    for answer in answers:
        pieces.update(LIST_PUNCTUATION.split(answer))
    theirs = set(map(fold, mapping))
    if {"0", "1"} <= theirs:
        theirs |= {"true", "false"}
    return not theirs.isdisjoint(map(fold, pieces))


def _has_parts(records: Records) -> bool:
    """Whether the run has a column that says which part each item is in."""
    for column, role in enumerate(records.layout.roles):
        if role == "part" and any(map(part_named, records.table.sample(column))):
            return True
    return False
