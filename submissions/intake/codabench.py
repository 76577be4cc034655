"""Codabench's download: zips of zips, and the list of submissions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from sharedtask.core.errors import SharedTaskError, count, listing, refuse
from sharedtask.core.wording import Note
from sharedtask.reading.archives import Members
from sharedtask.reading.cells import fold
from sharedtask.reading.source import Blob
from sharedtask.submissions.intake.accounts import FirstIds, in_teams, submission_id
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.list_times import times_of
from sharedtask.submissions.intake.lists import STATUSES, ListRow
from sharedtask.submissions.intake.names import one_spelling, stem_of
from sharedtask.submissions.intake.times import Clock, Sent

# The stamp has minutes and seconds but no hour, so only its date is of use. An account may hold underscores.
DOWNLOADED = re.compile(
    r"(?:.*/)?(?P<number>\d{1,18})_(?P<upload>(?P<account>[^/]+?)_PhaseId(?P<phase>\d+)"
    r"_(?P<day>\d{4}-\d\d-\d\d)[_:]\d\d-\d\d_(?P<name>[^/]*))"
)
LONGEST_UPLOAD = timedelta(hours=1)
"""A submission that was made longer than this after the day of its upload is a re-run."""
FAILURES_FILE = "failed.txt"
FAILED_DOWNLOAD = re.compile(r"(?m)^\W*(?P<number>\d{1,18})(?!\d)(?:_.+?_PhaseId(?P<phase>\d+))?")
IDS_SHOWN = 20


def codabench_intake(files: Members, rows: list[ListRow], team_rows: list[ListRow], clock: Clock) -> Intake:
    """The intake of a download. `rows` are Codabench's list of submissions, and either list may be empty."""
    entries = _downloaded(files)
    notes = []
    if rows:
        entries = _described(entries, rows, clock)
    else:
        entries += _failed_downloads(files, {entry.number for entry in entries})
        text = "with no list of submissions, nothing shows which of them failed or are missing from the download"
        notes.append(Note(text, code="no-submission-list"))
    entries, first_ids = _without_reruns(entries)
    if team_rows:
        entries, teamless = in_teams(entries, team_rows, first_ids)
        if teamless:
            text = f"accounts that are in no team count as their own: {listing(teamless)}"
            notes.append(Note(text, code="accounts-in-no-team"))
    spelling = one_spelling(entry.team for entry in entries)
    entries = [replace(entry, team=spelling[entry.team]) for entry in entries]
    return Intake(entries, "codabench", notes)


def _downloaded(files: Members) -> list[Entry]:
    """An entry for each file, with what its name alone says."""
    entries = []
    seen = set()
    for name, read in files.items():
        match = DOWNLOADED.fullmatch(name)
        day = _day(match["day"]) if match else None
        if name.endswith(FAILURES_FILE):
            entries.append(stray(name, "Codabench's list of downloads that failed"))
        elif name.casefold().startswith("baselines/"):
            file_name = name.rpartition("/")[2]
            entries.append(Entry(name, stem_of(name), read, named_by="stem", status="baseline", clues=(file_name,)))
        elif not match or not day:
            entries.append(stray(name, "not a Codabench submission"))
        elif match["number"] in seen:
            entries.append(stray(name, f"submission {match['number']}, downloaded again"))
        else:
            seen.add(match["number"])
            entry = Entry(name, match["account"], partial(_as_an_upload, read), clues=(match["name"],))
            entries.append(replace(entry, sent=day, number=int(match["number"]), phase=match["phase"]))
    return entries


def _day(text: str) -> Sent | None:
    try:
        return Sent(datetime.fromisoformat(text).replace(tzinfo=UTC), whole_day=True)
    except ValueError:
        return None


def _as_an_upload(read: Callable[[], Blob]) -> Blob:
    return replace(read(), is_upload=True)


def _missing_entry(number: int, phase: str = "") -> Entry:
    return Entry(f"submission {number}", "", number=number, phase=phase, missing=True)


def _described(entries: list[Entry], rows: list[ListRow], clock: Clock) -> list[Entry]:
    """The entries with what Codabench's list says of them, and one more for each submission that it alone has."""
    row_of = {}
    created = {}
    for row, sent in zip(rows, times_of(rows, clock), strict=True):
        number = submission_id(row, row.required("number"))
        row_of[number] = row
        created[number] = sent
    absent = row_of.keys() - {entry.number for entry in entries}
    entries = entries + [_missing_entry(number) for number in sorted(absent)]
    phase_names = {entry.phase: row_of[entry.number]["phase"] for entry in entries if entry.number in row_of}
    described = []
    for entry in entries:
        if entry.number in row_of:
            entry = _with_row(entry, row_of[entry.number], created[entry.number])
        elif entry.number is not None:
            entry = replace(entry, phase=phase_names.get(entry.phase, ""), unlisted=True)
        described.append(entry)
    return described


def _time_of_upload(stamped: Sent | None, created: Sent | None) -> Sent | None:
    """The list's time has the hour, but that of a re-run is not when the file was sent."""
    if created is None:
        return stamped
    created = created.in_zone(UTC)
    is_rerun = stamped is not None and created.start > stamped.end + LONGEST_UPLOAD
    return stamped if is_rerun else created


def _with_row(entry: Entry, row: ListRow, created: Sent | None) -> Entry:
    sent = _time_of_upload(entry.sent, created)
    phase = row["phase"] or entry.phase
    entry = replace(entry, team=row.required("account"), sent=sent, phase=phase)
    status = fold(row["status"])
    if status in STATUSES:
        return replace(entry, status=STATUSES[status])
    if status == "finished":
        return entry
    return entry.excluded(f"its status on Codabench is {row['status']}")


def _failed_downloads(files: Members, present: set[int | None]) -> list[Entry]:
    """The submissions that a failed.txt names, and that no other zip has."""
    phases = {}
    for name, read in files.items():
        if not name.endswith(FAILURES_FILE):
            continue
        text = read().data.decode(errors="replace")
        for match in FAILED_DOWNLOAD.finditer(text):
            number = int(match["number"])
            if number not in present:
                phases[number] = match["phase"] or ""
    return [_missing_entry(number, phase) for number, phase in phases.items()]


def _without_reruns(entries: list[Entry]) -> tuple[list[Entry], FirstIds]:
    """The entries with each re-run excluded, and the first id of each.

    A re-run has the account, stamp, name and bytes of an earlier submission.
    """
    by_stamp = defaultdict(list)
    for entry in entries:
        match = DOWNLOADED.fullmatch(entry.file)
        if match and entry.number is not None:
            by_stamp[match["upload"]].append(entry)
    replaced = {}
    first_ids = {}
    for alike in by_stamp.values():
        for first, *reruns in _by_content(alike):
            replaced[first] = _merged(first, reruns)
            for rerun in reruns:
                first_ids[rerun.number] = first.number
                replaced[rerun] = replace(rerun, reason=f"a re-run of submission {first.number}", private=True)
    return [replaced.get(entry, entry) for entry in entries], first_ids


def _merged(first: Entry, reruns: list[Entry]) -> Entry:
    """An upload keeps its first time, counts if any run of it finished, and has the status of any."""
    if any(not rerun.reason and not rerun.unlisted for rerun in reruns):
        first = replace(first, reason="", unlisted=False)
    statuses = {entry.status for entry in [first, *reruns]}
    for status in ("withdrawn", "baseline", "late"):
        if status in statuses:
            return replace(first, status=status)
    return first


def _by_content(entries: list[Entry]) -> Iterable[list[Entry]]:
    """The entries in groups of equal bytes, each in the order of its ids. A lone entry is not read."""
    if len(entries) == 1:
        return [entries]
    groups = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.number or 0):
        with suppress(SharedTaskError):  # Reading it as a run will say what is wrong.
            groups[entry.read().data].append(entry)
    return groups.values()


def refuse_gaps(entries: Iterable[Entry]) -> None:
    """Stop if a submission that would count is in only one of the download and the list."""
    counting = [entry for entry in entries if not entry.reason]
    missing = [str(entry.number) for entry in counting if entry.missing]
    if missing:
        cause = f"the download lacks {count(len(missing), 'finished submission')}: {listing(missing, IDS_SHOWN)}"
        remedy = "Codabench downloads one page at a time. Get the rest, and put all the zips in one folder"
        raise refuse(cause, remedy, code="missing-submissions")
    unlisted = [str(entry.number) for entry in counting if entry.unlisted]
    if unlisted:
        how_many = count(len(unlisted), "downloaded one")
        cause = f"the list of submissions lacks {how_many}: {listing(unlisted, IDS_SHOWN)}"
        remedy = "Download the list again. To leave a run out, write withdrawn as its Status"
        raise refuse(cause, remedy, code="unlisted-submissions")
