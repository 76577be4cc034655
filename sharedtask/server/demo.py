"""A synthetic competition with teams and runs, for trying the server out."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.document import Sheet, as_csv
from sharedtask.organising.starting import init_task
from sharedtask.reading.source import Blob
lazy from sharedtask.server.live.site import Site
lazy from sharedtask.server.records import teams
lazy from sharedtask.server.records.baselines import add_baseline
lazy from sharedtask.server.records.models import Account, Announcement, Team
lazy from sharedtask.server.records.receiving import receive
lazy from sharedtask.server.records.secrets import new_token

ITEMS = 2_400
LABELS = {"tone": ["complaint", "praise", "question"], "topic": ["delivery", "price", "quality", "service"]}
SKILLS = {"aurora": 0.74, "birch": 0.72, "comet": 0.66, "dune": 0.63, "ember": 0.55, "fjord": 0.43}
WORDS = ["parcel", "kettle", "lamp", "ticket", "garden", "window", "bread", "music", "train", "paper", "river", "chair"]
DEMO = "the demo"
COMPETITION = '''\
name = "demo"
title = "Synthetic Reviews Challenge"
description = """
Tell the **tone** and the **topic** of short reviews. Enter one task or both.

This is a demonstration. The texts, labels, teams and runs are all synthetic."""
terms = "Use the data for this competition alone, and describe your system when it ends."
tasks = ["tone", "topic"]

[ranking]
run = "chosen"

[[overall]]
name = "overall"
tasks = ["tone", "topic"]

[[phases]]
name = "Evaluation"
start = {start}
end = {end}
timezone = "AoE"
'''


class Demo:
    """Making one writes its files into a folder."""

    def __init__(self, folder: Path, say: Callable[[str], None]) -> None:
        self._say = say
        self._generator = generator = np.random.default_rng(0)
        self._gold = {name: generator.choice(labels, ITEMS) for name, labels in LABELS.items()}
        self._ids = np.array([f"r{number}" for number in generator.choice(10**7, ITEMS, replace=False)])
        splits = generator.choice(["train", "public", "private"], ITEMS)
        self._is_test = splits != "train"
        texts = [f"Synthetic review: {' '.join(generator.choice(WORDS, 8))}" for _ in range(ITEMS)]
        gold = folder / "gold.csv"
        gold.write_bytes(_table({"id": self._ids, "text": np.array(texts), "split": splits, **self._gold}))
        self.task = folder / "demo"
        init_task(self.task, gold, label_column=list(LABELS))
        today = datetime.now(UTC).date()
        dates = {"start": today - timedelta(days=10), "end": today + timedelta(days=14)}
        (self.task / "competition.toml").write_text(COMPETITION.format(**dates), encoding="utf-8")

    def _run(self, skill: float) -> Blob:
        columns = {"id": self._ids}
        for name, labels in LABELS.items():
            is_known = self._generator.random(ITEMS) < skill
            columns[name] = np.where(is_known, self._gold[name], self._generator.choice(labels, ITEMS))
        return Blob("predictions.csv", _table({name: cells[self._is_test] for name, cells in columns.items()}))

    def fill(self, site: Site) -> None:
        """Add the teams and their runs, and say how to log in."""
        edition = site.edition
        now = datetime.now(UTC)
        for name, skill in SKILLS.items():
            team = teams.add_approved(DEMO, name)
            for days_ago in (5, 3, 1):
                receive(edition, team, None, self._run(skill - days_ago / 50), now - timedelta(days=days_ago))
        add_baseline(DEMO, edition, "random", edition.every_stage, self._run(0), now)
        newcomer = teams.new_account("newcomer", secrets.token_hex())
        teams.save_named(newcomer)
        teams.found_team(newcomer, "grove", accepted_terms=True)
        Announcement.objects.create(text="The test set is out. Your final run is the one that you **choose**.")
        birch = Team.objects.get(name="birch")
        self._add_account("organiser", None)
        self._add_account("participant", birch)
        run = self.task.parent / "run.csv"
        run.write_bytes(self._run(0.8).data)
        self._say(f"The dates and rules are in {self.task / 'competition.toml'}, which you may edit")
        self._say(f"Try: sharedtask submit --server {site.address} --token {new_token(birch)} {run}")

    def _add_account(self, name: str, team: Team | None) -> None:
        password = secrets.token_hex(6)
        account: Account = teams.new_account(name, password)
        account.team = team
        account.is_organiser = team is None
        account.save()
        self._say(f"Log in as {name} with the password {password}")


def _table(columns: dict[str, Array]) -> bytes:
    rows = list(zip(*(cells.tolist() for cells in columns.values()), strict=True))
    return as_csv(Sheet(list(columns), rows)).encode()
