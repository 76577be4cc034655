"""Writes the synthetic examples: `python examples/generate.py [FOLDER]`."""

import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.files import write_files, zipped
from sharedtask.submissions.items import items_bytes
from sharedtask.submissions.official import delimited, official_bytes
from sharedtask.submissions.run import Run
from sharedtask.tasks.catalog import load_task
from sharedtask.tasks.data.sample import sample_split
from sharedtask.tasks.index import task_names
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task

Draw = Callable[[], float]
"""`Random.random`, the one method whose numbers Python keeps from version to version. The order of draws matters."""

DEMO_TEAMS = {"aurora": 0.9, "birch": 0.86, "comet": 0.8, "dune": 0.72, "ember": 0.68, "fjord": 0.6, "grove": 0.45}
"""Each team's skill: the share of items that its run knows."""
SAMPLE_RUN_SKILL = 0.75
ROWS_OF_TRUNCATED_RUN = 150
ITEMS_OF_A_KIND = 60

REVIEW_TEAMS = ("aurora", "dune", "grove")
TRAINING_REVIEWS = 200
GOLD_REVIEWS = 150
PUBLIC_REVIEWS = 50
SKEW = 1.2
"""A power above 1 makes the first labels commoner."""
TELLING_SHARE = 0.85
"""Of the reviews, those whose adjective is sure to fit their label."""
MOODS = {"positive": ["lovely", "bright"], "neutral": ["plain", "usual"], "negative": ["dull", "late"]}
THINGS = ["tea", "train", "book", "garden", "film", "bread", "room", "map", "song", "lamp", "boat", "cake"]
PLACES = ["north", "south", "east", "west", "old town", "harbour", "hills", "market", "station", "park"]

LANGUAGES = ("en", "hi", "mr")
FORUM_SIZES = {"train": 80, "dev": 40, "test": 240}
COMPLAINING = 0.65
LEVELS = {"task_a": ["complaint", "praise"], "task_b": ["service", "product"], "task_c": ["delay", "price", "manners"]}


class Post(NamedTuple):
    """An item of the made-up competition in the organiser's guide."""

    id: str
    text: str
    lang: str
    split: str
    part: str
    task_a: str
    task_b: str
    task_c: str


class Review(NamedTuple):
    """An item of the made-up task that the organiser's guide starts from."""

    id: str
    text: str
    label: str


class Upload(NamedTuple):
    """A submission to Codabench, which holds the run of one of the `REVIEW_TEAMS`."""

    number: int
    account: str
    run: str


UPLOADS = (Upload(101, "aurora_1", "grove"), Upload(102, "aurora_2", "aurora"), Upload(103, "dune", "dune"))


def pick[T](choices: Sequence[T], fraction: float) -> T:
    """The choice that lies this far along."""
    return choices[int(len(choices) * fraction)]


def run_bytes(task: Task, seed: str, skill: float) -> bytes:
    """A run that knows this share of the sample's items. With no skill, it always gives the commonest label."""
    split = sample_split(task, "sample")
    assert split.labels is not None
    draw = random.Random(seed).random
    if not kind_of(task).classifies:
        return official_bytes(task, split, Run(seed, fitting_answers(task, split, skill, draw)))
    labels = partly_right(split.labels, skill, draw)
    if not skill:
        support = split.labels.sum(axis=0)
        labels = np.broadcast_to(support == support.max(), split.labels.shape)
    scores = np.array([[round((label.max() + draw()) / 2, 3)] for label in labels])
    if "id" in task.format.columns:
        return official_bytes(task, split, Run(seed, labels, scores))
    # Only its ids can show that a run is for the sample, so one whose format has none gets them in front.
    rows = zip(split.ids, split.texts or (), kind_of(task).values(labels), strict=True)
    return delimited([("id", "text", "label"), *rows], task.format.delimiter)


def fitting_answers(task: Task, split: Split, skill: float, draw: Draw) -> Array:
    """The gold for this share of the items. The others have nothing marked, no order, or another item's answer."""
    assert split.labels is not None
    kind = kind_of(task)
    if kind.needs_texts or split.candidates:
        answers = kind.trivial_answers(split.labels, split)
        knows = np.array([draw() < skill for _ in split.ids])
        answers[knows] = split.labels[knows]
        return answers
    return partly_right(split.labels, skill, draw)


def kinds() -> dict[str, bytes]:
    """The data and three runs for each task file under kinds/."""
    files = {}
    for path in sorted(Path(__file__).parent.glob("kinds/*/task.toml")):
        task = load_task(path)
        folder = f"kinds/{path.parent.name}"
        splits = {name: small_split(task, name) for name in task.splits}
        for name, split in splits.items():
            files |= {
                f"{folder}/{file}": content for file, content in split_files(task, split, task.splits[name]).items()
            }
        suffix = Path(task.format.file_name).suffix
        for team in REVIEW_TEAMS:
            answers = fitting_answers(task, splits["test"], DEMO_TEAMS[team], random.Random(folder + team).random)
            files[f"{folder}/runs/{team}{suffix}"] = official_bytes(task, splits["test"], Run(team, answers))
    return files


def small_split(task: Task, name: str) -> Split:
    """Some items of a synthetic split."""
    split = sample_split(task, "sample" if name == "test" else "sample-train").take(range(ITEMS_OF_A_KIND))
    ids = [f"{name}-{number}" for number in range(1, len(split) + 1)]
    return replace(split, ids=ids, groups=ids if split.groups else None, numbered=task.format.align == "position")


def split_files(task: Task, split: Split, spec: SplitSpec) -> dict[str, bytes]:
    """The files that the task names for a split."""
    if not spec.gold:
        return {spec.file: items_bytes(task, split, Path(spec.file).suffix)}
    texts = items_bytes(task, split.unlabelled(), Path(spec.file).suffix)
    return {spec.file: texts, spec.gold: official_bytes(task, split, Run("gold", split.labels))}


def partly_right(gold: Array, skill: float, draw: Draw) -> Array:
    """The gold for this share of the items, and for the others that of an item drawn at random."""
    rows = range(len(gold))
    taken = []
    for row in rows:
        if draw() < skill:
            taken.append(row)
        else:
            taken.append(pick(rows, draw()))
    return gold[taken]


def sample_runs() -> dict[str, bytes]:
    """A run for each built-in task."""
    files = {}
    for name in task_names():
        task = load_task(name)
        suffix = Path(task.format.file_name).suffix
        files[f"{task.name}/sub{suffix}"] = run_bytes(task, task.name, SAMPLE_RUN_SKILL)
    return files


def homomex_runs(sample_run: bytes) -> dict[str, bytes]:
    """A folder of runs to rank, with two second runs, a baseline, a run that was cut short, and a manifest."""
    task = load_task("homomex")
    skills = {f"{team}/run1.csv": skill for team, skill in DEMO_TEAMS.items()}
    skills |= {"aurora/run2.csv": 0.7, "comet/run2.csv": 0.62}
    runs = {file: run_bytes(task, file, skill) for file, skill in skills.items()}
    header, *lines = sample_run.splitlines(keepends=True)
    runs["heath/run1.csv"] = b"".join([header, *lines[:ROWS_OF_TRUNCATED_RUN]])
    listed = [(file, Path(file).parent.name.title(), "") for file in runs]
    runs["majority.csv"] = run_bytes(task, "majority.csv", skill=0.0)
    listed.append(("majority.csv", "Majority", "baseline"))
    files = runs | {"manifest.csv": delimited([("file", "team", "status"), *listed])}
    return inside("homomex/runs", files)


def reviews(prefix: str, size: int) -> list[Review]:
    """Reviews whose ids start with `prefix`, which is also their seed."""
    draw = random.Random(prefix).random
    made = []
    for number in range(1, size + 1):
        label = pick(list(MOODS), draw() ** SKEW)
        mood = perhaps_wrong(label, TELLING_SHARE, draw)
        adjective = pick(MOODS[mood], draw())
        thing = pick(THINGS, draw())
        place = pick(PLACES, draw())
        review_id = f"{prefix}{number}"
        made.append(Review(review_id, f"Synthetic review {review_id}: a {adjective} {thing} in the {place}", label))
    return made


def perhaps_wrong(label: str, skill: float, draw: Draw) -> str:
    """A review's label, this share of the time, and otherwise any label."""
    if draw() < skill:
        return label
    return pick(list(MOODS), draw())


def gold_bytes(gold: list[Review]) -> bytes:
    """The gold file, with some of its reviews drawn for the public part."""
    draw = random.Random("parts").random
    shuffled = sorted(gold, key=lambda _: draw())
    public = shuffled[:PUBLIC_REVIEWS]
    rows = []
    for review in gold:
        part = "public" if review in public else "private"
        rows.append((*review, part))
    return delimited([(*Review._fields, "part"), *rows])


def review_run_bytes(gold: list[Review], team: str) -> bytes:
    """A team's run on the reviews."""
    draw = random.Random(team).random
    answers = [(review.id, perhaps_wrong(review.label, DEMO_TEAMS[team], draw)) for review in gold]
    return delimited([("id", "label"), *answers])


def codabench_download(runs: dict[str, bytes]) -> dict[str, bytes]:
    """What Codabench gives an organiser for the `UPLOADS`, and a list that joins two accounts into one team."""
    archives = {}
    listed = []
    for upload in UPLOADS:
        name = f"{upload.number}_{upload.account}_PhaseId1_2027-03-10_15-30_submission.zip"
        archives[name] = zipped({"predictions.csv": runs[upload.run]})
        sent = "2027-03-10T09:15:30Z"
        listed.append((upload.number, "submission.zip", upload.account, sent, "Finished", "Evaluation"))
    header = ("Submission ID", "File Name", "Owner", "Created When", "Status", "Phase")
    teams = [("aurora_1", "Aurora"), ("aurora_2", "Aurora"), ("dune", "Dune")]
    return {
        "bulk_submissions.zip": zipped(archives),
        "submissions.csv": delimited([header, *listed]),
        "teams.csv": delimited([("account", "team"), *teams]),
    }


def review_files() -> dict[str, bytes]:
    """A new task's data, and its runs both as a folder and as a Codabench download."""
    gold = reviews("g", GOLD_REVIEWS)
    training = reviews("t", TRAINING_REVIEWS)
    runs = {team: review_run_bytes(gold, team) for team in REVIEW_TEAMS}
    files = {"gold.csv": gold_bytes(gold), "train.csv": delimited([Review._fields, *training])}
    files |= {f"runs/{team}.csv": content for team, content in runs.items()}
    files |= codabench_download(runs)
    return inside("reviews", files)


def inside(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """The same files, under a folder."""
    return {f"{folder}/{name}": content for name, content in files.items()}


def rating_files() -> dict[str, bytes]:
    """A regression task: ratings from 1 to 5, and runs that miss them by less the more skill they have."""
    draw = random.Random("ratings").random
    gold = [(item, text, round(1 + 4 * draw(), 2)) for item, text, _ in reviews("r", 100)]
    files = {"ratings/gold.csv": delimited([("id", "text", "score"), *gold])}
    for team in ("aurora", "birch", "grove"):
        widest_miss = 6 * (1 - DEMO_TEAMS[team])
        answers = [(item, round(rating + widest_miss * (draw() - draw()), 2)) for item, _, rating in gold]
        files[f"ratings/runs/{team}.csv"] = delimited([("id", "score"), *answers])
    return files


def forum_posts(language: str, split: str, size: int) -> list[Post]:
    """Posts with three levels of labels. A lower level applies only under one label of the level above."""
    draw = random.Random(f"{language} {split}").random
    posts = []
    for _ in range(size):
        item = f"p{int(draw() * 10**8):08}"
        text = f"Synthetic post {item} on the {pick(THINGS, draw())} in the {pick(PLACES, draw())}"
        tone = "complaint" if draw() < COMPLAINING else "praise"
        subject = pick(LEVELS["task_b"], draw() ** SKEW) if tone == "complaint" else ""
        cause = pick(LEVELS["task_c"], draw()) if subject == "service" else ""
        part = pick(["public", "private", "private"], draw()) if split == "test" else ""
        posts.append(Post(item, text, language, split, part, tone, subject, cause))
    return posts


def forum_run(posts: list[Post], team: str, levels: Sequence[str], seed: str = "") -> bytes:
    """A team's answers for these levels. It gives every post one, since it cannot know which are scored."""
    draw = random.Random(team + seed).random
    rows = []
    for post in posts:
        answers = []
        for level in levels:
            gold = getattr(post, level)
            knows = bool(gold) and draw() < DEMO_TEAMS[team] ** 2
            answers.append(gold if knows else pick(LEVELS[level], draw()))
        rows.append((post.id, *answers))
    return delimited([("id", *levels), *rows])


def forum_files() -> dict[str, bytes]:
    """A competition's one gold file, and runs in the forms that teams send."""
    posts = [
        post for code in LANGUAGES for split, size in FORUM_SIZES.items() for post in forum_posts(code, split, size)
    ]
    test = [post for post in posts if post.split == "test"]
    by_language = {code: [post for post in test if post.lang == code] for code in LANGUAGES}
    levels = list(LEVELS)
    files = {"gold.csv": delimited([Post._fields, *posts])}
    files["runs/aurora/predictions.csv"] = forum_run(test, "aurora", levels)
    files["runs/comet.zip"] = zipped({f"run{n}.csv": forum_run(test, "comet", levels, str(n)) for n in (1, 2)})
    files["runs/baselines/simple.csv"] = forum_run(test, "grove", levels)
    for code, own in by_language.items():
        files[f"runs/birch/{code}.csv"] = forum_run(own, "birch", levels, code)
        files[f"runs/dune/{code}-a.csv"] = forum_run(own, "dune", levels[:1], code)
    return inside("forum", files)


def example_files() -> dict[str, bytes]:
    """The content of every example, by its path."""
    files = sample_runs()
    files |= homomex_runs(files["homomex/sub.csv"])
    files |= review_files()
    files |= rating_files()
    files |= forum_files()
    files |= kinds()
    return files


def main() -> None:
    """Write the examples beside this script, or into the folder that is given."""
    folder = Path(__file__).parent
    if len(sys.argv) > 1:
        folder = Path(sys.argv[1])
    write_files({folder / name: content for name, content in example_files().items()})


if __name__ == "__main__":
    main()
