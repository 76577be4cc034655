"""The pre-launch audit of a task's data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.document import Document, Report
from sharedtask.core.errors import SharedTaskError, count, listing
from sharedtask.core.figures import figure
from sharedtask.evaluator.measures import THIN
from sharedtask.evaluator.population import Population, population_of
from sharedtask.organising.leaks.audit import leaks_of, parts_can_be_told
from sharedtask.organising.power import detectable_difference, trivial_score
from sharedtask.tasks.data.access import load_split, local_split, without_declared_leaks
from sharedtask.tasks.data.endings import leaked_rows
from sharedtask.tasks.data.gold import repeated_ids
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

TextLabels = dict[str, set[str]]
LEVELS = ("error", "warning", "fact")
FRAGILE_ID = re.compile(r"\d{16,}|0\d+|\d+(\.\d+)?[eE][+-]?\d+|\d+\.\d*0|\d{1,2}[-/]\d{1,2}|[=+@].*", re.ASCII)


@dataclass(frozen=True)
class Finding:
    """`value` is the number of items concerned, or the figure that a fact states."""

    level: Literal["error", "warning", "fact"]
    check: str
    split: str
    value: float | None
    message: str
    ids: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Audit(Report):
    task: str
    findings: tuple[Finding, ...]

    @property
    def usable(self) -> bool:
        return all(finding.level != "error" for finding in self.findings)

    def to_dict(self) -> dict[str, Any]:
        return {"task": self.task, "usable": self.usable, "findings": [vars(finding) for finding in self.findings]}

    def document(self) -> Document:
        errors, warnings = (sum(each.level == level for each in self.findings) for level in LEVELS[:2])
        lines = [
            f"{each.level}: {each.split}: {each.message}" + f" (ids {listing(each.ids, 3)})" * bool(each.ids)
            for each in self.findings
        ]
        return [f"{self.task}: {count(errors, 'error')}, {count(warnings, 'warning')}", "\n".join(lines)]


def audit(task: Task) -> Audit:
    splits, findings = {}, []
    for name in dict.fromkeys([task.split, *task.splits]):
        try:
            needed = name == task.split or task.path is not None
            if split := local_split(task, name) or (load_split(task, name) if needed else None):
                splits[name] = split
        except SharedTaskError as error:
            findings += [Finding("error", "unreadable", name, None, str(problem)) for problem in error.problems]
    train = splits.get("train")
    labels = {name: _labels_by_text(task, split) for name, split in splits.items()}
    for name, split in splits.items():
        findings += [Finding("warning", "undeclared", name, None, str(doubt)) for doubt in split.all_doubts]
        findings += [*_ids(split), *_classes(task, split), *_two_labels(split, labels[name])]
        if split is not train:
            findings += [*_leaks(task, split), *(_shared(train, labels["train"], split, labels[name]) if train else ())]
    for leak in leaks_of(task, [without_declared_leaks(task, split) for split in splits.values()]):
        if not any(each.check == "leaked_labels" and each.ids == tuple(leak.ids[:20]) for each in findings):
            message = f"no export goes ahead, since it gives its labels away: {leak.cause}. {leak.problem.remedy}"
            findings.append(Finding("warning", "giveaway", leak.split, None, message, tuple(leak.ids[:20])))
    if task.split in splits:
        try:
            findings += _facts(task, splits[task.split], train)
        except SharedTaskError as error:
            findings.append(Finding("error", "unscorable", task.split, None, str(error)))
    return Audit(task.name, tuple(sorted(findings, key=lambda finding: LEVELS.index(finding.level))))


def _warn(check: str, split: Split, rows: Sequence[int], message: str) -> Iterator[Finding]:
    if rows:
        ids = tuple(split.ids[row] for row in rows[:20])
        yield Finding("warning", check, split.name, len(rows), f"{count(len(rows), 'item')} {message}", ids)


def _ids(split: Split) -> Iterator[Finding]:
    yield from _warn("repeated_ids", split, repeated_ids(split), "with a repeated id")
    fragile = [row for row, value in enumerate(split.ids) if FRAGILE_ID.fullmatch(value)]
    yield from _warn("fragile_ids", split, fragile, "with an id that a spreadsheet will ruin. Put a letter in front")
    empty = [row for row, text in enumerate(split.texts or ()) if not text.strip()]
    yield from _warn("empty_texts", split, empty, "with no text")


def _classes(task: Task, split: Split) -> Iterator[Finding]:
    if split.labels is None:
        return
    for part in sorted(set(split.parts or [""])):
        gold = split.labels[np.array(split.parts) == part] if part else split.labels
        where = f" in the {part} part" * bool(part)
        for label, number in zip(task.labels, kind_of(task).support(gold).tolist(), strict=True):
            if task.scored_labels and label not in task.scored_labels:
                continue
            if not number:
                message = f"the label {label} is missing{where}: no item has it, so it adds 0 to a macro average"
                yield Finding("warning", "missing_label", split.name, 0, message)
            elif number < THIN:
                message = f"the label {label} is rare{where}: with {count(number, 'item')}, its score is mostly noise"
                yield Finding("warning", "rare_label", split.name, number, message)


def _inputs(split: Split) -> list[str]:
    """Each item's text, without the spaces around it, and with its context if it has one."""
    texts = [text.strip() for text in split.texts or ()]
    if not split.contexts:
        return texts
    return [text and f"{text}\0{context.strip()}" for text, context in zip(texts, split.contexts, strict=False)]


def _labels_by_text(task: Task, split: Split) -> TextLabels:
    labels = map(str, kind_of(task).values(split.labels)) if split.labels is not None else [""] * len(split)
    found = defaultdict(set)
    for text, label in zip(_inputs(split), labels, strict=False):
        if text:
            found[text].add(label)
    return dict(found)


def _two_labels(split: Split, labels: TextLabels) -> Iterator[Finding]:
    rows = [row for row, text in enumerate(_inputs(split)) if len(labels.get(text, ())) > 1]
    yield from _warn("two_labels", split, rows, "whose text also occurs with another label")


def _shared(train: Split, theirs: TextLabels, split: Split, ours: TextLabels) -> Iterator[Finding]:
    shared = {row: text for row, text in enumerate(_inputs(split)) if text in theirs}
    yield from _warn("shared_texts", split, list(shared), "whose text is also in train")
    if split.labels is not None:
        relabelled = [row for row, text in shared.items() if theirs[text] != ours[text]]
        yield from _warn("two_labels_across", split, relabelled, "whose text has another label in train")
    known = set() if train.numbered or split.numbered else set(train.ids)
    yield from _warn(
        "shared_ids", split, [n for n, value in enumerate(split.ids) if value in known], "whose id is also in train"
    )


def _leaks(task: Task, split: Split) -> Iterator[Finding]:
    certain, possible = leaked_rows(task, split)
    remedy = (
        "They are removed from what systems see"
        if task.splits[split.name].leaks_labels
        else "No export goes ahead until they are corrected, or leaks_labels = true removes them"
    )
    yield from _warn("leaked_labels", split, certain, f"with their label leaked into the end of the text. {remedy}")
    yield from _warn(
        "label_words", split, possible, "whose text ends in the name of their own label, which may be a leak"
    )
    if parts_can_be_told(task, split):
        message = "its ids, groups or the order of its rows show which items are private. Draw the parts at random"
        yield Finding("warning", "telling_parts", split.name, None, message)
    if split.texts is None:
        yield Finding("warning", "no_texts", split.name, None, "no text column was found, so a kit has only ids")


def _facts(task: Task, split: Split, train: Split | None) -> Iterator[Finding]:
    if split.labels is None:
        yield Finding("warning", "no_gold", split.name, None, "its gold labels are not here, so they were not checked")
        return
    population = population_of(task, split)
    known = population.gold
    if train is not None and train.labels is not None:
        known = train.labels
    yield from _trivial_baseline(population, known)
    if not population.why_untested:
        yield _power(population)


def _trivial_baseline(population: Population, known: Array) -> Iterator[Finding]:
    kind = population.kind
    answer = kind.trivial_answer(known)
    score = trivial_score(population, answer)
    if score is None:
        return
    [value] = kind.values(answer)
    baseline = f"the {kind.trivial_baseline} baseline (always {kind.spoken(value)})"
    message = f"{baseline} has {kind.metric.title} {kind.metric.text(score)}"
    if population.part:
        message += f" on the {population.part} part"
    yield Finding("fact", f"{kind.trivial_baseline}_baseline", population.split.name, score, message)


def _power(population: Population) -> Finding:
    metric = population.kind.metric
    difference, disagreement = detectable_difference(population)
    about = figure(difference, metric.decimals(difference) - 1)
    message = (
        f"the smallest difference in {metric.title} that {count(population.units, population.unit)} can detect is "
        f"about {about} (80% power, one test at 5%, runs that disagree on {disagreement:.0%} of the items)"
    )
    return Finding("fact", "detectable_difference", population.split.name, difference, message)
