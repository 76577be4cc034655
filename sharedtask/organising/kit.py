"""The participants' starting kit. It is built from a list of what they get, and nothing else is copied into it."""

from dataclasses import replace
from pathlib import Path

from sharedtask.core.document import Verbatim, as_markdown
from sharedtask.evaluator.population import deciding_part
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.describing import format_page
from sharedtask.organising.drafting import task_text
from sharedtask.organising.leaks.audit import refuse_leaks
from sharedtask.submissions.items import items_bytes
from sharedtask.submissions.official import for_split, official_bytes, official_name
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.data.ordering import is_reordered_in_kit
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import TRAINING, Data, Format, SplitSpec, Task


def kit_files(task: Task, test: Split) -> dict[str, bytes]:
    """The kit for predicting a split from `load_split`, if the task has no leak."""
    training = [load_split(task, each) for each in TRAINING if each in task.splits and task.is_training(each)]
    refuse_leaks(task, [test, *training])
    splits = [released(task, split) for split in [test, *training]]
    sample = f"sample_run{Path(official_name(task, test)).suffix}"
    files = {f"{split.name}.csv": items_bytes(task, split) for split in splits}
    files[TASK_FILE] = task_text(_participants_task(task, test, splits)).encode()
    files[sample] = official_bytes(task, splits[0], random_run(task, splits[0]))
    files["README.md"] = _readme(task, splits, sample).encode()
    return files


def released(task: Task, split: Split) -> Split:
    """What participants get of a split, in an order that tells them nothing."""
    if is_reordered_in_kit(task, split):
        split = split.take(split.index.order)
    return Split(
        split.name,
        split.ids,
        labels=split.labels if disclosure(task, split).labels else None,
        texts=split.texts,
        contexts=split.contexts,
        groups=split.groups,
        numbered=split.numbered,
    )


def _participants_task(task: Task, test: Split, splits: list[Split]) -> Task:
    specs = {}
    for split in splits:
        layout = Format(id="id", text="text" if split.texts else "", context="context" if split.contexts else "")
        specs[split.name] = SplitSpec(f"{split.name}.csv", format=layout, labelled=split.labels is not None)
    return Task(
        name=task.name,
        kind=task.kind,
        labels=task.labels,
        metric=task.metric,
        version=task.version,
        title=task.title,
        description=task.description,
        terms=task.terms,
        languages=task.languages,
        citation=task.citation,
        positive=task.positive,
        scored_labels=task.scored_labels,
        secondary=task.secondary,
        split=test.name,
        ended=task.ended,
        aliases=task.aliases,
        inferred={key: why for key, why in task.inferred.items() if not key.startswith(("splits.", "data."))},
        format=replace(for_split(task, test).format, group=task.group),
        ranking=replace(task.ranking, part=deciding_part(task, test)),
        splits=specs,
        data=Data(licence=task.data.licence),
        published=task.published,
        phases=tuple(replace(phase, split="") for phase in task.phases),
    )


def page(title: str, *parts: str) -> str:
    return "\n\n".join([f"# {as_markdown([title])}", *filter(None, parts)]) + "\n"


def _readme(task: Task, splits: list[Split], sample: str) -> str:
    purposes = ["to predict" if split.labels is None else "with labels" for split in splits]
    files = [f"{split.name}.csv: {len(split):,} items {use}." for split, use in zip(splits, purposes, strict=True)]
    commands = Verbatim("\n".join(f"sharedtask {verb} --task {TASK_FILE} {sample}" for verb in ("validate", "pack")))
    using = "With sharedtask installed, check a run and pack it for upload, with your file in place of the sample:"
    document = ["\n".join(files), *format_page(task, splits[0]), using, commands]
    return page(task.title or task.name, task.description, as_markdown(document))
