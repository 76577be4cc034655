"""A real server on loopback, a synthetic task for it, and people who use it."""

import html
import os
import re
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import requests
from sklearn.metrics import f1_score

from tests.making import ROOT, columns, noisy, shuffled_labels, table, task_file, write

LABELS = ["HOF", "NOT", "NA"]
ITEMS = 240
IDS = [f"p{number}" for number in np.random.default_rng(1).choice(10**8, ITEMS, replace=False)]
GOLD = shuffled_labels(ITEMS, LABELS, seed=2)
PARTS = shuffled_labels(ITEMS, ["public", "private"], seed=3)
PASSWORD = "kettle garden lamp"
COMMAND = [sys.executable, str(ROOT / "cli.py")]


def write_gold(folder, labels=GOLD):
    texts = [f"synthetic post {item}" for item in IDS]
    write(Path(folder, "gold.csv"), columns(id=IDS, text=texts, label=labels, part=PARTS))


def write_task(folder, **keys):
    """The task toy, with a private part. Its gold is written unless it is there."""
    if not Path(folder, "gold.csv").exists():
        write_gold(folder)
    splits = {"test": {"file": "gold.csv", "part": "part"}}
    return task_file(Path(folder, "task.toml"), **{"splits": splits} | keys)


def period(name, start, end=None, **keys):
    """A phase, in seconds from now."""
    now = datetime.now(UTC).replace(microsecond=0)
    times = {key: now + timedelta(seconds=value) for key, value in {"start": start, "end": end}.items() if value}
    return {"name": name, **times, **keys}


def answers(seed, skill=0.6):
    return noisy(GOLD, LABELS, skill, seed + 100)


def run_of(seed, skill=0.6):
    return table(columns(id=IDS, label=answers(seed, skill))).encode()


def oracle(seed, part, skill=0.6, gold=GOLD):
    rows = np.array(PARTS) == part
    return f1_score(np.array(gold)[rows], np.array(answers(seed, skill))[rows], average="macro")


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return outcome


def command(*arguments):
    """Django is set up once for a process, so each of the server's commands has its own."""
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=60)


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class Server:
    def __init__(self, *arguments, log, port=0):
        self.arguments = list(map(str, arguments))
        self.log = log
        self.port = port
        self.start()

    def start(self):
        arguments = [*COMMAND, "serve", "--port", str(self.port), *self.arguments]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=log, text=True)
        self.said = ""
        while "Ctrl-C" not in self.said:
            line = self.process.stdout.readline()
            assert line, self.log.read_text()
            self.said += line
        self.port = self.port or int(re.findall(r"127\.0\.0\.1:(\d+)", self.said)[-1])
        self.address = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restart(self):
        self.kill()
        self.start()

    def visitor(self):
        return Visitor(self.address)

    @property
    def setup_link(self):
        return re.search(r"/link/\S+", self.said)[0]

    def set_up(self):
        self.organiser = self.visitor()
        assert self.organiser.act(self.setup_link, "accept", username="organiser", password=PASSWORD).status_code == 302
        return self

    def team(self, name, *, approved=True, terms="on"):
        """The one member of a new team, who has a `token` and knows the organisers' `page` for it."""
        member = self.visitor()
        member.name = f"{name} one"
        member.act("/register/", "register", username=member.name, password=PASSWORD)
        assert member.act("/team/", "found", name=name, terms=terms).status_code == 302
        member.token = secret_in(member.act("/team/", "token"))
        newest = max(map(int, re.findall(r"/organise/teams/(\d+)/", self.organiser.get("/organise/teams/").text)))
        member.number = newest
        member.page = f"/organise/teams/{newest}/"
        if approved:
            self.organiser.act(member.page, "approve")
        return member

    def board(self, name="toy", **query):
        return self.visitor().get(f"/api/tasks/{name}/board", params=query).json()

    def tested_board(self, name="toy", **query):
        until(lambda: "tests_pending" not in self.board(name, **query))
        return self.board(name, **query)

    def after(self, edit):
        """Change the task's files, and wait until the site has taken them or refused them."""
        before = self.organiser.get("/organise/log/").text.count("<tr>"), self._fault()
        edit()
        until(lambda: (self.organiser.get("/organise/log/").text.count("<tr>"), self._fault()) != before)
        until(lambda: "are being scored again" not in self.organiser.get("/organise/").text)

    def _fault(self):
        return re.findall(r'class="lines">(.*?)<', self.organiser.get("/organise/").text, re.DOTALL)

    def preview(self):
        self.organiser.act("/organise/results/", "build")
        until(lambda: "data-reload" not in self.organiser.get("/organise/results/").text)
        return self.organiser.get("/organise/results/")

    def publish(self):
        number = re.search(r'name="id" value="(\d+)"', self.preview().text)[1]
        assert self.organiser.act("/organise/results/", "publish", id=number).status_code == 302


def secret_in(response):
    """A token, or the path of a link."""
    return re.sub(r"^https?://[^/]+", "", re.search(r'class="copyable"><code>(.*?)<', response.text)[1])


class Visitor:
    """A browser with no script. It follows no redirect."""

    token = ""

    def __init__(self, address):
        self.address = address
        self.session = requests.Session()
        self.session.trust_env = False

    def request(self, method, path, **options):
        return self.session.request(method, self.address + path, allow_redirects=False, timeout=60, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def cookie(self, kind):
        return next((cookie.value for cookie in self.session.cookies if kind in cookie.name), None)

    def act(self, path, action, files=None, **fields):
        if not self.cookie("csrf"):
            self.get("/login/")
        fields |= {"action": action, "csrfmiddlewaretoken": self.cookie("csrf")}
        return self.request("POST", path, data=fields, files=files, headers={"Origin": self.address})

    def log_in(self, name, password=PASSWORD):
        return self.act("/login/", "login", username=name, password=password)

    def upload(self, content, name="run.csv", task="toy", address=None):
        path = f"/api/tasks/{task}/runs" if task else "/api/runs"
        with requests.Session() as session:
            session.trust_env = False
            options = {"files": {"file": (name, content)}, "headers": self.bearer, "timeout": 60}
            return session.post((address or self.address) + path, **options)

    @property
    def bearer(self):
        return {"Authorization": f"Bearer {self.token}"}

    def runs(self, task="toy"):
        return self.get(f"/api/tasks/{task}/runs", headers=self.bearer).json()["runs"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def as_an_ordinary_user():
    """What `subprocess` needs to run a program that refuses to be root."""
    return {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
