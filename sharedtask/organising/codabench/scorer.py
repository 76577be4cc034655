"""The scoring program of a bundle. It needs only NumPy and what the bundle carries.

Participants can read all that it prints and writes, and a failed run costs them nothing. So it prints no score, and
the reference data that it reads holds no label of the private part, and none at all in a blind phase.
"""

import json
import sys
from pathlib import Path

import numpy as np

from sharedtask.core.errors import SharedTaskError
from sharedtask.core.wording import Note, for_terminal
from sharedtask.evaluator.measures import measure
from sharedtask.evaluator.population import population_of
from sharedtask.reading.archives import only_table
from sharedtask.reading.source import read_file
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.data.shipment import walk
from sharedtask.tasks.data.store import split_from
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.taskfile import parse_task

VALID = "valid"
"""The only score of a blind phase."""


def scores_of(reference: Path, submission: Path) -> tuple[dict[str, float], tuple[Note, ...]]:
    """The scores to write for the run in the `submission` folder, and the notes on how it was read."""
    task = parse_task((reference / TASK_FILE).read_text(encoding="utf-8"), TASK_FILE)
    items = split_from(task, task.split, (reference / "items.json").read_bytes())
    files = {name: path for name, path in walk(submission).items() if not path.is_symlink()}
    name, _ = only_table("the submission", list(files), task.format.file_name, task.name)
    run = read_run(task, items, read_file(files[name], name), Reading())
    if not (reference / "gold.json").exists():
        return {VALID: 1}, run.notes
    gold = split_from(task, task.split, (reference / "gold.json").read_bytes())
    row_of = {value: row for row, value in enumerate(items.ids)}
    run = run.take(np.array([row_of[value] for value in gold.ids]))
    population = population_of(task, gold, "all", "item")
    measures, _ = measure(population, run)
    return measures.metrics, run.notes


def main() -> int:
    """The arguments are Codabench's input and output folders."""
    given, output = map(Path, sys.argv[1:3])
    try:
        scores, notes = scores_of(given / "ref", given / "res")
    except SharedTaskError as error:
        sys.stderr.write(f"The run was not scored.\n{error.message.terminal}\n")
        return 1
    for note in notes:
        sys.stdout.write(_in_ascii(f"note: {for_terminal(note)}\n"))
    output.mkdir(parents=True, exist_ok=True)
    (output / "scores.json").write_text(json.dumps(scores, allow_nan=False), encoding="utf-8")
    return 0


def _in_ascii(text: str) -> str:
    """Standard output may have any encoding, and a character that it lacks must not fail the run."""
    return text.encode("ascii", "backslashreplace").decode()
