"""The scoring program and its reference data, and a dry run of the two."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from importlib.metadata import files as distribution_files
from pathlib import Path

import numpy as np

from sharedtask.core.errors import refuse
from sharedtask.core.files import write_files
from sharedtask.evaluator.secrecy import Disclosure
from sharedtask.organising.drafting import task_text
from sharedtask.organising.kit import released
from sharedtask.submissions.official import for_split
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.data.store import split_bytes
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, SplitSpec, Task

CARRIED_PACKAGES = (
    "sharedtask.core",
    "sharedtask.reading",
    "sharedtask.tasks",
    "sharedtask.submissions",
    "sharedtask.evaluator",
    "sharedtask.organising.codabench",
    "charset_normalizer",
)
LONGEST_ERROR = 500
"""How many characters are shown from the end of what a failed dry run printed."""
LAUNCHER = b"from sharedtask.organising.codabench.scorer import main\n\nraise SystemExit(main())\n"


def program_files() -> dict[str, bytes]:
    """This package's own source, and the one library it needs that Codabench's image lacks, with its licence."""
    files = {"metadata.yaml": b"command: python3 $program/score.py $input $output\n", "score.py": LAUNCHER}
    for package in CARRIED_PACKAGES:
        files |= _sources_of(package)
    for file in distribution_files("charset-normalizer") or ():
        if file.name == "LICENSE":
            files["charset_normalizer/LICENSE"] = file.read_binary()
    files["sharedtask/__init__.py"] = b""
    return files


def _sources_of(package: str) -> dict[str, bytes]:
    """A package's Python files, by their paths in the program."""
    folder = Path(import_module(package).__path__[0])
    prefix = package.replace(".", "/")
    sources = {}
    for path in sorted(folder.rglob("*.py")):
        inside = path.relative_to(folder).as_posix()
        sources[f"{prefix}/{inside}"] = path.read_bytes()
    return sources


def carried_metrics(task: Task, shown: Disclosure) -> list[str]:
    """Those that may be shown, less any from plug-ins. A bundle has neither their code nor their libraries."""
    plugins = kind_of(task).plugin_names
    if shown.scores and task.metric in plugins:
        cause = f"{task.name} is ranked by the plug-in {task.metric}, which a Codabench bundle cannot carry"
        remedy = 'Host it with `sharedtask serve`, or give every phase feedback = "none" and score the runs here'
        raise refuse(cause, remedy, code="plugin-not-carried")
    return [name for name in shown.metrics(task) if name not in plugins]


def reference_files(task: Task, split: Split, shown: Disclosure) -> dict[str, bytes]:
    """Every item, to check runs against, and the labels of those that may be scored.

    Codabench shows a team each score that the scorer writes, whatever a phase hides. So a blind one has no label.
    Messages list ids in the order of the items, which is therefore the kit's.
    """
    items = _items_to_check_against(task, split)
    files = {
        TASK_FILE: task_text(_scorers_task(task, split, shown)).encode(),
        "items.json": split_bytes(task, items),
    }
    if shown.scores:
        files["gold.json"] = split_bytes(task, _public_gold(split))
    return files


def _items_to_check_against(task: Task, split: Split) -> Split:
    """The kit's ids, with its texts only where they are needed to check a run."""
    public = released(task, split)
    is_by_position = split.numbered or task.format.align == "position"
    texts = public.texts if is_by_position or kind_of(task).needs_texts else None
    columns = {name: role for name, role in split.columns.items() if role != "other"}
    candidates = public.candidates and [dict.fromkeys(listed, "") for listed in public.candidates]
    items = Split(split.name, public.ids, texts=texts, numbered=split.numbered, candidates=candidates)
    return replace(items, columns=columns, withdrawn=split.withdrawn)


def _public_gold(split: Split) -> Split:
    """The ids and labels of the scored items of the public part, or of all of them if there are no parts."""
    is_shown = split.is_scored
    if split.parts:
        is_shown = is_shown & (np.array(split.parts) == "public")
    return Split(split.name, split.ids, split.labels, strata=split.strata).take(np.flatnonzero(is_shown))


def _scorers_task(task: Task, split: Split, shown: Disclosure) -> Task:
    """The task with only what scoring needs. It keeps the form of the gold's file, which a run may have too."""
    spec = task.splits.get(split.name, SplitSpec())
    gold_form = spec.layout(gold=True) or Format()
    return Task(
        name=task.name,
        kind=task.kind,
        labels=task.labels,
        metric=task.metric,
        positive=task.positive,
        scored_labels=task.scored_labels,
        mean_over=task.mean_over,
        only_where=task.only_where,
        secondary=tuple(carried_metrics(task, shown)[1:]),
        hierarchy=task.hierarchy,
        scoring=kind_of(task).shipped_scoring(split),
        split=split.name,
        aliases=task.aliases,
        format=replace(for_split(task, split).format, group=task.group),
        splits={split.name: SplitSpec(format=gold_form)},
    )


def dry_run(
    program: Mapping[str, bytes], reference: Mapping[str, bytes], runs: Mapping[str, bytes]
) -> dict[str, float]:
    """What the program makes of an upload, in a process of its own and in the folders that Codabench gives it."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        folders = {"program": program, "input/ref": reference, "input/res": {**runs, "metadata": b""}}
        contents = {}
        for folder, files in folders.items():
            for file, data in files.items():
                contents[root / folder / file] = data
        write_files(contents)
        command = [sys.executable, "-E", "score.py", str(root / "input"), str(root / "output")]
        done = subprocess.run(command, cwd=root / "program", capture_output=True, text=True, check=False)
        if done.returncode:
            printed = done.stderr.strip()[-LONGEST_ERROR:]
            raise refuse(f"the dry run of the bundle's scorer failed: {printed}", code="dry-run-failed")
        scores: dict[str, float] = json.loads((root / "output" / "scores.json").read_bytes())
        return scores
