"""Describing a task to the people who take part in it."""

import json
from collections.abc import Mapping
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sharedtask.core.document import Sheet, Summary, Verbatim
from sharedtask.core.errors import count, listing
from sharedtask.evaluator.reports.methods import MISSING_RULES, RUN_RULES, TIE_RULES
from sharedtask.reading.dialect import DELIMITERS
from sharedtask.submissions.official import FILE_TYPES, for_split, official_bytes
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.data.sample import sample_split
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.phases import closes, opens
from sharedtask.tasks.schema import as_table
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

SAMPLE_ROWS = 3
MOST_SAMPLE_LINES = 16
BRANCHES_SHOWN = 8


class Rule(NamedTuple):
    """A rule's key in the task file, its name, and its value in words."""

    key: str
    name: str
    value: str


def rules(task: Task) -> list[Rule]:
    """The rules that this task has a value for."""
    every_rule = [*_scoring_rules(task), *_format_rules(task), *_ranking_rules(task)]
    return [rule for rule in every_rule if rule.value]


def _scoring_rules(task: Task) -> list[Rule]:
    kind = kind_of(task)
    secondary = [kind.plain_metric(name).title for name in kind.metric_names[1:]]
    return [
        Rule("kind", "kind", kind.description),
        Rule("labels", "labels", ", ".join(task.labels)),
        Rule("aliases", "also read", _one_as_another(task.aliases)),
        Rule("hierarchy", "hierarchy", _hierarchy(task)),
        Rule("metric", "official metric", kind.metric_rule),
        Rule("mean_over", "averaged over", task.mean_over),
        Rule("only_where", "scored items", _scored_items(task)),
        Rule("secondary", "other metrics", ", ".join(secondary)),
    ]


def _hierarchy(task: Task) -> str:
    branches = (f"{parent} over {listing(children)}" for parent, children in task.hierarchy.items() if children)
    return "; ".join(islice(branches, BRANCHES_SHOWN)) + ("; ..." if len(task.hierarchy) > BRANCHES_SHOWN else "")


def _scored_items(task: Task) -> str:
    rule = task.only_where
    if rule is None:
        return ""
    return f"those whose gold label in {rule.task} is {rule.label}. A run has an answer for every item"


def _format_rules(task: Task) -> list[Rule]:
    form = task.format
    columns = ", ".join(form.columns)
    consequence = "count as misses" if form.invalid == "miss" else "make a run invalid"
    return [
        Rule("format.columns", "columns", f"{columns} (UTF-8, {_file_type(form)})"),
        Rule("format.flag_order", "order of flags", ", ".join(form.flag_order)),
        Rule("format.spellings", "written as", _one_as_another(form.spellings)),
        Rule("format.align", "rows", f"paired with the gold by {form.align}"),
        Rule("format.invalid", f"bad {_word_for_answers(task)}", consequence),
        Rule("format.missing", "missing items", "count as empty answers" if form.missing == "empty" else ""),
    ]


def _ranking_rules(task: Task) -> list[Rule]:
    ranking = task.ranking
    runs = RUN_RULES[ranking.run].lower()
    if ranking.max_runs and ranking.keep == "last":
        runs += f", of the last {ranking.max_runs}"
    elif ranking.max_runs:
        runs += f", of at most {ranking.max_runs}"
    rounding = ""
    if ranking.decimals is not None:
        rounding = f"ranks use {ranking.decimals} decimals"
    return [
        Rule("ranking.part", "deciding part", task.deciding_part or ""),
        Rule("ranking.run", "runs", runs),
        Rule("ranking.run_names", "name a run", ranking.run_names),
        Rule("ranking.ties", "ties", TIE_RULES[ranking.ties]),
        Rule("ranking.decimals", "rounding", rounding),
        Rule("group", "unit of the tests", task.group),
    ]


def _one_as_another(spellings: Mapping[str, str]) -> str:
    return ", ".join(f"{one} as {other}" for one, other in spellings.items())


def _file_type(form: Format) -> str:
    if form.type != "delimited":
        return FILE_TYPES[form.type]
    header = "a header" if form.header else "no header"
    traits = [header, DELIMITERS.get(form.delimiter, form.delimiter)]
    if not form.quoting:
        traits.append("no quoting")
    return ", ".join(traits)


def _word_for_answers(task: Task) -> str:
    return "labels" if kind_of(task).classifies else "answers"


def sample_lines(task: Task, split: Split) -> Verbatim:
    """The start of a random run on this split, in the official form."""
    head = split.take(range(min(SAMPLE_ROWS, len(split))))
    lines = official_bytes(task, head, random_run(task, head)).decode().splitlines(keepends=True)
    return Verbatim("".join(lines[:MOST_SAMPLE_LINES]))


def phase_sheets(task: Task) -> list[Sheet]:
    """The table of phases, or nothing for a task that has none."""
    if not task.phases:
        return []
    rows = []
    for phase in task.phases:
        rows.append([phase.name, _minute(opens(phase)), _minute(closes(phase)), task.max_runs_in(phase)])
    return [Sheet(["phase", "opens (UTC)", "closes (UTC)", "runs"], rows)]


def _minute(moment: datetime | None) -> str:
    if moment is None:
        return ""
    return f"{moment:%Y-%m-%d %H:%M}"


def format_page(task: Task, split: Split) -> list[str | Sheet]:
    """What participants need to send a run on this split, for a kit's README and a Codabench page."""
    task = for_split(task, split)
    rows = "an answer" if kind_of(task).own_type else "a row"
    sending = f"Send a zip that holds one file, {task.format.file_name}, with {rows} for each test item."
    if task.competition:
        name = task.name + Path(task.format.file_name).suffix
        sending = f"A run for {task.name} has {rows} for each test item. Call its file {name}."
    return [
        sending,
        Sheet(["", "rule"], [[rule.name, rule.value] for rule in rules(task)]),
        f"A run starts like this (these {_word_for_answers(task)} are random):",
        sample_lines(task, split),
        *phase_sheets(task),
    ]


def task_summary(task: Task) -> Summary:
    """What `tasks` shows of one task. Its JSON form is the whole definition, with a sample run."""
    sample = sample_split(task, "sample")
    sample_run = sample_lines(task, sample)
    parts: list[str | Sheet] = [_heading(task), _marked_rules(task)]
    if task.inferred:
        parts.append(Sheet(["key", "why"], list(task.inferred.items()), "Inferred, not official"))
    parts.append(_split_sheet(task, sample))
    parts += phase_sheets(task)
    parts += [_provenance(task), "A sample run (synthetic):", sample_run]

    # A trip through JSON turns dates into text, and tuples into lists.
    definition = json.loads(json.dumps(as_table(task, defaults=True), default=str))
    definition["sample"] = str(sample_run)
    return Summary(definition, [part for part in parts if part])


def competition_sheets(competition: Competition) -> list[Sheet]:
    """The tables of a competition's tasks and of its overall boards."""
    rows = []
    for task in competition.tasks:
        rows.append([task.name, task.kind, kind_of(task).metric.title, ", ".join(task.labels), _scored_items(task)])
    sheets = [Sheet(["task", "kind", "metric", "labels", "scored items"], rows).without_empty_columns()]
    if competition.overall:
        boards = [[each.name, ", ".join(each.tasks), MISSING_RULES[each.missing]] for each in competition.overall]
        sheets.append(Sheet(["overall board", "the mean of", "a team that skips a task"], boards))
    return sheets


def how_to_send(example: str) -> str:
    """What a team's upload to a competition holds. `example` is the name of one of its tasks."""
    return (
        f"Enter as many of the tasks as you like. Send a zip with a file for each, named like {example}.csv. "
        "One file may also answer several tasks, with a column named for each and the rows of them all."
    )


def competition_summary(competition: Competition) -> Summary:
    """What `tasks` shows of a competition. Its JSON form has each task's definition."""
    parts: list[str | Sheet] = [_heading(competition), *competition_sheets(competition)]
    if len({task.phases for task in competition.tasks}) == 1:
        parts += phase_sheets(competition.tasks[0])
    parts.append(
        f"{count(len(competition.tasks), 'task')}. For the rules of one: sharedtask tasks {competition.tasks[0].handle}"
    )
    definition = {
        "name": competition.name,
        "title": competition.title,
        "tasks": [task_summary(task).data for task in competition.tasks],
        "overall": [as_table(overall, defaults=True) for overall in competition.overall],
    }
    return Summary(definition, parts)


def _heading(task: Task | Competition) -> str:
    heading = task.name
    if task.title:
        heading += f": {task.title}"
    if task.description:
        heading += f"\n{task.description}"
    return heading


def _marked_rules(task: Task) -> Sheet:
    """The rules, with a mark on those that the competition did not state."""
    rows = []
    for rule in rules(task):
        value = rule.value
        if _is_inferred(task, rule.key):
            value += " (inferred)"
        rows.append([rule.name, value])
    return Sheet(["", "rule"], rows)


def _is_inferred(task: Task, key: str) -> bool:
    """Whether the key is inferred, or lies in a table that is."""
    return any(key == inferred or key.startswith(f"{inferred}.") for inferred in task.inferred)


def _split_sheet(task: Task, sample: Split) -> Sheet:
    rows: list[list[object]] = []
    for name, spec in task.splits.items():
        title = f"{name} (default)" if name == task.split else name
        gold = "yes" if spec.labelled else "not public"
        rows.append([title, spec.items, gold])
    rows.append(["sample (synthetic)", len(sample), "yes"])
    return Sheet(["split", "items", "gold"], rows)


def _provenance(task: Task) -> str:
    """Where the data comes from, on what terms, and what to cite."""
    source = "fetched on first use" if task.data.url else task.data.obtain
    facts = {
        "Data": source,
        "Licence": task.data.licence,
        "Published board": task.published.source,
        "Cite": task.citation,
    }
    return "\n".join(f"{name}: {value}" for name, value in facts.items() if value)
