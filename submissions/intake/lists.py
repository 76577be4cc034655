"""Reading the organiser's own lists: a manifest, Codabench's submissions, or accounts and their teams."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.reading.cells import fold, is_comment
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import bare_name, mentions, words_of
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.table import Table
from sharedtask.tasks.data.texts import depends_on_code_page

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
    "map": ("map", "mapping", "label_map"),
    "label_column": ("label_column",),
    "id_column": ("id_column",),
    "align": ("align",),
    "timezone": ("timezone", "time_zone", "tz"),
    "withdrawn": ("withdrawn", "is_withdrawn"),
    "baseline": ("baseline", "is_baseline"),
}
LOOSE_SPELLINGS = {
    "file": ("run", "submission", "attachment", "file_path", "submission_file"),
    "account": ("codabench_username", "codabench_account", "codabench_user", "accounts", "usernames", "user_name"),
    "team": ("teamname", "participant", "name_of_team", "name_of_the_team"),
    "submitted": (
        *("timestamp", "time_stamp", "datetime", "date_time", "date", "when", "completion_time"),
        *(verb + end for verb in ("submitted", "sent", "received", "uploaded", "created") for end in ("_at", "_on")),
        *(f"{noun}_{end}" for noun in ("submission", "submit", "upload") for end in ("time", "date", "timestamp")),
        *("sent", "received", "uploaded", "created", "time_submitted", "date_submitted"),
        *("marca_temporal", "zeitstempel", "horodateur", "horodatage", "carimbo_de_data_hora"),
    ),
    "time": ("time",),
    "status": ("state",),
    "chosen": ("selected", "primary", "final", "final_run"),
    "task": ("track", "sub_task"),
    "withdrawn": ("disqualified", "excluded", "exclude"),
}
"""These count only for a key that has no column by its own name, and only if a single column fits."""
QUESTIONS = {"file": "upload", "team": "team name"}
"""The words by which a form's question is known, as in "Upload your file"."""
TELLING_WORDS = {"status": "status", "withdrawn": "status", "disqualified": "status", "official": "chosen"}
"""An unknown column with one of these words in its name may be meant as that key."""
ZONE_IN_A_NAME = re.compile(r"(.+?)[ _(\[]+((?:UTC|GMT)(?:[+-][\d:]+)?|AoE|utc|[A-Z]{1,3}T|\w+/\w+)[)\]]?")
OPTIONAL = ("status", "submitted", "chosen", "task", "phase", "map", "withdrawn", "baseline")
STATUSES = {"": "", "ranked": "", "baseline": "baseline", "withdrawn": "withdrawn"}
ANSWERS = {
    **dict.fromkeys(["", "0", "no", "n", "false"], False),
    **dict.fromkeys(["1", "yes", "y", "true", "x"], True),
}


@dataclass(frozen=True)
class ListRow:
    """One row of a list. Its readers blame the list and the line. `unused` names the list's other columns."""

    file: str
    number: int
    cells: Mapping[str, str]
    unused: tuple[str, ...] = ()

    def __getitem__(self, key: str) -> str:
        cell = self.cells.get(key, "")
        if cell == "NA" and key not in ("file", "team", "account"):  # How R writes a blank.
            return ""
        return cell

    def fault(self, cause: str, remedy: str, key: str) -> SharedTaskError:
        examples = [self[key]] if self[key] else []
        return SharedTaskError(Problem(cause, remedy, self.file, [self.number], examples))

    def required(self, key: str) -> str:
        if not self[key]:
            raise self.fault(f"the {key} is blank", "Fill it in", key)
        return self[key]

    def status(self) -> str:
        status = fold(self["status"])
        if status not in STATUSES:
            raise self.fault("unknown status", suggest(status, ["baseline", "withdrawn"]), "status")
        for each in ("withdrawn", "baseline"):
            if status == each or self.says_yes(each):
                return each
        return ""

    def says_yes(self, key: str) -> bool:
        answer = fold(self[key])
        if answer not in ANSWERS:
            raise self.fault(f"{key} is neither yes nor no", "Write yes, or leave it blank", key)
        return ANSWERS[answer]


def read_list(source: Source, what: str, *forms: Sequence[str]) -> list[ListRow]:
    """The rows of a list that has all the columns of one of `forms`."""
    known = {spelling for table in (SPELLINGS, LOOSE_SPELLINGS) for each in table.values() for spelling in each}
    table = read_table(source, Hints(names=known), what)
    keys = _keys(table)
    if not any(set(form) <= set(keys) for form in forms):
        raise refuse(f"is not a {what}", f"It needs a header with the columns {','.join(forms[0])}", table.name)
    unused = tuple(name for name, key in zip(table.header or (), keys, strict=True) if name.strip() and not key)
    for name in unused:
        meant = get_close_matches(bare_name(name), set(OPTIONAL) - set(keys), n=1, cutoff=0.8)
        meant += [key for word, key in TELLING_WORDS.items() if word in words_of(name) and key not in keys]
        if meant:
            remedy = f"Did you mean {meant[0]!r}? If not, rename it"
            raise refuse(f"has the unknown column {name!r}", remedy, table.name)
    used = [column for column, key in zip(table.columns, keys, strict=True) if key]
    if table.origin.encoding_guessed and any(map(depends_on_code_page, used)):
        cause = "is not UTF-8, and its encoding decides how its names read: as Western, Arabic or other letters"
        raise refuse(cause, "Save it as CSV in UTF-8, or as xlsx", table.name)
    rows = [[unicodedata.normalize("NFC", cell).strip() for cell in row] for row in zip(*table.columns, strict=True)]
    zones = [_without_zone(name)[1] for name, key in zip(table.header or (), keys, strict=True) if key]
    defaults = {"timezone": max(zones)}
    lines = [
        ListRow(table.name, number, _with_one_time(defaults | dict(zip(keys, row, strict=True))), unused)
        for number, row in zip(table.lines.tolist(), rows, strict=True)
        if any(row) and not _is_remark(row)
    ]
    if overlong := [line.number for line in lines if line.number in table.overlong]:
        raise SharedTaskError(Problem("more fields than the header has", "Quote the field", table.name, overlong))
    if not lines:
        raise refuse("has a header but no rows", file=table.name)
    return lines


def _keys(table: Table) -> list[str]:
    """The key of each column, or "" for one that is not used."""
    names = [bare_name(_without_zone(name)[0]) for name in table.header or ()]
    keys = [""] * len(names)
    for key, spellings in SPELLINGS.items():
        columns = [column for column, name in enumerate(names) if name in spellings]
        if len(columns) > 1:
            raise refuse(f"has two columns that could each be the {key}", "Keep one", table.name)
        if columns:
            keys[columns[0]] = key
    for key, spellings in LOOSE_SPELLINGS.items():
        columns = [column for column, name in enumerate(names) if name in spellings]
        if len(columns) == 1 and key not in keys:
            keys[columns[0]] = key
    for key, words in QUESTIONS.items():
        columns = [column for column, name in enumerate(names) if not keys[column] and mentions(name, words)]
        if len(columns) == 1 and key not in keys:
            keys[columns[0]] = key
    return keys


def _without_zone(name: str) -> tuple[str, str]:
    """A name such as "Submitted (UTC)", and its zone."""
    match = ZONE_IN_A_NAME.fullmatch(name.strip())
    if match and bare_name(match[1]) in (*SPELLINGS["submitted"], *LOOSE_SPELLINGS["submitted"], "time"):
        return match[1], match[2]
    return name, ""


def _is_remark(row: list[str]) -> bool:
    """A file may be called #1.csv."""
    return is_comment(row[0]) and (row[0].startswith("# ") or not any(row[1:]))


def _with_one_time(cells: dict[str, str]) -> dict[str, str]:
    """A column called time holds the whole time, or the hour of the day in another column."""
    day, hour = cells.get("submitted"), cells.get("time", "")
    if day is None and "time" in cells:
        return cells | {"submitted": hour}
    if day and ":" in hour and ":" not in day.removesuffix(" 00:00:00"):
        return cells | {"submitted": f"{day.removesuffix(' 00:00:00')} {hour}"}
    return cells
