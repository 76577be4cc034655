"""Codabench's download: zips of zips, and the list of submissions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from sharedtask.core.errors import SharedTaskError, count, listing, refuse
from sharedtask.reading.archives import Members
from sharedtask.reading.cells import fold
from sharedtask.reading.source import Blob
from sharedtask.submissions.intake.accounts import in_teams, submission_id
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.list_times import times_of
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.names import one_spelling, stem_of
from sharedtask.submissions.intake.times import Clock, Sent

# The stamp has minutes and seconds but no hour, so only its date is of use. An account may hold underscores.
DOWNLOADED = re.compile(
    r"(?:.*/)?(?P<number>\d{1,18})_(?P<upload>(?P<account>[^/]+?)_PhaseId(?P<phase>\d+)"
    r"_(?P<day>\d{4}-\d\d-\d\d)[_:]\d\d-\d\d_(?P<name>[^/]*))"
)
LONGEST_UPLOAD = timedelta(hours=1)
"""A submission that was made longer than this after the day of its upload is a re-run."""


def codabench_intake(files: Members, rows: list[ListRow], teams: list[ListRow], clock: Clock) -> Intake:
    entries = _downloaded(files)
    if rows:
        entries = _described(entries, rows, clock)
    else:
        entries += _failed_downloads(files, {entry.number for entry in entries})
    entries, first_of = _without_reruns(entries)
    notes = []
    if not rows:
        notes.append("with no list of submissions, nothing shows which of them failed or are missing from the download")
    if teams:
        entries, strangers = in_teams(entries, teams, first_of)
        if strangers:
            notes.append(f"accounts that are in no team count as their own: {listing(strangers)}")
    spelling = one_spelling(entry.team for entry in entries)
    return Intake([replace(entry, team=spelling[entry.team]) for entry in entries], "codabench", notes)


def _downloaded(files: Members) -> list[Entry]:
    entries, seen = [], set()
    for name, read in files.items():
        match = DOWNLOADED.fullmatch(name)
        day = _day(match["day"]) if match else None
        if name.endswith("failed.txt"):
            entries.append(stray(name, "Codabench's list of downloads that failed"))
        elif name.casefold().startswith("baselines/"):
            entries.append(Entry(name, stem_of(name), read, "stem", "baseline", clues=(name.rpartition("/")[2],)))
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


def _described(entries: list[Entry], rows: list[ListRow], clock: Clock) -> list[Entry]:
    listed = {}
    for row, sent in zip(rows, times_of(rows, clock), strict=True):
        listed[submission_id(row, row.required("number"))] = row, sent
    absent = listed.keys() - {entry.number for entry in entries}
    entries = entries + [Entry(f"submission {number}", "", number=number, missing=True) for number in sorted(absent)]
    phase_names = {entry.phase: listed[entry.number][0]["phase"] for entry in entries if entry.number in listed}
    described = []
    for entry in entries:
        if entry.number in listed:
            entry = _with_row(entry, *listed[entry.number])
        elif entry.number is not None:
            entry = replace(entry, phase=phase_names.get(entry.phase, ""), unlisted=True)
        described.append(entry)
    return described


def _with_row(entry: Entry, row: ListRow, created: Sent | None) -> Entry:
    sent = entry.sent
    if created:
        created = created.in_zone(UTC)
        is_rerun = sent is not None and created.start > sent.end + LONGEST_UPLOAD
        if not is_rerun:
            sent = created
    entry = replace(entry, team=row.required("account"), sent=sent, phase=row["phase"] or entry.phase)
    status = fold(row["status"])
    if status in ("withdrawn", "baseline"):
        return replace(entry, status=status)
    if status in ("", "finished"):
        return entry
    return entry.excluded(f"its status on Codabench is {row['status']}")


def _failed_downloads(files: Members, present: set[int | None]) -> list[Entry]:
    """The submissions that a failed.txt names, and that no other zip has."""
    missing = {}
    for name, read in files.items():
        text = read().data.decode(errors="replace") if name.endswith("failed.txt") else ""
        for match in re.finditer(r"(?m)^\W*(\d{1,18})(?!\d)(?:_.+?_PhaseId(\d+))?", text):
            if int(match[1]) not in present:
                missing[int(match[1])] = match[2] or ""
    return [Entry(f"submission {n}", "", number=n, phase=phase, missing=True) for n, phase in missing.items()]


def _without_reruns(entries: list[Entry]) -> tuple[list[Entry], dict[int | None, int | None]]:
    """One entry for each upload, and each submission's first id.

    A re-run has the account, stamp, name and bytes of an earlier submission. The upload keeps its first time, and
    counts if any run of it finished.
    """
    by_stamp = defaultdict(list)
    for entry in entries:
        match = DOWNLOADED.fullmatch(entry.file)
        if match and entry.number is not None:
            by_stamp[match["upload"]].append(entry)
    replaced = {}
    first_of: dict[int | None, int | None] = {}
    for alike in by_stamp.values():
        for first, *reruns in _by_content(alike):
            first_of |= {rerun.number: first.number for rerun in reruns}
            if any(not rerun.reason and not rerun.unlisted for rerun in reruns):
                replaced[first] = replace(first, reason="", unlisted=False)
            if status := max(rerun.status for rerun in [first, *reruns]):
                replaced[first] = replace(replaced.get(first, first), status=status)
            for rerun in reruns:
                reason = f"a re-run of submission {first.number}"
                replaced[rerun] = replace(rerun, reason=reason, private=True)
    return [replaced.get(entry, entry) for entry in entries], first_of


def _by_content(entries: list[Entry]) -> Iterable[list[Entry]]:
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
    if missing := [str(entry.number) for entry in counting if entry.missing]:
        cause = f"the download lacks {count(len(missing), 'finished submission')}: {listing(missing, 20)}"
        raise refuse(cause, "Codabench downloads one page at a time. Get the rest, and put all the zips in one folder")
    if unlisted := [str(entry.number) for entry in counting if entry.unlisted]:
        cause = f"the list of submissions lacks {count(len(unlisted), 'downloaded one')}: {listing(unlisted, 20)}"
        raise refuse(cause, "Download the list again. To leave a run out, write withdrawn as its Status")
