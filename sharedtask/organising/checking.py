"""The pre-launch audit of a task's data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sharedtask.core.arrays import Array
from sharedtask.core.document import Document, Report
from sharedtask.core.errors import SharedTaskError, count
from sharedtask.core.figures import figure
from sharedtask.core.wording import joined
from sharedtask.evaluator.population import Population, population_of
from sharedtask.organising.findings import IDS_KEPT, LEVELS, Finding
from sharedtask.organising.leaks.across import leaks_across
from sharedtask.organising.leaks.audit import leaks_of
from sharedtask.organising.leaks.leak import Leak
from sharedtask.organising.left_out import check_left_out
from sharedtask.organising.power import detectable_difference, trivial_score
from sharedtask.organising.split_checks import (
    check_against_train,
    check_consistency,
    check_items,
    check_label_sizes,
    check_what_is_released,
    labels_by_text,
)
from sharedtask.tasks.catalog import with_siblings
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.data.access import check_withdrawn, load_split, without_declared_leaks
from sharedtask.tasks.data.local import local_split
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


@dataclass(frozen=True, repr=False)
class Audit(Report):
    """All that `check` found in a task's data, the gravest first."""

    task: str
    findings: tuple[Finding, ...]

    @property
    def usable(self) -> bool:
        """Whether nothing worse than a warning was found."""
        return not self._of_level("error")

    def _of_level(self, level: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == level]

    def to_dict(self) -> dict[str, Any]:
        """The verdict, and every field of each finding."""
        return {"task": self.task, "usable": self.usable, "findings": [vars(finding) for finding in self.findings]}

    def document(self) -> Document:
        return self.paragraphs

    @property
    def paragraphs(self) -> list[str]:
        """The number of errors and warnings, then a line for each finding."""
        errors = count(len(self._of_level("error")), "error")
        warnings = count(len(self._of_level("warning")), "warning")
        lines = joined("\n", (finding.sentence() for finding in self.findings))
        return [f"{self.task}: {errors}, {warnings}", lines]


@dataclass(frozen=True, repr=False)
class CompetitionAudit(Report):
    """The audit of each task of a competition."""

    competition: str
    audits: tuple[Audit, ...]

    @property
    def usable(self) -> bool:
        """Whether nothing worse than a warning was found in any task."""
        return all(each.usable for each in self.audits)

    def to_dict(self) -> dict[str, Any]:
        return {
            "competition": self.competition,
            "usable": self.usable,
            "tasks": [each.to_dict() for each in self.audits],
        }

    def document(self) -> Document:
        return [joined("\n", each.paragraphs) for each in self.audits]


def audit_task(task: Task) -> Audit:
    """A task's audit, with the leaks of its labels through the other tasks of its competition."""
    [checked] = _with_crossings([task], with_siblings(task))
    return checked


def audit_competition(competition: Competition) -> CompetitionAudit:
    """Each task's audit, with the leaks between them."""
    audits = _with_crossings(competition.tasks, competition.tasks)
    if all(each.usable for each in audits):
        check_withdrawn(competition.tasks)
    return CompetitionAudit(competition.name, tuple(audits))


def _with_crossings(wanted: Sequence[Task], tasks: Sequence[Task]) -> list[Audit]:
    audits = {task.name: _audit(task, tasks) for task in wanted}
    readable = [task for task in tasks if task.name not in audits or audits[task.name].usable]
    involving = wanted[0].name if len(wanted) == 1 else ""
    crossings = leaks_across(readable, involving) if len(readable) > 1 else []
    for task, source, leak in crossings:
        name = task.name if task.name in audits else source.name
        findings = sorted([*audits[name].findings, _giveaway(leak)], key=_gravity)
        audits[name] = Audit(name, tuple(findings))
    return list(audits.values())


def _gravity(finding: Finding) -> int:
    return LEVELS.index(finding.level)


def _audit(task: Task, tasks: Sequence[Task]) -> Audit:
    """Check every split that can be read. A fault in one is a finding, and the others are still checked."""
    splits = {}
    findings = []
    for name in dict.fromkeys([task.split, *task.splits]):
        try:
            if split := _split_to_check(task, name):
                splits[name] = split
        except SharedTaskError as error:
            for problem in error.problems:
                findings.append(Finding("error", "unreadable", name, None, problem.message))
    scored = {name: split.only(split.is_scored) for name, split in splits.items() if split.is_scored.any()}
    findings += _warnings(task, scored)
    findings += check_left_out(task, list(splits), tasks)
    findings += _giveaways(task, splits, reported=findings)
    if task.split in splits:
        try:
            findings += _facts(task, splits[task.split], splits.get("train"))
        except SharedTaskError as error:
            findings.append(Finding("error", "unscorable", task.split, None, error.message))
    findings.sort(key=_gravity)
    return Audit(task.name, tuple(findings))


def _split_to_check(task: Task, name: str) -> Split | None:
    """A built-in task needs only its official split, so its others are checked only if they are at hand."""
    if split := local_split(task, name):
        return split
    if name == task.split or task.path is not None:
        return load_split(task, name)
    return None


def _warnings(task: Task, splits: dict[str, Split]) -> Iterator[Finding]:
    train = splits.get("train")
    labels = {name: labels_by_text(task, split) for name, split in splits.items()}
    for name, split in splits.items():
        for doubt in split.all_doubts:
            yield Finding("warning", "undeclared", name, None, doubt.message)
        yield from check_items(split)
        yield from check_label_sizes(task, split)
        yield from check_consistency(split, labels[name])
        if split is train:
            continue
        yield from check_what_is_released(task, split)
        if train:
            yield from check_against_train(split, labels[name], train, labels["train"])


def _giveaways(task: Task, splits: dict[str, Split], reported: Sequence[Finding]) -> list[Finding]:
    """The leaks that would stop an export, less those that are `reported` already as labels in the texts."""
    reported_ids = {finding.ids for finding in reported if finding.check == "leaked_labels"}
    as_exported = [without_declared_leaks(task, split) for split in splits.values()]
    findings = map(_giveaway, leaks_of(task, as_exported))
    return [finding for finding in findings if finding.ids not in reported_ids]


def _giveaway(leak: Leak) -> Finding:
    message = f"no export goes ahead, since it gives its labels away: {leak.cause}. " + leak.problem.remedy
    return Finding("warning", "giveaway", leak.split, None, message, tuple(leak.ids[:IDS_KEPT]))


def _facts(task: Task, split: Split, train: Split | None) -> Iterator[Finding]:
    """What the official split can show before any run exists."""
    if split.labels is None:
        yield Finding("warning", "no_gold", split.name, None, "its gold labels are not here, so they were not checked")
        return
    population = population_of(task, split)
    known = population.gold
    if train is not None and train.labels is not None:
        known = train.labels
    yield from _trivial_baseline(population, known)
    if not population.why_untested:
        yield _detectable_difference(population)


def _trivial_baseline(population: Population, known: Array) -> Iterator[Finding]:
    """The score of always giving the answer that the `known` ones suggest."""
    kind = population.kind
    score = trivial_score(population, known)
    if score is None:
        return
    [value] = kind.values(kind.trivial_answer(known))
    baseline = f"the {kind.trivial_baseline} baseline (always {kind.spoken(value)})"
    message = f"{baseline} has {kind.metric.title} {kind.metric.text(score)}"
    if population.part:
        message += f" on the {population.part} part"
    yield Finding("fact", f"{kind.trivial_baseline}_baseline", population.split.name, score, message)


def _detectable_difference(population: Population) -> Finding:
    metric = population.kind.metric
    difference, disagreement = detectable_difference(population)
    about = figure(difference, metric.decimals(difference) - 1)
    message = (
        f"the smallest difference in {metric.title} that {count(population.units, population.unit)} can detect is "
        f"about {about} (80% power, one test at 5%, runs that disagree on {disagreement:.0%} of the items)"
    )
    return Finding("fact", "detectable_difference", population.split.name, difference, message)
