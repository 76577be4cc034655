"""Do the reported results hold? Each claim is run by its paper's protocol, and each real run is rescored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.progress import track
from sharedtask.core.wording import option
from sharedtask.evaluator.result import RunScore
from sharedtask.evaluator.scoring import score_run
from sharedtask.experiments.reproduction import CheckedFigure, Reproduction
from sharedtask.experiments.systems import plan_for
from sharedtask.submissions.run import Run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.systems.catalog import SYSTEMS
from sharedtask.systems.claims import BUILTIN, Claim, Figure, read_claims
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

MOST_TASKS_LISTED = 30


def reproduce(
    task: TaskLike | None = None,
    *,
    neural: bool = False,
    resources: Sequence[PathLike] = (),
    claims: PathLike | None = None,
) -> Reproduction:
    """Check every claim, or one task's. `resources` are copies of the papers' vectors or models, by their own names."""
    copies = _copies(resources)
    claims_file = BUILTIN if claims is None else Path(claims)
    every_claim = read_claims(claims_file)
    to_check = [(_task_of(claim, claims_file), claim) for claim in every_claim]
    to_rescore = []
    if task is not None:
        chosen = load_task(task)
        to_check = [(owner, claim) for owner, claim in to_check if _identity(owner) == _identity(chosen)]
        to_rescore = [chosen]
    elif claims is None:
        to_rescore = [load_task(name) for name in task_names()]
    figures: list[CheckedFigure] = []
    for owner, claim in track(to_check, "claims"):
        figures += _checked(owner, claim, neural, copies)
    for owner in to_rescore:
        figures += _rescored(owner)
    if not figures:
        covered = dict.fromkeys(claim.task for claim in every_claim)
        remedy = f"There are claims for {listing(covered, MOST_TASKS_LISTED)}"
        raise refuse("there is no claim and no real run to check", remedy, code="nothing-to-reproduce", usage=True)
    return Reproduction(tuple(figures))


def _task_of(claim: Claim, claims_file: Path) -> Task:
    """A claim names a task file from the folder of its own file."""
    task_file = claims_file.parent / claim.task
    if task_file.is_file():
        return load_task(task_file)
    return load_task(claim.task)


def _identity(task: Task) -> tuple[str, Path | None]:
    """What tells tasks apart, since two task files may give one name."""
    if task.path is None:
        return task.name, None
    return task.name, task.path.resolve()


def _copies(resources: Sequence[PathLike]) -> dict[Original, str]:
    """The path of the user's copy of each paper's resource. Every path must be the copy of one."""
    originals = dict.fromkeys(system.original for system in SYSTEMS.values() if system.original)
    paths = [str(resource) for resource in resources]
    copies = {}
    for path in paths:
        for original in originals:
            if original.is_named_by(path):
                copies[original] = path
    for path in paths:
        if path not in copies.values():
            names = listing(Path(original.name).name for original in originals)
            cause = "is not named like a resource of any paper"
            raise refuse(cause, f"The names are {names}", path, code="unknown-resource", usage=True)
    return copies


def _checked(task: Task, claim: Claim, neural: bool, copies: dict[Original, str]) -> Iterator[CheckedFigure]:
    """Each figure of a claim beside ours. A mistake in the claim is an error; anything missing is only a reason."""
    plan = plan_for(task, claim.system, claim.settings, seed=0)
    task_for_each_figure = [load_task(task, metric=figure.metric or None) for figure in claim.figures]
    runs = []
    why_unchecked = claim.obstacle
    if not why_unchecked:
        try:
            runs = _runs(_as_published(plan, neural, copies), claim)
        except SharedTaskError as error:
            why_unchecked = error.message
    for figure, figure_task in zip(claim.figures, task_for_each_figure, strict=True):
        part = _part_of(figure, claim, task)
        stated = CheckedFigure(
            task=task.name,
            system=claim.system,
            metric=figure_task.metric,
            metric_title=kind_of(figure_task).metric.title,
            part=part,
            reported=figure.score,
            reported_rank=figure.rank,
            tolerance=claim.tolerance,
            why_unchecked=why_unchecked,
        )
        results = [score_run(figure_task, items, run, part=part) for items, run in runs]
        yield _with_results(stated, results)


def _part_of(figure: Figure, claim: Claim, task: Task) -> str | None:
    """The part that a figure was measured on. A paper's own holdout has none."""
    if figure.part:
        return figure.part
    if claim.holdout:
        return None
    return task.deciding_part


def _as_published(plan: Plan, neural: bool, copies: dict[Original, str]) -> Plan:
    """A substitute is never run here, since its score says nothing about the paper's."""
    original = plan.system.original
    if original in copies:
        plan = replace(plan, changes={**plan.changes, original.setting: copies[original]})
    if original and plan.substitution:
        remedy = "Give " + option("neural", True) + " and " + option("resources") + " with your copy"
        raise refuse(f"it needs the pretrained {original.name}", remedy, code="missing-resource")
    if plan.system.needs and not neural:
        raise refuse("neural systems run only with " + option("neural", True), code="neural-not-asked")
    return plan


def _runs(plan: Plan, claim: Claim) -> list[tuple[Split, Run]]:
    """For each of the claim's seeds, the items to score and the system's run on them."""
    runs = []
    for seeded in track(plan.repeats(claim.seeds), claim.system):
        training, items = claim.splits(plan.task, seeded.seed)
        if items.labels is None:
            raise refuse(f"the gold labels of the {items.name} split are not on this machine", code="no-gold")
        trained = seeded.fit(training)
        runs.append((items, trained.run(items.unlabelled())))
    return runs


def _rescored(task: Task) -> Iterator[CheckedFigure]:
    """The real runs behind a published board. Each must round to its published score."""
    rows = [row for row in task.published.rows if row.file and row.score is not None]
    if not rows:
        return
    why_unavailable = _why_unavailable(task)
    half_of_last_decimal = 0.5 * 10**-task.published.decimals
    for row in rows:
        stated = CheckedFigure(
            task=task.name,
            system=f"{row.team} {row.run}".strip(),
            metric=task.metric,
            metric_title=kind_of(task).metric.title,
            part=task.deciding_part,
            reported=row.score,
            reported_rank=row.rank,
            tolerance=half_of_last_decimal,
        )
        if why_unavailable:
            yield replace(stated, why_unchecked=why_unavailable)
        else:
            yield _with_real_run(stated, task, runs_folder(task) / Path(row.file).name)


def _why_unavailable(task: Task) -> str:
    """Fetches the task's split, and with it the runs, once for them all. Returns why that failed, if it did."""
    try:
        load_split(task, task.split)
    except SharedTaskError as error:
        return error.message
    return ""


def _with_real_run(stated: CheckedFigure, task: Task, path: Path) -> CheckedFigure:
    """The figure beside the score of the run in this file, or with the reason why that has none."""
    if not path.is_file():
        return replace(stated, why_unchecked="the run is not on this machine. Import the data with its runs")
    try:
        finder = SplitFinder(task, Reading(), None, task.split, labelled=True)
        split, run = finder.read(path)
        result = score_run(task, split, run)
    except SharedTaskError as error:
        return replace(stated, why_unchecked=error.message)
    return _with_results(stated, [result])


def _with_results(stated: CheckedFigure, results: Sequence[RunScore]) -> CheckedFigure:
    """The figure beside every seed's score. The interval and the rank are the first seed's."""
    if not results:
        return stated
    scores = tuple(result.score for result in results)
    first = results[0]
    rank = first.place.rank if first.place else None
    return replace(stated, scores=scores, interval=first.interval, rank=rank)
