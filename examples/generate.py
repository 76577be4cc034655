"""Writes the synthetic examples: `python examples/generate.py [FOLDER]`."""

import random
import sys
from pathlib import Path

import numpy as np

from sharedtask.core.files import write_files, zipped
from sharedtask.submissions.official import delimited, official_bytes
from sharedtask.submissions.run import Run
from sharedtask.tasks.catalog import find_task
from sharedtask.tasks.data.sample import sample_split
from sharedtask.tasks.index import task_names
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task

DEMO_TEAMS = {"aurora": 0.9, "birch": 0.86, "comet": 0.8, "dune": 0.72, "ember": 0.68, "fjord": 0.6, "grove": 0.45}
MOODS = {"positive": ["lovely", "bright"], "neutral": ["plain", "usual"], "negative": ["dull", "late"]}
THINGS = ["tea", "train", "book", "garden", "film", "bread", "room", "map", "song", "lamp", "boat", "cake"]
PLACES = ["north", "south", "east", "west", "old town", "harbour", "hills", "market", "station", "park"]


def run_bytes(task: Task, seed: str, skill: float) -> bytes:
    """A run that knows this share of the sample's items, and gives the others another item's label."""
    split, draw = sample_split(task, "sample"), random.Random(seed).random
    assert split.labels is not None
    labels = split.labels[[row if draw() < skill else int(draw() * len(split)) for row in range(len(split))]]
    if not skill:
        labels = np.broadcast_to(split.labels.sum(axis=0) == split.labels.sum(axis=0).max(), split.labels.shape)
    scores = np.array([[round((label.max() + draw()) / 2, 3)] for label in labels])
    content = official_bytes(task, split, Run(seed, labels, scores))
    if "id" in task.format.columns:
        return content
    # Only its ids can show that a run is for the sample, so one whose format has none gets them in front.
    rows = zip(split.ids, split.texts or (), kind_of(task).values(labels), strict=True)
    return delimited([("id", "text", "label"), *rows], task.format.delimiter)


def reviews(seed: str, size: int) -> list[list[str]]:
    draw = random.Random(seed).random
    rows = []
    for number in range(size):
        label = list(MOODS)[int(3 * draw() ** 1.2)]
        mood = MOODS[label if draw() < 0.85 else list(MOODS)[int(3 * draw())]][int(2 * draw())]
        thing, place = THINGS[int(len(THINGS) * draw())], PLACES[int(len(PLACES) * draw())]
        rows.append(
            [f"{seed}{number + 1}", f"Synthetic review {seed}{number + 1}: a {mood} {thing} in the {place}", label]
        )
    return rows


def example_files() -> dict[str, bytes]:
    files = {}
    for task in map(find_task, task_names()):
        files[f"{task.name}/sub{Path(task.format.file_name).suffix}"] = run_bytes(task, task.name, 0.75)
    teams = {f"{team}/run1.csv": skill for team, skill in DEMO_TEAMS.items()}
    teams |= {"aurora/run2.csv": 0.7, "comet/run2.csv": 0.62, "majority.csv": 0.0}
    files |= {f"homomex/runs/{file}": run_bytes(find_task("homomex"), file, skill) for file, skill in teams.items()}
    files["homomex/runs/heath/run1.csv"] = b"".join(files["homomex/sub.csv"].splitlines(keepends=True)[:151])
    listed = [(file, Path(file).parts[0].title(), "") for file in [*teams, "heath/run1.csv"] if "/" in file]
    files["homomex/runs/manifest.csv"] = delimited(
        [("file", "team", "status"), *listed, ("majority.csv", "Majority", "baseline")]
    )
    draw = random.Random("parts").random
    public = sorted(range(150), key=lambda _: draw())[:50]
    gold = [[*row, "public" if number in public else "private"] for number, row in enumerate(reviews("g", 150))]
    files["reviews/gold.csv"] = delimited([("id", "text", "label", "part"), *gold])
    files["reviews/train.csv"] = delimited([("id", "text", "label"), *reviews("t", 200)])
    for team, skill in list(DEMO_TEAMS.items())[::3]:
        draw = random.Random(team).random
        answers = [(row[0], row[2] if draw() < skill else list(MOODS)[int(3 * draw())]) for row in gold]
        files[f"reviews/runs/{team}.csv"] = delimited([("id", "label"), *answers])
    sent = [(101, "aurora_1", "grove"), (102, "aurora_2", "aurora"), (103, "dune", "dune")]
    uploads = {
        f"{number}_{account}_PhaseId1_2027-03-10_15-30_submission.zip": zipped(
            {"predictions.csv": files[f"reviews/runs/{run}.csv"]}
        )
        for number, account, run in sent
    }
    listing = [
        (n, "submission.zip", account, "2027-03-10T09:15:30Z", "Finished", "Evaluation") for n, account, _ in sent
    ]
    files["reviews/bulk_submissions.zip"] = zipped(uploads)
    files["reviews/submissions.csv"] = delimited(
        [("Submission ID", "File Name", "Owner", "Created When", "Status", "Phase"), *listing]
    )
    files["reviews/teams.csv"] = delimited(
        [("account", "team"), ("aurora_1", "Aurora"), ("aurora_2", "Aurora"), ("dune", "Dune")]
    )
    return files


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    write_files({folder / name: content for name, content in example_files().items()})
