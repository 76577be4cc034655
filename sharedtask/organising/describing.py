"""Describing a task to the people who take part in it."""

import json

from sharedtask.core.document import Sheet, Summary, Verbatim
from sharedtask.evaluator.reports.wording import RUN_RULES, TIE_RULES
from sharedtask.reading.dialect import DELIMITERS
from sharedtask.submissions.official import FILE_TYPES, for_split, official_bytes
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.data.sample import sample_split
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.phases import closes, opens
from sharedtask.tasks.schema import as_table
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def rules(task: Task) -> list[tuple[str, str, str]]:
    """Each rule as its key in the task file, its name, and its value in words."""
    kind = kind_of(task)
    layout = task.format
    ranking = task.ranking
    secondary = kind.metric_names[1:]
    form = f"{'a header' if layout.header else 'no header'}, {DELIMITERS.get(layout.delimiter, layout.delimiter)}"
    if not layout.quoting:
        form += ", no quoting"
    if layout.type != "delimited":
        form = FILE_TYPES[layout.type]
    rows = [
        ("kind", "kind", kind.description),
        ("labels", "labels", ", ".join(task.labels)),
        ("aliases", "also read", ", ".join(f"{alias} as {label}" for alias, label in task.aliases.items())),
        ("metric", "official metric", kind.metric_rule),
        ("secondary", "other metrics", ", ".join(kind.metrics[name].title for name in secondary)),
        (
            "format.columns",
            "columns",
            f"{', '.join(layout.columns)} (UTF-8, {form})",
        ),
        ("format.flag_order", "order of flags", ", ".join(layout.flag_order)),
        ("format.spellings", "written as", ", ".join(f"{one} as {other}" for one, other in layout.spellings.items())),
        ("format.align", "rows", f"paired with the gold by {layout.align}"),
        ("format.invalid", "bad labels", "count as misses" if layout.invalid == "miss" else "make a run invalid"),
        ("ranking.part", "deciding part", task.deciding_part or ""),
        (
            "ranking.run",
            "runs",
            RUN_RULES[ranking.run].lower() + f", of at most {ranking.max_runs}" * bool(ranking.max_runs),
        ),
        ("ranking.ties", "ties", TIE_RULES[ranking.ties]),
        ("ranking.decimals", "rounding", f"ranks use {ranking.decimals} decimals" * (ranking.decimals is not None)),
        ("group", "unit of the tests", task.group),
    ]
    return [row for row in rows if row[2]]


def sample_lines(task: Task, split: Split) -> Verbatim:
    head = split.take(range(min(3, len(split))))
    return Verbatim(official_bytes(task, head, random_run(task, head)).decode())


def phase_sheets(task: Task) -> list[Sheet]:
    rows = [
        [
            phase.name,
            f"{opens(phase):%Y-%m-%d %H:%M}",
            f"{end:%Y-%m-%d %H:%M}" if (end := closes(phase)) else "",
            task.max_runs_in(phase),
        ]
        for phase in task.phases
    ]
    return [Sheet(["phase", "opens (UTC)", "closes (UTC)", "runs"], rows)] * bool(rows)


def format_page(task: Task, split: Split) -> list[str | Sheet]:
    task = for_split(task, split)
    return [
        f"Send a zip that holds one file, {task.format.file_name}, with a row for each test item.",
        Sheet(["", "rule"], [[name, value] for _, name, value in rules(task)]),
        "A run starts like this (these labels are random):",
        sample_lines(task, split),
        *phase_sheets(task),
    ]


def task_summary(task: Task) -> Summary:
    def mark(key: str) -> str:
        return " (inferred)" * any(f"{key}.".startswith(f"{inferred}.") for inferred in task.inferred)

    splits = [
        [name + " (default)" * (name == task.split), spec.items, "yes" if spec.labelled else "not public"]
        for name, spec in task.splits.items()
    ]
    about = {
        "Data": "fetched on first use" if task.data.url else task.data.obtain,
        "Licence": task.data.licence,
        "Published board": task.published.source,
        "Cite": task.citation,
    }
    parts: list[str | Sheet] = [
        "\n".join(filter(None, [f"{task.name}: {task.title}" if task.title else task.name, task.description])),
        Sheet(["", "rule"], [[name, value + mark(key)] for key, name, value in rules(task)]),
        *[Sheet(["key", "why"], list(task.inferred.items()), "Inferred, not official")] * bool(task.inferred),
        Sheet(
            ["split", "items", "gold"],
            [*splits, ["sample (synthetic)", len(sample := sample_split(task, "sample")), "yes"]],
        ),
        *phase_sheets(task),
        "\n".join(f"{name}: {value}" for name, value in about.items() if value),
        "A sample run (synthetic):",
        sample_lines(task, sample),
    ]
    definition = json.loads(json.dumps(as_table(task, defaults=True), default=str))
    return Summary(definition | {"sample": str(parts[-1])}, [part for part in parts if part])
