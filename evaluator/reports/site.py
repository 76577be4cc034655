"""Writing the site: the page, results.json, and the tables for a paper."""

import html
import json
import re
from collections.abc import Sequence
from pathlib import Path

from sharedtask.evaluator.board import Board
from sharedtask.evaluator.reports.boards import paper_table, results_sheet
from sharedtask.evaluator.reports.document import as_csv, as_latex, as_markdown
from sharedtask.evaluator.reports.wording import methods
from sharedtask.tasks.errors import refuse
from sharedtask.tasks.files import write_files
from sharedtask.tasks.task import PLAIN_NAME

PAGE = "index.html"
OWN_FILES = re.compile(rb'<meta name="sharedtask-files" content="([^"]*)">')
OWN_NAME = re.compile(rf"({PLAIN_NAME.pattern}/)?(results|methods|ranking|significance|index)\.\w+")


def files_of_site(folder: Path) -> list[Path]:
    """The files that an earlier build wrote into this folder, as its page lists them."""
    try:
        with (folder / PAGE).open("rb") as page:
            listed = OWN_FILES.search(page.read(100_000))
    except OSError:
        return []
    names = html.unescape(listed[1].decode(errors="replace")).split("|") if listed else []
    return [folder / name for name in names if OWN_NAME.fullmatch(name)]


def write_site(boards: Sequence[Board], folder: Path, *, title: str = "", figures: bool = False) -> None:
    """Everything is rendered before anything is written. With several boards, each has a subfolder for its files."""
    from sharedtask.evaluator.reports.page import render_page

    tables = [_tables(board) for board in boards]
    files: dict[str, bytes] = {}
    for board, own in zip(boards, tables, strict=True):
        own = own | {"results.json": _json(board)}
        if figures:
            from sharedtask.evaluator.reports.figures import figure_files

            own |= figure_files(board)
        files |= {f"{board.task.name}/" * (len(boards) > 1) + name: content for name, content in own.items()}
    title = title or (boards[0].task.title or boards[0].task.name if len(boards) == 1 else "Results")
    files[PAGE] = render_page(list(zip(boards, tables, strict=True)), title, [*files, PAGE]).encode(errors="replace")

    earlier, paths = files_of_site(folder), {folder / name: content for name, content in files.items()}
    for path in paths:
        if path.exists() and path not in earlier:
            raise refuse(
                "was not written by an earlier build, so it is kept", "Move it, or choose another -o", str(path)
            )
    write_files(paths)
    for stale in set(earlier) - paths.keys():  # A figure left from a private board would outlive it.
        stale.unlink(missing_ok=True)


def _tables(board: Board) -> dict[str, bytes]:
    texts = {
        "results.csv": as_csv(results_sheet(board)),
        "results.md": as_markdown(paper_table(board)) + "\n",
        "results.tex": as_latex(paper_table(board)) + "\n",
        "methods.md": as_markdown([methods(board)]) + "\n",
        "methods.tex": as_latex([methods(board)]) + "\n",
    }
    return {name: text.encode() for name, text in texts.items()}


def _json(board: Board) -> bytes:
    """A line for each row and pair: easy to read and to diff, and far quicker to write than indented JSON."""
    encode = json.JSONEncoder(allow_nan=False).encode
    fields = (
        f'"{key}": [\n ' + ",\n ".join(map(encode, value)) + "\n]"
        if isinstance(value, list) and value
        else f'"{key}": {encode(value)}'
        for key, value in board.to_dict().items()
    )
    return ("{\n" + ",\n".join(fields) + "\n}\n").encode()
