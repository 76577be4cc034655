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

from sharedtask.core.errors import refuse
from sharedtask.core.files import write_files
from sharedtask.evaluator.secrecy import Disclosure
from sharedtask.organising.drafting import task_text
from sharedtask.organising.kit import released
from sharedtask.submissions.official import for_split
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.data.store import split_bytes
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, SplitSpec, Task

ROOMS = ("core", "reading", "tasks", "submissions", "evaluator", "organising.codabench")
CARRIED = (*(f"sharedtask.{room}" for room in ROOMS), "charset_normalizer")
LAUNCHER = b"from sharedtask.organising.codabench.scorer import main\n\nraise SystemExit(main())\n"


def program_files() -> dict[str, bytes]:
    """This package's own source, and the one library it needs that Codabench's image lacks, with its licence."""
    files = {"metadata.yaml": b"command: python3 $program/score.py $input $output\n", "score.py": LAUNCHER}
    for package in CARRIED:
        folder = Path(import_module(package).__path__[0])
        for path in sorted(folder.rglob("*.py")):
            files[f"{package.replace('.', '/')}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    for file in distribution_files("charset-normalizer") or ():
        if file.name == "LICENSE":
            files["charset_normalizer/LICENSE"] = file.read_binary()
    return files | {"sharedtask/__init__.py": b""}


def reference_files(task: Task, split: Split, shown: Disclosure) -> dict[str, bytes]:
    """Every item, to check runs against, and the labels of those that may be scored.

    Codabench shows a team each score that the scorer writes, whatever a phase hides. So a blind one has no label.
    Messages list ids in the order of the items, which is therefore the kit's.
    """
    public = released(task, split)
    is_by_position = split.numbered or task.format.align == "position"
    columns = {name: role for name, role in split.columns.items() if role != "other"}
    texts = public.texts if is_by_position else None
    items = Split(split.name, public.ids, texts=texts, numbered=split.numbered, columns=columns)
    files = {TASK_FILE: task_text(_scorers_task(task, split, shown)).encode(), "items.json": split_bytes(task, items)}
    if shown.scores:
        visible = [row for row in range(len(split)) if not split.parts or split.parts[row] == "public"]
        files["gold.json"] = split_bytes(task, Split(split.name, split.ids, split.labels).take(visible))
    return files


def _scorers_task(task: Task, split: Split, shown: Disclosure) -> Task:
    own = task.splits.get(split.name, SplitSpec()).layout(gold=True) or Format()  # A run may have the gold's form.
    return Task(
        name=task.name,
        kind=task.kind,
        labels=task.labels,
        metric=task.metric,
        positive=task.positive,
        scored_labels=task.scored_labels,
        secondary=tuple(shown.metrics(task)[1:]),
        split=split.name,
        aliases=task.aliases,
        format=replace(for_split(task, split).format, group=task.group),
        splits={split.name: SplitSpec(format=own)},
    )


def dry_run(program: Mapping[str, bytes], reference: Mapping[str, bytes], name: str, run: bytes) -> dict[str, float]:
    """What the program makes of a run, in a process of its own and in the folders that Codabench gives it."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        folders = {"program": program, "input/ref": reference, "input/res": {name: run, "metadata": b""}}
        write_files({root / folder / file: data for folder, files in folders.items() for file, data in files.items()})
        command = [sys.executable, "-E", "score.py", str(root / "input"), str(root / "output")]
        done = subprocess.run(command, cwd=root / "program", capture_output=True, text=True, check=False)
        if done.returncode:
            raise refuse(f"the dry run of the bundle's scorer failed: {done.stderr.strip()[-500:]}")
        scores: dict[str, float] = json.loads((root / "output" / "scores.json").read_bytes())
        return scores
