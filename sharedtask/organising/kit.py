"""The participants' starting kit. It is built from a list of what they get, and nothing else is copied into it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sharedtask.core.document import Sheet, Verbatim, as_markdown
from sharedtask.core.errors import SharedTaskError
from sharedtask.evaluator.population import deciding_part
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.describing import competition_sheets, format_page, how_to_send
from sharedtask.organising.drafting import competition_text, task_text
from sharedtask.organising.leaks.across import refuse_leaks_across
from sharedtask.organising.leaks.audit import refuse_leaks
from sharedtask.submissions.items import items_bytes, items_format
from sharedtask.submissions.official import for_split, official_bytes, official_name
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.competition import COMPETITION_FILE, Competition
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.data.ordering import is_reordered_in_kit
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import TRAINING, Data, SplitSpec, Task


def kit_files(task: Task, test: Split) -> dict[str, bytes]:
    """The kit for predicting a split from `load_split`, if the task has no leak."""
    training_names = [name for name in TRAINING if name in task.splits and task.is_training(name)]
    training = [load_split(task, name) for name in training_names]
    refuse_leaks(task, [test, *training])
    to_predict = released(task, test)
    splits = [to_predict, *(released(task, split) for split in training)]
    sample_name = "sample_run" + Path(official_name(task, test)).suffix
    files = {_file_name(task, split): items_bytes(task, split, _suffix(task, split)) for split in splits}
    files[TASK_FILE] = task_text(_participants_task(task, test, splits)).encode()
    files[sample_name] = official_bytes(task, to_predict, random_run(task, to_predict))
    files["README.md"] = _readme(task, splits, sample_name).encode()
    return files


def competition_kit_files(competition: Competition, tests: Sequence[Split]) -> dict[str, bytes]:
    """A folder with each task's kit, and the competition file that lists them. `tests` has each task's split."""
    files: dict[str, bytes] = {}
    for task, test in zip(competition.tasks, tests, strict=True):
        try:
            files |= in_folder(task.name, kit_files(task, test))
        except SharedTaskError as error:
            raise SharedTaskError(*(replace(each, file=each.file or task.name) for each in error.problems)) from error
    refuse_leaks_across(competition.tasks)
    return files | files_at_the_top(competition)


def files_at_the_top(competition: Competition) -> dict[str, bytes]:
    """What a competition's kit has beside the folder of each task."""
    texts = {COMPETITION_FILE: competition_text(competition), "README.md": _competition_readme(competition)}
    return {name: text.encode() for name, text in texts.items()}


def in_folder(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files, with the folder in front of their names."""
    return {f"{folder}/{name}": content for name, content in files.items()}


def _competition_readme(competition: Competition) -> str:
    first = competition.tasks[0].name
    commands = [f"sharedtask {verb} --task {COMPETITION_FILE} RUN..." for verb in ("validate", "pack")]
    document: list[str | Sheet] = [
        "Each task has a folder with its data, its rules and a sample run.",
        *competition_sheets(competition),
        how_to_send(first),
        "With sharedtask installed, check your files and pack them for upload:",
        Verbatim("\n".join(commands)),
    ]
    return page(competition.title or competition.name, competition.description, as_markdown(document))


def _suffix(task: Task, split: Split) -> str:
    return kind_of(task).items_suffix(split)


def _file_name(task: Task, split: Split) -> str:
    return split.name + _suffix(task, split)


def released(task: Task, split: Split) -> Split:
    """What participants get of a split, in an order that tells them nothing."""
    if is_reordered_in_kit(task, split):
        split = split.take(split.index.order)
    shown = disclosure(task, split)
    labels = split.labels if shown.labels else None
    return Split(
        split.name,
        split.ids,
        labels=labels,
        texts=split.texts,
        contexts=split.contexts,
        groups=split.groups,
        numbered=split.numbered,
        candidates=split.candidates,
        strata=split.strata if shown.labels else None,
    )


def _spec_in_kit(task: Task, split: Split) -> SplitSpec:
    """How the participants' task file declares a released split."""
    text = kind_of(task).text_name if split.texts else ""
    context = "context" if split.contexts else ""
    form = items_format(task, split, _suffix(task, split))
    if form.align == "id":
        form = replace(form, id="id", text=text, context=context)
    return SplitSpec(_file_name(task, split), format=form, labelled=split.labels is not None)


def _participants_task(task: Task, test: Split, splits: list[Split]) -> Task:
    """The task with only the keys listed here, and with the kit's files as its splits."""
    specs = {split.name: _spec_in_kit(task, split) for split in splits}
    inferred = {key: why for key, why in task.inferred.items() if not key.startswith(("splits.", "data."))}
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
        ordered=task.ordered,
        hierarchy=task.hierarchy,
        scoring=kind_of(task).shipped_scoring(test),
        mean_over=task.mean_over,
        only_where=task.only_where,
        secondary=task.secondary,
        split=test.name,
        ended=task.ended,
        aliases=task.aliases,
        inferred=inferred,
        format=replace(for_split(task, test).format, group=task.group),
        ranking=replace(task.ranking, part=deciding_part(task, test)),
        splits=specs,
        data=Data(licence=task.data.licence),
        published=task.published,
        phases=tuple(replace(phase, split="") for phase in task.phases),
    )


def page(title: str, *parts: str) -> str:
    """A Markdown page. The title is plain text, and the parts are Markdown already; empty ones are left out."""
    heading = f"# {as_markdown([title])}"
    paragraphs = [part for part in parts if part]
    return "\n\n".join([heading, *paragraphs]) + "\n"


def _readme(task: Task, splits: list[Split], sample_name: str) -> str:
    """The first of the `splits` is the one to predict."""
    files = []
    for split in splits:
        purpose = "to predict" if split.labels is None else "with labels"
        files.append(f"{_file_name(task, split)}: {len(split):,} items {purpose}.")
    commands = [f"sharedtask {verb} --task {TASK_FILE} {sample_name}" for verb in ("validate", "pack")]
    document = [
        "\n".join(files),
        *format_page(task, splits[0]),
        "With sharedtask installed, check a run and pack it for upload, with your file in place of the sample:",
        Verbatim("\n".join(commands)),
    ]
    return page(task.title or task.name, task.description, as_markdown(document))
