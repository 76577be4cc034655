"""Codabench's accounts, and the organiser's list of the teams that they are in."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sharedtask.core.errors import refuse
from sharedtask.reading.cells import fold
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.names import close_match, team_key

FirstIds = Mapping[int | None, int | None]
"""For the id of each re-run, the id of its upload's first submission."""


def submission_id(row: ListRow, text: str) -> int:
    """The id in `text`, which is a cell of the row or a piece of one."""
    digits = fold(text)
    if not re.fullmatch(r"\d{1,18}", digits):
        cause = "a submission id is not a whole number"
        raise row.fault(cause, "Give Codabench's Submission ID", "number", code="unreadable-submission-id")
    return int(digits)


def in_teams(entries: list[Entry], rows: list[ListRow], first_ids: FirstIds) -> tuple[list[Entry], list[str]]:
    """The entries under their teams' names, and the accounts in no team, each of which is a team of its own."""
    rows = _row_for_each_account(rows)
    teamless = _teamless_accounts(entries, rows)
    _refuse_an_account_named_as_a_team(teamless, rows)
    _refuse_a_mistyped_account(teamless, entries, rows)
    teams, statuses = _teams_and_statuses(rows)
    renamed = [replace(entry, team=teams.get(team_key(entry.team), entry.team)) for entry in entries]
    chosen = _chosen_ids(renamed, rows, first_ids)
    marked = []
    for entry in renamed:
        status = statuses.get(team_key(entry.team), entry.status)
        marked.append(replace(entry, status=status, chosen=entry.number in chosen))
    return marked, teamless


def _values_in(cell: str) -> list[str]:
    return re.findall(r"[^\s,;]+", cell)


def _row_for_each_account(rows: list[ListRow]) -> list[ListRow]:
    """One cell may name all of a team's accounts."""
    single = []
    for row in rows:
        for account in _values_in(row.required("account")):
            single.append(replace(row, cells={**row.cells, "account": account}))
    return single


def _teamless_accounts(entries: list[Entry], rows: list[ListRow]) -> list[str]:
    listed = {team_key(row.required("account")) for row in rows}
    senders = {entry.team for entry in entries if entry.team}
    return sorted(account for account in senders if team_key(account) not in listed)


def _refuse_an_account_named_as_a_team(teamless: list[str], rows: list[ListRow]) -> None:
    teams = {team_key(row.required("team")) for row in rows}
    for account in teamless:
        if team_key(account) in teams:
            cause = f"the account {account} is in no team, but a team has its name"
            raise refuse(cause, "Add it to the list", rows[0].file, code="account-named-as-team")


def _refuse_a_mistyped_account(teamless: list[str], entries: list[Entry], rows: list[ListRow]) -> None:
    """Stop at a listed account that sent nothing, if an unlisted one with nearly its name sent something."""
    senders = {team_key(entry.team) for entry in entries}
    unlisted = [team_key(account) for account in teamless]
    for row in rows:
        account = team_key(row["account"])
        if account in senders:
            continue
        meant = close_match(account, unlisted)
        if meant is not None:
            remedy = f"Did you mean {meant!r}? If not, give that account a row of its own"
            raise row.fault("this account sent nothing", remedy, "account", code="mistyped-account")


def _teams_and_statuses(rows: list[ListRow]) -> tuple[dict[str, str], dict[str, str]]:
    """The team of each account, and the status of each team that has one, both by `team_key`."""
    teams: dict[str, str] = {}
    statuses = {}
    for row in rows:
        team = teams.setdefault(team_key(row["account"]), row["team"])
        if team_key(team) != team_key(row["team"]):
            raise row.fault("the account is in two teams", "Keep one row", "account", code="account-in-two-teams")
        if status := row.status():
            statuses[team_key(team)] = status
    return teams, statuses


def _chosen_ids(entries: list[Entry], rows: list[ListRow], first_ids: FirstIds) -> set[int | None]:
    """The submissions that the teams chose. To choose a re-run is to choose its upload."""
    owners = {entry.number: team_key(entry.team) for entry in entries}
    chosen = set()
    for row in rows:
        for text in _values_in(row["chosen"]):
            number = submission_id(row, text)
            if owners.get(number) != team_key(row["team"]):
                cause = "the team has no submission with this id"
                raise row.fault(cause, "Give its Submission ID", "chosen", code="unknown-submission")
            chosen.add(first_ids.get(number, number))
    return chosen
