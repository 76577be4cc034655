"""Reading the organiser's own lists: a manifest, Codabench's submissions, or accounts and their teams."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches

from sharedtask.tasks.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.tasks.reading.cells import fold, is_comment
from sharedtask.tasks.reading.hints import Hints
from sharedtask.tasks.reading.names import plain
from sharedtask.tasks.reading.reader import Source, read_table
from sharedtask.tasks.texts import depends_on_code_page

SPELLINGS = {
    "file": ("file", "file_name", "filename", "path", "run_file"),
    "team": ("team", "team_name"),
    "account": ("account", "owner", "user", "username"),
    "number": ("submission_id",),
    "submitted": ("submitted", "created_when"),
    "status": ("status",),
    "phase": ("phase",),
    "chosen": ("chosen",),
    "task": ("task", "subtask"),
}
OPTIONAL = ("status", "submitted", "chosen", "task", "phase")
STATUSES = {"": "", "ranked": "", "baseline": "baseline", "withdrawn": "withdrawn"}
ANSWERS = {"": False, "0": False, "no": False, "false": False, "1": True, "yes": True, "true": True, "x": True}


@dataclass(frozen=True)
class Line:
    """One row of a list. Its readers blame the list and the line."""

    file: str
    number: int
    cells: Mapping[str, str]

    def __getitem__(self, key: str) -> str:
        cell = self.cells.get(key, "")
        return "" if cell == "NA" and key in OPTIONAL else cell  # How R writes a blank.

    def fault(self, cause: str, mend: str, key: str) -> SharedTaskError:
        return SharedTaskError(Problem(cause, mend, self.file, [self.number], [self[key]] * bool(self[key])))

    def required(self, key: str) -> str:
        if not self[key]:
            raise self.fault(f"the {key} is blank", "Fill it in", key)
        return self[key]

    def status(self) -> str:
        if (status := fold(self["status"])) not in STATUSES:
            raise self.fault("unknown status", suggest(status, ["baseline", "withdrawn"]), "status")
        return STATUSES[status]

    def chosen(self) -> bool:
        if (answer := fold(self["chosen"])) not in ANSWERS:
            raise self.fault("chosen is neither yes nor no", "Write yes, or leave it blank", "chosen")
        return ANSWERS[answer]

    def submitted(self) -> datetime | None:
        """A time without an offset is in UTC."""
        try:
            moment = (
                datetime.fromisoformat(self["submitted"].removesuffix("UTC").strip()) if self["submitted"] else None
            )
        except ValueError as error:
            raise self.fault(
                "the time is not in ISO form", "Write it like 2027-01-31 23:59+05:30", "submitted"
            ) from error
        return moment and moment.replace(tzinfo=moment.tzinfo or UTC)


def read_list(source: Source, what: str, *forms: Sequence[str]) -> list[Line]:
    """The rows of a list that has all the columns of one of `forms`."""
    key_of = {spelling: key for key, spellings in SPELLINGS.items() for spelling in spellings}
    table = read_table(source, Hints(names=key_of), what)
    keys = [key_of.get(plain(name), "") for name in table.header or ()]
    if not any(set(form) <= set(keys) for form in forms):
        raise refuse(f"is not a {what}", f"It needs a header with the columns {','.join(forms[0])}", table.name)
    for name, key in zip(table.header or (), keys, strict=True):
        if not key and (meant := get_close_matches(plain(name), set(OPTIONAL) - set(keys), n=1, cutoff=0.8)):
            raise refuse(
                f"has the unknown column {name!r}", f"Did you mean {meant[0]!r}? If not, rename it", table.name
            )
    if repeated := sorted({key for key in keys if key and keys.count(key) > 1}):
        raise refuse(f"has two columns that could each be the {repeated[0]}", "Keep one", table.name)
    used = [column for column, key in zip(table.columns, keys, strict=True) if key]
    if table.origin.encoding_guessed and any(map(depends_on_code_page, used)):
        cause = "is not UTF-8, and its encoding decides how its names read: as Western, Arabic or other letters"
        raise refuse(cause, "Save it as CSV in UTF-8, or as xlsx", table.name)
    rows = [[unicodedata.normalize("NFC", cell).strip() for cell in row] for row in zip(*table.columns, strict=True)]
    lines = [
        Line(table.name, number, dict(zip(keys, row, strict=True)))
        for number, row in zip(table.lines.tolist(), rows, strict=True)
        if any(row) and not (is_comment(row[0]) and (row[0].startswith("# ") or not any(row[1:])))
    ]
    if overlong := [line.number for line in lines if line.number in table.overlong]:
        raise SharedTaskError(Problem("more fields than the header has", "Quote the field", table.name, overlong))
    return lines


def one_spelling(teams: Iterable[str]) -> dict[str, str]:
    """Each typed team name's standard spelling: names that differ only in case or spacing are one team."""
    first: dict[str, str] = {}
    return {team: first.setdefault(" ".join(team.casefold().split()), team) for team in sorted(set(teams))}
