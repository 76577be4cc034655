"""The long computations. Each takes and gives plain data, so that a worker process can do it."""

import json
from collections.abc import Mapping, Sequence
from compression import zstd
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

from sharedtask.api.board_options import BoardOptions
from sharedtask.api.boards import results_of
from sharedtask.core.errors import SharedTaskError
from sharedtask.core.files import zipped
from sharedtask.evaluator.board import BoardData
from sharedtask.evaluator.overall import overall_board
from sharedtask.evaluator.publishing import public_board
from sharedtask.evaluator.reports.page import render_board, render_summary
from sharedtask.evaluator.reports.site import results_json, site_files, table_files
from sharedtask.evaluator.secrecy import FINAL, SCORES
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.standings import Standings, ranked
from sharedtask.evaluator.tabulating import NO_VALID_RUN, board_of
from sharedtask.organising.kit import in_folder
from sharedtask.reading.source import Blob
from sharedtask.server.rules.definition import Definition
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.stages import Figures, Stage
from sharedtask.server.rules.standing import FROM_THE_SERVER, StoredRun, empty_stage_board
from sharedtask.submissions.intake.inbox import Arrival

MANY_ROWS = 100
FEWER_RESAMPLES = 2_000
"""A live board of more than MANY_ROWS takes only so many, to be ready sooner and in less memory."""
TO_LOOK_AT = ("perfect-run", "lookalike-teams", "no-chosen-run", "absent-teams", "thin-labels")
"""The notes that an organiser should read before publishing."""


class Table(NamedTuple):
    """A stored run's table, compressed."""

    file: str
    task: str
    phase: str
    packed: bytes

    @property
    def blob(self) -> Blob:
        return Blob(self.file, zstd.decompress(self.packed))


class Lineup(NamedTuple):
    """The runs that count on one task's board, best first."""

    task: str
    phase: str
    final: bool
    runs: tuple[StoredRun, ...]


class Rendered(NamedTuple):
    """A board as the public may see it: the part of a page, and results.json. `places` sums its ranking up."""

    html: str
    json: bytes
    places: str


def board_address(name: str, phase: str | None, *, api: bool = False) -> str:
    """Where the server has a board."""
    path = f"/api/tasks/{quote(name)}/board" if api else f"/board/{quote(name)}/"
    return f"{path}?{urlencode({'phase': phase})}" if phase else path


def rendered(board: BoardData, waiting: str = "") -> Rendered:
    """`waiting` says that the board has no tests yet."""
    public = public_board(board, FINAL if board.final else SCORES)
    return _rendered(public, waiting)


def _rendered(public: BoardData, waiting: str = "") -> Rendered:
    link = board_address(public.task.name, public.phase, api=True)
    downloads = {} if waiting else table_files(public)
    content = results_json(public)
    if waiting and public.rows:
        content = with_fields(content, tests_pending=True)
    places = sorted(f"{row.team} {row.rank} {row.score:.9g}" for row in public.rows)
    return Rendered(render_board(public, downloads, link, waiting=waiting), content, "\n".join(places))


def with_fields(content: bytes, **fields: object) -> bytes:
    """A results.json with what only a server has to say."""
    return json.dumps(json.loads(content) | fields).encode()


def figures_of(edition: Edition, table: Table) -> Figures | str:
    """What a stored run is worth, or why it is no longer valid."""
    stage = edition.stage_of(table.task, table.phase)
    if stage is None:
        return f"it is for {' in '.join(filter(None, [table.task, table.phase]))}, which there no longer is"
    try:
        return stage.figures(edition.run_in(stage, table.blob))
    except SharedTaskError as error:
        return str(replace(error.problems[0], file="", remedy=""))


def rescore(definition: Definition, tables: Sequence[Table]) -> list[Figures | str]:
    """`figures_of` each."""
    edition = Edition(definition)
    return [figures_of(edition, table) for table in tables]


def tested_board(definition: Definition, name: str, lineups: Sequence[Lineup], tables: Mapping[str, Table]) -> Rendered:
    """A task's live board, or an overall one from the lineup of each of its tasks."""
    edition = Edition(definition)
    settings = Settings()
    if max(len(lineup.runs) for lineup in lineups) > MANY_ROWS:
        settings = Settings(resamples=FEWER_RESAMPLES)
    stages = [stage for lineup in lineups if (stage := edition.stage_of(lineup.task, lineup.phase))]
    standings = [_standings(edition, stage, lineup, tables) for stage, lineup in zip(stages, lineups, strict=True)]
    if name not in edition.overall:
        assert standings[0] is not None
        return rendered(board_of(standings[0], settings, final=lineups[0].final))
    boards = []
    for stage, lineup, own in zip(stages, lineups, standings, strict=True):
        board = empty_stage_board(stage, NO_VALID_RUN)
        if own:
            rows = tuple(run.row for run in own.counted)
            board = replace(board, rows=rows, part=own.population.part, final=lineup.final, why_empty="")
        boards.append(board)
    return rendered(overall_board(edition.overall[name], boards, standings, settings))


def _standings(edition: Edition, stage: Stage, lineup: Lineup, tables: Mapping[str, Table]) -> Standings | None:
    population = stage.population(final=lineup.final)
    if population is None or not lineup.runs:
        return None
    arrivals = {run.entry(): Arrival(edition.run_in(stage, tables[run.file].blob), {}) for run in lineup.runs}
    return ranked(population, arrivals, FROM_THE_SERVER, stage.rules)


def final_results(definition: Definition, export: Path) -> bytes:
    """A zip of what `leaderboard --final` makes of an export: its site, and each board for the server's own pages."""
    edition = Edition(definition)
    golds = [stage.split for stage in edition.every_stage if stage.decides]
    options: BoardOptions = {"final": True, "gold": golds}
    results = results_of(definition.loaded, export, options)
    boards = results.public_boards
    is_a_competition = results.competition is not None
    members = in_folder("site", site_files(boards, title=results.title, of_a_competition=is_a_competition))
    for board in boards:
        own = _rendered(board)
        members |= in_folder(
            f"boards/{board.task.name}", {"html": own.html.encode(), "json": own.json, "places": own.places.encode()}
        )
    if is_a_competition:
        links = [board_address(board.task.name, board.phase) for board in boards]
        members["summary.html"] = render_summary(boards, links).encode(errors="replace")
    notes = [note.terminal for outcome in results.outcomes for note in outcome.board.notes if note.code in TO_LOOK_AT]
    members["notes.txt"] = "\n".join(dict.fromkeys(notes)).encode(errors="replace")
    return zipped(members)
