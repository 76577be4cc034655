"""A task whose gold is in its field's own form, such as CoNLL, and is no table of items."""

from collections.abc import Mapping
from dataclasses import replace

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.organising.guessing.guess import Guess, paths_of_copies
from sharedtask.organising.guessing.questions import InitOptions
from sharedtask.organising.guessing.splits import GivenFiles
from sharedtask.reading.source import Blob
from sharedtask.tasks.kinds.files import Outline
from sharedtask.tasks.kinds.registry import KINDS, kind_named
from sharedtask.tasks.layouts.expectation import expect_items
from sharedtask.tasks.task import Format, SplitSpec, Task


def outlined_task(name: str, given: Mapping[str, GivenFiles], options: InitOptions, metric: str) -> Guess | None:
    """None unless the gold has the own form of the kind that was named, or plainly that of some kind."""
    kinds = [options.kind] if options.kind else [kind for kind in KINDS if options.allows(kind)]
    for kind in kinds:
        if gold := _outline(kind, given["test"].labels, options):
            return _guess(name, kind, gold, given, replace(options, kind=kind), metric)
    return None


def _outline(kind: str, blob: Blob, options: InitOptions) -> Outline | None:
    if not kind_named(kind).own_type:
        return None
    [label, *_] = [*options.label_columns, ""]
    form = Format(text=options.text_column, context=options.context_column, encoding=options.encoding)
    file = expect_items(Task("", kind), replace(form, id=options.id_column, label=label), labelled=True).file
    try:
        return kind_named(kind).outline(blob, file._replace(label_column=label), asked=bool(options.kind))
    except SharedTaskError:
        if options.kind:
            raise
        return None


def _guess(
    name: str, kind: str, gold: Outline, given: Mapping[str, GivenFiles], options: InitOptions, metric: str
) -> Guess:
    paths = paths_of_copies(given, "data")
    labels = dict.fromkeys(gold.labels)
    splits = {}
    for split, files in given.items():
        outline = gold if split == "test" else _outline(kind, files.labels, options)
        if outline is None:
            cause = "is not in the form of the gold"
            raise refuse(cause, "Save both alike", files.labels.name, code="unlike-the-gold")
        labels |= dict.fromkeys(outline.labels)
        own = replace(outline.format, encoding=options.encoding)
        splits[split] = _spec(files, own, paths)
    task = Task(
        name,
        kind,
        labels=tuple(options.labels or sorted(labels)),
        metric=metric or next(iter(kind_named(kind).metrics)),
        format=gold.run_format,
        splits=splits,
    )
    copies = {paths[blob.name]: blob for files in given.values() for blob in files.blobs}
    return Guess(task, copies, dict.fromkeys(splits, 0), (gold.explanation,), (), is_outlined=True)


def _spec(files: GivenFiles, form: Format, paths: Mapping[str, str]) -> SplitSpec:
    if files.texts is None:
        return SplitSpec(paths[files.labels.name], format=form)
    of_texts = Format(type=form.type if form.type != "trec" else "delimited", align=form.align, encoding=form.encoding)
    return SplitSpec(paths[files.texts.name], gold=paths[files.labels.name], format=of_texts, gold_format=form)
