"""Do the reported results hold? Each claim is run by its paper's protocol, and each real run is rescored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.progress import track
from sharedtask.evaluator.result import RunScore
from sharedtask.evaluator.scoring import score_run
from sharedtask.experiments.reproduction import CheckedFigure, Reproduction
from sharedtask.experiments.systems import plan_for
from sharedtask.submissions.run import Run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.systems.catalog import SYSTEMS
from sharedtask.systems.claims import BUILTIN, Claim, read_claims
from sharedtask.systems.plan import Plan
from sharedtask.systems.system import Original
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.data.store import runs_folder
from sharedtask.tasks.index import task_names
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def reproduce(
    task: TaskLike | None = None,
    *,
    neural: bool = False,
    resources: Sequence[PathLike] = (),
    claims: PathLike | None = None,
) -> Reproduction:
    """Check every claim, or one task's. `resources` are copies of the papers' vectors or models, by their own names."""
    copies = _copies(resources)
    source = BUILTIN if claims is None else Path(claims)
    stated = [(_task_of(claim, source), claim) for claim in read_claims(source)]
    boards = list(map(load_task, task_names())) if claims is None else []
    if task is not None:
        chosen = load_task(task)
        stated, boards = [pair for pair in stated if _same(pair[0], chosen)], [chosen]
    findings = [found for owner, claim in track(stated, "claims") for found in _checked(owner, claim, neural, copies)]
    findings += [found for board in boards for found in _rescored(board)]
    if not findings:
        covered = listing(dict.fromkeys(claim.task for claim in read_claims(source)), 30)
        raise refuse("there is no claim and no real run to check", f"There are claims for {covered}", usage=True)
    return Reproduction(tuple(findings))


def _task_of(claim: Claim, source: Path) -> Task:
    """A claim names a task file from the folder of its own file."""
    beside = source.parent / claim.task
    return load_task(beside if beside.is_file() else claim.task)


def _same(one: Task, other: Task) -> bool:
    return (one.name, one.path and one.path.resolve()) == (other.name, other.path and other.path.resolve())


def _copies(resources: Sequence[PathLike]) -> dict[Original, str]:
    originals = dict.fromkeys(system.original for system in SYSTEMS.values() if system.original)
    copies = {original: str(path) for path in resources for original in originals if original.is_named_by(str(path))}
    for path in map(str, resources):
        if path not in copies.values():
            names = listing(Path(original.name).name for original in originals)
            raise refuse("is not named like a resource of any paper", f"The names are {names}", path, usage=True)
    return copies


def _checked(task: Task, claim: Claim, neural: bool, copies: dict[Original, str]) -> Iterator[CheckedFigure]:
    plan = plan_for(task, claim.system, claim.settings, seed=0)
    rankings = [load_task(task, metric=figure.metric or None) for figure in claim.figures]
    runs, obstacle = [], claim.obstacle
    if not obstacle:
        try:
            runs = _runs(_as_published(plan, neural, copies), claim)
        except SharedTaskError as error:
            obstacle = str(error)
    for figure, ranking in zip(claim.figures, rankings, strict=True):
        part = figure.part or (None if claim.holdout else task.deciding_part)
        stated = CheckedFigure(
            task.name,
            claim.system,
            ranking.metric,
            kind_of(ranking).metric.title,
            part,
            figure.score,
            figure.rank,
            claim.tolerance,
            obstacle,
        )
        yield _with_results(stated, [score_run(ranking, items, run, part=part) for items, run in runs])


def _as_published(plan: Plan, neural: bool, copies: dict[Original, str]) -> Plan:
    """A substitute is never run here, since its score says nothing about the paper's."""
    original = plan.system.original
    if original in copies:
        plan = replace(plan, changes={**plan.changes, original.setting: copies[original]})
    if original and plan.substitution:
        raise refuse(f"it needs the pretrained {original.name}", "Give --neural and --resource with your copy")
    if plan.system.needs and not neural:
        raise refuse("neural systems run only with --neural")
    return plan


def _runs(plan: Plan, claim: Claim) -> list[tuple[Split, Run]]:
    runs = []
    for each in track(plan.repeats(claim.seeds), claim.system):
        training, items = claim.splits(plan.task, each.seed)
        if items.labels is None:
            raise refuse(f"the gold labels of the {items.name} split are not on this machine")
        runs.append((items, each.fit(training).run(items.unlabelled())))
    return runs


def _rescored(task: Task) -> Iterator[CheckedFigure]:
    """The real runs behind a published board. Each must round to its published score."""
    rows = [row for row in task.published.rows if row.file and row.score is not None]
    obstacle = _unavailable(task) if rows else ""
    for row in rows:
        name, rounding = f"{row.team} {row.run}".strip(), 0.5 * 10**-task.published.decimals
        stated = CheckedFigure(
            task.name, name, task.metric, kind_of(task).metric.title, task.deciding_part, row.score, row.rank, rounding
        )
        if obstacle or not (path := runs_folder(task) / Path(row.file).name).is_file():
            yield replace(stated, obstacle=obstacle or "the run is not on this machine. Import the data with its runs")
            continue
        try:
            split, run = SplitFinder(task, Reading(), None, task.split, labelled=True).read(path)
            yield _with_results(stated, [score_run(task, split, run)])
        except SharedTaskError as error:
            yield replace(stated, obstacle=str(error))


def _unavailable(task: Task) -> str:
    """Fetches the task's split, and with it the runs, once for them all. Returns why that failed, if it did."""
    try:
        load_split(task, task.split)
    except SharedTaskError as error:
        return str(error)
    return ""


def _with_results(stated: CheckedFigure, results: Sequence[RunScore]) -> CheckedFigure:
    if not results:
        return stated
    scores, first = tuple(result.score for result in results), results[0]
    return replace(stated, scores=scores, interval=first.interval, rank=first.place.rank if first.place else None)
