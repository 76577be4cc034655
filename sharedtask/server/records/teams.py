"""Accounts and teams, and what members and organisers do to them."""

import unicodedata
from datetime import datetime

from django.db import IntegrityError
from django.db.models import F

from sharedtask.core.document import FORMULA_MARKS, printable
from sharedtask.core.errors import count, refuse
from sharedtask.server.records.models import LONGEST_NAME, Account, Link, Team
from sharedtask.server.records.secrets import spend, spend_links
from sharedtask.server.records.writing import locked_team, log, writing
from sharedtask.server.rules.edition import Edition
from sharedtask.submissions.intake.exceptions import NO_EXCEPTION
from sharedtask.submissions.intake.names import team_key

Status = Team.Status


def tidy_name(typed: str) -> str:
    """A team's or a person's name, as it will read the same on a page and in a manifest."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not team_key(name) or len(name) > LONGEST_NAME:
        raise refuse(f"a name has 1 to {LONGEST_NAME} characters", code="bad-name")
    if printable(name) != name or name.startswith(FORMULA_MARKS):
        raise refuse("a name cannot have control characters, or start with =, +, - or @", code="bad-name")
    return name


def new_account(typed: str, password: str) -> Account:
    """An account that is yet to be saved. Hashing is slow, so this is done outside a transaction."""
    name = tidy_name(typed)
    account = Account(name=name, key=team_key(name))
    account.set_password(password)
    return account


def save_named(record: Account | Team) -> None:
    """Refuse a name that differs from another's only in case or spacing."""
    try:
        with writing():
            record.save()
    except IntegrityError as error:
        raise refuse("that name is taken", "Choose another", code="name-taken") from error


def new_team(typed: str, **fields: object) -> Team:
    name = tidy_name(typed)
    team = Team(name=name, key=team_key(name), **fields)
    save_named(team)
    return team


def found_team(account: Account, typed: str, *, accepted_terms: bool) -> None:
    """A pending team with this one member. One that was left before it was approved gives its name up."""
    with writing():
        abandoned = Team.objects.filter(key=team_key(typed), status=Status.PENDING, members=None).first()
        team = abandoned or new_team(typed)
        join(account, team)
        Team.objects.filter(pk=team.pk).update(accepted_terms=accepted_terms, description="")


def rename(by: Account, number: int, typed: str, edition: Edition) -> None:
    with writing():
        team = locked_team(number)
        old_name = team.name
        team.name = tidy_name(typed)
        team.key = team_key(team.name)
        _check_exceptions_follow(edition, old_name, team.name)
        save_named(team)
        log(by, f"renamed the team {old_name} to {team.name}")


def add_approved(by: object, typed: str, *, is_baseline: bool = False) -> Team:
    """A team of the organiser's making, who answers for its having accepted the terms."""
    with writing():
        team = new_team(typed, status=Status.APPROVED, accepted_terms=True, is_baseline=is_baseline)
        log(by, f"added the {'baseline' if is_baseline else 'team'} {team.name}")
    return team


def set_password(account: Account, password: str, link: Link | None = None) -> None:
    """This ends the account's sessions, and any link that would reset it. `link` is the one that was followed."""
    account.set_password(password)
    with writing():
        if link:
            spend(link)
        account.save(update_fields=["password"])
        spend_links(account=account)


def add_organiser(account: Account, link: Link) -> None:
    """Save a new account as an organiser's, if the link has not been used."""
    account.is_organiser = True
    with writing():
        spend(link)
        save_named(account)
        log(account, "became an organiser")


def dismiss(by: Account, account: Account) -> None:
    """Links that the organiser may have made, and so could use, end too."""
    with writing():
        organisers = Account.objects.select_for_update().filter(is_organiser=True).order_by("pk")
        if by == account or by not in organisers:
            raise refuse("only another organiser can do that", code="last-organiser")
        Account.objects.filter(pk=account.pk).update(is_organiser=False, epoch=F("epoch") + 1)
        Link.objects.exclude(purpose=Link.Purpose.INVITATION).update(spent=True)
        log(by, f"removed the organiser {account.name}")


def join(account: Account, team: Team) -> None:
    """Organisers see the gold's scores, so they are in no team."""
    with writing():
        team = locked_team(team.pk)
        if team.status not in (Status.PENDING, Status.APPROVED):
            raise refuse("this team takes no members", code="team-closed")
        if not Account.objects.filter(pk=account.pk, team=None, is_organiser=False).update(team=team):
            raise refuse("this account is in a team already, or is an organiser's", code="in-a-team")


def part(account: Account) -> None:
    """Take an account out of its team, with the tokens that it made and the invitation that it may know."""
    assert account.team_id is not None
    with writing():
        spend_links(team=locked_team(account.team_id))
        account.tokens.update(revoked=True)
        Account.objects.filter(pk=account.pk).update(team=None)


def set_status(by: Account, number: int, status: Status) -> None:
    """Approve or ban. A ban ends the members' sessions, and takes the team's runs off every board."""
    with writing():
        team = _unless_merged(locked_team(number))
        team.status = status
        team.save(update_fields=["status"])
        if status == Status.BANNED:
            team.members.update(epoch=F("epoch") + 1)
            spend_links(team=team)
        log(by, f"{status} the team {team.name}")


def _unless_merged(team: Team) -> Team:
    if team.status == Status.MERGED:
        raise refuse(f"{team.name} has been merged into another team", code="team-closed")
    return team


def merge(by: Account, source_number: int, target_number: int, edition: Edition) -> None:
    """The target gets the members, tokens and runs, and so has the used quota of both."""
    with writing():
        teams = {number: _unless_merged(locked_team(number)) for number in sorted([source_number, target_number])}
        source = teams[source_number]
        target = teams[target_number]
        if source.status != Status.APPROVED and source.uploads.exists():
            raise refuse(f"{source.name} is banned, and merging would bring its runs back", code="team-closed")
        if target.status != Status.APPROVED:
            raise refuse(f"{target.name} is not approved, so the runs would leave the board", code="team-closed")
        _check_exceptions_follow(edition, source.name, target.name)
        target.grants = source.grants | target.grants
        target.description = target.description or source.description
        target.save(update_fields=["grants", "description"])
        _keep_one_choice(edition, source, target)
        runs = source.uploads.update(team=target)
        source.members.update(team=target)
        source.tokens.update(team=target)
        spend_links(team=source)
        source.status = Status.MERGED
        source.save(update_fields=["status"])
        log(by, f"merged {source.name}, with {count(runs, 'run')}, into {target.name}")


def _keep_one_choice(edition: Edition, source: Team, target: Team) -> None:
    """On each stage, the target's own stands, unless that run is withdrawn."""
    chosen = [*target.uploads.filter(chosen=True), *source.uploads.filter(chosen=True)]
    settled = set()
    for upload in sorted(chosen, key=lambda upload: upload.withdrawn):
        stage = edition.stage_of(upload.task, upload.phase)
        if stage in settled:
            upload.chosen = False
            upload.save(update_fields=["chosen"])
        settled.add(stage)


def _check_exceptions_follow(edition: Edition, old_name: str, new_name: str) -> None:
    """The task's files know a team by its name, so another name would shed a disqualification or an extension."""
    for stage in edition.every_stage:
        rules = stage.rules.exceptions(old_name)
        if rules not in (NO_EXCEPTION, stage.rules.exceptions(new_name)):
            cause = f"the task's files have rules for {old_name} under [teams], which {new_name} would not have"
            raise refuse(cause, "Give that name the same rules there first", code="team-has-exceptions")


def grant(by: Account, number: int, phase: str, runs: int, until: datetime | None) -> None:
    """Set what the team has beyond the rules in a phase, on each task."""
    with writing():
        team = locked_team(number)
        team.grants[phase.casefold()] = {"runs": runs, "until": until.isoformat() if until else None}
        team.save(update_fields=["grants"])
        text = f"granted {team.name} {count(runs, 'extra run')}"
        if until:
            text += f" and time until {until:%Y-%m-%d %H:%M %Z}"
        if phase:
            text += f" in {phase}"
        log(by, text)
