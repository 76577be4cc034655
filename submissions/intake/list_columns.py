"""Which key each column of an organiser's list stands for, by its name in the header."""

import re
from collections.abc import Sequence
from itertools import chain

from sharedtask.core.errors import refuse
from sharedtask.reading.names import bare_name, mentions, words_of
from sharedtask.reading.table import Table
from sharedtask.submissions.intake.names import close_match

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
        *("submitted_at", "sent_at", "received_at", "uploaded_at", "created_at"),
        *("submitted_on", "sent_on", "received_on", "uploaded_on", "created_on"),
        *("submission_time", "submission_date", "submission_timestamp"),
        *("submit_time", "submit_date", "submit_timestamp", "upload_time", "upload_date", "upload_timestamp"),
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
KNOWN_NAMES = set(chain(*SPELLINGS.values(), *LOOSE_SPELLINGS.values()))
NAMES_OF_A_TIME = (*SPELLINGS["submitted"], *LOOSE_SPELLINGS["submitted"], "time")


def column_keys(table: Table) -> list[str]:
    """The key of each column, or "" for one that is not used."""
    names = []
    for heading in table.header or ():
        name, _ = _name_and_zone(heading)
        names.append(bare_name(name))
    keys = [""] * len(names)
    for key, spellings in SPELLINGS.items():
        columns = [column for column, name in enumerate(names) if name in spellings]
        if len(columns) > 1:
            cause = f"has two columns that could each be the {key}"
            raise refuse(cause, "Keep one", table.name, code="ambiguous-column")
        _assign_if_clear(keys, key, columns)
    for key, spellings in LOOSE_SPELLINGS.items():
        columns = [column for column, name in enumerate(names) if name in spellings]
        _assign_if_clear(keys, key, columns)
    for key, words in QUESTIONS.items():
        columns = [column for column, name in enumerate(names) if not keys[column] and mentions(name, words)]
        _assign_if_clear(keys, key, columns)
    return keys


def _assign_if_clear(keys: list[str], key: str, columns: list[int]) -> None:
    """Give the key to a column, if that alone fits and no other has the key yet."""
    if len(columns) == 1 and key not in keys:
        keys[columns[0]] = key


def unused_columns(table: Table, keys: Sequence[str]) -> tuple[str, ...]:
    """The names of the columns that have no key. Stop at one that may be meant as a key, since a rule would be lost."""
    unused = []
    for name, key in zip(table.header or (), keys, strict=True):
        if key or not name.strip():
            continue
        if meant := _key_meant_by(name, keys):
            remedy = f"Did you mean {meant!r}? If not, rename it"
            raise refuse(f"has the unknown column {name!r}", remedy, table.name, code="unknown-column")
        unused.append(name)
    return tuple(unused)


def _key_meant_by(name: str, keys: Sequence[str]) -> str | None:
    if meant := close_match(bare_name(name), set(OPTIONAL) - set(keys)):
        return meant
    for word, key in TELLING_WORDS.items():
        if word in words_of(name) and key not in keys:
            return key
    return None


def zone_in_header(table: Table, keys: Sequence[str]) -> str:
    """The time zone in the name of a column that is used, or ""."""
    zones = []
    for heading, key in zip(table.header or (), keys, strict=True):
        if key:
            _, zone = _name_and_zone(heading)
            zones.append(zone)
    return max(zones)  # Any name sorts after "".


def _name_and_zone(heading: str) -> tuple[str, str]:
    """The two halves of a heading such as "Submitted (UTC)". Any other heading is all name."""
    match = ZONE_IN_A_NAME.fullmatch(heading.strip())
    if match and bare_name(match[1]) in NAMES_OF_A_TIME:
        return match[1], match[2]
    return heading, ""
