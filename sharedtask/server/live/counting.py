"""The runs that count on each board. A team's are read again only when its revision has risen."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import batched

from sharedtask.server.records.models import Team
from sharedtask.server.records.runs import in_play, stored_runs
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.jobs import Lineup
from sharedtask.server.rules.stages import Stage
from sharedtask.server.rules.standing import StoredRun, best_first, counting

TEAMS_AT_ONCE = 500


@dataclass
class _TeamRuns:
    revision: int
    runs: list[StoredRun]
    counted: dict[tuple[Stage, bool], list[StoredRun]] = field(default_factory=dict)


class Counter:
    """For one edition. Other processes may change the database, so `refresh` comes before each use."""

    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._teams: dict[str, _TeamRuns] = {}
        self._lock = threading.Lock()

    def refresh(self) -> None:
        with self._lock:
            revisions = dict(Team.objects.filter(status=Team.Status.APPROVED).values_list("name", "revision"))
            teams = {name: known for name, known in self._teams.items() if known.revision == revisions.get(name)}
            for names in batched(revisions.keys() - teams.keys(), TEAMS_AT_ONCE, strict=False):
                runs = defaultdict(list)
                for run in stored_runs(self._edition, in_play().filter(team__name__in=names)):
                    runs[run.team].append(run)
                teams |= {name: _TeamRuns(revisions[name], runs[name]) for name in names}
            self._teams = teams

    def _on(self, stage: Stage, team: _TeamRuns) -> list[StoredRun]:
        return [run for run in team.runs if run.task == stage.task.name and self._is_of(run, stage)]

    def _is_of(self, run: StoredRun, stage: Stage) -> bool:
        """A baseline stands in every phase on its split."""
        if not run.is_baseline:
            return stage.holds(run.phase)
        own = self._edition.stage_of(run.task, run.phase)
        return own is not None and own.split is stage.split

    def lineup(self, stage: Stage, *, final: bool) -> Lineup:
        counted = []
        for team in self._teams.values():
            if (stage, final) not in team.counted:
                team.counted[stage, final] = counting(stage, self._on(stage, team), final=final)
            counted += team.counted[stage, final]
        return Lineup(stage.task.name, stage.name, final, tuple(best_first(stage, counted, final=final)))

    def runs_sent(self, stage: Stage) -> dict[str, int]:
        """How many each team has sent, by its name in order."""
        sent = {}
        for name, team in sorted(self._teams.items(), key=lambda pair: pair[0].casefold()):
            runs = self._on(stage, team)
            if runs and not runs[0].is_baseline and not stage.rules.exceptions(name).disqualified:
                sent[name] = len(runs)
        return sent
