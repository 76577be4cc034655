"""What `baseline` trains on, and what it predicts."""

from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.reading.reader import Source
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.data.gold import read_split
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task


def training_and_items(
    task: Task, split: str | None, train: Source, predict: Source, *, cross_validating: bool
) -> tuple[Split, Split]:
    """The split to train on and the split to predict. In cross-validation they are one."""
    _refuse_contradictions(split, predict, cross_validating=cross_validating)
    training = _training(task, split, train)
    if cross_validating:
        return training, training
    if predict is None:
        items = load_split(task, split or task.split)
    else:
        items = _given_split(task, predict, training=False).unlabelled()
    if items.labels is not None and _has_the_texts_of(items, training):
        remedy = "Use " + option("folds") + " to measure a system on it"
        raise refuse(f"{items.name} is also the training data", remedy, code="scored-on-training-data", usage=True)
    return training, items


def _refuse_contradictions(split: str | None, predict: Source, *, cross_validating: bool) -> None:
    """The sample goes with anything, since naming it also chooses the sample to train on."""
    names_a_real_split = bool(split) and split != "sample"
    if predict is not None and (cross_validating or names_a_real_split):
        others = option("folds") + " or " + option("split")
        cause = option("predict") + " names the texts to label, so it cannot go with " + others
        raise refuse(cause, code="contradicting-options", usage=True)
    if cross_validating and split not in (None, "train", "sample"):
        cause = option("folds") + " divides the training items, so it cannot go with " + option("split")
        raise refuse(cause, code="contradicting-options", usage=True)


def _training(task: Task, split: str | None, train: Source) -> Split:
    if train is not None:
        return _given_split(task, train, training=True)
    if split == "sample":
        return load_split(task, "sample-train")
    if "train" not in task.splits:
        remedy = "Give " + option("train", placeholder="FILE") + ", with texts and labels"
        raise refuse(f"{task.name} has no train split", remedy, code="no-train-split", usage=True)
    return load_split(task, "train")


def _given_split(task: Task, source: Source, *, training: bool) -> Split:
    """A file to train on or to label. It may have the form of the task's own."""
    spec = SplitSpec()
    if task.path:
        own_split = "train" if training else task.split
        spec = task.splits.get(own_split, spec)
    split = read_split(task, source, labelled=training, layout=spec.layout(), given=True, training=training)
    return split.confirmed()


def _has_the_texts_of(items: Split, training: Split) -> bool:
    return bool(items.texts) and sorted(items.texts or ()) == sorted(training.texts or ())
