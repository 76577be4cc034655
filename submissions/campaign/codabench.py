"""Codabench's download: a zip of zips, and the list of submissions."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from sharedtask.submissions.campaign.entries import Campaign, Entry
from sharedtask.submissions.campaign.lists import Line, one_spelling, read_list
from sharedtask.tasks.errors import listing, refuse
from sharedtask.tasks.reading.archives import Members
from sharedtask.tasks.reading.cells import fold
from sharedtask.tasks.reading.reader import Source

BULK_NAME = re.compile(r"bulk_submissions.*\.zip")
# The stamp has minutes and seconds but no hour, so only its date is of use. An account may hold underscores.
DOWNLOADED = re.compile(
    r"(?:.*/)?(?P<number>\d{1,18})_(?P<account>[^/]+?)_PhaseId(?P<phase>\d+)_(?P<day>\d{4}-\d\d-\d\d)[_:]\d\d-\d\d_.*"
)


def is_submissions_list(name: str, files: Members) -> bool:
    return name.casefold().endswith(".csv") and b"submission id" in files[name]().data[:300].lower()


def codabench_campaign(files: Members, lines: list[Line] | None, teams: Source) -> Campaign:
    entries = [_entry(name, files) for name in files]
    if lines is not None:
        listed = {_number(line, line.required("number")): line for line in lines}
        entries = [entry if entry.reason else _described(entry, listed.get(entry.number or 0)) for entry in entries]
        for number in sorted(listed.keys() - {entry.number for entry in entries}):
            absent = _described(Entry(f"submission {number}", "", number=number), listed[number])
            entries.append(replace(absent, reason=absent.reason or "listed by Codabench, but not in the download"))
    return (
        Campaign(entries)
        if teams is None
        else _with_teams(entries, read_list(teams, "list of teams", ("account", "team")))
    )


def _number(line: Line, text: str) -> int:
    if not re.fullmatch(r"\d{1,18}", fold(text)):
        raise line.fault("a submission id is not a whole number", "Give Codabench's Submission ID", "number")
    return int(fold(text))


def _entry(name: str, files: Members) -> Entry:
    try:
        match = DOWNLOADED.fullmatch(name)
        day = match and datetime.fromisoformat(match["day"]).replace(tzinfo=UTC)
    except ValueError:
        day = None
    if not match or not day:
        failed = name.endswith("failed.txt")
        return Entry(
            name, "", reason="Codabench's list of downloads that failed" if failed else "not a Codabench submission"
        )
    number = int(match["number"])
    return Entry(name, match["account"], files[name], submitted=day, day_only=True, number=number, phase=match["phase"])


def _described(entry: Entry, line: Line | None) -> Entry:
    if line is None:
        return replace(entry, reason="not in the list of submissions")
    finished = fold(line["status"]) in ("", "finished")
    return replace(
        entry,
        team=line.required("account"),
        submitted=line.submitted() or entry.submitted,
        day_only=not line["submitted"],
        phase=line["phase"] or entry.phase,
        reason="" if finished else f"its status on Codabench is {line['status']}",
    )


def _with_teams(entries: list[Entry], lines: list[Line]) -> Campaign:
    """An account that the list omits is a team of its own. `chosen` holds submission ids."""
    spelling, accounts = one_spelling(line.required("team") for line in lines), dict[str, Line]()
    for line in lines:
        if spelling[accounts.setdefault(line.required("account").casefold(), line)["team"]] != spelling[line["team"]]:
            raise line.fault("the account is in two teams", "Keep one row", "account")
    chosen = {
        (spelling[line["team"]], _number(line, n)) for line in lines for n in re.findall(r"[^\s,;]+", line["chosen"])
    }
    mapped = []
    for entry in entries:
        known = accounts.get(entry.team.casefold())
        team, status = (spelling[known["team"]], known.status()) if known else (entry.team, "")
        mapped.append(replace(entry, team=team, status=status, chosen=(team, entry.number) in chosen))
    strangers = sorted({entry.team for entry in entries if entry.team and entry.team.casefold() not in accounts})
    if clashes := sorted(set(strangers) & set(spelling.values())):
        raise refuse(
            f"the account {clashes[0]} is in no team, but a team has its name", "Add it to the list", lines[0].file
        )
    return Campaign(
        mapped, [f"accounts that are in no team count as their own: {listing(strangers)}"] * bool(strangers)
    )
