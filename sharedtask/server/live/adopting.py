"""Taking new files into force: every run is scored again first, and what moved is logged."""

from collections.abc import Iterator
from itertools import batched

from django.utils import timezone

from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.server.live.counting import Counter
from sharedtask.server.records.models import Score, Version
from sharedtask.server.records.runs import in_play, tables_of
from sharedtask.server.records.writing import THE_FILES, bytes_of, content_of, keep, log, writing
from sharedtask.server.rules.definition import unpacked
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.jobs import rescore
from sharedtask.server.rules.stages import Figures, Stage
from sharedtask.server.rules.standing import untested_board
from sharedtask.server.rules.worker import in_a_worker

RESCORED_AT_ONCE = 1_000
FAULTS_SHOWN = 3
KEEP_THE_ITEMS = "To drop items, keep them in the gold and list them under exclude. Otherwise withdraw those runs first"


def last_adopted() -> Edition | None:
    """The edition that the database has in force."""
    version = Version.objects.order_by("adopted").last()
    return Edition(unpacked(bytes_of(version.content_id))) if version else None


def adopt(edition: Edition, earlier: Edition | None) -> None:
    """Refuse files under which a run that was accepted would be lost. `earlier` is in force, if it is at hand."""
    if _is_in_force(edition):
        _score_the_rest(edition)
        return
    earlier = earlier or last_adopted()
    if earlier:
        _check_runs_keep_their_items(earlier, edition)
    _score_the_rest(edition)
    moves = list(_moves(earlier, edition)) if earlier else []
    content = content_of(edition.definition.packed)
    with writing():
        if _is_in_force(edition):  # Another process has seen the same change.
            return
        Version(key=edition.key, content=keep(content), adopted=timezone.now()).save()
        text = "were read for the first time"
        if earlier and earlier.score_key == edition.score_key:
            text = "changed, in nothing that a run's score depends on"
        elif earlier:
            text = f"changed, and every run was scored again ({in_play().count():,} in all)"
        log(THE_FILES, text, moves)


def _is_in_force(edition: Edition) -> bool:
    return Version.objects.order_by("adopted").values_list("key", flat=True).last() == edition.key


def _check_runs_keep_their_items(earlier: Edition, edition: Edition) -> None:
    for task, phase in in_play().values_list("task", "phase").distinct():
        before = earlier.stage_of(task, phase)
        after = edition.stage_of(task, phase)
        where = " in ".join(filter(None, [task, phase]))
        if after is None:
            remedy = "Put its name back, or withdraw those runs first"
            raise refuse(f"there are runs for {where}, which the files no longer have", remedy, code="runs-lost")
        if before and after.has_moved_items(before):
            cause = f"the items of {where} have changed places, so the runs' answers would go to other items"
            raise refuse(cause, "Put the rows and their ids back as they were", code="runs-lost")


def _score_the_rest(edition: Edition) -> None:
    unscored = sorted(in_play().exclude(scores__version=edition.score_key).values_list("pk", flat=True))
    for numbers in batched(unscored, RESCORED_AT_ONCE, strict=False):
        worth = in_a_worker(rescore, edition.definition.without_kits(), list(tables_of(numbers)))
        by_number = dict(zip(numbers, worth, strict=True))
        faults = [
            Problem(f"run {n}: {why}", code="invalid-run") for n, why in by_number.items() if isinstance(why, str)
        ]
        if faults:
            first = refuse("runs that were accepted would no longer be valid", KEEP_THE_ITEMS, code="runs-lost")
            raise SharedTaskError(*first.problems, *faults[:FAULTS_SHOWN])
        figures = {number: each for number, each in by_number.items() if isinstance(each, Figures)}
        scores = [Score(upload_id=n, version=edition.score_key, **each._asdict()) for n, each in figures.items()]
        with writing():
            Score.objects.bulk_create(scores, ignore_conflicts=True)


def _moves(earlier: Edition, edition: Edition) -> Iterator[dict[str, object]]:
    """Each row of each board whose score or rank has changed."""
    then = Counter(earlier)
    now = Counter(edition)
    then.refresh()
    now.refresh()
    for stage in edition.every_stage:
        old_stage = earlier.stage_of(stage.task.name, stage.name)
        if old_stage is None:
            continue
        for final in (False, True) if stage.split.parts else (True,):
            before = _places(then, old_stage, final=final)
            after = _places(now, stage, final=final)
            population = stage.population(final=final)
            part = f"{population.part} part" if population and population.part else ""
            board = ", ".join(filter(None, [stage.task.name, stage.name, part]))
            for name in after | before:
                if before.get(name) != after.get(name):
                    yield {"board": board, "team": name, "before": before.get(name), "after": after.get(name)}


def _places(counter: Counter, stage: Stage, *, final: bool) -> dict[str, tuple[float, int | None]]:
    places = {}
    for row in untested_board(stage, counter.lineup(stage, final=final).runs, final=final).rows:
        stands_alone = stage.task.ranking.run == "all" or row.status
        places[f"{row.team} ({row.file})" if stands_alone else row.team] = row.score, row.rank
    return places
