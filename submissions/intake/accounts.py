"""Codabench's accounts, and the organiser's list of the teams that they are in."""

import re
from dataclasses import replace
from difflib import get_close_matches

from sharedtask.core.errors import refuse
from sharedtask.reading.cells import fold
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.names import team_key


def submission_id(line: ListRow, text: str) -> int:
    if not re.fullmatch(r"\d{1,18}", fold(text)):
        raise line.fault("a submission id is not a whole number", "Give Codabench's Submission ID", "number")
    return int(fold(text))


def in_teams(
    entries: list[Entry], lines: list[ListRow], first_of: dict[int | None, int | None]
) -> tuple[list[Entry], list[str]]:
    """The entries under their teams' names, and the accounts in no team. `first_of` has each re-run's first id."""
    lines = [replace(line, cells={**line.cells, "account": each}) for line in lines for each in _accounts(line)]
    strangers = _strangers(entries, lines)
    return _with_teams(entries, lines, first_of), strangers


def _accounts(line: ListRow) -> list[str]:
    return re.findall(r"[^\s,;]+", line.required("account"))


def _strangers(entries: list[Entry], lines: list[ListRow]) -> list[str]:
    accounts = {team_key(line.required("account")) for line in lines}
    strangers = sorted({entry.team for entry in entries if entry.team and team_key(entry.team) not in accounts})
    teams = {team_key(line.required("team")) for line in lines}
    if clashes := [account for account in strangers if team_key(account) in teams]:
        cause = f"the account {clashes[0]} is in no team, but a team has its name"
        raise refuse(cause, "Add it to the list", lines[0].file)
    present = {team_key(entry.team) for entry in entries}
    for line in lines:
        account = team_key(line["account"])
        close = get_close_matches(account, list(map(team_key, strangers)), n=1, cutoff=0.8)
        if close and account not in present:
            remedy = f"Did you mean {close[0]!r}? If not, give that account a row of its own"
            raise line.fault("this account sent nothing", remedy, "account")
    return strangers


def _with_teams(entries: list[Entry], lines: list[ListRow], first_of: dict[int | None, int | None]) -> list[Entry]:
    """An account that the list omits is a team of its own. A status holds for the whole team."""
    teams: dict[str, str] = {}
    statuses = {}
    for line in lines:
        team = teams.setdefault(team_key(line["account"]), line["team"])
        if team_key(team) != team_key(line["team"]):
            raise line.fault("the account is in two teams", "Keep one row", "account")
        if line.status():
            statuses[team_key(team)] = line.status()
    entries = [replace(entry, team=teams.get(team_key(entry.team), entry.team)) for entry in entries]
    owners = {entry.number: team_key(entry.team) for entry in entries}
    chosen = set()
    for line in lines:
        for text in re.findall(r"[^\s,;]+", line["chosen"]):
            number = submission_id(line, text)
            if owners.get(number) != team_key(line["team"]):
                raise line.fault("the team has no submission with this id", "Give its Submission ID", "chosen")
            chosen.add(first_of.get(number, number))
    return [
        replace(entry, status=statuses.get(team_key(entry.team), entry.status), chosen=entry.number in chosen)
        for entry in entries
    ]
