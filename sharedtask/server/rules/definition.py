"""All that the organiser's files say, read at one moment, so that later edits cannot reach a running site half done."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from sharedtask.core.errors import SharedTaskError
from sharedtask.core.files import PathLike, zipped
from sharedtask.core.version import VERSION
from sharedtask.organising.drafting import task_text
from sharedtask.organising.exporting import refuse_leaks_with_siblings
from sharedtask.organising.kit import files_at_the_top, in_folder, kit_files
from sharedtask.organising.leaks.across import refuse_leaks_across
from sharedtask.tasks.catalog import load, tasks_in
from sharedtask.tasks.competition import Competition, Overall
from sharedtask.tasks.data.access import check_withdrawn, load_split, no_gold
from sharedtask.tasks.data.local import local_split
from sharedtask.tasks.data.ordering import is_by_position
from sharedtask.tasks.data.store import split_bytes, split_from
from sharedtask.tasks.kinds.plugins.finding import plugin_named
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Membership, Phase, RankingRules, Task
from sharedtask.tasks.taskfile import parse_task

SplitKey = tuple[str, str]
"""A task's name, and a split's."""
ABOUT = ("name", "title", "description", "terms")


@dataclass(frozen=True)
class Definition:
    """`splits` are those that are scored. There are no `kits` if making them met a `kit_fault`, such as a leak."""

    loaded: Task | Competition
    splits: dict[SplitKey, Split]
    kits: dict[SplitKey, dict[str, bytes]] = field(default_factory=dict)
    kit_fault: str = ""

    @property
    def tasks(self) -> tuple[Task, ...]:
        return tasks_in(self.loaded)

    @property
    def competition(self) -> Competition | None:
        return self.loaded if isinstance(self.loaded, Competition) else None

    def without_kits(self) -> Definition:
        """What it takes to score runs."""
        return replace(self, kits={})

    def kit(self, keys: tuple[SplitKey, ...]) -> bytes:
        """The zip for these splits, one of each task that has begun."""
        if self.competition is None:
            return zipped(self.kits[keys[0]])
        files: dict[str, bytes] = {}
        for key in keys:
            files |= in_folder(key[0], self.kits[key])
        begun = {name for name, _ in keys}
        tasks = tuple(task for task in self.tasks if task.name in begun)
        overall = tuple(board for board in self.competition.overall if begun.issuperset(board.tasks))
        return zipped(files | files_at_the_top(replace(self.competition, tasks=tasks, overall=overall)))

    @cached_property
    def packed(self) -> bytes:
        """As the database keeps it. Tasks and splits are in their own stored formats."""
        about: dict[str, object] = {"tasks": list(map(task_text, self.tasks)), "kit_fault": self.kit_fault}
        if self.competition:
            about["competition"] = {key: getattr(self.competition, key) for key in ABOUT}
            about["overall"] = list(map(vars, self.competition.overall))
        members = {"about.json": json.dumps(about).encode()}
        for number, task in enumerate(self.tasks):
            for place, name in enumerate(task.scored_splits):
                members[f"{number}/{place}.json"] = split_bytes(task, self.splits[task.name, name])
                members |= in_folder(f"{number}/{place}", self.kits.get((task.name, name), {}))
        return zipped(members)

    @cached_property
    def key(self) -> str:
        """Equal for equal files. It depends on private labels, so no participant may see it."""
        return hashlib.sha256(VERSION.encode() + self.packed + b"".join(map(_plugin_versions, self.tasks))).hexdigest()

    @cached_property
    def score_key(self) -> str:
        """Equal where every score is, so that a new deadline or description waits for no rescoring."""
        digest = hashlib.sha256(VERSION.encode())
        for task in self.tasks:
            digest.update(task_text(_as_it_scores(task)).encode())
            digest.update(_plugin_versions(task))
            for name in task.scored_splits:
                digest.update(split_bytes(task, self.splits[task.name, name]))
        return digest.hexdigest()


def _plugin_versions(task: Task) -> bytes:
    return "".join(plugin_named(name).version for name in kind_of(task).plugin_names).encode()


def _as_it_scores(task: Task) -> Task:
    """The task without the keys that no score depends on."""
    phases = tuple(Phase(phase.name, date.min, split=phase.split) for phase in task.phases)
    ranking = RankingRules(part=task.ranking.part, phase=task.ranking.phase)
    return replace(task, title="", description="", terms="", citation="", teams={}, phases=phases, ranking=ranking)


def read_definition(source: PathLike) -> Definition:
    """From the task or competition file, and the files that it names."""
    loaded = load(source)
    tasks = tasks_in(loaded)
    splits = {(task.name, name): _scored_split(task, name) for task in tasks for name in task.scored_splits}
    if isinstance(loaded, Competition):
        check_withdrawn(tasks)
    kits = {}
    kit_fault = ""
    try:
        kits = _kits(loaded)
    except SharedTaskError as error:
        kit_fault = error.message.terminal
    if isinstance(loaded, Task):  # Served alone, it has nothing more to do with its competition.
        loaded = replace(loaded, competition=None)
    return Definition(loaded, splits, kits, kit_fault)


def _scored_split(task: Task, name: str) -> Split:
    split = local_split(task, name) or load_split(task, name)
    if split.labels is None:
        raise no_gold(task, name)
    if split.part_doubt:
        raise SharedTaskError(split.part_doubt)
    return split


def _kits(loaded: Task | Competition) -> dict[SplitKey, dict[str, bytes]]:
    if isinstance(loaded, Competition):
        refuse_leaks_across(loaded.tasks)
    else:
        refuse_leaks_with_siblings(loaded)
    tasks = tasks_in(loaded)
    return {(task.name, name): _kit(task, name) for task in tasks for name in task.scored_splits}


def _kit(task: Task, name: str) -> dict[str, bytes]:
    """Its rows are put in order whatever their labels are, so that no byte of it depends on those."""
    split = load_split(task, name)
    if not is_by_position(task, split):
        split = split.take(split.index.order)
    return kit_files(task, split)


def unpacked(content: bytes) -> Definition:
    """The inverse of `Definition.packed`."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    about = json.loads(archive.read("about.json"))
    tasks = [parse_task(text, "the stored task") for text in about["tasks"]]
    splits = {}
    kits = {}
    for number, task in enumerate(tasks):
        for place, name in enumerate(task.scored_splits):
            split = split_from(task, name, archive.read(f"{number}/{place}.json"))
            splits[task.name, name] = replace(split, caveat=task.splits[name].note if name in task.splits else "")
            folder = f"{number}/{place}/"
            members = [member for member in archive.namelist() if member.startswith(folder)]
            if members:
                kits[task.name, name] = {member.removeprefix(folder): archive.read(member) for member in members}
    loaded: Task | Competition = tasks[0]
    if keys := about.get("competition"):
        joined = tuple(replace(task, competition=Membership(keys["name"])) for task in tasks)
        overall = tuple(Overall(**board | {"tasks": tuple(board["tasks"])}) for board in about["overall"])
        loaded = Competition(tasks=joined, overall=overall, **keys)
    return Definition(loaded, splits, kits, about["kit_fault"])
