"""The scoring program of a bundle. It needs only NumPy and what the bundle carries.

Participants can read all that it prints and writes, and a failed run costs them nothing. So it prints no score, and
the reference data that it reads holds no label of the private part, and none at all in a blind phase.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.wording import Note, for_terminal
from sharedtask.evaluator.measures import measure
from sharedtask.evaluator.population import population_of
from sharedtask.reading.archives import only_table
from sharedtask.reading.source import read_file
from sharedtask.submissions.intake.claims import Sorter
from sharedtask.submissions.intake.sending import checked_runs, files_among
from sharedtask.submissions.run import Checked
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.catalog import TASK_FILE, load_competition
from sharedtask.tasks.competition import COMPETITION_FILE, Competition
from sharedtask.tasks.data.shipment import walk
from sharedtask.tasks.data.store import split_from
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task
from sharedtask.tasks.taskfile import parse_task

VALID = "valid"
"""The only score of a blind phase."""
LONGEST_KEY = 36
Scored = tuple[dict[str, float], tuple[Note, ...]]
"""The scores to write, and the notes on how the runs were read."""


def score_keys(competition: Competition) -> dict[str, str]:
    """The key of each overall board's and task's score: its name, if Codabench can take that."""
    names = [board.name for board in competition.overall] + [task.name for task in competition.tasks]
    keys = {}
    for number, name in enumerate(names, 1):
        is_usable = re.fullmatch(rf"[\w-]{{1,{LONGEST_KEY}}}", name, re.ASCII) and name != VALID
        keys[name] = name if is_usable else f"score.{number}"
    return keys


def scores_of(reference: Path, submission: Path) -> Scored:
    """For what lies in the `submission` folder."""
    files = {name: path for name, path in walk(submission).items() if not path.is_symlink()}
    if (reference / COMPETITION_FILE).exists():
        return _of_a_competition(reference, files)
    task = parse_task((reference / TASK_FILE).read_text(encoding="utf-8"), TASK_FILE)
    items = _items(task, reference)
    name, _ = only_table("the submission", list(files), task.format.file_name, task.name)
    run = read_run(task, items, read_file(files[name], name), Reading())
    return _metrics(Checked(task, items, run), reference) or {VALID: 1}, run.notes


def _items(task: Task, folder: Path) -> Split:
    return split_from(task, task.split, (folder / "items.json").read_bytes())


def _metrics(checked: Checked, folder: Path) -> dict[str, float]:
    """The run's scores on the gold in the folder. A blind phase has none, nor has a run without a metric there."""
    task, items, run = checked
    if not (folder / "gold.json").exists():
        return {}
    gold = split_from(task, task.split, (folder / "gold.json").read_bytes())
    row_of = {value: row for row, value in enumerate(items.ids)}
    run = run.take(np.array([row_of[value] for value in gold.ids]))
    population = population_of(task, gold, "all", "item")
    if task.only_where and population.run_fault(run):  # Failing would tell, at no cost, which items are scored.
        return {}
    measures, _ = measure(population, run)
    return measures.metrics


def _of_a_competition(reference: Path, files: Mapping[str, Path]) -> Scored:
    competition = load_competition(reference / COMPETITION_FILE)
    finders = {}
    for task in competition.tasks:
        items = _items(task, reference / task.name)
        finders[task.name] = SplitFinder(task, Reading(), items, None, labelled=False)
    runs = checked_runs(Sorter(finders), files_among(files, "the submission"))
    _refuse_two_runs_for_a_task(runs)
    scores = {}
    notes = []
    for each in runs:
        notes += [Note(f"{each.task.name}: " + note, code=note.code) for note in each.run.notes]
        if metrics := _metrics(each, reference / each.task.name):
            scores[each.task.name] = metrics[each.task.metric]
    is_partly_blind = len(scores) < len(runs)
    scores |= _overall_scores(competition, scores, reference)
    keys = score_keys(competition)
    written = {keys[name]: score for name, score in scores.items()}
    if is_partly_blind:
        written[VALID] = 1
    return written, tuple(notes)


def _refuse_two_runs_for_a_task(runs: Sequence[Checked]) -> None:
    for task, times in Counter(each.task.name for each in runs).items():
        if times > 1:
            cause = f"holds {times} runs for {task}"
            raise refuse(cause, "Upload them one at a time", "the submission", code="several-tables-in-archive")


def _overall_scores(competition: Competition, scores: Mapping[str, float], reference: Path) -> dict[str, float]:
    """The means that this one upload makes up, of tasks that are none of them blind."""
    means = {}
    for overall in competition.overall:
        entered = {name: scores[name] for name in overall.tasks if name in scores}
        is_shown = all((reference / name / "gold.json").exists() for name in overall.tasks)
        if is_shown and overall.admits(entered):
            means[overall.name] = overall.mean(entered)
    return means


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
