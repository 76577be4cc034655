"""Writing task and competition files: a commented first draft, and a plain copy."""

from datetime import date
from textwrap import wrap
from typing import Any

import tomli_w

from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.schema import as_table
from sharedtask.tasks.task import FORMAT_VERSION, Format, SplitSpec, Task

OPENING = "# Drafted from the data by `sharedtask init`. Check each guess, then run `sharedtask check`.\n"
ABOUT = """\
# description = "What the task is. It opens the starting kit and the Codabench page."
# terms = "What participants agree to."
"""
ENDED = """\
# Sites show only the official metric, on the public part, until this is true or --final is given.
ended = false
"""
UNORDERED = "ordered = false  # For mae or qwk, list the labels from the lowest to the highest, and remove this.\n"
RANKING = """\
[ranking]
ties = "competition"  # 1, 2, 2, 4; or "dense" (1, 2, 2, 3); or "ordinal"
run = "best"          # or "last", "chosen", "all"
# max_runs = 5        # for each team

"""
PHASES = """\
# [[phases]]
# name = "Evaluation"
# start = {year}-03-01
# end = {year}-03-31    # A date means the whole of that day.
# timezone = "AoE"    # or "UTC", "Asia/Kolkata", ...
# max_runs_per_day = 5
# feedback = "none"   # Teams see only that a run is valid; or "score". With no private part, "none" is the default.
"""
DRAFT = """\
{identity}{about}
# {about_kind}
{labels}{unordered}
# {about_metric}
{metric}{condition}{ended}
{aliases}{scoring}\
[format]  # The official form of a run. Other separators, orders and file types are still read.
{run_format}
{ranking}\
# Each file's form is written down, so that it is never guessed again. Paths are relative to this file.
# Keep the test file private: `sharedtask export kit` makes what participants get.
{splits}
{phases}"""
COMPETITION = """\
# Its rules hold for every task, unless the task's own file says otherwise.
{identity}{about}
{ended}
{ranking}\
[splits.test]
exclude = "{withdrawn}"  # Items that are not scored, one id a line.

{overall}\
# [teams."A team's name"]
# deadline = {year}-04-02   # An extension.
# extra_runs = 1
# disqualified = true      # Or the reason, which the site then shows.

{phases}"""
OVERALL = """\
[[overall]]  # A board of the mean of some tasks' scores. Repeat it for another.
{keys}\
missing = "unranked"  # A team that skipped one; or "zero".

"""
COMMENT_WIDTH = 110
WITHDRAWN_FILE = "withdrawn.txt"
ABOUT_KINDS_WITH_LABELS = (
    '"binary", "multiclass" or "multilabel". Every label counts in a macro average, unless scored_labels lists some.'
)
ABOUT_METRICS_OF_LABELS = "Or accuracy, f1 (of the positive label), micro_f1, weighted_f1, mcc, roc_auc, ..."
ALIASES = """\
# [aliases]  # Other spellings of a label.
# "other spelling" = "label"

"""


def draft_task(task: Task) -> str:
    """The text of a new task's file. In a competition, it leaves the dates and the ranking to that."""
    splits = {name: _split_table(spec) for name, spec in task.splits.items()}
    shared = _shared_sections()
    if task.competition:
        shared = dict.fromkeys(shared, "")
    return OPENING + DRAFT.format(
        identity=_toml(format_version=FORMAT_VERSION, name=task.name, title=task.name, languages=task.languages),
        condition=_condition(task),
        unordered="" if task.ordered else UNORDERED,
        scoring=_scoring_table(task),
        labels=_toml(kind=task.kind, labels=task.labels, positive=task.positive, scored_labels=task.scored_labels),
        metric=_toml(metric=task.metric),
        run_format=tomli_w.dumps(_format_table(task.format)),
        splits=_toml(splits=splits),
        **shared,
        **_comments(task),
    )


def _scoring_table(task: Task) -> str:
    table = _toml(scoring=as_table(task.scoring))
    return table + "\n" if table else ""


def _shared_sections() -> dict[str, str]:
    """The sections that a competition has for all its tasks."""
    phases = PHASES.format(year=date.today().year + 1)
    return {"about": ABOUT, "ended": "\n" + ENDED, "ranking": RANKING, "phases": phases}


def _condition(task: Task) -> str:
    if task.only_where is None:
        return ""
    keys = ", ".join(_toml(**as_table(task.only_where)).splitlines())
    remark = "# Only these items are scored. Runs cover every item, and kits never say which."
    return f"\n{remark}\nonly_where = {{ {keys} }}\n"


def draft_competition(competition: Competition) -> str:
    """The text of a new competition's file."""
    overall = [OVERALL.format(keys=_toml(name=each.name, tasks=each.tasks)) for each in competition.overall]
    identity = _toml(
        format_version=FORMAT_VERSION, name=competition.name, title=competition.name, tasks=_entries(competition)
    )
    sections = _shared_sections() | {"ended": ENDED}
    year = date.today().year + 1
    return OPENING + COMPETITION.format(
        identity=identity, withdrawn=WITHDRAWN_FILE, overall="".join(overall), year=year, **sections
    )


def _entries(competition: Competition) -> list[str]:
    return [f"{task.name}/{TASK_FILE}" for task in competition.tasks]


def competition_text(competition: Competition) -> str:
    """A competition's file as kits and bundles carry it. Its tasks' files there have all the rules."""
    keys = {"name": competition.name, "title": competition.title, "tasks": _entries(competition)}
    return _toml(format_version=FORMAT_VERSION, **keys, overall=as_table(competition.overall))


def _toml(**keys: Any) -> str:
    """The keys that have a value, as TOML."""
    return tomli_w.dumps({key: value for key, value in keys.items() if value})


def _comments(task: Task) -> dict[str, str]:
    """The comments that depend on what an answer is."""
    kind = kind_of(task)
    if kind.classifies:
        return {"about_kind": ABOUT_KINDS_WITH_LABELS, "about_metric": ABOUT_METRICS_OF_LABELS, "aliases": ALIASES}
    metrics = ", ".join([*kind.metrics, *kind.usual_plugins])
    return {
        "about_kind": f"An answer is {kind.answer}.",
        "about_metric": "\n# ".join(wrap(f"One of {metrics}.", COMMENT_WIDTH)),
        "aliases": "",
    }


def _split_table(spec: SplitSpec) -> dict[str, Any]:
    """A split's keys, with the format of each of its files."""
    table = dict(as_table(spec))
    table["format"] = _format_table(spec.format)
    if spec.gold:
        table["gold_format"] = _format_table(spec.gold_format)
    return table


def _format_table(file_format: Format) -> dict[str, Any]:
    """A format's keys, with the ones that were found out written even where they have their default."""
    table: dict[str, Any] = {"align": file_format.align}
    if file_format.type == "delimited":
        table["header"] = file_format.header
        table["delimiter"] = file_format.delimiter
    table.update(as_table(file_format))
    return table


def task_text(task: Task) -> str:
    """A task's file with no comments, as kits and bundles carry it."""
    return tomli_w.dumps({"format_version": FORMAT_VERSION} | as_table(task))
