"""A wheel and a git URL install every file under the one name `sharedtask`, and score and serve elsewhere."""

import json
import re
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("tasks", "submissions", "evaluator", "systems")


def run(*command: object, folder: Path = ROOT) -> str:
    return subprocess.run(list(map(str, command)), cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def serve(folder: Path) -> None:
    command = [Path(sys.executable).with_name("sharedtask"), "serve", "--demo", "--port", "0"]
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", next(line for line in server.stdout if line.startswith("Serving")))[0]
            for path, words in {
                "board/tone/": b"aurora",
                "static/site.css": b"masthead",
                "static/page.js": b"enableSorting",
            }.items():
                assert words in browser.open(address + path, timeout=30).read(), path
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    run("git", "clone", "-q", ROOT, scratch / "clone")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", scratch, scratch / "clone")
    wheel = next(scratch.glob("*.whl"))
    tracked = [path for path in run("git", "ls-files", "sharedtask", *FOLDERS).split() if (ROOT / path).is_file()]
    expected = {path if path.startswith("sharedtask/") else f"sharedtask/{path}" for path in tracked}
    packed = {path for path in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in path}
    if packed != expected:
        sys.exit(f"setup.cfg and the checkout disagree on: {sorted(packed ^ expected)}")

    for module in FOLDERS:  # A participant's own files must not get in the way.
        (scratch / f"{module}.py").write_text("raise SystemExit('imported a bare name')")
    for source in (wheel, f"git+{ROOT.as_uri()}"):
        run(sys.executable, "-m", "pip", "install", "-q", "--force-reinstall", "--no-deps", source, folder=scratch)
        command = [Path(sys.executable).with_name("sharedtask"), "score", "--task", "homomex", "--format", "json"]
        result = json.loads(run(*command, ROOT / "examples/homomex/sub.csv", folder=scratch))
        run(sys.executable, "-c", "import sharedtask; sharedtask.list_tasks(); sharedtask.leaderboard", folder=scratch)
        serve(scratch)
        print(f"Installed from {Path(str(source)).name}: {result['metric']} {result['score']:.4f}")
