"""The participants' starting kit."""

from dataclasses import replace
from pathlib import Path

from sharedtask.evaluator.reports.document import Verbatim, as_markdown
from sharedtask.evaluator.reports.tasks import format_page
from sharedtask.submissions.items import items_bytes
from sharedtask.submissions.official import for_split, official_bytes, official_name
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.drafting import task_text
from sharedtask.tasks.errors import Problem, SharedTaskError, count, refuse
from sharedtask.tasks.labels import label_names
from sharedtask.tasks.leaks import giveaways, is_reordered_in_kit, leaked_rows, sorted_by_label
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import TRAINING, Data, Format, SplitSpec, Task


def kit_files(task: Task, name: str) -> dict[str, bytes]:
    """The kit for predicting the named split. Only training splits, which no phase scores, carry labels."""
    test = load_split(task, name)
    names = [each for each in TRAINING if each in task.splits and each != name and task.is_training(each)]
    training = [load_split(task, each) for each in names]
    splits = [_released(task, test, training), *training]
    specs = {
        split.name: SplitSpec(
            f"{split.name}.csv",
            format=Format(id="id", context="context" if split.contexts else ""),
            labelled=split.labels is not None,
        )
        for split in splits
    }
    theirs = replace(
        task,
        split=name,
        splits=specs,
        data=Data(licence=task.data.licence),
        format=replace(for_split(task, test).format, group=task.group),
        ranking=replace(task.ranking, part=task.deciding_part),
        inferred={key: why for key, why in task.inferred.items() if not key.startswith(("splits.", "data."))},
        phases=tuple(replace(phase, split="") for phase in task.phases),
    )
    sample = f"sample_run{Path(official_name(task, test)).suffix}"
    return {f"{split.name}.csv": items_bytes(task, split) for split in splits} | {
        TASK_FILE: task_text(theirs).encode(),
        sample: official_bytes(task, splits[0], random_run(task, splits[0])),
        "README.md": _readme(task, splits, sample).encode(),
    }


def _released(task: Task, split: Split, training: list[Split]) -> Split:
    """The items without their labels, or anything that gives them away."""
    if leaked := leaked_rows(task, split)[0]:
        cause = f"{count(len(leaked), 'text')} of {split.name} with a label at the end"
        mend = f"Correct them, or set leaks_labels = true under [splits.{split.name}]"
        raise SharedTaskError(Problem(cause, mend, examples=[split.ids[row] for row in leaked]))
    if found := [
        Problem(f"the {split.name} split would give its labels away: {why}", mend)
        for why, mend in giveaways(task, split)
    ]:
        raise SharedTaskError(*found)
    ours = _rows(task, split) if training else set()
    for other in training:
        if 2 * len(ours & _rows(task, other)) > len(split) and (split.texts or len(split) == len(other)):
            raise refuse(f"the {other.name} split holds most of {split.name}, with its labels", "Remove those rows")
    if is_reordered_in_kit(task, split):
        return split.take(split.index.order).unlabelled()
    if split.labels is not None and sorted_by_label(split.labels):
        raise refuse(f"the {split.name} split would give its labels away: its rows are sorted by label", "Shuffle them")
    return split.unlabelled()


def _rows(task: Task, split: Split) -> set[tuple[str, str, str]]:
    labels = [] if split.labels is None else map(str, label_names(task, split.labels))
    return set(zip(split.ids, split.texts or split.ids, labels, strict=False))


def page(title: str, *parts: str) -> str:
    return "\n\n".join([f"# {as_markdown([title])}", *filter(None, parts)]) + "\n"


def _readme(task: Task, splits: list[Split], sample: str) -> str:
    purposes = ["to predict" if split.labels is None else "with labels" for split in splits]
    files = [f"{split.name}.csv: {len(split):,} items {use}." for split, use in zip(splits, purposes, strict=True)]
    commands = Verbatim("\n".join(f"sharedtask {verb} --task {TASK_FILE} {sample}" for verb in ("validate", "pack")))
    using = "With sharedtask installed, check a run and pack it for upload, with your file in place of the sample:"
    document = ["\n".join(files), *format_page(task, splits[0]), using, commands]
    return page(task.title or task.name, task.description, as_markdown(document))
