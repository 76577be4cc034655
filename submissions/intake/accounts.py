"""Codabench's accounts, and the organiser's list of the teams that they are in."""

import re
from dataclasses import replace
from difflib import get_close_matches

from sharedtask.core.errors import refuse
from sharedtask.reading.cells import fold
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.names import team_key


def submission_id(row: ListRow, text: str) -> int:
    if not re.fullmatch(r"\d{1,18}", fold(text)):
        raise row.fault("a submission id is not a whole number", "Give Codabench's Submission ID", "number")
    return int(fold(text))


def in_teams(
    entries: list[Entry], rows: list[ListRow], first_of: dict[int | None, int | None]
) -> tuple[list[Entry], list[str]]:
    """The entries under their teams' names, and the accounts in no team. `first_of` has each re-run's first id."""
    rows = [replace(row, cells={**row.cells, "account": each}) for row in rows for each in _accounts(row)]
    strangers = _strangers(entries, rows)
    return _with_teams(entries, rows, first_of), strangers


def _accounts(row: ListRow) -> list[str]:
    return re.findall(r"[^\s,;]+", row.required("account"))


def _strangers(entries: list[Entry], rows: list[ListRow]) -> list[str]:
    accounts = {team_key(row.required("account")) for row in rows}
    strangers = sorted({entry.team for entry in entries if entry.team and team_key(entry.team) not in accounts})
    teams = {team_key(row.required("team")) for row in rows}
    if clashes := [account for account in strangers if team_key(account) in teams]:
        cause = f"the account {clashes[0]} is in no team, but a team has its name"
        raise refuse(cause, "Add it to the list", rows[0].file)
    present = {team_key(entry.team) for entry in entries}
    for row in rows:
        account = team_key(row["account"])
        close = get_close_matches(account, list(map(team_key, strangers)), n=1, cutoff=0.8)
        if close and account not in present:
            remedy = f"Did you mean {close[0]!r}? If not, give that account a row of its own"
            raise row.fault("this account sent nothing", remedy, "account")
    return strangers


def _with_teams(entries: list[Entry], rows: list[ListRow], first_of: dict[int | None, int | None]) -> list[Entry]:
    """An account that the list omits is a team of its own. A status holds for the whole team."""
    teams: dict[str, str] = {}
    statuses = {}
    for row in rows:
        team = teams.setdefault(team_key(row["account"]), row["team"])
        if team_key(team) != team_key(row["team"]):
            raise row.fault("the account is in two teams", "Keep one row", "account")
        if row.status():
            statuses[team_key(team)] = row.status()
    entries = [replace(entry, team=teams.get(team_key(entry.team), entry.team)) for entry in entries]
    owners = {entry.number: team_key(entry.team) for entry in entries}
    chosen = set()
    for row in rows:
        for text in re.findall(r"[^\s,;]+", row["chosen"]):
            number = submission_id(row, text)
            if owners.get(number) != team_key(row["team"]):
                raise row.fault("the team has no submission with this id", "Give its Submission ID", "chosen")
            chosen.add(first_of.get(number, number))
    return [
        replace(entry, status=statuses.get(team_key(entry.team), entry.status), chosen=entry.number in chosen)
        for entry in entries
    ]
